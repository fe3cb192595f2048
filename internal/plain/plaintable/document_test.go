package plaintable_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaintable"
	"github.com/tickproof/tickproof/spec"
)

func TestTheWorkedExampleIsThePlainReadersTrace(t *testing.T) {
	columns := []plaintable.Column{{Type: "time"}, {Type: "f64", Nullable: true}}
	times := []uint64{5000, 6000, 7000, 8000, 9000, 10000, 11000, 72000, 73000, 74000, 75000, 76000}
	prices := []float64{101.3, 101.35, 101.3, 101.25, 101.3, 0, 101.3, 101.4, 101.35, 101.3, 101.3, 101.35}
	var trace strings.Builder
	var wire []byte
	for row, time := range times {
		nulls, price := uint64(0), fmt.Sprint(prices[row])
		if prices[row] == 0 {
			nulls, price = 0b10, "null"
		}
		for _, word := range []uint64{nulls, time, math.Float64bits(prices[row])} {
			wire = binary.LittleEndian.AppendUint64(wire, word)
		}
		fmt.Fprintf(&trace, "row %-3d %d, %s\n", row, time, price)
	}
	block, err := plaintable.WriteBlock(columns, 0, wire, nil)
	if err != nil {
		t.Fatal(err)
	}
	const line = "%5v  %-15s  %-22s  %-22s  %s\n"
	fmt.Fprintf(&trace, "block   %x\n\n"+line, block, "bit", "field", "bits", "meaning", "rule")
	var bits string
	for _, b := range block {
		bits += fmt.Sprintf("%08b", b)
	}
	c := plain.NewCursor(block, "STREAM-CUT", plain.Options{OnField: func(f plain.Field) {
		fmt.Fprintf(&trace, line, f.Bit, f.Name, bits[f.Bit:f.Bit+f.Width], f.Value, f.Rule)
	}})
	plaintable.ReadBlock(c, columns, 0, len(times), int64(len(block)))
	if reading := c.Finish(); reading.Err != nil || string(reading.Values) != string(wire) {
		t.Fatalf("the block gives other rows, or the error %v", reading.Err)
	}
	if document, _ := spec.Find("ticktable"); !strings.Contains(document.Text, "```text\n"+trace.String()+"```") {
		t.Errorf("the document lacks this trace:\n%s", trace.String())
	}
}
