package tkz

import (
	"bytes"
	"cmp"
	"errors"
	"io"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/appending"
	"github.com/tickproof/tickproof/internal/tkzmodel"
)

// Salvaged is what [Salvage] kept and lost.
type Salvaged struct {
	Chunks int
	Ticks  int64
	Lost   []Loss
}

// Loss is a stretch of a damaged archive that holds no intact chunk.
type Loss struct {
	Offset, Size int64
	Err          error // the first thing wrong with it
}

// Salvage copies every intact chunk of an archive of size bytes into a new,
// valid archive. It finds chunks by their headers wherever they lie, and decodes
// each to be sure of it. The limit is as for [NewReader].
//
// Damage is no error. A chunk that may be intact but cannot be checked, being
// over the limit or in the original's model, is lost with that reason. So is all of an
// unfinished `tickproof encode --append`, whose rows are added by running it again.
func Salvage(w io.Writer, archive io.ReaderAt, size int64, limit int) (Salvaged, error) {
	s := salvager{w: w, archive: archive, size: size}
	if err := s.copyFileHeader(); err != nil {
		return s.Salvaged, err
	}
	d := chunkDecoder{payload: tkzmodel.Get()}
	defer d.payload.Release()
	headers := headerScanner{archive: archive, size: size}
	c, found, err := headers.next()
	for found && err == nil {
		var unfinished bool
		if unfinished, err = appending.MarkAt(archive, s.settled, size); unfinished || err != nil {
			break
		}
		var following Chunk
		if following, found, err = headers.next(); err != nil {
			break
		}
		end := size
		if found {
			end = following.Offset
		}
		err = s.try(&d, &c, end, orDefault(limit))
		c = following
	}
	if err == nil {
		err = s.loseUpTo(size)
	}
	return s.Salvaged, err
}

type salvager struct {
	Salvaged
	w       io.Writer
	archive io.ReaderAt
	size    int64
	settled int64 // every byte before this offset has been copied or reported as lost
	cause   error // of the loss that begins at settled, if known
}

func (s *salvager) copyFileHeader() error {
	header, err := readAt(s.archive, make([]byte, min(max(s.size, 0), fileHeaderSize)), 0)
	if err != nil {
		return err
	}
	if _, s.cause = parseFileHeader(header); s.cause == nil {
		s.settled = fileHeaderSize
	} else {
		header = appendFileHeader(nil, Options{})
	}
	_, err = s.w.Write(header)
	return err
}

// try keeps a chunk if it is intact. Asking that it end before the next header
// keeps the work linear, whatever sizes the headers claim.
func (s *salvager) try(d *chunkDecoder, c *Chunk, end int64, limit int) error {
	var whole []byte
	err := torn(c.Offset, end-c.Offset)
	if c.End() <= end {
		whole, err = d.verifyAt(s.archive, c, limit)
	}
	if errors.As(err, new(*codecerr.Error)) {
		if c.Offset == s.settled && s.cause == nil {
			s.cause = err
		}
		return nil
	}
	if err == nil {
		err = s.loseUpTo(c.Offset)
	}
	if err != nil {
		return err
	}
	s.Chunks, s.Ticks, s.settled, s.cause = s.Chunks+1, s.Ticks+c.Ticks, c.End(), nil
	_, err = s.w.Write(whole)
	return err
}

func (s *salvager) loseUpTo(offset int64) error {
	if offset <= s.settled && s.cause == nil { // a missing file header is a loss of no bytes
		return nil
	}
	if s.cause == nil {
		header, err := readAt(s.archive, make([]byte, min(s.size-s.settled, chunkHeaderSize)), s.settled)
		if err != nil {
			return err
		}
		_, s.cause = parseChunkHeader(header, s.settled)
	}
	s.Lost = append(s.Lost, Loss{s.settled, offset - s.settled, s.cause})
	return nil
}

// verifyAt reads and checks a chunk, and returns it with its header.
func (d *chunkDecoder) verifyAt(archive io.ReaderAt, c *Chunk, limit int) ([]byte, error) {
	if err := cmp.Or(c.checkDecodable(limit), c.checkPayloadSize(limit)); err != nil {
		return nil, err
	}
	whole, err := readAt(archive, make([]byte, c.End()-c.Offset), c.Offset)
	if err != nil {
		return nil, err
	}
	return whole, d.verify(c, whole[chunkHeaderSize:])
}

// headerScanner finds every whole, valid chunk header from an offset on.
type headerScanner struct {
	archive io.ReaderAt
	size    int64
	offset  int64  // of window's first byte
	window  []byte // the unsearched part of buf
	buf     []byte
}

func (s *headerScanner) next() (c Chunk, found bool, err error) {
	for s.size-s.offset >= chunkHeaderSize {
		if len(s.window) < chunkHeaderSize {
			if s.buf == nil {
				s.buf = make([]byte, min(s.size, 64<<10))
			}
			if s.window, err = readAt(s.archive, s.buf[:min(s.size-s.offset, int64(len(s.buf)))], s.offset); err != nil {
				return c, false, err
			}
		}
		skip := bytes.Index(s.window, []byte(chunkMagic))
		if skip < 0 {
			skip = len(s.window) - len(chunkMagic) + 1
		} else if skip == 0 {
			c, err = parseChunkHeader(s.window, s.offset)
			found, skip = err == nil, len(chunkMagic)
		}
		s.offset, s.window = s.offset+int64(skip), s.window[skip:]
		if found {
			return c, true, nil
		}
	}
	return c, false, nil
}
