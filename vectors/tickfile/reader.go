package tickfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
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
	header   *header
	layout   layout
	plan     plan
	unused   []int // columns whose content would be lost
	times    timeReader

	rows     int64
	previous [2]struct { // of each number of the plan
		bits  uint64
		known bool
	}
	scratch   []byte
	lost      Loss
	refusals  []error
	notes     []string
	notedZone bool
	sawUnits  bool
}

// NewReader reads the header of src. The format may have any kind but text.
func NewReader(src io.Reader, f *codec.Format, o Options) (*Reader, error) {
	r, err := open(src, o)
	if err != nil {
		return nil, err
	}
	plans, err := r.layout.plans(f)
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
	if err != nil {
		r.Close()
		return nil, err
	}
	if n := r.header.titleLines; n > 0 {
		r.note("%d line(s) of text above the table are no part of it", n)
	}
	if r.header.isHistData() && s.columns == nil {
		r.note("the file has no header and is read in HistData's layout: time, bid, ask, volume")
	}
	if r.header.isMetaTrader() && r.empty == emptyIsFault {
		r.empty = emptyIsUnchanged
		r.note("an empty cell repeats the value above it, as MetaTrader means it")
	}
	return r, nil
}

func (r *Reader) choiceNeeded(f *codec.Format, plans []plan) error {
	var names, flags []string
	for _, p := range plans {
		name := r.layout.title(p.numbers[0])
		flag := name
		if !r.header.named {
			flag = fmt.Sprintf("value=%d", p.numbers[0]+1)
		}
		if p.time >= 0 && r.header.named {
			flag = "time," + flag
		} else if p.time >= 0 {
			flag = fmt.Sprintf("time=%d,%s", p.time+1, flag)
		}
		names, flags = append(names, name), append(flags, safetext.Command("--columns", flag))
	}
	return misfit("%s holds one column of prices, and the file has %s; choose with %s", f.Name, strings.Join(names, " and "), strings.Join(flags, " or "))
}

func (r *Reader) follow(f *codec.Format, p plan) {
	r.format, r.plan, r.times.to = f, p, unitOf(f)
}

// unitOf returns the unit of a format's times, or 0 if it has none of its own.
func unitOf(f *codec.Format) unit {
	if f.Kind == codec.Quotes {
		return millisecond
	}
	return unit(f.TimeUnit)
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
			break
		}
		before := len(dst)
		if dst, err = r.appendRow(dst); err != nil {
			if dst = dst[:before]; r.header.repeats(r.scanner.cells) {
				err = nil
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
		if cap(values)-len(values) < batch*r.format.Kind.RowBytes() {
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

func (r *Reader) appendRow(dst []byte) ([]byte, error) {
	if len(r.scanner.cells) != len(r.layout) {
		if err := r.fitWidth(); err != nil {
			return dst, err
		}
	}
	if r.rows == 0 {
		if r.header.repeats(r.scanner.cells) || r.takeUnitsRow() {
			return dst, nil
		}
		if err := r.start(); err != nil {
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
	for _, column := range r.unused {
		if filled(r.scanner.cells[column]) {
			r.loseColumns()
			break
		}
	}
	r.rows++
	return dst, nil
}

// takeUnitsRow passes over one row of units, such as "ms,USD,USD", below the header.
func (r *Reader) takeUnitsRow() bool {
	time, _, _ := r.layout.timeColumns()
	if r.sawUnits || !r.header.named || time < 0 || len(r.layout) < 2 || slices.ContainsFunc(r.scanner.cells, func(cell []byte) bool {
		return bytes.ContainsAny(cell, "0123456789#") || looksLikeData(string(cell)) || sameName(string(cell), "n/a")
	}) {
		return false
	}
	if r.sawUnits = true; r.layout[time].unit == 0 {
		r.layout[time].unit = unitWords[fold(string(r.scanner.cells[time]))]
	}
	r.note("line %d has no numbers and is read as a row of units", r.scanner.line)
	return true
}

// start prepares for the rows, given the first.
func (r *Reader) start() error {
	if r.plan.time >= 0 {
		if err := r.startTimes(); err != nil {
			return err
		}
	}
	for i, c := range r.layout {
		if !c.leftOut && i != r.plan.time && i != r.plan.date && !slices.Contains(r.plan.numbers, i) {
			r.unused = append(r.unused, i)
		}
	}
	return nil
}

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

// readNumber returns the i-th number of the current row, as a word.
func (r *Reader) readNumber(i, column int) (uint64, error) {
	cell := r.scanner.cells[column]
	switch {
	case len(cell) == 0:
		return r.emptyCell(i, column)
	case r.plan.whole:
		return r.readInt(column, cell)
	}
	if v, ok := quickFloat(cell, r.mark); ok {
		return math.Float64bits(v), nil
	}
	if bits, ok := specialFloat(cell); ok {
		return bits, nil
	}
	plain, err := r.plain(column, cell)
	if err != nil {
		return 0, err
	}
	v := parseFloat(plain)
	if math.IsInf(v, 0) {
		return 0, r.cellFault(column, "%s is too large for a double", show(cell))
	}
	if r.isNew(LoseDigits) && !keeps(v, plain) {
		r.lose(LoseDigits, r.cellMisfit(column, "a double cannot keep all of %s and would hold %s; --round-digits takes the nearest double", show(cell), codec.FormatFloat(v)),
			"numbers with more digits than a double keeps are rounded")
	}
	return math.Float64bits(v), nil
}

// parseFloat reads the output of plainNumber; what is too large is infinite.
func parseFloat(plain []byte) float64 {
	v, _ := strconv.ParseFloat(string(plain), 64)
	return v
}

func (r *Reader) readInt(column int, cell []byte) (uint64, error) {
	if n, ok := quickInt(cell); ok {
		return uint64(n), nil
	}
	plain, err := r.plain(column, cell)
	if err != nil {
		return 0, err
	}
	var scratch [40]byte
	value, fits := toDecimal(scratch[:], plain).fixed()
	if !fits || value.billionths != 0 || value.inexact {
		return 0, r.cellMisfit(column, "%s holds 64-bit whole numbers, and %s is none; a format for floats can take this column", r.format.Name, show(cell))
	}
	return uint64(value.whole), nil
}

func (r *Reader) emptyCell(i, column int) (uint64, error) {
	repeats := r.empty == emptyIsUnchanged || r.empty == emptyIsPreviousOrNaN
	switch {
	case repeats && r.previous[i].known:
		return r.previous[i].bits, nil
	case r.plan.whole && r.empty != emptyIsFault:
		return 0, r.cellMisfit(column, "the cell is empty, and %s has no NaN to put there", r.format.Name)
	case r.empty == emptyIsUnchanged:
		err := r.cellFault(column, "the cell is empty, which means unchanged, but no earlier row has a value; --empty previous stores NaN until the first one")
		err.misfit = r.layout[column].role == priceRole // exports of quotes have no last price at all
		return 0, err
	case r.empty == emptyIsFault:
		return 0, r.cellFault(column, "the cell is empty; --empty previous repeats the value above, and --empty nan stores NaN")
	}
	return quietNaN, nil
}

// plain returns a cell as plainNumber spells it, under the file's decimal mark.
func (r *Reader) plain(column int, cell []byte) ([]byte, error) {
	if r.mark == 0 {
		if err := r.settleMark(column, cell); err != nil {
			return nil, err
		}
	}
	mark := r.mark
	if mark == 0 {
		mark = '.'
	}
	var ok bool
	if r.scratch, ok = plainNumber(r.scratch[:0], cell, mark); ok {
		return r.scratch, nil
	}
	if shown, _ := markShown(cell); shown != 0 {
		return nil, r.cellFault(column, "%s is not a number in a file whose decimal mark is %q; --decimal sets the mark", show(cell), mark)
	}
	return nil, r.cellFault(column, "%s is not a number", show(cell))
}

// settleMark finds the decimal mark, if the cell has one.
func (r *Reader) settleMark(column int, cell []byte) error {
	var ambiguous bool
	if r.mark, ambiguous = markShown(cell); !ambiguous {
		return nil
	}
	point := bytes.ContainsRune(cell, '.')
	pointIsUsual := point && (r.scanner.separator == ',' || r.header.isMetaTrader())
	err := r.scanner.lookAhead(func(cells [][]byte) bool {
		for i, other := range cells[:min(len(cells), len(r.layout))] {
			if r.mark == 0 && (r.layout[i].role != noRole || r.layout[i].rank != 0) { // also those left out
				r.mark, _ = markShown(other)
			}
		}
		return r.mark != 0 || pointIsUsual
	})
	switch {
	case err != nil || r.mark != 0:
		return err
	case point && r.scanner.separator != ';': // semicolons are the sign of a decimal comma
		if r.mark = '.'; !pointIsUsual && r.scanner.separator != noSeparator {
			r.note("no number has a comma, so the point is read as the decimal mark; --decimal overrides that")
		}
		return nil
	}
	return r.cellFault(column, "%s may have a decimal mark or a thousands separator, and no other number settles it; give --decimal point or --decimal comma", show(cell))
}
