package plain

import (
	"math"
	"strconv"
)

// Zigzag maps 0, -1, 1 to 0, 1, 2.
func Zigzag(v int64) uint64 { return uint64(v<<1) ^ uint64(v>>63) }

// Unzigzag is the inverse of [Zigzag].
func Unzigzag(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }

// Ones returns a number whose low width bits are set.
func Ones(width int) uint64 { return ^uint64(0) >> (64 - width) }

// Magnitude returns the absolute value, which for the least int64 needs all 64 bits.
func Magnitude(v int64) uint64 {
	if v < 0 {
		return -uint64(v)
	}
	return uint64(v)
}

// Fits32 reports whether an int32 holds v.
func Fits32(v int64) bool { return v == int64(int32(v)) }

// SumOverflows reports whether a + b wraps around.
func SumOverflows(a, b int64) bool { return (a+b < a) != (b < 0) }

// FloatText shows the bits of a float64 as a number, or as bits where a number would hide them.
func FloatText(value uint64) string {
	v := math.Float64frombits(value)
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return "NaN 0x" + strconv.FormatUint(value, 16)
	case size >= 1e-9 && size < 1e18:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

// FloatRules gives the newest field the rules of a float64 that ports tend to lose.
// previous is the value in the row before, or value itself if there is none.
func (c *Cursor) FloatRules(value, previous uint64) {
	const sign = 1 << 63
	switch size := math.Abs(math.Float64frombits(value)); {
	case math.IsNaN(size):
		c.Also("FLOAT-NAN")
	case value == sign, value == 0 && previous == sign:
		c.Also("FLOAT-NEGATIVE-ZERO")
	case value == 0:
		c.Also("FLOAT-ZERO")
	case size >= math.MaxFloat64, size < 0x1p-1022:
		c.Also("FLOAT-EXTREME")
	}
}
