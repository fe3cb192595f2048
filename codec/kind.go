package codec

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Kind is being replaced by [Schema].
type Kind string

// The kinds of values.
const (
	Floats Kind = "floats"
	Ints   Kind = "ints"
	Points Kind = "points"
	Quotes Kind = "quotes"
	Text   Kind = "text"
)

var columns = map[Kind][]Column{
	Floats: {{Name: "value", Float: true}},
	Ints:   {{Name: "value"}},
	Points: {{Name: "time", Time: true}, {Name: "value", Float: true}},
	Quotes: {{Name: "time_msc", Time: true}, {Name: "bid", Float: true}, {Name: "ask", Float: true}},
}

// Columns returns the words of a row; Text has none.
func (k Kind) Columns() []Column { return columns[k] }

// RowBytes returns the size of a row in wire form.
func (k Kind) RowBytes() int { return max(1, 8*len(columns[k])) }

// Rows returns the number of whole rows in values.
func (k Kind) Rows(values []byte) int { return len(values) / k.RowBytes() }

// Word returns one column of one row.
func (k Kind) Word(values []byte, row, column int) uint64 {
	return binary.LittleEndian.Uint64(values[row*k.RowBytes()+8*column:])
}

// FormatRow shows a row to people: floats as a number and as bits.
func (k Kind) FormatRow(values []byte, row int) string {
	if k == Text {
		return strconv.QuoteToASCII(string(values[row : row+1]))
	}
	var cells []string
	for i, column := range columns[k] {
		word := k.Word(values, row, i)
		if column.Float {
			cells = append(cells, fmt.Sprintf("%s (0x%016x)", FormatFloat(math.Float64frombits(word)), word))
		} else {
			cells = append(cells, strconv.FormatInt(int64(word), 10))
		}
	}
	return strings.Join(cells, ", ")
}

// FormatFloat gives the shortest decimal form, without an exponent where prices lie.
func FormatFloat(v float64) string {
	if size := math.Abs(v); size == 0 || size >= 1e-9 && size < 1e18 {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}
