package cases

import (
	"slices"

	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// Numbers helps to write the cases of a format whose columns are integers, floats or both.
// A case gives the columns that it is about, and the others are filled with ordinary values.
type Numbers struct {
	*Corpus
	// Origin is the usual start, one step before the first of the steady times.
	Origin int64
	// Price fills a column of floats that a case does not give.
	Price uint64
}

// HasFloats reports whether some column holds floats.
func (n Numbers) HasFloats() bool { return n.Schema.HasFloats() }

// HasInts reports whether the first column holds times or other integers.
func (n Numbers) HasInts() bool { return !n.Schema.Columns()[0].IsFloat() }

// IsPoints reports whether a row is a time and one float.
func (n Numbers) IsPoints() bool { return len(n.Schema.Columns()) == 2 }

// Case starts a case with the usual start.
func (n Numbers) Case(family, name, note string, rules ...string) Draft {
	return n.Family(family).Case(name, note, rules...).Start(n.Origin)
}

// Rows returns in wire form those of the columns that the format has. Nil times stand
// for steady ones. A missing column of floats repeats the one before it, or else the Price.
func (n Numbers) Rows(times []int64, floats ...[]uint64) []byte {
	count := len(times)
	if n.HasFloats() && len(floats) > 0 {
		count = len(floats[0])
	}
	values, prices := make([]byte, count*n.Schema.RowBytes()), slices.Repeat([]uint64{n.Price}, count)
	for i, column := range n.Schema.Columns() {
		if column.IsFloat() && len(floats) > 0 {
			prices, floats = floats[0], floats[1:]
		}
		for row := range count {
			switch {
			case column.IsFloat():
				n.Schema.SetWord(values, row, i, prices[row])
			case times != nil:
				n.Schema.SetWord(values, row, i, uint64(times[row]))
			default:
				n.Schema.SetWord(values, row, i, uint64(n.Origin+series.Step*int64(row+1)))
			}
		}
	}
	return values
}

// Floats returns rows that hold the floats at steady times.
func (n Numbers) Floats(floats []uint64) []byte { return n.Rows(nil, floats) }
