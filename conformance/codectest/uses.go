package codectest

import (
	"io"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
)

// Reader reads one stream in several calls, none of which passes the last row.
// If it is an [io.Closer], it is closed afterwards. If it has a method
// Reset(stream []byte, p Params) error and the codec has Reuse, it is used again.
type Reader[T Row] interface {
	// Read returns the next n rows, which need stay valid only until the next call.
	Read(n int) ([]T, error)
	// Skip passes over the next n rows.
	Skip(n int) error
}

// Reused is an encoder and a decoder that are called many times. Each gets its last
// result as buf, with length 0 and the old contents in its capacity. Either may be nil.
type Reused[T Row] struct {
	Encode func(buf []byte, values []T, p Params) ([]byte, error)
	Decode func(buf []T, stream []byte, p Params) ([]T, error)
}

// addUses gives wire the codec's optional functions.
func (c Codec[T]) addUses(wire *adapter.Codec, format *codec.Format) {
	if c.Append != nil {
		wire.Append = func(stream []byte, _ int, values []byte, given codec.Params) ([]byte, error) {
			return c.Append(stream, rowsOf[T](values), encodeParams(format, values, given))
		}
	}
	if c.Open != nil {
		wire.Open = func(stream []byte, given codec.Params) (codec.RowReader, error) {
			reader, err := c.Open(stream, paramsOf(given))
			if r, ok := reader.(resetter); ok {
				return resettableReader[T]{wireReader[T]{reader}, r}, err
			}
			return wireReader[T]{reader}, err
		}
	}
	if c.Reuse != nil {
		wire.Reusable = func() (encode, decode adapter.Func) {
			reused := c.Reuse().inWireForm(format)
			if reused.Encode == nil {
				reused.Encode = wire.Encode
			}
			if reused.Decode == nil {
				reused.Decode = wire.Decode
			}
			return reused.Encode, reused.Decode
		}
	}
}

type resetter interface {
	Reset(stream []byte, p Params) error
}

type resettableReader[T Row] struct {
	wireReader[T]
	library resetter
}

func (r resettableReader[T]) Reset(stream []byte, given codec.Params) error {
	return r.library.Reset(stream, paramsOf(given))
}

type wireReader[T Row] struct{ Reader[T] }

func (r wireReader[T]) Read(dst []byte, n int) ([]byte, error) {
	rows, err := r.Reader.Read(n)
	return append(dst, wireOf(rows)...), err
}

func (r wireReader[T]) Close() error {
	if closer, ok := r.Reader.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
