package bitio

import (
	"encoding/binary"

	"github.com/tickproof/tickproof/codec/codecerr"
)

// Reader reads a stream field by field. The first error sticks: after it, every
// read gives zero.
type Reader struct {
	Buf []byte
	Pos uint64 // the next bit
	err *codecerr.Error
}

// NewReader starts at the stream's first bit.
func NewReader(stream []byte) Reader { return Reader{Buf: stream} }

// OK reports whether no rule has been broken.
func (r *Reader) OK() bool { return r.err == nil }

// Err returns the first error.
func (r *Reader) Err() error {
	if r.err == nil {
		return nil
	}
	return r.err
}

// Fail ends the reading with err, unless it has ended already.
func (r *Reader) Fail(err *codecerr.Error) {
	if r.err == nil {
		r.err, r.Buf, r.Pos = err, nil, 0
	}
}

// Invalid ends the reading: the field of width bits that was just read breaks rule.
func (r *Reader) Invalid(rule string, width uint, format string, args ...any) {
	if r.err == nil {
		r.Fail(codecerr.Corrupt(rule, int64(r.Pos)-int64(width), format, args...))
	}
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
	if r.err == nil {
		r.Fail(codecerr.Truncated("STREAM-CUT", int64(r.Pos), "%s needs %d bits and %d are left", name, width, r.Left()))
	}
}

// Prefix reads a run of ones and returns its length. The run ends with a zero,
// or without one when it is longest ones long.
func (r *Reader) Prefix(longest uint, name string) uint {
	ones := uint(0)
	for next := r.Peek(); ones < longest && next>>63 == 1; next <<= 1 {
		ones++
	}
	if r.Read(min(ones+1, longest), name); r.err != nil {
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
		r.Fail(codecerr.Corrupt("VARINT-OVERFLOW", int64(r.Pos), "%s does not fit in 64 bits", name))
	default:
		r.cut(uint(len(rest)+1)*8, name)
	}
	return 0
}

// Count reads the varint that says how many values follow, and holds it to limit.
func (r *Reader) Count(limit int) int {
	at := r.Pos
	return r.Limit(r.Varint("count"), limit, at)
}

// Limit returns count, or fails at the given bit if it is above limit. A limit
// of 0 or less means [codecerr.DefaultLimit].
func (r *Reader) Limit(count uint64, limit int, at uint64) int {
	if limit <= 0 {
		limit = codecerr.DefaultLimit
	}
	if count > uint64(limit) {
		r.Fail(codecerr.Limit("STREAM-LIMIT", int64(at), "%d values are more than the limit of %d", count, limit))
		return 0
	}
	return int(count)
}

// Affordable returns how many of count values the rest of the stream could hold
// at cost bits each, plus one for the value on which a cut stream fails. It
// keeps a decoder from allocating on a header's word alone.
func (r *Reader) Affordable(count int, cost uint64) int {
	return int(min(uint64(count), r.Left()/cost+1))
}

// End skips the padding, fails with rule if whole bytes are left, and returns
// the first error.
func (r *Reader) End(rule string) error {
	if extra := r.Left() / 8; extra > 0 {
		r.Fail(codecerr.Corrupt(rule, int64(r.Pos+7)&^7, "the stream ends %d byte(s) before its input does", extra))
	}
	return r.Err()
}
