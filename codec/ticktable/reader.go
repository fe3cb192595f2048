package ticktable

import (
	"io"
	"math"

	"github.com/tickproof/tickproof/codec/internal/tablefile"
)

// Reader streams a table a block at a time, in memory that is bounded whatever the stream claims.
// It gives out no row before its whole block has passed every check, and needs no closing.
type Reader struct {
	file    *tablefile.Reader
	columns []int
	rows    Table
}

// NewReader reads a stream's header, and returns a reader of all its rows.
func NewReader(r io.Reader) (*Reader, error) {
	file, err := tablefile.NewReader(r)
	if err != nil {
		return nil, err
	}
	all, _ := file.Find(nil)
	return &Reader{file: file, columns: all}, nil
}

// Header returns the unit and the columns that Next gives, as a table of no rows.
func (r *Reader) Header() *Table { return emptyTable(r.file.Header, r.columns) }

func emptyTable(h *tablefile.Header, columns []int) *Table {
	t := new(Table)
	t.describe(h, columns)
	t.take(tablefile.Batch{Cells: make([][]uint64, len(h.Columns))}, columns)
	return t
}

// Next returns the next block's rows, which stay valid until it is called again. After the last
// it returns io.EOF, but only if the stream is complete. Any other error comes after the rows of
// all the blocks before the fault.
func (r *Reader) Next() (*Table, error) {
	batch, err := r.file.Next()
	if err != nil {
		return nil, err
	}
	r.rows.describe(r.file.Header, r.columns)
	r.rows.take(batch, r.columns)
	return &r.rows, nil
}

// Block is what a block's header says: its Offset and Size in the file, its Rows, and
// MinTime and MaxTime, of which MinTime is the greater if the block has no times.
type Block = tablefile.Block

// Index is the headers of a stored table. Several of its readers may run at once.
type Index struct{ file *tablefile.Index }

// ReadIndex walks the block headers of a file of size bytes, and decodes nothing. If the file is
// torn or a block's header is damaged, it returns the error with an index of the blocks before that
// place, whose readers end with the same error. The index is nil if the file's own header is bad.
func ReadIndex(r io.ReaderAt, size int64) (*Index, error) {
	file, err := tablefile.ReadIndex(r, size)
	if file == nil {
		return nil, err
	}
	return &Index{file}, err
}

// Header returns the unit and the columns, as a table of no rows.
func (x *Index) Header() *Table {
	all, _ := x.file.Find(nil)
	return emptyTable(x.file.Header, all)
}

// Blocks returns the block headers, which the caller must not change.
func (x *Index) Blocks() []Block { return x.file.Blocks }

// Select returns a reader of the named columns, in that order, or of all if none is named.
// Another column is decoded only if one of these is predicted from it.
func (x *Index) Select(columns ...string) (*Reader, error) {
	return x.Range(math.MinInt64, math.MaxInt64, columns...)
}

// Range is [Index.Select] for the rows with from <= time <= to, in the order in which they are
// stored. It reads no block outside the range. A null time is only in the range of all times.
func (x *Index) Range(from, to int64, columns ...string) (*Reader, error) {
	places, err := x.file.Find(columns)
	if err != nil {
		return nil, err
	}
	file, err := x.file.Select(from, to, places)
	if err != nil {
		return nil, err
	}
	return &Reader{file: file, columns: places}, nil
}

// Salvaged is what [Salvage] kept, in Blocks and Rows, and what it Lost: stretches that each have an
// Offset, a Size, and as Err the first thing wrong with them. A missing end mark is a loss of no bytes.
type Salvaged = tablefile.Salvaged

// Salvage copies every intact block of a file of size bytes into a new, valid stream. Damage is
// no error, except in the file's own header: without the columns no block can be read.
func Salvage(w io.Writer, r io.ReaderAt, size int64) (Salvaged, error) {
	return tablefile.Salvage(w, r, size)
}
