package columncases

import (
	"math/bits"
	"slices"

	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/plain"
)

const (
	packed = iota
	zeroFlag
	zeroRuns
)

var (
	modeNames = []string{"packed", "zero-flag", "zero-runs"}
	modeRules = []string{"PRICE-MODE-PACKED", "PRICE-MODE-ZERO-FLAG", "PRICE-MODE-ZERO-RUNS"}
)

// grid is a hand-made grid block, valid or not.
type grid struct {
	scale    int
	first    int64
	tick     uint64
	minimum  int64
	width    int
	mode     int
	runWidth int
	steps    []int64

	sizedWidths [3]int // of first, tick and minimum; 0 stands for the shortest
	spelled     []int  // zero steps that are written as moves
}

// tight returns the block with the narrowest fields for its steps.
func tight(mode, scale int, first int64, tick uint64, steps ...int64) grid {
	g := grid{scale: scale, first: first, tick: tick, mode: mode, steps: steps}
	if len(steps) > 0 {
		g.minimum = slices.Min(steps)
		g.width = bits.Len64(uint64(slices.Max(steps) - g.minimum))
	}
	run := uint(0)
	for _, step := range steps {
		if run++; step != 0 {
			run = 0
		}
		g.runWidth = max(g.runWidth, bits.Len(run))
	}
	return g
}

// cents is a tight block that starts at 101.30.
func cents(mode int, steps ...int64) grid { return tight(mode, 2, 10130, 1, steps...) }

func (g grid) header() cases.Bits {
	out := "00" + cases.Uint(uint64(g.scale), 4)
	for i, number := range []uint64{plain.Zigzag(g.first), g.tick, plain.Zigzag(g.minimum)} {
		width := max(g.sizedWidths[i], bits.Len64(number))
		out += cases.Uint(uint64(width), 7) + cases.Uint(number, width)
	}
	out += cases.Uint(uint64(g.width), 7) + cases.Uint(uint64(g.mode), 2)
	if g.mode == zeroRuns {
		out += cases.Uint(uint64(g.runWidth), 6)
	}
	return out
}

func (g grid) bits() cases.Bits {
	out, run := g.header(), uint64(0)
	for i, step := range g.steps {
		offset := cases.Uint(uint64(step-g.minimum), g.width)
		switch move := step != 0 || slices.Contains(g.spelled, i); {
		case g.mode == zeroFlag && move:
			out += "1" + offset
		case g.mode == zeroFlag:
			out += "0"
		case g.mode == zeroRuns && move:
			out += cases.Uint(run, g.runWidth) + offset
			run = 0
		case g.mode == zeroRuns:
			run++
		default:
			out += offset
		}
	}
	if run > 0 {
		out += cases.Uint(run, g.runWidth)
	}
	return out
}

func (g grid) values() []uint64 {
	moves := make([]int64, len(g.steps))
	for i, step := range g.steps {
		moves[i] = step * int64(g.tick)
	}
	return edges.Walk(g.scale, g.first, moves...)
}

// costs returns the block's bits in each mode, without its tag.
func (g grid) costs() (costs [3]int) {
	moves := len(g.steps)
	for _, step := range g.steps {
		if step == 0 {
			moves--
		}
	}
	runs := moves
	if len(g.steps) > 0 && g.steps[len(g.steps)-1] == 0 {
		runs++
	}
	header := 4 + 4*7 + 2 + bits.Len64(plain.Zigzag(g.first)) + bits.Len64(g.tick) + bits.Len64(plain.Zigzag(g.minimum))
	return [3]int{header + len(g.steps)*g.width, header + len(g.steps) + moves*g.width, header + 6 + runs*g.runWidth + moves*g.width}
}

// xorCoder follows the canonical XOR state.
type xorCoder struct {
	started      bool
	previous     uint64
	lead, length int
}

// advance moves past values and returns the bits that they take.
func (c *xorCoder) advance(values []uint64) (cost int) {
	for _, value := range values {
		xor := value ^ c.previous
		lead, trail := min(31, bits.LeadingZeros64(xor)), bits.TrailingZeros64(xor)
		switch {
		case !c.started:
			cost += 64
		case xor == 0:
			cost++
		case c.length > 0 && lead >= c.lead && trail >= 64-c.lead-c.length:
			cost += 2 + c.length
		default:
			c.lead, c.length = lead, 64-lead-trail
			cost += 13 + c.length
		}
		c.started, c.previous = true, value
	}
	return cost
}

// column puts blocks behind a header.
func column(rows int, block uint64, blocks cases.Bits) []byte {
	return (cases.Varint(uint64(rows)) + cases.Varint(block) + blocks).Bytes()
}

func zeros(count int) []int64 { return make([]int64, count) }
