package tkzcases

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/internal/tkzsample"
	"github.com/tickproof/tickproof/internal/words"
)

func (b builder) lengths() {
	b.draft("lengths/no-ticks", "No ticks are written as an empty chunk, or read as invented ticks.", "TKZ-EMPTY-ARCHIVE").Canonical(nil)
	market := tkzsample.Market(7, 12)
	for _, count := range []int{1, 2, 3, 12} {
		b.draft(fmt.Sprintf("lengths/%d-ticks", count), "The first tick is not coded, or the last is lost in the flush.", "TKZ-COUNT", "TKZ-CODER").
			Canonical(words.Wire(market[:count]))
	}
	for _, chunk := range []int64{1, 2, 4, 5, 6, 11} {
		const note = "A chunk ends in the wrong place, or keeps some state of the chunk before."
		b.draft(fmt.Sprintf("lengths/12-ticks-in-chunks-of-%d", chunk), note, "TKZ-CHUNKS", "TKZ-CHUNK-CHOICE").With("chunk", chunk).Canonical(words.Wire(market))
	}
	for _, chunk := range []int64{12, 13, 1 << 24} {
		b.draft(fmt.Sprintf("lengths/12-ticks-in-a-chunk-of-%d", chunk), "An empty chunk follows a full one, or a whole chunk is set aside.", "TKZ-CHUNK-CHOICE").
			With("chunk", chunk).Canonical(words.Wire(market))
	}
	escapes := everyType()
	escapes[2].Bid, escapes[5].Ask = math.Nextafter(101.5, 0), nan
	mixed := slices.Concat(escapes, escapes, market[:6], everyType(), quotes(0, [3]int64{-5000, 4500, 4525}, [3]int64{-3000, 4475, 4550}))
	b.draft("lengths/chunks-that-differ", "The header fields or an escape's state are kept from the chunk before.", "TKZ-CHUNKS", "TKZ-ESCAPE").
		With("chunk", 6).Canonical(words.Wire(mixed))
	b.draft("lengths/257-chunks", "A count of chunks overflows.", "TKZ-CHUNKS").With("chunk", 1).Canonical(b.Family("lengths").Series("steady-quotes", 1, 257))
	b.draft("lengths/65537-ticks", "The tick count is held in 16 bits, or too few ticks are allowed for each byte.", "TKZ-COUNT", "TKZ-COUNT-LIMIT").
		Canonical(b.Family("lengths").Series("steady-quotes", 1, 65537))
	b.draft("lengths/100001-ticks", "The ticks after the first chunk of the usual size are dropped.", "TKZ-CHUNKS").
		Canonical(b.Family("lengths").Series("steady-quotes", 1, 100_001))
	b.draft("lengths/noise", "The payload outgrows a buffer of the input's size.", "TKZ-ESCAPE-PATTERN", "TKZ-TIME-RAW").
		Canonical(b.Family("lengths").Series("noise-quotes", 1, 60))
}

func (b builder) parameters() {
	one := words.Wire(example()[:1])
	for _, s := range [][2]string{
		{"short", "X"}, {"with-a-space-and-a-plus", "US 500+%"}, {"31-bytes", strings.Repeat("a", 31)}, {"32-bytes", strings.Repeat("a", 32)},
		{"33-bytes", strings.Repeat("a", 33)}, {"euro-sign-fits", strings.Repeat("a", 29) + "€b"},
		{"euro-sign-cut-after-2", strings.Repeat("a", 30) + "€"}, {"euro-sign-cut-after-1", strings.Repeat("a", 31) + "€"},
		{"four-byte-character-cut", strings.Repeat("a", 29) + "\U0001D11E"},
	} {
		const note = "The symbol is not decoded, is cut inside a character, or loses a byte to a terminator."
		b.draft("parameters/symbol/"+s[0], note, "TKZ-SYMBOL", "TKZ-INFORMATIONAL").
			Params(map[string]string{"chunk": "100000", "table_bits": "16", "symbol": url.PathEscape(s[1])}).Canonical(one)
	}
	for _, digits := range []int64{math.MinInt32, -1, 0, 2, 13, math.MaxInt32} {
		b.draft("parameters/digits/"+edges.Signed(digits), "The file header's digits are used for the prices, or are checked.", "TKZ-SYMBOL", "TKZ-INFORMATIONAL").
			With("digits", digits).Canonical(one)
	}
	for _, p := range []struct {
		name   string
		values []int64
	}{{"chunk", []int64{-1, 0, 1<<24 + 1}}, {"table_bits", []int64{0, 15, 27, 256 + 16}}, {"digits", []int64{math.MinInt32 - 1, math.MaxInt32 + 1}}} {
		for _, value := range p.values {
			name := fmt.Sprintf("parameters/%s/%s", p.name, edges.Signed(value))
			const note = "A parameter out of range is written, replaced or cut to fit."
			b.draft(name+"/one-tick", note, "TKZ-PARAMETER-RANGE").With(p.name, value).Refuse(one)
			b.draft(name+"/no-ticks", note, "TKZ-PARAMETER-RANGE").With(p.name, value).Refuse(nil)
		}
	}
}

func (b builder) tables() {
	for bits := int64(16); bits <= 26; bits++ {
		b.draft(fmt.Sprintf("tables/%d-bits", bits), "A table size is refused, or takes too much memory.", "TKZ-TABLE", "TKZ-TABLE-BITS-CHOICE").
			With("table_bits", bits).Canonical(words.Wire(everyType()))
	}
	// The same times come twice. How many counters survive until the second time depends on the table's size.
	var ticks []tick
	for range 2 {
		random := series.NewRand(1)
		for range 90 {
			ticks = append(ticks, tick{Time: int64(random.Word())})
		}
	}
	for _, bits := range []int64{17, 19} {
		b.draft(fmt.Sprintf("tables/%d-bits-with-replacements", bits), "The table has a fixed size, or none.", "TKZ-REPLACE", "TKZ-TABLE").
			With("table_bits", bits).Canonical(words.Wire(ticks))
	}
	b.draft("tables/three-chunks-of-26-bits", "Each chunk's table is kept in memory.", "TKZ-TABLE", "TKZ-CHUNKS").
		With("table_bits", 26).With("chunk", 1).Canonical(words.Wire(example()))
}

var numberRules = []string{"TKZ-MOVE-RAW", "TKZ-TIME-RAW", "TKZ-NUMBER-RAW", "TKZ-NUMBER-LONG"}

// numbers adds time deltas and price moves of 2^k - 1 and 2^k, between which the coded length changes.
func (b builder) numbers() {
	const note = "A number of one length is split into segments wrongly."
	for _, power := range []int{1, 2, 4, 5, 8, 9, 12, 13, 14, 15, 16, 17, 20, 21, 22, 25, 28, 29, 30, 31, 32, 51} {
		n := int64(1) << power
		add := func(group, rule string, rows ...[3]int64) {
			b.draft(fmt.Sprintf("numbers/%s/2-to-the-%d", group, power), note, rule).Likely(numberRules...).Canonical(words.Wire(quotes(0, rows...)))
		}
		add("time", "TKZ-TIME-DELTA", [3]int64{0, 5, 6}, [3]int64{n - 1, 5, 6}, [3]int64{2*n - 1, 5, 6})
		add("bid", "TKZ-BID-MOVE", [3]int64{0, 5, 6}, [3]int64{1, 5 + n, 6}, [3]int64{2, 4, 6})
		add("ask", "TKZ-ASK-MOVE", [3]int64{0, 5, 6}, [3]int64{1, 5, 6 - n}, [3]int64{2, 5, 7})
		add("spread", "TKZ-SPREAD-MOVE", [3]int64{0, 5, 6}, [3]int64{1, 6, 7 + n}, [3]int64{2, 5, 5})
	}
}

func atTimes(times ...int64) []byte {
	ticks := make([]tick, len(times))
	for i, time := range times {
		ticks[i] = tick{Time: time, Bid: 1.5, Ask: 1.75}
	}
	return words.Wire(ticks)
}

func (b builder) times() {
	for _, e := range edges.OddTimes(start) {
		b.draft("odd-times/"+e.Name, e.Note, "TKZ-TIME-DELTA", "TKZ-TIMES").Likely("TKZ-TIME-RAW").Canonical(atTimes(e.Values...))
	}
	// The model's features of the time of day treat a time before 1970 as an unsigned number.
	for _, first := range []int64{-3_600_000, math.MaxInt64 - 3_600_000} {
		ticks := tkzsample.Market(8, 120)
		for i := range slices.Backward(ticks) {
			ticks[i].Time = first + 3*(ticks[i].Time-ticks[0].Time)
		}
		b.draft("odd-times/clock-from-"+edges.Signed(first), "The features of the clock take the time as signed, or leave out the time step.", "TKZ-MODEL", "TKZ-TIME-DELTA").
			Canonical(words.Wire(ticks))
	}
	b.draft("odd-times/phase-across-1970", "The phase of the clock is taken from a sum that does not wrap at 2^64.", "TKZ-MODEL", "TKZ-TIME-DELTA").
		Canonical(words.Wire([]tick{{Time: -105, Bid: 5, Ask: 6}, {Time: -5, Bid: 5, Ask: 6}, {Time: 95, Bid: 5, Ask: 6}, {Time: 196, Bid: 5, Ask: 6}}))
}

// steps adds cases for a chunk's time step and price step, which are greatest common divisors,
// and for the prices from which levels are counted.
func (b builder) steps() {
	for _, s := range []struct {
		name  string
		times []int64
	}{
		{"seconds", []int64{start, start + 1000, start + 1000, start + 4000}},
		{"seconds-off-the-grid", []int64{start + 7, start + 2007, start + 5007}},
		{"only-the-last-is-finer", []int64{start, start + 6000, start + 12000, start + 12004}},
		{"back-by-whole-steps", []int64{start, start + 3000, start - 6000, start - 3000}},
		{"back-only", []int64{start, start - 30, start - 75}},
		{"beyond-32-bits", []int64{0, 3 << 40, 9 << 40}},
		{"2-to-the-63", []int64{0, math.MinInt64, 0}},
		{"2-to-the-62", []int64{0, math.MinInt64, -1 << 62}},
		{"wrapped-difference", []int64{math.MaxInt64 - 2, math.MinInt64 + 3, math.MinInt64 + 12}},
	} {
		const note = "The time step is taken from the times, from unsigned or unwrapped differences, or from too few."
		b.draft("steps/time/"+s.name, note, "TKZ-TIME-STEP-CHOICE", "TKZ-TIME-DELTA").Canonical(atTimes(s.times...))
	}

	const note = "The price step spans both sides or an escape, or an offset is shared or truncated."
	add := func(name string, ticks []tick) {
		b.draft("steps/price/"+name, note, "TKZ-PRICE-STEP-CHOICE", "TKZ-PRICE", "TKZ-BASE-CHOICE").Canonical(words.Wire(ticks))
	}
	sides := func(digits int, bids, asks [4]int64) (ticks []tick) {
		for i := range bids {
			ticks = append(ticks, quotes(digits, [3]int64{int64(i), bids[i], asks[i]})...)
		}
		return ticks
	}
	quarters := sides(2, [4]int64{450025, 450050, 449975, 450000}, [4]int64{450050, 450050, 450025, 450100})
	add("quarters", quarters)
	add("two-offsets", sides(2, [4]int64{1001, 1011, 991, 1001}, [4]int64{1007, 1027, 1027, 1017}))
	add("negative-bases", sides(2, [4]int64{-1001, -1011, -991, 9}, [4]int64{-7, 13, 3, -17}))
	add("each-side-coarser", sides(0, [4]int64{6, 12, 0, 18}, [4]int64{10, 20, 40, 30}))
	add("only-the-ask-moves", sides(0, [4]int64{7, 7, 7, 7}, [4]int64{10, 20, 40, 30}))
	add("only-the-last-is-finer", sides(0, [4]int64{0, 12, 24, 24}, [4]int64{12, 24, 48, 52}))
	add("beyond-32-bits", sides(0, [4]int64{1, 1 + 3<<40, 1, 1}, [4]int64{2, 2, 2 - 6<<40, 2}))
	add("8e15", sides(0, [4]int64{-maxUnits, maxUnits, -maxUnits, maxUnits}, [4]int64{maxUnits, -maxUnits, -maxUnits, maxUnits}))
	for row := range quarters {
		bid, ask := slices.Clone(quarters), slices.Clone(quarters)
		bid[row].Bid, ask[row].Ask = math.Nextafter(4500.13, 0), math.Inf(1)
		add(fmt.Sprintf("bid-escaped-in-row-%d", row), bid)
		add(fmt.Sprintf("ask-escaped-in-row-%d", row), ask)
	}
	noBid, noAsk := slices.Clone(quarters), slices.Clone(quarters)
	for row := range quarters {
		noBid[row].Bid, noAsk[row].Ask = nan, nan
	}
	add("no-regular-bid", noBid)
	add("no-regular-ask", noAsk)
}
