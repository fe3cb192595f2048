package plaintkz

import (
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/internal/tkzmodel"
)

// describe returns a header with the fields that any encoder must agree on.
func describe(ticks []tkzmodel.Tick) header {
	h := header{model: ourModel}
	for _, t := range ticks {
		h.add(t)
	}
	return h
}

// add takes one more tick into the header's count, times and checksum.
func (h *header) add(t tkzmodel.Tick) {
	if h.count++; h.count == 1 {
		h.FirstTime, h.least, h.greatest = t.Time, t.Time, t.Time
	}
	h.last, h.least, h.greatest = t.Time, min(h.least, t.Time), max(h.greatest, t.Time)
	for _, word := range []uint64{uint64(t.Time), math.Float64bits(t.Bid), math.Float64bits(t.Ask)} {
		h.checksum = tkzmodel.Mix(h.checksum^uint32(word), uint32(word>>32))
	}
}

// regularPrices returns each side's regular prices as units, and how many
// prices are irregular.
func regularPrices(ticks []tkzmodel.Tick, digits int) (sides [2][]int64, irregular int) {
	scale := 1.0
	for range digits {
		scale *= 10
	}
	for _, t := range ticks {
		for side, price := range [...]float64{t.Bid, t.Ask} {
			scaled := float64(price * scale)
			if math.Abs(scaled) <= 4e15 {
				units := int64(math.Round(scaled))
				if math.Float64bits(float64(units)/scale) == math.Float64bits(price) {
					sides[side] = append(sides[side], units)
					continue
				}
			}
			irregular++
		}
	}
	return sides, irregular
}

// bestDigits returns the smallest digits with the fewest irregular prices, and that number.
func bestDigits(ticks []tkzmodel.Tick) (best, fewest int) {
	fewest = math.MaxInt
	for digits := 0; digits <= 12 && fewest > 0; digits++ {
		if _, irregular := regularPrices(ticks, digits); irregular < fewest {
			best, fewest = digits, irregular
		}
	}
	return best, fewest
}

func timeStep(ticks []tkzmodel.Tick) uint64 {
	times := make([]int64, len(ticks))
	for i, t := range ticks {
		times[i] = t.Time
	}
	return commonStep(times)
}

// commonStep is the GCD of the wrapped differences within each list, or 1.
func commonStep(lists ...[]int64) uint64 {
	var step uint64
	for _, list := range lists {
		for i := 1; i < len(list); i++ {
			size := uint64(list[i] - list[i-1])
			if int64(size) < 0 {
				size = -size
			}
			for size != 0 {
				step, size = size, step%size
			}
		}
	}
	return max(step, 1)
}

// entropy returns the entropy of the levels modulo 10, in bits times 65536, rounded down.
func entropy(step int64, lists ...[]int64) uint64 {
	var counts [10]uint64
	var total, sum uint64
	for _, list := range lists {
		for _, units := range list {
			offset := (units%step + step) % step
			counts[((units-offset)/step%10+10)%10]++
			total++
		}
	}
	if total == 0 {
		return math.MaxUint64
	}
	for _, count := range counts {
		if count > 0 {
			sum += count * (Lg(total) - Lg(count))
		}
	}
	return sum / total
}

// Lg is log2 with 16 binary places, as section 4 defines it.
func Lg(v uint64) uint64 {
	result := uint64(bits.Len64(v) - 1)
	x := v << 30 >> result
	for range 16 {
		x = x * x >> 30
		result *= 2
		if x >= 1<<31 {
			x /= 2
			result++
		}
	}
	return result
}
