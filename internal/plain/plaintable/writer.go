package plaintable

import (
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaincolumns"
)

// writer builds a column a bit at a time.
type writer struct {
	stream []byte
	length int // in bits
	row    int // given to the choices
	choose plain.Chooser
}

func (w *writer) pick(name string, options int) int { return w.choose.Pick(name, w.row, options) }

// rotate returns the canonical one of the numbers below count, moved on by a choice.
func (w *writer) rotate(name string, canonical, count int) int {
	return (canonical + w.pick(name, count)) % count
}

// flip returns the canonical answer, or the other one by choice.
func (w *writer) flip(name string, canonical bool) bool { return canonical != (w.pick(name, 2) == 1) }

// bits writes the low count bits of value, top bit first.
func (w *writer) bits(value uint64, count int) {
	for ; count > 0; count-- {
		if w.length%8 == 0 {
			w.stream = append(w.stream, 0)
		}
		w.stream[w.length/8] |= byte(value>>(count-1)&1) << (7 - w.length%8)
		w.length++
	}
}

func (w *writer) flag(set bool) bool {
	var bit uint64
	if set {
		bit = 1
	}
	w.bits(bit, 1)
	return set
}

func (w *writer) small(value uint64) {
	w.bits(0, width(value))
	w.bits(1, 1)
	w.bits(value, width(value)-1)
}

func (w *writer) sized(value uint64) {
	count := width(value) + w.pick(ChoiceSizedWidth, 65-width(value))
	w.bits(uint64(count), 7)
	w.bits(value, count)
}

// field is bits that are yet to be written.
type field struct {
	value uint64
	count int
}

// withLength writes the total length of the fields, and then the fields.
func (w *writer) withLength(fields []field) {
	length := 0
	for _, f := range fields {
		length += f.count
	}
	w.small(uint64(length))
	for _, f := range fields {
		w.bits(f.value, f.count)
	}
}

func (w *writer) xorValues(values []uint64) {
	stream, length := plaincolumns.WriteXORValues(values, w.row, w.choose)
	for i, b := range stream {
		count := min(8, length-8*i)
		w.bits(uint64(b>>(8-count)), count)
	}
}

// appendColumn pads the column, and appends it to block after its length.
func (w *writer) appendColumn(block []byte) []byte {
	free := -w.length & 7
	w.bits(uint64(w.pick(ChoicePadding, 1<<free)), free)
	length := uint64(len(w.stream))
	size := (width(length) + 6) / 7
	for size += w.pick(ChoiceVarintLength, 11-size); size > 1; size-- {
		block, length = append(block, byte(length)|0x80), length>>7
	}
	return append(append(block, byte(length)), w.stream...)
}
