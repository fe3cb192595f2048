package randomcase

import (
	"math"
	"slices"

	"github.com/tickproof/tickproof/internal/synthetic/series"
)

var specialFloats = []uint64{
	0, 1 << 63, // both zeros
	0x7ff0000000000000, 0xfff0000000000000, // infinities
	0x7ff8000000000000, 0xfff8000000000000, 0x7ff8000000000001, // quiet NaNs
	0x7ff0000000000001, 0x7ff0000000000002, math.MaxUint64, // signalling NaNs, and markers in use
	1, 0x000fffffffffffff, 0x0010000000000000, 0x7fefffffffffffff, 0xffefffffffffffff,
	0x43e0000000000000, 0xc3e0000000000000, 0x43dfffffffffffff, // at the ends of int64
	0x4340000000000000, 0x3ff0000000000000, 0xbff0000000000001,
}

func (g *Generator) floats(s shape) []uint64 {
	w := g.newWalk()
	return g.segments(s, func(series []uint64, rows int) []uint64 {
		switch draw := g.Below(16); {
		case draw < 5:
			return g.windows(series, rows, 64, pick(g.random, math.Float64bits(1), math.Float64bits(2097152), 0, g.Word()))
		case draw < 9:
			return g.walk(&w, series, rows)
		case draw < 11:
			w = g.newWalk()
			return g.walk(&w, series, rows)
		case draw < 13:
			return g.takeOffGrid(g.walk(&w, series, rows), rows)
		case draw < 14:
			return g.hugeMantissas(series, rows)
		case draw < 15:
			return appendEach(series, rows, func() uint64 { return pick(g.random, specialFloats...) })
		}
		return appendEach(series, rows, g.Word)
	})
}

func appendEach(series []uint64, rows int, next func() uint64) []uint64 {
	for range rows {
		series = append(series, next())
	}
	return series
}

// windows gives XORs whose zeros lie at the edges of the format's fields, or of
// the window before. Repeats between them shift the alignment by a bit each.
func (g *Generator) windows(series []uint64, rows, width int, first uint64) []uint64 {
	value, half := last(series, first), width/2
	lead, trail := g.Below(half), g.Below(half)
	repeats := pick(g.random, 2, 3, 8)
	return appendEach(series, rows, func() uint64 {
		switch {
		case g.oneIn(repeats):
			return value
		case g.oneIn(2):
			lead, trail = lead+g.between(-1, 1), trail+g.between(-1, 1)
		default:
			lead = pick(g.random, 0, 0, 1, 12, half-2, half-1, half, half+1, width-1, g.Below(width))
			trail = pick(g.random, 0, 0, 1, half-1, half, width-1-lead, g.Below(width))
		}
		lead = min(max(lead, 0), width-1)
		trail = min(max(trail, 0), width-1-lead)
		length := width - lead - trail
		value ^= (g.bits(length) | 1 | 1<<(length-1)) << trail
		return value
	})
}

// floats32 is floats for 32 bits.
func (g *Generator) floats32(s shape) []uint64 {
	return g.segments(s, func(column []uint64, rows int) []uint64 {
		switch g.Below(6) {
		case 0, 1:
			return g.windows(column, rows, 32, pick(g.random, uint64(math.Float32bits(1)), 0, g.bits(32)))
		case 2:
			return appendEach(column, rows, func() uint64 { return pick(g.random, series.SpecialFloats32...) })
		case 3:
			return appendEach(column, rows, func() uint64 { return g.bits(32) })
		}
		w := g.newWalk()
		w.mantissa %= 1 << pick(g.random, 10, 17, 24, 25)
		for _, word := range g.walk(&w, nil, rows) {
			column = append(column, uint64(math.Float32bits(float32(math.Float64frombits(word)))))
		}
		if g.oneIn(4) {
			column[len(column)-1-g.Below(rows)] ^= pick(g.random, uint64(1), 1<<31)
		}
		return column
	})
}

// walk is a price on a decimal grid.
type walk struct {
	mantissa, tick int64
	divisor        float64
}

func (w walk) value(ticks int64) uint64 {
	return math.Float64bits(float64(w.mantissa+ticks*w.tick) / w.divisor)
}

func (g *Generator) newWalk() walk {
	w := walk{
		mantissa: int64(g.bits(pick(g.random, 3, 10, 14, 17, 20, 32, g.between(1, 50)))),
		tick:     pick(g.random, 1, 1, 1, 2, 5, 10, 25, 125, 1+int64(g.bits(g.between(1, 34)))),
		divisor:  math.Pow10(pick(g.random, 0, 1, 2, 2, 3, 5, 8, 12, g.Below(14))),
	}
	// Ticks such as 0.25 make narrow XORs, which cost about as much as a grid.
	if g.oneIn(2) {
		w.mantissa -= w.mantissa % w.tick
	}
	if g.oneIn(8) {
		w.mantissa = -w.mantissa
	}
	return w
}

// walk draws the share of moves and their width anew each time: short blocks
// then often cost the same in two modes.
func (g *Generator) walk(w *walk, series []uint64, rows int) []uint64 {
	movesIn16 := pick(g.random, 0, 1, 2, 4, 8, 8, 12, 16)
	width := pick(g.random, 0, 0, 1, 1, 2, 3, 6, g.Below(20))
	trend := pick(g.random, int64(0), 0, 0, 1, -1)
	return appendEach(series, rows, func() uint64 {
		if g.Below(16) < movesIn16 {
			step := 1 + int64(g.bits(width))
			if trend == 0 {
				step = g.signed(step)
			} else {
				step *= trend
			}
			w.mantissa += step * w.tick
		}
		return w.value(0)
	})
}

// quietWalk is one block with so few moves that counting the runs between them
// costs about as much as a flag for each row.
func (g *Generator) quietWalk() []uint64 {
	w, moves := g.newWalk(), g.between(1, 3)
	steps := make([]int64, 7+g.between(3*moves, 4*moves+4))
	for range moves {
		steps[g.Below(len(steps))] = g.signed(int64(g.between(1, 5)))
	}
	series := make([]uint64, len(steps))
	for i, step := range steps {
		w.mantissa += step * w.tick
		series[i] = w.value(0)
	}
	return series
}

// takeOffGrid moves one of the last rows off the grid, most often at either end.
func (g *Generator) takeOffGrid(series []uint64, rows int) []uint64 {
	at := &series[len(series)-1-pick(g.random, 0, rows-1, g.Below(rows))]
	*at = pick(g.random, *at+1, *at-1, 1<<63, pick(g.random, specialFloats...))
	return series
}

// hugeMantissas gives prices whose scaled integers lie where a product ends in .5, where a double stops holding
// every integer, and where mantissas or their differences leave int64.
func (g *Generator) hugeMantissas(series []uint64, rows int) []uint64 {
	width := pick(g.random, 52, 52, 52, 53, 54, 62, 63, 63)
	divisor := math.Pow10(pick(g.random, 0, 1, 2, g.Below(13)))
	mantissa := g.signed(int64(g.bits(width)))
	lowZeros := pick(g.random, 0, 0, width-2)
	return appendEach(series, rows, func() uint64 {
		switch g.Below(8) {
		case 0:
			mantissa = g.signed(int64(g.bits(width))) >> lowZeros << lowZeros
		case 1:
			mantissa += g.signed(1 << max(0, width-53))
		case 2:
			if width == 63 {
				mantissa = pick(g.random, 0, math.MinInt64, int64(1)<<62)
			}
		}
		return math.Float64bits(float64(mantissa) / divisor)
	})
}

// quotes mostly move both sides on one grid, with a spread that changes less often.
func (g *Generator) quotes(s shape) (bids, asks []uint64) {
	if g.oneIn(5) {
		bids = g.floats(s)
		if g.oneIn(3) {
			return bids, slices.Clone(bids)
		}
		return bids, g.floats(s)
	}
	w, spread := g.newWalk(), int64(g.Below(20))
	// A coarse grid with a markup and a few strays: most prices end in the same digit.
	coarse := pick(g.random, int64(1), 1, 10)
	width := pick(g.random, 0, 1, 3, g.Below(34))
	for range s.rows {
		step := g.signed(1+int64(g.bits(width))) * coarse
		if coarse > 1 && g.oneIn(40) {
			step++
		}
		switch g.Below(6) {
		case 0, 1:
			w.mantissa += step * w.tick
		case 2:
			w.mantissa, spread = w.mantissa+step*w.tick, spread-step
		case 3:
			spread += step
		case 4:
			w.mantissa, spread = w.mantissa+step*w.tick, int64(g.Below(4))*coarse
		}
		bids, asks = append(bids, w.value(0)), append(asks, w.value(spread))
	}
	for s.rows > 0 && g.oneIn(4) {
		g.takeOffGrid(pick(g.random, bids, asks), s.rows)
	}
	return bids, asks
}
