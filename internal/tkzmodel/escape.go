package tkzmodel

import (
	"math"
	"math/bits"
)

const (
	// An escape is predicted from a regular price, the guess. maxDrift is how many price steps
	// the guess may lie from the side's current level.
	maxDrift = 1 << 20
	// maxRetries is how often in one pattern a new guess is made after the bits have ruled one out.
	maxRetries = 3
)

// escapes codes a flag for each side that did not change, and the flagged patterns.
func (c *tickCoder) escapes(s *symbols, changed [2]bool) {
	c.features[fEscaped] = 0
	for which := range uint32(2) {
		if changed[which] {
			s.escaped[which] = false
			continue
		}
		own := &c.sides[which]
		c.features[fOwnLevel] = uint32(own.level)
		c.features[fOwnDrift] = bucketOf(own.drift)
		c.enter(FieldEscapeFlag)
		s.escaped[which] = c.bits(classEscapeFlag+which, classEscapeFlag+which, 1, flag(s.escaped[which])) == 1
		if s.escaped[which] {
			s.patterns[which] = c.pattern(which, s.patterns[which])
			c.features[fEscaped] = 1
		} else {
			own.drift = 0
		}
	}
}

// pattern codes an irregular price's 64 bits, four at a time (TKZ-ESCAPE-PATTERN). Most such prices
// lie next to a regular one, so it predicts from the nearest regular price that begins with the bits so far.
func (c *tickCoder) pattern(which uint32, value uint64) (got uint64) {
	own, f := &c.sides[which], &c.features
	origin := c.patternAt(own, 0)
	stride := max(c.patternAt(own, 1), origin) - origin
	drift := own.drift
	if f[fEscaped] != 0 {
		drift = c.sides[bid].drift
	}
	guess := c.patternAt(own, drift)
	retries := maxRetries
	for index := range uint32(16) {
		shift := 60 - 4*index
		fits := guess>>shift>>4 == got
		if !fits && stride > 0 && retries > 0 {
			// Move towards the patterns that begin with got, by whole steps.
			low := got << shift << 4
			if guess < low {
				drift += stepsOver(low-guess, stride)
			} else {
				drift -= stepsOver(guess-(low|(16<<shift-1)), stride)
			}
			drift = clamp(drift, maxDrift)
			guess = c.patternAt(own, drift)
			fits = guess>>shift>>4 == got
			retries--
		}
		f[fGuess], f[fGuessNext], f[fNibble] = 16, 0, 16
		if fits {
			f[fGuess], f[fGuessNext] = uint32(guess>>shift&15), uint32(guess<<(4*index+4)>>60)
		}
		if own.pattern>>shift>>4 == got {
			f[fNibble] = uint32(own.pattern >> shift & 15)
		}
		f[fZone] = zone(stride, shift)
		// Below a price step, the guess alone predicts the nibble, and hashing the prefix would only fill the table.
		f[fPrefix] = index
		if !fits || f[fZone] > 1 {
			f[fPrefix] = Mix(uint32(got)+index, uint32(got>>32))
		}
		c.enter(FieldPattern)
		class := classPattern + 4*index + flag(fits) + 2*flag(f[fNibble] == f[fGuess])
		got = got<<4 | uint64(c.bits(class, classPattern, 4, uint32(value>>shift)))
	}
	if max(got, guess)-min(got, guess) > 16 {
		drift = 0
	}
	own.pattern, own.drift = got, drift
	return got
}

// stepsOver is distance / stride, rounded up, and kept from overflowing a drift.
func stepsOver(distance, stride uint64) int64 {
	return int64(min((distance-1)/stride+1, math.MaxInt32))
}

// zone classifies the nibble at shift by how far it lies below the top bit of stride, one price step.
func zone(stride uint64, shift uint32) uint32 {
	switch above := bits.Len64(stride) - int(shift); {
	case shift == 0:
		return 4
	case above > 4:
		return 3
	case above > 0:
		return 2
	case above > -8:
		return 1
	}
	return 0
}

// patternAt returns the bits of the regular price some steps from a side's level.
func (c *tickCoder) patternAt(s *side, steps int64) uint64 {
	level := max(min(s.level+steps, s.highest), s.lowest)
	return math.Float64bits(Price(level*c.grid.PriceStep+s.offset, c.grid.Digits))
}
