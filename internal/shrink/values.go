package shrink

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/tickproof/tickproof/codec"
)

// Single values are simplified only in an input that someone would read.
const readableRows = 24

func word(row []byte, column int) uint64 { return binary.LittleEndian.Uint64(row[8*column:]) }

// mapped returns rows with one column of some of them changed.
func mapped(rows [][]byte, from, to, column int, change func(uint64) uint64) [][]byte {
	rows = slices.Clone(rows)
	for i := from; i < to; i++ {
		rows[i] = slices.Clone(rows[i])
		binary.LittleEndian.PutUint64(rows[i][8*column:], change(word(rows[i], column)))
	}
	return rows
}

// moving returns the change that takes one value to another and keeps what the
// codecs see between values: differences of integers, XORs of floats.
func moving(column codec.Column, from, to uint64) func(uint64) uint64 {
	if column.Float {
		return func(w uint64) uint64 { return w ^ from ^ to }
	}
	return func(w uint64) uint64 { return w - from + to }
}

// closeGap deletes rows, and moves the later ones so that they take the same steps as before.
func closeGap(kind codec.Kind, rows [][]byte, from, to int) [][]byte {
	kept := slices.Concat(rows[:from], rows[to:])
	if from > 0 {
		for i, column := range kind.Columns() {
			kept = mapped(kept, from, len(kept), i, moving(column, word(rows[to-1], i), word(rows[from-1], i)))
		}
	}
	return kept
}

func intCost(v int64) int { return 2*bits.Len64(uint64(max(v, -v))) + int(uint64(v)>>63) }

func floatCost(w uint64) int {
	if v := math.Float64frombits(w); !math.IsNaN(v) {
		return 8*len(strconv.FormatFloat(v, 'g', -1, 64)) + bits.OnesCount64(w<<12)
	}
	return 200 + bits.OnesCount64(w<<12) + int(w>>63)
}

func rowCost(kind codec.Kind, row []byte) (cost int) {
	if kind == codec.Text {
		return 2*len(row) - bytes.Count(row, []byte("0"))
	}
	for i, column := range kind.Columns() {
		if column.Float {
			cost += floatCost(word(row, i))
		} else {
			cost += intCost(int64(word(row, i)))
		}
	}
	return cost
}

func rounded(v float64, digits int) uint64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return math.Float64bits(v)
}

// simpler returns what to try in place of a value that follows previous, the boldest first.
func simpler(column codec.Column, w, previous uint64) []uint64 {
	if !column.Float {
		out := []uint64{0, previous, 1, previous + 1}
		for _, shift := range []int{32, 16, 8, 4, 2, 1} {
			out = append(out, previous+uint64(int64(w-previous)>>shift))
		}
		return out
	}
	v := math.Float64frombits(w)
	out := []uint64{math.Float64bits(1), 0, previous, math.Float64bits(2), w &^ (1 << 63)}
	for _, digits := range []int{1, 2, 4, 8} {
		out = append(out, rounded(v, digits))
	}
	// The same window with no bits inside it, and the same digits at another size.
	if xor := w ^ previous; xor != 0 {
		out = append(out, previous^(1<<(bits.Len64(xor)-1)|xor&-xor))
	}
	return append(out, w&^(0x7ff<<52)|0x3ff<<52)
}

func (in *input) simplify() {
	for in.improved = true; in.improved; {
		in.improved = false
		in.simplifyParams()
		if in.format.Kind == codec.Text {
			in.simplifyText()
		}
		for i, column := range in.format.Kind.Columns() {
			in.simplifyColumn(i, column)
		}
		if in.improved {
			in.shorten()
			in.improved = true
		}
	}
}

func (in *input) simplifyColumn(i int, column codec.Column) {
	for row := 0; row < len(in.rows) && (row == 0 || len(in.rows) <= readableRows); row++ {
		old, previous := word(in.rows[row], i), uint64(0)
		if row > 0 {
			if previous = word(in.rows[row-1], i); old == previous {
				continue // it changes with the row before
			}
		}
		for _, w := range simpler(column, old, previous) {
			constant := func(uint64) uint64 { return w }
			replace := func(other uint64) uint64 {
				if other == old {
					return w
				}
				return other
			}
			if row == 0 && in.tryRows(mapped(in.rows, 0, len(in.rows), i, constant), in.params) ||
				in.tryRows(mapped(in.rows, row, len(in.rows), i, moving(column, old, w)), in.params) ||
				in.tryRows(mapped(in.rows, row, len(in.rows), i, replace), in.params) {
				break
			}
		}
	}
}

func (in *input) simplifyText() {
	for row := 0; row < len(in.rows) && len(in.rows) <= readableRows; row++ {
		try := func(line []byte) {
			in.try(slices.Concat(in.rows[:row], [][]byte{line}, in.rows[row+1:]), in.params)
		}
		for from, to := range in.spans(func() int { return len(in.rows[row]) }) {
			try(slices.Concat(in.rows[row][:from], in.rows[row][to:]))
		}
		for at, b := range in.rows[row] {
			if b > '0' && b <= '9' {
				try(slices.Concat(in.rows[row][:at], []byte("0"), in.rows[row][at+1:]))
			}
		}
	}
}
