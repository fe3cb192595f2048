package fuzz

import (
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/vectors"
)

const (
	// detours is how many other cases are considered in place of one that a known fault would fail.
	detours = 12
	// One case in so many is sent all the same, since the port may fail it in another way.
	unsteeredEvery = 8
)

// steer returns a case that the faults found so far should leave alone. One that they fail can show nothing else.
func (c *campaign) steer(number int, drawn *vectors.Case) *vectors.Case {
	delete(c.detours, number-maxHistory-1) // no replay goes back that far
	inquiry := c.subjectOf(number).inquiry
	if number/len(c.subjects)%unsteeredEvery == 1 || !inquiry.ExpectsToFail(drawn) {
		return drawn
	}
	for detour := 1; detour <= detours; detour++ {
		if other := c.detour(number, detour); other != nil && !inquiry.ExpectsToFail(other) {
			c.detours[number] = detour
			return other
		}
	}
	return drawn
}

// detour returns a stand-in for the case of a number, or nil. Detour 0 is that case. By turns, the
// others are a case with its times moved, a part of it, and a new case.
func (c *campaign) detour(number, detour int) *vectors.Case {
	const ways = 3
	s, drawn := c.subjectOf(number), c.draw(number, uint64(detour/ways))
	if detour%ways == 0 {
		return drawn
	}
	format := s.For(drawn).Format
	schema, values, params := format.Schema, slices.Clone(drawn.Values), format.ParamsFor(codec.Encode, drawn.Params)
	rows, times := schema.Rows(values), schema.Find(codec.RoleTime)
	switch {
	case drawn.Kind == vectors.Reject || rows == 0:
		return nil
	case detour%ways == 1 && times >= 0:
		for row := range rows {
			schema.SetWord(values, row, times, schema.Word(values, row, times)+uint64(detour))
		}
	default:
		values = values[:(rows+1)/2*schema.RowBytes()]
	}
	changed := randomcase.FromInput(format, values, params)
	if changed == nil {
		return nil
	}
	changed.Name = drawn.Name
	return randomcase.Inside(s.Format, s.Limits, changed)
}
