package columncases

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// after is a block to put behind a hand-made one. A decoder reads it correctly only
// if it consumed exactly the bits of the hand-made block.
var after = cents(packed)

// acceptGrid adds a hand-made block alone, and with another behind it.
func (h builder) acceptGrid(family, name, note, rule string, g grid) {
	rows := 1 + len(g.steps)
	h.Case(family, name+"/alone", note, rule).Accept(column(rows, defaultBlock, g.bits()), h.Floats(g.values()))
	h.Case(family, name+"/then-a-block", note, rule).
		Accept(column(rows+1, uint64(rows), g.bits()+after.bits()), h.Floats(append(g.values(), after.values()...)))
}

// looseGrids are ordinary prices in blocks that the encoder would write otherwise.
func (h builder) looseGrids() {
	const note = "A decoder counts on a choice that the format leaves to the encoder."
	add := func(name, rule string, g grid, change func(*grid)) {
		if change != nil {
			change(&g)
		}
		h.acceptGrid("loose-grids", name, note, rule, g)
	}
	steps := []int64{1, 0, 0, -2, 1, 0}
	for mode, name := range modeNames {
		rule := modeRules[mode]
		add(name+"/any-steps", rule, cents(mode, steps...), nil)
		add(name+"/one-value", "PRICE-ONE-VALUE-BLOCK", cents(mode), func(g *grid) { g.minimum, g.width, g.runWidth = -3, 5, 4 })
		add(name+"/flat", rule, cents(mode, zeros(5)...), func(g *grid) { g.tick = 25 })
		add(name+"/no-zero-step", rule, cents(mode, 1, -2, 3), func(g *grid) { g.runWidth = 2 })
		add(name+"/width-0-with-moves", "PRICE-STEP-WIDTH-ZERO", cents(mode, 2, 2, 2), nil)
		add(name+"/lower-minimum", "PRICE-STEP-OFFSET", cents(mode, steps...), func(g *grid) { g.minimum, g.width = -1000, 10 })
		add(name+"/tick-0", "PRICE-TICK-EXTREME", cents(mode, steps...), func(g *grid) { g.tick = 0 })
		if mode == packed {
			continue
		}
		add(name+"/zero-steps-as-moves", "PRICE-ZERO-MOVE", cents(mode, steps...), func(g *grid) { g.spelled = []int{1, 5} })
		add(name+"/minimum-above-zero", rule, cents(mode, 5, 0, 0, 6, 0), func(g *grid) { g.minimum, g.width = 5, 1 })
		add(name+"/width-0-among-zeros", "PRICE-STEP-WIDTH-ZERO", cents(mode, 0, -3, 0, 0, -3), func(g *grid) { g.width = 0 })
	}
	add("zero-runs/run-width-0", "PRICE-RUN-WIDTH-ZERO", cents(zeroRuns, 1, -2, 3), nil)
	add("zero-runs/run-width-0-and-zero-steps", "PRICE-RUN-WIDTH-ZERO", cents(zeroRuns, 0, 0, 0), func(g *grid) { g.runWidth, g.spelled = 0, []int{0, 1, 2} })
	for _, width := range []int{3, 8, 11, 16, 17, 31, 32, 33, 56, 57, 58, 63} {
		add(fmt.Sprintf("zero-runs/run-width-%d", width), modeRules[zeroRuns], cents(zeroRuns, steps...), func(g *grid) { g.runWidth = width })
	}
	for field, name := range []string{"first", "tick", "minimum"} {
		for _, width := range []int{16, 33, 63, 64} {
			add(fmt.Sprintf("%s-in-%d-bits", name, width), "PRICE-SIZED-LOOSE", cents(packed, steps...), func(g *grid) { g.sizedWidths[field] = width })
		}
	}
	add("tick-below-the-gcd", "PRICE-STEP-OFFSET", cents(packed, 25, -50, 0, 25), nil)
	for scale := 3; scale <= 12; scale++ {
		unit := int64(math.Pow10(scale - 2))
		add(fmt.Sprintf("cents-at-scale-%d", scale), "PRICE-SCALE", tight(packed, scale, 10130*unit, uint64(unit), steps...), nil)
	}
	s := h.spellFrom(math.Float64bits(12))
	h.Case("loose-grids", "xor-block-of-grid-values", note, "PRICE-TAG-XOR").Accept(h.stream(s.open(11, 1, 1).repeat(30).rows).Bytes(), h.Floats(s.chain.Values))

	for width := range 65 {
		var bits cases.Bits
		var values []uint64
		for mode := range modeNames {
			g := cents(mode, steps...)
			if g.width = width; width < 2 {
				g = cents(mode, 1, 1, 1+int64(width), 1, 1, 1)
			}
			bits, values = bits+g.bits(), append(values, g.values()...)
		}
		h.Case("loose-grids", fmt.Sprintf("small-steps-in-%d-bits", width), note, modeRules...).Accept(column(len(values), 7, bits), h.Floats(values))
	}
}

// wideGrids have mantissas that no float holds, and sums that wrap.
func (h builder) wideGrids() {
	add := func(name, note, rule string, g grid) { h.acceptGrid("wide-grids", name, note, rule, g) }
	const inexact = "A mantissa is a 64-bit integer. It is rounded to a float, to nearest and ties to even, only to be divided."
	add("past-2-to-the-53", inexact, "PRICE-MANTISSA-INEXACT", tight(packed, 0, 1<<53-1, 1, 1, 1, 1, 1, 1, 1, 1))
	add("past-minus-2-to-the-53", inexact, "PRICE-MANTISSA-INEXACT", tight(packed, 0, 1-1<<53, 1, -1, -1, -1, -1, -1, -1))
	add("far-away-and-back", inexact, "PRICE-MANTISSA-INEXACT", tight(packed, 2, 10131, 1, 1<<60+1, -1<<60, 1))
	add("largest-mantissa", inexact, "PRICE-MANTISSA-INEXACT", tight(packed, 0, math.MaxInt64, 1, -511, -1, -1))
	for scale := 1; scale <= 12; scale++ {
		first := edges.Search("a mantissa that rounds twice", uint64(scale), func(r *series.Rand) (int64, bool) {
			m := int64(r.Word() >> 8)
			once, _ := big.NewRat(m, int64(math.Pow10(scale))).Float64()
			return m, math.Float64bits(once) != edges.Decimal(m, scale)
		})
		add(fmt.Sprintf("rounds-twice/scale-%d", scale), "The mantissa is rounded before the division, not divided exactly.", "PRICE-MANTISSA-INEXACT",
			tight(packed, scale, first, 1, 1, -1))
	}
	const wraps = "Sums and products wrap at 64 bits; they do not trap, saturate or grow."
	for mode, name := range modeNames {
		add(name+"/sum-wraps-up", wraps, "PRICE-MANTISSA-WRAP", tight(mode, 0, math.MaxInt64-1023, 1024, 1, 0, 1, -2))
		add(name+"/sum-wraps-down", wraps, "PRICE-MANTISSA-WRAP", tight(mode, 0, math.MinInt64, 1024, -1, 0, 2))
		add(name+"/product-wraps", wraps, "PRICE-MANTISSA-WRAP", tight(mode, 2, 10130, 1<<62+1, 4, 0, -8, 4))
		add(name+"/tick-is-minus-1", wraps, "PRICE-TICK-EXTREME", tight(mode, 2, 10130, math.MaxUint64, 1, 0, -2, 1))
		g := cents(mode, 1, 0, -2, 1)
		g.minimum, g.width = math.MaxInt64, 64
		add(name+"/step-wraps", wraps, "PRICE-MANTISSA-WRAP", g)
	}
}

func (h builder) badGrids() {
	steps := []int64{1, 0, 0, -2, 1, 0}
	rows := 1 + len(steps)
	good := cents(packed, steps...)
	// The faulty block stands alone, last, and early among many.
	reject := func(name, note, rule string, bad cases.Bits) {
		h.Case("bad-grids", name+"/alone", note, rule).Reject(column(rows, defaultBlock, bad))
		h.Case("bad-grids", name+"/last", note, rule).Reject(column(2*rows, uint64(rows), good.bits()+bad))
		h.Case("bad-grids", name+"/among-many", note, rule).Reject(column(8*rows, uint64(rows), good.bits()+bad+good.bits().Times(6)))
	}
	for _, tag := range []cases.Bits{"10", "11"} {
		const note = "A reserved tag is read as one of the others, or skipped."
		reject("tag-"+string(tag)+"-before-a-grid", note, "PRICE-TAG-RESERVED", tag+good.bits()[2:])
		xor := tag + cases.Bits("0").Times(rows)
		h.Case("bad-grids", "tag-"+string(tag)+"-before-xor-values/last", note, "PRICE-TAG-RESERVED").Reject(column(2*rows, uint64(rows), good.bits()+xor))
		h.Case("bad-grids", "tag-"+string(tag)+"-before-xor-values/alone", note, "PRICE-TAG-RESERVED").
			Reject(column(rows, defaultBlock, tag+cases.Uint(offGrid, 64)+xor[3:]))
		reject("tag-"+string(tag)+"-before-nothing", note, "PRICE-TAG-RESERVED", tag)
	}
	for scale := 13; scale <= 15; scale++ {
		g := good
		g.scale = scale
		reject(fmt.Sprintf("scale-%d", scale), "A scale above 12 is used, or indexes past a table.", "PRICE-SCALE-RANGE", g.bits())
	}
	for _, width := range []int{65, 66, 96, 127} {
		const note = "A width above 64 is used. All its bits are there."
		for field, name := range []string{"first", "tick", "minimum"} {
			g := good
			g.sizedWidths[field] = width
			reject(fmt.Sprintf("%s-in-%d-bits", name, width), note, "PRICE-SIZED-WIDTH-RANGE", g.bits())
		}
		for mode, name := range modeNames {
			g := cents(mode, steps...)
			g.width = width
			reject(fmt.Sprintf("%s-steps-in-%d-bits", name, width), note, "PRICE-STEP-WIDTH-RANGE", g.bits())
		}
	}
	for mode, name := range modeNames {
		bits := cents(mode, steps...).bits()
		at := good.header().Len() - 2
		reject("mode-3-before-"+name, "Mode 3 is read as one of the others.", "PRICE-MODE-RESERVED", bits[:at]+"11"+bits[at+2:])
	}

	// A block without moves uses none of these fields, and they are checked all the same.
	unused := func(name, rule string, count int, change func(*grid)) {
		g := cents(zeroFlag, zeros(count-1)...)
		change(&g)
		h.Case("bad-grids", name, "A field is checked only where a step needs it.", rule).Reject(column(count, defaultBlock, g.bits()))
	}
	unused("one-value/mode-3", "PRICE-MODE-RESERVED", 1, func(g *grid) { g.mode = 3 })
	unused("one-value/step-width-65", "PRICE-STEP-WIDTH-RANGE", 1, func(g *grid) { g.width = 65 })
	unused("one-value/zero-at-scale-13", "PRICE-SCALE-RANGE", 1, func(g *grid) { g.first, g.scale = 0, 13 })
	unused("flat/mode-3", "PRICE-MODE-RESERVED", 5, func(g *grid) { g.mode = 3 })
	unused("flat/step-width-65", "PRICE-STEP-WIDTH-RANGE", 5, func(g *grid) { g.width = 65 })

	const past = "A run passes the end of its block, and is cut short, cut to fewer bits, or allocated."
	g := cents(zeroRuns, steps...)
	for _, run := range []uint64{1, 2, 1 << 8, 1 << 16, 1 << 31, 1 << 32, 1 << 40, 1<<63 - 7} {
		g.runWidth = 63
		if run <= 2 {
			g.runWidth = 4
		}
		move := cases.Uint(2, g.runWidth) + cases.Uint(3, g.width)
		reject(fmt.Sprintf("first-run-past-the-end-by-%d", run), past, "PRICE-RUN-PAST-END", g.header()+cases.Uint(6+run, g.runWidth))
		reject(fmt.Sprintf("later-run-past-the-end-by-%d", run), past, "PRICE-RUN-PAST-END", g.header()+move+cases.Uint(3+run, g.runWidth))
	}
	g.runWidth = 4
	h.Case("bad-grids", "run-covers-the-next-block", past, "PRICE-RUN-PAST-END").Reject(column(2*rows, uint64(rows), g.header()+cases.Uint(13, 4)))

	const endless = "A few bytes claim more values than any memory holds. A decoder needs a limit."
	published, _ := hex.DecodeString("8080808080208080808080200000180000")
	h.Case("endless", "flat-block", endless, "STREAM-LIMIT").Reject(published)
	huge := cases.Varint(1<<40) + cases.Varint(1<<40)
	h.Case("endless", "steps-of-no-bits", endless, "STREAM-LIMIT").Reject((huge + cents(packed, 1).bits()).Bytes())
	g.runWidth = 41
	h.Case("endless", "one-run", endless, "STREAM-LIMIT").Reject((huge + g.header() + cases.Uint(1<<40-1, 41)).Bytes())
	for mode, name := range modeNames {
		h.Case("endless", "one-block-of-"+name+"-cut-short", overclaimNote, "STREAM-CUT").
			Reject(column(1<<20, 1<<20, cents(mode, slices.Repeat(steps[:5], 2)...).bits()))
	}
}

// skippedFaults adds invalid streams that a decoder would finish without another error
// if it ignored the faulty field, or the rest of its block.
func (h builder) skippedFaults() {
	const note = "A fault ends the field or the block but not the decoding, and what follows happens to fit."
	const rows = 7
	flat := func(count int) cases.Bits { return cents(packed, zeros(count-1)...).bits() }
	reject := func(name, rule string, bits cases.Bits) {
		h.Case("bad-grids", "skipped/"+name, note, rule).Reject(column(rows, defaultBlock, bits))
	}
	for _, tag := range []cases.Bits{"10", "11"} {
		reject("tag-"+string(tag), "PRICE-TAG-RESERVED", tag+flat(rows))
	}
	runs := cents(zeroRuns, 1, 0, 0, -2, 1, 0)
	runs.runWidth = 4
	reject("run-then-a-block", "PRICE-RUN-PAST-END", runs.header()+cases.Uint(rows, 4)+flat(rows))
	reject("run-then-a-good-run", "PRICE-RUN-PAST-END", runs.header()+cases.Uint(rows, 4)+cases.Uint(rows-1, 4))
	for field, name := range []string{"first", "tick", "minimum"} {
		widths := [3]cases.Bits{"0000000", "0000000", "0000000"}
		widths[field] = cases.Uint(65, 7)
		reject(name+"-of-65-bits-left-out", "PRICE-SIZED-WIDTH-RANGE", "00 0010"+widths[0]+widths[1]+widths[2]+"0000000 00")
	}

	// Every field but the widths is zeros, so whatever is read in place of the missing bits is valid.
	for width := 9; width <= 16; width++ {
		g := tight(packed, 0, 0, 0, zeros(rows-1)...)
		g.sizedWidths = [3]int{width, 16, 25}
		h.Case("cuts", fmt.Sprintf("fields-of-zeros/first-in-%d-bits", width), cutNote).Cuts(column(rows, rows, g.bits()), 7, 8, 9, 10, 11, 12)
	}
}
