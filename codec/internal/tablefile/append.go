package tablefile

import (
	"bytes"
	"errors"
	"io"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/archive"
	"github.com/tickproof/tickproof/internal/appending"
)

// ErrOtherTable is the refusal to append to a file with another header.
var ErrOtherTable = errors.New("the file has other columns, or another unit of time")

// AppendPoint returns the index of a file that blocks with this header can continue, or nil if
// the file holds at most a part of the header. Interrupted is the fault that an interrupted
// write has left after the index's blocks, or nil if the end mark follows them.
func (h *Header) AppendPoint(file io.ReaderAt, size int64) (index *Index, interrupted, err error) {
	index, walkErr := ReadIndex(file, size)
	if index == nil {
		// A damaged header can look cut too, so it has to be the start of this one.
		head, err := archive.ReadAt(file, make([]byte, min(size, h.Size())), 0)
		switch {
		case err != nil || size == 0:
			return nil, nil, err
		case size < h.Size() && bytes.HasPrefix(h.Bytes, head):
			return nil, walkErr, nil
		}
		return nil, nil, walkErr
	}
	if !bytes.Equal(index.Bytes, h.Bytes) {
		return nil, nil, ErrOtherTable
	}
	if last := len(index.Blocks) - 1; last >= 0 { // the one that a power cut may have left unwritten
		if _, err := (&verifier{Header: h, file: file}).verify(&index.Blocks[last]); err != nil {
			return nil, nil, err
		}
	}
	unfinished, err := appending.MarkAt(file, index.End(), size)
	if err == nil && !unfinished && !errors.Is(walkErr, codecerr.ErrTruncated) {
		err = walkErr
	}
	return index, walkErr, err
}

// Append returns a writer that adds blocks to a file, or begins one if it is empty. It
// refuses a file that an interrupted write has left, unless it may drop the torn end.
func (h *Header) Append(f archive.File, blockRows int, dropTorn bool) (w *Writer, err error) {
	file, err := archive.OpenExclusive(f)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			file.Release()
		}
	}()
	index, interrupted, err := h.AppendPoint(f, file.Size())
	if err == nil && !dropTorn {
		err = interrupted
	}
	if err != nil {
		return nil, err
	}
	w = &Writer{Header: h, w: file, blockRows: blockRows, file: file}
	switch {
	case index == nil: // what is there is the start of the header
		_, w.err = file.Write(h.Bytes[file.Size():])
	case interrupted != nil:
		w.err = file.Truncate(index.End())
	default:
		w.endMark = true
	}
	if err := w.Flush(); err != nil {
		return nil, err
	}
	return w, nil
}
