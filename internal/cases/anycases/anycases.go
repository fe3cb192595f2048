// Package anycases builds the cases of the five any- formats. A case has one
// edge only, so that the judge can move it inside a port's claims.
package anycases

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/internal/words"
)

// host is a format of numbers that is being given cases.
type host struct {
	*codec.Format
	corpus *cases.Corpus
	// origin is a step before the first of the steady times.
	origin int64
	// The format's series: ordinary, cheapest, and finite noise at ordinary times.
	walk, steady, noise string
}

// Build adds every family of the any- formats.
func Build(corpus *cases.Corpus) {
	for name, h := range map[string]host{
		"any-floats": {walk: "walk-floats", steady: "flat-floats", noise: "finite-floats"},
		"any-ints":   {origin: series.Start, walk: "second-ints", steady: "steady-ints", noise: "noise-words"},
		"any-points": {origin: series.Start, walk: "walk-points", steady: "steady-points", noise: "finite-points"},
		"any-quotes": {origin: series.Start * 1000, walk: "walk-quotes", steady: "steady-quotes", noise: "finite-quotes"},
	} {
		f, err := codec.Lookup(name)
		if err != nil {
			panic(err)
		}
		h.Format, h.corpus = f, corpus
		if f.Schema.HasFloats() {
			h.floats()
		}
		if f.Schema != codec.FloatSchema {
			h.times()
			h.wraps()
		}
		if !f.Schema.HasFloats() {
			h.ints()
		}
		if f.Schema == codec.QuoteSchema {
			h.quotes()
		}
		h.lengths()
		h.schemes()
		h.scenarios()
		h.damage()
	}
	text(corpus)
}

func (h host) family(name string) *cases.Builder { return h.corpus.Family(h.Name, name) }

// draft starts a case, with the usual start where the format takes one.
func (h host) draft(family, name, note, rule string) cases.Draft {
	return h.started(h.family(family).Case(name, note, rule), h.origin)
}

func (h host) started(d cases.Draft, start int64) cases.Draft {
	if h.Takes(codec.Encode, codec.ParamStart) {
		return d.With(codec.ParamStart, start)
	}
	return d
}

// rows returns columns in wire form. Steady times, or a constant price, stand in
// for a nil column; the ask is the bid unless it is given.
func (h host) rows(times []int64, floats ...[]uint64) []byte {
	count := len(times)
	for _, column := range floats {
		count = max(count, len(column))
	}
	var out []uint64
	for row := range count {
		cell, next := base, 0
		for _, column := range h.Schema.Columns() {
			switch {
			case !column.IsFloat() && times != nil:
				out = append(out, uint64(times[row]))
			case !column.IsFloat():
				out = append(out, uint64(h.origin+series.Step*int64(row+1)))
			default:
				if next < len(floats) {
					cell = floats[next][row]
				}
				out = append(out, cell)
				next++
			}
		}
	}
	return words.Wire(out)
}

// base is the price of the steady series.
var base = edges.Decimal(10130, 2)

// afterSteady adds values that begin as the steady series does, so that only their end is stored.
func (h host) afterSteady(family, name, note, rule string, values []byte) {
	h.family(family).Series(h.steady, 0, h.Schema.Rows(values))
	h.draft(family, name, note, rule).RoundTrip(values)
}

// blockEnds are rows on either side of where blocks often end.
var blockEnds = []int{119, 120, 127, 128, 999, 1000, 1023, 1024, 2047, 2048, 4095, 4096}

func (h host) lengths() {
	add := func(name, note, series string, rows int) {
		rule := "ANY-ROUND-TRIP"
		switch {
		case rows == 0:
			rule = "ANY-EMPTY"
		case rows == 1:
			rule = "ANY-SINGLE"
		case rows >= 100:
			rule = "ANY-LONG"
		}
		h.draft("lengths", fmt.Sprintf("%s/%d-rows", name, rows), note, rule).RoundTrip(h.family("lengths").Series(series, uint64(rows), rows))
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
	longest, values := h.family("lengths").Longest(h.steady, "ANY-LONG")
	h.started(longest, h.origin).RoundTrip(values)
}

// wraps takes the buckets of Gorilla and of Prometheus, which most codecs of times borrow.
func (h host) wraps() {
	for _, w := range edges.Wraps(h.origin+series.Step, 7, 9, 12, 14, 17, 20, 32) {
		rule := "ANY-STEP"
		switch w.Width {
		case 32:
			rule = "ANY-WIDE-STEP"
		case 64:
			rule = "ANY-EXTREME-INT"
		}
		h.started(h.family("wraps").Case(w.Name, edges.WrapNote, rule), w.Times[0]).RoundTrip(h.rows(w.Times))
	}
}

func (h host) damage() {
	add := func(name string, values []byte) {
		const note = "Cut and damaged copies of the codec's own output are decoded too."
		h.draft("damage", name, note, "ANY-ROUND-TRIP").Damage().RoundTrip(values)
	}
	for _, rows := range []int{1, 2, 3, 5, 9, 20, 40} {
		add(fmt.Sprintf("walk/%d-rows", rows), h.family("damage").Series(h.walk, uint64(rows), rows))
	}
	for _, rows := range []int{2, 12, 200} {
		add(fmt.Sprintf("flat/%d-rows", rows), h.family("damage").Series(h.steady, 0, rows))
	}
	for _, rows := range []int{1, 4} {
		add(fmt.Sprintf("noise/%d-rows", rows), h.family("damage").Series(h.noise, 1, rows))
	}
	first := h.origin + series.Step
	add("a-tenth", h.rows([]int64{h.origin + 1000}, edges.Bits(0.1)))
	add("uneven", h.rows(edges.Clock(first, 1, 100, 0, 1000, -900, 3), edges.Prices()))
	add("whole-numbers", h.rows(edges.Clock(first, 0, 50), edges.Bits(12, 12, 24, 15)))
	add("ends-in-repeats", h.rows(edges.Clock(first, append([]int64{5}, make([]int64, 17)...)...), slices.Concat(edges.Prices()[:2], edges.Repeat(base, 18))))
}
