package ticktablecases

// This file has inputs on which one of the canonical encoder's comparisons is a tie, or is decided by the least
// amount. An encoder whose cost is slightly wrong agrees on nearly all others. The seeds were found by a search.
// A name such as "two-by-1" says which choice is cheaper, and by how many 1024ths of a bit.

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/internal/synthetic/series"
)

type closeCall struct {
	name string
	seed uint64
}

func (b builder) closeBins() {
	for _, c := range []struct {
		name              string
		zeros, ones, bins int
	}{{"tie", 104, 37, 1}, {"one-by-1", 300, 175, 1}, {"two-by-1", 437, 284, 2}, {"two-by-2", 199, 100, 2}} {
		cells, random := slices.Concat(make([]uint64, c.zeros), slices.Repeat(ints(1), c.ones)), series.NewRand(1)
		for i := range cells { // shuffled, so that the sequence stays flat
			other := random.Below(i + 1)
			cells[i], cells[other] = cells[other], cells[i]
		}
		t := newTable("n:i64", cells)
		b.requireField(t, c.name, "stepped", 0)
		b.requireField(t, c.name, "bins", c.bins)
		b.canonical(t, "close-calls/bins/"+c.name,
			"The cost of one bin or of two is slightly wrong, or a tie takes two.", "TABLE-BINS-CHEAPEST")
	}
	for width := 11; width <= 15; width++ {
		b.canonical(newTable("n:i64", ints(-1, 0, 0, 1<<width)), fmt.Sprint("close-calls/bins/outlier-of-width-", width+1),
			"A split that saves few bits is not tried.", "TABLE-BINS-CHEAPEST")
	}
}

func (b builder) closeContexts() {
	for _, c := range []struct {
		closeCall
		rows, context int
	}{
		{closeCall{"tie", 62372}, 256, 0}, {closeCall{"one-by-1", 699}, 256, 0}, {closeCall{"three-by-3", 27494}, 272, 1},
		{closeCall{"three-by-56-in-255-rows", 19}, 255, 1},
	} {
		t := newTable("n:i64", drawnMoods(c.seed, c.rows))
		b.requireField(t, c.name, "bins", 2)
		b.requireField(t, c.name, "context", c.context)
		b.canonical(t, "close-calls/tables/"+c.name,
			"The cost of one table or of three is slightly wrong, or a tie takes three.", "TABLE-CONTEXT-CHEAPER")
	}
}

func (b builder) closePredictions() {
	for _, c := range []closeCall{
		{"tie/flat-has-more-bins", 2578}, {"tie/stepped-has-more-bins", 3103}, {"tie/only-flat-has-negatives", 3651},
		{"tie/only-stepped-has-negatives", 349}, {"flat-by-1", 240789}, {"stepped-by-1/with-fewer-bins", 82060},
		{"stepped-by-1/with-more-bins", 239062}, {"tie/flat-reference", 416}, {"tie/stepped-reference", 424},
		{"reference-by-1", 473104}, {"tie/with-a-reference", 41}, {"flat-by-1/with-a-reference", 156789},
		{"stepped-by-1/with-a-reference", 375678},
	} {
		leader, follower := drawnPair(c.seed)
		b.canonical(newTable("a:i64,b:i64", leader, follower), "close-calls/predictions/"+c.name,
			"An estimate is slightly wrong, or a tie takes the later prediction.", "TABLE-PREDICTION-CHEAPEST")
	}
}

func (b builder) closeForms() {
	for _, kind := range []struct {
		name, note, rule string
		calls            []closeCall
	}{
		{"scale", "The cost of a scale is slightly wrong, or a tie takes the greater.", "TABLE-SCALE-CHEAPEST", []closeCall{
			{"tie", 8370}, {"coarser-by-1", 972}, {"finer-by-1", 1777},
		}},
		{"misses", "The limit on a grid's misses is not half of the sample.", "TABLE-GRID-NONE", []closeCall{
			{"half", 6280}, {"over-half", 12988},
		}},
		{"arithmetic", "The exact cells are miscounted, or a tie takes the later form.", "TABLE-FORM-MOST-EXACT", []closeCall{
			{"divided-ties-with-multiplied", 1}, {"multiplied-ties-with-split", 669}, {"multiplied-by-1", 7},
			{"only-multiplied-has-one", 106}, {"split-by-1", 17}, {"none-is-exact", 52},
		}},
		// In each of these, form 0 is shorter than the grid.
		{"good-grid", "A limit on a good grid is slightly wrong, or counts the nulls.", "TABLE-GRID-GOOD", []closeCall{
			{"most-bytes/f32", 4033}, {"most-bytes/f32-with-nulls", 78131}, {"most-bytes/f64", 26945}, {"most-bytes/f64-with-nulls", 10343},
			{"a-byte-more/f32", 7380}, {"a-byte-more/f32-with-nulls", 55497}, {"a-byte-more/f64", 64722}, {"a-byte-more/f64-with-nulls", 81367},
			{"fewest-rows/f32", 19197}, {"fewest-rows/f32-with-nulls", 26439}, {"fewest-rows/f64", 738},
			{"a-row-less/f32", 2023}, {"a-row-less/f32-with-nulls", 2569}, {"a-row-less/f64", 132959},
			{"xor-lies-between", 1397},
		}},
		{"shortest", "The length of a contender is slightly wrong, or a tie takes the later.", "TABLE-FORM-SHORTEST", []closeCall{
			{"words-tie-with-the-grid", 774}, {"words-a-byte-under-the-grid", 411}, {"xor-ties-with-the-grid", 24},
			{"xor-a-byte-under-the-grid", 50}, {"xor-ties-with-words", 28918}, {"xor-a-byte-under-words", 11872},
		}},
	} {
		for _, c := range kind.calls {
			t := drawnPrices(c.seed)
			b.draft("close-calls/"+kind.name+"/"+c.name, kind.note, "TABLE-FORM").Likely(kind.rule).Params(t.params()).Canonical(t.values)
		}
	}
}
