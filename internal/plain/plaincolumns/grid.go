package plaincolumns

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tickproof/tickproof/internal/plain"
)

const maxScale = 12

var powersOfTen = [maxScale + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12}

type mode int

const (
	modePacked mode = iota
	modeZeroFlag
	modeZeroRuns
)

func gridValue(mantissa int64, scale int) uint64 {
	return math.Float64bits(float64(mantissa) / powersOfTen[scale])
}

// scaled returns value × 10^scale. The conversion keeps the product from being fused.
func scaled(value uint64, scale int) float64 {
	return float64(math.Float64frombits(value) * powersOfTen[scale])
}

// rounding is math.Round, or another function to find out whether the rounding of halves matters.
type rounding func(float64) float64

// mantissaAt returns a value's mantissa and whether the value is exact at scale.
func mantissaAt(value uint64, scale int, round rounding) (int64, bool) {
	rounded := round(scaled(value, scale))
	if !(rounded >= -0x1p63 && rounded < 0x1p63) {
		return 0, false
	}
	return int64(rounded), gridValue(int64(rounded), scale) == value
}

// exactScale returns the first scale, from the given one on, at which all values are exact, or -1.
func exactScale(values []uint64, from int, round rounding) int {
	for scale := from; scale <= maxScale; scale++ {
		inexact := func(value uint64) bool {
			_, exact := mantissaAt(value, scale, round)
			return !exact
		}
		if !slices.ContainsFunc(values, inexact) {
			return scale
		}
	}
	return -1
}

// grid is a block's values as a first mantissa and steps.
type grid struct {
	scale    int
	first    int64
	tick     uint64
	steps    []int64
	flat     bool // every step is zero
	overflow bool // a difference wrapped, so the canonical encoder takes the XOR block
}

// newGrid returns the canonical grid of values that are exact at scale.
func newGrid(values []uint64, scale int) grid {
	g := grid{scale: scale, steps: make([]int64, len(values)-1)}
	g.first, _ = mantissaAt(values[0], scale, math.Round)
	previous := g.first
	for i, value := range values[1:] {
		mantissa, _ := mantissaAt(value, scale, math.Round)
		g.steps[i] = mantissa - previous
		g.overflow = g.overflow || (g.steps[i] < 0) != (mantissa < previous)
		g.tick = gcd(g.tick, plain.Magnitude(g.steps[i]))
		previous = mantissa
	}
	if g.flat = g.tick == 0; g.flat {
		g.tick = 1
	}
	for i, difference := range g.steps {
		if g.steps[i] = int64(plain.Magnitude(difference) / g.tick); difference < 0 {
			g.steps[i] = -g.steps[i]
		}
	}
	return g
}

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// frame returns the least of some steps and the width of their range.
func frame(steps []int64) (minimum int64, width int) {
	if len(steps) == 0 {
		return 0, 0
	}
	minimum = slices.Min(steps)
	return minimum, bits.Len64(uint64(slices.Max(steps) - minimum))
}

// modeCosts returns the bits of each mode's payload.
func modeCosts(steps []int64) [3]int64 {
	var moves, run, longest int64
	for _, step := range steps {
		if run++; step != 0 {
			moves, run = moves+1, 0
		}
		longest = max(longest, run)
	}
	_, stepWidth := frame(steps)
	n, width, runWidth := int64(len(steps)), int64(stepWidth), int64(bits.Len64(uint64(longest)))
	costs := [3]int64{n * width, n + moves*width, 6 + moves*(runWidth+width)}
	if run > 0 {
		costs[modeZeroRuns] += runWidth
	}
	return costs
}

// cheapestMode also reports whether another mode costs the same.
func cheapestMode(steps []int64) (best mode, cost int64, tie bool) {
	costs := modeCosts(steps)
	cost = slices.Min(costs[:])
	best = mode(slices.Index(costs[:], cost))
	return best, cost, slices.Contains(costs[best+1:], cost)
}

// excess returns by how many bits the canonical grid block is longer than the XOR block.
func (g grid) excess(values []uint64, state xorState) int64 {
	minimum, _ := frame(g.steps)
	_, cost, _ := cheapestMode(g.steps)
	cost += 4 + 7 + 2
	for _, number := range []uint64{plain.Zigzag(g.first), g.tick, plain.Zigzag(minimum)} {
		cost += int64(7 + bits.Len64(number))
	}
	for _, value := range values {
		cost -= int64(state.advance(value))
	}
	return cost
}
