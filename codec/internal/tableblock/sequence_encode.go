package tableblock

import (
	"cmp"
	"slices"

	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/tableblock/tans"
)

const (
	// binPrice is what a bin costs, in bits, unless that gives too many.
	binPrice = 24
	// pairableBins is the most bins with which a symbol can stand for two rows, which halves the work.
	pairableBins = 16

	// grainTableSize is a power of two that holds the grains, and one more for each favourite.
	grainTableSize = 1 << 15
)

// sequenceWriter encodes sequences, one at a time.
type sequenceWriter struct {
	sample, spare [favouriteSample]int64
	binner        binner

	quotients  []uint64
	grains     []uint16 // by row
	rowBins    []byte
	counts     [grainTableSize]uint32 // by grain; all 0 between sequences
	binOf      [grainTableSize]uint8  // by grain
	favourites []int64

	bins   []bin
	totals [tans.MaxSymbols]uint32 // the rows of each bin
	widths [tans.MaxSymbols]uint8
	model  modelWriter
}

// write appends the sequence that p gives.
func (w *sequenceWriter) write(out *bitio.Writer, p prediction) {
	rows := len(p.integers)
	w.quotients, w.grains = resized(w.quotients, rows), resized(w.grains, rows)
	p.deviations(w.quotients)
	unit := max(commonDivisor(w.quotients, p.unit), 1) // TABLE-UNIT-GCD
	divideExactly(w.quotients, unit)
	w.chooseBins()

	writeFlag(out, p.stepped)
	if p.stepped {
		writeSized(out, bitio.Zigzag(int64(p.number(0)-p.residual(0))))
	}
	writeSized(out, bitio.Zigzag(int64(p.centre)))
	writeSized(out, unit)
	w.writeBins(out)

	w.rowBins = resized(w.rowBins, codedCount(rows, maxGroup)<<maxGroup)
	rowBins := w.rowBins[:rows]
	clear(w.rowBins[rows:]) // TABLE-PAD-BIN
	lookUpBins(rowBins, w.grains, &w.binOf)
	if len(w.bins) > 1 {
		w.model.write(out, w.rowBins, rows, w.totals[:len(w.bins)])
	}
	w.writeOffsets(out, rowBins)
}

func lookUpBins(rowBins []byte, grains []uint16, binOf *[grainTableSize]uint8) {
	for ; len(grains) >= 4 && len(rowBins) >= 4; grains, rowBins = grains[4:], rowBins[4:] {
		rowBins[0], rowBins[1] = binOf[grains[0]%grainTableSize], binOf[grains[1]%grainTableSize]
		rowBins[2], rowBins[3] = binOf[grains[2]%grainTableSize], binOf[grains[3]%grainTableSize]
	}
	for row, grain := range grains {
		rowBins[row] = binOf[grain%grainTableSize]
	}
}

// chooseBins sets the bins, each row's grain, and each grain's bin.
func (w *sequenceWriter) chooseBins() {
	span := countGrains(&w.counts, w.grains, w.quotients)
	w.findFavourites(int64(span))
	w.binner.reset()
	for grain, last := grainOf(^int64(span)), grainOf(int64(span)); grain <= last; grain++ {
		if count := w.counts[grain]; count > 0 {
			w.binner.add(grain, count)
			w.counts[grain] = 0
		}
	}
	for price := int64(binPrice); ; price *= 2 { // TABLE-BINS-LIMIT
		w.binner.partition(price)
		bins := len(w.binner.bins) + len(w.favourites)
		affordable := 2*price <= int64(len(w.quotients))/256 // a lost bin costs at most a bit in 256 rows
		nearlyPairable := pairableBins < bins && bins <= 2*pairableBins && affordable
		if bins <= tans.MaxSymbols && !nearlyPairable {
			break
		}
	}
	w.numberBins()
}

// countGrains stores and counts each quotient's grain. It returns a number s
// such that all quotients lie between -s-1 and s.
func countGrains(counts *[grainTableSize]uint32, grains []uint16, quotients []uint64) (span uint64) {
	grains = grains[:len(quotients)]
	done, span := grainsFast(grains, quotients)
	for row := done; row < len(grains); row++ {
		quotient := int64(quotients[row])
		grains[row] = uint16(grainOf(quotient))
		span |= uint64(quotient ^ quotient>>63)
	}
	if span < smallGrains/2 {
		grains = countSmallGrains(counts, grains, int(span))
	}
	for ; len(grains) >= 4; grains = grains[4:] {
		counts[grains[0]%grainTableSize]++
		counts[grains[1]%grainTableSize]++
		counts[grains[2]%grainTableSize]++
		counts[grains[3]%grainTableSize]++
	}
	for _, grain := range grains {
		counts[grain%grainTableSize]++
	}
	return span
}

// smallGrains is how many grains around 0 countSmallGrains can tell apart.
const smallGrains = 256

// countSmallGrains counts groups of four grains, and returns the rest. Small quotients repeat,
// and each would wait for the count of the one before if they did not go to four tables in turn.
func countSmallGrains(counts *[grainTableSize]uint32, grains []uint16, span int) []uint16 {
	var parts [4][smallGrains]uint32
	for ; len(grains) >= 4; grains = grains[4:] {
		parts[0][grains[0]%smallGrains]++
		parts[1][grains[1]%smallGrains]++
		parts[2][grains[2]%smallGrains]++
		parts[3][grains[3]%smallGrains]++
	}
	for grain := zeroGrain - span - 1; grain <= zeroGrain+span; grain++ {
		for i := range parts {
			counts[grain] += parts[i][grain%smallGrains]
		}
	}
	return grains
}

// numberBins puts the binner's bins and the favourites in order (TABLE-BINS-ORDER).
func (w *sequenceWriter) numberBins() {
	w.bins = append(w.bins[:0], w.binner.bins...)
	for _, favourite := range w.favourites {
		w.bins = append(w.bins, bin{favourite, 0})
	}
	slices.SortFunc(w.bins, func(a, b bin) int {
		return cmp.Or(cmp.Compare(a.low, b.low), cmp.Compare(a.width, b.width))
	})

	grains, favourite := w.binner.grains, 0
	for place, b := range w.bins {
		w.widths[place], w.totals[place] = b.width, 0
		if favourite < len(w.favourites) && b == (bin{w.favourites[favourite], 0}) {
			grain := grainCount + favourite
			w.binOf[grain], w.totals[place], w.counts[grain] = uint8(place), w.counts[grain], 0
			favourite++
			continue
		}
		for ; len(grains) > 0 && grains[0].low>>b.width == b.low>>b.width; grains = grains[1:] {
			w.binOf[grains[0].grain] = uint8(place)
			w.totals[place] += grains[0].after - grains[0].before
		}
	}
}

func (w *sequenceWriter) writeBins(out *bitio.Writer) {
	out.Write(uint64(len(w.bins)-1), binCountBits)
	var next, width int64
	for _, b := range w.bins {
		writeSmall(out, bitio.Zigzag(b.low-next))
		writeSmall(out, bitio.Zigzag(int64(b.width)-width))
		next, width = b.low+1<<b.width, int64(b.width)
	}
}

// writeOffsets writes each quotient's low bits, which are its offset since a bin starts at a multiple of its size.
func (w *sequenceWriter) writeOffsets(out *bitio.Writer, rowBins []byte) {
	var length uint64
	var widest uint8
	for place, b := range w.bins {
		length += uint64(b.width) * uint64(w.totals[place])
		widest = max(widest, b.width)
	}
	if writeSmall(out, length); length == 0 {
		return
	}
	if widest > bitio.WordBits {
		for row, place := range rowBins {
			width := uint(w.widths[place])
			out.Write(w.quotients[row]&(1<<width-1), width)
		}
		return
	}
	room := int((out.Tail.Pos+length)/8) + 8
	out.Buf = slices.Grow(out.Buf, max(room-len(out.Buf), 0))
	out.Buf = out.Buf[:cap(out.Buf)]
	done := packFast(out, w.quotients, rowBins, &w.widths)
	buf, tail := out.Buf, out.Tail
	for row := done; row < len(rowBins); row++ {
		width := uint64(w.widths[rowBins[row]])
		tail = tail.Put(buf, w.quotients[row]&(1<<(width&63)-1), width)
	}
	out.Tail = tail
}
