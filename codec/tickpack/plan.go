package tickpack

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/codec/internal/simd"
	"github.com/tickproof/tickproof/codec/internal/xor"
)

// planner makes the encoder's choices for one block after another.
type planner struct {
	grid
	// narrow says that the block's mantissas are small enough for package simd.
	// diffs then holds the last batch of their differences.
	narrow bool
	diffs  [simd.MaxSteps]int32
}

// survey holds the statistics of a block's mantissa differences that the encoder's choices depend on.
type survey struct {
	steps, moves int // all differences, and those that are not zero
	least, most  int64
	gcd          uint64
	overflow     bool // a difference does not fit in int64 (PRICE-DIFFERENCE-OVERFLOW)
	run          int  // how many zero differences end the block so far
	longestRun   int  // of the earlier runs; only its bit length is exact
}

// decide plans a grid block and moves the XOR state past it (PRICE-GRID-WINDOW), or returns
// why the values need an XOR block and leaves the state alone.
func (p *planner) decide(state *xor.State, values []float64) Reason {
	var s survey
	if !p.findScale(&s, values) {
		return NoScale
	}
	if s.overflow {
		return Overflow
	}
	if s.moves == 0 {
		s.gcd, s.least, s.most = 1, 0, 0 // PRICE-TICK-FLAT
	}
	p.tick, p.minStep = s.gcd, inTicks(s.least, s.gcd)
	p.width = uint(bits.Len64(uint64(inTicks(s.most, s.gcd) - p.minStep)))
	after := *state
	if after.Advance(values) <= p.chooseMode(&s) {
		return NotSmaller // PRICE-GRID-SHORTER, PRICE-GRID-TIE
	}
	*state = after
	return NoFallback
}

// findScale sets the smallest scale at which all values are exact (PRICE-SCALE-SMALLEST),
// and surveys them there. The value that ruled out one scale, the suspect, usually rules out
// the next. It is tried first, so most scales cost one test.
func (p *planner) findScale(s *survey, values []float64) bool {
	suspect := 0
	for p.scale = 0; p.scale <= maxScale; p.scale++ {
		power := powersOfTen[p.scale]
		if !exact(values[suspect], power) {
			continue
		}
		if !exact(values[0], power) {
			suspect = 0
			continue
		}
		p.first, _ = mantissa(values[0], power)
		suspect = s.takeNarrow(values, power, &p.diffs)
		if p.narrow = suspect == len(values); !p.narrow && exact(values[suspect], power) {
			suspect = s.takeWide(values, power)
		}
		if suspect == len(values) {
			return true
		}
	}
	return false
}

func (s *survey) reset(values []float64) {
	*s = survey{steps: len(values) - 1, least: math.MaxInt64, most: math.MinInt64}
}

// takeWide surveys values in 64-bit arithmetic. The first must be exact. It returns
// the index of the first value that is not exact, or len(values).
func (s *survey) takeWide(values []float64, power float64) int {
	s.reset(values)
	prev, _ := mantissa(values[0], power)
	for i, v := range values[1:] {
		m, ok := mantissa(v, power)
		if !ok {
			return i + 1
		}
		diff := m - prev
		s.overflow = s.overflow || (diff < 0) != (m < prev)
		prev, s.least, s.most = m, min(s.least, diff), max(s.most, diff)
		if diff == 0 {
			s.run++
			continue
		}
		s.moves, s.longestRun, s.run = s.moves+1, max(s.longestRun, s.run), 0
		if s.gcd != 1 {
			s.gcd = gcd(magnitude(diff), s.gcd)
		}
	}
	return len(values)
}

// takeNarrow is takeWide in 32-bit arithmetic, and many times faster. It may also stop
// at an exact value, if mantissas or their differences are large.
func (s *survey) takeNarrow(values []float64, power float64, scratch *[simd.MaxSteps]int32) int {
	s.reset(values)
	for at := 0; at < s.steps; at += simd.MaxSteps {
		diffs := scratch[:min(s.steps-at, simd.MaxSteps)]
		if n := simd.Differences(diffs, values[at:], power); n < len(diffs) {
			return at + n + 1
		}
		var moved [simd.MaxSteps / 8]byte
		least, most := simd.Summarize(diffs, moved[:])
		s.least, s.most = min(s.least, int64(least)), max(s.most, int64(most))
		for i := 0; i < len(diffs); i += 64 {
			s.addMoves(binary.LittleEndian.Uint64(moved[i/8:]), min(len(diffs)-i, 64))
		}
		s.gcd = gcd(gcd(magnitude(int64(least)), magnitude(int64(most))), s.gcd)
		for s.gcd > 1 && len(diffs) > 0 {
			if diffs = diffs[simd.Multiples(diffs, simd.NewDivisor(uint32(s.gcd))):]; len(diffs) > 0 {
				s.gcd = gcd(magnitude(int64(diffs[0])), s.gcd)
			}
		}
	}
	return len(values)
}

// addMoves counts moves and runs in the next n steps, of which bit i of moved
// says whether step i is not zero.
func (s *survey) addMoves(moved uint64, n int) {
	if moved == 0 {
		s.run += n
		return
	}
	s.moves += bits.OnesCount64(moved)
	s.longestRun = max(s.longestRun, s.run+bits.TrailingZeros64(moved))
	s.run = n - bits.Len64(moved)
	// Each round leaves the bits at which a run of twice the length begins.
	starts := ^moved << (64 - n)
	length := 1
	for ; length <= s.longestRun && length < 64; length *= 2 {
		starts &= starts >> length
	}
	for ; starts != 0; length *= 2 {
		s.longestRun = length
		starts &= starts >> length
	}
}

// mantissa returns v at a scale, given as its power of ten, and whether the
// decoder gets v back from it (PRICE-GRID-EXACT, PRICE-MANTISSA-RANGE).
func mantissa(v, power float64) (int64, bool) {
	scaled := float64(v * power)
	m := round(scaled)
	return m, scaled >= -(1<<63) && scaled < 1<<63 && math.Float64bits(float64(m)/power) == math.Float64bits(v)
}

// round is int64(math.Round(x)) without branches (PRICE-ROUND-HALF-AWAY). It adds the float
// just below 0.5, because adding 0.5 itself would round that very float up to 1.
func round(x float64) int64 {
	const almostHalf, sign = 0x3fdfffffffffffff, 1 << 63
	return int64(x + math.Float64frombits(almostHalf|math.Float64bits(x)&sign))
}

func exact(v, power float64) bool {
	_, ok := mantissa(v, power)
	return ok
}

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func magnitude(v int64) uint64 { return uint64(max(v, -v)) }

// inTicks divides a difference of mantissas by a tick, which can be 2^63.
func inTicks(diff int64, tick uint64) int64 {
	if tick == 1 {
		return diff
	}
	return diff / int64(tick) * (1 | int64(tick)>>63) // 2^63 converts to -2^63, so undo that sign
}
