package ticktablecases

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

func noise(seed uint64, rows int) []uint64 {
	random := series.NewRand(seed)
	return column(rows, func(int) uint64 { return random.Word() })
}

func mapped(cells []uint64, change func(uint64) uint64) []uint64 {
	return column(len(cells), func(row int) uint64 { return change(cells[row]) })
}

// gridRules are the rules of a column of floats, the most telling first.
var gridRules = []string{
	"TABLE-FORM-MULTIPLIED", "TABLE-FORM-SPLIT", "TABLE-MARK-CORRECTION", "TABLE-MARK-EXCEPTION", "TABLE-FORM-DIVIDED",
	"TABLE-SCALE-CHEAPEST", "TABLE-GRID-GOOD", "TABLE-GRID-NONE",
}

func (b builder) grids() {
	add := func(name, note, list string, cells []uint64, rules ...string) {
		t := newTable(list, cells)
		b.draft(name, note, append(rules, "TABLE-FORM")...).Likely(gridRules...).Params(t.params()).Canonical(t.values)
	}
	for scale := range 24 {
		const note = "A power of ten, or the arithmetic of a form, is not that of binary64."
		mantissas, power := walk(uint64(scale), 48, 1234567, 40), math.Pow10(scale)
		add(fmt.Sprint("grids/divided-", scale), note, "x:f64", decimals(mantissas, scale))
		add(fmt.Sprint("grids/multiplied-", scale), note, "x:f64",
			mapped(mantissas, func(m uint64) uint64 { return math.Float64bits(float64(m) * (1 / power)) }))
		if scale < 12 {
			add(fmt.Sprint("grids/f32-", scale), note, "x:f32", edges.Narrowed(decimals(walk(uint64(scale), 48, 12345, 40), scale)))
		}
	}
	for _, start := range []int64{108450, -108450, 331234} {
		add(fmt.Sprint("grids/split-at", start), "The whole part of a mantissa is rounded down, or the sum is fused.", "x:f64",
			mapped(walk(5, 200, uint64(start), 9), func(m uint64) uint64 {
				return math.Float64bits(float64(int64(m)/1e5) + float64(int64(m)%1e5)/1e5)
			}))
	}
	add("grids/through-zero", "A negative mantissa is not sign-extended.", "x:f64", decimals(walk(6, 60, 0, 9), 2), "TABLE-MANTISSA")
	for i, end := range []uint64{1<<50 - 40, 1<<64 - 1<<50 - 3} {
		add(fmt.Sprint("grids/end-of-mantissas-", i), "A mantissa outside 51 bits is taken as near.", "x:f64",
			decimals(column(44, func(row int) uint64 { return end + uint64(row) }), 0))
	}
	halves := decimals(column(90, func(row int) uint64 { return 1<<49 + uint64(row) }), 0)
	halves[10], halves[21] = math.Float64bits(0x1p49+10.5), math.Float64bits(0x1p49+21.5)
	add("grids/halves", "A product that ends in a half is not rounded to the even mantissa.", "x:f64", halves, "TABLE-ROUND")
	for _, off := range []int64{-8, -7, -1, 1, 7, 8, 9} {
		prices := decimals(walk(8, 40, 10130, 2), 2)
		prices[0], prices[17] = prices[0]+uint64(off), prices[17]+uint64(off)
		add(fmt.Sprintf("grids/off-by%+d", off), "A correction is not -7 to 7, or a gap takes another row's integer.",
			"x:f64", prices, "TABLE-MARK-NEAR")
	}
	for _, misses := range []int{2, 3, 9, 31, 32, 33} {
		prices := decimals(walk(9, 64, 10130, 2), 2)
		copy(prices[20:], slices.Repeat(floats(math.Pi), misses))
		add(fmt.Sprintf("grids/%d-misses-of-64", misses), "The limits on a grid's exceptions are not one in 32, and half.", "x:f64", prices)
	}
	for _, finer := range []int{2, 3, 4} {
		prices := decimals(walk(10, 72, 10130, 2), 2)
		copy(prices[30:], floats(101.315, 101.325, 101.335, 101.345)[:finer])
		add(fmt.Sprintf("grids/%d-finer-of-72", finer), "A miss does not cost 24 digits, or a tie takes the greater scale.", "x:f64", prices)
	}
	add("grids/none", "Floats without a grid are not stored as words.", "x:f64",
		walk(11, 80, math.Float64bits(math.Pi), 5000), "TABLE-FORM-WORDS")
	b.canonical(newTable("x:f64?", ints(0, 0, 0)).withNulls(0, 0, 1, 2), "grids/only-nulls",
		"An empty sample is not handled.", "TABLE-MARK-NULL", "TABLE-GAP-FILLED")
}

func (b builder) predictions() {
	const rows, note = 120, "Another column is taken as the reference, or another kind of sequence."
	base := walk(12, rows, 108450, 300)
	plus := func(more []uint64) []uint64 {
		return column(rows, func(row int) uint64 { return base[row] + more[row] })
	}
	spread, drift := plus(mapped(noise(13, rows), func(n uint64) uint64 { return n % 3 })), plus(walk(14, rows, 0, 1))
	other := func(seed uint64) []uint64 { return walk(seed, rows, 5000, 90) }
	for _, c := range []struct {
		name string
		table
	}{
		{"spread", newTable("bid:f64,ask:f64", decimals(base, 5), decimals(spread, 5))},
		{"drift", newTable("bid:f64,ask:f64", decimals(base, 5), decimals(drift, 5))},
		{"other-scale", newTable("a:f64,b:f64", decimals(base, 5), decimals(spread, 4))},
		{"other-float", newTable("a:f64,b:f32", decimals(base, 2), edges.Narrowed(decimals(spread, 2)))},
		{"integer-and-grid", newTable("a:i64,b:f64", base, decimals(spread, 0))},
		{"time-and-integer", newTable("a:time,b:u32", base, spread)},
		{"third-back", newTable("a:i64,b:i64,x:f64,c:i64,d:i64", base, other(1), decimals(other(2), 1), other(3), spread)},
		{"fourth-back", newTable("a:i64,b:i64,c:i64,d:i64,e:i64", base, other(1), other(2), other(3), spread)},
		{"tie", newTable("a:i64,b:i64,c:i64", base, base, base)},
		{"gaps-in-both", newTable("a:i32?,b:i32?", base, spread).withNulls(0, 0, 1, 50).withNulls(1, 50, 70, rows-1)},
		{"words", newTable("a:f64,b:f64", plus(slices.Repeat(floats(math.Pi), rows)),
			mapped(spread, func(n uint64) uint64 { return n + math.Float64bits(math.Pi) }))},
	} {
		b.draft("predictions/"+c.name, note, "TABLE-PREDICTION-CHEAPEST", "TABLE-REFERENCE").Likely("TABLE-CANDIDATES").
			Params(c.params()).Canonical(c.values)
	}
}

// credits adds tables whose second column has a reference, or has none, by less than 1 in the
// credit of 512 for each sampled residual. The sample is all of 100 rows, and a third of 300.
func (b builder) credits() {
	for _, c := range []struct {
		name string
		rows int
		seed uint64
	}{{"just-enough", 100, 377}, {"just-short", 100, 968}, {"just-enough", 300, 3523}, {"just-short", 300, 1108}} {
		random := series.NewRand(c.seed)
		var leader, follower []uint64
		var x, y uint64
		for range c.rows {
			step := uint64(random.Below(9) - 4)
			if x += step; random.Below(8) > 0 {
				step = uint64(random.Below(9) - 4)
			}
			y += step
			leader, follower = append(leader, x), append(follower, y)
		}
		b.canonical(newTable("a:i64,b:i64", leader, follower), fmt.Sprintf("predictions/credit-%s-%d", c.name, c.rows),
			"The estimate of stepped numbers with a reference does not lose 512 for each residual in the sample.",
			"TABLE-PREDICTION-CHEAPEST")
	}
}

func (b builder) codes() {
	add := func(name, note string, cells []uint64, rules ...string) {
		b.canonical(newTable("n:i64", cells), "codes/"+name, note, rules...)
	}
	drawn := func(rows int, draw func(*series.Rand) uint64) []uint64 {
		random := series.NewRand(uint64(rows))
		return column(rows, func(int) uint64 { return draw(random) })
	}
	add("tied-centre", "Of several most frequent residuals, another is the centre.", ints(40, 1, 7, 40, 900, 1, 7, 900), "TABLE-CENTRE")
	add("unit-of-2-to-63", "The greatest common divisor is taken of signed numbers.",
		ints(0, math.MinInt64, 0, 0, math.MinInt64), "TABLE-UNIT-GCD", "BITS-ALIGNMENT")
	add("far-centre", "A centre's zigzag form is taken as signed.", ints(math.MinInt64, math.MinInt64), "ZIGZAG-WIDE", "ZIGZAG-NEGATIVE")
	add("unit-outside-the-sample", "The unit is taken from the sample alone.",
		append(ints(1003), drawn(599, func(r *series.Rand) uint64 { return 10 * uint64(r.Below(9)) })...), "TABLE-UNIT-GCD", "TABLE-SAMPLE")
	add("noise", "An offset of 63 bits is not read whole.", noise(15, 70), "TABLE-OFFSETS", "BITS-ALIGNMENT")
	for width := 55; width <= 62; width++ {
		// The offsets of one bit between them move the wide ones to every place in a byte.
		add(fmt.Sprintf("offsets-of-%d-bits", width), "A wide offset loses bits at some place in a byte.",
			drawn(80, func(r *series.Rand) uint64 {
				return []uint64{r.Word() & 1, 1<<width | r.Word()>>(64-width)}[r.Below(2)]
			}), "TABLE-OFFSETS")
	}
	for _, rows := range []int{511, 512, 2047, 2048, 2061} {
		add(fmt.Sprint("two-bins-", rows), "The group is not the largest, or its digits are in the wrong order.",
			drawn(rows, func(r *series.Rand) uint64 { return uint64(r.Below(8) / 7) }), "TABLE-GROUP", "TABLE-GROUP-LARGEST")
	}
	for _, rows := range []int{300, 1500, 5000} {
		calm := true
		add(fmt.Sprint("moods-", rows), "The classes, the cuts or the three tables are wrong.",
			drawn(rows, func(r *series.Rand) uint64 {
				if calm = calm != (r.Below(40) == 0); calm {
					return uint64(r.Below(2))
				}
				return uint64(r.Below(1 << (4 + r.Below(9))))
			}), "TABLE-CONTEXT", "TABLE-CLASS", "TABLE-CUTS-THIRDS")
		add(fmt.Sprint("both-tails-", rows), "The costs of bins, the weights or the states are wrong.",
			drawn(rows, func(r *series.Rand) uint64 { return uint64(int64(r.Word()) >> (44 + r.Below(20))) }),
			"TABLE-BINS-CHEAPEST", "TABLE-LOGARITHM", "TABLE-WEIGHTS-SHARED", "TABLE-SPREAD", "TABLE-STATE")
	}
	lots := func(kinds int) func(*series.Rand) uint64 {
		return func(r *series.Rand) uint64 {
			if r.Below(8) == 0 {
				return uint64(r.Below(3))
			}
			return 1_000_003 * uint64(1+r.Below(kinds)) * uint64(1+r.Below(2))
		}
	}
	add("round-lots", "Frequent large values get no bins of their own.", drawn(400, lots(6)), "TABLE-FAVOURITES")
	add("too-many-favourites", "Other favourites are kept than the least 128.", drawn(1023, lots(130)), "TABLE-FAVOURITES", "TABLE-BINS-LIMIT")
	add("grain", "A bin of large quotients is narrower than their grain.",
		drawn(200, func(r *series.Rand) uint64 { return uint64(r.Below(3) / 2 * (1<<20 + r.Below(500))) }), "TABLE-GRAIN")
	add("raised-price", "The price of a bin is not doubled for 17 to 32 bins in a long sequence.",
		drawn(12288, func(r *series.Rand) uint64 { return uint64(r.Below(1<<r.Below(21)) * (r.Below(4) / 3)) }), "TABLE-BINS-LIMIT")
}

// repeating returns floats that are cheapest as XOR values: a few of their middle bits flip now and then.
func repeating(rows int) []uint64 {
	random, cell := series.NewRand(16), math.Float64bits(math.Pi)
	return column(rows, func(row int) uint64 {
		cell ^= uint64(random.Below(2)*random.Below(8)) << (40 - row/8*10%40)
		return cell
	})
}

func (b builder) xorValues() {
	const one, sign = 0x3ff0000000000001, 1 << 63
	for _, c := range []struct {
		name  string
		cells []uint64
		rules []string
	}{
		{"windows", repeating(24), []string{"XOR-WINDOW-FIT", "XOR-OLD-WINDOW", "XOR-ZERO", "XOR-WINDOW-KEPT"}},
		{"many-leading-zeros", []uint64{one, one ^ 6, one ^ 4}, []string{"XOR-LEAD-CLAMP"}},
		{"whole-word", []uint64{one, one ^ sign ^ 1, one ^ 0x1234<<20}, []string{"XOR-LENGTH-64", "XOR-WINDOW-64"}},
		{"nan", []uint64{0x7ff0000000000001, 0xfff0000000000001}, []string{"FLOAT-NAN"}},
		{"zeros", []uint64{0, sign, 0}, []string{"FLOAT-NEGATIVE-ZERO", "FLOAT-ZERO"}},
		{"infinities", floats(math.Inf(1), math.Inf(-1)), []string{"FLOAT-EXTREME"}},
	} {
		b.asXOR(newTable("x:f64", c.cells), "xor/"+c.name, "Form 1 does not follow the rules of XOR values.",
			nil, append(c.rules, "TABLE-FORM-XOR")...)
	}
}

// mixedTables adds columns of all kinds beside each other, which the other families try mostly alone.
func (b builder) mixedTables() {
	for seed := range uint64(60) {
		t := drawnTable(seed)
		b.draft(fmt.Sprint("mixed-tables/seed-", seed), "A column is written wrongly after others, or when most of its rows are null.", "TABLE-FORM").
			Likely("TABLE-CANDIDATES", "TABLE-REFERENCE", "TABLE-MARK-NULL").Params(t.params()).Canonical(t.values)
	}
}
