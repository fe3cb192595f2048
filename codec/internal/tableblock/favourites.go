package tableblock

import "slices"

// A favourite is a frequent quotient, too large for a grain of its own, that
// gets a bin of its own: a round lot size, say (TABLE-FAVOURITES).
const (
	favouriteSample  = 1024
	favouriteLeast   = 1 << 11
	favouriteRepeats = 3
	favouriteGain    = 24 // bits in the sample
	maxFavourites    = 128
)

// findFavourites chooses the favourites. Span is as countGrains returns it.
func (w *sequenceWriter) findFavourites(span int64) {
	w.favourites = w.favourites[:0]
	if span < favouriteLeast {
		return
	}
	rows := len(w.quotients)
	large := w.sample[:0]
	for row, stride := rows-1, sampleStride(rows, favouriteSample); row >= 0; row -= stride {
		if quotient := int64(w.quotients[row]); quotient^quotient>>63 >= favouriteLeast {
			large = append(large, quotient)
		}
	}
	w.sort(large)
	for quotient, count := range runs(large) {
		gain := count * int(grainBin(grainOf(quotient)).width)
		if count >= favouriteRepeats && gain >= favouriteGain && len(w.favourites) < maxFavourites {
			w.favourites = append(w.favourites, quotient)
		}
	}
	if len(w.favourites) > 0 {
		w.separateFavourites()
	}
}

// separateFavourites moves the favourites' rows to the grains after the ordinary ones.
func (w *sequenceWriter) separateFavourites() {
	// Until the bins are known, their table holds each grain's first favourite, counted from 1.
	firstIn := &w.binOf
	clear(firstIn[:])
	for i, favourite := range slices.Backward(w.favourites) {
		firstIn[grainOf(favourite)] = uint8(i + 1)
	}
	for row, grain := range w.grains {
		i, quotient := int(firstIn[grain%grainTableSize])-1, int64(w.quotients[row])
		if i < 0 {
			continue
		}
		for i < len(w.favourites)-1 && w.favourites[i] < quotient {
			i++
		}
		if w.favourites[i] == quotient {
			w.grains[row] = uint16(grainCount + i)
			w.counts[grain]--
			w.counts[grainCount+i]++
		}
	}
}
