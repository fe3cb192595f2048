package csvimport

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tickproof/tickproof/codec"
)

// Reader streams a tick file as rows of 64-bit fields. Its memory is bounded:
// where it must read ahead to settle a doubt, it uses a temporary file.
type Reader struct {
	settings
	*header
	scanner
	rowFilter
	unpacked io.Closer
	layout   layout

	target string // what the rows are for, such as a format's name
	fields []field
	schema *codec.Schema // of the rows
	unused []int         // columns whose content would be lost

	rows     int64
	lost     Loss
	refusals []error
	notes    []string
}

// field is one value of the rows that a Reader gives, and where in the file it comes from.
type field struct {
	holds      *codec.ColumnType
	isTime     bool // the cells are read as times, in any spelling
	nullable   bool // an empty cell is a null
	column     int
	dateColumn int  // of a time whose date may have a column of its own; otherwise -1
	unit       Unit // that a time is wanted in; 0 for the file's own
	isPrice    bool // a whole number is wanted in the scale of prices

	times    *timeReader // nil until the first time is read
	previous uint64      // the value in the row above
}

// open reads the top of a file and finds its columns. The rows can be read once setFields has been called.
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
	r.src = transform.NewReader(unpacked, unicode.BOMOverride(transform.Nop))
	if r.header, err = readHeader(&r.scanner, s.choices); err == nil {
		r.layout, err = newLayout(r.header, s.choices)
	}
	if err == nil {
		err = r.findSymbolColumns()
	}
	if err != nil {
		_ = unpacked.Close()
		return nil, err
	}
	if r.titleLines > 0 {
		r.note("%d line(s) of text above the table are read as its title", r.titleLines)
	}
	if r.isHistData() && r.layout[0].name != "" {
		r.note("the file has no header and is read in HistData's layout: time, bid, ask, volume")
	}
	return r, nil
}

// setFields says what to read: a field for each column of the schema.
func (r *Reader) setFields(target string, schema *codec.Schema, fields []field) {
	r.target, r.schema, r.fields = target, schema, fields
	if r.isMetaTrader() && r.empty == emptyIsFault {
		r.empty = emptyIsUnchanged
		if slices.ContainsFunc(fields, func(f field) bool { return f.nullable }) {
			r.note("an empty cell, by which MetaTrader means no change, is a null in a column that allows nulls")
		} else {
			r.note("an empty cell repeats the value above it, as MetaTrader means it")
		}
	}
	for i, c := range r.layout {
		if picked := r.symbol != "" && slices.Contains(r.symbolColumns, i); !picked && !c.leftOut && !r.reads(i) {
			r.unused = append(r.unused, i)
		}
	}
	r.findTradeColumns()
}

func (r *Reader) reads(column int) bool {
	return slices.ContainsFunc(r.fields, func(f field) bool { return f.column == column || f.dateColumn == column })
}

// Close frees the reader's resources. It does not close the source.
func (r *Reader) Close() {
	for _, kept := range r.spools {
		kept.close()
	}
	_ = r.unpacked.Close() // its errors have come from Read
}

// Read appends up to limit rows to dst, in wire form. After the last row it
// returns io.EOF, perhaps together with rows. It cannot go on after any error.
func (r *Reader) Read(dst []byte, limit int) ([]byte, error) {
	var err error
	for ; limit > 0 && err == nil; limit-- {
		if err = r.nextRow(); err == nil {
			dst, err = r.appendRow(dst)
		}
	}
	// Losses wait for the end of the batch, so that one run names all the options needed.
	if r.refusals != nil && (err == nil || err == io.EOF) {
		err = errors.Join(r.refusals...)
	}
	return dst, err
}

func (r *Reader) appendRow(dst []byte) ([]byte, error) {
	all := append(dst, make([]byte, r.schema.RowBytes())...)
	row := all[len(dst):]
	for i := range r.fields {
		f := &r.fields[i]
		if f.nullable && r.isNull(f) {
			r.schema.SetNull(row, 0, i)
			continue
		}
		value, err := r.readField(f)
		if err != nil {
			return dst, r.blameSecondHeader(err)
		}
		f.previous = value
		r.schema.SetWord(row, 0, i, value)
	}
	r.rows++
	r.checkUnused()
	return all, nil
}

// ReadAll returns all the rows that are left, in wire form.
func (r *Reader) ReadAll() (values []byte, err error) {
	const batch = 1 << 14
	for err == nil {
		if cap(values)-len(values) < batch*r.schema.RowBytes() {
			values = slices.Grow(values, len(values)/2)
		}
		values, err = r.Read(values, batch)
	}
	if err != io.EOF {
		return nil, err
	}
	return values, nil
}

// Schema describes the rows.
func (r *Reader) Schema() *codec.Schema { return r.schema }

// Columns names the columns that are read, such as "time, bid".
func (r *Reader) Columns() string {
	var names []string
	for _, f := range r.fields {
		if f.isTime {
			names = append(names, roleNames[timeRole])
		} else {
			names = append(names, r.layout.title(f.column))
		}
	}
	return strings.Join(names, ", ")
}

// Notes says, in sentences for the user, how the rows so far were understood and what was lost.
func (r *Reader) Notes() []string {
	notes := slices.Clone(r.notes)
	for _, f := range r.fields {
		if f.unit == 0 && f.times != nil && f.times.to != 0 {
			notes = append(notes, fmt.Sprintf("times are in %v, which %s does not record; decode %s puts that in the header",
				f.times.to, r.target, f.times.to.asOption()))
		}
	}
	return notes
}

func (r *Reader) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// lose records the first loss of a kind: as a note if the user allows it, and otherwise as a refusal.
func (r *Reader) lose(loss Loss, refusal *Error, note string) {
	if r.lost |= loss; r.allow&loss == 0 {
		r.refusals = append(r.refusals, refusal.asMisfit())
	} else {
		r.notes = append(r.notes, note)
	}
}

// columnFault is an error in a column of the current row.
func (r *Reader) columnFault(column int, format string, args ...any) *Error {
	err := lineFault(r.line, format, args...)
	err.place += ", " + r.layout.label(column)
	return err
}

// cellFault is a columnFault whose sentence begins with the cell.
func (r *Reader) cellFault(column int, format string, args ...any) *Error {
	return r.columnFault(column, "%s %s", show(r.cells[column]), fmt.Sprintf(format, args...))
}
