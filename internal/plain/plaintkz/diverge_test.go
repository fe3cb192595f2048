package plaintkz_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaintkz"
	"github.com/tickproof/tickproof/internal/tkzmodel"
	"github.com/tickproof/tickproof/internal/words"
)

// twoChunks has a tick of each type in its second chunk, and an escape.
func twoChunks() (ticks []tkzmodel.Tick) {
	for i, prices := range [][2]float64{{10, 12}, {11, 12}, {11, 13}, {20, 22}, {21, 27}, {21, math.Inf(1)}, {22, 27}} {
		ticks = append(ticks, tkzmodel.Tick{Time: int64(1000*i + i%2), Bid: prices[0], Ask: prices[1]})
	}
	return slices.Concat(ticks, ticks)
}

func write(t *testing.T, ticks []tkzmodel.Tick, choose plain.Chooser) []byte {
	stream, err := plaintkz.Write(words.Wire(ticks), plaintkz.Params{Chunk: 7}, choose)
	if err != nil {
		t.Fatal(err)
	}
	return stream
}

func TestDivergeNamesTheFirstTickAndField(t *testing.T) {
	want := write(t, twoChunks(), nil)
	for _, c := range []struct {
		row         int
		field, rule string
		change      func(*tkzmodel.Tick)
	}{
		{2, "time-length", "TKZ-TIME-DELTA", func(t *tkzmodel.Tick) { t.Time -= 900 }},
		{9, "time-high", "TKZ-TIME-DELTA", func(t *tkzmodel.Tick) { t.Time -= 200 }},
		{9, "time-low", "TKZ-TIME-DELTA", func(t *tkzmodel.Tick) { t.Time++ }},
		{8, "type", "TKZ-TYPE", func(t *tkzmodel.Tick) { t.Ask++ }},
		{8, "bid-sign", "TKZ-BID-MOVE", func(t *tkzmodel.Tick) { t.Bid -= 2 }},
		{9, "ask-length", "TKZ-ASK-MOVE", func(t *tkzmodel.Tick) { t.Ask++ }},
		{11, "spread-bits", "TKZ-SPREAD-MOVE", func(t *tkzmodel.Tick) { t.Ask = 26 }},
		{12, "pattern", "TKZ-ESCAPE-PATTERN", func(t *tkzmodel.Tick) { t.Ask = math.NaN() }},
	} {
		ticks := twoChunks()
		c.change(&ticks[c.row])
		if d := plaintkz.Diverge(want, write(t, ticks, nil)); d == nil || d.Row != c.row || d.Field != c.field || d.Rule != c.rule {
			t.Errorf("got %+v, want row %d and %s", d, c.row, c.field)
		}
	}
}

func TestDivergeLeavesHeadersToThePlainReader(t *testing.T) {
	want := write(t, twoChunks(), nil)
	otherModulus := write(t, twoChunks(), func(c plain.Choice) int { return map[string]int{"modulus": 3}[c.Name] })
	for _, got := range [][]byte{want, want[:len(want)-1], nil, otherModulus} {
		if d := plaintkz.Diverge(want, got); d != nil {
			t.Errorf("%+v for %x", d, got)
		}
	}
	otherFlush := write(t, twoChunks(), func(c plain.Choice) int { return map[string]int{"flush": 1}[c.Name] })
	if d := plaintkz.Diverge(want, otherFlush); d == nil || d.Row != 6 || d.Field != "flush" {
		t.Errorf("%+v", d)
	}
}

func TestRepairMendsChecksumAndTimes(t *testing.T) {
	want := write(t, twoChunks(), nil)
	got := slices.Clone(want)
	got[64+20]++
	got[64+80]++
	if plaintkz.Repair(got); !bytes.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}
