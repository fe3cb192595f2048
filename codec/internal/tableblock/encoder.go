package tableblock

import (
	"encoding/binary"
	"math/bits"

	"github.com/tickproof/tickproof/codec/codecerr"
)

// Encoder writes the canonical blocks of a set of columns.
type Encoder struct {
	columns  []Column
	nullable uint64
	coded    []*codedColumn
	writer   columnWriter
	wire     [][]uint64 // a column for each word of a wire row
	span     Span
}

// Span returns the times of the block that was written last.
func (e *Encoder) Span() Span { return e.span }

// NewEncoder returns an encoder for blocks of these columns, of which there is at least one.
func NewEncoder(columns []Column) *Encoder {
	e := &Encoder{
		columns:  append([]Column(nil), columns...),
		nullable: nullable(columns),
		wire:     make([][]uint64, RowBytes(columns)/8),
	}
	for range columns {
		e.coded = append(e.coded, new(codedColumn))
	}
	return e
}

// Append appends a block to dst. Cells has a slice for each column, all of the
// same length. Nulls has a word for each row, or is nil if no cell is null.
// Rows that the columns cannot hold are refused with a [codecerr.Error], whose
// row counts from the start of the block, and dst is returned as it was.
func (e *Encoder) Append(dst []byte, cells [][]uint64, nulls []uint64) ([]byte, error) {
	withNulls, err := e.check(cells, nulls)
	if err != nil {
		return dst, err
	}
	e.span = noTimes
	if i := TimeColumn(e.columns); i >= 0 {
		e.span = noTimes.with(cells[i], nulls, withNulls&(1<<i))
	}
	for i, column := range e.columns {
		input := columnInput{column.Type, cells[i], nulls, withNulls & (1 << i), e.coded[:i]}
		body := e.writer.write(e.coded[i], &input)
		dst = append(binary.AppendUvarint(dst, uint64(len(body))), body...)
	}
	return dst, nil
}

// AppendRows is [Encoder.Append] for rows in wire form.
func (e *Encoder) AppendRows(dst, rows []byte) ([]byte, error) {
	rowBytes := 8 * len(e.wire)
	count := len(rows) / rowBytes
	if len(rows)%rowBytes != 0 || count > MaxRows {
		return dst, codecerr.Refused("TABLE-REFUSE", -1,
			"%d bytes are not 1 to %d whole rows of %d bytes", len(rows), MaxRows, rowBytes)
	}
	for i := range e.wire {
		e.wire[i] = resized(e.wire[i], count)
	}
	Deinterleave(e.wire, rows)
	if e.nullable != 0 {
		return e.Append(dst, e.wire[1:], e.wire[0])
	}
	return e.Append(dst, e.wire, nil)
}

// check refuses rows that the columns cannot hold (TABLE-REFUSE).
// It returns a bit for each column that has a null.
func (e *Encoder) check(cells [][]uint64, nulls []uint64) (withNulls uint64, err error) {
	if len(cells) != len(e.columns) {
		return 0, codecerr.Refused("TABLE-REFUSE", -1, "%d columns are given for %d", len(cells), len(e.columns))
	}
	rows := len(cells[0])
	if rows < 1 || rows > MaxRows {
		return 0, codecerr.Refused("TABLE-REFUSE", -1, "a block has 1 to %d rows, not %d", MaxRows, rows)
	}
	if nulls != nil && len(nulls) != rows {
		return 0, codecerr.Refused("TABLE-REFUSE", -1, "%d rows have %d words of nulls", rows, len(nulls))
	}
	for row, word := range nulls {
		if word&^e.nullable != 0 {
			column := bits.TrailingZeros64(word &^ e.nullable)
			return 0, codecerr.Refused("TABLE-REFUSE", row, "column %d is null, and allows no nulls", column)
		}
		withNulls |= word
	}
	for i, column := range cells {
		if len(column) != rows {
			return 0, codecerr.Refused("TABLE-REFUSE", -1, "column %d has %d rows, not %d", i, len(column), rows)
		}
		if err := e.checkCells(i, column, nulls, withNulls&(1<<i)); err != nil {
			return 0, err
		}
	}
	return withNulls, nil
}

func (e *Encoder) checkCells(column int, cells, nulls []uint64, nullBit uint64) error {
	if t := e.columns[column].Type; typeBits[t] < 64 {
		mask, sign := t.narrowing()
		for row, cell := range cells {
			if cell&mask^sign-sign != cell {
				return codecerr.Refused("TABLE-REFUSE", row,
					"%#x does not fit the %d bits of column %d", cell, typeBits[t], column)
			}
		}
	}
	if nullBit != 0 {
		for row, cell := range cells {
			if min(nulls[row]&nullBit, cell) != 0 {
				return codecerr.Refused("TABLE-REFUSE", row, "column %d is null, and its cell is %#x", column, cell)
			}
		}
	}
	return nil
}
