package tkzcases

import (
	"bytes"
	"fmt"
	"math"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/internal/tkzmodel"
	"github.com/tickproof/tickproof/internal/tkzsample"
	"github.com/tickproof/tickproof/internal/words"
)

// defaults leave parameters to the encoder, so its bytes are not prescribed.
func (b builder) defaults() {
	for _, given := range []struct {
		name   string
		params codec.Params
	}{{"no-parameter", nil}, {"only-chunk", codec.Params{"chunk": "5"}}, {"only-table-bits", codec.Params{"table_bits": "17"}}} {
		for _, count := range []int{0, 1, 12} {
			const note = "An absent parameter is refused, or taken as 0."
			b.draft(fmt.Sprintf("defaults/%s/%d-ticks", given.name, count), note, "TKZ-CHUNKS").
				Params(given.params).RoundTrip(words.Wire(tkzsample.Market(7, 12)[:count]))
		}
	}
}

// endless has a payload of ones, which gives steady ticks at 3,790 a byte: 3 GiB of them.
func (b builder) endless() {
	const ticks = 1 << 27
	b.draft("endless/steady-ticks", "A few bytes claim more ticks than the memory limit holds. A decoder needs a limit.", "TKZ-LIMIT").
		Reject(cases.Patched(b.emptyChunk(bytes.Repeat([]byte{0xFF}, ticks/3700)...), chunkAt+12, 4, ticks))
}

// narrowStrides has escapes where regular prices are only one or two patterns apart.
func (b builder) narrowStrides() {
	var ticks []tick
	for level := range int64(5) {
		units := 10<<48 + level
		regular := quotes(1, [3]int64{level, units, units + 1})[0]
		escaped := regular
		escaped.Bid = math.Float64frombits(math.Float64bits(regular.Bid) + 1<<(4+3*level) + 2)
		ticks = append(ticks, regular, escaped)
	}
	b.draft("special-floats/escapes-at-a-stride-of-1", "The guess at a pattern does not move by the least stride.", "TKZ-ESCAPE-PATTERN").
		Valid(words.Wire(ticks), func(c plain.Choice) int { return map[string]int{"digits": 2, "flags": 1, "escape": c.Row % 2}[c.Name] })
}

// crowded fills the counters and the mixer's rows, so that even a hash that is
// only used to find a place has to be right.
func (b builder) crowded() {
	r := series.NewRand(1)
	size := func(most int) int64 { return int64(r.Word() >> (64 - r.Below(1+r.Below(most)))) }
	var rows [][3]int64
	for row := [3]int64{0, 1000, 1003}; len(rows) < 700; {
		rows = append(rows, row)
		row[0] += size(22)
		for side := 1; side <= 2; side++ {
			row[side] += size(22) * int64(r.Below(3)-1)
		}
	}
	b.draft("tables/crowded", "A context or a selector that never changes is hashed as another number.", "TKZ-REPLACE", "TKZ-NUMBER-RAW", "TKZ-SUB-GRID").
		Valid(words.Wire(quotes(0, rows...)), func(c plain.Choice) int { return map[string]int{"modulus": 3, "raw": c.Row % 24 / 23}[c.Name] })
}

// saturated holds the logit at its limit, after a halt has bent the top of the curves there.
func (b builder) saturated() {
	var rows [][3]int64
	for row, level := 0, int64(0); row < 1503; row++ {
		if row > 0 && (row < 600 || row > 603) {
			level++
		}
		rows = append(rows, [3]int64{0, level, level})
	}
	b.draft("lengths/steady-rise-with-a-halt", "The final logit stops short of its limit.", "TKZ-MODEL").Canonical(words.Wire(quotes(0, rows...)))
}

// ignoredMoves have the checksum of a decoder that takes a move out of range as none.
func (b builder) ignoredMoves() {
	g := tkzmodel.Grid{TableBits: 16, Modulus: 1, FirstTime: start, TimeStep: 1, PriceStep: 1}
	for _, m := range []struct {
		name   string
		levels [2]int64
		read   int64
	}{{"bid", [2]int64{1 << 62, 0}, 0}, {"ask", [2]int64{0, 1 << 62}, 0}, {"spread", [2]int64{1, 1 << 62}, 1}} {
		ticks := quotes(0, [3]int64{0, m.read, m.read})
		b.draft("bad-payloads/ignored-move/"+m.name, "A move that is too large is passed over.", "TKZ-PRICE-RANGE").
			Reject(b.handMade(g, ticks, payloadOf(g, ticks, [][2]int64{m.levels})))
	}
}
