package columncases

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/words"
)

var sizeRules = []string{"SIZE-WRAP", "VARINT-TEN-BYTES", "SIZE-BEYOND-32", "ZIGZAG-NEGATIVE"}

func (h builder) sizes() {
	add := func(family, name, note, rule string, sizes ...int64) {
		h.Case(family, name, note, rule).Likely(sizeRules...).Canonical(words.Wire(sizes))
	}
	add("examples", "four-sizes", "The example of tickpack's README.", "SIZE-OFFSET", 100, 200, 100, 37)
	for _, n := range edges.Around(edges.UpTo(63)...) {
		const note = "A varint of one length, or a zigzag at one end, is wrong."
		add("minimums", edges.Signed(n), note, "SIZE-MINIMUM", n, n+min(3, math.MaxInt64-max(n, 0)), n)
		if n > 0 {
			add("offsets", fmt.Sprint(n), note, "SIZE-OFFSET", 0, n, 1, n)
		}
	}
	for _, e := range edges.OddTimes(start) {
		add("odd-values", e.Name, "A size is held in 32 bits, in a float or without its sign, or an offset does not wrap.", "SIZE-OFFSET", e.Values...)
	}
	add("odd-values", "offset-2-to-the-63", "An offset is signed.", "SIZE-OFFSET", -1, math.MaxInt64, 0)
	add("odd-values", "minimum-among-signs", "The minimum is found without signs.", "SIZE-MINIMUM-LEAST", 5, -3, 7, -4, 0)

	for row := range 34 {
		sizes := edges.Repeat[int64](300, 34)
		sizes[row] = 7
		add("least", fmt.Sprintf("at-row-%d", row), "The search for the minimum misses a row.", "SIZE-MINIMUM-LEAST", sizes...)
	}
	b := h.Family("least")
	for _, row := range []int{0, 1, 1022, 1023, 1024, 1025, 2047, 2048} {
		for _, odd := range []int64{1, -5, 1 << 40, math.MinInt64} {
			values := b.Series("size-ints", 1, 2*defaultBlock+1)
			copy(values[8*row:], words.Wire([]int64{odd}))
			const note = "A block's minimum takes in a row of its neighbour, or is carried over."
			b.Case(fmt.Sprintf("block-boundary/%s-at-row-%d", edges.Signed(odd), row), note, "SIZE-MINIMUM-LEAST", "BLOCK-SPLIT").Canonical(values)
		}
	}

	// Varints are whole bytes, so sixteen places cover a word and a vector.
	for length := 2; length <= 10; length++ {
		for before := range 17 {
			const note = "A varint is lost only where it straddles a word in one way, or near the end of the stream."
			least := int64(0)
			if length == 10 {
				least = -1 << 62
			}
			wide := least + int64(uint64(0xd5aaaaaaaaaaaaab)>>(64-min(64, 7*length)))
			if length == 10 {
				wide = 1<<62 + 0x2aaaaaaaaaaaaab
			}
			sizes := append(edges.Repeat(least, before+1), wide)
			name := fmt.Sprintf("%d-bytes/after-%d", length, before+1)
			add("alignments", name+"/last", note, "VARINT-GROUPS", sizes...)
			add("alignments", name+"/middle", note, "VARINT-GROUPS", slices.Concat(sizes, []int64{wide, least + 1}, edges.Repeat(least+127, 16))...)
		}
	}
}

// sizeStream spells one block.
func sizeStream(minimum cases.Bits, offsets ...cases.Bits) []byte {
	bits := cases.Varint(uint64(len(offsets))) + cases.Varint(defaultBlock) + minimum
	for _, offset := range offsets {
		bits += offset
	}
	return bits.Bytes()
}

func (h builder) sizeVarints() {
	hundred, zero := cases.Varint(plain.Zigzag(100)), cases.Varint(0)
	h.varintSpellings("minimum", plain.Zigzag(100), words.Wire([]int64{100, 105}), func(v cases.Bits) []byte { return sizeStream(v, zero, cases.Varint(5)) })
	h.varintSpellings("first-offset", 5, words.Wire([]int64{105, 100}), func(v cases.Bits) []byte { return sizeStream(hundred, v, zero) })
	h.varintSpellings("last-offset", 5, words.Wire([]int64{100, 105}), func(v cases.Bits) []byte { return sizeStream(hundred, zero, v) })
	many := edges.Repeat[int64](100, 30)
	h.varintSpellings("offset-in-a-long-block", 5, words.Wire(slices.Concat(many, []int64{105}, many)), func(v cases.Bits) []byte {
		return sizeStream(hundred, slices.Concat(edges.Repeat(zero, 30), []cases.Bits{v}, edges.Repeat(zero, 30))...)
	})

	sizes := []int64{100, 200, 100, 37}
	for _, minimum := range []int64{36, 0, -1, -1 << 32, math.MinInt64, 38, 1000, math.MaxInt64} {
		var offsets []cases.Bits
		for _, s := range sizes {
			offsets = append(offsets, cases.Varint(uint64(s-minimum)))
		}
		const note = "A decoder counts on the minimum being the least value, or on a sum not wrapping."
		h.Case("loose-minimums", edges.Signed(minimum), note, "SIZE-MINIMUM").Likely(sizeRules...).
			Accept(sizeStream(cases.Varint(plain.Zigzag(minimum)), offsets...), words.Wire(sizes))
	}
	h.cut("wide", words.Wire([]int64{math.MinInt64, math.MaxInt64, 0}), nil, nil)
	h.cut("one-row-blocks", words.Wire([]int64{0, 0, 300, 0}), codec.Params{}.With(codec.ParamBlock, 1), nil)
}
