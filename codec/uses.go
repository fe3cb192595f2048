package codec

import (
	"bytes"
	"io"

	"github.com/tickproof/tickproof/codec/tickcsv"
	"github.com/tickproof/tickproof/codec/tkz"
	"github.com/tickproof/tickproof/internal/words"
)

// The further ways to use a codec, as a port's hello lists them under "can".
const (
	Append Op = "append" // adding rows to a stored stream
	Reads  Op = "reads"  // reading and skipping rows in several calls
	Reuse  Op = "reuse"  // using an encoder, a decoder and their buffers again
)

// RowReader reads one stream in several calls.
type RowReader interface {
	// Read appends the next n rows to dst, in wire form.
	Read(dst []byte, n int) ([]byte, error)
	// Skip passes over the next n rows.
	Skip(n int) error
}

// ResettableReader is a [RowReader] that can go on to another stream, wherever it is in the last.
type ResettableReader interface {
	RowReader
	Reset(stream []byte, p Params) error
}

// Uses are the ways to use a tuned codec besides one whole encode or decode. Each is optional.
type Uses struct {
	// Append returns a stored stream of count rows with values added. It may overwrite the stream.
	Append func(stream []byte, count int, values []byte, p Params) ([]byte, error)
	// Open returns a reader of a stream.
	Open func(stream []byte, p Params) (RowReader, error)
	// Reusable returns an encoder and a decoder that keep their memory from one call to
	// the next. Each may overwrite buf.
	Reusable func() (encode, decode func(buf, input []byte, p Params) ([]byte, error))
}

var csvUses = Uses{Open: func(stream []byte, _ Params) (RowReader, error) {
	return batchRows[byte]{tickcsv.NewReader(bytes.NewReader(stream)).Read, func(text []byte) []byte { return text }}, nil
}}

var tkzUses = Uses{
	Append: func(stream []byte, _ int, values []byte, p Params) ([]byte, error) {
		options, err := tkzOptions(p)
		if err != nil {
			return nil, err
		}
		file := &memoryFile{data: stream}
		w, _, err := tkz.Append(file, options)
		if err != nil {
			return nil, err
		}
		_ = w.Write(words.Rows[tkz.Tick](values)) // Close returns the same error
		err = w.Close()
		return file.data, err
	},
	Open: func(stream []byte, _ Params) (RowReader, error) {
		r, err := tkz.NewReader(bytes.NewReader(stream), 0)
		return batchRows[tkz.Tick]{r.Read, words.Wire[tkz.Tick]}, err
	},
}

// batchRows is the [RowReader] of a function that fills a slice as [io.Reader] does, and cannot skip.
type batchRows[T any] struct {
	read func([]T) (int, error)
	wire func([]T) []byte
}

func (r batchRows[T]) Read(dst []byte, n int) ([]byte, error) {
	const mostAtOnce = 1 << 16 // n comes from a request, and must not size a buffer
	for rows := make([]T, min(n, mostAtOnce)); n > 0; {
		got, err := r.read(rows[:min(n, len(rows))])
		if dst, n = append(dst, r.wire(rows[:got])...), n-got; n > 0 && err != nil {
			return nil, err
		}
	}
	return dst, nil
}

func (r batchRows[T]) Skip(n int) error {
	_, err := r.Read(nil, n)
	return err
}

// memoryFile is a stored stream as the file that an archive is appended to.
type memoryFile struct {
	data []byte
	at   int64
}

func (f *memoryFile) ReadAt(p []byte, at int64) (int, error) {
	return bytes.NewReader(f.data).ReadAt(p, at)
}

func (f *memoryFile) Write(p []byte) (int, error) {
	f.data = append(f.data, p[copy(f.data[f.at:], p):]...)
	f.at += int64(len(p))
	return len(p), nil
}

func (f *memoryFile) Seek(offset int64, whence int) (int64, error) {
	f.at = offset + [...]int64{io.SeekStart: 0, io.SeekCurrent: f.at, io.SeekEnd: int64(len(f.data))}[whence]
	return f.at, nil
}

func (f *memoryFile) Truncate(size int64) error {
	f.data = f.data[:size]
	return nil
}

// Uses returns those that the format's tuned codec has.
func (f *Format) Uses() Uses {
	return map[*Format]Uses{
		gorillaFormat: blockUses, gorillaTSZFormat: tszUses, gorillaPrometheusFormat: prometheusUses,
		gorillaXORFormat: xorUses, tickpackCSVFormat: csvUses, tkzFormat: tkzUses, ticktableFormat: tableUses,
	}[f]
}
