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
	named      bool       // the file has a line of names
	names      []string   // one a column; all empty unless named
	firstRows  [][]string // a few, unless named
	titleLines int
}

// topLine is one of a file's first lines, split by the separator that suits it best.
type topLine struct {
	text      string
	separator byte
	cells     []string
	number    int
	start     int // its offset in the file
}

var (
	firstLine     = regexp.MustCompile(`^([^\r\n]*)\r?\n?`)
	separatorLine = regexp.MustCompile(`(?i)^"?sep=([[:punct:]\t ])"?[,;\t ]*$`)
)

// readHeader finds the separator and the header, and leaves s at the first row.
func readHeader(s *scanner, choices []columnChoice) (*header, error) {
	if err := s.fill(); err != nil {
		return nil, err
	}
	if err := checkText([]byte(s.rest)); err != nil {
		return nil, err
	}
	lines := topLines(s.rest, s.ended)
	if len(lines) == 0 && s.ended {
		return nil, fault("the file is empty")
	} else if len(lines) == 0 {
		return nil, fault("no whole row in the first 128 KiB; is this CSV?")
	}
	at, separator, named := findTable(lines, choices)
	first := lines[at]
	h := &header{named: named, names: splitLine(first.text, separator), titleLines: at}
	s.separator, s.rest, s.linesDone = separator, s.rest[first.start:], first.number-1
	if named {
		_, err := s.split()
		return h, err
	}
	for _, line := range lines[at:] {
		if knownNames(line.cells, choices) > 1 {
			return nil, lineFault(first.number, "data stands above the header on line %d; "+
				"move it below the header, or delete it", line.number)
		}
		if len(h.firstRows) < 2 {
			h.firstRows = append(h.firstRows, splitLine(line.text, separator))
		}
	}
	clear(h.names)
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

// topLines returns the first lines that are not empty.
// Unless top is the whole file, its last line is cut and is left out.
func topLines(top string, whole bool) (lines []topLine) {
	separators, start := "\t;|, ", 0
	for number := 1; start < len(top) && len(lines) < maxTitleLines; number++ {
		match := firstLine.FindStringSubmatch(top[start:])
		line := topLine{text: match[1], number: number, start: start}
		if start += len(match[0]); start == len(top) && !whole {
			break
		}
		if match := separatorLine.FindStringSubmatch(line.text); match != nil && lines == nil {
			separators = match[1]
		} else if strings.Trim(line.text, padding+",;|\"") != "" || line.text == `""` {
			line.separator = separatorOf(line.text, separators)
			line.cells = splitLine(line.text, line.separator)
			lines = append(lines, line)
		}
	}
	return lines
}

// findTable returns the line on which the table starts, and whether that is a header or a row.
// The lines above it are a title, so it never looks past a line that holds data.
func findTable(lines []topLine, choices []columnChoice) (at int, separator byte, named bool) {
	best, bestScore, width, firstRow := -1, 1, 0, 0
	for i, line := range lines {
		if score := knownNames(line.cells, choices); score >= bestScore {
			best, bestScore, width = i, score, len(line.cells)
		}
		fitsHeader := width > 1 && len(line.cells) == width && slices.ContainsFunc(line.cells, looksLikeData)
		if fitsHeader || isRow(line.cells) {
			firstRow = i
			break
		}
	}
	// A lone name is a header only over lone cells: "Prices" may be a title.
	if best >= 0 && (width > 1 || best+1 == len(lines) || isLoneCell(lines[best+1].text)) {
		return best, lines[best].separator, true
	}
	// The names are unknown, if there are any. Lines of the table's width belong to it, up to one without data.
	separator, width = lines[firstRow].separator, len(lines[firstRow].cells)
	for at = firstRow; ; at-- {
		cells := splitLine(lines[at].text, separator)
		if len(cells) != width || at < firstRow && isPaddedTitle(cells) {
			return at + 1, separator, false
		}
		named = !slices.ContainsFunc(cells, looksLikeData) && slices.ContainsFunc(cells, filled)
		if named || at == 0 {
			return at, separator, named
		}
	}
}

// knownNames counts the roles and the user's names in a line. A line with data has none.
func knownNames(cells []string, choices []columnChoice) int {
	if slices.ContainsFunc(cells, looksLikeData) {
		return 0
	}
	roles, chosen := uint(0), 0
	for _, cell := range cells {
		isChosen := func(c columnChoice) bool { return sameName(c.name, cell) }
		if known := recognise(cell).role; known == noRole && slices.ContainsFunc(choices, isChosen) {
			chosen++
		} else if known != noRole && known != symbolRole { // titles say "Symbol" too
			roles |= 1 << known
		}
	}
	return bits.OnesCount(roles) + chosen
}

func isLoneCell(line string) bool {
	cell := splitLine(line, noSeparator)[0]
	return isNumber(cell) || !strings.ContainsAny(cell, ",;\t|")
}

// isPaddedTitle recognises a title that a spreadsheet has filled up with empty
// cells to the table's width.
func isPaddedTitle(cells []string) bool {
	return len(cells) > 2 && !looksLikeData(cells[0]) && strings.Join(cells[1:], "") == ""
}

// separatorOf returns the first of separators that splits the line. Spaces
// count only between known names or numbers, since they also stand inside cells.
func separatorOf(line, separators string) byte {
	isText := func(cell string) bool { return cell != "" && recognise(cell).role == noRole && !isNumber(cell) }
	for _, separator := range []byte(separators) {
		cells := splitLine(line, separator)
		oneCell := separator == ' ' &&
			(slices.ContainsFunc(cells, isText) || recognise(line).rank == plainName || cellAt(cells, 1) == "")
		if len(separators) == 1 || len(cells) > 1 && !oneCell {
			return separator
		}
	}
	return noSeparator
}

// dataStart matches the start of a number in any spelling, and what programs write for a missing one.
var dataStart = regexp.MustCompile(`(?i)^[^\pL\d#]*\d|^[-+]?(nan|inf|infinity)($|\()|^(#?n/?a|null|none|#[\w/]+[!?])$`)

func looksLikeData(cell string) bool { return dataStart.MatchString(cell) || isStamp(cell, 0) }

// isRow reports whether a line is data rather than a title. A title may have one
// date or whole number among its words, as in "Exported,2024-01-05".
func isRow(cells []string) bool {
	values, words := 0, 0
	for _, cell := range cells {
		switch {
		case isNumber(cell) && strings.ContainsAny(cell, ".,"):
			return true
		case isStamp(cell, 0) || dataStart.MatchString(cell) && !titleWord.MatchString(cell):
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
