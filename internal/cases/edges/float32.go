package edges

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/internal/synthetic/series"
)

const sign32 = 1 << 31

// Narrowed returns the bits of the 32-bit float nearest to each 64-bit one.
func Narrowed(floats []uint64) []uint64 {
	out := make([]uint64, len(floats))
	for i, word := range floats {
		out[i] = uint64(math.Float32bits(float32(math.Float64frombits(word))))
	}
	return out
}

// Floats32 returns the edges of 32-bit floats.
func Floats32() []Floats { return slices.Concat(specials32(), windows32(), decimals32()) }

func specials32() (all []Floats) {
	for _, word := range series.SpecialFloats32 {
		name, rule := "number", "ANY-DECIMAL"
		switch size := math.Abs(float64(math.Float32frombits(uint32(word)))); {
		case math.IsNaN(size) && word&(1<<22) == 0:
			name, rule = "nan-signalling", "ANY-NAN"
		case math.IsNaN(size):
			name, rule = "nan", "ANY-NAN"
		case size == 0:
			name, rule = "zero", "ANY-NEGATIVE-ZERO"
		case size >= math.MaxFloat32 || size <= 0x1p-126:
			name, rule = "extreme", "ANY-EXTREME-FLOAT"
		}
		special := Special{Name: fmt.Sprintf("%s-%08x", name, word), Bits: word, AnyRule: rule}
		all = append(all, special.amongOthers(Narrowed(Prices()))...)
	}
	return append(all, Floats{"special-floats", "zeros-of-both-signs", SpecialNote, "", "ANY-NEGATIVE-ZERO",
		[]uint64{0, sign32, sign32, 0, 0, sign32}})
}

// window32 appends a finite value whose XOR has exactly that many leading zeros and that length.
func window32(values []uint64, random *series.Rand, lead, length int) []uint64 {
	const exponent = 0xff << 23
	top, bottom := uint64(sign32)>>lead, uint64(1)<<(32-lead-length)
	for {
		if next := values[len(values)-1] ^ (top | bottom | random.Word()&(top-bottom)); next&exponent != exponent {
			return append(values, next)
		}
	}
}

func windows32() (all []Floats) {
	base := Narrowed(Prices())[0]
	add := func(family, name, note string, lead, length int, values []uint64) {
		rule := "ANY-ROUND-TRIP"
		if lead >= 16 {
			rule = "ANY-NEAR-FLOATS"
		} else if length == 32 {
			rule = "ANY-FAR-FLOATS"
		}
		all = append(all, Floats{family, name, note, "", rule, values})
	}
	const note = "One number of leading zeros, length or bit position of a 32-bit XOR is written or read wrongly."
	for lead := range 32 {
		random := series.NewRand(uint64(lead))
		flipped := base ^ sign32>>lead
		add("windows", fmt.Sprintf("bit-%d", 31-lead), note, lead, 1, []uint64{base, flipped, base, base})
		length := lead + 1
		at := min(9, 32-length)
		one := window32(window32([]uint64{base}, random, at, length), random, at, length)
		add("windows", fmt.Sprintf("length-%d", length), note, at, length, one)
		every := []uint64{base}
		for length := 1; length <= 32-lead; length++ {
			every = window32(window32(every, random, lead, length), random, lead, length)
		}
		add("windows", fmt.Sprintf("lead-%d-every-length", lead), note, lead, 0, every)
	}
	const alignment = "A field is lost only where it straddles a byte or a word in one way."
	for repeats := range 65 {
		random := series.NewRand(uint64(repeats))
		far := window32(window32(Repeat(base, repeats+1), random, 0, 32), random, 0, 32)
		add("float-alignments", fmt.Sprintf("length-32/after-%d-repeats", repeats), alignment, 0, 32, far)
		near := window32(window32(Repeat(base, repeats+1), random, 16, 1), random, 31, 1)
		add("float-alignments", fmt.Sprintf("lead-16/after-%d-repeats", repeats), alignment, 16, 1, near)
	}
	return all
}

func decimals32() (all []Floats) {
	add := func(name, note string, values []uint64) {
		all = append(all, Floats{"decimals", name, note, "", "ANY-DECIMAL", values})
	}
	walk := func(scale int, first int64) []uint64 { return Narrowed(Walk(scale, first, 1, 0, -2, 1, 3, 0, -1)) }
	for scale := range 12 {
		// A 32-bit float holds every decimal of 6 digits, and every whole number up to 2^24.
		for _, first := range []int64{-1, 10130, -10130, 999_998, 9_999_998, 1<<23 - 1, 1<<24 - 1, 1<<31 - 1, -1 << 31} {
			const note = "A decimal is scaled in the wrong precision, or into an integer that is too narrow."
			add(fmt.Sprintf("scale-%d/from-%s", scale, Signed(first)), note, walk(scale, first))
		}
	}
	for row := range 8 {
		const note = "A value is taken to be on the grid when it is only near it, or is not checked at all."
		off := walk(2, 10130)
		off[row] += uint64(row%2*2 - 1)
		add(fmt.Sprintf("one-ulp-off/row-%d", row), note, off)
	}
	return all
}
