package shrink

import (
	"bytes"
	"slices"

	"github.com/tickproof/tickproof/codec"
)

// Single values are simplified only in an input that someone would read.
const readableRows = 24

// nullComplexity is above that of any value, so that only the nulls that matter stay.
const nullComplexity = 1000

// mapped returns a copy of rows in which one column of rows[from:to] is changed.
func mapped(schema *codec.Schema, rows [][]byte, from, to, column int, change func(uint64) uint64) [][]byte {
	rows = slices.Clone(rows)
	for i := from; i < to; i++ {
		rows[i] = slices.Clone(rows[i])
		schema.SetWord(rows[i], 0, column, change(schema.Word(rows[i], 0, column)))
	}
	return rows
}

// moving returns the change that takes one value to another and keeps what the
// codecs see between values: differences of integers, XORs of floats.
func moving(column codec.Column, from, to uint64) func(uint64) uint64 {
	if column.IsFloat() {
		return func(w uint64) uint64 { return w ^ from ^ to }
	}
	return func(w uint64) uint64 { return column.Type.Wrap(w - from + to) }
}

// closeGap deletes rows, and moves the later ones so that they take the same steps as before.
func closeGap(schema *codec.Schema, rows [][]byte, from, to int) [][]byte {
	kept := slices.Concat(rows[:from], rows[to:])
	if from > 0 {
		for i, column := range schema.Columns() {
			kept = mapped(schema, kept, from, len(kept), i, moving(column, schema.Word(rows[to-1], 0, i), schema.Word(rows[from-1], 0, i)))
		}
	}
	return kept
}

// complexity says how hard a row is to read.
func complexity(schema *codec.Schema, row []byte) (sum int) {
	if schema.IsText() {
		return 2*len(row) - bytes.Count(row, []byte("0"))
	}
	for i, column := range schema.Columns() {
		if schema.IsNull(row, 0, i) {
			sum += nullComplexity
		} else {
			sum += column.Type.Complexity(schema.Word(row, 0, i))
		}
	}
	return sum
}

func (in *input) simplify() {
	for in.improved = true; in.improved; {
		in.improved = false
		in.simplifyParams()
		if in.format.Schema.IsText() {
			in.simplifyText()
		}
		for i, column := range in.format.Schema.Columns() {
			in.fillNulls(i, column)
			in.simplifyColumn(i, column)
		}
		if in.improved {
			in.shorten()
			in.improved = true
		}
	}
}

// fillNulls gives a column's null cells the value above them, or the simplest one.
func (in *input) fillNulls(i int, column codec.Column) {
	if !column.Nullable {
		return
	}
	schema := in.format.Schema
	for from, to := range in.spans(in.length) {
		rows, above := slices.Clone(in.rows), column.Type.Simpler(0, 0)[0]
		for at, row := range rows[:to] {
			if !schema.IsNull(row, 0, i) {
				above = schema.Word(row, 0, i)
			} else if at >= from {
				rows[at] = slices.Clone(row)
				schema.ClearNull(rows[at], 0, i)
				schema.SetWord(rows[at], 0, i, above)
			}
		}
		in.tryRows(rows, in.params)
	}
}

func (in *input) simplifyColumn(i int, column codec.Column) {
	schema := in.format.Schema
	for row := 0; row < len(in.rows) && (row == 0 || len(in.rows) <= readableRows); row++ {
		old, previous := schema.Word(in.rows[row], 0, i), uint64(0)
		if row > 0 {
			if previous = schema.Word(in.rows[row-1], 0, i); old == previous {
				continue // it changes with the row before
			}
		}
		for _, w := range column.Type.Simpler(old, previous) {
			constant := func(uint64) uint64 { return w }
			replace := func(other uint64) uint64 {
				if other == old {
					return w
				}
				return other
			}
			if row == 0 && in.tryRows(mapped(schema, in.rows, 0, len(in.rows), i, constant), in.params) ||
				in.tryRows(mapped(schema, in.rows, row, len(in.rows), i, moving(column, old, w)), in.params) ||
				in.tryRows(mapped(schema, in.rows, row, len(in.rows), i, replace), in.params) {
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
