package layout

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/tickproof/tickproof/internal/plain"
)

// Bits is a run of '0' and '1' in stream order.
type Bits string

// Unpack returns the bits of a stream.
func (o BitOrder) Unpack(stream []byte) Bits {
	text := make([]byte, 0, 8*len(stream))
	for _, b := range o.HighFirst(stream) {
		for shift := 7; shift >= 0; shift-- {
			text = append(text, '0'+b>>shift&1)
		}
	}
	return Bits(text)
}

// Pack returns the stream that has these bits, and then zeros.
func (o BitOrder) Pack(run Bits) []byte {
	w := bitWriter{order: o}
	w.run(run)
	return w.bytes()
}

// HighFirst turns a stream in this order into one whose bytes fill from the top, or back.
// Readers and writers work on that form, so that only numbers depend on the order.
func (o BitOrder) HighFirst(stream []byte) []byte {
	if o != LowBitFirst {
		return stream
	}
	turned := make([]byte, len(stream))
	for i, b := range stream {
		turned[i] = bits.Reverse8(b)
	}
	return turned
}

// arrange turns a number into its bits in stream order, or back.
func (o BitOrder) arrange(number uint64, width int) uint64 {
	if o == LowBitFirst {
		return bits.Reverse64(number) >> (64 - width)
	}
	return number & plain.Ones(width)
}

// parseBits takes out the spaces that people put between groups of bits.
func parseBits(text string) (run Bits, ok bool) {
	text = strings.ReplaceAll(text, " ", "")
	return Bits(text), text != "" && strings.Trim(text, "01") == ""
}

// word returns at most 64 bits as a number whose top bit is the first.
func (b Bits) word() (word uint64) {
	for i := range len(b) {
		word = word<<1 | uint64(b[i]&1)
	}
	return word
}

// bitWriter collects bits a word at a time.
type bitWriter struct {
	order  BitOrder
	words  []byte
	held   uint64 // the bits after words, at the top
	count  int    // how many are held
	newest int    // the width of the newest field
}

// code writes bits that are in stream order already.
func (w *bitWriter) code(value uint64, width int) {
	top := value << (64 - width)
	w.held |= top >> w.count
	if w.count += width; w.count >= 64 {
		w.words = binary.BigEndian.AppendUint64(w.words, w.held)
		w.count -= 64
		w.held = top << (width - w.count)
	}
	w.newest = width
}

func (w *bitWriter) number(value uint64, width int) { w.code(w.order.arrange(value, width), width) }

func (w *bitWriter) run(run Bits) {
	for i := range len(run) {
		w.code(uint64(run[i]&1), 1)
	}
	w.newest = len(run)
}

func (w *bitWriter) offset() int { return 8*len(w.words) + w.count }

func (w *bitWriter) bytes() []byte {
	return w.order.HighFirst(binary.BigEndian.AppendUint64(w.words, w.held)[:(w.offset()+7)/8])
}

func (w *bitWriter) text() Bits { return w.order.Unpack(w.bytes())[:w.offset()] }

func signExtend(field uint64, width int) int64 { return int64(field<<(64-width)) >> (64 - width) }
