package ticktable

import (
	"io"

	"github.com/tickproof/tickproof/codec/internal/archive"
	"github.com/tickproof/tickproof/codec/internal/tablefile"
)

// Errors of [Append] and [Writer.Write], for use with [errors.Is].
var (
	// ErrOtherTable refuses rows whose columns or unit of time are not the file's.
	ErrOtherTable = tablefile.ErrOtherTable
	// ErrBusy refuses a file that another writer is adding to.
	ErrBusy = archive.ErrBusy
)

// File is what [Append] needs of an [os.File] that is open to read and write:
// the methods ReadAt, Write, Seek and Truncate.
type File = archive.File

// Writer streams rows into a file in bounded memory. Its bytes are those of [Encode], however
// the rows are split between calls, unless it is flushed. It touches the underlying writer only
// during its own calls, and after that writer has failed it keeps returning the error.
type Writer struct{ file *tablefile.Writer }

// NewWriter begins a stream with the columns and the unit of like, whose rows it does not write.
func NewWriter(w io.Writer, like *Table, options Options) (*Writer, error) {
	h, blockRows, err := options.prepare(like)
	if err != nil {
		return nil, err
	}
	return wrapWriter(h.NewWriter(w, blockRows))
}

// Append returns a writer that adds blocks to the table in f, or begins one if f is empty. The
// table must have the columns and the unit of like. The file is locked until the writer is closed.
//
// The file is valid whenever the writer has been flushed or closed. If the process dies at
// another time, the end of the file is torn and every earlier block is intact. Append refuses
// such a file, since rows may be missing from it, unless [Options.DropTorn] is set.
func Append(f File, like *Table, options Options) (*Writer, error) {
	h, blockRows, err := options.prepare(like)
	if err != nil {
		return nil, err
	}
	return wrapWriter(h.Append(f, blockRows, options.DropTorn))
}

func wrapWriter(file *tablefile.Writer, err error) (*Writer, error) {
	if err != nil {
		return nil, err
	}
	return &Writer{file}, nil
}

// Write adds a copy of the rows. If it refuses them, it adds none and the writer can go on.
func (w *Writer) Write(rows *Table) error {
	if !rows.has(w.file.Header) {
		return ErrOtherTable
	}
	if err := rows.checkValues(); err != nil {
		return err
	}
	return w.file.Add(rows.Rows(), func(dst tablefile.Batch, from int) {
		clear(dst.Nulls)
		for i := range rows.Columns {
			rows.Columns[i].copyTo(dst, i, from)
		}
	})
}

// Flush ends the current block, and writes all that are pending.
func (w *Writer) Flush() error { return w.file.Flush() }

// Close completes the stream, which is invalid without it. It does not close the underlying writer.
func (w *Writer) Close() error { return w.file.Close() }
