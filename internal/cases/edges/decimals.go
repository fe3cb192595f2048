package edges

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// The conversions to float64 in this file keep the compiler from fusing operations.

// Decimal returns the bits of mantissa / 10^scale.
func Decimal(mantissa int64, scale int) uint64 {
	return math.Float64bits(float64(mantissa) / math.Pow10(scale))
}

// Mantissa returns value * 10^scale as a whole number, and whether [Decimal] gives it back.
func Mantissa(value uint64, scale int) (int64, bool) { return mantissaBy(halfAway, value, scale) }

// A scaling turns a value into a whole number at a scale.
type scaling func(v float64, scale int) float64

func product(v float64, scale int) float64  { return float64(v * math.Pow10(scale)) }
func halfAway(v float64, scale int) float64 { return math.Round(product(v, scale)) }

func mantissaBy(round scaling, value uint64, scale int) (int64, bool) {
	r := round(math.Float64frombits(value), scale)
	if !(r >= -0x1p63 && r < 0x1p63) || Decimal(int64(r), scale) != value {
		return 0, false
	}
	return int64(r), true
}

// Search returns the first candidate that next accepts, and panics if none turns up.
func Search[T any](what string, seed uint64, next func(*series.Rand) (T, bool)) T {
	random := series.NewRand(seed)
	for range 1_000_000 {
		if found, ok := next(random); ok {
			return found
		}
	}
	panic("no input found for " + what)
}

var wrongScalings = []struct {
	name, note string
	negative   bool
	round      scaling
}{
	{"half-to-even", "Halves are rounded to even.", false, halfToEven},
	{"half-to-even-negative", "Halves are rounded to even.", true, halfToEven},
	{"half-up-negative", "Halves are rounded up, not away from zero.", true, func(v float64, scale int) float64 {
		x := product(v, scale)
		return math.Floor(x) + math.Round(x-math.Floor(x))
	}},
	{"add-a-half", "Rounding adds 0.5 and takes the floor, and the sum is itself rounded.", false, func(v float64, scale int) float64 {
		return math.Floor(product(v, scale) + 0.5)
	}},
	{"subtract-a-half", "Rounding subtracts 0.5 and takes the ceiling, and the sum is itself rounded.", true, func(v float64, scale int) float64 {
		return math.Ceil(product(v, scale) - 0.5)
	}},
	{"truncate", "The product is cut, not rounded.", false, func(v float64, scale int) float64 { return math.Trunc(product(v, scale)) }},
	{"truncate-negative", "The product is cut, not rounded.", true, func(v float64, scale int) float64 { return math.Trunc(product(v, scale)) }},
	{"fused-product", "The product is not rounded to a float first: a fused multiply-add, or extended precision.", false,
		func(v float64, scale int) float64 {
			whole := math.Floor(product(v, scale))
			return whole + math.Round(math.FMA(v, math.Pow10(scale), -whole))
		}},
	{"divide-by-reciprocal", "The value is divided by 10^-k, not multiplied by 10^k.", false, func(v float64, scale int) float64 {
		return math.Round(v / math.Pow10(-scale))
	}},
	{"ten-at-a-time", "The value is multiplied by ten again and again.", false, func(v float64, scale int) float64 {
		for range scale {
			v = float64(v * 10)
		}
		return math.Round(v)
	}},
	{"printed-digits", "The mantissa is taken from the printed number.", false, func(v float64, scale int) float64 {
		whole, _ := strconv.ParseFloat(strings.Replace(strconv.FormatFloat(v, 'f', scale, 64), ".", "", 1), 64)
		return whole
	}},
}

func halfToEven(v float64, scale int) float64 { return math.RoundToEven(product(v, scale)) }

// Alternate returns a and b in turn. They are one tick apart on any grid that holds both, so a grid block is short.
func Alternate(a, b uint64) []uint64 { return slices.Repeat([]uint64{a, b}, 6) }

// Roundings returns values at which a nearly right way to find a mantissa goes wrong.
func Roundings() (all []Floats) {
	for _, wrong := range wrongScalings {
		for _, scale := range []int{2, 3, 5, 9, 12} {
			value := Search(wrong.name, uint64(scale), func(r *series.Rand) (uint64, bool) {
				mantissa := int64(r.Word() >> (10 + r.Below(44)))
				if wrong.negative {
					mantissa = -mantissa
				}
				value := Decimal(mantissa, scale)
				right, exact := Mantissa(value, scale)
				got, _ := mantissaBy(wrong.round, value, scale)
				return value, got != right && (exact || wrong.name == "printed-digits" || wrong.name == "fused-product")
			})
			name := fmt.Sprintf("%s/scale-%d", wrong.name, scale)
			all = append(all, Floats{"rounding", name, wrong.note, "PRICE-ROUND-HALF-AWAY", "ANY-DECIMAL", Alternate(Decimal(1, scale), value)})
		}
	}
	return all
}

// Walk returns decimals that move by each of the steps in turn, from a first mantissa on.
func Walk(scale int, first int64, steps ...int64) []uint64 {
	values := []uint64{Decimal(first, scale)}
	for _, step := range steps {
		first += step
		values = append(values, Decimal(first, scale))
	}
	return values
}

// Decimals returns values on and just off decimal grids.
func Decimals() (all []Floats) {
	add := func(name, note, rule string, values []uint64) {
		all = append(all, Floats{"decimals", name, note, rule, "ANY-DECIMAL", values})
	}
	steps := []int64{1, 0, -2, 1, 3, 0, 0, -1, 2, 1, 1}
	for scale := range 16 {
		rule := "PRICE-SCALE-SMALLEST"
		if scale > 12 {
			rule = "PRICE-NO-SCALE"
		}
		const note = "One number of decimals is handled wrongly."
		add(fmt.Sprintf("scale-%d/positive", scale), note, rule, Walk(scale, 10130, steps...))
		add(fmt.Sprintf("scale-%d/negative", scale), note, rule, Walk(scale, -10130, steps...))
		add(fmt.Sprintf("scale-%d/through-zero", scale), note, rule, Walk(scale, -1, steps...))
		add(fmt.Sprintf("scale-%d/fifteen-digits", scale), note, rule, Walk(scale, 123456789012345, steps...))
	}
	for scale := 1; scale <= 12; scale++ {
		mantissa := Search("a reciprocal", 1, func(r *series.Rand) (int64, bool) {
			m := int64(r.Below(100000))
			return m, m%10 != 0 && math.Float64bits(float64(m)*math.Pow10(-scale)) != Decimal(m, scale)
		})
		const note = "The mantissa is multiplied by 10^-k, not divided by 10^k."
		values := Walk(scale, mantissa, steps...)
		add(fmt.Sprintf("reciprocal/scale-%d/quotient", scale), note, "PRICE-DIVIDE", values)
		artefact := math.Float64bits(float64(mantissa) * math.Pow10(-scale))
		add(fmt.Sprintf("reciprocal/scale-%d/product", scale), note, "PRICE-GRID-EXACT", slices.Insert(slices.Clone(values), 5, artefact))
	}
	for row := range 12 {
		const note = "A value is taken to be on the grid when it is only near it, or is not checked at all."
		off := Walk(2, 10130, steps...)
		off[row] += uint64(row%2*2 - 1)
		add(fmt.Sprintf("one-ulp-off/row-%d", row), note, "PRICE-GRID-EXACT", off)
		finer := Walk(2, 10130, steps...)
		finer[row] = Decimal(101305, 3)
		add(fmt.Sprintf("one-finer-value/row-%d", row), note, "PRICE-SCALE-SMALLEST", finer)
	}
	sums, narrowed := make([]float64, 12), make([]float64, 12)
	for i := range sums {
		sums[i] = sums[max(0, i-1)] + 0.1
		narrowed[i] = float64(float32(math.Float64frombits(Decimal(108450+int64(i), 5))))
	}
	add("sums-of-a-tenth", "Values that drift off the grid are put back on it.", "PRICE-GRID-EXACT", Bits(sums...))
	add("widened-float32", "Values that were once float32 are taken for decimals.", "PRICE-GRID-EXACT", Bits(narrowed...))
	add("tiny", "A value that rounds to mantissa 0 is taken for 0.", "PRICE-GRID-EXACT", Bits(0, 0, 1e-13, 0, 1e-300, 0, 0, 0))
	add("huge", "A value too large for a mantissa is converted anyway.", "PRICE-GRID-EXACT", Alternate(Decimal(1, 0), math.Float64bits(1e300)))
	return all
}

// WideDecimals returns values whose mantissas, or their differences, reach the ends of integer types.
func WideDecimals() (all []Floats) {
	add := func(name, note, rule string, a, b float64) {
		// So many moves of one tick make the grid shorter wherever it is allowed.
		values := slices.Concat(Bits(a), slices.Repeat(Bits(b, a), 40))
		all = append(all, Floats{"wide-decimals", name, note, rule, "ANY-DECIMAL", values})
	}
	const below = 0x1p63 - 1024
	const ends, gap = "The range of a mantissa is wrong at one end, or a conversion saturates.", "A difference of mantissas at the end of int64 is misjudged."
	add("2-to-the-63", ends, "PRICE-MANTISSA-RANGE", 0x1p63, below)
	add("2-to-the-63-second", ends, "PRICE-MANTISSA-RANGE", 1, 0x1p63)
	add("below-2-to-the-63", ends, "PRICE-SIZED-64", below, 1)
	add("minus-2-to-the-63", ends, "PRICE-SIZED-64", -0x1p63, -1)
	add("minus-2-to-the-63-second", ends, "PRICE-MANTISSA-BEYOND-32", -1, -0x1p63)
	add("below-minus-2-to-the-63", ends, "PRICE-NO-SCALE", -0x1p63-2048, -4096)
	add("2-to-the-64", ends, "PRICE-NO-SCALE", 0x1p64, 0x1p64-2048)
	add("range-at-scale-1", ends, "PRICE-SCALE-EVERY-VALUE", 1e18, 0.5)
	add("range-at-scale-12", ends, "PRICE-SCALE-EVERY-VALUE", 9223373, 1e-12)
	add("inside-the-range-at-scale-12", ends, "PRICE-SCALE-12", 9223372, 1e-12)
	add("difference-largest", gap, "PRICE-TICK-GCD", -1023, below)
	add("difference-2-to-the-63", gap, "PRICE-DIFFERENCE-OVERFLOW", -1024, below)
	add("difference-far-too-large", gap, "PRICE-DIFFERENCE-OVERFLOW", -below, below)
	add("difference-far-too-small", gap, "PRICE-DIFFERENCE-OVERFLOW", below, -below)
	for _, power := range []int{31, 32, 52, 53} {
		const note = "A mantissa is held in 32 bits, or in a float."
		add(fmt.Sprintf("through-2-to-the-%d", power), note, "PRICE-MANTISSA-BEYOND-32", math.Ldexp(1, power)-1, math.Ldexp(1, power)+2)
		add(fmt.Sprintf("through-minus-2-to-the-%d", power), note, "PRICE-MANTISSA-BEYOND-32", 1-math.Ldexp(1, power), -math.Ldexp(1, power)-2)
	}
	return all
}

// OneWaySteps returns large steps that all have one sign, to catch a range check that looks at the other sign only.
func OneWaySteps() (all []Floats) {
	for _, n := range Around(7, 8, 15, 16, 20, 21, 24, 30, 31, 32, 33) {
		add := func(name string, steps ...int64) {
			const note = "A step, the least step or their spread is held in too narrow an integer, at one end only."
			all = append(all, Floats{"one-way-steps", Signed(n) + "/" + name, note, "", "ANY-DECIMAL", Walk(2, 10131, steps...)})
		}
		unit := max(-1, min(n, 1))
		add("always", Repeat(n, 10)...)
		add("or-one-less", slices.Repeat([]int64{n, n - unit}, 5)...)
		add("among-zeros", n, 0, 0, 0, n, n, 0, 0, n, 0, 0, n)
		add("among-small-steps", unit, n, 0, 2*unit, n, unit, n, 0, unit, n)
	}
	return all
}

// Halves returns series with one value half a unit off their grid, where
// rounding by adding a large constant works for one sign or size only.
func Halves() (all []Floats) {
	for _, scale := range []int{0, 1, 2, 5} {
		for _, level := range []int64{0, 3, -3, 10130, -10130, 1 << 31, -1 << 31, 1 << 45, -1 << 45} {
			for _, sign := range []int64{1, -1} {
				values := Walk(scale, level, 1, -2, 1, 0, 1, 1, -1, -1, 0, 1, -1)
				values[4] = Decimal(10*level+5*sign, scale+1)
				name := fmt.Sprintf("scale-%d/%s/%s-half", scale, Signed(level), Signed(sign))
				all = append(all, Floats{"halves", name, "A value between two mantissas passes for exact.", "", "ANY-DECIMAL", values})
			}
		}
	}
	return all
}
