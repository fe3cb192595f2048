// Package peer serves a library's encoder and decoder over the adapter protocol, so that each adapter in
// conformance/peers holds only its calls to the library.
//
// An error that the library returns, or a panic that it raises on purpose, is a refusal. A runtime fault is an error.
package peer

import (
	"log"
	"os"
	"runtime/debug"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/words"
)

// Point is a row of the format any-points.
type Point struct {
	Time  int64
	Value float64
}

// Formats holds a library's codecs by the name of the format that each is judged as.
type Formats = map[string]adapter.Codec

// Codec joins an encoder and a decoder of typed rows. Each gets an empty buf whose capacity it may use. The rows are
// a view of the request's bytes, so timed calls include no conversion, and an encoder must leave them unchanged.
func Codec[Row int64 | uint64 | float64 | Point](
	encode func(buf []byte, rows []Row, start int64) ([]byte, error),
	decode func(buf []Row, stream []byte, count int) ([]Row, error),
) adapter.Codec {
	return adapter.Codec{
		Encode: func(buf, rows []byte, p codec.Params) ([]byte, error) {
			start, err := p.Int("start", 0)
			if err != nil {
				return nil, err
			}
			return encode(buf, words.Rows[Row](rows), start)
		},
		Decode: func(buf, stream []byte, p codec.Params) ([]byte, error) {
			count, err := p.Int("count", 0)
			if err != nil {
				return nil, err
			}
			rows, err := decode(words.Scratch[Row](buf), stream, int(count))
			return words.Wire(rows), err
		},
	}
}

// Reusing offers reuse for a library that keeps nothing between calls but takes the caller's buffers.
func Reusing(c adapter.Codec) adapter.Codec {
	c.Reusable = func() (encode, decode adapter.Func) { return c.Encode, c.Decode }
	return c
}

// Appending offers to add rows to a stored stream.
func Appending[Row int64 | uint64 | float64 | Point](
	c adapter.Codec, add func(stream []byte, rows []Row) ([]byte, error),
) adapter.Codec {
	c.Append = func(stream []byte, _ int, rows []byte, _ codec.Params) ([]byte, error) {
		return add(stream, words.Rows[Row](rows))
	}
	return c
}

// Serve answers requests until standard input closes. It reports the version of the module that was linked in.
func Serve(name, module string, formats Formats) {
	served := adapter.Adapter{Name: name, Version: linkedVersion(module), Codecs: formats}
	if err := adapter.Serve(os.Stdin, os.Stdout, served); err != nil {
		log.Fatal(err)
	}
}

func linkedVersion(module string) string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range build.Deps {
			if dependency.Path == module {
				return dependency.Version
			}
		}
	}
	return ""
}
