package edges

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/internal/words"
)

// Column returns a series of one column from package series.
func Column(name string, rows int) []uint64 {
	values, err := series.Make(name, 0, rows)
	if err != nil {
		panic(err)
	}
	return words.Rows[uint64](values)
}

// IntModes returns short series of integers, one for each way in which codecs commonly store them.
// Streams of these are cut and damaged.
func IntModes(first int64) (all []Words) {
	add := func(name string, values []uint64) { all = append(all, Words{Name: "ints/" + name, Values: values}) }
	add("one-value", AsWords(Repeat(first, 20)))
	add("zeros", make([]uint64, 9))
	add("rising-by-one", AsWords(stepping(first, Repeat[int64](1, 125))))
	add("falling-evenly", AsWords(stepping(first, Repeat[int64](-1000, 11))))
	add("runs-and-leaps", AsWords(stepping(first, Repeat[int64](1, 17), []int64{900}, Repeat[int64](0, 17), []int64{3, 5})))
	add("three-values", AsWords(slices.Repeat([]int64{first, first + 70000, first + 70000, first + 3}, 6)))
	add("ends", AsWords([]int64{0, math.MaxInt64, math.MinInt64, -1}))
	for _, width := range []int{1, 7, 13, 33} {
		add(fmt.Sprintf("rises-of-%d-bits", width), Column(series.OfWidth(series.Rises, width, "ints"), 34-width/2))
	}
	add("swings", Column(series.OfWidth(series.Swings, 20, "ints"), 9))
	add("outliers", Column(series.OfWidth(series.Outliers, 30, "ints"), 130))
	return all
}

// FloatModes is [IntModes] for floats.
func FloatModes() (all []Floats) {
	add := func(name string, parts ...[]uint64) {
		all = append(all, Floats{Name: "floats/" + name, Values: slices.Concat(parts...)})
	}
	add("zeros", make([]uint64, 9))
	add("rising-by-one", Walk(0, 6000, Repeat[int64](1, 20)...))
	add("falling-by-a-quarter", Walk(2, 450025, Repeat[int64](-25, 11)...))
	add("three-values", slices.Repeat(Bits(101.3, 0.7, 0.7, 1e6), 6))
	add("one-off-the-grid", Prices(), Bits(math.Pi), Prices())
	add("not-finite", Prices()[:2], []uint64{0x7ff8000000000000, sign}, Bits(math.Inf(1)), Prices()[:2])
	add("far-apart", Bits(101.3, 1e20, -1e-20, 2))
	add("near", Bits(2097152, 2097153, 2097153, 2097152))
	add("wide-decimals", Column(series.OfWidth(series.Decimals, 30, "floats"), 9))
	add("restless", Column("restless-floats", 20))
	add("measured", Column("measured-floats", 12))
	return all
}
