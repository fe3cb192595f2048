// Package ticktable reads and writes tables of ticks: rows of named, typed columns, as
// spec/ticktable.md defines them. The format is this project's own design, and every value
// comes back bit for bit.
//
// [Encode] and [Decode] take a whole table. A [Writer] and a [Reader] stream one in bounded
// memory, and an [Index] reads a range of times or some of the columns. Blocks are coded on
// all cores, with the same bytes whatever their number. Errors about a stream, and refusals
// of a table, are of type [*codecerr.Error].
package ticktable

import (
	"cmp"
	"math"

	"github.com/tickproof/tickproof/codec/internal/tablefile"
)

// Magic is how every stream begins.
const Magic = tablefile.Magic

// DefaultLimit is the most cells, rows times columns, that [Decode] gives unless its caller allows more.
const DefaultLimit = tablefile.DefaultLimit

// Options are the encoder's own choices. The zero value gives the defaults.
type Options struct {
	// BlockRows is the number of rows in a block. The default is also the most: 65,536,
	// or 2^19 divided by the number of columns if that is less.
	BlockRows int
	// DropTorn lets [Append] remove what an interrupted write has left at the end of a file.
	DropTorn bool
}

// prepare returns the header of a table, and the rows in each of its blocks.
func (o Options) prepare(t *Table) (h *tablefile.Header, blockRows int, err error) {
	if h, err = t.header(); err != nil {
		return nil, 0, err
	}
	blockRows = cmp.Or(o.BlockRows, h.MaxBlockRows())
	return h, blockRows, h.CheckBlockRows(int64(blockRows))
}

// Encode appends the stream of a whole table to dst. On an error it returns dst as it was.
func Encode(dst []byte, t *Table, options Options) ([]byte, error) {
	h, blockRows, err := options.prepare(t)
	if err == nil {
		err = t.checkValues()
	}
	if err != nil {
		return dst, err
	}
	batch := tablefile.Batch{Rows: t.Rows(), Cells: make([][]uint64, len(t.Columns))}
	for i, c := range t.Columns {
		if c.Nulls == nil {
			batch.Cells[i] = goTypes[c.Type].view(c.Values)
		}
		if batch.Cells[i] == nil {
			if batch.Nulls == nil && c.Nulls != nil {
				batch.Nulls = make([]uint64, batch.Rows)
			}
			batch.Cells[i] = make([]uint64, batch.Rows)
			c.copyTo(batch, i, 0)
		}
	}
	return h.Encode(dst, batch, blockRows)
}

// Decode replaces the contents of dst with the table in data, and reuses dst's slices where
// they have the type and the room. It refuses a stream of more than limit cells before it
// decodes any; 0 means [DefaultLimit]. After an error dst is empty: [Salvage] rescues the intact blocks.
func Decode(dst *Table, data []byte, limit int) (err error) {
	defer func() {
		if err != nil {
			*dst = Table{}
		}
	}()
	if limit <= 0 {
		limit = DefaultLimit
	}
	file, err := tablefile.Open(data, math.MaxInt, limit)
	if err != nil {
		return err
	}
	all, _ := file.Find(nil)
	dst.describe(file.Header, all)
	batch := tablefile.Batch{Rows: file.Rows, Cells: make([][]uint64, len(all))}
	if file.Nullable() {
		batch.Nulls = make([]uint64, batch.Rows)
	}
	for i := range dst.Columns {
		c := &dst.Columns[i]
		c.Values = goTypes[c.Type].resize(c.Values, batch.Rows)
		if batch.Cells[i] = goTypes[c.Type].view(c.Values); batch.Cells[i] == nil {
			batch.Cells[i] = make([]uint64, batch.Rows)
		}
	}
	if err := file.Decode(batch); err != nil {
		return err
	}
	dst.take(batch, all)
	return nil
}
