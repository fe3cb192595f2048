package series

import (
	"fmt"
	"math"
)

// The kinds of series that [OfWidth] names. All but Decimals vary the first column.
const (
	Numbers  = "numbers"  // numbers from 0
	Offsets  = "offsets"  // numbers above a large base
	Rises    = "rises"    // steps that all go up
	Swings   = "swings"   // steps of either sign
	Outliers = "outliers" // small numbers, and now and then a wide one
	Decimals = "decimals" // prices with a wide number of cents, up to 52 bits
)

// OfWidth names a series whose numbers need 1 to 64 bits. rows is ints, floats, points or quotes.
func OfWidth(kind string, width int, rows string) string {
	return fmt.Sprintf("%s-of-%d-bits-%s", kind, width, rows)
}

func init() {
	addFloats := func(name func(rows string) string, floats column) {
		generators[name("floats")] = table(floats)
		generators[name("points")] = table(steady(Start), floats)
		generators[name("quotes")] = table(steady(Start*1000), floats, floats)
	}
	for name, floats := range map[string]column{"restless-": restless, "measured-": measured, "mixed-": mixed} {
		addFloats(func(rows string) string { return name + rows }, floats)
	}
	for width := 1; width <= 64; width++ {
		for _, kind := range []string{Numbers, Offsets, Rises, Swings, Outliers} {
			generators[OfWidth(kind, width, "ints")] = table(wide(kind, width, Start))
			generators[OfWidth(kind, width, "points")] = table(wide(kind, width, Start), flat)
			generators[OfWidth(kind, width, "quotes")] = table(wide(kind, width, Start*1000), flat, flat)
		}
		addFloats(func(rows string) string { return OfWidth(Decimals, width, rows) }, wide(Decimals, width, 0))
	}
}

func wide(kind string, width int, start uint64) column {
	return func(r *Rand) func() uint64 {
		now := start
		return func() uint64 {
			// Both ends of the width come often, so that every block needs all of it.
			number := [...]uint64{0, math.MaxUint64, r.Word(), r.Word(), r.Word(), r.Word()}[r.Below(6)] >> (64 - width)
			switch kind {
			case Offsets:
				return start + number
			case Rises:
				now += number
				return now
			case Swings:
				now += number - 1<<(width-1)
				return now
			case Outliers:
				if r.Below(12) > 0 {
					return number & 3
				}
			case Decimals:
				return math.Float64bits(float64(number) / 100)
			}
			return number
		}
	}
}

// Restless returns words of 32 or 64 bits, from first on, in which no XOR with the word before fits
// the window of the last one: they change their upper and their lower half in turn.
func Restless(r *Rand, first uint64, width int) func() uint64 {
	word, upper := first, false
	return func() uint64 {
		// The sign and the exponent stay as they are, so every float is finite.
		low, high := 0, width/2
		if upper = !upper; upper {
			low, high = width/2, width-width/4+width/16-1
		}
		low += r.Below(high - low)
		length := 1 + r.Below(high-low)
		word ^= (r.Word()>>(64-length) | 1 | 1<<(length-1)) << low
		return word
	}
}

func restless(r *Rand) func() uint64 { return Restless(r, math.Float64bits(101.3), 64) }

// measured floats use every bit of the fraction, and mostly a few exponents.
func measured(r *Rand) func() uint64 {
	return func() uint64 {
		exponent := uint64(1020 + min(r.Below(12), r.Below(12), r.Below(12)))
		return exponent<<52 | r.Word()>>12
	}
}

// mixed floats are prices, with a very large or a very small number now and then.
func mixed(r *Rand) func() uint64 {
	price := walk(r)
	return func() uint64 {
		if r.Below(8) > 0 {
			return price()
		}
		return math.Float64bits(math.Pow10(r.Below(61)-30)) | r.Word()&(1<<63)
	}
}
