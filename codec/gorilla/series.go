package gorilla

import (
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/internal/bitio"
	"github.com/tickproof/tickproof/internal/xor"
)

// layout is how a format writes a delta of delta.
type layout struct {
	widths  [5]uint64 // by the number of ones in the prefix
	wraps32 bool      // times and deltas are modulo 2^32, and an end marker follows
}

var (
	paperLayout      = layout{widths: [5]uint64{0, 7, 9, 12, 32}}
	tszLayout        = layout{widths: [5]uint64{0, 7, 9, 12, 32}, wraps32: true}
	prometheusLayout = layout{widths: [5]uint64{0, 14, 17, 20, 64}}
)

const (
	widest        = 4 // the last bucket, which is two's complement
	endMarker     = 1<<endMarkerBits - 1
	endMarkerBits = 4 + 32
	maxCommonBits = 4 + 20 + 2 + 64 // of a point that writeCommon takes
)

// series is the state between two points of a block.
type series struct {
	*layout
	time, delta int64
	values      xor.State
}

// timeMask returns the bits that a time has.
func (l *layout) timeMask() int64 {
	if l.wraps32 {
		return math.MaxUint32
	}
	return -1
}

// writeAll appends points and returns how many. It stops before a point whose
// delta of delta is too wide for the layout.
func (s *series) writeAll(w *bitio.Writer, points []Point) (n int) {
	for n < len(points) && s.write(w, points[n]) {
		n++
		n += s.writeCommon(w, points[n:][:w.Room(len(points)-n, maxCommonBits)])
	}
	return n
}

// writeCommon writes points as long as the time needs no more than a short
// bucket and the value fits the window, and returns how many.
func (s *series) writeCommon(w *bitio.Writer, points []Point) (n int) {
	_, length, trail := s.values.Shape()
	buf, tail, prev, outside := w.Buf, w.Tail, s.values.Prev, ^s.values.Window
	time, delta := s.time, s.delta
	for ; n < len(points); n++ {
		p := &points[n]
		x := math.Float64bits(p.Value) ^ prev
		if x&outside != 0 {
			break
		}
		timeBits := uint64(1) // a lone 0, which goes out with the value
		if dod := p.Time - time - delta; dod != 0 {
			code, width := s.shortCode(dod)
			if width == 0 {
				break
			}
			tail, timeBits, delta = tail.Put(buf, code, width), 0, delta+dod
		}
		time, prev = p.Time, prev^x
		moved := uint64(int64(x|-x) >> 63)
		x >>= trail & 63
		if 3+length <= bitio.WordBits {
			tail = tail.Put(buf, moved&(0b10<<(length&63))|x, timeBits+1+moved&(length+1))
		} else {
			tail = tail.Put(buf, moved&(0b10<<((length-32)&63))|x>>32, timeBits+1+moved&(length-31))
			tail = tail.Put(buf, uint64(uint32(x)), moved&32)
		}
	}
	w.Tail, s.values.Prev, s.time, s.delta = tail, prev, time, delta
	return n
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
	} else if code, width := l.shortCode(dod); width > 0 {
		w.Write(code, uint(width))
	} else {
		w.Write(1<<widest-1, widest)
		w.Write(uint64(dod)&(1<<l.widths[widest]-1), uint(l.widths[widest]))
	}
}

// shortCode returns the prefix and bits of the first short bucket that holds
// dod, or a width of 0 if none does.
func (l *layout) shortCode(dod int64) (code, width uint64) {
	// A bucket of n bits holds dod if dod-1 is an n-bit two's complement number.
	needed := uint64(bits.Len64(bitio.Zigzag(dod - 1)))
	if needed > l.widths[3] {
		return 0, 0
	}
	ones := 1 + (l.widths[1]-needed)>>63 + (l.widths[2]-needed)>>63
	width = l.widths[ones] & 63
	return (2<<ones-2)<<width | uint64(dod)&(1<<width-1), ones + 1 + width
}

// readAll fills points and returns how many. It stops at the reader's first
// error, and before an end marker.
func (s *series) readAll(r *bitio.Reader, points []Point) (n int) {
	for n < len(points) && r.OK() && (!s.wraps32 || !atEndMarker(r)) {
		s.delta += s.readDod(r)
		points[n] = s.readPoint(r)
		n++
		n += s.readCommon(r, points[n:])
	}
	return n
}

// readCommon is the inverse of writeCommon. Whether a price moves cannot be
// predicted, so it does not branch on that.
func (s *series) readCommon(r *bitio.Reader, points []Point) (n int) {
	lead, length, _ := s.values.Shape()
	buf, pos, end := r.Buf, r.Pos, bitio.SafeEnd(r.Buf)
	prev, window := s.values.Prev, s.values.Window
	time, delta, timeMask := s.time, s.delta, s.timeMask()
	uncommon := uint64(0b11) << 62 // the least control bits that end the loop
	if window == 0 {
		uncommon = 0b10 << 62
	}
	for ; n < len(points) && pos < end; n++ {
		word := bitio.Load(buf, pos)
		if int64(word) >= 0 {
			if word <<= 1; word >= uncommon {
				break
			}
			pos++
		} else {
			ones := uint64(bits.LeadingZeros64(^word))
			if ones >= widest {
				break
			}
			width := s.widths[ones]
			word <<= ones + 1
			dod := shortDod(word, width)
			if word <<= width & 63; word >= uncommon {
				break
			}
			pos, delta = pos+ones+1+width, delta+dod
		}
		moved := uint64(int64(word) >> 63)
		prev ^= bitio.Load64(buf, pos+2) >> (lead & 63) & window & moved
		pos += 1 + moved&(length+1)
		time = (time + delta) & timeMask
		points[n] = Point{time, math.Float64frombits(prev)}
	}
	r.Pos, s.values.Prev, s.time, s.delta = pos, prev, time, delta
	return n
}

// shortDod returns the delta of delta in the top width bits of word. It is
// negative only above 2^(width-1).
func shortDod(word, width uint64) int64 {
	return int64(word-1<<(-width&63))>>(-width&63) + 1
}

// readPoint reads the value of the point that lies delta after the last one.
func (s *series) readPoint(r *bitio.Reader) Point {
	s.time = (s.time + s.delta) & s.timeMask()
	return Point{s.time, math.Float64frombits(s.values.Read(r))}
}

func (l *layout) readDod(r *bitio.Reader) int64 {
	ones := r.Prefix(widest, "time prefix")
	if ones == 0 {
		return 0
	}
	width := l.widths[ones]
	word := r.Read(uint(width), "delta of delta") << (64 - width)
	if ones == widest {
		return int64(word) >> (64 - width)
	}
	return shortDod(word, width)
}

func atEndMarker(r *bitio.Reader) bool { return r.Peek()>>(64-endMarkerBits) == endMarker }
