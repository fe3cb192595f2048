// Package edges holds the inputs that codecs tend to get wrong, such as NaNs, the ends of integer
// types and runs that just fill a block. Each is called an edge. They belong to no format:
// the formats with known bytes and the any- formats share them.
package edges

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// Edge is an input that is meant to catch one fault.
type Edge[T any] struct {
	Family, Name, Note string
	// Rule is the rule that it tests in the Gorilla and tickpack formats, AnyRule in the any- formats.
	Rule, AnyRule string
	Values        []T
}

// Floats are held as their bits.
type Floats = Edge[uint64]

const (
	sign = 1 << 63
	// FullMask is the XOR of two floats that differ in their first and last bits.
	FullMask = sign | 1
)

// Bits returns the bits of each value.
func Bits(values ...float64) []uint64 {
	words := make([]uint64, len(values))
	for i, v := range values {
		words[i] = math.Float64bits(v)
	}
	return words
}

// Repeat returns count copies of value.
func Repeat[T any](value T, count int) []T { return slices.Repeat([]T{value}, count) }

// Chain builds a series of floats, each from its XOR with the one before.
type Chain struct {
	Values []uint64
	random *series.Rand
}

// NewChain starts with one value.
func NewChain(first, seed uint64) *Chain { return &Chain{[]uint64{first}, series.NewRand(seed)} }

// XOR adds a value for each mask.
func (c *Chain) XOR(masks ...uint64) *Chain {
	for _, mask := range masks {
		c.Values = append(c.Values, c.Values[len(c.Values)-1]^mask)
	}
	return c
}

// Repeat adds the last value count more times.
func (c *Chain) Repeat(count int) *Chain { return c.XOR(make([]uint64, count)...) }

// Window adds a finite value whose XOR has exactly that many leading zeros and that length.
func (c *Chain) Window(lead, length int) *Chain {
	const exponent = 0x7ff << 52
	top, bottom := uint64(sign)>>lead, uint64(1)<<(64-lead-length)
	for {
		mask := top | bottom | c.random.Word()&(top-bottom)
		if (c.Values[len(c.Values)-1]^mask)&exponent != exponent {
			return c.XOR(mask)
		}
	}
}

// Special is a float that codecs tend to mistake for a marker or for another value.
type Special struct {
	Name          string
	Bits          uint64
	Rule, AnyRule string
}

// Specials returns every special float.
func Specials() []Special {
	nan := func(name string, bits uint64) Special { return Special{name, bits, "FLOAT-NAN", "ANY-NAN"} }
	extreme := func(name string, bits uint64) Special {
		return Special{name, bits, "FLOAT-EXTREME", "ANY-EXTREME-FLOAT"}
	}
	return []Special{
		nan("nan", 0x7ff8000000000000),
		nan("nan-negative", 0xfff8000000000000),
		nan("nan-payload-1", 0x7ff8000000000001),
		nan("nan-payload-wide", 0x7ffdeadbeef12345),
		nan("nan-signalling", 0x7ff0000000000001),
		nan("nan-signalling-negative", 0xfff4000000000000),
		nan("nan-stale-marker", 0x7ff0000000000002),
		nan("nan-all-ones", math.MaxUint64),
		nan("nan-largest", math.MaxInt64),
		{"zero", 0, "FLOAT-ZERO", "ANY-NEGATIVE-ZERO"},
		{"negative-zero", sign, "FLOAT-NEGATIVE-ZERO", "ANY-NEGATIVE-ZERO"},
		extreme("infinity", 0x7ff0000000000000),
		extreme("negative-infinity", 0xfff0000000000000),
		extreme("largest", 0x7fefffffffffffff),
		extreme("negative-largest", 0xffefffffffffffff),
		extreme("least-denormal", 1),
		extreme("negative-denormal", sign|1),
		extreme("largest-denormal", 0x000fffffffffffff),
	}
}

// SpecialNote is the note of a case with a special float.
const SpecialNote = "A legal value is taken for a marker, compared as a number, or changed on its way through a float register."

// Prices are ordinary values to put around an edge.
func Prices() []uint64 {
	return Bits(101.30, 101.31, 101.31, 101.29, 101.30, 101.32, 101.32, 101.33)
}

// amongOthers puts the value alone, first, in the middle and last.
func (s Special) amongOthers(prices []uint64) (all []Floats) {
	add := func(place string, parts ...[]uint64) {
		values := slices.Concat(parts...)
		all = append(all, Floats{"special-floats", s.Name + "/" + place, SpecialNote, s.Rule, s.AnyRule, values})
	}
	one := []uint64{s.Bits}
	add("alone", one)
	add("repeated", Repeat(s.Bits, 5))
	add("first", one, prices)
	add("second", prices[:1], one, prices)
	add("middle", prices, one, one, prices, one, prices[:2])
	add("last", prices, one)
	return all
}

// SpecialFloats puts each special float alone and among others.
func SpecialFloats() (all []Floats) {
	for _, s := range Specials() {
		all = append(all, s.amongOthers(Prices())...)
	}
	const nan, note = 0x7ff8000000000000, "Values that are equal, or both NaN, as numbers but differ as bits."
	return append(all,
		Floats{"special-floats", "zeros-of-both-signs", note, "FLOAT-NEGATIVE-ZERO", "ANY-NEGATIVE-ZERO", []uint64{0, sign, sign, 0, 0, sign}},
		Floats{"special-floats", "negative-zero-in-a-walk-through-zero", note, "FLOAT-NEGATIVE-ZERO", "ANY-NEGATIVE-ZERO",
			slices.Concat(Bits(0.02, 0.01, 0, -0.01), []uint64{sign}, Bits(0.01, 0, 0.02))},
		Floats{"special-floats", "nans-of-many-payloads", note, "FLOAT-NAN", "ANY-NAN", []uint64{nan, nan + 1, nan + 1, nan | sign, nan ^ 3<<50, nan}},
	)
}

const (
	nearNote = "32 or more leading zeros overflow the 5-bit field, or the length is taken before the cap."
	farNote  = "A length of 64 is written as 0 and read as 0, or a shift by 64 does nothing."
)

func windowEdge(family, name, note string, lead, length int, values []uint64) Floats {
	switch {
	case lead > 31:
		return Floats{family, name, nearNote, "XOR-LEAD-CLAMP", "ANY-NEAR-FLOATS", values}
	case length == 64:
		return Floats{family, name, farNote, "XOR-LENGTH-64", "ANY-FAR-FLOATS", values}
	}
	return Floats{family, name, note, "XOR-NEW-WINDOW", "ANY-ROUND-TRIP", values}
}

// Windows returns XORs of every number of leading zeros and every length, from base on.
func Windows(base uint64) []Floats {
	const note = "One number of leading zeros, length or bit position is written or read wrongly."
	all := []Floats{
		windowEdge("windows", "2097152-then-2097153", "", 32, 1, Bits(2097152, 2097153, 2097153, 2097152)),
		windowEdge("windows", "one-then-far-from-one", "", 0, 64, []uint64{0x3ff0000000000000, 0xbff0000000000001, 0x3ff0000000000000}),
		windowEdge("windows", "every-bit-flips", "", 0, 64, NewChain(base, 0).XOR(math.MaxUint64, math.MaxUint64, 0).Values),
	}
	for n := range 64 {
		seed := uint64(n)
		bit := NewChain(base, seed).XOR(1<<n, 1<<n, 0)
		all = append(all, windowEdge("windows", fmt.Sprintf("bit-%d", n), note, 63-n, 1, bit.Values))

		length := n + 1
		lead := min(12, 64-length)
		one := NewChain(base, seed).Window(lead, length).Window(lead, length).Repeat(1)
		all = append(all, windowEdge("windows", fmt.Sprintf("length-%d", length), note, lead, length, one.Values))
	}
	return all
}

// EveryWindow returns, for each number of leading zeros, a window of each length, opened and reused.
func EveryWindow(base uint64) (all []Floats) {
	for lead := range 64 {
		chain := NewChain(base, uint64(lead))
		for length := 1; length <= 64-lead; length++ {
			chain.Window(lead, length).Window(lead, length)
		}
		name := fmt.Sprintf("lead-%d-every-length", lead)
		all = append(all, windowEdge("windows", name, "One pair of leading zeros and length is written or read wrongly.", lead, 0, chain.Values))
	}
	return all
}

// Fits returns a window and then an XOR on either side of each of its ends.
func Fits(base uint64) (all []Floats) {
	add := func(name, rule string, chain *Chain) {
		const note = "The test of whether an XOR fits the window is off by one, or the window changes when it should not."
		all = append(all, Floats{"window-fit", name, note, rule, "ANY-ROUND-TRIP", chain.Values})
	}
	for _, w := range [][2]int{{1, 62}, {12, 20}, {20, 3}, {30, 33}, {31, 16}} {
		lead, length := w[0], w[1]
		then := func(name, rule string, moreLead, moreTrail int) {
			chain := NewChain(base, 1).Window(lead, length).Window(lead+moreLead, length-moreLead-moreTrail)
			add(fmt.Sprintf("lead-%d-length-%d/%s", lead, length, name), rule, chain.Window(lead, length).Repeat(1))
		}
		then("same", "XOR-WINDOW-REUSE", 0, 0)
		then("one-more-leading-zero", "XOR-WINDOW-REUSE", 1, 0)
		then("one-more-trailing-zero", "XOR-WINDOW-REUSE", 0, 1)
		then("only-its-top-bit", "XOR-WINDOW-REUSE", 0, length-1)
		then("only-its-bottom-bit", "XOR-WINDOW-REUSE", length-1, 0)
		then("one-leading-zero-fewer", "XOR-WINDOW-FIT", -1, 0)
		then("one-trailing-zero-fewer", "XOR-WINDOW-FIT", 0, -1)
		then("shifted-up", "XOR-WINDOW-FIT", -1, 1)
		then("shifted-down", "XOR-WINDOW-FIT", 1, -1)
	}
	chain := func() *Chain { return NewChain(base, 2) }
	add("kept-over-repeats", "XOR-WINDOW-KEPT", chain().Window(14, 9).Repeat(3).Window(14, 9).Repeat(70).Window(15, 2))
	add("capped-window-holds-lead-31", "XOR-LEAD-CLAMP", chain().Window(40, 10).Window(31, 19).Window(35, 4))
	add("capped-window-lacks-lead-30", "XOR-LEAD-CLAMP", chain().Window(40, 10).Window(30, 20).Window(40, 10))
	add("capped-window-lacks-a-lower-bit", "XOR-LEAD-CLAMP", chain().Window(40, 10).Window(50, 1).Window(63, 1).Window(31, 1))
	add("whole-word-holds-everything", "XOR-WINDOW-64", chain().XOR(FullMask, 1, sign, 1<<31, 1<<32, 0, FullMask))
	add("narrower-window-replaces-a-wide-one", "XOR-WINDOW-FIT", chain().Window(2, 40).Window(30, 20).Window(10, 5).Window(30, 20))
	add("wasteful-reuse-goes-on", "XOR-WINDOW-REUSE", chain().Window(1, 60).XOR(Repeat[uint64](1<<40, 120)...))
	return all
}

// Sweep is an edge that is tried at every bit alignment.
type Sweep struct {
	Name, Note    string
	Rule, AnyRule string
	// Add puts the edge, and whatever follows it, after a lead-in.
	Add func(*Chain)
}

// Sweeps returns the edges to try at every alignment. The lead-in may use [Nudge].
func Sweeps() []Sweep {
	const note = "A field is lost only where it straddles a byte or a word in one way."
	return []Sweep{
		{"length-64", note, "XOR-LENGTH-64", "ANY-FAR-FLOATS", func(c *Chain) { c.Window(0, 64).Window(0, 64).Repeat(1).Window(9, 9) }},
		{"length-64-last", note, "XOR-LENGTH-64", "ANY-FAR-FLOATS", func(c *Chain) { c.Window(0, 64) }},
		{"lead-32", note, "XOR-LEAD-CLAMP", "ANY-NEAR-FLOATS", func(c *Chain) { c.Window(32, 1).Window(32, 1).Window(63, 1).Window(33, 31).Repeat(1) }},
	}
}

// Nudge returns the XOR of one or two bits that makes a lead-in's length odd or even.
func Nudge(wider bool) uint64 {
	if wider {
		return 3 << 40
	}
	return 1 << 40
}

// Counts are numbers of rows around the ends of counters, blocks and buffers.
func Counts() []int {
	counts := []int{
		63, 64, 65, 119, 120, 121, 127, 128, 129, 255, 256, 257, 511, 512, 513, 1000, 1023, 1024, 1025, 1026,
		2047, 2048, 2049, 3072, 4096, 4097, 8193, 16383, 16384, 32768, 65535, 65536, 70000,
	}
	for n := range 41 {
		counts = append(counts, n)
	}
	slices.Sort(counts)
	return counts
}

// LoopNote is the note of a case that keeps its edge away from both ends of the stream.
const LoopNote = "A fast loop gets wrong what the careful code near the end of the stream gets right."

// TailRows is how many rows of 40 bits keep an edge out of a stream's last bytes. Those
// rows are ordinary, so that a failure is still blamed on the right rule.
const TailRows = 12

// AmongOthers puts repeats before values and long rows after them.
func AmongOthers(values []uint64) []uint64 {
	tail := NewChain(values[len(values)-1], 1)
	for range TailRows {
		tail.Window(12, 40)
	}
	return slices.Concat(Repeat(values[0], 3), values, tail.Values[1:])
}
