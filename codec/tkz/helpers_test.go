package tkz_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec/codecerr"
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

func indexOf(tb testing.TB, archive []byte) *tkz.Index {
	tb.Helper()
	index, err := tkz.ReadIndex(bytes.NewReader(archive), int64(len(archive)))
	must(tb, err)
	return index
}

// readAll returns a reader's ticks, and the error that ended them unless it is io.EOF.
func readAll(r *tkz.Reader) (ticks []tkz.Tick, err error) {
	buf := make([]tkz.Tick, 97)
	for {
		n, err := r.Read(buf)
		if ticks = append(ticks, buf[:n]...); err == io.EOF {
			return ticks, nil
		} else if err != nil {
			return ticks, err
		}
	}
}

func stream(archive []byte, limit int) ([]tkz.Tick, error) {
	r, err := tkz.NewReader(bytes.NewReader(archive), limit)
	if err != nil {
		return nil, err
	}
	return readAll(r)
}

// wantError checks an error, and returns the byte that it points at.
func wantError(tb testing.TB, err, kind error, rule string) int64 {
	tb.Helper()
	e, ok := errors.AsType[*codecerr.Error](err)
	if !ok || !errors.Is(err, kind) || e.Rule != rule {
		tb.Fatalf("got the error %v, want %v by %s", err, kind, rule)
	}
	return e.Bit / 8
}

// patched returns a copy of an archive with some bytes replaced.
func patched(archive []byte, at int64, with ...byte) []byte {
	out := slices.Clone(archive)
	copy(out[at:], with)
	return out
}
