package ticktablecases

// This file makes columns and tables from a seed. A change here changes every case that names a seed.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// drawnPair returns a few small numbers, and others that more or less follow them.
func drawnPair(seed uint64) (leader, follower []uint64) {
	random := series.NewRand(seed)
	rows, spread, loose := 3+random.Below(30), 2+random.Below(14), 1+random.Below(6)
	var x uint64
	for range rows {
		x = x*uint64(random.Below(2)) + uint64(random.Below(spread)*random.Below(3))
		leader, follower = append(leader, x), append(follower, x*uint64(min(random.Below(8), 1))+uint64(random.Below(loose)))
	}
	return leader, follower
}

// drawnMoods returns 0s and 9s, each of which is a little likelier after its like.
func drawnMoods(seed uint64, rows int) []uint64 {
	random, high := series.NewRand(seed), false
	return column(rows, func(int) uint64 {
		if high = high != (random.Below(10) < 3); high {
			return 8 + uint64(random.Below(2))
		}
		return 0
	})
}

// drawnFloats returns prices of which some are on a finer grid, a last place off their grid, or on none.
func drawnFloats(random *series.Rand, rows int, single bool) []uint64 {
	oneIn := func() int { return []int{2, 8, 32, 1000}[random.Below(4)] }
	power, mantissa, most := math.Pow10(random.Below(4)), 1024+random.Below(9000), 1<<random.Below(8)-1
	form, repeats, finer, off, foreign := random.Below(3), oneIn(), oneIn(), oneIn(), oneIn()
	var cell uint64
	return column(rows, func(row int) uint64 {
		if row > 0 && random.Below(repeats) == 0 {
			return cell
		}
		mantissa += random.Below(2*most+1) - most
		m := float64(mantissa)
		whole := math.Trunc(m / power)
		price := []float64{m / power, m * (1 / power), whole + (m-float64(whole*power))/power}[form]
		if random.Below(finer) == 0 {
			price = (m + 0.5) / power
		}
		if cell = math.Float64bits(price); single {
			cell = uint64(math.Float32bits(float32(price)))
		}
		if random.Below(off) == 0 {
			cell += uint64(random.Below(8))
		}
		if random.Below(foreign) == 0 {
			cell += 9 << random.Below(12)
		}
		return cell
	})
}

// drawnPrices returns a table of one column of floats, perhaps with nulls.
func drawnPrices(seed uint64) table {
	random := series.NewRand(seed)
	rows, kind := 2+random.Below(1+random.Below(100)), random.Below(4)
	t := newTable([]string{"x:f64", "x:f32", "x:f64?", "x:f32?"}[kind], drawnFloats(random, rows, kind%2 == 1))
	for range kind / 2 * (1 + rows/4) {
		t.withNulls(0, random.Below(rows))
	}
	return t
}

// drawnTable returns columns of any types, in any order. Some follow an earlier one, and some are mostly null.
func drawnTable(seed uint64) table {
	random := series.NewRand(seed)
	rows := 2 + random.Below(40)
	var names []string
	var cells [][]uint64
	types := []string{"time", "f64", "f64", "f64", "f32", "f32", "i8", "i32", "i64", "u16", "u64"}
	latest := map[string][]uint64{}
	for i := range 2 + random.Below(6) {
		name := types[random.Below(len(types))]
		own := drawnColumn(random, name, rows)
		if earlier := latest[name]; earlier != nil && random.Below(3) > 0 {
			own = slices.Clone(earlier)
			own[random.Below(rows)] = earlier[0]
		}
		latest[name] = own
		names, cells = append(names, fmt.Sprintf("c%d:%s%s", i, name, "?"[:random.Below(2)])), append(cells, own)
	}
	t := newTable(strings.Join(names, ","), cells...)
	for i, name := range names {
		for range strings.Count(name, "?") * random.Below(rows) {
			t.withNulls(i, random.Below(rows))
		}
	}
	return t
}

func drawnColumn(random *series.Rand, typeName string, rows int) []uint64 {
	small := walk(random.Word(), rows, 0, 1+random.Below(3))
	switch typeName {
	case "f64":
		return [][]uint64{
			drawnFloats(random, rows, false), repeating(rows), mapped(small, func(n uint64) uint64 { return n + math.Float64bits(math.Pi) }),
		}[random.Below(3)]
	case "f32":
		return drawnFloats(random, rows, true)
	case "u16":
		return mapped(small, func(n uint64) uint64 { return uint64(uint16(n)) })
	case "i8", "i32":
		return small
	}
	start, unit := random.Word()>>random.Below(64), random.Word()>>random.Below(64)
	return mapped(small, func(n uint64) uint64 { return start + n*unit })
}
