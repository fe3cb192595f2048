// Command intcomp serves ronanh/intcomp's 64-bit integer codec, with its words stored little-endian.
package main

import (
	"io"

	"github.com/ronanh/intcomp"

	"github.com/tickproof/tickproof/conformance/internal/peer"
	"github.com/tickproof/tickproof/internal/words"
)

func main() {
	peer.Serve("intcomp", "github.com/ronanh/intcomp", peer.Formats{
		"any-ints": peer.Appending(peer.Reusing(peer.Codec(encode, decode)), add),
	})
}

func add(stream []byte, values []int64) ([]byte, error) {
	return words.Wire(intcomp.CompressInt64(values, words.Rows[uint64](stream))), nil
}

func encode(buf []byte, values []int64, _ int64) ([]byte, error) {
	return words.Wire(intcomp.CompressInt64(values, words.Scratch[uint64](buf))), nil
}

func decode(buf []int64, stream []byte, _ int) ([]int64, error) {
	if len(stream)%8 != 0 {
		return nil, io.ErrUnexpectedEOF // the library takes words, so it cannot be handed part of one
	}
	return intcomp.UncompressInt64(words.Rows[uint64](stream), buf), nil
}
