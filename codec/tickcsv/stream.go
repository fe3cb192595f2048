package tickcsv

import (
	"errors"
	"io"
)

var errClosed = errors.New("tickcsv: the writer is closed")

// Writer encodes text as it comes, holding one block at a time. Its bytes are
// those of [Encode], however the text is split between calls.
type Writer struct {
	dst       io.Writer
	blockSize int
	encoder   encoder
	text      []byte // not yet encoded
	stream    []byte // not yet written
	err       error
}

// NewWriter returns a Writer with the default block size. The stream is whole
// only after [Writer.Close].
func NewWriter(dst io.Writer) *Writer { return newWriter(dst, DefaultBlockSize) }

// NewWriterSize is [NewWriter] with a block size from 1 to [MaxBlockSize].
func NewWriterSize(dst io.Writer, blockSize int) (*Writer, error) {
	if err := checkBlockSize(blockSize); err != nil {
		return nil, err
	}
	return newWriter(dst, blockSize), nil
}

func newWriter(dst io.Writer, blockSize int) *Writer {
	w := &Writer{dst: dst, blockSize: blockSize}
	w.stream = w.encoder.appendStart(nil, blockSize)
	return w
}

// Write takes more text.
func (w *Writer) Write(p []byte) (int, error) {
	taken := 0
	for taken < len(p) && w.err == nil {
		n := copy(w.room(), p[taken:])
		taken += n
		w.commit(n)
	}
	return taken, w.err
}

// ReadFrom takes all the text of src, without the copy that Write makes. If src
// fails, so does Close: a part of the text must not pass for the whole.
func (w *Writer) ReadFrom(src io.Reader) (int64, error) {
	var taken int64
	for w.err == nil {
		n, err := src.Read(w.room())
		taken += int64(n)
		w.commit(n)
		if err == io.EOF {
			break
		}
		if w.err == nil {
			w.err = err
		}
	}
	return taken, w.err
}

// room returns the free part of the text buffer. At its full size that holds a
// block and one byte, which shows that the block is not the last.
func (w *Writer) room() []byte {
	if len(w.text) == cap(w.text) {
		size := w.blockSize + 1
		if len(w.text) == 0 {
			size = min(size, 1<<18) // short texts need no more
		}
		w.text = append(make([]byte, 0, size), w.text...)
	}
	return w.text[len(w.text):cap(w.text)]
}

// commit adds n bytes that were copied into room, and encodes a block once one is full.
func (w *Writer) commit(n int) {
	w.text = w.text[:len(w.text)+n]
	if len(w.text) > w.blockSize {
		length := blockLength(w.text[:w.blockSize])
		w.stream = w.encoder.appendBlock(w.stream, w.text[:length])
		w.text = append(w.text[:0], w.text[length:]...)
		w.send()
	}
}

func (w *Writer) send() {
	_, w.err = w.dst.Write(w.stream)
	w.stream = w.stream[:0]
}

// Close writes the last block and the end of the stream. It does not close the
// underlying writer.
func (w *Writer) Close() error {
	if errors.Is(w.err, errClosed) {
		return nil
	}
	if w.err != nil {
		return w.err
	}
	if len(w.text) > 0 {
		w.stream = w.encoder.appendBlock(w.stream, w.text)
	}
	w.stream = w.encoder.appendEnd(w.stream)
	if w.send(); w.err != nil {
		return w.err
	}
	w.err = errClosed
	return nil
}

// Stats describe the blocks so far; after Close, the whole stream.
func (w *Writer) Stats() Stats { return w.encoder.stats }

// Reader decodes a stream as it comes, holding one block at a time. It gives a
// block's text only after the block's checksum has matched, and [io.EOF] only
// after a valid end with no bytes after it.
type Reader struct {
	decoder decoder
	text    []byte
	given   int
	err     error
}

// NewReader returns a Reader of src.
func NewReader(src io.Reader) *Reader {
	return &Reader{decoder: decoder{in: input{src: src, window: make([]byte, 0, 1<<16)}}}
}

// Read gives more text.
func (r *Reader) Read(p []byte) (int, error) {
	if r.given == len(r.text) && r.err == nil && len(p) > 0 {
		r.advance()
	}
	n := copy(p, r.text[r.given:])
	r.given += n
	return n, r.err
}

// WriteTo gives all the rest of the text to dst, a block at a time.
func (r *Reader) WriteTo(dst io.Writer) (int64, error) {
	var written int64
	for ; r.err == nil; r.advance() {
		if r.given < len(r.text) {
			n, err := dst.Write(r.text[r.given:])
			r.given += n
			written += int64(n)
			if err != nil {
				return written, err
			}
		}
	}
	return written, r.fault()
}

// Stats describe the blocks so far; after [io.EOF], the whole stream.
func (r *Reader) Stats() Stats { return r.decoder.stats }

func (r *Reader) advance() {
	r.given = 0
	if r.text, r.err = r.decoder.next(r.text[:0]); r.decoder.ended {
		r.err = io.EOF
	}
}

func (r *Reader) fault() error {
	if r.decoder.ended {
		return nil
	}
	return r.err
}
