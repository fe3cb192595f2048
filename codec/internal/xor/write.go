package xor

import (
	"math"

	"github.com/tickproof/tickproof/codec/internal/bitio"
)

// Write appends one value.
func (s *State) Write(w *bitio.Writer, value uint64) {
	x := value ^ s.Prev
	s.Prev = value
	switch {
	case !s.Started:
		s.Started = true
		w.Write(value, 64) // XOR-FIRST
	case x == 0:
		w.Write(0, 1) // XOR-ZERO-SHORT
	case x&^s.Window == 0:
		_, length, trail := s.Shape()
		w.Write(0b10, 2) // XOR-WINDOW-REUSE
		w.Write(x>>trail, uint(length))
	default:
		s.Window = windowOf(x)
		lead, length, trail := s.Shape()
		w.Write(0b11<<11|lead<<6|length&63, headerBits) // XOR-NEW-WINDOW, XOR-LENGTH-64
		w.Write(x>>trail, uint(length))
	}
}

// WriteAll appends values.
func (s *State) WriteAll(w *bitio.Writer, values []float64) {
	for len(values) > 0 {
		s.Write(w, math.Float64bits(values[0]))
		_, length, _ := s.Shape()
		values = values[1:]
		batch := values[:w.Room(len(values), 2+length)]
		if 2+length <= bitio.WordBits {
			values = values[s.writeFitting(w, batch):]
		} else {
			values = values[s.writeFittingWide(w, batch):]
		}
	}
}

// writeFitting writes values as long as they fit the window, and returns how
// many. Whether a price moves cannot be predicted, so it does not branch on that.
func (s *State) writeFitting(w *bitio.Writer, values []float64) (n int) {
	_, length, trail := s.Shape()
	buf, tail, prev, outside := w.Buf, w.Tail, s.Prev, ^s.Window
	control, size := uint64(0b10)<<length, 2+length
	for ; n < len(values); n++ {
		x := math.Float64bits(values[n]) ^ prev
		if x&outside != 0 {
			break
		}
		prev ^= x
		code, width := control|x>>(trail&63), size
		if x == 0 {
			code, width = x, 1
		}
		tail = tail.Put(buf, code, width)
	}
	w.Tail, s.Prev = tail, prev
	return n
}

// writeFittingWide is writeFitting for a window that takes two stores.
func (s *State) writeFittingWide(w *bitio.Writer, values []float64) (n int) {
	_, length, trail := s.Shape()
	buf, tail, prev, outside := w.Buf, w.Tail, s.Prev, ^s.Window
	for ; n < len(values); n++ {
		x := math.Float64bits(values[n]) ^ prev
		if x&outside != 0 {
			break
		}
		prev ^= x
		moved := uint64(int64(x|-x) >> 63) // all ones if the value changed, otherwise 0
		x >>= trail & 63
		tail = tail.Put(buf, moved&(0b10<<((length-32)&63))|x>>32, 1+moved&(length-31))
		tail = tail.Put(buf, uint64(uint32(x)), moved&32)
	}
	w.Tail, s.Prev = tail, prev
	return n
}
