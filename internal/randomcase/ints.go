package randomcase

import "math"

// bucketEdges are the exponents at which the formats' buckets and escapes change.
var bucketEdges = []int{6, 8, 11, 13, 14, 16, 19, 29, 31, 32, 63}

func (g *Generator) firstTime(narrow bool) int64 {
	if narrow {
		return pick(g.random, 0, 1, 7200, 1427162462, 1427162462, 1767002400, math.MaxInt32, math.MaxUint32-100, int64(g.bits(32)))
	}
	return pick(g.random, 0, -1, -7201, 1767000000000, 1767000000000000000, math.MinInt64, math.MaxInt64, g.nearPower(g.Below(64)), int64(g.Word()))
}

// times gives deltas of deltas at the edges of buckets. Half of the series stay
// within 32 bits, for the formats and ports that hold no more.
func (g *Generator) times(s shape) []uint64 {
	narrow := g.oneIn(2)
	widest := pick(g.random, 11, 19, 30, 31)
	if !narrow && g.oneIn(2) {
		widest = 63
	}
	time, delta := g.firstTime(narrow), pick(g.random, 0, 1, 60, 1000, int64(g.bits(14)))
	times := g.segments(s, func(series []uint64, rows int) []uint64 {
		sort, unit := g.Below(6), pick(g.random, int64(1), 1, 10, 1000)
		return appendEach(series, rows, func() uint64 {
			now := time
			switch {
			case g.oneIn(4): // evenly spaced
			case sort == 0:
				delta = unit * int64(g.bits(g.between(0, 10)))
			case sort == 1:
				delta = g.nearPower(g.between(0, widest))
			case sort == 2:
				delta += g.signed(int64(g.bits(g.between(1, widest))))
			case sort == 3 && g.oneIn(4):
				delta = pick(g.random, 0, -time, g.firstTime(narrow)-time)
			default:
				delta += g.nearPower(min(pick(g.random, bucketEdges...), g.between(6, 2*widest), widest))
			}
			time += delta
			return uint64(now)
		})
	})
	for i := range times {
		if narrow {
			times[i] &= math.MaxUint32
		}
	}
	return times
}

// sizes lie above a base by distances at the edges of a varint's bytes.
func (g *Generator) sizes(s shape) []uint64 {
	return g.segments(s, func(series []uint64, rows int) []uint64 {
		base := pick(g.random, 0, 1, 100, -1, math.MinInt64, math.MaxInt64, g.nearPower(7*g.between(1, 9)-1), int64(g.Word()))
		sort := g.Below(3)
		return appendEach(series, rows, func() uint64 {
			switch {
			case g.oneIn(3):
				return uint64(base)
			case sort == 0:
				return uint64(base) + 100*g.bits(4)
			case sort == 1:
				return uint64(base) + 1<<(7*g.between(1, 9)) - g.bits(1)
			}
			return uint64(base) + g.bits(g.between(1, 64))
		})
	})
}
