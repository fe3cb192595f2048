// Package bitio reads and writes bit streams a word at a time. Bits fill a byte
// from its top, and the last byte is padded with zeros.
package bitio

import "encoding/binary"

// Writer appends bits to a byte slice.
type Writer struct {
	buf     []byte
	pending uint64 // bits not yet in buf, at the top; the rest is zero
	used    uint   // how many, below 64
}

// NewWriter returns a writer that appends to dst.
func NewWriter(dst []byte) Writer { return Writer{buf: dst} }

// Write appends value, which must fit in width bits. Width is at most 64.
func (w *Writer) Write(value uint64, width uint) {
	value <<= (64 - width) & 63
	w.pending |= value >> (w.used & 63)
	if w.used += width; w.used >= 64 {
		w.buf = binary.BigEndian.AppendUint64(w.buf, w.pending)
		w.used -= 64
		w.pending = value << (width - w.used)
	}
}

// Varint appends value as unsigned LEB128.
func (w *Writer) Varint(value uint64) {
	for ; value >= 0x80; value >>= 7 {
		w.Write(value&0x7f|0x80, 8)
	}
	w.Write(value, 8)
}

// Len returns the number of bits so far, those of dst included.
func (w *Writer) Len() int64 { return int64(len(w.buf))*8 + int64(w.used) }

// Finish pads the last byte and returns the extended slice.
func (w *Writer) Finish() []byte {
	w.used = (w.used + 7) &^ 7
	w.flushBytes()
	return w.buf
}

func (w *Writer) flushBytes() {
	for ; w.used >= 8; w.used -= 8 {
		w.buf = append(w.buf, byte(w.pending>>56))
		w.pending <<= 8
	}
}

// Zigzag maps 0, -1, 1 to 0, 1, 2.
func Zigzag(v int64) uint64 { return uint64(v<<1 ^ v>>63) }

// Unzigzag is the inverse of [Zigzag].
func Unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }
