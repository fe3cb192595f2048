// Package bitio reads and writes bit streams a word at a time. Bits fill a byte
// from its top, and the last byte is padded with zeros.
package bitio

import (
	"encoding/binary"
	"slices"
)

// WordBits is the most bits that one load or store holds at every alignment.
const WordBits = 57

// Tail is the end of a stream that is being written. It is small enough for an
// inner loop to keep in registers.
type Tail struct {
	Recent uint64 // the newest bits, at the bottom
	Pos    uint64 // the next bit
}

// Put writes value, which must fit in width bits, at most [WordBits]. It stores
// eight bytes, so buf needs the room that [Writer.Room] promises.
func (t Tail) Put(buf []byte, value, width uint64) Tail {
	recent := t.Recent<<(width&63) | value
	at := t.Pos >> 3
	binary.BigEndian.PutUint64(buf[at:at+8:at+8], recent<<(-(t.Pos&7+width)&63))
	return Tail{recent, t.Pos + width}
}

// Writer appends bits to a byte slice. It allocates only for bits that do not
// fit in the slice's capacity.
type Writer struct {
	Buf  []byte // at its full capacity
	Tail Tail
}

// NewWriter returns a writer that appends to dst.
func NewWriter(dst []byte) Writer {
	return Writer{dst[:cap(dst)], Tail{Pos: uint64(len(dst)) * 8}}
}

// Room returns how many of count values, of at most width bits each, can go
// into Buf through [Tail.Put]. At 0, [Writer.Write] still works, and grows Buf.
func (w *Writer) Room(count int, width uint64) int {
	free := uint64(max(int64(len(w.Buf)-8)*8-int64(w.Tail.Pos), 0))
	if uint64(count)*width <= free {
		return count
	}
	return int(free / width)
}

// Write appends value, which must fit in width bits. Width is at most 64.
func (w *Writer) Write(value uint64, width uint) {
	switch {
	case width > WordBits:
		w.Write(value>>32, width-32)
		w.Write(uint64(uint32(value)), 32)
	case w.Tail.Pos>>3+8 <= uint64(len(w.Buf)):
		w.Tail = w.Tail.Put(w.Buf, value, uint64(width))
	default:
		w.writeNearEnd(value, uint64(width))
	}
}

// writeNearEnd is Write where Buf has no room for an eight-byte store.
func (w *Writer) writeNearEnd(value, width uint64) {
	var word [8]byte
	at := w.Tail.Pos >> 3
	after := Tail{w.Tail.Recent, w.Tail.Pos & 7}.Put(word[:], value, width)
	w.Tail = Tail{after.Recent, w.Tail.Pos + width}
	if (w.Tail.Pos+7)>>3 > uint64(len(w.Buf)) {
		w.Buf = slices.Grow(w.Buf, max(len(w.Buf), 64))
		w.Buf = w.Buf[:cap(w.Buf)]
	}
	copy(w.Buf[at:], word[:])
}

// Varint appends value as unsigned LEB128.
func (w *Writer) Varint(value uint64) {
	for ; value >= 0x80; value >>= 7 {
		w.Write(value&0x7f|0x80, 8)
	}
	w.Write(value, 8)
}

// Finish returns the extended slice.
func (w *Writer) Finish() []byte { return w.Buf[:(w.Tail.Pos+7)>>3] }

// Zigzag maps 0, -1, 1 to 0, 1, 2.
func Zigzag(v int64) uint64 { return uint64(v<<1 ^ v>>63) }

// Unzigzag is the inverse of [Zigzag].
func Unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }
