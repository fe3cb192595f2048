package columncases

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/internal/words"
)

var marginNames = map[int]string{-1: "one-bit-shorter", 0: "equal", 1: "one-bit-longer"}

// hasUnitStep reports whether steps include 1 or -1, which makes their GCD 1.
func hasUnitStep(steps []int64) bool { return slices.Contains(steps, 1) || slices.Contains(steps, -1) }

// modeTies adds, for each pair of modes, blocks that cost the same in both, and one bit more in either.
func (h builder) modeTies() {
	add := func(name string, g grid) {
		costs := g.costs()
		best := slices.Index(costs[:], slices.Min(costs[:]))
		const note = "A mode's cost is off by a bit or a field, or a tie goes to the wrong mode."
		h.Case("mode-ties", name, note, modeRules[best]).Likely("PRICE-MODE-TIE", "PRICE-MODE-CHEAPEST").Canonical(h.Floats(g.values()))
	}
	find := func(name string, seed int, wanted func(g grid, costs [3]int) bool) {
		add(name, edges.Search(name, uint64(seed), func(r *series.Rand) (grid, bool) {
			steps := randomSteps(r, 4+r.Below(40), r.Below(8), 1<<r.Below(5))
			if r.Below(2) == 0 { // steps of 0 and 1 take one bit
				for i := range steps {
					steps[i] &= 1
				}
			}
			g := cents(packed, steps...)
			return g, hasUnitStep(steps) && wanted(g, g.costs())
		}))
	}
	for _, pair := range [][2]int{{packed, zeroFlag}, {packed, zeroRuns}, {zeroFlag, zeroRuns}} {
		a, b := pair[0], pair[1]
		for margin := -1; margin <= 1; margin++ {
			for i, ending := range []string{"ends-on-a-move", "ends-in-zeros"} {
				for seed := range 3 {
					name := fmt.Sprintf("%s-%s-%s/%s/seed-%d", modeNames[a], marginNames[margin], modeNames[b], ending, seed)
					find(name, seed, func(g grid, costs [3]int) bool {
						return costs[a]-costs[b] == margin && costs[3-a-b] > min(costs[a], costs[b]) && (g.steps[len(g.steps)-1] == 0) == (i == 1)
					})
				}
			}
		}
	}
	find("all-equal", 0, func(_ grid, costs [3]int) bool { return costs[0] == costs[1] && costs[1] == costs[2] })

	// With 1023 steps of 3 bits, packed ties with zero-flag at 682 moves. With a
	// longest run of 9 bits, zero-flag ties with zero-runs at 113 moves.
	for _, tie := range []struct{ moves, quiet int }{{682, 0}, {113, 300}} {
		for moves := tie.moves - 1; moves <= tie.moves+1; moves++ {
			steps := zeros(defaultBlock - 1)
			for i := range moves {
				steps[len(steps)-1-i*(len(steps)-tie.quiet)/moves] = []int64{3, -1, -2}[i%3]
			}
			add(fmt.Sprintf("full-block/%d-moves", moves), cents(packed, steps...))
		}
	}
}

// pathTies adds blocks that cost the same on the grid as in XOR values, and one bit more or less.
func (h builder) pathTies() {
	b := h.Family("path-ties")
	for _, place := range []string{"first-block", "second-block", "after-a-full-block"} {
		for mode, modeName := range modeNames {
			for margin := -1; margin <= 1; margin++ {
				for seed := range 2 {
					name := fmt.Sprintf("%s/%s/grid-%s/seed-%d", place, modeName, marginNames[margin], seed)
					const note = "The grid block is written only if it is strictly shorter, headers and the carried XOR state included."
					d := b.Case(name, note).Likely("PRICE-GRID-TIE", "PRICE-GRID-SHORTER")
					var before []uint64
					switch place {
					case "second-block":
						before = edges.Walk(0, int64(10130+seed), slices.Repeat([]int64{5, -5}, 24)...)
						d = d.With(codec.ParamBlock, int64(len(before)))
					case "after-a-full-block":
						before = edges.Walk(0, int64(10130+seed), slices.Concat([]int64{5}, zeros(defaultBlock-2))...)
					}
					d.Canonical(words.Wire(append(before, tiedBlock(name, uint64(seed), before, mode, margin)...)))
				}
			}
		}
	}
}

// tieOpenings has path ties in which a block's first value is each kind of XOR value.
func (h builder) tieOpenings() {
	for _, opening := range []string{"repeat", "old-window", "new-window"} {
		for margin := -1; margin <= 1; margin++ {
			name := fmt.Sprintf("opens-with-%s/grid-%s", opening, marginNames[margin])
			const rows = 24
			values := edges.Search(name, 1, func(r *series.Rand) ([]uint64, bool) {
				shift := r.Below(45)
				first := int64(300+r.Below(20000)) << shift
				last := first + map[string]int64{"old-window": 1, "new-window": 256}[opening]<<shift
				before := edges.Walk(0, last+int64(1+r.Below(7))<<shift, zeros(rows-1)...)
				before[rows-1] = edges.Decimal(last, 0)
				var state xorCoder
				state.advance(before)
				steps := randomSteps(r, 1+r.Below(rows-1), r.Below(8), 1<<r.Below(4))
				g := tight(packed, 0, first, 1<<shift, steps...)
				costs, values, opened := g.costs(), g.values(), state
				reuses := opened.advance(values[:1]) <= 2+state.length
				return append(before, values...), hasUnitStep(steps) && reuses == (opening != "new-window") && slices.Min(costs[:])-state.advance(values) == margin
			})
			const note = "The cost of a block's first value, which follows from the block before, is a bit off."
			h.Case("path-ties", name, note).Likely("PRICE-GRID-TIE", "PRICE-GRID-SHORTER").With(codec.ParamBlock, rows).Canonical(h.Floats(values))
		}
	}
}

// tiedBlock returns values whose grid block, in a mode, is margin bits longer than their XOR block.
func tiedBlock(name string, seed uint64, before []uint64, mode, margin int) []uint64 {
	var state xorCoder
	state.advance(before)
	return edges.Search(name, seed, func(r *series.Rand) ([]uint64, bool) {
		steps := randomSteps(r, 1+r.Below(40), r.Below(8), 1<<r.Below(4))
		// A common power of two lengthens the grid's header and leaves the XORs as they are.
		shift := r.Below(45)
		g := tight(mode, 0, int64(1+r.Below(20000))<<shift, 1<<shift, steps...)
		costs, values, after := g.costs(), g.values(), state
		return values, hasUnitStep(steps) && slices.Index(costs[:], slices.Min(costs[:])) == mode && costs[mode]-after.advance(values) == margin
	})
}
