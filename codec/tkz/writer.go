package tkz

import (
	"errors"
	"io"
	"runtime"

	"github.com/tickproof/tickproof/codec/internal/archive"
)

var errClosed = errors.New("tkz: the writer is closed")

// Writer streams ticks into an archive in bounded memory. Without calls to
// [Writer.Flush] it writes the same bytes as [Encode]. It touches the underlying
// writer only during its own calls, and keeps returning its first error.
type Writer struct {
	w       io.Writer
	options Options
	filling *archive.Job[encodeJob]
	queue   archive.Queue[encodeJob]
	err     error
	release func() // of the lock that Append took, if any
}

type encodeJob struct {
	ticks []Tick
	chunk []byte
}

// NewWriter writes the file header of a new archive.
func NewWriter(w io.Writer, options Options) (*Writer, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	if _, err := w.Write(appendFileHeader(nil, options)); err != nil {
		return nil, err
	}
	return &Writer{w: w, options: options}, nil
}

// Write adds ticks, and does not keep the slice.
func (w *Writer) Write(ticks []Tick) error {
	for len(ticks) > 0 && w.err == nil {
		if w.filling == nil {
			w.filling = w.queue.New()
			w.filling.State.ticks = w.filling.State.ticks[:0]
		}
		job := &w.filling.State
		n := min(len(ticks), w.options.chunk()-len(job.ticks))
		job.ticks, ticks = append(job.ticks, ticks[:n]...), ticks[n:]
		if len(job.ticks) == w.options.chunk() {
			w.submit()
			w.drain(runtime.GOMAXPROCS(0))
		}
	}
	return w.err
}

func (w *Writer) submit() {
	w.filling.Start(func(job *encodeJob) error {
		job.chunk = appendChunk(job.chunk[:0], job.ticks, w.options)
		return nil
	})
	w.filling, w.queue.Jobs = nil, append(w.queue.Jobs, w.filling)
}

// drain writes chunks until at most keep are pending.
func (w *Writer) drain(keep int) {
	if w.err == nil {
		w.err = w.queue.Drain(keep, func(job *encodeJob) error {
			_, err := w.w.Write(job.chunk)
			return err
		})
	}
}

// Flush ends the current chunk and writes all that are pending, which leaves a
// valid archive. Short chunks compress less well.
func (w *Writer) Flush() error {
	if w.filling != nil && w.err == nil {
		w.submit()
	}
	w.drain(0)
	return w.err
}

// Close flushes, and unlocks a file that [Append] locked. It does not close the underlying writer.
func (w *Writer) Close() error {
	if w.release != nil {
		defer w.release()
	}
	if w.err == errClosed {
		return nil
	}
	if err := w.Flush(); err != nil {
		return err
	}
	w.err, w.queue = errClosed, archive.Queue[encodeJob]{}
	return nil
}
