package simd

import (
	"math/bits"

	"github.com/tickproof/tickproof/codec/internal/bitio"
)

// MaxWidth is the widest field that Unpack and UnpackFlagged read.
const MaxWidth = 20

// Unpack sets each step to least plus a field of width bits, from bit pos on,
// and returns the bit after them. Past the end of buf it reads zeros.
func Unpack(steps []int32, buf []byte, pos uint64, width uint, least int32) uint64 {
	n := 0
	if safe := uint64(max(len(buf)-8, 0)) * 8; vector && width <= quadWidth && pos < safe {
		n = int(min(uint64(len(steps)), (safe-pos)/uint64(max(width, 1)))) &^ 7
		unpackAVX2(steps[:n], buf, pos, uint64(width), least)
	}
	return unpackGo(steps[n:], buf, pos+uint64(n)*uint64(width), width, least)
}

func unpackGo(steps []int32, buf []byte, pos uint64, width uint, least int32) uint64 {
	var word uint64
	left, mask := uint(0), uint64(1)<<width-1
	for i := range steps {
		if left < width {
			word, left = bitio.Peek(buf, pos), 64
		}
		left -= width
		pos += uint64(width)
		steps[i] = least + int32(word>>(left&63)&mask)
	}
	return pos
}

// UnpackFlagged is [Unpack] where a step is `0` for zero, or `1` and the field.
func UnpackFlagged(steps []int32, buf []byte, pos uint64, width uint, least int32) uint64 {
	clear(steps)
	n := 0
	if vector {
		n, pos = unpackFlaggedAVX2(steps, buf, pos, uint64(width), least)
	}
	return unpackFlaggedGo(steps[n:], buf, pos, width, least)
}

// unpackFlaggedGo leaves zero steps as they are.
func unpackFlaggedGo(steps []int32, buf []byte, pos uint64, width uint, least int32) uint64 {
	size := int(width) + 1
	bias := least - 1<<width // subtracting 1<<width removes the flag bit that is read with the field
	for i := 0; i < len(steps); {
		word, left := bitio.Peek(buf, pos), 64
		for {
			zeros := bits.LeadingZeros64(word)
			if zeros+size > left || i+zeros >= len(steps) {
				zeros = min(zeros, left, len(steps)-i)
				i, left = i+zeros, left-zeros
				break
			}
			word <<= zeros & 63
			steps[i+zeros] = bias + int32(word>>(-size&63))
			word <<= size & 63
			i, left = i+zeros+1, left-zeros-size
		}
		pos += uint64(64 - left)
	}
	return pos
}

// Prices sets prices[i] to (base + tick × the sum of steps up to i) / power, and
// returns the sum of all steps. The sums must fit in int32 and the mantissas
// must be below 2^53 in size, so that only the division rounds.
func Prices(prices []float64, steps []int32, base, tick, power float64) (sum int32) {
	prices = prices[:len(steps)]
	n := 0
	if vector {
		n = len(steps) &^ 7
		sum = pricesAVX2(prices, steps[:n], base, tick, power)
	}
	return pricesGo(prices[n:], steps[n:], sum, base, tick, power)
}

func pricesGo(prices []float64, steps []int32, sum int32, base, tick, power float64) int32 {
	prices = prices[:len(steps)]
	for i, step := range steps {
		sum += step
		prices[i] = (base + tick*float64(sum)) / power
	}
	return sum
}
