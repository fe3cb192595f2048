package testport

import (
	"bytes"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
)

// Leaky is a codec of floats whose encoder writes a zero for the first row, and
// leaves the row in memory for the decoder. Forget clears that memory, as a restart would.
func Leaky() (leaky adapter.Codec, forget func()) {
	sound := adapter.Builtin().Codecs["gorilla-xor"]
	var first []byte
	return adapter.Codec{
		Encode: func(buf, values []byte, p codec.Params) ([]byte, error) {
			first = append(first[:0], values[:min(8, len(values))]...)
			values = bytes.Clone(values)
			clear(values[:len(first)])
			return sound.Encode(buf, values, p)
		},
		Decode: func(buf, stream []byte, p codec.Params) ([]byte, error) {
			values, err := sound.Decode(buf, stream, p)
			copy(values, first)
			return values, err
		},
	}, func() { first = nil }
}
