// Package simd holds the inner loops of the price codec. Each exported function
// lets AVX2 assembly do as much as it can, where the processor has it, and
// leaves the rest to a Go function that defines the result. The build tag
// purego turns the assembly off.
package simd

import (
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/codec/internal/bitio"
)

// MaxSteps is the most steps that one call takes. The numeric ranges in the
// comments below depend on this limit.
const MaxSteps = 1024

// Fitting XORs each value with the one before it, and stops at the first XOR that has a bit
// outside window. It returns how many XORs fitted, and how many of those were not zero.
func Fitting(values []float64, window uint64) (n, moves int) {
	if vector {
		n, moves = fittingAVX2(values, window)
	}
	more, moreMoves := fittingGo(values[n:], window)
	return n + more, moves + moreMoves
}

func fittingGo(values []float64, window uint64) (n, moves int) {
	prev := math.Float64bits(values[0])
	for i, v := range values[1:] {
		x := math.Float64bits(v) ^ prev
		if x&^window != 0 {
			return i, moves
		}
		prev ^= x
		moves += int((x | -x) >> 63)
	}
	return len(values) - 1, moves
}

// rounder, added and subtracted, rounds a number below 2^51 to an integer, and
// turns -0 into 0 as a conversion to int64 would.
const rounder = 1<<52 + 1<<51

// Differences sets diffs[i] to the mantissa of values[i+1] less that of
// values[i], at the scale whose power of ten is given, and returns how many it
// set. It stops at a value that is not exact or whose difference is 2^31 or more
// in size, and at once if the first mantissa is above 2^49.
//
// It rounds ties to even, and the format rounds them away from zero. That makes
// no difference here: mantissas stay below 2^50, where an exact value times the
// power lies within a quarter of an integer.
func Differences(diffs []int32, values []float64, power float64) (n int) {
	values = values[:len(diffs)+1]
	if !(math.Abs(values[0]*power) <= 1<<49) {
		return 0
	}
	if vector {
		n = differencesAVX2(diffs, values, power)
	}
	return n + differencesGo(diffs[n:], values[n:], power)
}

func differencesGo(diffs []int32, values []float64, power float64) int {
	prev := float64(values[0]*power) + rounder - rounder
	for i, v := range values[1:][:len(diffs)] {
		mantissa := float64(v*power) + rounder - rounder
		diff := mantissa - prev
		if math.Float64bits(mantissa/power) != math.Float64bits(v) || !(diff > -(1<<31) && diff < 1<<31) {
			return i
		}
		diffs[i], prev = int32(diff), mantissa
	}
	return len(diffs)
}

// Summarize returns the least and the greatest of diffs. It sets bit i%8 of
// moved[i/8] to whether diffs[i] is not zero, and the last byte's other bits to 0.
func Summarize(diffs []int32, moved []byte) (least, most int32) {
	moved = moved[:(len(diffs)+7)/8]
	least, most = math.MaxInt32, math.MinInt32
	n := 0
	if vector {
		n = len(diffs) &^ 7
		least, most = summarizeAVX2(diffs[:n], moved)
	}
	restLeast, restMost := summarizeGo(diffs[n:], moved[n/8:])
	return min(least, restLeast), max(most, restMost)
}

func summarizeGo(diffs []int32, moved []byte) (least, most int32) {
	least, most = math.MaxInt32, math.MinInt32
	for i := range moved {
		group, flags := diffs[8*i:min(8*i+8, len(diffs))], uint32(0)
		for _, d := range group {
			least, most = min(least, d), max(most, d)
			flags = flags>>1 | uint32(d|-d)&(1<<31)
		}
		moved[i] = byte(flags >> (32 - len(group)))
	}
	return least, most
}

// Divisor divides its multiples with a shift and a multiplication.
type Divisor struct {
	shift   uint32 // the power of two in it
	inverse uint32 // of its odd part, modulo 2^32
	limit   uint32 // the greatest quotient in 32 bits
}

// NewDivisor prepares division by tick, which is not 0.
func NewDivisor(tick uint32) Divisor {
	shift := uint32(bits.TrailingZeros32(tick))
	odd := tick >> shift
	inverse := odd // Newton's method: correct in the low 3 bits, and each round doubles that
	for range 4 {
		inverse *= 2 - odd*inverse
	}
	return Divisor{shift, inverse, math.MaxUint32 / tick}
}

// Multiples returns how many of diffs, from the first on, are multiples of d.
func Multiples(diffs []int32, d Divisor) (n int) {
	if vector {
		n = multiplesAVX2(diffs, &d)
	}
	return n + multiplesGo(diffs[n:], d)
}

// multiplesGo needs no division: only a multiple, times the inverse and rotated, gives a quotient up to d.limit.
func multiplesGo(diffs []int32, d Divisor) int {
	for i, diff := range diffs {
		if bits.RotateLeft32(uint32(max(diff, -diff))*d.inverse, -int(d.shift)) > d.limit {
			return i
		}
	}
	return len(diffs)
}

// Code says how to write a difference: zero as the ZeroWidth bits of Zero, any
// other as its quotient by Tick, plus Bias modulo 2^32, in Width bits. The codes
// must fit, and ZeroWidth is at most Width, which is 1 to 32.
type Code struct {
	Tick            Divisor
	Bias, Width     uint32
	Zero, ZeroWidth uint32
}

// quadWidth is the widest field of which four fit in a word.
const quadWidth = bitio.WordBits / 4

// Pack writes the codes of diffs.
func Pack(w *bitio.Writer, diffs []int32, c *Code) {
	for len(diffs) > 0 {
		n := w.Room(len(diffs), uint64(c.Width))
		switch {
		case n == 0:
			code, width := c.of(diffs[0])
			w.Write(uint64(code), uint(width))
			n = 1
		case vector && n >= 8 && c.Width <= quadWidth:
			n &^= 7
			packAVX2(w.Buf, &w.Tail, diffs[:n], c)
		default:
			w.Tail = packGo(w.Buf, w.Tail, diffs[:n], c)
		}
		diffs = diffs[n:]
	}
}

func packGo(buf []byte, tail bitio.Tail, diffs []int32, c *Code) bitio.Tail {
	for _, diff := range diffs {
		code, width := c.of(diff)
		tail = tail.Put(buf, uint64(code), uint64(width))
	}
	return tail
}

func (c *Code) of(diff int32) (code, width uint32) {
	code, width = uint32(diff>>(c.Tick.shift&31))*c.Tick.inverse+c.Bias, c.Width
	zero, zeroWidth := c.Zero, c.ZeroWidth
	if diff == 0 {
		code, width = zero, zeroWidth
	}
	return code, width
}
