package tkz

import (
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/tkzmodel"
)

// summary is what a header says about its chunk's ticks; all zero for none.
type summary struct {
	count                        int64
	first, last, least, greatest int64
	checksum                     uint32
}

func (s *summary) add(t Tick) {
	if s.count == 0 {
		s.first, s.least, s.greatest = t.Time, t.Time, t.Time
	}
	s.count++
	s.last, s.least, s.greatest = t.Time, min(s.least, t.Time), max(s.greatest, t.Time)
	s.checksum = tkzmodel.Checksum(s.checksum, tkzmodel.Tick(t))
}

func (c *Chunk) grid() tkzmodel.Grid {
	return tkzmodel.Grid{
		TableBits: c.TableBits, Digits: c.Digits, Modulus: c.Modulus, Escapes: c.Escapes,
		FirstTime: c.FirstTime, TimeStep: c.TimeStep, PriceStep: c.PriceStep, Bases: [2]int64{c.BidBase, c.AskBase},
	}
}

func appendChunk(dst []byte, ticks []Tick, options Options) []byte {
	c := analyze(ticks)
	c.TableBits = options.tableBits(len(ticks))
	payload := tkzmodel.Get()
	defer payload.Release()
	start := len(dst)
	payload.StartEncoding(append(dst, make([]byte, chunkHeaderSize)...), c.grid(), len(ticks))
	if options.portable {
		payload.Portable()
	}
	for _, t := range ticks {
		payload.Encode(tkzmodel.Tick(t), tkzmodel.Detours{})
	}
	dst = payload.Flush()
	c.PayloadSize = int64(len(dst) - start - chunkHeaderSize)
	c.put(dst[start:])
	return dst
}

// decodeChunk fills dst, which has the chunk's length.
func decodeChunk(dst []Tick, c *Chunk, payload []byte) error {
	d := chunkDecoder{payload: tkzmodel.Get()}
	defer d.payload.Release()
	d.start(c, payload)
	return d.read(dst)
}

// chunkDecoder decodes a chunk piece by piece.
type chunkDecoder struct {
	payload *tkzmodel.Payload
	chunk   *Chunk
	seen    summary
}

func (d *chunkDecoder) start(c *Chunk, payload []byte) {
	d.chunk, d.seen = c, summary{}
	d.payload.StartDecoding(payload, c.grid(), int(c.Ticks))
}

func (d *chunkDecoder) left() int { return int(d.chunk.Ticks - d.seen.count) }

// read fills dst with the next ticks, and checks the chunk if they are its last.
func (d *chunkDecoder) read(dst []Tick) error {
	c := d.chunk
	for i := range dst {
		t, fault := d.payload.Decode()
		if fault != tkzmodel.NoFault {
			return d.corrupt(fault.Rule(), chunkHeaderSize, "at tick %d, %v", d.seen.count, fault)
		}
		dst[i] = Tick(t)
		d.seen.add(dst[i])
	}
	switch seen := &d.seen; {
	case d.left() > 0:
	case d.payload.Unread() > 0:
		return d.corrupt("TKZ-PAYLOAD-EXTRA", chunkHeaderSize,
			"%d bytes of the payload are left over", d.payload.Unread())
	case seen.checksum != c.Checksum:
		return d.corrupt("TKZ-CHECKSUM-MISMATCH", 20, "the ticks' checksum is %#08x, not %#08x", seen.checksum, c.Checksum)
	case seen.first != c.FirstTime:
		return d.corrupt("TKZ-TIME-BOUNDS", 24, "the first time is %d, not %d", seen.first, c.FirstTime)
	case seen.last != c.LastTime:
		return d.corrupt("TKZ-TIME-BOUNDS", 32, "the last time is %d, not %d", seen.last, c.LastTime)
	case seen.least != c.MinTime:
		return d.corrupt("TKZ-TIME-BOUNDS", 72, "the least time is %d, not %d", seen.least, c.MinTime)
	case seen.greatest != c.MaxTime:
		return d.corrupt("TKZ-TIME-BOUNDS", 80, "the greatest time is %d, not %d", seen.greatest, c.MaxTime)
	}
	return nil
}

// verify decodes a whole chunk without keeping its ticks.
func (d *chunkDecoder) verify(c *Chunk, payload []byte) error {
	d.start(c, payload)
	var piece [256]Tick
	for {
		if err := d.read(piece[:min(d.left(), len(piece))]); err != nil || d.left() == 0 {
			return err
		}
	}
}

func (d *chunkDecoder) corrupt(rule string, at int64, format string, args ...any) error {
	offset := d.chunk.Offset
	return codecerr.Corrupt(rule, 8*(offset+at), "in the chunk at byte %d, "+format, append([]any{offset}, args...)...)
}
