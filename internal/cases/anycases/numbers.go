package anycases

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/internal/words"
)

func (h builder) floats() {
	all := edges.AnyFloats(base, !h.isQuotes())
	for _, e := range all {
		h.Case(e.Family, e.Name, e.Note, e.AnyRule).RoundTrip(h.Rows(nil, e.Values))
	}

	for _, s := range edges.Sweeps() {
		// A row of the lead-in takes one bit in a column of floats, and two among
		// points. There the second half of the sweep is a bit shorter, to be odd.
		for repeats := range 65 {
			chain := edges.NewChain(base, uint64(repeats)).Repeat(repeats)
			if h.IsPoints() {
				chain.XOR(edges.Nudge(repeats < 32))
			}
			s.Add(chain)
			h.afterSteady("float-alignments", fmt.Sprintf("%s/after-%d-repeats", s.Name, repeats), s.Note, s.AnyRule, h.Rows(nil, chain.Values))
		}
	}

	odd := []edges.Special{
		{Name: "one-ulp-off", Bits: base + 1, AnyRule: "ANY-DECIMAL"},
		{Name: "far", Bits: base ^ edges.FullMask, AnyRule: "ANY-FAR-FLOATS"},
		{Name: "negative-zero", Bits: 1 << 63, AnyRule: "ANY-NEGATIVE-ZERO"},
		{Name: "nan", Bits: 0x7ff8000000000001, AnyRule: "ANY-NAN"},
	}
	for _, s := range odd {
		for _, row := range blockEnds {
			floats := edges.Repeat(base, row+4)
			floats[row] = s.Bits
			const note = "An odd value is lost where one block ends and the next begins."
			h.afterSteady("block-boundary", fmt.Sprintf("%s/at-row-%d", s.Name, row), note, s.AnyRule, h.Rows(nil, floats))
		}
	}
}

func (h builder) times() {
	first := h.Origin + series.Step
	const note = "A bucket or a varint has the wrong width, prefix, sign or end."
	for _, dod := range edges.Around(edges.UpTo(60)...) {
		name := edges.Signed(dod)
		h.Case("steps", "change/"+name, note, edges.StepRule(dod)).RoundTrip(h.Rows(edges.Clock(first, append(edges.Rising(dod), 0)...)))
		if dod > 0 {
			h.Case("steps", "second/"+name, note, edges.StepRule(dod)).RoundTrip(h.Rows([]int64{first, first + dod, first + dod + 1}))
		}
	}
	var bucketEnds []int
	for _, width := range borrowedWidths() {
		bucketEnds = append(bucketEnds, width-1)
	}
	for _, dod := range edges.Around(bucketEnds...) {
		h.Case("steps", "last-change/"+edges.Signed(dod), note, edges.StepRule(dod)).RoundTrip(h.Rows(edges.Clock(first, edges.Rising(dod)...)))
	}
	for _, e := range edges.OddTimes(first) {
		h.Case(e.Family, e.Name, e.Note, e.AnyRule).Start(e.Values[0]).RoundTrip(h.Rows(e.Values))
	}

	for _, s := range []struct {
		name string
		dods []int64
	}{{"short-steps", []int64{45, 181, 1451, 5803, -5803, -1451, -181, -45}}, {"long-step", []int64{0x5a5a5b, -0x5a5a5b}}, {"wide-step", []int64{0x5a5a5a5a5b, -0x5a5a5a5a5b}}} {
		for repeats := range 65 {
			floats := edges.NewChain(base, 0).Repeat(repeats)
			if floats.Repeat(1); h.IsPoints() {
				floats.Values[repeats+1] ^= edges.Nudge(repeats < 32)
			}
			times := edges.Clock(first, append(make([]int64, repeats), s.dods...)...)
			const note = "A field is lost only where it straddles a byte or a word in one way."
			h.afterSteady("time-alignments", fmt.Sprintf("%s/after-%d-repeats", s.name, repeats), note, edges.StepRule(s.dods[0]),
				h.Rows(times, floats.Repeat(len(s.dods)).Values))
		}
	}
	for _, row := range blockEnds {
		times := edges.Clock(first, slices.Concat(make([]int64, row-2), []int64{3000, -3000, 0})...)
		h.afterSteady("block-boundary", fmt.Sprintf("gap/at-row-%d", row), "A gap is lost where one block ends and the next begins.", "ANY-STEP", h.Rows(times))
	}

	if h.IsPoints() {
		for _, gap := range append(edges.Around(0, 7, 8, 13, 14, 15, 16, 27, 31, 32), 0, 7199, 7200) {
			const note = "The first time's distance from the start wraps, or is taken for a marker."
			name := "from-start/" + edges.Signed(gap)
			h.Case("first-time", name+"/alone", note, "ANY-FIRST-TIME").RoundTrip(h.Rows([]int64{h.Origin + gap}))
			h.Case("first-time", name+"/then-others", note, "ANY-FIRST-TIME").RoundTrip(h.Rows(edges.Clock(h.Origin+gap, 0, 1)))
		}
	}
	for _, time := range edges.Around(6, 7, 14, 31, 32, 41, 53, 62) {
		const note = "The first time is held in too few bits, or without its sign."
		h.Case("first-time", "at/"+edges.Signed(time), note, "ANY-FIRST-TIME").Start(time).RoundTrip(h.Rows(edges.Clock(time, 1)))
	}
}

// ints are integers that are not times: sizes, say.
func (h builder) ints() {
	for _, n := range edges.Around(edges.UpTo(63)...) {
		const note = "A number of one width is packed wrongly."
		h.Case("widths", edges.Signed(n), note, "ANY-EXTREME-INT").RoundTrip(words.Wire([]int64{0, n, 1, n, n}))
	}
	for _, rows := range []int{5, 64, 1025} {
		h.Case("sizes", fmt.Sprintf("%d-rows", rows), "Trade sizes, in no order.", "ANY-ORDER").RoundTrip(h.Family("sizes").Series("size-ints", 1, rows))
	}
}

// quotes have a bid and an ask that differ.
func (h builder) quotes() {
	bids := edges.Prices()
	add := func(name, rule string, bids, asks []uint64) {
		h.Case("sides", name, "The ask is derived from the bid, or shares its grid or its state.", rule).RoundTrip(h.Rows(nil, bids, asks))
	}
	steps := []int64{1, 0, -2, 1, 2, 0, 1}
	asks := edges.Walk(2, 10132, steps...)
	add("constant-spread", "ANY-DECIMAL", bids, asks)
	add("crossed", "ANY-DECIMAL", asks, bids)
	add("only-the-bid-moves", "ANY-DECIMAL", bids, edges.Repeat(asks[7], 8))
	add("only-the-ask-moves", "ANY-DECIMAL", edges.Repeat(base, 8), asks)
	add("finer-ask", "ANY-DECIMAL", bids, edges.Walk(5, 10135001, steps...))
	add("finer-bid", "ANY-DECIMAL", edges.Walk(5, 10125001, steps...), asks)
	add("different-ticks", "ANY-DECIMAL", edges.Walk(2, 10100, 25, -50, 25, 0, 25, 25, -25), edges.Walk(2, 10203, 10, 10, -20, 0, 10, 30, 10))
	add("no-bid", "ANY-NEGATIVE-ZERO", make([]uint64, 8), asks)
	add("no-ask", "ANY-NEGATIVE-ZERO", bids, make([]uint64, 8))
	for _, power := range []int{7, 8, 15, 16, 31, 32} {
		add(fmt.Sprintf("spread-of-2-to-the-%d", power), "ANY-DECIMAL", bids, edges.Walk(2, 10130+1<<power, steps...))
	}
	for _, spread := range []int64{127, 255, 32767, 65535} {
		add(fmt.Sprintf("spread-of-%d", spread), "ANY-DECIMAL", bids, edges.Walk(2, 10130+spread, steps...))
	}
	for _, s := range append(edges.Specials(), edges.Special{Name: "one-ulp-off", Bits: base + 1, AnyRule: "ANY-DECIMAL"}) {
		with := func(side []uint64) []uint64 { return slices.Concat(side[:3], []uint64{s.Bits}, side[4:]) }
		add(s.Name+"/bid", s.AnyRule, with(bids), asks)
		add(s.Name+"/ask", s.AnyRule, bids, with(asks))
	}
}

func (h builder) scenarios() {
	const rows = 200
	for _, s := range scenario.All() {
		columns := s.Generate(rows)
		times := make([]int64, rows)
		asks := make([]uint64, rows)
		for i, time := range columns.Time {
			// The clock in milliseconds, kept from standing still.
			times[i] = h.Origin + (time-columns.Time[0])/1e6 + int64(i)
			asks[i] = math.Float64bits(columns.Price[i] + 0.25)
		}
		name := strings.ReplaceAll(s.Name, "+", "-and-")
		h.Case("scenarios", name, "The first rows of a benchmark scenario.", "ANY-ROUND-TRIP").RoundTrip(h.Rows(times, edges.Bits(columns.Price...), asks))
	}
}
