// Package archive holds what the formats made of independent chunks share: coding
// chunks on all cores in order, walking and searching for their headers, rescuing
// the intact ones, and holding the lock of package appending while a writer adds to a file.
package archive

import (
	"bytes"
	"errors"
	"io"
)

// Framing says how a format's chunks lie in an archive. C is a parsed chunk header.
type Framing[C any] struct {
	// Magic begins every chunk header, which has HeaderSize bytes.
	Magic      string
	HeaderSize int64
	// Parse reads the header at an offset. Data has fewer than HeaderSize bytes only if the
	// archive ends there. Parse returns io.EOF if that is how a complete archive ends.
	Parse func(data []byte, offset int64) (C, error)
	// End returns the offset of the byte after a chunk.
	End func(*C) int64
	// Torn returns the error for a chunk of which the archive has only some bytes.
	Torn func(offset, have int64) error
}

// Walk returns the headers from an offset on, and decodes nothing. If a chunk is torn
// or its header is damaged, it returns the chunks before that one with the error.
func (f Framing[C]) Walk(archive io.ReaderAt, offset, size int64) (chunks []C, err error) {
	buf := make([]byte, f.HeaderSize)
	var c C
	for ; ; offset = f.End(&c) {
		c, err = f.parseAt(archive, buf, offset, size)
		switch {
		case err == io.EOF:
			return chunks, nil
		case err != nil:
			return chunks, err
		case f.End(&c) > size:
			return chunks, f.Torn(offset, size-offset)
		}
		chunks = append(chunks, c)
	}
}

func (f Framing[C]) parseAt(archive io.ReaderAt, buf []byte, offset, size int64) (c C, err error) {
	data, err := ReadAt(archive, buf[:min(size-offset, f.HeaderSize)], offset)
	if err != nil {
		return c, err
	}
	return f.Parse(data, offset)
}

// ReadAt fills buf. The caller knows that the bytes exist, so no error is io.EOF.
func ReadAt(r io.ReaderAt, buf []byte, offset int64) ([]byte, error) {
	n, err := r.ReadAt(buf, offset)
	switch {
	case n == len(buf):
		return buf, nil
	case errors.Is(err, io.EOF):
		return nil, io.ErrUnexpectedEOF
	}
	return nil, err
}

// Scanner finds every whole, valid chunk header, wherever it lies.
type Scanner[C any] struct {
	framing Framing[C]
	archive io.ReaderAt
	size    int64
	offset  int64  // of window's first byte
	window  []byte // the unsearched part of buf
	buf     []byte
}

// Scan starts a search at an offset.
func (f Framing[C]) Scan(archive io.ReaderAt, offset, size int64) *Scanner[C] {
	return &Scanner[C]{framing: f, archive: archive, size: size, offset: offset, buf: make([]byte, min(max(size, 0), 64<<10))}
}

// Next returns the next header and its offset. If there is none, the offset is the archive's size.
func (s *Scanner[C]) Next() (c C, offset int64, err error) {
	f := &s.framing
	for s.size-s.offset >= f.HeaderSize {
		if int64(len(s.window)) < f.HeaderSize {
			if s.window, err = ReadAt(s.archive, s.buf[:min(s.size-s.offset, int64(len(s.buf)))], s.offset); err != nil {
				return c, s.size, err
			}
		}
		found, at := false, s.offset
		skip := bytes.Index(s.window, []byte(f.Magic))
		if skip < 0 {
			skip = len(s.window) - len(f.Magic) + 1
		} else if skip == 0 {
			c, err = f.Parse(s.window[:f.HeaderSize], at)
			found, skip = err == nil, len(f.Magic)
		}
		s.offset, s.window = at+int64(skip), s.window[skip:]
		if found {
			return c, at, nil
		}
	}
	return c, s.size, nil
}
