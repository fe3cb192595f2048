package csvimport

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/safetext"
)

// Reader streams a tick file as the values of one format. Its memory is bounded:
// where it must read ahead to settle a doubt, it uses a temporary file.
type Reader struct {
	settings
	format   *codec.Format
	unpacked io.Closer
	scanner  scanner
	*header
	symbols       symbolFilter
	tradeColumns  []int // MetaTrader's last price and volume, if only its trades are read
	skippedQuotes bool
	marksSearched bool // the whole file has been searched for decimal marks
	layout        layout
	plan          plan
	unused        []int // columns whose content would be lost
	times         timeReader

	rows     int64
	previous [2]struct { // of each number of the plan
		bits  uint64
		known bool
	}
	scratch  []byte
	lost     Loss
	refusals []error
	notes    []string
	sawUnits bool
}

// NewReader reads the header of src. The format may have any kind but text.
func NewReader(src io.Reader, f *codec.Format, o Options) (*Reader, error) {
	r, err := open(src, o)
	if err != nil {
		return nil, err
	}
	plans, err := r.plans(f)
	if err == nil && len(plans) > 1 {
		err = r.choiceNeeded(f, plans)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	r.follow(f, plans[0])
	return r, nil
}

func open(src io.Reader, o Options) (*Reader, error) {
	s, err := o.parse()
	if err != nil {
		return nil, err
	}
	unpacked, err := Unpack(src)
	if err != nil {
		return nil, err
	}
	r := &Reader{settings: s, unpacked: unpacked}
	r.scanner.src = transform.NewReader(unpacked, unicode.BOMOverride(transform.Nop))
	if r.header, err = readHeader(&r.scanner, s.columns); err == nil {
		r.layout, err = newLayout(r.header, s.columns)
	}
	if err == nil {
		err = r.findSymbols()
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	if n := r.header.titleLines; n > 0 {
		r.note("%d line(s) of text above the table are no part of it", n)
	}
	if r.header.isHistData() && r.layout[0].name != "" {
		r.note("the file has no header and is read in HistData's layout: time, bid, ask, volume")
	}
	if r.isMetaTrader() && r.empty == emptyIsFault {
		r.empty = emptyIsUnchanged
		r.note("an empty cell repeats the value above it, as MetaTrader means it")
	}
	return r, nil
}

func (r *Reader) follow(f *codec.Format, p plan) {
	r.format, r.plan, r.times.to = f, p, unitOf(f)
	for i, c := range r.layout {
		if !c.leftOut && i != p.time && i != p.date && !slices.Contains(p.numbers, i) {
			r.unused = append(r.unused, i)
		}
		if r.empty == emptyIsUnchanged && (sameName(c.name, "last") || sameName(c.name, "volume")) {
			r.tradeColumns = append(r.tradeColumns, i)
		}
	}
	if !slices.ContainsFunc(p.numbers, func(i int) bool { return slices.Contains(r.tradeColumns, i) }) {
		r.tradeColumns = nil
	}
}

// Close frees the reader's resources. It does not close the source.
func (r *Reader) Close() {
	r.scanner.close()
	_ = r.unpacked.Close() // its errors have come from Read
}

// Read appends up to limit rows to dst, in wire form. After the last row it
// returns io.EOF, perhaps together with rows. After any error the reader is spent.
func (r *Reader) Read(dst []byte, limit int) ([]byte, error) {
	var err error
	for ; limit > 0 && err == nil; limit-- {
		if err = r.scanner.next(); err != nil {
			if err == io.EOF {
				err = r.atEnd()
			}
			break
		}
		before := len(dst)
		if dst, err = r.appendRow(dst); err != nil {
			if dst = dst[:before]; r.header.repeats(r.scanner.cells) {
				err = nil
			} else if knownNames(r.rowText(), nil) > 1 {
				err = &Error{Line: r.scanner.line, Detail: "a second header differs from the first; read the joined files one at a time"}
			}
		}
	}
	// Losses wait for the end of the batch, so that one run names all the flags needed.
	if r.refusals != nil && (err == nil || err == io.EOF) {
		err = errors.Join(r.refusals...)
	}
	return dst, err
}

// ReadAll returns all the rows that are left, in wire form.
func (r *Reader) ReadAll() (values []byte, err error) {
	const batch = 1 << 14
	for err == nil {
		if cap(values)-len(values) < batch*r.format.Schema.RowBytes() {
			values = slices.Grow(values, len(values)/2)
		}
		values, err = r.Read(values, batch)
	}
	if err != io.EOF {
		return nil, err
	}
	return values, nil
}

// Columns names the columns that fill the format, such as "time, bid".
func (r *Reader) Columns() string {
	var names []string
	if r.plan.time >= 0 {
		names = append(names, roleNames[timeRole])
	}
	for _, column := range r.plan.numbers {
		names = append(names, r.layout.title(column))
	}
	return strings.Join(names, ", ")
}

// Notes says, in sentences for the user, how the rows so far were understood
// and what was lost.
func (r *Reader) Notes() []string {
	notes := slices.Clone(r.notes)
	if to := r.times.to; to != 0 && unitOf(r.format) == 0 {
		notes = append(notes, fmt.Sprintf("times are in %v, which %s does not record; decode --time-unit %s puts that in the header", to, r.format.Name, to.symbol()))
	}
	return notes
}

func (r *Reader) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r *Reader) isNew(loss Loss) bool { return r.lost&loss == 0 }

// lose records the first loss of a kind: as a note if it is allowed.
func (r *Reader) lose(loss Loss, refusal *Error, note string) {
	r.lost |= loss
	if refusal.Loss = loss; r.allow&loss == 0 {
		r.refusals = append(r.refusals, refusal)
	} else {
		r.notes = append(r.notes, note)
	}
}

func (r *Reader) cellFault(column int, format string, args ...any) *Error {
	return &Error{Line: r.scanner.line, Column: column + 1, Name: r.layout[column].name, Detail: fmt.Sprintf(format, args...)}
}

func (r *Reader) cellMisfit(column int, format string, args ...any) *Error {
	err := r.cellFault(column, format, args...)
	err.misfit = true
	return err
}

func (r *Reader) rowText() (cells []string) {
	for _, cell := range r.scanner.cells {
		cells = append(cells, string(cell))
	}
	return cells
}

// wantsRow reports whether the current row is part of the series.
func (r *Reader) wantsRow() (bool, error) {
	// A row without even a time is a spreadsheet's empty row. Where rows have no time, it has empty cells.
	if !slices.ContainsFunc(r.scanner.cells, filled) && len(r.layout) > 1 && slices.ContainsFunc(r.layout, column.isTime) {
		return false, nil
	}
	if r.scanner.afterBlank && len(r.layout) == 1 && r.empty != emptyIsFault {
		return false, &Error{Line: r.scanner.line - 1, Detail: `a blank line may be an empty cell or no row at all; write "" for an empty cell, or leave out --empty to pass over blank lines`}
	}
	if len(r.scanner.cells) != len(r.layout) {
		if err := r.fitWidth(); err != nil {
			return false, err
		}
	}
	if r.rows == 0 && (r.header.repeats(r.scanner.cells) || r.takeUnitsRow()) {
		return false, nil
	}
	if wanted, err := r.wantsSymbol(); !wanted {
		return false, err
	}
	isFilled := func(column int) bool { return filled(r.scanner.cells[column]) }
	if slices.ContainsFunc(r.unused, isFilled) && !r.header.repeats(r.scanner.cells) {
		r.loseColumns()
	}
	if r.tradeColumns != nil && !slices.ContainsFunc(r.tradeColumns, isFilled) {
		if !r.skippedQuotes {
			r.note("only trades are read: rows with neither a last price nor a volume are quotes")
		}
		r.skippedQuotes = true
		return false, nil
	}
	return true, nil
}

func (c column) isTime() bool {
	named := recognise(c.name).role
	return c.role == timeRole || c.role == dateRole || named == timeRole || named == dateRole
}

func (r *Reader) appendRow(dst []byte) ([]byte, error) {
	if wanted, err := r.wantsRow(); !wanted {
		return dst, err
	}
	if r.rows == 0 && r.plan.time >= 0 {
		if err := r.startTimes(); err != nil {
			return dst, err
		}
	}
	if r.plan.time >= 0 {
		t, err := r.readTime()
		if err != nil {
			return dst, err
		}
		dst = binary.LittleEndian.AppendUint64(dst, uint64(t))
	}
	for i, column := range r.plan.numbers {
		bits, err := r.readNumber(i, column)
		if err != nil {
			return dst, err
		}
		r.previous[i].bits, r.previous[i].known = bits, true
		dst = binary.LittleEndian.AppendUint64(dst, bits)
	}
	r.rows++
	return dst, nil
}

// takeUnitsRow passes over one row of units, such as "ms,USD,USD", below the header.
func (r *Reader) takeUnitsRow() bool {
	time, _, _ := r.layout.timeColumns()
	if r.sawUnits || r.symbols.first != nil || r.symbols.others != nil || r.skippedQuotes || !r.header.named || time < 0 || len(r.layout) < 2 || slices.ContainsFunc(r.scanner.cells, func(cell []byte) bool {
		return bytes.ContainsAny(cell, "0123456789#") || looksLikeData(string(cell))
	}) {
		return false
	}
	r.layout[time].unitsCell = string(trimBrackets(r.scanner.cells[time]))
	if r.sawUnits = true; r.layout[time].unit == 0 {
		r.layout[time].unit = unitWords[fold(string(r.scanner.cells[time]))]
	}
	r.note("line %d has no numbers and is read as a row of units", r.scanner.line)
	return true
}

func trimBrackets(cell []byte) []byte { return bytes.Trim(cell, "()[]") }

// fitWidth accepts a row that differs from the header only by a separator at its end.
func (r *Reader) fitWidth() error {
	cells, width := r.scanner.cells, len(r.layout)
	hint := ""
	if len(cells) > width {
		if !slices.ContainsFunc(cells[width:], filled) {
			r.scanner.cells = cells[:width]
			return nil
		}
		if r.scanner.separator == ',' {
			hint = "; a cell with a comma in it, such as a number, needs quotes"
		}
	} else if !slices.ContainsFunc(r.layout[len(cells):], func(c column) bool { return c.name != "" || c.role != noRole }) {
		r.scanner.cells = append(cells, make([][]byte, width-len(cells))...)
		return nil
	}
	return &Error{Line: r.scanner.line, Detail: fmt.Sprintf("the row %s has %d cell(s), and the table has %d%s",
		show(bytes.Join(cells, []byte{r.scanner.separator})), len(cells), width, hint)}
}

// loseColumns is called when a column that has no place turns out not to be empty.
func (r *Reader) loseColumns() {
	var names []string
	for _, column := range r.unused {
		if name := r.layout[column].name; name != "" {
			names = append(names, name)
		} else if filled(r.scanner.cells[column]) {
			names = append(names, columnLabel(column, ""))
		}
	}
	list := safetext.Clip(strings.Join(names, ", "), 200)
	r.lose(LoseColumns, misfit("%s has no place for %s; --drop-columns keeps only %s", r.format.Name, list, r.Columns()), "left out: "+list)
	r.unused = nil
}
