package columncases

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// These families are aimed at tuned code, which takes a block in pieces and keeps
// steps in narrow integers while it expects them to fit.

// anyPath gives a draft the rule of the path that its block takes.
func anyPath(d cases.Draft) cases.Draft { return d.Likely("PRICE-GRID-SHORTER", "PRICE-TAG-XOR") }

// longBlocks puts the step that decides a block on either side of the end of a piece.
func (h builder) longBlocks() {
	add := func(name string, steps []int64) {
		const note = "A block is surveyed or written in pieces, and a piece is lost, counted twice or empty."
		anyPath(h.Case("long-blocks", name, note)).With(codec.ParamBlock, 1<<13).Canonical(h.Floats(edges.Walk(3, 101300, steps...)))
	}
	// quarters are steps of 0.25 for which a mode is the cheapest.
	quarters := func(mode, count int) []int64 {
		steps := randomSteps(series.NewRand(uint64(count)), count, []int{packed: 0, zeroFlag: 5, zeroRuns: 7}[mode], 3)
		for i := range steps {
			if steps[i] *= 250; mode == zeroRuns && i%16 != 15 {
				steps[i] = 0
			}
		}
		return steps
	}
	for mode, name := range modeNames {
		for _, count := range []int{64, 65, 128, 129, 256, 257, 512, 513, 1024, 1025, 1026, 2048, 2049} {
			add(fmt.Sprintf("%s/%d-steps", name, count), quarters(mode, count))
		}
		for _, odd := range []struct {
			name string
			step int64
		}{{"finer-tick", 50}, {"finer-scale", 1}, {"least", -5000}, {"greatest", 5000}, {"beyond-32-bits", 250 << 32}} {
			for _, at := range []int{1023, 1024, 1029} {
				steps := quarters(mode, 1030)
				steps[at] = odd.step
				add(fmt.Sprintf("%s/%s-at-step-%d", name, odd.name, at), steps)
			}
		}
	}
	for _, quiet := range []int{1023, 1024, 1025} {
		add(fmt.Sprintf("flat-for-%d-steps-then-busy", quiet), append(zeros(quiet), quarters(packed, 200)...))
		add(fmt.Sprintf("busy-for-%d-steps-then-flat", quiet), append(quarters(packed, quiet), zeros(200)...))
	}
}

func (h builder) narrowSteps() {
	for _, e := range slices.Concat(edges.OneWaySteps(), edges.Halves()) {
		anyPath(h.Case(e.Family, e.Name, e.Note)).Canonical(h.Floats(e.Values))
	}
}

// farWalks adds full blocks of small steps whose running sum grows large.
func (h builder) farWalks() {
	const note = "Steps are summed in 32 bits, or mantissas in a float, because each field looked small enough."
	add := func(name string, g grid) {
		rows := 1 + len(g.steps)
		h.Case("far-walks", name, note, modeRules[g.mode]).Likely("PRICE-MANTISSA-INEXACT").Accept(column(rows, uint64(rows), g.bits()), h.Floats(g.values()))
	}
	for _, sign := range []int64{1, -1} {
		for _, step := range []int64{1 << 20, 1<<21 - 1, 1 << 21, 1<<21 + 1, 1 << 22} {
			add(fmt.Sprintf("step-%s", edges.Signed(sign*step)), tight(packed, 2, 10131, 3, edges.Repeat(sign*step, 1025)...))
		}
		for _, tick := range []uint64{1<<21 - 1, 1<<22 - 1, 1<<23 + 1, 1<<26 + 1} {
			add(fmt.Sprintf("tick-%d/%s", tick, edges.Signed(sign)), tight(packed, 1, sign*(1<<52-1), tick, edges.Repeat(sign*(1<<20-1), 1025)...))
		}
		for _, first := range []int64{1<<53 - 9, 1<<53 + 1, 1<<54 + 1} {
			add(fmt.Sprintf("first-%s", edges.Signed(sign*first)), tight(packed, 1, sign*first, 3, edges.Repeat(sign, 20)...))
		}
	}
	for _, width := range []int{20, 21, 22} {
		g := tight(packed, 2, 10131, 1, edges.Repeat[int64](1<<20+1<<width-1, 1024)...)
		g.minimum, g.width = 1<<20, width
		add(fmt.Sprintf("all-ones-in-%d-bits", width), g)
	}
}

// largeMantissas has small steps between mantissas so large that rounding by
// adding a constant gives others, which may stand for the same floats.
func (h builder) largeMantissas() {
	const rounder = 1<<52 + 1<<51
	for _, scale := range []int{2, 5, 8, 11} {
		for _, level := range []int64{1 << 52, 1 << 53} {
			name := fmt.Sprintf("scale-%d/from-%s", scale, edges.Signed(level))
			// slip returns how far that rounding is off, and whether its mantissa gives the value back.
			slip := func(value uint64) (int64, bool) {
				m, _ := edges.Mantissa(value, scale)
				quick := int64(float64(math.Float64frombits(value)*math.Pow10(scale)) + rounder - rounder)
				return quick - m, edges.Decimal(quick, scale) == value
			}
			values := edges.Search(name, 1, func(r *series.Rand) ([]uint64, bool) {
				m := level + level/1024*int64(r.Below(1024)) + int64(r.Below(1<<20))
				a, b := edges.Decimal(m, scale), edges.Decimal(m+int64(r.Below(99)), scale)
				_, exact := edges.Mantissa(a, scale)
				_, coarser := edges.Mantissa(a, scale-1)
				slipA, backA := slip(a)
				slipB, backB := slip(b)
				return slices.Repeat([]uint64{a, b}, 40), exact && !coarser && backA && backB && slipA != slipB
			})
			anyPath(h.Case("large-mantissas", name, "A quick way of rounding is used beyond its range.")).Canonical(h.Floats(values))
		}
	}
}
