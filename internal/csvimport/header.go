package csvimport

import (
	"bytes"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/safetext"
)

// maxTitleLines is how far down the header may stand, empty lines aside.
const maxTitleLines = 100

// header is what the top of a file says about its rows.
type header struct {
	names      []string // one a column; all empty if the file has no header
	named      bool
	titleLines int
	firstRows  [][]string // a few, of a file without a header
}

// topLine is one of a file's first lines.
type topLine struct {
	text         []byte
	number       int
	start, after int // offsets of the line and of the next
}

var separatorLine = regexp.MustCompile(`(?i)^"?sep=([[:punct:]\t ])"?[,;\t ]*$`)

// readHeader finds the separator and the header, and leaves s at the first row.
func readHeader(s *scanner, wishes []columnWish) (*header, error) {
	if err := s.fill(); err != nil {
		return nil, err
	}
	if err := checkText(s.rest); err != nil {
		return nil, err
	}
	lines := topLines(s.rest, s.ended)
	separators := []byte{'\t', ';', '|', ',', ' '}
	if len(lines) > 0 {
		if match := separatorLine.FindSubmatch(lines[0].text); match != nil {
			separators, lines = []byte{match[1][0]}, lines[1:]
		}
	}
	if len(lines) == 0 {
		if !s.ended {
			return nil, fault("no whole row in the first 128 KiB; is this CSV?")
		}
		return nil, fault("the file is empty")
	}

	at, separator, named := findTable(lines, separators, wishes)
	if err := checkNoHeaderBelow(lines[at:], separators, wishes, named); err != nil {
		return nil, err
	}
	h := &header{names: splitLine(lines[at].text, separator), named: named, titleLines: at}
	s.separator = separator
	if named {
		s.rest, s.linesDone = s.rest[lines[at].after:], lines[at].number
		return h, nil
	}
	for _, line := range lines[at:min(at+2, len(lines))] {
		h.firstRows = append(h.firstRows, splitLine(line.text, separator))
	}
	h.names = make([]string, len(h.names))
	s.rest, s.linesDone = s.rest[lines[at].start:], lines[at].number-1
	return h, nil
}

// checkText names the kinds of file that users mistake for CSV.
func checkText(head []byte) error {
	if f := codec.Detect(head); f != nil {
		return fault("this is a %s file, not CSV; `tickproof decode` opens it", f.Name)
	}
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		return fault("this is a zip archive or a workbook, not CSV; unpack it, or save it as CSV")
	}
	if packing := Packing(head); packing != "" {
		return fault("the file holds %s data inside its compression; unpack it first", packing)
	}
	if bytes.IndexByte(head[:min(len(head), 64)], 0) >= 0 {
		return fault("this is not CSV text: it is binary, or UTF-16 without a byte-order mark")
	}
	return nil
}

func topLines(text []byte, ended bool) []topLine {
	var lines []topLine
	for at, number := 0, 1; at < len(text) && len(lines) < maxTitleLines; number++ {
		length := bytes.IndexAny(text[at:], "\r\n")
		if length < 0 {
			length = len(text) - at
		}
		after := at + length + lineEndLength(text[at+length:])
		if after == len(text) && !ended {
			break
		}
		if line := text[at : at+length]; len(bytes.Trim(line, " \t,;|\"\u00a0\x1a")) > 0 || string(line) == `""` {
			lines = append(lines, topLine{line, number, at, after})
		}
		at = after
	}
	return lines
}

// splitLine gives a line with broken quoting as one cell.
func splitLine(line []byte, separator byte) []string {
	s := scanner{rest: line, ended: true, separator: separator}
	if _, err := s.split(); err != nil {
		return []string{string(line)}
	}
	cells := make([]string, len(s.cells))
	for i, cell := range s.cells {
		cells[i] = string(cell)
	}
	return cells
}

// findTable returns the line on which the table starts, and whether that is a header or a row.
// The lines above it are a title, so it never looks past a line that holds data.
func findTable(lines []topLine, separators []byte, wishes []columnWish) (at int, separator byte, named bool) {
	best, bestScore, width := -1, 1, 0
	firstRow, rowSeparator := -1, byte(0)
	for i, line := range lines {
		lineSeparator := separatorOf(line.text, separators)
		cells := splitLine(line.text, lineSeparator)
		if score := knownNames(cells, wishes); score >= bestScore {
			best, bestScore, separator, width = i, score, lineSeparator, len(cells)
		}
		fitsHeader := width > 1 && len(cells) == width && slices.ContainsFunc(cells, looksLikeData)
		if fitsHeader || isRow(cells) {
			firstRow, rowSeparator = i, lineSeparator
			break
		}
	}
	// A lone name is a header only over lone cells: "Prices" may be a title.
	if best >= 0 && (width > 1 || best+1 == len(lines) || isLoneCell(lines[best+1].text)) {
		return best, separator, true
	}
	if firstRow < 0 {
		firstRow, rowSeparator = 0, separatorOf(lines[0].text, separators)
	}
	// The names are unknown, if there are any. Lines of the table's width belong to it, up to one without data.
	width = len(splitLine(lines[firstRow].text, rowSeparator))
	for at = firstRow; ; at-- {
		cells := splitLine(lines[at].text, rowSeparator)
		if len(cells) != width || at < firstRow && isPaddedTitle(cells) {
			return at + 1, rowSeparator, false
		}
		named = !slices.ContainsFunc(cells, looksLikeData) && slices.ContainsFunc(cells, func(c string) bool { return c != "" })
		if named || at == 0 {
			return at, rowSeparator, named
		}
	}
}

// checkNoHeaderBelow refuses data above a header, which would otherwise pass for a file without one.
func checkNoHeaderBelow(table []topLine, separators []byte, wishes []columnWish, named bool) error {
	for _, line := range table {
		if !named && knownNames(splitLine(line.text, separatorOf(line.text, separators)), wishes) > 1 {
			return &Error{Line: table[0].number, Detail: fmt.Sprintf("data stands above the header on line %d; move it below the header, or delete it", line.number)}
		}
	}
	return nil
}

// knownNames counts the roles and the user's names in a line. A line with data has none.
func knownNames(cells []string, wishes []columnWish) int {
	if slices.ContainsFunc(cells, looksLikeData) {
		return 0
	}
	roles, wished := uint(0), 0
	for _, cell := range cells {
		if known := recognise(cell).role; known != noRole && known != symbolRole { // titles say "Symbol" too
			roles |= 1 << known
		} else if known == noRole && slices.ContainsFunc(wishes, func(w columnWish) bool { return sameName(w.name, cell) }) {
			wished++
		}
	}
	return bits.OnesCount(roles) + wished
}

func isLoneCell(line []byte) bool {
	cell := []byte(splitLine(line, noSeparator)[0])
	_, point := plainNumber(nil, cell, '.')
	_, comma := plainNumber(nil, cell, ',')
	return point || comma || !bytes.ContainsAny(cell, ",;\t|")
}

// isPaddedTitle recognises a title that a spreadsheet has filled up with empty
// cells to the table's width.
func isPaddedTitle(cells []string) bool {
	return len(cells) > 2 && !looksLikeData(cells[0]) && strings.Join(cells[1:], "") == ""
}

// separatorOf returns the first of separators that splits the line. Spaces
// count only between known names or numbers, since they also stand inside cells.
func separatorOf(line []byte, separators []byte) byte {
	if len(separators) == 1 {
		return separators[0]
	}
	for _, separator := range separators {
		cells := splitLine(line, separator)
		if separator == ' ' && slices.ContainsFunc(cells, func(cell string) bool {
			_, number := plainNumber(nil, []byte(cell), '.')
			return cell != "" && recognise(cell).role == noRole && !number
		}) {
			continue
		}
		if len(cells) > 1 && (separator != ' ' || cells[1] != "" && recognise(string(line)).rank != plainName) {
			return separator
		}
	}
	return noSeparator
}

// dataStart matches the start of a number in any spelling, and what programs write for a missing one.
var dataStart = regexp.MustCompile(`(?i)^[^\pL\d#]*\d|^[-+]?(nan|inf|infinity)($|\()|^(#?n/?a|null|none|#[\w/]+[!?])$`)

func looksLikeData(cell string) bool { return dataStart.MatchString(cell) || isDate(cell) }

func isDate(cell string) bool {
	_, problem := new(dateParser).parse([]byte(cell), 0)
	return problem == ""
}

// isRow reports whether a line is data rather than a title. A title may have one
// date or whole number among its words, as in "Exported,2024-01-05".
func isRow(cells []string) bool {
	values, words := 0, 0
	for _, cell := range cells {
		_, point := plainNumber(nil, []byte(cell), '.')
		_, comma := plainNumber(nil, []byte(cell), ',')
		switch {
		case (point || comma) && strings.ContainsAny(cell, ".,"):
			return true
		case isDate(cell) || dataStart.MatchString(cell) && !titleWord.MatchString(cell):
			values++
		case cell != "":
			words++
		}
	}
	return values > 1 || values == 1 && words == 0
}

// titleWord tells "2024 prices" from a number or a date with a fault in it.
var titleWord = regexp.MustCompile(` \pL{4}`)

var histDataTime = regexp.MustCompile(`^\d{8} \d{9}$`)

// isHistData recognises the one vendor's layout that has no header by its
// time, which nobody else spells that way.
func (h *header) isHistData() bool {
	if h.named {
		return false
	}
	row := h.firstRows[0]
	return len(row) >= 4 && histDataTime.MatchString(row[0]) && strings.Join(row[4:], "") == ""
}

// isMetaTrader recognises the terminal's export, where an empty cell means "unchanged".
func (h *header) isMetaTrader() bool {
	has := func(name string) bool {
		return slices.ContainsFunc(h.names, func(n string) bool { return sameName(n, name) })
	}
	bracketed := slices.ContainsFunc(h.names, func(n string) bool { return strings.EqualFold(n, "<bid>") })
	return has("date") && has("time") && has("bid") && has("ask") && (bracketed || has("flags"))
}

// describe shows what the columns are: by their names, or else by the first rows.
func (h *header) describe() string {
	if h.named {
		return "the header has " + safetext.Clip(strings.Join(h.names, ", "), 200)
	}
	var rows []string
	for _, row := range h.firstRows {
		var cells []string
		for i, cell := range row {
			cells = append(cells, fmt.Sprintf("%d=%s", i+1, show(cell)))
		}
		rows = append(rows, safetext.Clip(strings.Join(cells, " "), 400))
	}
	return "the file has no header, and begins with the row " + strings.Join(rows, ", then ")
}

// repeats reports whether a row is the header again, as in files that were joined.
func (h *header) repeats(cells [][]byte) bool {
	return h.named && slices.EqualFunc(h.names, cells, func(name string, cell []byte) bool { return name == string(cell) })
}
