package gorilla

import (
	"math"

	"github.com/tickproof/tickproof/internal/bitio"
	"github.com/tickproof/tickproof/internal/xor"
)

// layout is how a format writes a delta of delta.
type layout struct {
	widths  [5]uint // by the number of ones in the prefix
	wraps32 bool    // times and deltas are modulo 2^32, and an end marker follows
}

var (
	paperLayout      = layout{widths: [5]uint{0, 7, 9, 12, 32}}
	tszLayout        = layout{widths: [5]uint{0, 7, 9, 12, 32}, wraps32: true}
	prometheusLayout = layout{widths: [5]uint{0, 14, 17, 20, 64}}
)

const (
	widest        = 4 // the last bucket, which is two's complement
	endMarker     = 1<<endMarkerBits - 1
	endMarkerBits = 4 + 32
)

// series is the state between two points of a block.
type series struct {
	*layout
	time, delta int64
	values      xor.State
}

// writeAll appends points and returns how many. It stops before a point whose
// delta of delta is too wide for the layout.
func (s *series) writeAll(w *bitio.Writer, points []Point) int {
	for i, p := range points {
		if !s.write(w, p) {
			return i
		}
	}
	return len(points)
}

func (s *series) write(w *bitio.Writer, p Point) bool {
	delta := p.Time - s.time
	dod := delta - s.delta
	if s.wraps32 {
		dod = int64(int32(dod))
	}
	if s.widths[widest] == 32 && dod != int64(int32(dod)) {
		return false
	}
	s.time, s.delta = p.Time, delta
	s.writeDod(w, dod)
	s.values.Write(w, math.Float64bits(p.Value))
	return true
}

func (l *layout) writeDod(w *bitio.Writer, dod int64) {
	if dod == 0 {
		w.Write(0, 1)
		return
	}
	for ones := uint(1); ones < widest; ones++ {
		width := l.widths[ones]
		if half := int64(1) << (width - 1); -half < dod && dod <= half {
			w.Write((1<<ones-1)<<(width+1)|uint64(dod)&(1<<width-1), ones+1+width)
			return
		}
	}
	w.Write(1<<widest-1, widest)
	w.Write(uint64(dod)&(1<<l.widths[widest]-1), l.widths[widest])
}

// readAll fills points and returns how many. It stops at the reader's first
// error, and before an end marker.
func (s *series) readAll(r *bitio.Reader, points []Point) int {
	for i := range points {
		if !r.OK() || s.wraps32 && atEndMarker(r) {
			return i
		}
		s.delta += s.readDod(r)
		points[i] = s.readPoint(r)
	}
	return len(points)
}

// readPoint reads the value of the point that lies delta after the last one.
func (s *series) readPoint(r *bitio.Reader) Point {
	s.time += s.delta
	if s.wraps32 {
		s.time = int64(uint32(s.time))
	}
	return Point{s.time, math.Float64frombits(s.values.Read(r))}
}

func (l *layout) readDod(r *bitio.Reader) int64 {
	ones := r.Prefix(widest, "time control")
	if ones == 0 {
		return 0
	}
	width := l.widths[ones]
	dod := int64(r.Read(width, "delta of delta"))
	if ones == widest {
		return dod << (64 - width) >> (64 - width)
	}
	if dod > 1<<(width-1) {
		dod -= 1 << width
	}
	return dod
}

func atEndMarker(r *bitio.Reader) bool { return r.Peek()>>(64-endMarkerBits) == endMarker }
