// Package tkzsample makes the ticks of the TKZ self-test, which are in the
// corpus too. Between them they reach every branch of the model, and depend on
// every one of its constants. They must never change.
package tkzsample

import (
	"math"

	"github.com/tickproof/tickproof/internal/tkzmodel"
)

// TableBits is so small that blocks are replaced all the time, which makes the
// bytes depend on every hash.
const TableBits = 16

// Part is the ticks of one chunk.
type Part struct {
	Name  string
	Ticks []tkzmodel.Tick
}

// Parts returns the self-test's stream.
func Parts() []Part {
	return []Part{
		{"market", Market(1, 900)},
		{"sub-grid", SubGrid(2, 400)},
		{"widths", widths()},
		{"escapes", escapes(5, 108450)},
		{"escapes-at-the-top", escapes(0, tkzmodel.MaxUnits-40)},
		{"escapes-near-zero", escapes(2, 20)},
		{"surprises", surprises()},
		{"greatest-weight", secondVisits(0)},
		{"least-weight", secondVisits(1)},
		{"escapes-a-unit-apart", escapes(2, tkzmodel.MaxUnits-5000)},
		{"even-steps-through-zero", evenSteps()},
		{"shared-check", sharedCheck()},
		{"finest-prices", []tkzmodel.Tick{{Bid: 1e-12, Ask: 1e-13}}},
	}
}

// feed makes ticks from moves.
type feed struct {
	ticks          []tkzmodel.Tick
	time, bid, ask int64
	digits         int
	state          uint64
}

func newFeed(seed uint64, digits int, bid, ask int64) *feed {
	f := &feed{time: 1_767_002_399_000, bid: bid, ask: ask, digits: digits, state: seed}
	f.move(0, 0, 0)
	return f
}

// below returns a number from 0 to n-1.
func (f *feed) below(n int64) int64 {
	f.state = f.state*6364136223846793005 + 1442695040888963407
	return int64(f.state>>11^f.state>>40) % n
}

func (f *feed) pick(options ...int64) int64 { return options[f.below(int64(len(options)))] }

// step returns a move that is not 0, of up to so many bits and mostly of few.
func (f *feed) step(bits int64) int64 {
	return f.pick(-1, 1) * (1 + f.below(1<<f.below(1+f.below(bits+1))))
}

// move adds a tick, and returns it so that the caller can alter it.
func (f *feed) move(delta, bid, ask int64) *tkzmodel.Tick {
	f.time, f.bid, f.ask = f.time+delta, f.bid+bid, f.ask+ask
	f.ticks = append(f.ticks, tkzmodel.Tick{
		Time: f.time, Bid: tkzmodel.Price(f.bid, f.digits), Ask: tkzmodel.Price(f.ask, f.digits),
	})
	return &f.ticks[len(f.ticks)-1]
}

// quote adds a tick of any type, after a pause like those of a polled feed.
func (f *feed) quote(bid, ask int64) {
	delta := f.pick(0, 1, f.below(40), 200+f.below(8), 100*f.below(30), f.below(1<<f.below(23)))
	switch f.below(7) {
	case 0:
		bid, ask = 0, 0
	case 1:
		bid = 0
	case 2:
		ask = 0
	case 3:
		ask = bid
	}
	f.move(delta, bid, ask)
}

// Market returns quotes of every type, whose spread is sometimes negative.
func Market(seed uint64, count int) []tkzmodel.Tick {
	f := newFeed(seed, 5, 108450, 108453)
	for len(f.ticks) < count {
		f.quote(f.step(9), f.step(9)+(f.bid-f.ask)/16)
	}
	return f.ticks
}

// SubGrid returns quotes whose last digit is mostly 5.
func SubGrid(seed uint64, count int) []tkzmodel.Tick {
	f := newFeed(seed, 3, 2650125, 2650385)
	towards := func(units int64) int64 {
		return f.pick(0, 10*f.step(6), 10*f.step(2)) + f.pick(5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 0, f.below(10)) - units%10
	}
	for len(f.ticks) < count {
		if f.below(8) == 0 {
			// Back to 5 first, or a side that stays put would fill the other residues.
			f.move(1, 5-f.bid%10, 5-f.ask%10)
			continue
		}
		f.quote(towards(f.bid), towards(f.ask))
	}
	return f.ticks
}

// widths has numbers of every length in every group, each followed by one that
// differs from it in a single bit.
func widths() []tkzmodel.Tick {
	f := newFeed(3, 0, 1<<40, 1<<40+7)
	for length := range int64(34) {
		n := (1<<length + f.below(1<<length)) >> 1
		for _, m := range []int64{n, n ^ 1<<f.below(max(length-1, 1))} {
			f.move(m, m+1, 0)
			f.move(n, 0, -m-1)
			f.move(f.below(3), -n-1, m-n)
		}
	}
	for _, delta := range []int64{1<<29 - 1, 1 << 29, 1<<29 + 1, -1, 1 << 62, math.MinInt64, -1000} {
		f.move(delta, 0, 0)
		f.move(f.below(1<<28)+1<<28, 1, 1)
		f.move(0, 0, 0)
	}
	// Prefixes that agree in their last 11, 12 or 13 bits.
	for _, high := range []int64{0, 1 << 19, 0, 1 << 20, 0, 1 << 21, 1 << 23, 1 << 24, 1 << 25} {
		f.move(1<<28|high|0x5A5A5, 0, 0)
	}
	// The longest moves that there are.
	f.move(1, tkzmodel.MaxUnits-f.bid, -tkzmodel.MaxUnits-f.ask)
	f.move(1, -2*tkzmodel.MaxUnits, 2*tkzmodel.MaxUnits)
	f.move(1, 1, 0)
	return f.ticks
}

// escapes has irregular prices at all distances from the regular ones.
func escapes(digits int, level int64) []tkzmodel.Tick {
	f := newFeed(uint64(4+digits), digits, level, level+3)
	near := func(units, ulps int64) float64 {
		return math.Float64frombits(math.Float64bits(tkzmodel.Price(units, digits)) + uint64(ulps))
	}
	for i := range 90 {
		f.move(f.below(300), level-f.below(9)-f.bid, level+f.below(9)-f.ask)
		if i%3 != 0 {
			continue
		}
		away := f.pick(0, f.step(6), f.step(12), 1<<20-f.below(2), 1<<20+1, -1<<20-f.below(2), 50)
		for range 2 {
			t := f.move(f.below(300), 0, f.pick(0, 0, 0, 1))
			ulps := f.pick(-1, 1, 1, 15, -16, 16, 17, -17, f.step(40))
			sides := 1 + f.below(3)
			if sides&1 != 0 {
				t.Bid = near(f.bid+away, ulps)
			}
			if sides&2 != 0 {
				t.Ask = near(f.ask+away, ulps)
			}
		}
	}
	for _, special := range []uint64{0x7FF8000000000001, 0x7FF8000000000001, 1 << 63, 1, 0xFFF0000000000000} {
		f.move(1, 0, 0).Bid = math.Float64frombits(special)
	}
	// More digits would make a few of the escapes regular, but none of these.
	for range 10 {
		f.move(1, tkzmodel.MaxUnits-1-f.bid, tkzmodel.MaxUnits-f.ask)
	}
	return f.ticks
}

// surprises has runs that take counters, logits and curves to their ends, each
// broken by the bit that then seems least likely.
func surprises() []tkzmodel.Tick {
	f := newFeed(5, 2, 10130, 10131)
	for _, run := range [][3]int64{{0, 0, 0}, {1, -1, -1}} {
		for i := range 900 {
			f.move(run[0], run[1], run[2])
			if i > 850 && i%12 == 0 {
				f.move(f.below(300), f.step(3), f.step(3))
			}
		}
	}
	return f.ticks
}

// secondVisits leaves each bid twice. The second time it goes to the same
// residue as the first, or with flip 1 to the other of two. Only one context can
// know that, and from a single earlier visit, so that its weight grows to the limit.
func secondVisits(flip int64) []tkzmodel.Tick {
	residues := [2]int64{1, 8}
	f := newFeed(6, 0, 1, 1)
	for range 2100 {
		home, side := f.bid, f.below(2)
		f.move(0, 10+residues[side]-home%10, 0)
		f.move(0, home-f.bid, 0)
		f.move(0, 20+residues[side^flip]-home%10, 0)
	}
	return f.ticks
}

// evenSteps has a price step of 2 and an offset of 1, on both sides of zero.
func evenSteps() []tkzmodel.Tick {
	f := newFeed(7, 1, -21, -19)
	for range 40 {
		f.quote(2*f.step(4), 2*f.step(4))
	}
	return f.ticks
}

// sharedCheck has two raw deltas whose last segments have contexts with hashes
// that differ in the lowest bit alone, so that they share a block.
func sharedCheck() []tkzmodel.Tick {
	f := newFeed(8, 0, 1, 2)
	f.move(1, 0, 0)
	for range 4 {
		f.move(0x20FA000020F93, 0, 0)
		f.move(0x3E1A00003E19C, 0, 0)
	}
	return f.ticks
}
