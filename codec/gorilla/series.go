package gorilla

import (
	"math"

	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/xor"
)

// maxCommonBits is the size of the longest point that writeCommon takes.
const maxCommonBits = widestPrefixBits + 64 + 2 + 64

// series is the state between two points of a block.
type series struct {
	*layout
	time, delta int64 // the previous point's time, and its distance from the time before
	values      xor.State
	rows        int // how many have been written or read
}

// inHead reports whether the next point comes before the first delta of delta.
func (s *series) inHead() bool { return s.rows == 0 || s.chunk && s.rows == 1 }

// writePoints continues the series with points and returns how many it wrote, as writeAll does.
// The caller has checked a block's first time with checkFirstTime.
func (s *series) writePoints(w *bitio.Writer, points []Point) (n int) {
	for ; n < len(points) && s.inHead(); n++ {
		s.writeHead(w, points[n])
	}
	rest := s.writeAll(w, points[n:])
	s.rows += rest
	return n + rest
}

func (s *series) writeHead(w *bitio.Writer, p Point) {
	s.time, s.delta = p.Time, p.Time-s.time
	switch {
	case !s.chunk:
		w.Write(uint64(s.delta), firstDeltaBits) // GORILLA-FIRST-DELTA
	case s.rows == 0:
		w.Varint(bitio.Zigzag(s.time)) // PROM-FIRST-TIME
	default:
		w.Varint(uint64(s.delta)) // PROM-SECOND-TIME
	}
	s.values.Write(w, math.Float64bits(p.Value))
	s.rows++
}

// writeAll appends points and returns how many. It stops before a point whose
// delta of delta is too wide for the layout.
func (s *series) writeAll(w *bitio.Writer, points []Point) (n int) {
	for n < len(points) && s.writeDod(w, points[n].Time-s.time-s.delta) {
		s.time, s.delta = points[n].Time, points[n].Time-s.time
		s.values.Write(w, math.Float64bits(points[n].Value))
		n++
		n += s.writeCommon(w, points[n:][:w.Room(len(points)-n, maxCommonBits)])
	}
	return n
}

// writeCommon is the fast loop. It writes points as long as the value fits the window and the
// delta of delta fits a bucket without wrapping, and returns how many. Whether a value changes
// is unpredictable, so it selects the value's bits with a mask instead of a branch.
func (s *series) writeCommon(w *bitio.Writer, points []Point) (n int) {
	_, length, trail := s.values.Shape()
	buf, tail, outside := w.Buf, w.Tail, ^s.values.Window
	for ; n < len(points); n++ {
		p := &points[n]
		x := math.Float64bits(p.Value) ^ s.values.Prev
		if x&outside != 0 {
			break
		}
		timeBits := uint64(0)
		if dod := p.Time - s.time - s.delta; dod == 0 {
			timeBits = 1 // DOD-ZERO: this one bit is written together with the value
		} else if s.short[2].misses(dod) == 0 {
			b := s.shortFor(dod)
			tail = tail.Put(buf, b.prefix|uint64(dod)&b.mask, b.size)
		} else if s.widest == 64 {
			tail = tail.Put(buf, widestPrefix<<32|uint64(dod)>>32, widestPrefixBits+32).
				Put(buf, uint64(uint32(dod)), 32)
		} else if dod == int64(int32(dod)) {
			tail = tail.Put(buf, widestPrefix<<32|uint64(uint32(dod)), widestPrefixBits+32)
		} else {
			break
		}
		s.time, s.delta, s.values.Prev = p.Time, p.Time-s.time, math.Float64bits(p.Value)
		moved := uint64(int64(x|-x) >> 63) // all ones if the value changed, otherwise 0
		x >>= trail & 63
		if 3+length <= bitio.WordBits {
			tail = tail.Put(buf, moved&(0b10<<(length&63))|x, timeBits+1+moved&(length+1))
		} else {
			tail = tail.Put(buf, moved&(0b10<<((length-32)&63))|x>>32, timeBits+1+moved&(length-31))
			tail = tail.Put(buf, uint64(uint32(x)), moved&32)
		}
	}
	w.Tail = tail
	return n
}

// readHead is the inverse of writeHead.
func (s *series) readHead(r *bitio.Reader) Point {
	switch {
	case !s.chunk:
		s.delta = int64(r.Read(firstDeltaBits, "first delta"))
	case s.rows == 0:
		s.time = bitio.Unzigzag(r.Varint("first time"))
	default:
		s.delta = int64(r.Varint("first delta"))
	}
	s.rows++
	return s.readPoint(r)
}

// readAll fills points and returns how many. It stops at the reader's first
// error, and before an end marker.
func (s *series) readAll(r *bitio.Reader, points []Point) (n int) {
	for n < len(points) && r.OK() && (!s.marksEnd || !atEndMarker(r)) {
		s.delta += s.readDod(r)
		points[n] = s.readPoint(r)
		n++
		n += s.readCommon(r, points[n:])
	}
	return n
}

// readCommon is the inverse of writeCommon. It leaves new windows, the end marker
// and the last bytes of the stream to readAll, which checks every field.
func (s *series) readCommon(r *bitio.Reader, points []Point) (n int) {
	lead, length, _ := s.values.Shape()
	buf, pos, end := r.Buf, r.Pos, bitio.SafeEnd(r.Buf)
	uncommon := uint64(0b11) << 62 // a word from here up begins with the code for a new window
	if length == 0 {
		uncommon = 0b10 << 62 // XOR-NO-WINDOW
	}
	for ; n < len(points) && pos < end; n++ {
		word, dod, valueAt := bitio.Load(buf, pos), int64(0), pos+1
		if int64(word) >= 0 { // DOD-ZERO
			word <<= 1
		} else if word>>60 != widestPrefix {
			b := s.shortAt(word)
			dod, valueAt, word = b.value(word>>(-b.size&63)), pos+b.size, word<<(b.size&63)
		} else if word>>(64-endMarkerBits) != endMarker || !s.marksEnd {
			dod = int64(bitio.Load64(buf, pos+widestPrefixBits)) >> (-s.widest & 63)
			valueAt = pos + widestPrefixBits + s.widest
			word = bitio.Load(buf, valueAt)
		} else {
			break
		}
		if word >= uncommon {
			break
		}
		moved := uint64(int64(word) >> 63) // all ones for the control bits 10, and 0 for a repeat
		pos = valueAt + 1 + moved&(length+1)
		s.values.Prev ^= bitio.Load64(buf, valueAt+2) >> (lead & 63) & s.values.Window & moved
		s.delta += dod
		s.time = (s.time + s.delta) & s.timeMask
		points[n] = Point{s.time, math.Float64frombits(s.values.Prev)}
	}
	r.Pos = pos
	return n
}

// readPoint reads the value of the point that lies delta after the last one.
func (s *series) readPoint(r *bitio.Reader) Point {
	s.time = (s.time + s.delta) & s.timeMask
	return Point{s.time, math.Float64frombits(s.values.Read(r))}
}
