package csvimport

import (
	"bytes"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
)

// maxTitleLines is how far down the header may stand, empty lines aside.
const maxTitleLines = 100

// header is what the top of a file says about its rows.
type header struct {
	names      []string // one a column; all empty if the file has no header
	named      bool
	titleLines int
	firstRow   []string // of a file without a header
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

	at, separator := findKnownNames(lines, separators, wishes)
	named := at >= 0
	if !named {
		at, separator, named = findFirstRow(lines, separators)
	}
	cells := splitLine(lines[at].text, separator)
	for _, title := range lines[:at] {
		if above := splitLine(title.text, separator); len(above) == len(cells) && mostlyData(above) && len(cells) > 1 {
			return nil, &Error{Line: title.number, Detail: "a row of data stands above the header"}
		}
	}
	h := &header{names: cells, named: named, titleLines: at}
	s.separator = separator
	if named {
		s.rest, s.linesDone = s.rest[lines[at].after:], lines[at].number
	} else {
		s.rest, s.linesDone = s.rest[lines[at].start:], lines[at].number-1
		h.names, h.firstRow = make([]string, len(cells)), cells
	}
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
		if line := text[at : at+length]; len(bytes.Trim(line, " \t,;|\"\u00a0\x1a")) > 0 {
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

// findKnownNames returns the line that names the most roles, or -1.
func findKnownNames(lines []topLine, separators []byte, wishes []columnWish) (best int, separator byte) {
	best, bestScore, dataSince := -1, 0, false
	for i, line := range lines {
		lineSeparator := separatorOf(line.text, separators)
		cells := splitLine(line.text, lineSeparator)
		if slices.ContainsFunc(cells, looksLikeData) {
			dataSince = true
			continue
		}
		roles, wished := uint(0), 0
		for _, cell := range cells {
			if known := recognise(cell); known.role != noRole {
				roles |= 1 << known.role
			} else if slices.ContainsFunc(wishes, func(w columnWish) bool { return sameName(w.name, cell) }) {
				wished++
			}
		}
		// Of two like lines the lower is the header, unless it repeats it among the rows.
		score := bits.OnesCount(roles) + wished
		if score > bestScore || score > 0 && score == bestScore && !dataSince {
			best, bestScore, separator, dataSince = i, score, lineSeparator, false
		}
	}
	if best < 0 || separator != noSeparator {
		return best, separator
	}
	// A lone name is a header only over lone numbers: "Prices" may be a title.
	for _, line := range lines[:best] {
		if looksLikeData(string(trim(line.text))) {
			return -1, 0
		}
	}
	if best+1 < len(lines) && !isLoneCell(lines[best+1].text) {
		return -1, 0
	}
	return best, separator
}

func isLoneCell(line []byte) bool {
	cell := []byte(splitLine(line, noSeparator)[0])
	_, point := plainNumber(nil, cell, '.')
	_, comma := plainNumber(nil, cell, ',')
	return point || comma || !bytes.ContainsAny(cell, ",;\t|")
}

// findFirstRow serves files whose names, if they have any, are unknown. It
// returns the line above the first row of data if that can be its header, and
// otherwise the row itself.
func findFirstRow(lines []topLine, separators []byte) (at int, separator byte, named bool) {
	for i, line := range lines {
		separator = separatorOf(line.text, separators)
		cells := splitLine(line.text, separator)
		if !mostlyData(cells) {
			continue
		}
		// A line above with as many cells and some data is a first row with a bad cell.
		for i > 0 {
			above := splitLine(lines[i-1].text, separator)
			if len(above) != len(cells) || isPaddedTitle(above) {
				break
			}
			if i--; !slices.ContainsFunc(above, looksLikeData) {
				return i, separator, true
			}
		}
		return i, separator, false
	}
	separator = separatorOf(lines[0].text, separators)
	return 0, separator, !slices.ContainsFunc(splitLine(lines[0].text, separator), looksLikeData)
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

var dataStart = regexp.MustCompile(`(?i)^([-+\x{2212}]?[.,]?\d|[-+]?(nan|inf|infinity)($|\())`)

func looksLikeData(cell string) bool {
	if dataStart.MatchString(cell) {
		return true
	}
	_, problem := new(dateParser).parse([]byte(cell), 0)
	return problem == ""
}

func mostlyData(cells []string) bool {
	data, others := 0, 0
	for _, cell := range cells {
		if looksLikeData(cell) {
			data++
		} else if cell != "" {
			others++
		}
	}
	return data > others || data > 2
}

var histDataTime = regexp.MustCompile(`^\d{8} \d{9}$`)

// isHistData recognises the one vendor's layout that has no header by its
// time, which nobody else spells that way.
func (h *header) isHistData() bool {
	return len(h.firstRow) >= 4 && histDataTime.MatchString(h.firstRow[0]) && strings.Join(h.firstRow[4:], "") == ""
}

// isMetaTrader recognises the terminal's export, where an empty cell means "unchanged".
func (h *header) isMetaTrader() bool {
	has := func(name string) bool {
		return slices.ContainsFunc(h.names, func(n string) bool { return sameName(n, name) })
	}
	bracketed := slices.ContainsFunc(h.names, func(n string) bool { return strings.EqualFold(n, "<bid>") })
	return has("date") && has("time") && has("bid") && has("ask") && (bracketed || has("flags"))
}

// repeats reports whether a row is the header again, as in files that were joined.
func (h *header) repeats(cells [][]byte) bool {
	return h.named && slices.EqualFunc(h.names, cells, func(name string, cell []byte) bool { return name == string(cell) })
}
