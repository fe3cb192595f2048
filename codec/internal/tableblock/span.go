package tableblock

import (
	"math"
	"slices"
)

// Span is the least and the greatest time of a block (TABLE-TIME-RANGE). The times
// are the cells of the first column of type [Time] that are not null.
type Span struct{ Least, Greatest int64 }

// noTimes is the span of a block without times.
var noTimes = Span{math.MaxInt64, math.MinInt64}

// TimeColumn returns the column that gives a block its [Span], or -1.
func TimeColumn(columns []Column) int {
	return slices.IndexFunc(columns, func(c Column) bool { return c.Type == Time })
}

// with widens the span by the cells whose word of nulls lacks nullBit, which may be 0.
func (s Span) with(cells, nulls []uint64, nullBit uint64) Span {
	sorted := 0
	if nullBit == 0 {
		sorted = ascendingFast(cells)
	}
	if sorted > 0 {
		s = Span{min(s.Least, int64(cells[0])), max(s.Greatest, int64(cells[sorted-1]))}
	}
	for row := sorted; row < len(cells); row++ {
		if time := int64(cells[row]); nullBit == 0 || nulls[row]&nullBit == 0 {
			s = Span{min(s.Least, time), max(s.Greatest, time)}
		}
	}
	return s
}
