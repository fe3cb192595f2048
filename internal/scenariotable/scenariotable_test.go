package scenariotable

import (
	"math"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
)

func TestColumnsGetTheirPartOfTheMarket(t *testing.T) {
	market, _ := scenario.Lookup("futures-0.25")
	data := scenario.Columns{
		Time: []int64{5e6, 7e6, 9e6}, Price: []float64{4500.25, math.NaN(), 4500}, Size: []int64{300, 7, 100},
	}
	schema, _ := codec.ParseColumns("at:time,price:i32?,ask:f32,size:u16,side:u8")
	values := Rows(market, data, schema)
	for row, want := range []string{
		"5, 450025, 4500.5 (0x458ca400), 300, 1",
		"7, null, NaN (0x7fc00000), 7, 1",
		"9, 450000, 4500.25 (0x458ca200), 100, 0",
	} {
		if got := schema.FormatRow(values, row); got != want {
			t.Errorf("row %d is %s, want %s", row, got, want)
		}
	}
}
