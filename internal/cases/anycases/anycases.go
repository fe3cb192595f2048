// Package anycases builds the stored cases of the any- formats; those of any-table are in tablecases.
// A case has only one difficult feature, so that the judge can change the rest of it to fit
// the limits that a port claims.
package anycases

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// builder adds the cases of one format of numbers.
type builder struct {
	cases.Numbers
	// The format's series: ordinary, cheapest, and finite noise at ordinary times.
	walk, steady, noise string
}

// Build adds every family that suits the rows of the corpus's format.
func Build(corpus *cases.Corpus) {
	if corpus.Schema.IsText() {
		text(corpus)
		return
	}
	h := builder{Numbers: cases.Numbers{Corpus: corpus, Origin: series.Start, Price: base}}
	switch {
	case h.isQuotes():
		h.Origin *= 1000 // milliseconds
		h.walk, h.steady, h.noise = "walk-quotes", "steady-quotes", "finite-quotes"
		h.quotes()
	case h.IsPoints():
		h.walk, h.steady, h.noise = "walk-points", "steady-points", "finite-points"
	case h.HasFloats():
		h.walk, h.steady, h.noise = "walk-floats", "flat-floats", "finite-floats"
	default:
		h.walk, h.steady, h.noise = "second-ints", "steady-ints", "noise-words"
		h.ints()
	}
	if h.HasFloats() {
		h.floats()
	}
	if h.HasInts() {
		h.times()
		h.wraps()
	}
	h.lengths()
	h.schemes()
	h.scenarios()
	h.damage()
	h.uses()
}

func (h builder) isQuotes() bool { return h.Schema.Has(codec.RoleAsk) }

func (h builder) isOneColumn() bool { return len(h.Schema.Columns()) == 1 }

// borrowedWidths returns the bucket widths of Gorilla and of Prometheus below 64 bits,
// which most codecs of times borrow.
func borrowedWidths() (widths []int) {
	for _, name := range []string{"gorilla", "gorilla-prometheus"} {
		l, _ := layout.Lookup(name)
		for _, b := range l.Times.Buckets {
			if b.Bits < 64 {
				widths = append(widths, b.Bits)
			}
		}
	}
	slices.Sort(widths)
	return widths
}

// base is the price of the steady series.
var base = edges.Decimal(10130, 2)

// afterSteady adds values that begin as the steady series does, so that only their end is stored.
func (h builder) afterSteady(family, name, note, rule string, values []byte) {
	h.Family(family).Series(h.steady, 0, h.Schema.Rows(values))
	h.Case(family, name, note, rule).RoundTrip(values)
}

// blockEnds are rows on either side of where blocks often end.
var blockEnds = []int{119, 120, 127, 128, 999, 1000, 1023, 1024, 2047, 2048, 4095, 4096}

func (h builder) lengths() {
	add := func(name, note, series string, rows int) {
		h.Case("lengths", fmt.Sprintf("%s/%d-rows", name, rows), note, edges.CountRule(rows)).
			RoundTrip(h.Family("lengths").Series(series, uint64(rows), rows))
	}
	for _, rows := range edges.Counts() {
		add("walk", "A count, a block or an unrolled loop goes wrong at one length.", h.walk, rows)
	}
	for _, rows := range []int{2, 9, 64, 65, 255, 256, 257, 258, 1024, 1025, 5000, 66000} {
		add("flat", "A count of repeats overflows, or a decoder counts on more bits a row.", h.steady, rows)
	}
	for _, rows := range []int{1, 2, 3, 17, 100, 1000, 1025, 9000} {
		add("noise", "A buffer is sized for values that compress.", h.noise, rows)
	}
	longest, values := h.Family("lengths").Longest(h.steady, "ANY-LONG")
	longest.Start(h.Origin).RoundTrip(values)
}

func (h builder) wraps() {
	for _, w := range edges.Wraps(h.Origin+series.Step, borrowedWidths()...) {
		h.Case("wraps", w.Name, edges.WrapNote, w.AnyRule()).Start(w.Times[0]).RoundTrip(h.Rows(w.Times))
	}
}

func (h builder) damage() {
	add := func(name string, values []byte) {
		h.Case("damage", name, edges.DamageNote, "ANY-ROUND-TRIP").Damage().RoundTrip(values)
	}
	for _, rows := range []int{1, 2, 3, 5, 9, 20, 40} {
		add(fmt.Sprintf("walk/%d-rows", rows), h.Family("damage").Series(h.walk, uint64(rows), rows))
	}
	for _, rows := range []int{2, 12, 200} {
		add(fmt.Sprintf("flat/%d-rows", rows), h.Family("damage").Series(h.steady, 0, rows))
	}
	for _, rows := range []int{1, 4} {
		add(fmt.Sprintf("noise/%d-rows", rows), h.Family("damage").Series(h.noise, 1, rows))
	}
	first := h.Origin + series.Step
	add("a-tenth", h.Rows([]int64{h.Origin + 1000}, edges.Bits(0.1)))
	add("uneven", h.Rows(edges.Clock(first, 1, 100, 0, 1000, -900, 3), edges.Prices()))
	add("whole-numbers", h.Rows(edges.Clock(first, 0, 50), edges.Bits(12, 12, 24, 15)))
	add("ends-in-repeats", h.Rows(edges.Clock(first, append([]int64{5}, make([]int64, 17)...)...), slices.Concat(edges.Prices()[:2], edges.Repeat(base, 18))))
}

// uses gives the inputs for appending, reading in parts and reuse to each column. A format with
// times and floats has its runs in both at once.
func (h builder) uses() {
	columns, first := h.Schema.Columns(), h.Origin+series.Step
	times := map[string][]int64{}
	for _, e := range edges.LongForUses(codec.Time, first) {
		times[e.Name] = edges.AsInts(e.Values)
	}
	last := columns[len(columns)-1].Type
	for _, e := range slices.Concat(edges.ShortForUses(last), edges.LongForUses(last, first)) {
		if d := h.Case(e.Family, e.Name, e.Note, e.AnyRule); h.HasFloats() {
			d.RoundTrip(h.Rows(times[e.Name], e.Values))
		} else {
			d.RoundTrip(h.Rows(edges.AsInts(e.Values)))
		}
	}
}
