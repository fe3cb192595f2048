package tkz

import (
	"cmp"
	"io"

	"github.com/tickproof/tickproof/codec/internal/archive"
	"github.com/tickproof/tickproof/internal/tkzmodel"
)

// Salvaged is what [Salvage] kept and lost.
type Salvaged struct {
	Chunks int
	Ticks  int64
	Lost   []Loss
}

// Loss is a stretch of a damaged archive that holds no intact chunk. It has an Offset,
// a Size, and as Err the first thing wrong with it.
type Loss = archive.Loss

// Salvage copies every intact chunk of an archive of size bytes into a new,
// valid archive. It finds chunks by their headers wherever they lie, and decodes
// each to be sure of it. The limit is as for [NewReader].
//
// Damage is no error. A chunk that may be intact but cannot be checked, being
// over the limit or in the original's model, is lost with that reason. So is all of an
// unfinished `tickproof encode --append`, whose rows are added by running it again.
func Salvage(w io.Writer, r io.ReaderAt, size int64, limit int) (saved Salvaged, err error) {
	header, err := readFileHeader(r, size)
	if err != nil {
		return saved, err
	}
	s := archive.Salvage[Chunk]{Framing: framing, Archive: r, Size: size, Settled: fileHeaderSize}
	if _, s.Cause = parseFileHeader(header); s.Cause != nil {
		s.Settled, header = 0, appendFileHeader(nil, Options{})
	}
	if _, err := w.Write(header); err != nil {
		return saved, err
	}
	d := chunkDecoder{payload: tkzmodel.Get()}
	defer d.payload.Release()
	s.Keep = func(c *Chunk) error {
		whole, err := d.verifyAt(r, c, orDefault(limit))
		if err == nil {
			saved.Chunks, saved.Ticks = saved.Chunks+1, saved.Ticks+c.Ticks
			_, err = w.Write(whole)
		}
		return err
	}
	lost, err := s.Run()
	saved.Lost = lost
	return saved, err
}

// verifyAt reads and checks a chunk, and returns it with its header.
func (d *chunkDecoder) verifyAt(r io.ReaderAt, c *Chunk, limit int) ([]byte, error) {
	if err := cmp.Or(c.checkDecodable(limit), c.checkPayloadSize(limit)); err != nil {
		return nil, err
	}
	whole, err := archive.ReadAt(r, make([]byte, c.End()-c.Offset), c.Offset)
	if err != nil {
		return nil, err
	}
	return whole, d.verify(c, whole[chunkHeaderSize:])
}
