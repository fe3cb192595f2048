package plain

import "slices"

// ReserveRest makes room for the rest of the stream's rows, taking them to be as dense as those
// that have been emitted. That spares a long reading the copies of growing step by step.
func (c *Cursor) ReserveRest(emitted int) {
	if !c.KeepsValues() || emitted == 0 || c.bit == 0 {
		return
	}
	rest := int64(emitted) * c.Left() / c.bit
	rest = min(rest+rest/8, int64(c.options.MaxRows()))
	const mostBytes = 32 << 20 // since the guess may be far too high
	c.reading.Values = slices.Grow(c.reading.Values, int(min(rest*int64(len(c.reading.Values)/emitted), mostBytes)))
}
