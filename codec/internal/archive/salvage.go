package archive

import (
	"errors"
	"io"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/appending"
)

// Loss is a stretch of a damaged archive that holds no intact chunk.
type Loss struct {
	Offset, Size int64
	Err          error // the first thing wrong with it
}

// Salvage finds the intact chunks of a damaged archive.
type Salvage[C any] struct {
	Framing[C]
	Archive io.ReaderAt
	Size    int64
	// Keep checks a chunk and copies it out. A [codecerr.Error] means that it is not intact.
	Keep func(*C) error
	// Settled is the offset before which every byte has been kept or reported as lost.
	// At first it is the end of the file header, or 0 if that is damaged.
	Settled int64
	// Cause is the error that explains the damage at Settled, if it is known.
	Cause error

	lost []Loss
}

// Run offers Keep every chunk that it finds, up to any unfinished append, and returns the rest of the archive.
func (s *Salvage[C]) Run() ([]Loss, error) {
	headers := s.Scan(s.Archive, s.Settled, s.Size)
	c, offset, err := headers.Next()
	for offset < s.Size && err == nil {
		var unfinished bool
		if unfinished, err = appending.MarkAt(s.Archive, s.Settled, s.Size); unfinished || err != nil {
			break
		}
		following, next, scanErr := headers.Next()
		if err = scanErr; err == nil {
			err = s.try(&c, offset, next)
		}
		c, offset = following, next
	}
	if err == nil {
		err = s.loseUpTo(s.Size)
	}
	return s.lost, err
}

// try keeps a chunk if it is intact. Asking that it end before the next header
// keeps the work linear, whatever sizes the headers claim.
func (s *Salvage[C]) try(c *C, offset, next int64) error {
	err := s.Torn(offset, next-offset)
	if s.End(c) <= next {
		err = s.Keep(c)
	}
	if errors.As(err, new(*codecerr.Error)) {
		if offset == s.Settled && s.Cause == nil {
			s.Cause = err
		}
		return nil
	}
	if err == nil && (offset > s.Settled || s.Cause != nil) { // a missing file header is a loss of no bytes
		err = s.loseUpTo(offset)
	}
	s.Settled, s.Cause = s.End(c), nil
	return err
}

func (s *Salvage[C]) loseUpTo(offset int64) error {
	if s.Cause == nil {
		header, err := ReadAt(s.Archive, make([]byte, min(s.Size-s.Settled, s.HeaderSize)), s.Settled)
		if err != nil {
			return err
		}
		if _, s.Cause = s.Parse(header, s.Settled); s.Cause == io.EOF {
			return nil
		}
	}
	s.lost = append(s.lost, Loss{s.Settled, offset - s.Settled, s.Cause})
	return nil
}
