package plaintkz_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaintkz"
	"github.com/tickproof/tickproof/internal/tkzmodel"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/spec"
)

var example = []tkzmodel.Tick{
	{Time: 1767002400000, Bid: 1.08450, Ask: 1.08453},
	{Time: 1767002400205, Bid: 1.08452, Ask: 1.08455},
	{Time: 1767002400206, Bid: 1.08449, Ask: 1.08454},
}

func TestWorkedExampleMatchesTheDocument(t *testing.T) {
	stream, err := plaintkz.Write(words.Wire(example), plaintkz.Params{TableBits: 16, Symbol: "EURUSD", Digits: 5}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var ticks, hex, fields strings.Builder
	for _, tick := range example {
		fmt.Fprintf(&ticks, "%d  %.5f  %.5f\n", tick.Time, tick.Bid, tick.Ask)
	}
	for line := range slices.Chunk(stream, 32) {
		fmt.Fprintf(&hex, "%x\n", line)
	}
	fields.WriteString("| Byte | Size | Field | Value | Rule |\n|--:|--:|---|---|---|\n")
	reading := plaintkz.Read(stream, plain.Options{OnField: func(f plain.Field) {
		fmt.Fprintf(&fields, "| %d | %d | %s | `%s` | %s |\n", f.Bit/8, f.Width/8, f.Name, f.Value, f.Rule)
	}})
	if reading.Err != nil || !slices.Equal(words.Rows[tkzmodel.Tick](reading.Values), example) {
		t.Fatalf("the example comes back as %x, %v", reading.Values, reading.Err)
	}
	document, _ := spec.Find("tkz")
	for _, part := range []string{ticks.String(), hex.String(), fields.String(), exampleSegments(stream[64+88:])} {
		if !strings.Contains(document.Text, part) {
			t.Errorf("the document lacks:\n%s", part)
		}
	}
}

func exampleSegments(payload []byte) string {
	var segments [][]tkzmodel.Decision
	p := tkzmodel.Get()
	defer p.Release()
	p.StartDecoding(payload, tkzmodel.Grid{
		TableBits: 16, Digits: 5, Modulus: 1, FirstTime: example[0].Time, TimeStep: 1, PriceStep: 1, Bases: [2]int64{108450, 108453},
	}, len(example))
	p.Observe(func(d *tkzmodel.Decision) {
		if d.Node == 1 {
			segments = append(segments, nil)
		}
		segments[len(segments)-1] = append(segments[len(segments)-1], *d)
	})
	table := "| Tick | Field | Class | Key | Bits | p of each |\n|--:|---|--:|--:|---|---|\n"
	for row := range example {
		segments = nil
		p.Decode()
		for _, decisions := range segments {
			var bits, chances string
			for _, d := range decisions {
				bits, chances = bits+fmt.Sprint(d.Bit), chances+fmt.Sprint(d.P, " ")
			}
			table += fmt.Sprintf("| %d | %v | %d | %d | `%s` | %s|\n", row, decisions[0].Field, decisions[0].Class, decisions[0].Key, bits, chances)
		}
	}
	return table
}
