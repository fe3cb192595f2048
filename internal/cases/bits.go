package cases

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// Bits is a hand-made stream as text: ones and zeros, top bit first, with spaces
// wherever they help. Pieces are joined with +.
type Bits string

// Uint returns the low width bits of value.
func Uint(value uint64, width int) Bits {
	digits := fmt.Sprintf("%0*b", max(width, 64), value)
	return Bits(digits[len(digits)-width:])
}

// Raw returns whole bytes as bits.
func Raw(data ...byte) Bits {
	var out strings.Builder
	for _, b := range data {
		out.WriteString(string(Uint(uint64(b), 8)))
	}
	return Bits(out.String())
}

// Varint returns the shortest unsigned LEB128 spelling of value.
func Varint(value uint64) Bits { return Raw(binary.AppendUvarint(nil, value)...) }

// Times returns count copies of the bits.
func (b Bits) Times(count int) Bits { return Bits(strings.Repeat(string(b), count)) }

// Len returns the number of bits.
func (b Bits) Len() int { return len(b) - strings.Count(string(b), " ") }

// Bytes packs the bits and pads them with zeros. Any other character panics.
func (b Bits) Bytes() []byte {
	out := make([]byte, (b.Len()+7)/8)
	for i, digit := range strings.ReplaceAll(string(b), " ", "") {
		if digit != '0' && digit != '1' {
			panic(fmt.Sprintf("%q is not a bit", digit))
		}
		out[i/8] |= byte(digit-'0') << (7 - i%8)
	}
	return out
}

// Patched returns a copy of a stream with one little-endian field of size bytes replaced.
func Patched(stream []byte, at, size int, value int64) []byte {
	out := slices.Clone(stream)
	copy(out[at:at+size], binary.LittleEndian.AppendUint64(nil, uint64(value)))
	return out
}
