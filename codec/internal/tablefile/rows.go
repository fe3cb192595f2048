package tablefile

import (
	"slices"

	"github.com/tickproof/tickproof/codec/internal/tableblock"
)

// Rows are held in one of two forms, wire and [Batch], and neither is copied into
// the other on the way to or from the block coder.
type (
	source interface {
		// encode appends the rows from..to-1 as a block without a header.
		encode(dst []byte, e *tableblock.Encoder, from, to int) ([]byte, error)
	}
	destination interface {
		// decode overwrites the rows from..to-1 with those of a block.
		decode(d *tableblock.Decoder, block []byte, from, to int) error
		// has reports whether a column is decoded.
		has(column int) bool
	}
)

// wire is rows in wire form.
type wire struct {
	rows     []byte
	rowBytes int
}

func (w wire) encode(dst []byte, e *tableblock.Encoder, from, to int) ([]byte, error) {
	return e.AppendRows(dst, w.rows[from*w.rowBytes:to*w.rowBytes])
}

func (w wire) decode(d *tableblock.Decoder, block []byte, from, to int) error {
	_, err := d.AppendRows(w.rows[from*w.rowBytes:from*w.rowBytes:to*w.rowBytes], block, to-from)
	return err
}

func (wire) has(int) bool { return true }

// Batch is rows, column by column.
type Batch struct {
	Rows int
	// Cells has a slice for each column, or nil for one that is left out.
	Cells [][]uint64
	// Nulls has a word for each row, whose bit i says that column i is null. It is nil if no column allows nulls.
	Nulls []uint64
}

// resize makes room for that many rows of the wanted columns, and keeps the rows that are there.
func (b *Batch) resize(h *Header, rows int, wanted columnSet) {
	resized := func(words []uint64) []uint64 { return slices.Grow(words, max(rows-len(words), 0))[:rows] }
	if b.Rows = rows; b.Cells == nil {
		b.Cells = make([][]uint64, len(h.Columns))
	}
	for i := range b.Cells {
		if wanted.has(i) {
			b.Cells[i] = resized(b.Cells[i])
		}
	}
	if h.Nullable() {
		b.Nulls = resized(b.Nulls)
	}
}

// part returns the rows from..to-1. Its Cells are kept in buf.
func (b Batch) part(buf *[MaxColumns][]uint64, from, to int) Batch {
	part := Batch{Rows: to - from, Cells: buf[:len(b.Cells)]}
	for i, cells := range b.Cells {
		if cells != nil {
			part.Cells[i] = cells[from:to]
		}
	}
	if b.Nulls != nil {
		part.Nulls = b.Nulls[from:to]
	}
	return part
}

func (b Batch) encode(dst []byte, e *tableblock.Encoder, from, to int) ([]byte, error) {
	part := b.part(new([MaxColumns][]uint64), from, to)
	return e.Append(dst, part.Cells, part.Nulls)
}

func (b Batch) decode(d *tableblock.Decoder, block []byte, from, to int) error {
	part := b.part(new([MaxColumns][]uint64), from, to)
	return d.Decode(part.Cells, part.Nulls, block, part.Rows)
}

func (b Batch) has(column int) bool { return b.Cells[column] != nil }

// words returns a slice for each word of a wire row, with nil for a column that is left out.
func (b Batch) words() [][]uint64 {
	if b.Nulls == nil {
		return b.Cells
	}
	return append([][]uint64{b.Nulls}, b.Cells...)
}

// AppendWire appends the rows in wire form, as those of a table that has only the given columns.
func (b Batch) AppendWire(dst []byte, h *Header, columns []int) []byte {
	var words [][]uint64
	var nulls []uint64
	for to, from := range columns {
		if words = append(words, b.Cells[from]); !h.Columns[from].Nullable {
			continue
		}
		if nulls == nil {
			nulls = make([]uint64, b.Rows)
		}
		for row, word := range b.Nulls {
			nulls[row] |= word >> from & 1 << to
		}
	}
	words = Batch{Cells: words, Nulls: nulls}.words()
	size := 8 * len(words) * b.Rows
	dst = slices.Grow(dst, size)[:len(dst)+size]
	tableblock.Interleave(dst[len(dst)-size:], words)
	return dst
}

// keepTimes drops the rows whose time is null, or not from..to.
func (b *Batch) keepTimes(column int, from, to int64) {
	words := slices.DeleteFunc(slices.Clone(b.words()), func(cells []uint64) bool { return cells == nil })
	kept := 0
	for row, time := range b.Cells[column] {
		if int64(time) < from || int64(time) > to || b.Nulls != nil && b.Nulls[row]>>column&1 == 1 {
			continue
		}
		for _, cells := range words {
			cells[kept] = cells[row]
		}
		kept++
	}
	*b = b.part(new([MaxColumns][]uint64), 0, kept)
}

// columnSet has bit i set for column i.
type columnSet uint64

// allColumns holds every column of any table.
const allColumns = ^columnSet(0)

// has reports whether the set holds a column.
func (s columnSet) has(column int) bool { return s>>column&1 == 1 }
