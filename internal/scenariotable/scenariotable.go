// Package scenariotable puts a synthetic market into the columns of a table.
package scenariotable

import (
	"math"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
)

// Rows returns a market's data in wire form. Times are in milliseconds. A column with the role of
// a price, bid, ask or size gets that, and prices in a column of integers count the last decimal.
// Any other column of floats gets the price, and of integers 1 after a rise and 0 after a fall.
// A price that is not a number is null where it may be, and otherwise 0 among integers.
func Rows(market scenario.Scenario, data scenario.Columns, schema *codec.Schema) []byte {
	values := make([]byte, len(data.Time)*schema.RowBytes())
	rose, last := 0.0, 0.0
	for row, quote := range market.Quotes(data) {
		if quote.Bid > last {
			rose, last = 1, quote.Bid
		} else if quote.Bid < last {
			rose, last = 0, quote.Bid
		}
		for i, column := range schema.Columns() {
			number, isPrice := quote.Bid, true
			switch {
			case column.Type == codec.Time:
				number, isPrice = float64(data.Time[row]/int64(time.Millisecond)), false
			case column.Role == codec.RoleAsk:
				number = quote.Ask
			case column.Role == codec.RoleSize:
				number, isPrice = float64(data.Size[row]), false
			case column.Role == "" && !column.IsFloat():
				number, isPrice = rose, false
			}
			if isPrice && !column.IsFloat() {
				number = math.Round(number * math.Pow10(market.Decimals()))
			}
			if math.IsNaN(number) && column.Nullable {
				schema.SetNull(values, row, i)
			}
			schema.SetWord(values, row, i, cell(column.Type, number))
		}
	}
	return values
}

func cell(t *codec.ColumnType, number float64) uint64 {
	switch {
	case t == codec.Float64:
		return math.Float64bits(number)
	case t == codec.Float32 && math.IsNaN(number): // a conversion gives other bits on some processors
		return 0x7fc00000
	case t == codec.Float32:
		return uint64(math.Float32bits(float32(number)))
	case math.IsNaN(number):
		return 0
	}
	return t.Wrap(uint64(int64(number)))
}
