package csvimport

import (
	"bytes"
	"io"
)

const (
	// maxRow bounds a row, and with it the scanner's memory.
	maxRow = 1 << 20
	// noSeparator is the separator of a file with one column.
	noSeparator = '\n'
)

// scanner splits text into rows of cells. It takes LF, CRLF and CR as line
// ends, and allocates nothing for a row, which encoding/csv cannot offer.
type scanner struct {
	src       io.Reader
	rest      []byte // what has been read and not yet split
	buf       []byte
	ended     bool // src has nothing more
	separator byte
	linesDone int
	spools    []*spool

	afterBlank bool     // a blank line stands above the current row
	line       int      // where the current row starts
	cells      [][]byte // the current row, trimmed and without quotes; valid until next
}

// fill reads until the buffer is full or the text ends.
func (s *scanner) fill() error {
	if len(s.rest) >= maxRow {
		return &Error{Line: s.linesDone + 1, Detail: "the row is longer than 1 MiB; is a quote left open?"}
	}
	if size := max(128<<10, 2*len(s.rest)); size > len(s.buf) {
		s.buf = make([]byte, size)
	}
	have := copy(s.buf, s.rest)
	for have < len(s.buf) && !s.ended {
		n, err := s.src.Read(s.buf[have:])
		have += n
		if s.ended = err == io.EOF; err != nil && !s.ended {
			return err
		}
	}
	s.rest = s.buf[:have]
	return nil
}

// next moves to the next row, passing over blank lines. It returns io.EOF after the last.
func (s *scanner) next() error {
	s.afterBlank = false
	for {
		if len(s.rest) == 0 && s.ended {
			return io.EOF
		}
		before := s.rest
		whole, err := s.split()
		if err == nil && !whole {
			err = s.fill()
		}
		if err != nil {
			return err
		}
		if whole && (len(s.cells) > 1 || len(trim(bytes.TrimRight(before[:len(before)-len(s.rest)], "\r\n"))) > 0) {
			return nil
		}
		s.afterBlank = s.afterBlank || whole
	}
}

func filled(cell []byte) bool { return len(cell) > 0 }

// split takes one row from the buffer, if all of it is there.
func (s *scanner) split() (whole bool, err error) {
	text, separator, cells := s.rest, s.separator, s.cells[:0]
	at, innerLines := 0, 0
	for {
		for at < len(text) && text[at] == ' ' {
			at++
		}
		start, quoteEnd := at, 0
		if at < len(text) && text[at] == '"' {
			length := quotedLength(text[at:])
			if length < 0 && !s.ended {
				return false, nil
			}
			if length < 0 {
				return false, &Error{Line: s.linesDone + 1, Column: len(cells) + 1, Detail: "the quote is never closed"}
			}
			at += length
			quoteEnd = at
			innerLines += bytes.Count(text[start:at], []byte{'\n'})
		}
		for at < len(text) {
			if c := text[at]; c == separator || c <= '\r' && (c == '\n' || c == '\r') {
				break
			}
			at++
		}
		if at+1 >= len(text) && !s.ended { // one more byte, to see the LF after a CR
			return false, nil
		}
		cell := text[start:at]
		if quoteEnd > 0 {
			if len(trim(text[quoteEnd:at])) > 0 {
				return false, &Error{Line: s.linesDone + 1, Column: len(cells) + 1, Detail: "text follows the closing quote"}
			}
			cell = text[start+1 : quoteEnd-1]
		}
		if n := len(cell); n > 0 && (cell[0]-'!' > '~'-'!' || cell[n-1]-'!' > '~'-'!') {
			cell = trim(cell)
		}
		cells = append(cells, cell)
		if at == len(text) || text[at] == '\n' || text[at] == '\r' {
			break
		}
		at++
	}
	s.cells, s.rest = cells, text[at+lineEndLength(text[at:]):]
	s.line = s.linesDone + 1
	s.linesDone += 1 + innerLines
	return true, nil
}

// trim also removes the Ctrl-Z with which old Windows tools end a file.
func trim(cell []byte) []byte { return bytes.Trim(cell, " \t\u00a0\ufeff\x1a") }

func lineEndLength(text []byte) int {
	if len(text) >= 2 && text[0] == '\r' && text[1] == '\n' {
		return 2
	}
	return min(1, len(text))
}

// quotedLength measures the quoted cell that text begins with, or returns -1.
func quotedLength(text []byte) int {
	for at := 1; ; at++ {
		n := bytes.IndexByte(text[at:], '"')
		if n < 0 {
			return -1
		}
		if at += n + 1; at == len(text) || text[at] != '"' {
			return at
		}
	}
}
