package ticktablecases

// This file has the cases for what the encoder learns from a sample of the rows, the favourites among it.

import (
	"fmt"
	"math"
)

// samples adds columns in which it matters which rows a sample has.
func (b builder) samples() {
	const large = 1<<20 + 1
	add := func(name, note string, cells []uint64) {
		t := newTable("n:i64", cells)
		b.requireField(t, name, "stepped", 0)
		b.draft("samples/"+name, note, "TABLE-BINS-CHEAPEST").Likely("TABLE-SAMPLE", "TABLE-FAVOURITES").Params(t.params()).Canonical(t.values)
	}
	for _, c := range [][2]int{{1024, 1}, {1024, 3}, {1025, 1}, {1027, 3}, {3072, 3}, {3073, 3}} {
		rows, apart := c[0], c[1]
		cells := sparse(rows, 1, 1, -1)
		first := (rows - 1) % apart
		cells[first], cells[first+apart], cells[first+2*apart] = large, large, large
		add(fmt.Sprintf("favourite-%d-apart-at-the-start-of-%d", apart, rows), "The sample has another stride, or stops before its first row.", cells)
	}
	// A sample with a stride of 3 has none of the finer prices, and none of the commonest number.
	for _, rows := range []int{256, 257} {
		sampled := func(row int) uint64 { return 1 - uint64(min((rows-1-row)%3, 1)) }
		t := newTable("x:f64,n:i64", decimals(column(rows, func(row int) uint64 { return 1005 - 5*sampled(row) }), 1), column(rows, sampled))
		b.draft(fmt.Sprint("samples/every-third-of-", rows), "The sample for a grid or a centre does not have at most 256 rows.", "TABLE-FORM").
			Likely("TABLE-SAMPLE", "TABLE-SCALE-CHEAPEST").Params(t.params()).Canonical(t.values)
	}
	unseen := sparse(1025, 1, 1, -1)
	unseen[2] = large
	add("large-quotient-outside", "A sample without a large quotient is not handled.", unseen)
	all := sparse(3072, 3, 1024, large)
	all[0] = 1
	add("only-large-quotients", "There is no room for a whole sample of large quotients.", all)
}

func (b builder) favourites() {
	add := func(name, note string, times int, values ...int64) {
		cells := sparse(2*times*len(values)+20, 2, times, values...)
		cells[0] = math.MaxUint64 // -1, so that the unit is 1
		t := newTable("n:i64", cells)
		b.requireField(t, name, "stepped", 0)
		b.draft("favourites/"+name, note, "TABLE-BINS-CHEAPEST").Likely("TABLE-FAVOURITES").Params(t.params()).Canonical(t.values)
	}
	const limits = "The least grain width, count or gain of a favourite is wrong."
	for _, c := range []struct{ value, times int64 }{{2047, 12}, {-2048, 12}, {2048, 8}, {-2049, 8}, {1 << 15, 3}, {1 << 16, 3}, {1 << 30, 2}} {
		add(fmt.Sprintf("%d-times%+d", c.times, c.value), limits, int(c.times), c.value)
	}
	add("too-small-beside-a-large-one", limits, 12, 2047, -2048, 1<<20)
	const shared = "Favourites that share a grain, or a grain with other quotients, are mixed up."
	add("three-in-a-grain", shared, 3, 1<<20+1, 1<<20+5, 1<<20+9)
	add("three-in-a-negative-grain", shared, 3, -1<<20-1, -1<<20-5, -1<<20-9)
	const near = 1<<20 + 5
	add("among-others-of-its-grain", shared, 1, near, near-5, near, near+1, near, near-1)
	add("beside-the-extremes", "A favourite is counted in the place of the first or the last grains.", 1,
		near, math.MinInt64, near, math.MaxInt64, near, math.MaxInt64-1<<54, 3*near, 3*near, 3*near)
	for _, count := range []int{127, 128, 129} {
		add(fmt.Sprint(count, "-favourites"), "The most favourites are not 128.", 3, multiples(count, 1<<17)...)
	}
}
