package tablefile

import (
	"errors"
	"io"
	"runtime"

	"github.com/tickproof/tickproof/codec/internal/archive"
	"github.com/tickproof/tickproof/codec/internal/tableblock"
)

// maxCellsInFlight bounds the blocks that a stream has in work at once, however many cores
// there are. A cell takes up to 24 bytes while it is coded.
const maxCellsInFlight = 3 << 20

// blocksInFlight returns how many blocks of that many rows may be in work at once.
func (h *Header) blocksInFlight(rows int) int {
	return min(runtime.GOMAXPROCS(0)+1, maxCellsInFlight/(rows*len(h.Columns)))
}

var errClosed = errors.New("ticktable: the writer is closed")

// Writer streams rows into a file in bounded memory. It touches the underlying
// writer only during its own calls, and keeps returning its first error.
type Writer struct {
	*Header
	w         io.Writer
	blockRows int
	submitted int // rows, before those that are filling
	filling   *archive.Job[encodeJob]
	queue     archive.Queue[encodeJob]
	err       error

	// file is set if the writer appends. Then it keeps the end mark at the file's end whenever it is flushed.
	file    *archive.Exclusive
	endMark bool // the file ends with it now
}

type encodeJob struct {
	rows  Batch
	block []byte
}

// NewWriter writes the header of a new file.
func (h *Header) NewWriter(w io.Writer, blockRows int) (*Writer, error) {
	if _, err := w.Write(h.Bytes); err != nil {
		return nil, err
	}
	return &Writer{Header: h, w: w, blockRows: blockRows}, nil
}

// Add adds that many rows. For each part of them it calls fill, which must fill dst
// with the caller's rows, starting at row from.
func (w *Writer) Add(rows int, fill func(dst Batch, from int)) error {
	var buf [MaxColumns][]uint64
	for from := 0; from < rows && w.err == nil; {
		if w.filling == nil {
			w.filling = w.queue.New()
			w.filling.State.rows.Rows = 0
		}
		batch := &w.filling.State.rows
		have := batch.Rows
		count := min(rows-from, w.blockRows-have)
		batch.resize(w.Header, have+count, allColumns)
		fill(batch.part(&buf, have, have+count), from)
		if from += count; batch.Rows == w.blockRows {
			w.submit()
			w.drain(w.blocksInFlight(w.blockRows) - 1)
		}
	}
	return w.err
}

// Write adds whole rows in wire form.
func (w *Writer) Write(rows []byte) (int, error) {
	size := w.RowBytes()
	err := w.checkWhole(rows)
	if err == nil {
		err = w.Add(len(rows)/size, func(dst Batch, from int) {
			tableblock.Deinterleave(dst.words(), rows[from*size:(from+dst.Rows)*size])
		})
	}
	if err != nil {
		return 0, err
	}
	return len(rows), nil
}

func (w *Writer) submit() {
	before := w.submitted
	w.submitted += w.filling.State.rows.Rows
	w.filling.Start(func(job *encodeJob) (err error) {
		job.block, err = appendBlock(job.block[:0], w.Header, job.rows, 0, job.rows.Rows)
		return afterRows(err, before)
	})
	w.filling, w.queue.Jobs = nil, append(w.queue.Jobs, w.filling)
}

// drain writes blocks until at most keep are pending.
func (w *Writer) drain(keep int) {
	w.err = w.queue.Drain(keep, func(job *encodeJob) error {
		if w.endMark {
			if err := w.file.Truncate(w.file.Size() - int64(len(EndMark))); err != nil {
				return err
			}
			w.endMark = false
		}
		_, err := w.w.Write(job.block)
		return err
	})
}

// Flush ends the current block, and writes all that are pending.
func (w *Writer) Flush() error {
	if w.err != nil {
		return w.err
	}
	if w.filling != nil {
		w.submit()
	}
	if w.drain(0); w.file != nil {
		w.writeEndMark()
	}
	return w.err
}

func (w *Writer) writeEndMark() {
	if w.err == nil && !w.endMark {
		_, w.err = io.WriteString(w.w, EndMark)
		w.endMark = true
	}
}

// Close completes the file, and unlocks it if [Header.Append] locked it. It does not close the underlying writer.
func (w *Writer) Close() error {
	if w.file != nil {
		defer w.file.Release()
	}
	if w.err == errClosed {
		return nil
	}
	if w.Flush() == nil {
		w.writeEndMark()
	}
	if w.err != nil {
		return w.err
	}
	w.err, w.queue = errClosed, archive.Queue[encodeJob]{}
	return nil
}
