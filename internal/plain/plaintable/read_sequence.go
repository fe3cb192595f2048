package plaintable

import "github.com/tickproof/tickproof/internal/plain"

// sequence reads count numbers. ByRow says that there is one for each row.
func (r *reader) sequence(count int, byRow bool) []uint64 {
	var last uint64
	stepped := r.field("stepped", 1, "TABLE-STEPPED", "TABLE-PREDICTION-CHEAPEST") == 1
	if stepped {
		last = uint64(r.signed(r.sized("start", "TABLE-STEPPED", "TABLE-FIRST-STEP")))
	}
	centre := uint64(r.signed(r.sized("centre", "TABLE-RESIDUAL", "TABLE-CENTRE")))
	r.AlsoIf(count > 256, "TABLE-SAMPLE")
	unit := r.sized("unit", "TABLE-RESIDUAL", "TABLE-UNIT-GCD")
	bins := r.bins(count)
	places := make([]int, count)
	if len(bins) > 1 {
		places = r.places(len(bins), count)
	}
	length := r.small("offsets length", "TABLE-OFFSETS", "")
	r.Derived(plain.Length)
	if !r.have("the offsets", length) {
		return nil
	}
	var needed uint64
	for _, place := range places {
		needed += uint64(bins[place].width)
	}
	if needed != length {
		r.Invalid("TABLE-OFFSETS-LENGTH", "the offsets take %d bits, not %d", needed, length)
		return nil
	}
	numbers := make([]uint64, count)
	for i, place := range places {
		quotient := uint64(bins[place].low)
		if bins[place].width > 0 {
			if byRow {
				r.Row = r.firstRow + i
			}
			quotient += r.field("offset", bins[place].width, "TABLE-OFFSETS", "")
		}
		if numbers[i] = centre + quotient*unit; stepped {
			numbers[i] += last
			last = numbers[i]
		}
	}
	r.Row = r.firstRow
	return numbers
}

func (r *reader) bins(count int) []bin {
	bins := make([]bin, r.field("bins", 8, "TABLE-BIN", "TABLE-BINS-CHEAPEST")+1)
	r.Means("%d", len(bins))
	r.AlsoIf(len(bins) > 1, "TABLE-LOGARITHM")
	r.AlsoIf(len(bins) > 128 || len(bins) > 8 && count >= 512*24, "TABLE-BINS-LIMIT")
	var next, binWidth int64
	for i := range bins {
		low := next + plain.Unzigzag(r.small("gap", "TABLE-BIN", "TABLE-BINS-ORDER"))
		r.Means("bin %d starts at %d", i, low)
		binWidth += plain.Unzigzag(r.small("width change", "TABLE-BIN", "TABLE-BINS-CHEAPEST"))
		r.Means("width %d", binWidth)
		if binWidth < 0 || binWidth > 63 {
			r.Invalid("TABLE-BIN-WIDTH", "bin %d has a width of %d", i, binWidth)
			return nil
		}
		r.AlsoIf(binWidth == 0 && grainWidth(low) >= 3, "TABLE-FAVOURITES")
		r.AlsoIf(binWidth > 0 && int(binWidth) == grainWidth(low), "TABLE-GRAIN")
		bins[i], next = bin{low, int(binWidth)}, low+1<<binWidth
	}
	return bins
}

// places reads the fields from the group to the code, and returns each number's place in the list of bins.
func (r *reader) places(bins, count int) []int {
	group := int(r.field("group", 2, "TABLE-GROUP", "TABLE-GROUP-LARGEST"))
	if group > 2 || symbolCount(bins, group) > 256 {
		r.Invalid("TABLE-GROUP-RANGE", "%d bins cannot go in groups of %d", bins, 1<<group)
	}
	m := r.model(symbolCount(bins, group))
	symbols := r.code(m, laneLength(count, group))
	if !r.OK() {
		return nil
	}
	var places []int
	for _, symbol := range symbols {
		for range 1 << group {
			places, symbol = append(places, symbol%bins), symbol/bins
		}
	}
	r.AlsoIf(len(places) > count, "TABLE-PAD-BIN")
	return places[:count]
}

func (r *reader) model(symbols int) model {
	m := model{log: int(r.field("table log", 4, "TABLE-WEIGHTS", "TABLE-LOG-SIZE"))}
	if m.log < 4 || m.log > 12 {
		r.Invalid("TABLE-LOG-RANGE", "the table log is %d", m.log)
	}
	if r.field("context", 1, "TABLE-CONTEXT", "TABLE-CONTEXT-CHEAPER") == 1 {
		for range 2 {
			m.cuts = append(m.cuts, r.small("cut", "TABLE-CLASS", "TABLE-CUTS-THIRDS"))
		}
	}
	for range len(m.cuts) + 1 {
		weights, left := make([]int, symbols), uint64(1)<<m.log
		for symbol := 0; symbol < symbols-1 && left > 0; symbol++ {
			weight := r.small("weight", "TABLE-WEIGHTS", "TABLE-WEIGHTS-SHARED")
			if weight > left {
				r.Invalid("TABLE-WEIGHT-SUM", "a weight is %d, and %d slots are left", weight, left)
				return m
			}
			weights[symbol], left = int(weight), left-weight
		}
		weights[symbols-1] = int(left)
		m.weights = append(m.weights, weights)
	}
	return m
}

// code reads the code's length and the code, and returns the symbols in order.
func (r *reader) code(m model, length int) []int {
	claimed := r.small("code length", "TABLE-LANES", "")
	r.Derived(plain.Length)
	if !r.have("the code", claimed) {
		return nil
	}
	end := r.Offset() + int64(claimed)
	take := func(name string, count int, rule string) int {
		if int64(count) > end-r.Offset() {
			r.Invalid("TABLE-CODE-LENGTH", "the symbols take more than the code's %d bits", claimed)
		}
		if count == 0 {
			return 0
		}
		return int(r.field(name, count, rule, "TABLE-LAST-STATE"))
	}
	var slots [][]slot
	for table := range m.weights {
		slots = append(slots, m.slots(table))
	}
	var states, tables [lanes]int
	for lane := range states {
		states[lane] = take("first state", m.log, "TABLE-SPREAD")
		r.Means("lane %d: symbol %d", lane, slots[0][states[lane]].symbol)
	}
	symbols := make([]int, lanes*length)
	for round := range length {
		for lane := range lanes {
			s := slots[tables[lane]][states[lane]]
			count := m.log + 1 - width(uint64(s.rank))
			states[lane] = s.rank<<count + take("state bits", count, "TABLE-STATE") - 1<<m.log
			symbols[lane*length+round], tables[lane] = s.symbol, m.tableAfter(s.symbol)
		}
	}
	if r.Offset() != end {
		r.Invalid("TABLE-CODE-LENGTH", "the symbols take fewer than the code's %d bits", claimed)
	}
	return symbols
}
