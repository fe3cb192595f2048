// Package futures generates synthetic futures ticks as CSV text, in the eight
// columns that tickpack-csv packs. It uses integers only, so a preset, a seed
// and a row count give the same bytes on every machine.
package futures

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/internal/synthetic/splitmix"
)

// Preset is a kind of stream. Take one from [All] or [Lookup]; its Seed may be changed.
type Preset struct {
	Name string
	Rows int // of the file that the preset imitates
	Seed uint64

	symbols     int
	products    int  // that the symbols are spread over
	butterflies bool // adds butterfly spreads, whose symbols hold a space
	skew        int  // the higher, the more the first symbols trade
	step        int  // the most ticks that a price moves at once
	band        int  // the most ticks that a single contract strays from its start
	trim        bool // prices drop their trailing zeros

	// An exchange, side and condition is drawn evenly from the list; the
	// numbers come from weighted ranges.
	markings                      []string
	sendDeltas, recvDeltas, sizes []choice
}

// choice is a range of numbers with its weight.
type choice struct{ weight, least, most int }

var presets = []Preset{
	{
		Name: "futures-small", Rows: 5000, Seed: 1,
		symbols: 43, products: 7, skew: 1, step: 4, band: 60,
		markings:   []string{"F,B,0", "F,A,0", "F,B,0", "F,A,0", "F,T,0", "F,T,R"},
		sendDeltas: []choice{{50, 0, 0}, {25, 1, 1}, {10, 2, 2}, {8, 5, 5}, {5, 10, 10}, {2, 1000, 1000}},
		recvDeltas: []choice{{8, 0, 0}, {2, 1, 3}},
		sizes:      []choice{{4, 1, 10}, {6, 1, 200}},
	},
	{
		Name: "futures-cme", Rows: 500_000, Seed: 2,
		symbols: 834, products: len(products), butterflies: true, skew: 5, step: 2, band: 60, trim: true,
		markings:   []string{"F,B,0", "F,A,0", "F,B,0", "F,A,0", "F,B,0", "F,A,0", "F,b,0"},
		sendDeltas: []choice{{1200, 0, 0}, {600, 1, 8}, {179, 1, 200}, {20, 1, 3500}, {1, -20, -1}},
		recvDeltas: []choice{{1, 0, 0}},
		sizes:      []choice{{2, 0, 0}, {70, 1, 9}, {26, 1, 150}, {2, 1, 3500}},
	},
}

// All returns the presets: futures-small, like the test file of the C++
// tickpack, and futures-cme, like the exchange file that it was measured on.
func All() []Preset { return slices.Clone(presets) }

// Lookup finds a preset by name, in any letter case.
func Lookup(name string) (Preset, error) {
	var names []string
	for _, p := range presets {
		if strings.EqualFold(p.Name, name) {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return Preset{}, fmt.Errorf("unknown preset %q; the presets are %s", name, strings.Join(names, ", "))
}

// Generate returns the first rows lines of the stream. They end in CRLF.
func (p Preset) Generate(rows int) []byte {
	m := newMarket(p)
	var text []byte
	for range rows {
		text = m.appendLine(text)
	}
	return text
}

type market struct {
	Preset
	random      *splitmix.Rand
	instruments []instrument
	clock       int64 // milliseconds since the first midnight
}

func newMarket(p Preset) *market {
	return &market{Preset: p, random: splitmix.New(p.Seed), instruments: listInstruments(p), clock: 60_300_000}
}

func (m *market) draw(choices []choice) int64 {
	total := 0
	for _, c := range choices {
		total += c.weight
	}
	i := 0
	for at := m.random.Below(total); at >= choices[i].weight; i++ {
		at -= choices[i].weight
	}
	return int64(choices[i].least + m.random.Below(choices[i].most-choices[i].least+1))
}

func (m *market) appendLine(text []byte) []byte {
	// Each draw lies below the one before, which favours the front months.
	active := len(m.instruments)
	for range 1 + m.random.Below(m.skew) {
		active = 1 + m.random.Below(active)
	}
	in := &m.instruments[active-1]
	move := m.random.Below(2*m.step+1) - m.step
	in.offset = min(max(in.offset+move, -in.band), in.band)
	m.clock += m.draw(m.sendDeltas)

	text = append(append(text, in.symbol...), ',')
	text = append(append(text, m.markings[m.random.Below(len(m.markings))]...), ',')
	text = append(strconv.AppendInt(text, m.clock, 10), ',')
	text = append(strconv.AppendInt(text, m.clock+m.draw(m.recvDeltas), 10), ',')
	text = append(in.appendPrice(text, m.trim), ',')
	return append(strconv.AppendInt(text, m.draw(m.sizes), 10), "\r\n"...)
}
