package xor

import (
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/codec/internal/bitio"
)

// Read returns the next value.
func (s *State) Read(r *bitio.Reader) uint64 {
	if !s.Started {
		s.Started, s.Prev = true, r.Read(64, "first value")
		return s.Prev
	}
	switch r.Prefix(2, "XOR control") {
	case 0:
		return s.Prev
	case 1:
		if s.Window == 0 {
			r.Invalid("XOR-NO-WINDOW", 2, "a value reuses the window before there is one")
			return 0
		}
	default:
		lead := r.Read(5, "leading zeros")
		length := (r.Read(6, "length")-1)&63 + 1 // XOR-LENGTH-64
		if lead+length > 64 {
			r.Invalid("XOR-WINDOW-RANGE", 6, "%d leading zeros and a length of %d exceed 64 bits", lead, length)
			return 0
		}
		s.Window = uint64(math.MaxUint64) << (64 - length) >> lead
	}
	_, length, trail := s.Shape()
	s.Prev ^= r.Read(uint(length), "XOR bits") << trail
	return s.Prev
}

// batchLen is how many values ReadAll reads before it chooses again between readRuns and readMoves.
const batchLen = 512

// ReadAll fills values, or stops after the value that has the reader's first error.
// It returns how many values it did not reach.
func (s *State) ReadAll(r *bitio.Reader, values []float64) (left int) {
	for len(values) > 0 && r.OK() {
		values[0] = math.Float64frombits(s.Read(r))
		values = values[1:]
		_, length, _ := s.Shape()
		n, from := 0, r.Pos
		if !s.dense {
			n = s.readRuns(r, values[:min(len(values), batchLen)])
		}
		if s.dense || len(values) < batchLen {
			n += s.readMoves(r, values[n:min(len(values), batchLen)])
		}
		if n >= 32 {
			s.dense = r.Pos-from > uint64(n-n/8)*(2+length) // more than 7 values in 8 changed
		}
		values = values[n:]
	}
	return len(values)
}

// readRuns reads values up to a new window and returns how many. Each round takes up to eight
// repeats and the changed value after them, so it does not branch on each value. A round
// stores eight values, so the last few are left to the caller.
func (s *State) readRuns(r *bitio.Reader, values []float64) (n int) {
	lead, length, _ := s.Shape()
	buf, pos, end := r.Buf, r.Pos, bitio.SafeEnd(r.Buf)
	prev, window := s.Prev, s.Window
	if pos >= end {
		return 0
	}
	for word := bitio.Load(buf, pos); n+8 <= len(values) && pos < end; {
		out, v := (*[8]float64)(values[n:n+8:n+8]), math.Float64frombits(prev)
		out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7] = v, v, v, v, v, v, v, v
		if word>>56 == 0 {
			n, pos = n+8, pos+8
			word = bitio.Load(buf, pos)
			continue
		}
		// Load the next word now, so that the load does not wait for the count of repeats.
		next := bitio.Load(buf, pos+2+length)
		repeats := uint64(leadingZeros[word>>56]) & 7
		n, pos = n+int(repeats), pos+repeats
		if word<<repeats>>62 != 0b10 || window == 0 {
			break
		}
		prev ^= bitio.Load64(buf, pos+2) >> (lead & 63) & window
		out[repeats] = math.Float64frombits(prev)
		n, pos, word = n+1, pos+2+length, next<<repeats
	}
	r.Pos, s.Prev = pos, prev
	return n
}

// leadingZeros is a table because the instruction that Go uses by default, BSR,
// is slow on AMD processors.
var leadingZeros = func() (table [256]uint8) {
	for b := range table {
		table[b] = uint8(bits.LeadingZeros8(uint8(b)))
	}
	return table
}()

// readMoves is readRuns for values that nearly all change. There a branch on each
// value is predictable, and lets the processor work ahead.
func (s *State) readMoves(r *bitio.Reader, values []float64) (n int) {
	lead, length, _ := s.Shape()
	buf, pos, end := r.Buf, r.Pos, bitio.SafeEnd(r.Buf)
	prev, window := s.Prev, s.Window
	for ; n < len(values) && pos < end; n++ {
		if control := bitio.Load(buf, pos) >> 62; control < 0b10 {
			pos++
		} else if control == 0b10 && window != 0 {
			prev ^= bitio.Load64(buf, pos+2) >> (lead & 63) & window
			pos += 2 + length
		} else {
			break
		}
		values[n] = math.Float64frombits(prev)
	}
	r.Pos, s.Prev = pos, prev
	return n
}
