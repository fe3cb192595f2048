package randomcase

import (
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// withPacking redraws one column for codecs that pack many numbers into a word or a block.
// The first row stays as it is. If the column grows longer than the input, the last row fills up the others.
func (g *Generator) withPacking(values []byte) []byte {
	schema := g.format.Schema
	if schema.IsText() || len(values) == 0 {
		return values
	}
	column := g.Below(len(schema.Columns()))
	t, words := schema.Columns()[column].Type, []uint64{schema.Word(values, 0, column)}
	switch {
	case t == codec.Float64 || t == codec.Float32:
		words = g.packedFloats(t)
	case t.Bits == 0 || t.Float != nil: // a type from another package, whose words we do not know
		return values
	default:
		words = g.packedInts(words, t.Bits)
	}
	size, missing := schema.RowBytes(), len(words)-schema.Rows(values)
	values = slices.Concat(values, slices.Repeat(values[len(values)-size:], max(0, missing)))[:len(words)*size]
	for row, word := range words {
		schema.ClearNull(values, row, column)
		schema.SetWord(values, row, column, t.Wrap(word))
	}
	return values
}

// packedLength returns a length at the end of a word or a block, and seldom one of the long ones.
func (g *Generator) packedLength() int {
	for {
		if length := pick(g.random, edges.PackedLengths...); length <= 256 || g.oneIn(32) {
			return length + pick(g.random, -2, -1, -1, 0, 0, 1)
		}
	}
}

// packedInts adds one or two stretches to words, each of equal steps or of one bit width, and each with a break.
func (g *Generator) packedInts(words []uint64, bits int) []uint64 {
	now := words[0]
	for range pick(g.random, 1, 1, 2) {
		step, width := uint64(g.signed(pick(g.random, 0, 1, 1, 1, 1000, int64(g.bits(g.between(1, 20)))))), 0
		if g.oneIn(4) {
			width = g.between(1, bits)
			step = pick(g.random, 0, -(uint64(1) << (width - 1)))
		}
		base, stepwise := now, width == 0 || g.oneIn(2)
		words = appendEach(words, g.packedLength(), func() uint64 {
			if !stepwise {
				now = base
			}
			now += step + g.bits(width)
			return now
		})
		words = appendEach(words, pick(g.random, 0, 1, 1, 1, 3), func() uint64 {
			now += pick(g.random, 2*step, -step, 0, step+1, g.bits(g.between(1, bits)))
			return now
		})
	}
	return words
}

func (g *Generator) packedFloats(t *codec.ColumnType) (words []uint64) {
	switch g.Below(4) {
	case 0: // a window that changes on every row
		first := map[int]uint64{32: uint64(math.Float32bits(1)), 64: math.Float64bits(1)}[t.Bits]
		rows := pick(g.random, g.packedLength(), g.packedLength(), g.packedLength(), g.between(1000, 1100))
		return appendEach(nil, rows, series.Restless(g.Rand, first, t.Bits))
	case 1: // decimals, which a codec may pack as integers
		divisor := math.Pow10(g.Below(4))
		for _, mantissa := range g.packedInts([]uint64{g.bits(14)}, t.Bits*3/4) {
			words = append(words, math.Float64bits(float64(int64(mantissa))/divisor))
		}
	default: // ordinary values, with very large and very small ones among them
		w := g.newWalk()
		words = g.walk(&w, nil, g.between(2, 12))
		for range g.between(1, 3) {
			size := pick(g.random, math.Pow10(g.between(9, 23)), math.Pow10(g.between(-40, 40)), math.Inf(1))
			words[g.Below(len(words))] = math.Float64bits(size) | g.bits(1)<<63
		}
	}
	if t == codec.Float32 {
		return edges.Narrowed(words)
	}
	return words
}
