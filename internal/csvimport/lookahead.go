package csvimport

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// spoolMemory is how much text a spool holds before it needs a file.
const spoolMemory = 4 << 20

// spool keeps text that was read ahead, so that a pipe can be read twice.
type spool struct {
	memory bytes.Buffer
	file   *os.File
	size   int64 // of the file
}

func (s *spool) Write(p []byte) (n int, err error) {
	if s.file == nil {
		if s.memory.Len()+len(p) <= spoolMemory {
			return s.memory.Write(p)
		}
		if s.file, err = os.CreateTemp("", "tickproof-*"); err != nil {
			return 0, fmt.Errorf("reading ahead: %w", err)
		}
		_ = os.Remove(s.file.Name()) // where an open file cannot go, close removes it
	}
	n, err = s.file.Write(p)
	s.size += int64(n)
	return n, err
}

func (s *spool) replay() io.Reader {
	if s.file == nil {
		return &s.memory
	}
	return io.MultiReader(&s.memory, io.NewSectionReader(s.file, 0, s.size))
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

// lookAhead shows visit the current row and those after it, until visit has
// seen enough or the text ends. The scanner stays where it is.
func (s *scanner) lookAhead(visit func(cells []string) (enough bool)) error {
	if visit(s.cells) {
		return nil
	}
	kept, ahead := new(spool), *s
	s.spools = append(s.spools, kept)
	ahead.src, ahead.cells = io.TeeReader(s.src, kept), nil
	err := ahead.next()
	for err == nil && !visit(ahead.cells) {
		err = ahead.next()
	}
	if s.src = io.MultiReader(kept.replay(), s.src); err == io.EOF {
		return nil
	}
	return err
}
