package bitio

import (
	"encoding/binary"
	"fmt"
)

// Condition is why a reading ended early.
type Condition uint8

// The conditions.
const (
	Cut     Condition = iota // the stream ends inside a field
	Invalid                  // a field breaks a rule
	TooMany                  // a count is above the caller's limit
)

// Fault is the first rule that a stream breaks.
type Fault struct {
	Condition Condition
	Rule      string
	Bit       uint64 // where the field starts
	Detail    string
}

// Reader reads a stream field by field. It keeps its first fault, and every
// read after that gives zero.
type Reader struct {
	Buf   []byte
	Pos   uint64 // the next bit
	Fault *Fault
}

// NewReader starts at the stream's first bit.
func NewReader(stream []byte) Reader { return Reader{Buf: stream} }

// OK reports whether no rule has been broken.
func (r *Reader) OK() bool { return r.Fault == nil }

// Fail ends the reading, unless it has ended already.
func (r *Reader) Fail(condition Condition, rule string, bit uint64, format string, args ...any) {
	if r.OK() {
		*r = Reader{Fault: &Fault{condition, rule, bit, fmt.Sprintf(format, args...)}}
	}
}

// Invalid ends the reading: the field of width bits that was just read breaks rule.
func (r *Reader) Invalid(rule string, width uint, format string, args ...any) {
	r.Fail(Invalid, rule, r.Pos-uint64(width), format, args...)
}

// Left returns the number of unread bits.
func (r *Reader) Left() uint64 { return uint64(len(r.Buf))*8 - r.Pos }

// Peek returns the next 64 bits, with zeros past the end.
func (r *Reader) Peek() uint64 { return Peek(r.Buf, r.Pos) }

// Read returns a field of at most 64 bits. Name is for the error message.
func (r *Reader) Read(width uint, name string) uint64 {
	if uint64(width) > r.Left() {
		r.cut(width, name)
		return 0
	}
	value := r.Peek() >> (64 - width)
	r.Pos += uint64(width)
	return value
}

func (r *Reader) cut(width uint, name string) {
	if r.OK() {
		r.Fail(Cut, "STREAM-CUT", r.Pos, "%s needs %d bits and %d are left", name, width, r.Left())
	}
}

// Prefix reads a run of ones and returns its length. The run ends with a zero,
// or without one when it is longest ones long.
func (r *Reader) Prefix(longest uint, name string) uint {
	ones := uint(0)
	for next := r.Peek(); ones < longest && next>>63 == 1; next <<= 1 {
		ones++
	}
	if r.Read(min(ones+1, longest), name); !r.OK() {
		return 0
	}
	return ones
}

// Varint reads an unsigned LEB128 number at a byte boundary.
func (r *Reader) Varint(name string) uint64 {
	rest := r.Buf[r.Pos>>3:]
	value, size := binary.Uvarint(rest)
	switch {
	case size > 0:
		r.Pos += uint64(size) * 8
		return value
	case len(rest) >= binary.MaxVarintLen64:
		r.Fail(Invalid, "VARINT-OVERFLOW", r.Pos, "%s does not fit in 64 bits", name)
	default:
		r.cut(uint(len(rest)+1)*8, name)
	}
	return 0
}

// Affordable returns how many of count values the rest of the stream could hold
// at cost bits each, plus one for the value on which a cut stream fails. It
// keeps a decoder from allocating memory for a count that the stream cannot hold.
func (r *Reader) Affordable(count int, cost uint64) int {
	return int(min(uint64(count), r.Left()/cost+1))
}
