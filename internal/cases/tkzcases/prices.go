package tkzcases

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/internal/tkzmodel"
	"github.com/tickproof/tickproof/internal/tkzsample"
	"github.com/tickproof/tickproof/internal/words"
)

// asBids returns ticks whose bids have these bits. The ask is 0, which is regular for any number of digits.
func asBids(patterns ...uint64) []byte {
	ticks := make([]tick, len(patterns))
	for i, pattern := range patterns {
		ticks[i] = tick{Time: start + int64(i), Bid: math.Float64frombits(pattern)}
	}
	return words.Wire(ticks)
}

func (b builder) floats() {
	for _, s := range edges.Specials() {
		add := func(place string, ticks []tick) {
			b.draft("special-floats/"+s.Name+"/"+place, edges.SpecialNote, "TKZ-FLAGS-CHOICE", "TKZ-CHECKSUM").
				Likely("TKZ-ESCAPE-PATTERN", "TKZ-ESCAPE").Canonical(words.Wire(ticks))
		}
		special := math.Float64frombits(s.Bits)
		add("alone", []tick{{Time: start, Bid: special, Ask: special}})
		ticks := everyType()[:4]
		ticks[0].Bid, ticks[3].Ask = special, special
		add("first-bid-and-last-ask", ticks)
	}
	const sign = 1 << 63
	b.draft("special-floats/zeros-of-both-signs", "-0.0 is taken for the regular price 0.", "TKZ-ESCAPE", "TKZ-FLAGS-CHOICE").
		Canonical(asBids(0, sign, sign, 0))
	b.draft("special-floats/nans-of-many-payloads", "One NaN is taken for another.", "TKZ-ESCAPE-PATTERN").
		Canonical(asBids(0x7FF8<<48, 0x7FF8<<48+1, 0x7FF0<<48+1, 0xFFF8<<48))
	back := everyType()[:4]
	back[1].Bid, back[2].Bid = nan, back[0].Bid
	b.draft("special-floats/back-to-the-same-level", "A side that has not changed keeps its escaped price.", "TKZ-ESCAPE").Canonical(words.Wire(back))

	// The model predicts an escape from a nearby level. It must not go below the least level, or search
	// among negative prices, whose patterns fall as the price rises.
	bottom := quotes(0, [3]int64{0, 3 - maxUnits, 5 - maxUnits}, [3]int64{1, 10 - maxUnits, -maxUnits + 5}, [3]int64{2, 0, 0}, [3]int64{3, 0, 0})
	bottom[2].Bid, bottom[2].Ask, bottom[3].Bid, bottom[3].Ask = -maxUnits-1, -maxUnits+0.5, -maxUnits+3.5, bottom[1].Ask
	b.draft("special-floats/escapes-at-the-bottom", "The guess at a pattern takes a negative stride.", "TKZ-ESCAPE-PATTERN").Canonical(words.Wire(bottom))
	for _, step := range []int64{3e15, 7e14 + 1} {
		wide := quotes(0, [3]int64{0, 9, 2 - step}, [3]int64{1, 9 + step, 2 - step}, [3]int64{2, 9, 2 - step}, [3]int64{3, 0, 0}, [3]int64{4, 0, 0}, [3]int64{5, 0, 0})
		wide[3].Bid, wide[3].Ask, wide[4].Bid, wide[4].Ask, wide[5].Bid, wide[5].Ask = 1e300, -1e300, 1e-300, -1e-300, float64(9-step)+0.5, nan
		b.draft(fmt.Sprintf("special-floats/escapes-with-a-step-of-%d", step), "The guess at a pattern leaves the range of levels.", "TKZ-ESCAPE-PATTERN").
			Canonical(words.Wire(wide))
	}
}

func (b builder) digits() {
	add := func(name, note string, values []byte) {
		b.draft("digits/"+name, note, "TKZ-DIGITS-CHOICE", "TKZ-PRICE").Likely("TKZ-ESCAPE").Canonical(values)
	}
	for _, e := range edges.Decimals() {
		switch {
		case strings.HasSuffix(e.Name, "/positive"), strings.HasPrefix(e.Name, "one-"):
		case strings.HasSuffix(e.Name, "/product"):
			add(e.Name, e.Note, asBids(e.Values[3:6]...))
		default:
			add(e.Name, e.Note, asBids(e.Values[:3]...))
		}
	}
	for _, e := range edges.Roundings() {
		add("rounding/"+e.Name, e.Note, asBids(e.Values[:2]...))
	}
	for _, digits := range []int{2, 5, 11} {
		for _, sign := range []int64{1, -1} {
			for _, outcome := range []string{"regular", "irregular"} {
				add(fmt.Sprintf("rounding/at-a-half/%s/%s/digits-%d", outcome, edges.Signed(sign), digits), "A half is rounded to even, or up.",
					asBids(edges.Decimal(1, digits), edges.Decimal(sign*atAHalf(digits, outcome == "regular"), digits)))
			}
		}
	}

	for _, digits := range []int{0, 3, 12} {
		for _, units := range []int64{maxUnits, maxUnits + 1, -maxUnits, -maxUnits - 1, 1<<31 + 1, -1<<32 - 1} {
			add(fmt.Sprintf("range/digits-%d/%s", digits, edges.Signed(units)), "The range of units is wrong at one end, or is that of 32 bits.",
				asBids(edges.Decimal(1, digits), edges.Decimal(units, digits), edges.Decimal(2, digits)))
		}
	}

	const count = "The digits do not have the fewest irregular prices, repeats and both sides counted, or are not the smallest such."
	const fine, large = 0.125, 5e13 // regular from 3 digits on, and up to 1
	add("tie", count, asBids(edges.Bits(fine, large)...))
	add("more-are-fine", count, asBids(edges.Bits(fine, large, fine)...))
	add("more-are-large", count, asBids(edges.Bits(large, fine, large, 0.375, large)...))
	add("none-is-regular", count, words.Wire([]tick{{Time: start, Bid: nan, Ask: math.Pi}}))
	add("only-the-last-ask-is-finer", count, words.Wire([]tick{{Time: start, Bid: 1, Ask: 2}, {Time: start, Bid: 1, Ask: 2.001}}))
	add("the-asks-decide", count, words.Wire([]tick{{Time: start, Bid: large, Ask: fine}, {Time: start, Bid: 1, Ask: fine}}))
	add("finer-beside-an-escape", count, asBids(edges.Bits(1.5, nan, 1.000000000001)...))
	// No price repeats, so an encoder that counts in a small table must not forget the early ones.
	var distinct []float64
	for i := range 61 {
		distinct = append(distinct, fine+float64(i))
	}
	for i := range 60 {
		distinct = append(distinct, large+float64(i))
	}
	add("61-fine-and-60-large", count, asBids(edges.Bits(distinct...)...))
}

// atAHalf returns units whose price times 10^digits ends in exactly .5, such that rounding away
// from zero and rounding to even disagree. regular says whether the first gives the units back.
func atAHalf(digits int, regular bool) int64 {
	return edges.Search("a half", uint64(digits), func(r *series.Rand) (int64, bool) {
		units := 1<<51 + int64(r.Word()%(maxUnits-1<<51))
		scaled := float64(tkzmodel.Price(units, digits) * math.Pow10(digits))
		return units, (int64(math.Round(scaled)) == units) == regular && (int64(math.RoundToEven(scaled)) == units) != regular
	})
}

// withResidues returns ticks whose bids have each last digit so many times, in
// runs, which are quick to code.
func withResidues(counts []int, ask func(bid int64) float64) (ticks []tick) {
	for residue, count := range counts {
		bid := int64(1000 + residue)
		ticks = append(ticks, slices.Repeat([]tick{{Time: start, Bid: float64(bid), Ask: ask(bid)}}, count)...)
	}
	return ticks
}

func (b builder) subGrids() {
	add := func(name, note string, modulus int, ticks []tick) {
		stream := b.draft("sub-grid/"+name, note, "TKZ-MODULUS-CHOICE").Likely("TKZ-SUB-GRID").Canonical(words.Wire(ticks))
		if gridOf(stream).Modulus != modulus {
			panic("sub-grid/" + name + " has the other modulus")
		}
	}
	alike := func(bid int64) float64 { return float64(bid + 20) }
	const short, edge = "The sub-grid is used from the wrong tick count on.", "The entropy test is wrong near 2 bits."
	add("255-ticks", short, 1, withResidues([]int{250, 5}, alike))
	add("256-ticks", short, 10, withResidues([]int{251, 5}, alike))
	add("exactly-2-bits", edge, 1, withResidues([]int{64, 64, 64, 64}, alike))
	add("just-under-2-bits", edge, 10, withResidues([]int{63, 65, 64, 64}, alike))
	add("just-over-2-bits", edge, 1, withResidues([]int{107, 77, 24, 24, 24}, alike))
	add("five-residues-under-2-bits", edge, 10, withResidues([]int{117, 70, 23, 23, 23}, alike))
	const rounding = "The entropy test does not use the document's logarithm, whose last place decides here."
	add("under-by-42", rounding, 10, withResidues([]int{135, 52, 50, 25, 23}, alike))
	add("under-only-when-rounded", rounding, 10, withResidues([]int{135, 53, 35, 35, 13, 3}, alike))
	add("over-by-300", rounding, 1, withResidues([]int{134, 59, 27, 20, 20, 6}, alike))
	add("over-by-418", rounding, 1, withResidues([]int{128, 60, 33, 32, 20}, alike))

	const counted = "The entropy test counts other things than the levels of both sides' regular prices."
	add("each-side-alone-is-under", counted, 1, withResidues([]int{86, 85, 85}, func(bid int64) float64 { return float64(bid + 5) }))
	add("the-bids-alone-are-over", counted, 10, withResidues([]int{52, 51, 51, 51, 51}, func(int64) float64 { return 1020 }))
	lone := withResidues([]int{64, 64, 64, 64}, alike)
	lone[len(lone)-1].Ask++
	add("a-lone-residue-decides", counted, 1, lone)
	fives, negative := withResidues([]int{52, 51, 51, 51, 51}, alike), withResidues([]int{86, 85, 85}, alike)
	for i := range fives {
		fives[i].Bid, fives[i].Ask = 5*fives[i].Bid, 5*fives[i].Ask
		negative[i].Ask -= 3000
	}
	add("levels-not-units", counted, 1, fives)
	add("negative-levels", counted, 10, negative)
	escaped := withResidues([]int{0, 64, 64, 64, 63, 0, 0, 0, 0, 0}, alike)
	add("escapes-are-left-out", counted, 10, append(escaped, tick{Time: start, Bid: nan, Ask: nan}))
	add("no-regular-price", counted, 1, slices.Repeat([]tick{{Time: start, Bid: nan, Ask: nan}}, 256))

	through := tkzsample.SubGrid(9, 256)
	for i, t := range through {
		bid, _ := tkzmodel.Units(t.Bid, 3)
		ask, _ := tkzmodel.Units(t.Ask, 3)
		through[i].Bid, through[i].Ask = tkzmodel.Price(bid-2650200, 3), tkzmodel.Price(ask-2650400, 3)
	}
	through[100].Bid, through[101].Ask = math.Nextafter(through[100].Bid, 1e9), nan
	add("through-zero", "A negative level is split with a division that truncates.", 10, through)
}
