package tableblock

import (
	"math/bits"

	"github.com/tickproof/tickproof/codec/internal/bitio"
)

// writeSmall follows TABLE-SMALL: the width in unary, then the bits below the top one.
func writeSmall(w *bitio.Writer, value uint64) {
	width := uint(bits.Len64(value))
	w.Write(0, width)
	w.Write(max(value, 1), max(width, 1))
}

func readSmall(r *bitio.Reader, name string) uint64 {
	if r.Pos/8+8 <= uint64(len(r.Buf)) { // a table has hundreds of these numbers, and nearly all go this way
		next := bitio.Load(r.Buf, r.Pos)
		if width := uint64(bits.LeadingZeros64(next | 1)); 2*width <= 56 {
			r.Pos += max(2*width, 1)
			return next >> 1 >> ((63 - 2*width) & 63)
		}
	}
	width := uint(bits.LeadingZeros64(r.Peek()))
	r.Read(width, name)
	value := r.Read(max(width, 1), name) & (1<<width - 1)
	if width == 64 && value>>63 == 0 {
		r.Invalid("TABLE-NUMBER-WIDTH", 128, "%s is wider than 64 bits", name)
		return 0
	}
	return value
}

// writeSized writes a number's width and then the number (TABLE-SIZED).
func writeSized(w *bitio.Writer, value uint64) {
	width := uint(bits.Len64(value))
	w.Write(uint64(width), sizedWidthBits)
	w.Write(value, width)
}

func readSized(r *bitio.Reader, name string) uint64 {
	width := uint(r.Read(sizedWidthBits, name))
	if width > 64 {
		r.Invalid("TABLE-NUMBER-WIDTH", sizedWidthBits, "%s is %d bits wide", name, width)
		return 0
	}
	return r.Read(width, name)
}

func writeFlag(w *bitio.Writer, set bool) {
	if set {
		w.Write(1, 1)
	} else {
		w.Write(0, 1)
	}
}

// writeBits appends the bits of code from bit start on.
func writeBits(w *bitio.Writer, code []byte, start uint64) {
	const chunk = 56
	end := uint64(len(code)) * 8
	for ; start+64 <= end; start += chunk {
		w.Write(bitio.Load(code, start)>>(64-chunk), chunk)
	}
	rest := uint(end - start)
	w.Write(bitio.Peek(code, start)>>(64-rest), rest)
}

// skipBits reads a length and passes over that many bits. It returns where they start and end.
func skipBits(r *bitio.Reader, name string) (start, end uint64) {
	length := readSmall(r, name)
	if length > r.Left() {
		r.Fail(bitio.Cut, "STREAM-CUT", r.Pos, "%s is %d bits and %d are left", name, length, r.Left())
		return 0, 0
	}
	r.Pos += length
	return r.Pos - length, r.Pos
}
