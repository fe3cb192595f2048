package ticktablecases

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// thresholds adds inputs on both sides of the numbers at which the encoder's choice for a sequence changes.
func (b builder) thresholds() {
	add := func(name, note string, cells []uint64, rules ...string) {
		t := newTable("n:i64", cells)
		b.draft("thresholds/"+name, note, "TABLE-BINS-CHEAPEST").Likely(rules...).Params(t.params()).Canonical(t.values)
	}
	for _, c := range [][2]int{{16, 12288}, {17, 12287}, {17, 12288}, {32, 12288}, {33, 12288}} {
		add(fmt.Sprintf("%d-bins-in-%d-rows", c[0], c[1]), "The price of a bin is doubled for other counts of bins or of rows.",
			withMarginalBin(c[0], c[1]), "TABLE-BINS-LIMIT")
	}
	add("41-bins-in-a-full-block", "A full block has no room for a symbol a row, or is given too many symbols.",
		withMarginalBin(41, 65536), "TABLE-GROUP-LARGEST", "TABLE-LANES")

	// Near 1360 ones, a bin each for 0 and 1 costs as much as one for both, so the last bits of a logarithm decide.
	for ones := 1340; ones <= 1380; ones += 4 {
		const rows = 3003
		add(fmt.Sprintf("%d-ones-in-%d-rows", ones, rows), "The logarithm of a count of more than ten bits is not the document's.",
			column(rows, func(row int) uint64 { return uint64(1 - min(row*1237%rows/ones, 1)) }),
			"TABLE-LOGARITHM")
	}

	for _, value := range []int64{2047, 2048, -2048, -2049} {
		for _, times := range []int{7, 8} {
			cells := make([]uint64, 100)
			for i := range times {
				cells[5+11*i] = uint64(value)
			}
			cells[1] = 1 // so that the unit is 1
			add(fmt.Sprintf("%d-times%+d", times, value), "The least size or the least gain of a favourite is wrong.",
				cells, "TABLE-FAVOURITES")
		}
	}

	for seed := range uint64(2) {
		const block = 2047
		random := series.NewRand(seed)
		t := newTable("n:i64", column(2*block, func(row int) uint64 {
			if row/64%2 == 0 {
				return uint64(random.Below(2))
			}
			return 1_000_003 * uint64(1+random.Below(40))
		}))
		b.draft(fmt.Sprint("thresholds/favourites-in-two-blocks-", seed), "A favourite's count is left over, and moves the next cuts.",
			"TABLE-FAVOURITES", "TABLE-CUTS-THIRDS").Params(t.params()).With(codec.ParamBlock, block).Canonical(t.values)
	}
}

// withMarginalBin returns mostly zeros that take that many bins at the first price of a bin. Two
// of the bins save 36 bits over one for both, so a doubled price merges them.
func withMarginalBin(bins, rows int) []uint64 {
	const repeats, apart = 18, 13
	values := []uint64{8, 11}
	for len(values) < bins-1 {
		values = append(values, 8*uint64(len(values)))
	}
	cells := make([]uint64, rows)
	for i := range repeats * len(values) {
		cells[apart*(i+1)] = values[i%len(values)]
	}
	return cells
}

// sparse returns zeros, but for each of the values every so many rows, a number of times over.
func sparse(rows, apart, times int, values ...int64) []uint64 {
	cells := make([]uint64, rows)
	for i := range times * len(values) {
		cells[rows-1-apart*i] = uint64(values[i%len(values)])
	}
	return cells
}

// multiples returns step, 2 × step and so on, each plus 1 so that they have no common divisor.
func multiples(count int, step int64) (values []int64) {
	for i := range int64(count) {
		values = append(values, (i+1)*step+1)
	}
	return values
}

// alphabets adds counts of bins and of rows on both sides of those at which the group, the table log or the price changes.
func (b builder) alphabets() {
	add := func(name, note string, bins int, cells []uint64, rules ...string) {
		t := newTable("n:i64", cells)
		b.requireField(t, name, "bins", bins)
		b.draft("alphabets/"+name, note, "TABLE-BINS-CHEAPEST").Likely(rules...).Params(t.params()).Canonical(t.values)
	}
	for _, c := range [][2]int{
		{2, 1023}, {2, 1024}, {2, 32768}, {3, 1151}, {3, 1152}, {3, 10367}, {3, 10368}, {4, 32767}, {4, 32768}, {5, 65536},
		{8, 400}, {9, 400}, {16, 32768},
	} {
		bins, rows := c[0], c[1]
		values := multiples(bins-1, 30)
		cells := sparse(rows, 2, 12, values...)
		copy(cells[8:], slices.Repeat(ints(slices.Max(values)), 4)) // the last symbol has the last bin in every place
		add(fmt.Sprintf("%d-bins-in-%d-rows", bins, rows), "The group or the table log changes at other counts, or the last symbol is lost.",
			bins, cells, "TABLE-GROUP-LARGEST", "TABLE-LOG-SIZE")
	}
	// Rows that take turns make three tables cheaper than one.
	for _, rows := range []int{200, 1535, 1536} {
		for _, turns := range [][]uint64{{0, 0, 0, 201}, {0, 201, 0, 100, 0, 303}} {
			bins := len(slices.Compact(slices.Sorted(slices.Values(turns))))
			add(fmt.Sprintf("%d-bins-by-turns-in-%d-rows", bins, rows), "The size of three tables does not go by a third of the rows, or has no least.",
				bins, column(rows, func(row int) uint64 { return turns[row%len(turns)] }), "TABLE-LOG-SIZE", "TABLE-CONTEXT")
		}
	}
	// Two of the 17 bins save 60 bits over one for both, so only a price that is doubled twice merges them.
	for _, c := range [][2]int{{17, 24575}, {16, 24576}} {
		add(fmt.Sprintf("17-firm-bins-in-%d-rows", c[1]), "The price of a bin is doubled only once, or again for too few rows.",
			c[0], sparse(c[1], 2, 30, append([]int64{8, 11}, multiples(14, 32)...)...), "TABLE-BINS-LIMIT")
	}
	withFavourite := withMarginalBin(16, 12288)
	copy(withFavourite[12000:], slices.Repeat(ints(1<<20), 39))
	add("16-bins-and-a-favourite", "A favourite does not count among the 17 to 32 bins.", 16, withFavourite, "TABLE-BINS-LIMIT")

	// A doubled price merges these bins, since two save 28 bits over one for both.
	for _, c := range []struct{ bins, favourites, left int }{{256, 0, 256}, {257, 0, 12}, {257, 1, 12}} {
		var values []int64
		for i := range int64(c.bins - 1 - c.favourites) { // 4, -7, 8, -11 and so on
			values = append(values, (4*(i/2+1)+3*(i%2))*(1-i%2*2))
		}
		cells := sparse(2*14*c.bins, 2, 14, values...)
		copy(cells, slices.Repeat(ints(1<<20), 27*c.favourites))
		add(fmt.Sprintf("%d-bins-with-%d-favourites", c.bins, c.favourites), "The most bins are not 256, or the favourites are not among them.",
			c.left, cells, "TABLE-BINS-LIMIT")
	}
}
