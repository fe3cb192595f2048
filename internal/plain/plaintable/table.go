// Package plaintable holds the plain reader and writer of ticktable.
// They follow spec/ticktable.md and share no code with the tuned codec. Rows are
// in wire form.
package plaintable

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// The names of the writer's choices. Option 0 is always the canonical one, given
// the choices before it. In form 1 it also has those of [plaincolumns] for XOR values.
const (
	// ChoiceBlock gives a block all its rows, half of them, or one.
	ChoiceBlock = "block"
	// ChoiceVarintLength spells a column's length with that many needless bytes.
	ChoiceVarintLength = "varint-length"
	// ChoicePadding is the value of a column's padding bits.
	ChoicePadding = "padding"
	// ChoiceSizedWidth gives a sized field that many needless bits.
	ChoiceSizedWidth = "sized-width"

	// ChoiceForm adds to a float column's form, modulo 5.
	ChoiceForm = "form"
	// ChoiceScale adds to a grid's scale, modulo 23.
	ChoiceScale = "scale"
	// ChoiceReference adds to the reference, modulo one more than the number of earlier columns.
	ChoiceReference = "reference"
	// ChoiceMarked, at 1, writes marks although all are 0.
	ChoiceMarked = "marked"
	// ChoiceFarCorrection, at 1, writes corrections in place of exceptions, wherever a mark can be one.
	ChoiceFarCorrection = "far-correction"
	// ChoiceHighBits, at 1, flips the top bit of each integer, where that bit does not count.
	ChoiceHighBits = "high-bits"

	// ChoiceStepped, at 1, swaps a stepped sequence and a flat one.
	ChoiceStepped = "stepped"
	// ChoiceCentre adds 0, 1, 1000 or 2^63 to the centre.
	ChoiceCentre = "centre"
	// ChoiceUnit is the greatest common divisor, 1, or the divisor's negative.
	ChoiceUnit = "unit"
	// ChoiceBinPrice starts the price of a bin at 24, 1 or 2^30 bits.
	ChoiceBinPrice = "bin-price"
	// ChoiceBinOrder, at 1, reverses the bins.
	ChoiceBinOrder = "bin-order"
	// ChoiceGroup adds to the group, modulo the number of groups that are valid.
	ChoiceGroup = "group"
	// ChoicePadBin is the bin of the rows that fill up the lanes.
	ChoicePadBin = "pad-bin"
	// ChoiceCut adds to a cut, modulo 300.
	ChoiceCut = "cut"
	// ChoiceContext, at 1, swaps one table and three.
	ChoiceContext = "context"
	// ChoiceTableLog counts on from the canonical table log, through those that hold every symbol.
	ChoiceTableLog = "table-log"
	// ChoiceLastState is the state in which a lane ends.
	ChoiceLastState = "last-state"
)

// MaxRows is the most rows in a block.
const MaxRows = 1 << 16

// Column is a column of any-table.
type Column struct {
	Name     string
	Type     string // time, f64, f32, i8 to i64 or u8 to u64
	Nullable bool
}

func (c Column) float() bool { return strings.HasPrefix(c.Type, "f") }

func (c Column) bits() int {
	if count, err := strconv.Atoi(c.Type[1:]); err == nil {
		return count
	}
	return 64 // time
}

// value returns the number in a cell of floats.
func (c Column) value(cell uint64) float64 {
	if c.Type == "f32" {
		return float64(math.Float32frombits(uint32(cell)))
	}
	return math.Float64frombits(cell)
}

// narrow returns the cell that has word's low bits.
func (c Column) narrow(word uint64) uint64 {
	spare := 64 - c.bits()
	if strings.HasPrefix(c.Type, "i") {
		return uint64(int64(word<<spare) >> spare)
	}
	return word << spare >> spare
}

func anyNullable(columns []Column) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return c.Nullable })
}

func rowBytes(columns []Column) int {
	if anyNullable(columns) {
		return 8 + 8*len(columns)
	}
	return 8 * len(columns)
}

// The forms.
const (
	formWords = iota
	formXOR
	formDivided
	formMultiplied
	formSplit
	formCount
)

const (
	maxScale      = 22
	markNull      = 8
	markException = 9
	lanes         = 8
)

// shape is the head of a column: how its integers become cells.
type shape struct {
	Column
	form, scale int
}

func (s shape) grid() bool { return s.form >= formDivided }

// word returns what an integer stands for, before its mark.
func (s shape) word(integer uint64) uint64 {
	if !s.grid() {
		return integer
	}
	mantissa, power := int64(integer<<13)>>13, math.Pow10(s.scale)
	var value float64
	switch {
	case s.form == formMultiplied:
		value = float64(mantissa) * (1 / power)
	case s.form == formSplit && s.scale <= 15: // at a larger scale no mantissa has a whole part
		value = float64(mantissa/int64(power)) + float64(mantissa%int64(power))/power
	default:
		value = float64(mantissa) / power
	}
	if s.Type == "f32" {
		return uint64(math.Float32bits(float32(value)))
	}
	return math.Float64bits(value)
}

// bin holds the 2^width quotients from low on.
type bin struct {
	low   int64
	width int
}

// model is the tables of a code.
type model struct {
	log     int
	cuts    []uint64 // none with one table
	weights [][]int  // by table and symbol
}

// tableAfter returns the table of the symbol that follows this one in its lane.
func (m model) tableAfter(symbol int) (class int) {
	for _, cut := range m.cuts {
		if uint64(symbol) >= cut {
			class++
		}
	}
	return class
}

// slot is one place in a table.
type slot struct{ symbol, rank int }

func (m model) slots(table int) []slot {
	var list []int
	for symbol, weight := range m.weights[table] {
		list = append(list, slices.Repeat([]int{symbol}, weight)...)
	}
	size := 1 << m.log
	stride := size*633/1024 | 1
	ranks := slices.Clone(m.weights[table])
	slots := make([]slot, size)
	for state := range slots {
		symbol := list[state*stride%size]
		slots[state] = slot{symbol, ranks[symbol]}
		ranks[symbol]++
	}
	return slots
}

// symbolCount returns bins to the power of the rows in a group, or 257 if that is more.
func symbolCount(bins, group int) int {
	count := 1
	for range 1 << group {
		count = min(count*bins, 257)
	}
	return count
}

// laneLength returns the number of symbols in each lane.
func laneLength(count, group int) int { return (count + lanes<<group - 1) / (lanes << group) }

func width(u uint64) int { return bits.Len64(u) }
