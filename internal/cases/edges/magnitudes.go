package edges

import (
	"fmt"
	"math"
	"slices"
)

const magnitudeNote = "Floats share one scale, so a very large or very small one takes the precision of its neighbours."

// Magnitudes returns ordinary floats beside very large and very small ones, up to largest,
// and floats whose sum or range is not finite.
func Magnitudes(largest float64) (all []Floats) {
	add := func(name, note, rule string, parts ...[]uint64) {
		all = append(all, Floats{"magnitudes", name, note, "FLOAT-EXTREME", rule, slices.Concat(parts...)})
	}
	for _, power := range []int{-300, -100, -30, -20, -15, -10, 9, 12, 13, 14, 15, 16, 17, 18, 19, 20, 22, 30, 100, 300} {
		size := math.Pow10(power)
		if size > largest || 1/size > largest {
			continue
		}
		for sign, far := range []float64{size, -size} {
			name := fmt.Sprintf("10-to-the-%s/%s", Signed(int64(power)), []string{"positive", "negative"}[sign])
			add(name+"/after-a-price", magnitudeNote, "ANY-NEIGHBOURS", Bits(101.3, far))
			add(name+"/before-prices", magnitudeNote, "ANY-NEIGHBOURS", Bits(far, 101.3, 101.31))
			add(name+"/between-whole-numbers", magnitudeNote, "ANY-NEIGHBOURS", Bits(1, far, 2))
		}
	}
	const note = "A sum, a range or a difference stands in for a test of each value, and is not finite."
	up, down := math.Inf(1), math.Inf(-1)
	add("infinities/after-zero", note, "ANY-EXTREME-FLOAT", Bits(0, down, up))
	add("infinities/after-zero-reversed", note, "ANY-EXTREME-FLOAT", Bits(0, up, down))
	add("infinities/alone", note, "ANY-EXTREME-FLOAT", Bits(up, down))
	add("infinities/in-turn", note, "ANY-EXTREME-FLOAT", Bits(down, up, down, up, 0))
	add("infinities/far-apart", note, "ANY-EXTREME-FLOAT", Prices(), Bits(up), Prices(), Bits(down), Prices())
	add("infinities/after-a-sum-overflows", note, "ANY-EXTREME-FLOAT", Bits(0, largest, largest, down))
	add("largest/sum-overflows", note, "ANY-EXTREME-FLOAT", Bits(1, largest, largest, -largest, 2))
	add("largest/range-overflows", note, "ANY-EXTREME-FLOAT", Bits(-largest, largest, -largest))
	return all
}
