package anycases

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// packing adds the edges of codecs that pack many numbers into a word or a block.
func (h builder) packing() {
	var recipes []edges.Recipe
	if h.HasInts() {
		for _, e := range edges.Runs(codec.Time, h.Origin+series.Step) {
			times := edges.AsInts(e.Values)
			h.Case(e.Family, e.Name, e.Note, e.AnyRule).Start(times[0]).RoundTrip(h.Rows(times))
		}
		recipes = edges.StepWidths(64)
	}
	if h.HasFloats() {
		for _, e := range slices.Concat(edges.PriceRuns(), edges.Magnitudes(math.MaxFloat64)) {
			h.Case(e.Family, e.Name, e.Note, e.AnyRule).RoundTrip(h.Floats(e.Values))
		}
		recipes = append(recipes, edges.LongFloats()...)
	} else {
		recipes = append(recipes, edges.NumberWidths(64)...)
	}
	for _, r := range recipes {
		values := h.Family(r.Family).Series(r.Series(h.Schema.String()), 0, r.Rows)
		h.Case(r.Family, r.Name, r.Note, r.AnyRule).Start(int64(h.Schema.Word(values, 0, 0))).RoundTrip(values)
	}
}

// damageEachMode adds inputs that take a codec down each of its paths, since each has its own decoder.
func (h builder) damageEachMode() {
	add := func(name string, values []byte) {
		draft := h.Case("damage", name, edges.DamageNote, "ANY-ROUND-TRIP")
		if len(values) > 0 {
			draft = draft.Start(int64(h.Schema.Word(values, 0, 0)))
		}
		draft.Damage().RoundTrip(values)
	}
	add("no-rows", nil)
	for _, rows := range []int{130, 1030} {
		add(fmt.Sprintf("walk/%d-rows", rows), h.Family("damage").Series(h.walk, uint64(rows), rows))
	}
	add("noise/33-rows", h.Family("damage").Series(h.noise, 1, 33))
	if h.HasInts() {
		for _, e := range edges.IntModes(h.Origin + series.Step) {
			add(e.Name, h.Rows(edges.AsInts(e.Values)))
		}
	}
	if h.HasFloats() {
		for _, e := range edges.FloatModes() {
			add(e.Name, h.Floats(e.Values))
		}
	}
}
