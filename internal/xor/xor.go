// Package xor is Gorilla's XOR coding of floats, which five formats share.
package xor

import (
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/internal/bitio"
)

const (
	maxLead    = 31
	headerBits = 2 + 5 + 6 // of a value that opens a window
)

// State is what coding one value leaves for the next. The zero State is that of
// an empty column.
type State struct {
	Prev uint64
	// Window has a one for each bit of the window; 0 means that none exists.
	Window  uint64
	Started bool
}

// windowOf returns the window that a nonzero XOR opens.
func windowOf(x uint64) uint64 {
	lead := bits.LeadingZeros64(x | 1<<(63-maxLead))
	return math.MaxUint64 >> (lead & 63) & (x | -x)
}

// shape returns a window's leading zeros, length and trailing zeros.
func shape(window uint64) (lead, length, trail uint) {
	lead, trail = uint(bits.LeadingZeros64(window)), uint(bits.TrailingZeros64(window))
	return lead, 64 - lead - trail, trail
}

// Write appends one value.
func (s *State) Write(w *bitio.Writer, value uint64) {
	x := value ^ s.Prev
	s.Prev = value
	switch {
	case !s.Started:
		s.Started = true
		w.Write(value, 64)
	case x == 0:
		w.Write(0, 1)
	case x&^s.Window == 0:
		_, length, trail := shape(s.Window)
		w.Write(0b10, 2)
		w.Write(x>>trail, length)
	default:
		s.Window = windowOf(x)
		lead, length, trail := shape(s.Window)
		w.Write(uint64(0b11<<11|lead<<6|length&63), headerBits)
		w.Write(x>>trail, length)
	}
}

// WriteAll appends values.
func (s *State) WriteAll(w *bitio.Writer, values []float64) {
	for _, v := range values {
		s.Write(w, math.Float64bits(v))
	}
}

// Advance moves the state past values and returns the bits that writing them takes.
func (s *State) Advance(values []float64) (cost int64) {
	for _, v := range values {
		value := math.Float64bits(v)
		x := value ^ s.Prev
		s.Prev = value
		switch {
		case !s.Started:
			s.Started = true
			cost += 64
		case x == 0:
			cost++
		case x&^s.Window == 0:
			cost += 2 + int64(bits.OnesCount64(s.Window))
		default:
			s.Window = windowOf(x)
			cost += headerBits + int64(bits.OnesCount64(s.Window))
		}
	}
	return cost
}

// Read returns the next value.
func (s *State) Read(r *bitio.Reader) uint64 {
	if !s.Started {
		s.Started, s.Prev = true, r.Read(64, "first value")
		return s.Prev
	}
	switch r.Prefix(2, "value control") {
	case 0:
		return s.Prev
	case 1:
		if s.Window == 0 {
			r.Invalid("XOR-NO-WINDOW", 2, "a value reuses the window before there is one")
			return 0
		}
	default:
		lead := r.Read(5, "leading zeros")
		length := (r.Read(6, "window length")-1)&63 + 1
		if lead+length > 64 {
			r.Invalid("XOR-WINDOW-RANGE", 6, "%d leading zeros and a length of %d exceed 64 bits", lead, length)
			return 0
		}
		s.Window = uint64(math.MaxUint64) << (64 - length) >> lead
	}
	_, length, trail := shape(s.Window)
	s.Prev ^= r.Read(length, "window bits") << trail
	return s.Prev
}

// ReadAll fills values, or stops at the reader's first error.
func (s *State) ReadAll(r *bitio.Reader, values []float64) {
	for i := 0; i < len(values) && r.OK(); i++ {
		values[i] = math.Float64frombits(s.Read(r))
	}
}
