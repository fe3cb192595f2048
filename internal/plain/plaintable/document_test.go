package plaintable_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaintable"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/spec"
)

const line = "%5v  %-15s  %-22s  %-22s  %s\n"

func checkInDocument(t *testing.T, trace string) {
	t.Helper()
	if document, _ := spec.Find("ticktable"); !strings.Contains(document.Text, "```text\n"+trace+"```") {
		t.Errorf("the document lacks this trace:\n%s", trace)
	}
}

func TestTheWorkedStreamIsThePlainReadersTrace(t *testing.T) {
	columns := []plaintable.Column{{Name: "at", Type: "time"}, {Name: "size", Type: "u32"}}
	p := plaintable.Params{Columns: columns, Unit: "ms", Block: new(int64(2))}
	stream, err := plaintable.Write(words.Wire([]int64{5000, 100, 6000, 100, 9000, 300}), p, nil)
	if err != nil {
		t.Fatal(err)
	}
	trace := fmt.Sprintf(line, "byte", "field", "bytes", "meaning", "rule")
	plaintable.Read(stream, plain.Options{OnField: func(f plain.Field) {
		switch at := f.Bit / 8; {
		case f.Name == "column length":
			trace += fmt.Sprintf(line, at, "a column", fmt.Sprintf("%x", stream[at:][:1+stream[at]]), f.Value, f.Rule)
		case f.Row == plain.NoRow:
			trace += fmt.Sprintf(line, at, f.Name, fmt.Sprintf("%x", stream[at:][:f.Width/8]), f.Value, f.Rule)
		}
	}})
	checkInDocument(t, trace)
}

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
	checkInDocument(t, trace.String())
}
