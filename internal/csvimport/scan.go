package csvimport

import (
	"io"
	"strings"
)

const (
	// maxRow bounds a row, and with it the scanner's memory.
	maxRow = 1 << 20
	// noSeparator is the separator of a file with one column.
	noSeparator = '\n'
	// padding may surround a cell. Joined files have byte-order marks in
	// the middle, and old Windows tools end a file with Ctrl-Z.
	padding = " \t\u00a0\ufeff\x1a"
)

// scanner splits text into rows of cells. encoding/csv cannot take its place: it does not know CR as a
// line end or bound a row, and it either refuses a stray quote or lets an open one swallow the rows below.
type scanner struct {
	src       io.Reader
	rest      string // what has been read and not yet split
	ended     bool   // src has nothing more
	separator byte
	linesDone int
	spools    []*spool

	line       int      // where the current row starts
	cells      []string // the current row, without padding or quotes
	afterBlank bool     // a blank line stands above the current row
}

// fill reads another 128 KiB, or as much as there is.
func (s *scanner) fill() error {
	const chunk = 128 << 10
	if len(s.rest) >= maxRow {
		return lineFault(s.linesDone+1, "the row is longer than 1 MiB; is a quote left open?")
	}
	var text strings.Builder
	text.Grow(len(s.rest) + chunk)
	text.WriteString(s.rest)
	_, err := io.CopyN(&text, s.src, chunk)
	if s.rest, s.ended = text.String(), err == io.EOF; s.ended {
		return nil
	}
	return err
}

// next moves to the next row, passing over blank lines. It returns io.EOF after the last.
func (s *scanner) next() error {
	for s.afterBlank = false; s.rest != "" || !s.ended; {
		switch row, err := s.split(); {
		case err != nil:
			return err
		case row == "":
			if err := s.fill(); err != nil {
				return err
			}
		case len(s.cells) > 1 || s.cells[0] != "" || strings.Contains(row, `"`):
			return nil
		default:
			s.afterBlank = true
		}
	}
	return io.EOF
}

// split takes one row from the text that has been read, and returns it. It returns "" if the row is not all there.
func (s *scanner) split() (row string, err error) {
	text, cells, at, innerLines := s.rest, s.cells[:0], 0, 0
	for more := true; more; at++ {
		for at < len(text) && text[at] == ' ' {
			at++
		}
		quoted, closed := quotedPrefix(text[at:])
		at += len(quoted)
		start := at
		for at < len(text) && text[at] != s.separator && text[at] != '\n' && text[at] != '\r' {
			at++
		}
		if at+1 >= len(text) && !s.ended { // one more byte, to see the LF after a CR
			return "", nil
		}
		cell := trim(text[start:at])
		if quoted != "" {
			if !closed || cell != "" {
				return "", lineFault(s.linesDone+1, "the quote in column %d is never closed, or text follows it", len(cells)+1)
			}
			cell = trim(quoted[1 : len(quoted)-1])
			innerLines += strings.Count(quoted, "\n")
		}
		cells = append(cells, cell)
		more = at < len(text) && text[at] != '\n' && text[at] != '\r'
	}
	if at < len(text) && text[at-1:at+1] == "\r\n" {
		at++
	}
	at = min(at, len(text))
	s.cells, s.rest = cells, text[at:]
	s.line, s.linesDone = s.linesDone+1, s.linesDone+1+innerLines
	return text[:at], nil
}

// quotedPrefix returns the quoted cell that text begins with, if any, with its quotes.
func quotedPrefix(text string) (quoted string, closed bool) {
	at := 0
	for at < len(text) && text[at] == '"' { // a doubled quote closes one part and opens the next
		length := strings.IndexByte(text[at+1:], '"')
		if length < 0 {
			return text, false
		}
		at += length + 2
	}
	return text[:at], true
}

// splitLine splits one line on its own. A line with broken quoting is one cell.
func splitLine(line string, separator byte) []string {
	s := scanner{rest: line, ended: true, separator: separator}
	if _, err := s.split(); err != nil {
		return []string{line}
	}
	return s.cells
}

func trim(cell string) string {
	if cell == "" || cell[0]-'0' <= 9 && cell[len(cell)-1]-'0' <= 9 { // a shortcut for nearly all cells
		return cell
	}
	return strings.Trim(cell, padding)
}

func filled(cell string) bool { return cell != "" }
