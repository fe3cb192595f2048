package codec

import (
	"errors"

	"github.com/tickproof/tickproof/internal/plain"
)

// WithCodec returns a format that has Encode and Decode if its bytes are known.
// Where f has no tuned codec, its plain writer and reader serve.
func (f *Format) WithCodec() *Format {
	if !f.KnownBytes() || f.Encode != nil {
		return f
	}
	full := *f
	full.Untuned = true
	full.Encode = func(dst, values []byte, p Params) ([]byte, error) {
		stream, err := f.Write(values, p, nil)
		if err != nil {
			return dst, err
		}
		return append(dst, stream...), nil
	}
	full.Decode = func(_, stream []byte, p Params, limit int) ([]byte, error) {
		switch reading := f.Read(stream, p, plain.Options{Limit: limit, NoRules: true}); {
		case reading.Err != nil:
			return nil, reading.Err
		case reading.Opaque != "":
			return nil, errors.New(reading.Opaque)
		default:
			return reading.Values, nil
		}
	}
	return &full
}
