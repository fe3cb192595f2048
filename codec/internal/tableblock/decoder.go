package tableblock

import (
	"slices"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/frame"
)

// Decoder decodes blocks that have the same columns. Its memory depends on the
// columns and on the rows that its caller asks for, never on what a block claims.
// Its errors are [codecerr.Error]s, whose bits count from the start of the block.
type Decoder struct {
	columns  []columnReader
	rowBytes int
	shared   symbolDecoder

	cells        [][]uint64 // where each column's current strip goes; nil if it is not wanted
	wire         [][]uint64 // a strip for each word of a wire row
	nulls, marks []uint64   // a strip each

	timeColumn int
	span       Span
}

// Span returns the times of the block that was decoded last, unless their column was left out.
func (d *Decoder) Span() Span { return d.span }

// NewDecoder returns a decoder for blocks of these columns, of which there is at least one.
func NewDecoder(columns []Column) *Decoder {
	d := &Decoder{
		columns:  make([]columnReader, len(columns)),
		rowBytes: RowBytes(columns),
		shared:   symbolDecoder{terms: new(termStrip)},
		cells:    make([][]uint64, len(columns)),
		nulls:    make([]uint64, stripRows),
		marks:    make([]uint64, stripRows),

		timeColumn: TimeColumn(columns),
	}
	for i, column := range columns {
		d.columns[i] = columnReader{Column: column, nullBit: 1 << i, strip: make([]uint64, stripRows)}
	}
	return d
}

// Decode decodes a block of that many rows. Cells has a slice for each column,
// with room for the rows, or nil to leave the column out. Such a column is
// passed over unread unless it predicts one that is wanted. Nulls, unless it is
// nil, gets each row's nulls among the wanted columns.
func (d *Decoder) Decode(cells [][]uint64, nulls []uint64, block []byte, rows int) error {
	copy(d.cells, cells[:len(d.columns)])
	defer clear(d.cells)
	if err := d.open(block, rows); err != nil {
		return err
	}
	for from := 0; from < rows; from += stripRows {
		to := min(from+stripRows, rows)
		for i, column := range cells {
			if column != nil {
				d.cells[i] = column[from:to]
			}
		}
		d.readStrip(to-from, nil)
		if nulls != nil {
			copy(nulls[from:to], d.nulls)
		}
	}
	return d.finish()
}

// AppendRows decodes a block of that many rows, and appends them to dst in wire
// form. On an error it returns dst as it was.
func (d *Decoder) AppendRows(dst, block []byte, rows int) ([]byte, error) {
	if d.wire == nil {
		if d.rowBytes > 8*len(d.columns) {
			d.wire = append(d.wire, d.nulls)
		}
		d.wire = slices.AppendSeq(d.wire, slices.Chunk(make([]uint64, stripRows*len(d.columns)), stripRows))
	}
	copy(d.cells, d.wire[len(d.wire)-len(d.columns):])
	if err := d.open(block, rows); err != nil {
		return dst, err
	}
	all, added := bitio.Extend(dst, rows*d.rowBytes)
	for strip := range slices.Chunk(added, stripRows*d.rowBytes) {
		d.readStrip(len(strip)/d.rowBytes, strip)
		Interleave(strip, d.wire)
	}
	if err := d.finish(); err != nil {
		return dst, err
	}
	return all, nil
}

// open finds the columns, and reads the headers and symbols of those that are needed.
func (d *Decoder) open(block []byte, rows int) error {
	if rows < 1 || rows > MaxRows {
		return codecerr.Corrupt("TABLE-ROWS-RANGE", 0, "a block has %d rows", rows)
	}
	d.span = noTimes
	if err := d.findColumns(block); err != nil {
		return err
	}
	for i := len(d.columns) - 1; i >= 0; i-- {
		if c := &d.columns[i]; c.needed {
			if c.readHead(d.columns[:i]); !c.r.OK() {
				return c.end()
			}
			if c.reference != nil {
				c.reference.needed, c.reference.predicts = true, true
			}
		}
	}
	for i := range d.columns {
		if c := &d.columns[i]; c.needed {
			if c.open(block, rows, &d.shared); !c.r.OK() {
				return c.end()
			}
		}
	}
	return nil
}

func (d *Decoder) findColumns(block []byte) error {
	r := bitio.NewReader(block)
	for i := range d.columns {
		length := r.Varint("column length")
		if length > r.Left()/8 {
			r.Fail(bitio.Cut, "STREAM-CUT", r.Pos, "column %d has %d bytes and %d are left", i, length, r.Left()/8)
		}
		if !r.OK() {
			break
		}
		c := &d.columns[i]
		c.r = bitio.Reader{Buf: block[:r.Pos/8+length], Pos: r.Pos}
		c.needed, c.predicts = d.cells[i] != nil, false
		r.Pos += 8 * length
	}
	return frame.End(&r, "TABLE-BLOCK-END")
}

// readStrip decodes the next count rows into d.cells and d.nulls. Wire, if they
// will be copied there, is fetched into the cache meanwhile, a part with each column.
func (d *Decoder) readStrip(count int, wire []byte) {
	if d.rowBytes > 8*len(d.columns) {
		clear(d.nulls[:count])
	}
	for i, cells := range d.cells {
		var ahead *byte
		if wire != nil {
			ahead = &wire[8*count*i]
		}
		if c := &d.columns[i]; cells != nil {
			c.readIntegers(count, cells[:count], ahead)
			c.makeCells(cells[:count], d.nulls, d.marks)
			if i == d.timeColumn {
				var nullBit uint64
				if c.Nullable {
					nullBit = c.nullBit
				}
				d.span = d.span.with(cells[:count], d.nulls, nullBit)
			}
		} else if c.needed {
			c.readIntegers(count, nil, nil)
		}
	}
}

func (d *Decoder) finish() error {
	for i := range d.columns {
		if c := &d.columns[i]; c.needed {
			if err := c.finish(d.cells[i] != nil); err != nil {
				return err
			}
		}
	}
	return nil
}
