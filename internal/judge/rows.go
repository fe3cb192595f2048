package judge

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/streams"
)

const noRow = plain.NoRow

// firstWrongRow returns the first row that differs, or that only one side has.
func firstWrongRow(schema *codec.Schema, want, got []byte) int {
	return streams.CommonPrefix(want, got) / schema.RowBytes()
}

func unit(schema *codec.Schema) string {
	if schema.IsText() {
		return "byte"
	}
	return "row"
}

func countRows(schema *codec.Schema, values []byte) string {
	switch rows := schema.Rows(values); {
	case len(values)%schema.RowBytes() != 0:
		return fmt.Sprintf("%d bytes, which are not whole rows of %d", len(values), schema.RowBytes())
	case rows == 1:
		return "1 " + unit(schema)
	default:
		return fmt.Sprintf("%d %ss", rows, unit(schema))
	}
}

func rowText(schema *codec.Schema, values []byte, row int) string {
	switch {
	case row >= schema.Rows(values):
		return "nothing"
	case schema.IsText():
		return strconv.QuoteToASCII(string(values[row:min(row+16, len(values))]))
	}
	return schema.FormatRow(values, row)
}

// describeRows says how got differs from want, as the rest of a sentence.
func describeRows(schema *codec.Schema, want, got []byte) string {
	row := firstWrongRow(schema, want, got)
	if row >= min(schema.Rows(want), schema.Rows(got)) {
		return fmt.Sprintf("gives %s instead of %d", countRows(schema, got), schema.Rows(want))
	}
	return fmt.Sprintf("gives %s at %s %d instead of %s", rowText(schema, got, row), unit(schema), row, rowText(schema, want, row))
}

// Rows is an excerpt of some values, for people.
type Rows struct {
	// Total counts all rows, or all lines of a text.
	Total int `json:"total"`
	// First is the index of the first one shown.
	First int `json:"first"`
	// Marked is the index of the one at fault, or -1.
	Marked int      `json:"marked"`
	Shown  []string `json:"shown"`
}

const (
	rowsShown  = 8
	rowsBefore = 5
	lineShown  = 160
)

func excerptRows(schema *codec.Schema, values []byte, marked int) *Rows {
	rows := &Rows{Total: schema.Rows(values), Marked: marked, Shown: []string{}}
	if schema.IsText() {
		if rows.Total = bytes.Count(values, []byte("\n")); len(values) > 0 && values[len(values)-1] != '\n' {
			rows.Total++
		}
		if marked != noRow {
			rows.Marked = bytes.Count(values[:min(marked, len(values))], []byte("\n"))
		}
	}
	rows.First = max(0, min(rows.Marked-rowsBefore, rows.Total-rowsShown))
	end := min(rows.First+rowsShown, rows.Total)
	if !schema.IsText() {
		for row := rows.First; row < end; row++ {
			rows.Shown = append(rows.Shown, schema.FormatRow(values, row))
		}
		return rows
	}
	index := 0
	for line := range bytes.Lines(values) {
		if index >= end {
			break
		}
		if index++; index > rows.First {
			text := strconv.QuoteToASCII(string(line[:min(len(line), lineShown)]))
			if len(line) > lineShown {
				text += "..."
			}
			rows.Shown = append(rows.Shown, text)
		}
	}
	return rows
}
