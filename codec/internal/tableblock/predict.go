package tableblock

import (
	"math/bits"
	"slices"
)

const (
	// maxSample is the most rows by which a grid or a prediction is chosen.
	maxSample = 256
	// sampleBinPrice is what a bin costs in a sample, in bits.
	sampleBinPrice = 6
)

// sampleStride returns the distance between sampled rows (TABLE-SAMPLE). It is
// odd, so that a sample of rows that alternate has both kinds.
func sampleStride(rows, most int) int { return (rows+most-1)/most | 1 }

// prediction is one way to turn integers into residuals.
type prediction struct {
	integers  []uint64
	reference []uint64 // subtracted from them, unless nil
	stepped   bool

	// From the sample:
	centre, unit uint64
	cost         int64
}

func (p *prediction) number(row int) uint64 {
	if p.reference == nil {
		return p.integers[row]
	}
	return p.integers[row] - p.reference[row]
}

func (p *prediction) residual(row int) uint64 {
	if !p.stepped {
		return p.number(row)
	}
	if len(p.integers) == 1 {
		return 0
	}
	row = max(row, 1) // TABLE-FIRST-STEP
	return p.number(row) - p.number(row-1)
}

// deviations stores each row's residual less the centre.
func (p *prediction) deviations(out []uint64) {
	out[0] = p.residual(0) - p.centre
	for row := 1 + deviationsFast(out[1:], p); row < len(out); row++ {
		out[row] = p.residual(row) - p.centre
	}
}

// predict returns the cheaper of the two predictions with this reference.
func (w *sequenceWriter) predict(integers, reference []uint64) prediction {
	flat := w.assess(prediction{integers: integers, reference: reference})
	stepped := w.assess(prediction{integers: integers, reference: reference, stepped: true})
	if reference != nil {
		// A spread's changes tend to undo each other. The entropy coder gains from that, since it
		// sees the previous symbol, but an estimate from sampled rows does not show the gain.
		stepped.cost -= int64(w.binner.total) * costScale / 2
	}
	if stepped.cost < flat.cost {
		return stepped
	}
	return flat
}

// assess estimates a prediction's centre, unit and cost from a sample of the rows.
func (w *sequenceWriter) assess(p prediction) prediction {
	rows := len(p.integers)
	sample := w.sample[:0]
	for row, stride := rows-1, sampleStride(rows, maxSample); row >= 0; row -= stride {
		sample = append(sample, int64(p.residual(row)))
	}
	w.sort(sample)
	p.centre = uint64(w.commonest(sample))

	quotients := Words(sample)
	for i := range quotients {
		quotients[i] -= p.centre
	}
	p.unit = commonDivisor(quotients, 0)
	divideExactly(quotients, p.unit)
	if !slices.IsSorted(sample) { // a subtraction wrapped
		w.sort(sample)
	}
	w.binner.reset()
	for _, quotient := range sample {
		w.binner.add(grainOf(quotient), 1)
	}
	p.cost = w.binner.partition(sampleBinPrice)
	return p
}

// sort is a radix sort. On a sample it is several times faster than a comparison sort, which mispredicts branches.
func (w *sequenceWriter) sort(values []int64) {
	if len(values) == 0 {
		return
	}
	least := slices.Min(values)
	from, to := values, w.spare[:len(values)]
	for shift, span := 0, uint64(slices.Max(values)-least); span > 0; shift, span = shift+8, span>>8 {
		var places [256]uint16
		for _, value := range from {
			places[byte((value-least)>>(shift&63))]++
		}
		var before uint16
		for digit, count := range places[:min(span, 255)+1] {
			places[digit], before = before, before+count
		}
		for _, value := range from {
			digit := byte((value - least) >> (shift & 63))
			to[places[digit]] = value
			places[digit]++
		}
		from, to = to, from
	}
	copy(values, from)
}

// commonest returns the most frequent value, with ties broken as TABLE-CENTRE says.
func (w *sequenceWriter) commonest(sorted []int64) int64 {
	tied, longest := w.spare[:0], 0
	for value, count := range runs(sorted) {
		if count > longest {
			tied, longest = tied[:0], count
		}
		if count == longest {
			tied = append(tied, value)
		}
	}
	return tied[len(tied)/2]
}

// runs yields each distinct value and how often it occurs.
func runs(sorted []int64) func(yield func(int64, int) bool) {
	return func(yield func(int64, int) bool) {
		for from, to := 0, 1; from < len(sorted); to++ {
			if to == len(sorted) || sorted[to] != sorted[from] {
				if !yield(sorted[from], to-from) {
					return
				}
				from = to
			}
		}
	}
}

// divisor divides multiples of a number by multiplying with its inverse modulo 2^64.
type divisor struct {
	zeros   int    // the number's trailing zeros
	inverse uint64 // of its odd part
	most    uint64 // the greatest quotient of 64 bits
}

func newDivisor(number uint64) divisor {
	zeros := bits.TrailingZeros64(number)
	odd := number >> zeros
	inverse := odd // right in its low 3 bits, and each round of Newton's method doubles that
	for range 5 {
		inverse *= 2 - odd*inverse
	}
	return divisor{zeros, inverse, ^uint64(0) / number}
}

func (d divisor) divides(number uint64) bool {
	return bits.RotateLeft64(number*d.inverse, -d.zeros) <= d.most
}

// commonDivisor returns the greatest common divisor of unit and the magnitudes of signed values; 0 if all are 0.
func commonDivisor(values []uint64, unit uint64) uint64 {
	if unit == 1 {
		return 1
	}
	d := divisor{inverse: 1} // divides only 0
	if unit != 0 {
		d = newDivisor(unit)
	}
	for _, value := range values {
		sign := uint64(int64(value) >> 63)
		magnitude := value ^ sign - sign
		if d.divides(magnitude) {
			continue
		}
		for magnitude != 0 {
			unit, magnitude = magnitude, unit%magnitude
		}
		if unit == 1 {
			break
		}
		d = newDivisor(unit)
	}
	return unit
}

// divideExactly divides signed values by their common divisor.
func divideExactly(values []uint64, unit uint64) {
	if unit <= 1 {
		return
	}
	d := newDivisor(unit)
	for i, value := range values {
		values[i] = uint64(int64(value)>>(d.zeros&63)) * d.inverse
	}
}
