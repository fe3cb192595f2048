package ticktablecases

import (
	"fmt"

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
