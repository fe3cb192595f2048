// Package xor is Gorilla's XOR coding of floats, which five formats share. Each
// direction has a careful method for one value, and loops for the common case:
// values that fit the window, away from the end of the buffer.
package xor

import (
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/codec/internal/simd"
)

const (
	maxLead    = 31
	headerBits = 2 + 5 + 6 // of a value that opens a window
)

// MaxBits is the size of the longest value: one that opens a window of 64 bits.
const MaxBits = headerBits + 64

// State is what coding one value leaves for the next. The zero State is that of
// an empty column.
type State struct {
	Prev uint64 // the previous value's bits
	// Window has a one for each bit of the window; 0 means that none exists.
	Window  uint64
	Started bool // the first value has been coded

	dense bool // nearly all of the last values read had changed; this only selects the faster loop
}

// windowOf returns the window that a nonzero XOR opens (XOR-WINDOW-TIGHT).
func windowOf(x uint64) uint64 {
	lead := bits.LeadingZeros64(x | 1<<(63-maxLead)) // the extra bit caps the count (XOR-LEAD-CLAMP)
	return math.MaxUint64 >> (lead & 63) & (x | -x)  // x | -x has ones from x's lowest one up
}

// Shape returns the leading zeros, length and trailing zeros of the window.
// Without a window, the length is 0.
func (s *State) Shape() (lead, length, trail uint64) {
	lead, length = uint64(bits.LeadingZeros64(s.Window)), uint64(bits.OnesCount64(s.Window))
	return lead, length, 64 - lead - length
}

// Advance moves the state past values and returns the bits that writing them takes.
func (s *State) Advance(values []float64) (cost int64) {
	for len(values) > 0 {
		cost += int64(s.advance(math.Float64bits(values[0])))
		n, moves := simd.Fitting(values, s.Window)
		cost += int64(n) + int64(moves)*int64(1+bits.OnesCount64(s.Window))
		s.Prev = math.Float64bits(values[n])
		values = values[n+1:]
	}
	return cost
}

func (s *State) advance(value uint64) (cost int) {
	x := value ^ s.Prev
	s.Prev = value
	switch {
	case !s.Started:
		s.Started = true
		return 64
	case x == 0:
		return 1
	case x&^s.Window == 0:
		return 2 + bits.OnesCount64(s.Window)
	}
	s.Window = windowOf(x)
	return headerBits + bits.OnesCount64(s.Window)
}
