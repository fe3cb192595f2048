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
func firstWrongRow(kind codec.Kind, want, got []byte) int {
	return streams.CommonPrefix(want, got) / kind.RowBytes()
}

// wrongColumnIsLast reports whether a row is right up to its last word.
func wrongColumnIsLast(kind codec.Kind, want, got []byte, row int) bool {
	return kind.RowBytes() > 8 && streams.CommonPrefix(want, got)-row*kind.RowBytes() >= kind.RowBytes()-8
}

func unit(kind codec.Kind) string {
	if kind == codec.Text {
		return "byte"
	}
	return "row"
}

func countRows(kind codec.Kind, values []byte) string {
	switch rows := kind.Rows(values); {
	case len(values)%kind.RowBytes() != 0:
		return fmt.Sprintf("%d bytes, which are not whole rows of %d", len(values), kind.RowBytes())
	case rows == 1:
		return "1 " + unit(kind)
	default:
		return fmt.Sprintf("%d %ss", rows, unit(kind))
	}
}

func rowText(kind codec.Kind, values []byte, row int) string {
	switch {
	case row >= kind.Rows(values):
		return "nothing"
	case kind == codec.Text:
		return strconv.QuoteToASCII(string(values[row:min(row+16, len(values))]))
	}
	return kind.FormatRow(values, row)
}

// describeRows says how got differs from want, as the rest of a sentence.
func describeRows(kind codec.Kind, want, got []byte) string {
	row := firstWrongRow(kind, want, got)
	if row >= min(kind.Rows(want), kind.Rows(got)) {
		return fmt.Sprintf("gives %s instead of %d", countRows(kind, got), kind.Rows(want))
	}
	return fmt.Sprintf("gives %s at %s %d instead of %s", rowText(kind, got, row), unit(kind), row, rowText(kind, want, row))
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

func excerptRows(kind codec.Kind, values []byte, marked int) *Rows {
	rows := &Rows{Total: kind.Rows(values), Marked: marked, Shown: []string{}}
	if kind == codec.Text {
		if rows.Total = bytes.Count(values, []byte("\n")); len(values) > 0 && values[len(values)-1] != '\n' {
			rows.Total++
		}
		if marked != noRow {
			rows.Marked = bytes.Count(values[:min(marked, len(values))], []byte("\n"))
		}
	}
	rows.First = max(0, min(rows.Marked-rowsBefore, rows.Total-rowsShown))
	end := min(rows.First+rowsShown, rows.Total)
	if kind != codec.Text {
		for row := rows.First; row < end; row++ {
			rows.Shown = append(rows.Shown, kind.FormatRow(values, row))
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
