package tkz_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec/tkz"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func sameTicks(a, b []tkz.Tick) bool {
	return slices.EqualFunc(a, b, func(a, b tkz.Tick) bool {
		return a.Time == b.Time && math.Float64bits(a.Bid) == math.Float64bits(b.Bid) && math.Float64bits(a.Ask) == math.Float64bits(b.Ask)
	})
}

func encode(tb testing.TB, ticks []tkz.Tick, options tkz.Options) []byte {
	tb.Helper()
	archive, err := tkz.Encode(nil, ticks, options)
	must(tb, err)
	return archive
}

// walk returns quotes like a currency pair's, at times that only go up.
func walk(seed uint64, count int) []tkz.Tick {
	random := rand.New(rand.NewPCG(seed, 0))
	ticks := make([]tkz.Tick, count)
	now, bid := int64(1767002400000), 108450
	for i := range ticks {
		now += 1 + random.Int64N(1<<random.IntN(11))
		bid += random.IntN(5) - 2
		ticks[i] = tkz.Tick{Time: now, Bid: float64(bid) / 1e5, Ask: float64(bid+1+random.IntN(3)) / 1e5}
	}
	return ticks
}
