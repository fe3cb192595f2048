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

// defaults adds cases that leave parameters to the encoder, so only the round trip is judged.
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

// endless adds a payload of 0xFF bytes, each of which decodes to 3,790 ticks: 3 GiB in all.
func (b builder) endless() {
	const ticks = 1 << 27
	b.draft("endless/steady-ticks", "A few bytes claim more ticks than the memory limit holds. A decoder needs a limit.", "TKZ-LIMIT").
		Reject(cases.Patched(b.emptyChunk(bytes.Repeat([]byte{0xFF}, ticks/3700)...), chunkAt+12, 4, ticks))
}

// narrowStrides adds escapes among prices so large that neighbouring levels are only one or two floats apart.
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

// crowded adds ticks that fill the model's hash tables until entries collide. Only then
// does a wrong hash function change the stream.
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

// saturated adds a steady rise, which drives the model's prediction to its upper limit. A short
// pause first changes the adaptive curve near that limit, so that a wrong limit changes the stream.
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

// ignoredMoves adds moves that are out of range. The checksum is right for a decoder that treats them as 0.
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

// farEscapes adds bids that are a last place off a regular price, and move away from the side's level
// until the guess at a pattern may no longer follow them.
func (b builder) farEscapes() {
	const level, limit = 1 << 22, 1 << 20
	for _, sign := range []int64{1, -1} {
		ticks := quotes(2, [3]int64{0, level, level + 1})
		for i, steps := range []int64{7, 127, 2047, 32767, limit / 2, limit - 9, limit - 1, limit, limit + 1, limit + 2, limit} {
			t := quotes(2, [3]int64{int64(i), level + sign*steps, level + 2 + int64(i)%2})[0]
			t.Bid = math.Nextafter(t.Bid, 0)
			ticks = append(ticks, t)
		}
		b.draft(fmt.Sprintf("special-floats/escapes%+d-steps-away", sign*limit), "The guess at a pattern does not stop 2^20 steps from the level.", "TKZ-ESCAPE-PATTERN").
			Canonical(words.Wire(ticks))
	}
}

// longPauses adds time deltas on both sides of 2^29, above which the model's features take all as the same.
func (b builder) longPauses() {
	const limit = 1 << 29
	times := []int64{0}
	for _, next := range []int64{limit/4 - 1, limit - 3} {
		for _, pause := range []int64{limit, limit + 1, limit - 1, limit + 77} {
			for _, delta := range []int64{pause, next, 1} {
				times = append(times, times[len(times)-1]+delta)
			}
		}
	}
	b.draft("odd-times/pauses-around-2-to-the-29", "The features do not cap a time delta at 2^29.", "TKZ-MODEL", "TKZ-TIME-DELTA").
		Canonical(atTimes(times...))
}
