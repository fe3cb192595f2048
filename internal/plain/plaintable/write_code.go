package plaintable

import "slices"

// places writes the fields from the group to the code.
func (w *writer) places(places []int, bins int) {
	count, group, groups := len(places), 0, 1
	for ; groups <= 2 && symbolCount(bins, groups) <= 256; groups++ {
		if symbolCount(bins, groups) <= count/128 {
			group = groups
		}
	}
	group = w.rotate(ChoiceGroup, group, groups)
	alphabet, length := symbolCount(bins, group), laneLength(count, group)
	padding := slices.Repeat([]int{w.pick(ChoicePadBin, bins)}, lanes*length<<group-count)
	var symbols []int
	for digits := range slices.Chunk(slices.Concat(places, padding), 1<<group) {
		symbol := 0
		for _, digit := range slices.Backward(digits) {
			symbol = symbol*bins + digit
		}
		symbols = append(symbols, symbol)
	}

	var m model
	for _, cut := range thirds(places, bins) {
		m.cuts = append(m.cuts, uint64(w.rotate(ChoiceCut, cut*alphabet/bins, 300)))
	}
	counts, single := m.count(symbols, alphabet), model{}.count(symbols, alphabet)
	context := w.flip(ChoiceContext, tablesCost(counts)+1024*int64(count/64) < tablesCost(single))
	slotBits := width(uint64(alphabet-1)) + 2
	if !context {
		m.cuts, counts, slotBits = nil, single, slotBits+1
	}
	m.log = min(max(width(uint64(count/len(counts)))-5, slotBits, 4), 12)
	least := max(width(uint64(alphabet-1)), 4)
	m.log = least + w.rotate(ChoiceTableLog, m.log-least, 13-least)

	w.bits(uint64(group), 2)
	w.bits(uint64(m.log), 4)
	w.flag(context)
	for _, cut := range m.cuts {
		w.small(cut)
	}
	for _, table := range counts {
		weights, left := share(table, 1<<m.log), 1<<m.log
		for symbol := 0; symbol < alphabet-1 && left > 0; symbol++ {
			w.small(uint64(weights[symbol]))
			left -= weights[symbol]
		}
		m.weights = append(m.weights, weights)
	}
	w.withLength(w.code(m, symbols))
}

// thirds follows TABLE-CUTS-THIRDS, in bins.
func thirds(places []int, bins int) (cuts [2]int) {
	totals, before := make([]int, bins), 0
	for _, place := range places {
		totals[place]++
	}
	for _, total := range totals {
		for i := range cuts {
			if 3*(2*before+total) < 2*(i+1)*len(places) {
				cuts[i]++
			}
		}
		before += total
	}
	return cuts
}

// tableAt returns the table of symbol i.
func (m model) tableAt(symbols []int, i int) int {
	if i%(len(symbols)/lanes) == 0 {
		return 0
	}
	return m.tableAfter(symbols[i-1])
}

// count returns how often each table codes each symbol.
func (m model) count(symbols []int, alphabet int) (counts [][]int) {
	for range len(m.cuts) + 1 {
		counts = append(counts, make([]int, alphabet))
	}
	for i, symbol := range symbols {
		counts[m.tableAt(symbols, i)][symbol]++
	}
	return counts
}

// summarize returns the sum of the counts, and how many are not 0.
func summarize(counts []int) (total, used int) {
	for _, count := range counts {
		total, used = total+count, used+min(count, 1)
	}
	return total, used
}

func tablesCost(tables [][]int) (cost int64) {
	for _, counts := range tables {
		total, _ := summarize(counts)
		for _, count := range counts {
			if count > 0 {
				cost += int64(count)*(lg(total)-lg(count)) + 8*1024
			}
		}
	}
	return cost
}

// share follows TABLE-WEIGHTS-SHARED.
func share(counts []int, slots int) []int {
	weights := make([]int, len(counts))
	total, used := summarize(counts)
	if total == 0 {
		weights[0] = slots
		return weights
	}
	due := func(sum int) int { return (sum*(slots-used) + total/2) / total }
	before := 0
	for symbol, count := range counts {
		if count > 0 {
			weights[symbol] = 1 + due(before+count) - due(before)
		}
		before += count
	}
	return weights
}

// code undoes the decoder's steps from the last to the first, and returns the fields that the decoder reads.
func (w *writer) code(m model, symbols []int) (fields []field) {
	stateOf := make([]map[slot]int, len(m.weights))
	for table := range stateOf {
		stateOf[table] = map[slot]int{}
		for state, s := range m.slots(table) {
			stateOf[table][s] = state
		}
	}
	var states [lanes]int
	for lane := range states {
		states[lane] = w.pick(ChoiceLastState, 1<<m.log)
	}
	length := len(symbols) / lanes
	for round := length - 1; round >= 0; round-- {
		for lane := lanes - 1; lane >= 0; lane-- {
			symbol, table := symbols[lane*length+round], m.tableAt(symbols, lane*length+round)
			full, count := states[lane]+1<<m.log, 0
			for full>>count >= 2*m.weights[table][symbol] {
				count++
			}
			fields = append(fields, field{uint64(full), count})
			states[lane] = stateOf[table][slot{symbol, full >> count}]
		}
	}
	for _, state := range slices.Backward(states[:]) {
		fields = append(fields, field{uint64(state), m.log})
	}
	slices.Reverse(fields)
	return fields
}
