package tableblock

import (
	"math/bits"

	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/tableblock/tans"
)

const (
	// weightPrice is what a weight of a symbol that occurs costs, in bits, in the choice of a context.
	weightPrice = 8
	// One symbol may stand for the bins of several rows, which makes the alphabet larger.
	// rowsPerSymbol is how many rows a sequence then needs for each symbol of the alphabet.
	rowsPerSymbol = 128
)

// modelWriter chooses the symbols and tables for the bins of a sequence's rows, and writes them and the code.
type modelWriter struct {
	symbols []byte
	keys    []uint16
	counts  [tans.Keys]uint32       // by tans.Key
	merged  [tans.MaxSymbols]uint32 // by symbol
	tables  [tans.Classes][]uint32
	model   tans.Model
	coder   tans.Encoder
}

// write writes the fields from the group to the code. RowBins is padded for any group, and totals has each bin's rows.
func (w *modelWriter) write(out *bitio.Writer, rowBins []byte, rows int, totals []uint32) {
	m, bins, group := &w.model, len(totals), uint(0)
	mostSymbols := min(tans.MaxSymbols, rows/rowsPerSymbol)
	for group < maxGroup && symbolCount(bins, group+1) <= mostSymbols { // TABLE-GROUP-LARGEST
		group++
	}
	symbols := rowBins[:codedCount(rows, group)<<group]
	for round := range group {
		w.symbols = resized(w.symbols, len(symbols)/2)
		joinPairs(w.symbols, symbols, byte(symbolCount(bins, round)))
		symbols = w.symbols
	}
	m.Symbols, m.Cuts = symbolCount(bins, group), chooseCuts(totals)
	for i := range m.Cuts {
		m.Cuts[i] *= uint16(m.Symbols / bins) // a group's class is that of its last row
	}
	w.countKeys(symbols)
	counts := w.chooseTables(rows)
	m.Tables = len(counts)
	m.Log = tableLog(rows, m.Symbols, m.Tables)

	out.Write(uint64(group), groupBits)
	out.Write(uint64(m.Log), logBits)
	if writeFlag(out, m.Tables > 1); m.Tables > 1 {
		for _, cut := range m.Cuts {
			writeSmall(out, uint64(cut))
		}
	}
	for table := range m.Tables {
		weights, left := m.Weights[table][:m.Symbols], uint16(1)<<m.Log
		shareSlots(weights, counts[table], uint32(left))
		for symbol := 0; symbol < m.Symbols-1 && left > 0; symbol++ {
			writeSmall(out, uint64(weights[symbol]))
			left -= weights[symbol]
		}
	}
	code, start := w.coder.Encode(m, w.keys)
	writeSmall(out, uint64(len(code))*8-start)
	writeBits(out, code, start)
}

// tableLog returns log2 of the slots in a tANS table (TABLE-LOG-SIZE).
// A slot takes about as long to fill as two rows take to
// decode, which limits the slots, and every symbol needs a few to be coded well.
func tableLog(rows, symbols, tables int) uint {
	forRows := bits.Len(uint(rows/tables)) - 5
	forSymbols := bits.Len(uint(symbols-1)) + 3
	if tables > 1 {
		forSymbols--
	}
	return uint(min(max(forRows, forSymbols, tans.MinLog), tans.MaxLog))
}

// joinPairs stores each pair of digits as one number, with the second digit on top. Pairs may start where digits does.
func joinPairs(pairs, digits []byte, radix byte) {
	for i := joinFast(pairs, digits, radix); i < len(pairs); i++ {
		pairs[i] = digits[2*i] + radix*digits[2*i+1]
	}
}

// chooseCuts gives each bin the class in which its middle row falls (TABLE-CUTS-THIRDS).
func chooseCuts(totals []uint32) (c tans.Cuts) {
	var rows, before uint32
	for _, total := range totals {
		rows += total
	}
	for _, total := range totals {
		class := (2*before + total) * tans.Classes / (2 * rows)
		for later := int(class); later < len(c); later++ {
			c[later]++
		}
		before += total
	}
	return c
}

// countKeys stores and counts each symbol's key (TABLE-CONTEXT).
func (w *modelWriter) countKeys(symbols []byte) {
	w.keys = resized(w.keys, len(symbols))
	keys, cuts := w.keys, &w.model.Cuts
	for i := 1 + keysFast(keys[1:], symbols, cuts); i < len(keys); i++ {
		keys[i] = tans.Key(cuts.Class(symbols[i-1]), symbols[i])
	}
	for i := 0; i < len(keys); i += len(keys) / tans.Lanes {
		keys[i] = tans.Key(0, symbols[i])
	}
	clear(w.counts[:])
	for ; len(keys) >= 4; keys = keys[4:] { // whole lanes leave none over
		w.counts[keys[0]%tans.Keys]++
		w.counts[keys[1]%tans.Keys]++
		w.counts[keys[2]%tans.Keys]++
		w.counts[keys[3]%tans.Keys]++
	}
}

// chooseTables returns the counts of the symbols in one table or in three (TABLE-CONTEXT-CHEAPER).
func (w *modelWriter) chooseTables(rows int) [][]uint32 {
	merged := w.merged[:w.model.Symbols]
	clear(merged)
	// Three tables take longer to build, so they have to gain a bit in 64 rows.
	cost := int64(rows/64) * costScale
	for class := range w.tables {
		w.tables[class] = w.counts[tans.Key(class, 0):][:len(merged)]
		cost += tableCost(w.tables[class])
		for symbol, count := range w.tables[class] {
			merged[symbol] += count
		}
	}
	if cost < tableCost(merged) {
		return w.tables[:]
	}
	return append(w.tables[:0], merged)
}

// tableCost estimates the size of a table and of the symbols that it codes.
func tableCost(counts []uint32) (cost int64) {
	logs := logTable()
	var total uint32
	for _, count := range counts {
		if count > 0 {
			total += count
			cost += weightPrice*costScale - int64(count)*scaledLog(logs, count)
		}
	}
	return cost + int64(total)*scaledLog(logs, total)
}

// shareSlots divides a table's slots among the symbols in proportion to their counts (TABLE-WEIGHTS-SHARED).
func shareSlots(weights []uint16, counts []uint32, slots uint32) {
	clear(weights)
	var total uint32
	spare := slots
	for _, count := range counts {
		total += count
		spare -= min(count, 1)
	}
	if total == 0 {
		weights[0] = uint16(slots)
		return
	}
	var sum, dealt uint32
	for symbol, count := range counts {
		if count > 0 {
			sum += count
			due := (sum*spare + total/2) / total
			weights[symbol], dealt = uint16(1+due-dealt), due
		}
	}
}
