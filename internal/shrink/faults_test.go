package shrink_test

import (
	"bytes"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/vectors"
)

type trigger func(f *codec.Format, c *vectors.Case) bool

// A fault is planted by saying which cases it would fail.
type fault struct {
	name, format string
	kind         vectors.Kind
	triggered    trigger
	// within is the number of cases that find it, and rows the most that are left of one.
	within uint64
	rows   int
}

var faults = []fault{
	{"length 64 at one alignment in 8", "gorilla-xor", vectors.Canonical, aligned("XOR-LENGTH-64", 8, 3), 2000, 5},
	{"length 64 at one alignment in 64", "gorilla-xor", vectors.Canonical, aligned("XOR-LENGTH-64", 64, 41), 9000, 8},
	{"clamp at one alignment", "gorilla", vectors.Canonical, aligned("XOR-LEAD-CLAMP", 8, 5), 2000, 5},
	{"escape at one alignment", "gorilla-prometheus", vectors.Valid, aligned("PROM-BUCKET-64", 8, 7), 2000, 5},
	{"wide mantissa at one alignment", "tickpack-price", vectors.Canonical, aligned("PRICE-MANTISSA-BEYOND-32", 8, 1), 2000, 6},
	{"tie of packed steps and flags", "tickpack-price", vectors.Canonical, modeTie("packed"), 2000, 6},
	// No fewer than 13 rows make this tie.
	{"tie of flags and runs", "tickpack-price", vectors.Canonical, modeTie("zero-flag"), 5000, 16},
	{"path tie", "tickpack-price", vectors.Canonical, exercising("PRICE-GRID-TIE"), 5000, 6},
	{"window carried over a grid block", "tickpack-price", vectors.Canonical, exercising("PRICE-GRID-WINDOW"), 2000, 8},
	{"value carried over a grid block", "tickpack-price", vectors.Valid, exercising("PRICE-GRID-LAST-VALUE"), 2000, 6},
	{"loose window", "gorilla-tsz", vectors.Valid, exercising("XOR-WINDOW-LOOSE"), 2000, 3},
	{"zero step as a move, in a loose block", "tickpack-price", vectors.Valid, exercising("PRICE-ZERO-MOVE", "PRICE-SIZED-LOOSE"), 2000, 4},
	{"long varint", "tickpack-size", vectors.Valid, exercising("VARINT-LONG-SPELLING"), 2000, 1},
	{"trailing bytes", "tickpack-time", vectors.Valid, exercising("STREAM-TRAILING"), 2000, 1},
	{"window past the word", "gorilla", vectors.Reject, exercising("XOR-WINDOW-RANGE"), 2000, 2},
	{"run past the block", "tickpack-price", vectors.Reject, exercising("PRICE-RUN-PAST-END"), 5000, 3},
	{"cut in the last value", "gorilla-prometheus", vectors.Reject, cutIn("XOR bits"), 2000, 2},
	{"first delta too wide", "gorilla-tsz", vectors.Refuse, always, 2000, 3},
	{"kept line", "tickpack-csv", vectors.Canonical, holding("007,"), 2000, 1},
	{"any stream of text", "tickpack-csv", vectors.Valid, holding("ESZ8"), 200, 1},
	{"any bad text", "tickpack-csv", vectors.Reject, always, 200, 1},
	{"empty chunk", "tkz", vectors.Valid, exercising("TKZ-EMPTY-CHUNK"), 200, 1},
	{"checksum not checked", "tkz", vectors.Reject, exercising("TKZ-CHECKSUM-MISMATCH"), 2000, 1},
	{"minus zero", "any-quotes", vectors.RoundTrip, holding("\x00\x00\x00\x00\x00\x00\x00\x80"), 2000, 1},
	{"delta of delta cut to 32 bits", "any-points", vectors.RoundTrip, wideDeltaOfDelta, 2000, 3},
	{"lone carriage return", "any-csv", vectors.RoundTrip, holding("\r\r"), 2000, 1},
}

func always(*codec.Format, *vectors.Case) bool { return true }

func exercising(rules ...string) trigger {
	return func(f *codec.Format, c *vectors.Case) bool {
		seen := f.Read(c.Stream, c.Params, plain.Options{}).Rules
		return !slices.ContainsFunc(rules, func(rule string) bool { return !slices.Contains(seen, rule) })
	}
}

// aligned needs a wide field under rule to start at one bit of a word.
func aligned(rule string, word, bit int64) trigger {
	return func(f *codec.Format, c *vectors.Case) bool {
		if !exercising(rule)(f, c) {
			return false
		}
		_, fields := f.Fields(c.Stream, c.Params, 0)
		return slices.ContainsFunc(fields, func(field plain.Field) bool {
			return (field.Rule == rule || slices.Contains(field.Also, rule)) && field.Width > 8 && field.Bit%word == bit
		})
	}
}

// modeTie needs a mode to win a tie in a block whose steps take bits.
func modeTie(mode string) trigger {
	return func(f *codec.Format, c *vectors.Case) bool {
		if !exercising("PRICE-MODE-TIE")(f, c) {
			return false
		}
		_, fields := f.Fields(c.Stream, c.Params, 0)
		for i, field := range fields {
			if field.Choice == "PRICE-MODE-TIE" && field.Value == mode && fields[i-1].Value != "0" {
				return true
			}
		}
		return false
	}
}

func cutIn(name string) trigger {
	return func(f *codec.Format, c *vectors.Case) bool {
		_, fields := f.Fields(c.Stream, c.Params, 0)
		return c.Cut && fields[len(fields)-1].Name == name
	}
}

func holding(text string) trigger {
	return func(_ *codec.Format, c *vectors.Case) bool { return bytes.Contains(c.Values, []byte(text)) }
}

func wideDeltaOfDelta(f *codec.Format, c *vectors.Case) bool {
	for row := 2; row < f.Schema.Rows(c.Values); row++ {
		time := func(back int) int64 { return int64(f.Schema.Word(c.Values, row-back, 0)) }
		if change := time(0) - 2*time(1) + time(2); change > math.MaxInt32 || change < math.MinInt32 {
			return true
		}
	}
	return false
}
