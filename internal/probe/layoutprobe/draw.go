package layoutprobe

import (
	"math"
	"math/bits"
)

// drawSeries returns random rows that begin like the steady series. With steadyTimes, only the values change.
func (a *attempt) drawSeries(count int, steadyTimes bool) series {
	values := a.drawValues(count)
	if steadyTimes || !a.port.Times {
		return a.withValues(values)
	}
	s := series{start: a.steady.start + int64(a.random.Below(8))}
	time, gap := a.steady.firstTime+int64(a.random.Below(16)), a.steady.gap+int64(a.random.Below(16))
	// Most series keep their times in order, as many ports demand.
	mayFall := a.random.Chance(0.1)
	for row, value := range values {
		s.rows = a.appendRow(s.rows, time, value)
		if row > 0 {
			dod := a.drawDod()
			if gap+dod <= 0 && !mayFall {
				dod = -dod
			}
			gap += dod
		}
		time += gap
	}
	return s
}

func (a *attempt) withValues(values []uint64) series {
	s := series{start: a.steady.start}
	for row, value := range values {
		s.rows = a.appendRow(s.rows, a.steady.firstTime+int64(row)*a.steady.gap, value)
	}
	return s
}

// drawDod returns 0, a number at the edge of a bucket, or one of a size that the encoder took.
func (a *attempt) drawDod() int64 {
	// Drawing twice favours the narrow buckets, whose numbers keep the times within a port's limits.
	s := a.spans[min(a.random.Below(len(a.spans)), a.random.Below(len(a.spans)))]
	switch a.random.Below(5) {
	case 0:
		return 0
	case 1:
		return []int64{s.Min - 1, s.Min, s.Min + 1, s.Max - 1, s.Max, s.Max + 1}[a.random.Below(6)]
	}
	for {
		if dod := a.dods[a.random.Below(len(a.dods))]; s.Min <= dod && dod <= s.Max {
			return dod - int64(float64(dod)*a.random.Float64()/2)
		}
	}
}

// drawValues returns floats whose XORs repeat, fill the window before them, lie inside it, or open another.
func (a *attempt) drawValues(count int) []uint64 {
	values := make([]uint64, count)
	value := []uint64{0, math.Float64bits(1), a.steady.value, a.drawWindow(0, 0), a.drawAnyWindow()}[a.random.Below(5)]
	xor := value
	for i := range values {
		values[i] = value
		inside := xor
		if a.random.Chance(0.2) {
			inside = value
		}
		switch choice := a.random.Below(8); {
		case choice == 0:
			continue
		case choice <= 2 || inside == 0:
			xor = a.drawAnyWindow()
		case choice == 3:
			xor = a.drawWindow(bits.LeadingZeros64(inside), bits.TrailingZeros64(inside))
		default:
			lead, trail := bits.LeadingZeros64(inside), bits.TrailingZeros64(inside)
			// A window can reach a little higher than its XOR, where five bits did not hold the leading zeros.
			lead = max(0, lead-a.random.Below(2)*a.random.Below(4))
			lead += a.drawSmall(64 - lead - trail)
			xor = a.drawWindow(lead, trail+a.drawSmall(64-lead-trail))
		}
		value ^= xor
	}
	return values
}

// drawSmall returns a number below limit, mostly a small one.
func (a *attempt) drawSmall(limit int) int { return a.random.Below(1 + a.random.Below(limit)) }

func (a *attempt) drawAnyWindow() uint64 {
	lead := []int{0, 11, 31, 32, 40, a.random.Below(64), a.random.Below(32), a.random.Below(32)}[a.random.Below(8)]
	return a.drawWindow(lead, a.random.Below(2)*a.random.Below(64-lead))
}

// drawWindow returns a word with exactly that many leading and trailing zeros.
func (a *attempt) drawWindow(lead, trail int) uint64 {
	return (a.random.Word()|1<<63)>>(lead+trail)<<trail | 1<<trail
}
