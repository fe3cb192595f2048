package plaincolumns

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
)

// writer builds a stream a field at a time.
type writer struct {
	stream []byte
	free   int // unused bits in the last byte
	row    int // given to the choices
	choose plain.Chooser
}

func newWriter(choose plain.Chooser) *writer { return &writer{row: plain.NoRow, choose: choose} }

func (w *writer) pick(name string, options int) int { return w.choose.Pick(name, w.row, options) }

// bits writes the low width bits of value, top bit first.
func (w *writer) bits(value uint64, width int) {
	for width > 0 {
		if w.free == 0 {
			w.stream, w.free = append(w.stream, 0), 8
		}
		taken := min(width, w.free)
		width, w.free = width-taken, w.free-taken
		w.stream[len(w.stream)-1] |= byte(value>>width&plain.Ones(taken)) << w.free
	}
}

func (w *writer) varint(value uint64) {
	length := max(1, (bits.Len64(value)+6)/7)
	length += w.pick(ChoiceVarintLength, 10-length+1)
	for ; length > 1; length-- {
		w.bits(0x80|value&0x7f, 8)
		value >>= 7
	}
	w.bits(value, 8)
}

// blockHeader writes a count and a block size, and returns the rows to a block.
func (w *writer) blockHeader(count int, block uint64) (int, error) {
	if block == 0 {
		return 0, codecerr.Refused("BLOCK-SIZE-REFUSE", -1, "the block size is 0")
	}
	w.varint(uint64(count))
	w.varint(block)
	return int(max(1, min(block, uint64(count)))), nil
}

func (w *writer) finish() []byte {
	w.row = plain.NoRow
	w.bits(uint64(w.pick(ChoicePadding, 1<<w.free)), w.free)
	return w.stream
}

// wireWords splits values, whose rows have that many columns, into words.
func wireWords(values []byte, columns int) ([]uint64, error) {
	if len(values)%(8*columns) != 0 {
		return nil, fmt.Errorf("%d bytes are not whole rows of %d bytes", len(values), 8*columns)
	}
	words := make([]uint64, len(values)/8)
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(values[8*i:])
	}
	return words, nil
}
