package edges

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// Ints are times, or other integers.
type Ints = Edge[int64]

// Signed spells a number for a case's name.
func Signed(n int64) string {
	if n < 0 {
		return fmt.Sprintf("minus-%d", -uint64(n))
	}
	return fmt.Sprintf("plus-%d", n)
}

// Around returns the numbers next to each of some powers of two, with both signs.
func Around(powers ...int) (all []int64) {
	for _, power := range powers {
		for offset := int64(-1); offset <= 1; offset++ {
			if n := 1<<power + offset; n != 0 {
				all = append(all, n, -n)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// UpTo returns the numbers from 0 to last.
func UpTo(last int) []int {
	all := make([]int, last+1)
	for i := range all {
		all[i] = i
	}
	return all
}

// Clock returns two times one step apart, from first on, and then a time for each delta of delta.
func Clock(first int64, dods ...int64) []int64 {
	times, delta := []int64{first, first + series.Step}, int64(series.Step)
	for _, dod := range dods {
		delta += dod
		times = append(times, times[len(times)-1]+delta)
	}
	return times
}

// Rising returns deltas of deltas that end in dod, and with which the times of a [Clock] never decrease.
func Rising(dod int64) []int64 {
	if dod > -series.Step {
		return []int64{dod}
	}
	// In two halves, since -dod may not fit where dod does.
	half := -(dod / 2)
	return []int64{half, -dod - half, dod}
}

// OddTimes returns irregular times, such as repeats, steps back and extremes. Most begin at first.
func OddTimes(first int64) (all []Ints) {
	add := func(name, note, rule, anyRule string, times ...int64) {
		all = append(all, Ints{"odd-times", name, note, rule, anyRule, times})
	}
	from := func(offsets ...int64) []int64 {
		for i := range offsets {
			offsets[i] += first
		}
		return offsets
	}
	const order = "A time that repeats or goes back is dropped, sorted, or held as an unsigned delta."
	add("all-equal", order, "TIME-REPEATED", "ANY-ORDER", from(0, 0, 0, 0, 0)...)
	add("repeats-in-the-middle", order, "TIME-REPEATED", "ANY-ORDER", from(0, 10, 20, 20, 20, 30, 40)...)
	add("repeats-last", order, "TIME-REPEATED", "ANY-ORDER", from(0, 10, 20, 20)...)
	add("second-goes-back", order, "TIME-BACKWARDS", "ANY-ORDER", from(0, -1, 9, 19)...)
	add("goes-back-in-the-middle", order, "TIME-BACKWARDS", "ANY-ORDER", from(0, 10, 20, 19, 30, 40)...)
	add("goes-back-last", order, "TIME-BACKWARDS", "ANY-ORDER", from(0, 10, 20, 15)...)
	add("goes-back-a-day", order, "TIME-BACKWARDS", "ANY-ORDER", from(0, 10, -86400, -86390, 20)...)
	add("counts-down", order, "TIME-BACKWARDS", "ANY-ORDER", from(0, -10, -20, -30, -40)...)

	const step = "A delta is held in fewer bits than it needs, although each delta of delta is small."
	add("second-after-257", "A bucket has the wrong width.", "TIME-BEYOND-32", "ANY-STEP", from(0, 257)...)
	add("zero-one-65539", "A bucket has the wrong width.", "TIME-ZERO", "ANY-STEP", 0, 1, 65539)
	add("zero-then-2-to-the-31", "A delta of delta is cut to 32 bits.", "TIME-WIDE-DELTA", "ANY-WIDE-STEP", 0, 1<<31)
	add("delta-grows-past-32-bits", step, "TIME-WIDE-DELTA", "ANY-WIDE-STEP", Clock(first, 1<<30, 1<<30, 1<<30, 1<<30, 1<<30, 0, 1, -1)...)
	add("delta-falls-past-32-bits", step, "TIME-WIDE-DELTA", "ANY-WIDE-STEP", Clock(first, -1<<30, -1<<30, -1<<30, -1<<30, -1<<30, 0, 1)...)

	const zero = "Time 0 is taken for no time at all."
	add("zero-alone", zero, "TIME-ZERO", "ANY-EXTREME-INT", 0)
	add("zero-first", zero, "TIME-ZERO", "ANY-EXTREME-INT", 0, 10, 20, 31)
	add("zero-repeated", zero, "TIME-ZERO", "ANY-EXTREME-INT", 0, 0, 0, 5)
	add("zero-in-the-middle", zero, "TIME-ZERO", "ANY-EXTREME-INT", 20, 10, 0, 10, 20)
	add("through-zero", zero, "TIME-NEGATIVE", "ANY-EXTREME-INT", -20, -10, 0, 10, 21)

	const wide = "A time is held in 32 bits, in a float, or without its sign."
	add("negative", wide, "TIME-NEGATIVE", "ANY-EXTREME-INT", Clock(-first, 0, 1, -2)...)
	add("minus-one", wide, "TIME-NEGATIVE", "ANY-EXTREME-INT", -1, -1, 0)
	for _, power := range []int{31, 32, 53, 62} {
		add(fmt.Sprintf("through-2-to-the-%d", power), wide, "TIME-BEYOND-32", "ANY-EXTREME-INT", Clock(1<<power-21, 0, -9, 0, 0, 2)...)
	}
	add("milliseconds", wide, "TIME-BEYOND-32", "ANY-FIRST-TIME", Clock(1_767_002_400_123, 240, -7, 1000)...)
	add("microseconds", wide, "TIME-BEYOND-32", "ANY-FIRST-TIME", Clock(1_767_002_400_123_457, 2400, -71, 100_000)...)
	add("nanoseconds", wide, "TIME-BEYOND-32", "ANY-FIRST-TIME", Clock(1_767_002_400_123_456_789, 2_000_001, -1703, 99_999)...)
	add("up-to-the-largest", wide, "TIME-BEYOND-32", "ANY-EXTREME-INT", math.MaxInt64-20, math.MaxInt64-10, math.MaxInt64)
	add("up-from-the-least", wide, "TIME-NEGATIVE", "ANY-EXTREME-INT", math.MinInt64, math.MinInt64+10, math.MinInt64+21)
	add("largest-alone", wide, "TIME-BEYOND-32", "ANY-EXTREME-INT", math.MaxInt64)
	add("least-alone", wide, "TIME-NEGATIVE", "ANY-EXTREME-INT", math.MinInt64)

	const wrap = "A difference overflows 64 bits and must wrap, not trap, saturate or grow."
	add("largest-then-least", wrap, "TIME-WRAP", "ANY-EXTREME-INT", math.MaxInt64-1, math.MaxInt64, math.MinInt64, math.MinInt64+1)
	add("least-then-largest", wrap, "TIME-WRAP", "ANY-EXTREME-INT", math.MinInt64, math.MaxInt64, math.MinInt64, math.MaxInt64)
	add("between-the-ends", wrap, "TIME-WRAP", "ANY-EXTREME-INT", 0, math.MaxInt64, 0, math.MinInt64, 0, math.MaxInt64, -1)
	return all
}
