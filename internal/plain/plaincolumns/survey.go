package plaincolumns

import (
	"math"
	"slices"
)

// survey is what the canonical encoder would find in a block of prices. It tells
// which of the encoder's rules decided each field of the block's header. The
// zero survey is that of a block that cannot be read to its end.
type survey struct {
	values []uint64
	scale  int // -1 if none is exact
	grid   grid
	excess int64 // of the grid block over the XOR block

	halves           bool // rounding halves another way would change the grid
	scaleOfEachFails bool // the largest of the values' own scales is not the block's
}

func newSurvey(values []uint64, state xorState) survey {
	s := survey{values: values, scale: exactScale(values, 0, math.Round)}
	ownScale := 0
	for i := 0; i < len(values) && ownScale >= 0; i++ {
		if i > 0 && values[i] == values[i-1] {
			continue
		}
		if own := exactScale(values[i:i+1], 0, math.Round); own < 0 || own > ownScale {
			ownScale = own
		}
	}
	s.scaleOfEachFails = ownScale >= 0 && ownScale != s.scale
	s.halves = exactScale(values, 0, roundHalfInward) != s.scale
	if s.scale >= 0 {
		s.grid = newGrid(values, s.scale)
		s.excess = s.grid.excess(values, state)
		s.halves = s.halves || slices.ContainsFunc(values, func(value uint64) bool {
			product := scaled(value, s.scale)
			return math.Round(product) != roundHalfInward(product)
		})
	}
	return s
}

func roundHalfInward(x float64) float64 {
	if whole, fraction := math.Modf(x); math.Abs(fraction) == 0.5 {
		return whole
	}
	return math.Round(x)
}

// unlessRounded returns choice, or the rounding rule if rounding halves another way would change the block.
func (s *survey) unlessRounded(choice string) string {
	if s.halves {
		return "PRICE-ROUND-HALF-AWAY"
	}
	return choice
}

func (s *survey) tickChoice() string {
	if s.grid.flat {
		return "PRICE-TICK-FLAT"
	}
	return s.unlessRounded("PRICE-TICK-GCD")
}

func (s *survey) modeChoice() string {
	if _, _, tie := cheapestMode(s.grid.steps); tie && s.values != nil {
		return "PRICE-MODE-TIE"
	}
	return "PRICE-MODE-CHEAPEST"
}

// tagRules gives the tag the rules that decide between a grid block and an XOR block.
func (r *reader) tagRules(s *survey, tag uint64) {
	switch {
	case s.values == nil:
	case s.scale < 0 && slices.Contains(s.values, math.Float64bits(0x1p63)):
		r.Choice("PRICE-MANTISSA-RANGE")
	case s.scale < 0:
		r.Choice(s.unlessRounded("PRICE-NO-SCALE"))
	case s.grid.overflow:
		r.Choice("PRICE-DIFFERENCE-OVERFLOW")
	case s.excess == 0:
		r.Choice("PRICE-GRID-TIE")
	default:
		r.Choice(s.unlessRounded("PRICE-GRID-SHORTER"))
	}
	r.AlsoIf(s.scaleOfEachFails, "PRICE-SCALE-EVERY-VALUE")
	if tag == tagXOR && s.scale < 0 {
		r.Refine("PRICE-GRID-EXACT")
		// A port that loses such a value does so by putting it on a grid.
		for _, value := range s.values {
			if value != 0 {
				r.FloatRules(value, value)
			}
		}
	}
}
