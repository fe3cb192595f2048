package columncases

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/words"
)

// blockBoundaries puts one odd value on either side of the end of a default block.
func (h builder) blockBoundaries() {
	b := h.Family("block-boundary")
	odd := append(edges.Specials(),
		edges.Special{Name: "one-ulp-off", Bits: offGrid, Rule: "PRICE-GRID-EXACT"},
		edges.Special{Name: "finer", Bits: edges.Decimal(101305, 3), Rule: "PRICE-SCALE-SMALLEST"},
		edges.Special{Name: "far-away", Bits: edges.Decimal(1<<40, 2), Rule: "PRICE-MANTISSA-BEYOND-32"},
	)
	for i, s := range odd {
		rows := []int{1023, 1024}
		if i >= len(edges.Specials()) || s.Name == "negative-zero" {
			rows = []int{0, 1, 511, 1020, 1021, 1022, 1023, 1024, 1025, 1039}
		}
		for _, row := range rows {
			values := b.Series("walk-floats", 1, defaultBlock+16)
			copy(values[8*row:], words.Wire([]uint64{s.Bits}))
			const note = "One value decides its own block's path or scale, and no other's."
			b.Case(fmt.Sprintf("%s/at-row-%d", s.Name, row), note, "BLOCK-SPLIT").Likely(s.Rule).Canonical(values)
		}
	}

	draft := func(suffix string) cases.Draft {
		return b.Case("length-64"+suffix, "A block begins at any bit, with the value and the window of the one before.", "PRICE-XOR-CONTINUES", "XOR-LENGTH-64")
	}
	h.sweep(draft, nil, func(pad int) ([]byte, int) {
		chain := edges.NewChain(offGrid, 1).Window(0, 1+pad%64).Repeat(defaultBlock-2).Window(0, 64).Window(0, 64).Repeat(1)
		return h.Floats(chain.Values), defaultBlock
	})
}

// carriedState covers the XOR state that passes from block to block.
func (h builder) carriedState() {
	const note = "After a grid block, the XOR state is what encoding all its values would have left."
	for _, block := range []int{16, defaultBlock} {
		// fill repeats a block's first value until it is full.
		fill := func(values ...uint64) []uint64 { return append(edges.Repeat(values[0], block-len(values)), values...) }
		busy := func(first int64, moves ...int64) []uint64 { return fill(edges.Walk(2, first, moves...)...) }
		walk := busy(10130, 1, -2, 1, 3, -1, 2)
		opened := fill(edges.NewChain(offGrid, 1).Window(5, 50).Values...)
		for _, before := range []struct {
			name   string
			blocks [][]uint64
		}{
			{"grid", [][]uint64{walk}},
			{"flat-grid", [][]uint64{busy(10130)}},
			{"grid-of-quarters", [][]uint64{busy(450025, 25, 25, -50, 75, 25, -25, 25, 25)}},
			{"grid-with-an-early-wide-window", [][]uint64{busy(12799, 2, 24, 25, 25, 25, 25, 25)}},
			{"grid-whose-window-moves", [][]uint64{busy(12700, 100, 25, 25, 25, 25, 25, 1, -1, 25)}},
			{"grid-through-zero", [][]uint64{busy(-1, 1, 1, 1, 1, 1)}},
			{"two-grids", [][]uint64{busy(12799, 2, 1, 1), busy(12900, 25, 25, 25, 25)}},
			{"grid-then-flat-grid", [][]uint64{walk, busy(10134)}},
			{"flat-grids-at-two-levels", [][]uint64{busy(10130), busy(20177)}},
			{"four-grids", [][]uint64{walk, busy(-5, 9, 1), walk, busy(10200, 25, 25, 25)}},
			{"xor", [][]uint64{opened}},
			{"xor-then-grid", [][]uint64{opened, walk}},
			{"xor-then-flat-grid", [][]uint64{opened, busy(10130)}},
			{"grid-xor-grid", [][]uint64{walk, opened, walk}},
			{"grid-then-xor-that-is-shorter", [][]uint64{busy(10000), fill(edges.Bits(100, 1e15, 100)...)}},
		} {
			values := slices.Concat(before.blocks...)
			var state xorCoder
			state.advance(values)
			add := func(name, rule string, next func(*edges.Chain) *edges.Chain) {
				// The last XOR keeps the block off every grid.
				chain := next(edges.NewChain(state.previous, 1)).XOR(1, 1<<62)
				d := h.Case("carried-state", fmt.Sprintf("block-%d/%s/%s", block, before.name, name), note).Likely(rule, "PRICE-XOR-CONTINUES", "PRICE-GRID-LAST-VALUE")
				if block != defaultBlock {
					d = d.With(codec.ParamBlock, int64(block))
				}
				d.Canonical(h.Floats(slices.Concat(values, chain.Values[1:])))
			}
			lead, length := state.lead, state.length
			if length == 0 {
				lead, length = 20, 9
			}
			add("repeats-the-last-value", "PRICE-GRID-LAST-VALUE", func(c *edges.Chain) *edges.Chain { return c.Repeat(1).Window(lead, 1) })
			add("fills-the-window", "PRICE-GRID-WINDOW", func(c *edges.Chain) *edges.Chain { return c.Window(lead, length) })
			if lead > 0 {
				add("just-misses-the-window", "PRICE-GRID-WINDOW", func(c *edges.Chain) *edges.Chain { return c.Window(lead-1, 2) })
			}
		}
	}
	h.carriedByHand()
}

func (h builder) carriedByHand() {
	const rows = 4
	flat := func(level uint64) cases.Bits { return tight(packed, 0, int64(level), 1, zeros(rows-1)...).bits() }
	whole := func(n float64) uint64 { return math.Float64bits(n) }
	first := "01" + cases.Uint(whole(8), 64) + "11" + cases.Uint(4, 5) + cases.Uint(40, 6) + cases.Uint((whole(8)^whole(9))>>20, 40) + "0 0"
	for _, level := range []uint64{9, 10} {
		const note = "A grid block goes on from the window that the stream gave, not the one that the encoder would have chosen."
		last := whole(float64(level)) ^ 1<<20
		h.Case("carried-state", fmt.Sprintf("loose-window-outlives-a-grid-at-%d", level), note, "PRICE-GRID-WINDOW").Accept(
			column(2*rows+1, rows, first+flat(level)+"01 10"+cases.Uint(1, 40)),
			h.Floats(slices.Concat(edges.Bits(8, 9, 9, 9), edges.Repeat(whole(float64(level)), rows), []uint64{last})))
	}
	for _, width := range []int{0, 64} {
		const note = "Blocks in which no value changes leave no window."
		reuse := "01 10" + cases.Uint(1, width)
		h.Case("bad-windows", fmt.Sprintf("no-window/after-a-flat-grid/%d-bits", width), note, "XOR-NO-WINDOW").Reject(column(rows+1, rows, flat(9)+reuse))
		h.Case("bad-windows", fmt.Sprintf("no-window/after-two-flat-grids/%d-bits", width), note, "XOR-NO-WINDOW").
			Reject(column(2*rows+1, rows, flat(9)+flat(9)+reuse))
	}
}

// gridAlignments starts a block of each mode at every bit.
func (h builder) gridAlignments() {
	const rows = 40
	const note = "A grid block's field is lost only where it straddles a byte or a word in one way."
	modes := slices.Concat(
		cents(packed, slices.Repeat([]int64{3, -1, -2}, 13)...).values(),
		cents(zeroFlag, slices.Repeat([]int64{300, 0, 0, -299, 0, 1, 0, 0, 0, 0, 5, 0, -7}, 3)...).values(),
		cents(zeroRuns, slices.Concat(zeros(17), []int64{9, -1}, zeros(20))...).values())
	draft := func(suffix string) cases.Draft {
		return h.Case("grid-alignments", "every-mode"+suffix, note, "PRICE-BLOCK-UNALIGNED", modeRules[0], modeRules[1], modeRules[2])
	}
	h.sweep(draft, codec.Params{}.With(codec.ParamBlock, rows), func(pad int) ([]byte, int) {
		return h.Floats(append(edges.NewChain(offGrid, 1).Window(0, 1+pad%64).Repeat(rows-2).Values, modes...)), rows
	})

	for pad := range 64 {
		lead := tight(packed, 0, 0, 1, 0, 0, 0)
		lead.sizedWidths[1] = 1 + pad
		bits, values := lead.bits(), lead.values()
		name := fmt.Sprintf("64-bit-fields/align-%d", (16+bits.Len())%64)
		for mode := range modeNames {
			g := tight(mode, 0, -0x5aaaaaaaaaaaa800, 0xd555555555555555, 0, -0x6666666666666667, 0x7333333333333333)
			g.runWidth = 63
			bits, values = bits+g.bits(), append(values, g.values()...)
		}
		h.Case("grid-alignments", name, note, "BITS-ALIGNMENT", "PRICE-SIZED-64", "PRICE-STEP-WIDTH-64").Accept(column(len(values), 4, bits), h.Floats(values))
	}
}

func (h builder) gridCuts() {
	for mode, steps := range [][]int64{
		packed:   {3, -1, -2, 3, -2, -2, -2, -2, -2},
		zeroFlag: {300, 0, -299, 1, 0, 5, -299, -299, 0, 0, 0, 0},
		zeroRuns: slices.Concat(zeros(17), []int64{9, -1}, zeros(20), []int64{-1, -1}),
	} {
		h.cut(modeNames[mode], h.Floats(cents(mode, steps...).values()), nil, nil)
		for pad := range 8 {
			// Each bit of the first mantissa moves the end of the block by one.
			h.cut(fmt.Sprintf("ends-in-%s/pad-%d", modeNames[mode], pad), h.Floats(tight(mode, 2, 10131<<pad, 1, steps...).values()), nil, lastByte)
		}
	}
	for pad := range 8 {
		final := tight(zeroRuns, 2, 10131<<pad, 1, slices.Concat([]int64{1}, zeros(32))...)
		h.cut(fmt.Sprintf("ends-in-a-final-run/pad-%d", pad), h.Floats(final.values()), nil, lastByte)
		h.cut(fmt.Sprintf("ends-in-a-flat-header/pad-%d", pad), h.Floats(edges.Walk(2, 10131<<pad, zeros(9)...)), nil, lastByte)
	}
}
