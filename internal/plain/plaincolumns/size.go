package plaincolumns

import (
	"math"
	"slices"

	"github.com/tickproof/tickproof/internal/plain"
)

// ReadSize is the plain reader of tickpack-size.
func ReadSize(stream []byte, options plain.Options) *plain.Reading {
	r := newReader(stream, options)
	r.readCount()
	block := r.readBlockSize()
	for r.Row = 0; r.Row < r.count && r.OK(); {
		r.sizeBlock(min(block, r.count-r.Row))
	}
	r.Row = plain.NoRow
	if left := r.Left(); left > 0 {
		r.Skip("trailing bytes", left, "SIZE-TRAILING")
		r.Means("%d after the end", left/8)
		r.Invalid("SIZE-TRAILING", "the stream goes on for %d bits after its last value", left)
	}
	return r.Finish()
}

func (r *reader) sizeBlock(rows int) {
	minimum := r.signed(r.varint("minimum", "SIZE-MINIMUM", "SIZE-MINIMUM-LEAST"))
	r.Means("%d", minimum)
	r.AlsoIf(r.Row > 0, "BLOCK-SPLIT")
	r.AlsoIf(!plain.Fits32(minimum), "SIZE-BEYOND-32")
	for end := r.Row + rows; r.Row < end && r.OK(); {
		offset := r.varint("offset", "SIZE-OFFSET", "")
		value := minimum + int64(offset)
		if r.Describing() {
			r.Means("%d: value %d", offset, value)
		}
		r.AlsoIf(!plain.Fits32(value) || offset > math.MaxInt32, "SIZE-BEYOND-32")
		r.RefineIf(offset > math.MaxInt64 || value < minimum, "SIZE-WRAP")
		r.emit(uint64(value))
	}
}

// WriteSize is the plain writer of tickpack-size.
func WriteSize(values []byte, block uint64, choose plain.Chooser) ([]byte, error) {
	words, err := wireWords(values, 1)
	if err != nil {
		return nil, err
	}
	w := newWriter(choose)
	rows, err := w.blockHeader(len(words), block)
	if err != nil {
		return nil, err
	}
	w.row = 0
	for sizes := range slices.Chunk(words, rows) {
		minimum := int64(math.MaxInt64)
		for _, size := range sizes {
			minimum = min(minimum, int64(size))
		}
		minimum -= int64(lowerings[w.pick(ChoiceSizeMinimum, len(lowerings))])
		w.varint(plain.Zigzag(minimum))
		for _, size := range sizes {
			w.varint(size - uint64(minimum))
			w.row++
		}
	}
	return w.finish(), nil
}
