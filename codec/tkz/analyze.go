package tkz

import (
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/internal/tkzmodel"
)

const (
	subGrid         = 10 // the modulus for prices that favour a few last digits (TKZ-MODULUS-CHOICE)
	minSubGridTicks = 256
)

// analyze chooses the header fields of section 4 for one or more ticks.
func analyze(ticks []Tick) Chunk {
	c := Chunk{Model: ModelVersion, Ticks: int64(len(ticks)), Digits: chooseDigits(ticks), Modulus: 1}
	var seen summary
	var priceStep uint64
	var bases, latest [2]int64
	var started [2]bool
	for i, t := range ticks {
		seen.add(t)
		if i > 0 {
			c.TimeStep = gcd(c.TimeStep, t.Time-ticks[i-1].Time)
		}
		for side, price := range [...]float64{t.Bid, t.Ask} {
			units, regular := tkzmodel.Units(price, c.Digits)
			switch {
			case !regular:
				c.Escapes = true
			case started[side]:
				priceStep, latest[side] = gcd(priceStep, units-latest[side]), units
			default:
				started[side], bases[side], latest[side] = true, units, units
			}
		}
	}
	c.FirstTime, c.LastTime, c.MinTime, c.MaxTime = seen.first, seen.last, seen.least, seen.greatest
	c.Checksum = seen.checksum
	c.TimeStep, c.PriceStep = max(c.TimeStep, 1), int64(max(priceStep, 1))
	c.BidBase, c.AskBase = bases[0], bases[1]
	if len(ticks) >= minSubGridTicks && favoursSomeResidues(ticks, &c) {
		c.Modulus = subGrid
	}
	return c
}

func gcd(a uint64, difference int64) uint64 {
	if a == 1 {
		return 1
	}
	b := uint64(max(difference, -difference))
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// chooseDigits returns the fewest decimal places that leave the fewest irregular prices (TKZ-DIGITS-CHOICE).
func chooseDigits(ticks []Tick) int {
	for digits := range tkzmodel.MaxDigits + 1 {
		if allRegular(ticks, digits) {
			return digits
		}
	}

	// Prices repeat, so a cache counts each one, and it is tested at every digit count only on eviction.
	type entry struct{ pattern, times uint64 }
	var cache [1024]entry
	var failures [tkzmodel.MaxDigits + 1]uint64
	tally := func(e entry) {
		for digits := 0; e.times > 0 && digits < len(failures); digits++ {
			if _, regular := tkzmodel.Units(math.Float64frombits(e.pattern), digits); !regular {
				failures[digits] += e.times
			}
		}
	}
	for _, t := range ticks {
		for _, pattern := range [...]uint64{math.Float64bits(t.Bid), math.Float64bits(t.Ask)} {
			e := &cache[pattern*0x9E3779B97F4A7C15>>54]
			if e.pattern != pattern {
				tally(*e)
				*e = entry{pattern: pattern}
			}
			e.times++
		}
	}
	for _, e := range &cache {
		tally(e)
	}
	best := 0
	for digits, count := range failures {
		if count < failures[best] {
			best = digits
		}
	}
	return best
}

func allRegular(ticks []Tick, digits int) bool {
	for _, t := range ticks {
		_, bid := tkzmodel.Units(t.Bid, digits)
		_, ask := tkzmodel.Units(t.Ask, digits)
		if !bid || !ask {
			return false
		}
	}
	return true
}

// favoursSomeResidues is section 4's entropy test: the prices' last digits carry less than two bits.
func favoursSomeResidues(ticks []Tick, c *Chunk) bool {
	var counts [subGrid]uint64
	var total, cost uint64
	for _, t := range ticks {
		for _, price := range [...]float64{t.Bid, t.Ask} {
			if units, regular := tkzmodel.Units(price, c.Digits); regular {
				level, _ := tkzmodel.FloorDiv(units, c.PriceStep)
				_, residue := tkzmodel.FloorDiv(level, subGrid)
				counts[residue]++
				total++
			}
		}
	}
	for _, count := range counts {
		if count > 0 {
			cost += count * (fixedLog(total) - fixedLog(count))
		}
	}
	return cost < 2<<16*total
}

// fixedLog is log2 with 16 binary places, by repeated squaring.
func fixedLog(v uint64) uint64 {
	log := uint64(bits.Len64(v) - 1)
	v = v << 30 >> log
	for range 16 {
		v = v * v >> 30
		carry := v >> 31
		log, v = 2*log+carry, v>>carry
	}
	return log
}
