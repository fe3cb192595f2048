package columncases

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

func (h builder) decimals() {
	h.Case("examples", "five-prices", "The worked example of tickpack's README.", "PRICE-MODE-PACKED").Canonical(h.Floats(edges.Prices()[:5]))
	for _, e := range slices.Concat(edges.Decimals(), edges.Roundings(), edges.WideDecimals()) {
		h.Case(e.Family, e.Name, e.Note).Likely(e.Rule, "PRICE-SCALE", "PRICE-TAG-XOR").Canonical(h.Floats(e.Values))
	}
	const note = "A difference of exactly -2^63 fits, and makes a tick of 2^63; one more does not."
	fall := func(from, to float64) []byte {
		return h.Floats(slices.Concat(edges.Bits(from), edges.Repeat(math.Float64bits(to), 300)))
	}
	h.Case("wide-decimals", "tick-2-to-the-63", note, "PRICE-TICK-EXTREME").Canonical(fall(0, -0x1p63))
	h.Case("wide-decimals", "tick-2-to-the-63-across-zero", note, "PRICE-TICK-EXTREME").Canonical(fall(0x1p62, -0x1p62))
	// The first block leaves a window of 64 bits, so a grid is shorter even for these two.
	h.Case("wide-decimals", "only-step-is-minus-2-to-the-63", note, "PRICE-TICK-EXTREME").With(codec.ParamBlock, 2).
		Canonical(h.Floats(edges.Bits(math.Pi, -math.Nextafter(math.Pi, 0), 0, -0x1p63)))
	h.Case("wide-decimals", "fall-past-2-to-the-63", note, "PRICE-DIFFERENCE-OVERFLOW").Canonical(fall(1, -0x1p63))
	h.Case("wide-decimals", "rise-of-2-to-the-63", note, "PRICE-DIFFERENCE-OVERFLOW").Canonical(fall(-0x1p63, 0))
	h.Case("wide-decimals", "step-of-minus-2-to-the-63", "The minimum step is -2^63, and the width 64.", "PRICE-STEP-WIDTH-64").
		Canonical(h.Floats(slices.Concat(edges.Bits(-1, 0), edges.Repeat(math.Float64bits(-0x1p63), 400))))
	h.Case("wide-decimals", "only-the-first-is-out-of-range", "The first value is not checked again at a finer scale.", "PRICE-SCALE-EVERY-VALUE").
		Canonical(fall(1e18, 0.5))
	h.Case("wide-decimals", "span-overflows-but-no-step", "Only differences of neighbours must fit, not the block's range.", "PRICE-TICK-GCD").
		Canonical(h.Floats(slices.Repeat(edges.Bits(-9e18, 0, 9e18, 0), 10)))
	h.Case("wide-decimals", "flat-at-2-to-the-63", "A conversion saturates, and the largest int64 converts back to 2^63.", "PRICE-MANTISSA-RANGE").
		Canonical(fall(0x1p63, 0x1p63))
	h.Case("wide-decimals", "flat-at-minus-2-to-the-63", "The least int64 is taken for a failed conversion.", "PRICE-SIZED-64").
		Canonical(fall(-0x1p63, -0x1p63))
}

// scaleSearch covers values that are exact at one scale and not at the next.
func (h builder) scaleSearch() {
	const note = "Being exact at one scale does not make a value exact at the next, so every value is checked again."
	for scale := range 11 {
		for _, recovers := range []bool{true, false} {
			finer := edges.Decimal(1, scale+1)
			value := edges.Search("a value that a finer scale loses", uint64(scale), func(r *series.Rand) (uint64, bool) {
				value := edges.Decimal(int64(r.Word()>>(4+r.Below(14))), scale)
				_, here := edges.Mantissa(value, scale)
				_, next := edges.Mantissa(value, scale+1)
				_, later := edges.Mantissa(value, scale+2)
				return value, here && !next && later == recovers
			})
			name := fmt.Sprintf("scale-%d/lost-at-the-next-two", scale)
			if recovers {
				name = fmt.Sprintf("scale-%d/lost-at-the-next", scale)
			}
			add := func(order string, values []uint64) {
				h.Case("scale-search", name+order, note, "PRICE-SCALE-EVERY-VALUE").Canonical(h.Floats(values))
			}
			add("/first", edges.Alternate(value, finer))
			add("/second", edges.Alternate(finer, value))
			add("/only-first", append([]uint64{value}, edges.Repeat(finer, 300)...))
			if scale%5 == 0 {
				add("/far-apart", slices.Concat(edges.Bits(0, 0), []uint64{value}, edges.Repeat[uint64](0, 900), []uint64{finer}))
			}
		}
	}
}

func (h builder) ticks() {
	add := func(name, note, rule string, values []uint64) {
		h.Case("ticks", name, note, rule).Canonical(h.Floats(values))
	}
	moves := func(name, note, rule string, moves ...int64) { add(name, note, rule, edges.Walk(2, 10131, moves...)) }
	const gcd = "The tick is the GCD of all differences: not the least one, not that of the first few, not that of the mantissas."
	for _, tick := range []int64{2, 3, 4, 5, 6, 7, 8, 10, 12, 24, 25, 49, 50, 64, 100, 125, 255, 256, 1000, 65537} {
		moves(fmt.Sprintf("of-%d", tick), gcd, "PRICE-TICK-GCD", tick, 0, -2*tick, 3*tick, -tick, 0, 7*tick, tick, -6*tick)
	}
	moves("below-every-difference", gcd, "PRICE-TICK-GCD", 6, 10, -15, 6, -10, 15)
	moves("below-every-difference-and-not-1", gcd, "PRICE-TICK-GCD", 30, -50, 75, -30, 50, -75)
	moves("falls-step-by-step", gcd, "PRICE-TICK-GCD", 64, -32, 16, -8, 4, -2, 2)
	moves("only-falls", gcd, "PRICE-TICK-GCD", -10, -15, -5, -20, -10)
	moves("first-step-is-zero", gcd, "PRICE-TICK-GCD", 0, 0, 25, -50, 25, 25)
	moves("fibonacci", gcd, "PRICE-TICK-GCD", 3*1134903170, -3*701408733, 3*701408733, -3*1134903170, 3*701408733, -3*701408733)
	moves("equal-in-the-low-32-bits", gcd, "PRICE-TICK-GCD", 5, 1<<32+5, -5, -1<<32-5, 5, 10, -5, 5)
	for _, row := range []int{0, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 33, 38, 39} {
		steps := slices.Repeat([]int64{50, -50, 100, -100}, 10)
		steps[row] = 35
		moves(fmt.Sprintf("one-odd-step/at-%d", row), gcd, "PRICE-TICK-GCD", steps...)
	}

	const frame = "The minimum and the width are over all steps, zero steps included, whatever their signs."
	moves("steps/all-up", frame, "PRICE-MINIMUM-LEAST", 5, 6, 8, 7, 5, 6)
	moves("steps/all-down", frame, "PRICE-MINIMUM-LEAST", -5, -6, -8, -7, -5, -6)
	moves("steps/always-one-up", frame, "PRICE-STEP-WIDTH-ZERO", edges.Repeat[int64](1, 20)...)
	moves("steps/always-one-down", frame, "PRICE-STEP-WIDTH-ZERO", edges.Repeat[int64](-25, 20)...)
	moves("steps/one-up-for-a-block", frame, "PRICE-STEP-WIDTH-ZERO", edges.Repeat[int64](1, 1100)...)
	for mode, quiet := range []int{zeroFlag: 1, zeroRuns: 30} {
		for _, sign := range []int64{1, -1} {
			if mode != packed {
				steps := slices.Concat([]int64{100 * sign}, zeros(quiet), []int64{101 * sign, 102 * sign}, zeros(2*quiet), []int64{100 * sign})
				moves(fmt.Sprintf("steps/zero-widens-%s/%s", modeNames[mode], edges.Signed(sign)), frame, modeRules[mode], steps...)
			}
		}
	}
	for _, span := range []int64{1, 2, 3, 4, 7, 8, 255, 256} {
		moves(fmt.Sprintf("steps/span-%d", span), frame, "PRICE-STEP-WIDTH-TIGHT", 1, 1+span, 1, 2, 1+span, 1)
	}
	add("flat/zero", "With no move, the tick is 1.", "PRICE-TICK-FLAT", edges.Repeat[uint64](0, 9))
	add("flat/price", "With no move, the tick is 1.", "PRICE-TICK-FLAT", edges.Walk(2, 10150, zeros(9)...))

	for width := 1; width <= 63; width++ {
		const note = "A sized field of one width is wrong."
		// At most 53 bits are set, so that a float holds it.
		n := int64(uint64(0xd5aaaaaaaaaaa800)>>(64-width) | 1<<max(0, width-53))
		add(fmt.Sprintf("sized/tick-of-%d-bits", width), note, "PRICE-TICK-GCD", edges.Walk(0, 0, slices.Repeat([]int64{-n, n}, 20)...))
		if width%2 == 0 {
			n = -n
		}
		name := fmt.Sprintf("sized/first-of-%d-bits", width)
		h.Case("ticks", name+"-alone", note).Likely("PRICE-GRID-TIE", "PRICE-ONE-VALUE-BLOCK", "PRICE-GRID-SHORTER").Canonical(h.Floats(edges.Walk(0, n)))
		add(name, note, "PRICE-FIRST-MANTISSA", edges.Walk(0, n, zeros(50)...))
	}
}

// stepWidths has each width in each mode that can win with it.
func (h builder) stepWidths() {
	for width := 2; width <= 64; width++ {
		low := int64(10130)
		if width > 20 {
			low = -1 // -0.01 and 0.00 leave an XOR window of 64 bits, which the grid can beat
		}
		// level returns a mantissa from least to twice that above low, of a value that is exact.
		level := func(least int64, seed int) int64 {
			return edges.Search("a level", uint64(seed), func(r *series.Rand) (int64, bool) {
				m, exact := edges.Mantissa(edges.Decimal(low+least+int64(r.Word()%uint64(least)), 2), 2)
				return m, exact && m-low >= least && m-low-least < least
			})
		}
		top := level(1<<(width-2), width)
		for mode, name := range modeNames {
			levels := []int64{low, low + 1, low, top, low}
			for i := 0; mode != zeroRuns && i < 16; i++ {
				levels = append(levels, level(1<<max(0, width-3-i%3), i), low)
			}
			var values []uint64
			for i, m := range levels {
				stay := 0
				if mode == zeroRuns || mode == zeroFlag && i == 0 {
					stay = 60
				}
				values = append(values, edges.Repeat(edges.Decimal(m, 2), 1+stay)...)
			}
			h.Case("step-widths", fmt.Sprintf("%s/%d-bits", name, width), "Steps of one width are packed or unpacked wrongly.", modeRules[mode]).
				Likely("PRICE-STEP-WIDTH-64").Canonical(h.Floats(values))
		}
	}
	h.Case("step-widths", "packed/1-bits", "Steps of one width are packed or unpacked wrongly.", modeRules[packed]).
		Canonical(h.Floats(cents(packed, 1, 0, 1, 1, 0, 0, 1, 0, 1).values()))
	h.Case("step-widths", "zero-runs/1-bits", "Steps of one width are packed or unpacked wrongly.", modeRules[zeroRuns]).
		Canonical(h.Floats(cents(zeroRuns, slices.Concat(zeros(30), []int64{-1}, zeros(30))...).values()))
}

func (h builder) zeroRuns() {
	add := func(name, note, rule string, parts ...[]int64) {
		steps := slices.Concat(parts...)
		d := h.Case("zero-runs", name, note, rule)
		if len(steps) >= defaultBlock {
			d = d.With(codec.ParamBlock, 1<<17)
		}
		d.Canonical(h.Floats(cents(zeroRuns, steps...).values()))
	}
	up, down := []int64{2}, []int64{-1}
	const final = "A final count is written only if the block ends in zero steps."
	add("ends-on-a-move", final, "PRICE-ENDS-ON-MOVE", zeros(20), up, zeros(25), down)
	add("ends-on-two-moves", final, "PRICE-ENDS-ON-MOVE", zeros(40), up, down)
	add("ends-in-one-zero", final, "PRICE-FINAL-RUN", zeros(20), up, zeros(25), down, zeros(1))
	add("ends-in-zeros", final, "PRICE-FINAL-RUN", zeros(20), up, zeros(25), down, zeros(9))
	add("begins-with-a-move", "A run of no steps is still written.", "PRICE-MODE-ZERO-RUNS", up, zeros(30), down, zeros(30))
	add("moves-side-by-side", "A run of no steps is still written.", "PRICE-MODE-ZERO-RUNS", zeros(50), up, down, down, up, zeros(50))
	// From 2^52 on, neighbouring mantissas are neighbouring floats.
	for _, from := range []float64{0x1p52, -0x1p52, 0x1p51, 0x1p62} {
		bits := math.Float64bits(from)
		h.Case("zero-runs", fmt.Sprintf("moves-of-a-last-place-from-%#x", bits), "Values that differ in their last bit are taken for a run.",
			"PRICE-MODE-ZERO-RUNS").Canonical(h.Floats(slices.Concat(edges.Repeat(bits, 200), edges.Repeat(bits+1, 200), edges.Repeat(bits, 200))))
	}
	add("full-block-ends-on-a-move", final, "PRICE-ENDS-ON-MOVE", zeros(1022), up)
	add("full-block-begins-with-a-move", final, "PRICE-FINAL-RUN", up, zeros(1022))
	for _, power := range []int{3, 4, 5, 6, 7, 8, 9, 10, 12, 16} {
		for _, run := range []int{1<<power - 1, 1 << power} {
			const note = "The run width is that of the longest run, wherever it is."
			short := zeros(7)
			name := fmt.Sprintf("longest-%d/", run)
			add(name+"last", note, "PRICE-RUN-WIDTH-TIGHT", short, up, short, down, zeros(run))
			if power < 16 {
				add(name+"first", note, "PRICE-RUN-WIDTH-TIGHT", zeros(run), up, short, down, short)
				add(name+"middle", note, "PRICE-RUN-WIDTH-TIGHT", short, up, zeros(run), down, short)
			}
		}
	}
}
