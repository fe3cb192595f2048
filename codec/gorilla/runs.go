package gorilla

import (
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/codec/internal/bitio"
)

// readBatch is readPoints for an iterator. While many values repeat, it begins with a
// loop that is faster for points at regular times, and slower if most values change.
func (d *decoder) readBatch(points []Point) (n int) {
	_, length, _ := d.values.Shape()
	// A changed value takes more than length bits, so under two values in three have changed so far.
	if !d.inHead() && 3*d.r.Pos < 2*length*uint64(d.rows) {
		n = d.readRuns(&d.r, points)
		d.fillTimes(points[:n])
		d.rows += n
	}
	return n + d.readPoints(points[n:])
}

// readRuns reads the values of points whose delta of delta is 0 (DOD-ZERO), up to a new window, and returns
// how many. There must be a window. Each round takes up to eight repeats, of two zero bits each, and the
// changed value after them. A round stores eight values, so the last few are left to the caller.
func (s *series) readRuns(r *bitio.Reader, points []Point) (n int) {
	lead, length, _ := s.values.Shape()
	buf, pos, end := r.Buf, r.Pos, bitio.SafeEnd(r.Buf)
	prev, window := s.values.Prev, s.values.Window
	for word := r.Peek(); n+8 <= len(points) && pos < end; {
		out, v := (*[8]Point)(points[n:n+8:n+8]), math.Float64frombits(prev)
		out[0].Value, out[1].Value, out[2].Value, out[3].Value = v, v, v, v
		out[4].Value, out[5].Value, out[6].Value, out[7].Value = v, v, v, v
		if word>>48 == 0 {
			n, pos = n+8, pos+16
			word = bitio.Load(buf, pos)
			continue
		}
		// Load the next word now, so that the load does not wait for the count of repeats.
		next := bitio.Load(buf, pos+3+length)
		repeatBits := uint64(bits.LeadingZeros64(word|1)) & 14
		n, pos = n+int(repeatBits/2), pos+repeatBits
		if word<<repeatBits>>61 != 0b010 { // DOD-ZERO, then XOR-OLD-WINDOW
			break
		}
		prev ^= bitio.Load64(buf, pos+3) >> (lead & 63) & window
		out[repeatBits/2].Value = math.Float64frombits(prev)
		n, pos, word = n+1, pos+3+length, next<<repeatBits
	}
	r.Pos, s.values.Prev = pos, prev
	return n
}

// fillTimes gives the points of readRuns their times. In a loop of its own, it leaves readRuns more registers.
func (s *series) fillTimes(points []Point) {
	time, delta, mask := s.time, s.delta, s.timeMask
	for i := range points {
		time += delta
		points[i].Time = time & mask
	}
	s.time = time & mask
}
