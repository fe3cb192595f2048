package plaintable

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"sync"

	"github.com/tickproof/tickproof/internal/plain"
)

// sample returns at most that many values, evenly spaced from the last one back.
func sample[T any](values []T, most int) (picked []T) {
	stride := (len(values)+most-1)/most | 1
	for i := len(values) - 1; i >= 0; i -= stride {
		picked = append(picked, values[i])
	}
	return picked
}

// logs holds floor(1024 × log2(n)), which is one less than the width of n^1024.
var logs = sync.OnceValue(func() []int64 {
	table := make([]int64, 1024)
	for n := range table {
		table[n] = int64(new(big.Int).Exp(big.NewInt(int64(n)), big.NewInt(1024), nil).BitLen() - 1)
	}
	return table
})

// lg follows TABLE-LOGARITHM.
func lg(n int) int64 {
	dropped := max(width(uint64(n))-10, 0)
	return 1024*int64(dropped) + logs()[n>>dropped]
}

func tally(values []int64) map[int64]int {
	counts := map[int64]int{}
	for _, value := range values {
		counts[value]++
	}
	return counts
}

func residuals(numbers []uint64, stepped bool) []int64 {
	list := make([]int64, len(numbers))
	for i, number := range numbers {
		if !stepped {
			list[i] = int64(number)
		} else if len(numbers) > 1 {
			list[i] = int64(numbers[max(i, 1)] - numbers[max(i, 1)-1])
		}
	}
	return list
}

func centreOf(residuals []int64) int64 {
	counts := tally(sample(residuals, 256))
	most := slices.Max(slices.Collect(maps.Values(counts)))
	tied := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(r int64) bool { return counts[r] < most })
	return tied[len(tied)/2]
}

func unitOf(residuals []int64, centre int64) uint64 {
	var unit uint64
	for _, residual := range residuals {
		for other := plain.Magnitude(residual - centre); other != 0; {
			unit, other = other, unit%other
		}
	}
	return max(unit, 1)
}

func quotientsOf(residuals []int64, centre int64, unit uint64) (quotients []int64) {
	for _, residual := range residuals {
		quotient := int64(plain.Magnitude(residual-centre) / unit)
		if residual-centre < 0 {
			quotient = -quotient
		}
		quotients = append(quotients, quotient)
	}
	return quotients
}

// cheaperStepping says whether numbers cost less in a stepped sequence than in a flat one, and gives the lesser cost.
func cheaperStepping(numbers []uint64, referenced bool) (stepped bool, cost int64) {
	assess := func(stepped bool) int64 {
		cost, sampled := estimate(numbers, stepped)
		if stepped && referenced {
			cost -= 512 * int64(sampled)
		}
		return cost
	}
	flatCost, steppedCost := assess(false), assess(true)
	return steppedCost < flatCost, min(flatCost, steppedCost)
}

// estimate returns the cost of a sample of the residuals, and the sample's size.
func estimate(numbers []uint64, stepped bool) (cost int64, sampled int) {
	all := residuals(numbers, stepped)
	picked, centre := sample(all, 256), centreOf(all)
	_, cost = findBins(quotientsOf(picked, centre, unitOf(picked, centre)), 6)
	return cost, len(picked)
}

// grainWidth follows TABLE-GRAIN.
func grainWidth(quotient int64) int { return max(width(uint64(max(quotient, ^quotient)))-9, 0) }

// findBins follows TABLE-BINS-CHEAPEST.
func findBins(quotients []int64, price int64) (bins []bin, cost int64) {
	var cover func(part []int64) ([]bin, int64)
	divide := func(part []int64, at int64) ([]bin, int64) {
		half, _ := slices.BinarySearch(part, at)
		lower, lowerCost := cover(part[:half])
		upper, upperCost := cover(part[half:])
		return append(lower, upper...), lowerCost + upperCost
	}
	cover = func(part []int64) ([]bin, int64) {
		if len(part) == 0 {
			return nil, 0
		}
		least, most := part[0], part[len(part)-1]
		w := max(width(uint64(least^most)), grainWidth(least))
		whole := bin{least >> w << w, w}
		cost := int64(len(part))*(1024*int64(w)+lg(len(quotients))-lg(len(part))) + 1024*price
		if w > grainWidth(least) {
			if halves, halvesCost := divide(part, whole.low+1<<(w-1)); halvesCost < cost {
				return halves, halvesCost
			}
		}
		return []bin{whole}, cost
	}
	return divide(slices.Sorted(slices.Values(quotients)), 0)
}

func favouritesOf(quotients []int64) (favourites []int64) {
	counts := tally(sample(quotients, 1024))
	for _, quotient := range slices.Sorted(maps.Keys(counts)) {
		count, grain := counts[quotient], grainWidth(quotient)
		if grain >= 3 && count >= 3 && count*grain >= 24 && len(favourites) < 128 {
			favourites = append(favourites, quotient)
		}
	}
	return favourites
}

// chooseBins returns the bins, and each quotient's place among them.
func (w *writer) chooseBins(quotients []int64) (bins []bin, places []int) {
	favourites := favouritesOf(quotients)
	others := slices.DeleteFunc(slices.Clone(quotients), func(q int64) bool { return slices.Contains(favourites, q) })
	for price := []int64{24, 1, 1 << 30}[w.pick(ChoiceBinPrice, 3)]; ; price *= 2 {
		bins, _ = findBins(others, price)
		count := len(bins) + len(favourites)
		if again := count > 256 || count > 16 && count <= 32 && 512*price <= int64(len(quotients)); !again {
			break
		}
	}
	for _, favourite := range favourites {
		bins = append(bins, bin{favourite, 0})
	}
	slices.SortFunc(bins, func(a, b bin) int { return cmp.Or(cmp.Compare(a.low, b.low), a.width-b.width) })
	if w.flip(ChoiceBinOrder, false) {
		slices.Reverse(bins)
	}
	for _, quotient := range quotients {
		place := slices.Index(bins, bin{quotient, 0})
		if place < 0 {
			place = slices.IndexFunc(bins, func(b bin) bool { return b.low>>b.width == quotient>>b.width })
		}
		places = append(places, place)
	}
	return bins, places
}

func (w *writer) sequence(numbers []uint64, stepped bool) {
	stepped = w.flag(w.flip(ChoiceStepped, stepped))
	list := residuals(numbers, stepped)
	if stepped {
		w.sized(plain.Zigzag(int64(numbers[0]) - list[0]))
	}
	centre := centreOf(list) + []int64{0, 1, 1000, -1 << 63}[w.pick(ChoiceCentre, 4)]
	unit, unitChoice := unitOf(list, centre), w.pick(ChoiceUnit, 3)
	if unitChoice == 1 {
		unit = 1
	}
	quotients := quotientsOf(list, centre, unit)
	if unitChoice == 2 {
		unit = -unit
		for i := range quotients {
			quotients[i] = -quotients[i]
		}
	}
	w.sized(plain.Zigzag(centre))
	w.sized(unit)

	bins, places := w.chooseBins(quotients)
	w.bits(uint64(len(bins)-1), 8)
	var next int64
	var lastWidth int
	for _, b := range bins {
		w.small(plain.Zigzag(b.low - next))
		w.small(plain.Zigzag(int64(b.width - lastWidth)))
		next, lastWidth = b.low+1<<b.width, b.width
	}
	if len(bins) > 1 {
		w.places(places, len(bins))
	}
	var offsets []field
	for i, place := range places {
		offsets = append(offsets, field{uint64(quotients[i] - bins[place].low), bins[place].width})
	}
	w.withLength(offsets)
}
