package edges

// This file has the inputs that are made for appending, reading in parts and reuse. The judge tries every use on them.
// It stops at every row of a short input, and in a long one around the powers of two, which the stretches here lie across.

import (
	"math"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// UsesFamily is the family by which the judge knows these inputs.
const UsesFamily = "uses"

// Stretches are the rows of an input that are alike: equal, an equal step apart, or null.
type Stretches struct {
	Name   string
	Rows   int
	ranges [][2]int
}

// Has reports whether a row lies in a stretch.
func (s Stretches) Has(row int) bool {
	for _, r := range s.ranges {
		if r[0] <= row && row < r[1] {
			return true
		}
	}
	return false
}

// UseStretches are longer than the counters of 7, 8, 10 and 16 bits that codecs keep for them.
func UseStretches() []Stretches {
	return []Stretches{
		{"from-the-first-row", 204, [][2]int{{0, 200}}},
		{"from-row-300", 404, [][2]int{{300, 400}}},
		{"up-to-row-512", 704, [][2]int{{5, 512}, {520, 700}}},
		{"across-row-2048", 2104, [][2]int{{3, 2100}}},
		{"across-row-65536", 66004, [][2]int{{3, 66000}}},
	}
}

// LongForUses returns columns with runs, exceptions and many different values. Times begin at first.
func LongForUses(t *codec.ColumnType, first int64) (all []Words) {
	add := func(name, note, rule string, rows int, cell func(row int) uint64) {
		values := make([]uint64, rows)
		for row := range values {
			values[row] = t.Wrap(cell(row))
		}
		all = append(all, Words{UsesFamily, name, note, "", rule, values})
	}
	// cells turns small numbers into ordinary cells of the type. Times take them as steps.
	cells := func(number func(row int) int64) func(int) uint64 {
		if t == codec.Time {
			return summed(first, number)
		}
		return func(row int) uint64 { return ordinaryCell(t, number(row)) }
	}
	const runNote = "A run is miscounted where a skip, a read or a stored stream ends inside it or with it."
	for _, s := range UseStretches() {
		number := func(row int) int64 {
			if s.Has(row) {
				return 3
			}
			return int64(4 + row*row%13)
		}
		add("run/"+s.Name, runNote, "ANY-RUN", s.Rows, cells(number))
		if t != codec.Time && t.Float == nil {
			add("equal-steps/"+s.Name, runNote, "ANY-RUN", s.Rows, summed(first, number))
		}
	}
	add("all-different", "A dictionary outgrows a byte in a later call, or keeps its entries.", "ANY-LONG", 300,
		cells(func(row int) int64 { return int64(row * 7 % 300) }))
	if t == codec.Time {
		return all
	}

	random := series.NewRand(1)
	add("exceptions", "The place in a list of exceptions is lost.", "ANY-ROUND-TRIP", 300, func(row int) uint64 {
		switch {
		case row%37 != 5:
			return ordinaryCell(t, int64(row*row%13))
		case t.Float != nil:
			return floatCell(t, math.Pi*float64(row))
		}
		return random.Word() >> (65 - t.Bits)
	})
	if t.Float == nil {
		add("growing-widths", "Wide numbers are passed over, or added to narrow ones, with the wrong width.", "ANY-WIDTH", 320,
			func(row int) uint64 { return random.Word() >> (64 - max(1, t.Bits*(1+row/64*3)/14)) })
	}
	return all
}

// summed returns cells that rise from first by a step of 1000 plus the number of each row.
func summed(first int64, number func(row int) int64) func(int) uint64 {
	next := first
	return func(row int) uint64 {
		cell := next
		next += 1000 + number(row)
		return uint64(cell)
	}
}

func ordinaryCell(t *codec.ColumnType, number int64) uint64 {
	if t.Float != nil {
		return floatCell(t, float64(10130+number)/100)
	}
	return uint64(20 + number)
}

func floatCell(t *codec.ColumnType, value float64) uint64 {
	if t == codec.Float32 {
		return uint64(math.Float32bits(float32(value)))
	}
	return math.Float64bits(value)
}

// ShortForUses returns a few rows around each value that a codec may take for a lack of state
// when it is the last in a stored stream, or the last that a reader has given.
func ShortForUses(t *codec.ColumnType) (all []Words) {
	usual, other := ordinaryCell(t, 0), ordinaryCell(t, 5)
	add := func(name, rule, anyRule string, odd uint64) {
		const note = "The state after an odd value is lost between two calls."
		odd = t.Wrap(odd)
		all = append(all, Words{UsesFamily, "after-" + name, note, rule, anyRule, []uint64{usual, usual, odd, odd, usual, other}})
	}
	top := uint64(1) << (t.Bits - 1)
	switch {
	case t.Float != nil:
		add("nan", "FLOAT-NAN", "ANY-NAN", top-1)
		add("infinity", "FLOAT-EXTREME", "ANY-EXTREME-FLOAT", floatCell(t, math.Inf(-1)))
		add("zero", "FLOAT-ZERO", "ANY-NEGATIVE-ZERO", 0)
		add("negative-zero", "FLOAT-NEGATIVE-ZERO", "ANY-NEGATIVE-ZERO", top)
		add("a-last-place", "XOR-LEAD-CLAMP", "ANY-NEAR-FLOATS", usual^1)
		add("a-whole-word", "XOR-LENGTH-64", "ANY-FAR-FLOATS", usual^top^1)
	case t != codec.Time:
		least, greatest := t.Ends()
		add("zero", "", "ANY-EXTREME-INT", 0)
		add("the-greatest", "", "ANY-EXTREME-INT", greatest)
		if t.Signed {
			add("minus-1", "", "ANY-EXTREME-INT", math.MaxUint64)
			add("the-least", "", "ANY-EXTREME-INT", least)
		}
	}
	return all
}
