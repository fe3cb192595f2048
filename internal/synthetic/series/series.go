// Package series makes long inputs from a name and a seed, so that the corpus
// need not store them. The bytes that a name and a seed give must never change.
package series

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/tickproof/tickproof/internal/synthetic/splitmix"
)

// Start is where the times of points begin, in seconds: a multiple of two hours.
const Start = 1_767_002_400

// Step is the distance between the times of the steady series.
const Step = 10

// A generator returns rows in wire form.
type generator func(r *Rand, rows int) []byte

var generators = map[string]generator{
	"noise-bytes":     noiseBytes,
	"futures-text":    futuresText,
	"repeated-text":   repeatedText,
	"distinct-text":   distinctText,
	"long-field-text": oneLongField,
	"distinct-lines":  distinctLines,
	"short-lines":     shortLines,
	"noise-words":     table(noise),
	"flat-floats":     table(flat),
	"flat-ints":       table(lot),
	"walk-floats":     table(walk),
	"second-ints":     table(seconds),
	"size-ints":       table(sizes),
	"steady-ints":     table(steady(Start)),
	"steady-points":   table(steady(Start), flat),
	"steady-quotes":   table(steady(Start*1000), flat, flat),
	"walk-points":     table(seconds, walk),
	"finite-points":   table(seconds, finite),
	"finite-floats":   table(finite),
	"walk-quotes":     walkQuotes,
	"finite-quotes":   table(milliseconds, finite, finite),
	"noise-quotes":    table(noise, noise, noise),
}

// Make returns the named series in wire form.
func Make(name string, seed uint64, rows int) ([]byte, error) {
	generate, ok := generators[name]
	if !ok {
		return nil, fmt.Errorf("unknown series %q", name)
	}
	return generate(NewRand(seed), rows), nil
}

// Rand is the random source of the series, and of the cases that are built around them.
type Rand = splitmix.Rand

// NewRand starts from a seed.
func NewRand(seed uint64) *Rand { return splitmix.New(seed) }

// A column returns a function that gives one word a call.
type column func(r *Rand) func() uint64

func table(columns ...column) generator {
	return func(r *Rand, rows int) []byte {
		var cells []func() uint64
		for _, start := range columns {
			cells = append(cells, start(r))
		}
		out := make([]byte, 0, rows*8*len(cells))
		for range rows {
			for _, next := range cells {
				out = binary.LittleEndian.AppendUint64(out, next())
			}
		}
		return out
	}
}

func noiseBytes(r *Rand, rows int) []byte { return table(noise)(r, (rows+7)/8)[:rows] }

func noise(r *Rand) func() uint64 { return r.Word }

// finite is noise without infinities and NaNs.
func finite(r *Rand) func() uint64 {
	return func() uint64 {
		word := r.Word()
		if word>>52&0x7ff == 0x7ff {
			word ^= 1 << 52
		}
		return word
	}
}

func flat(*Rand) func() uint64 { return func() uint64 { return math.Float64bits(101.3) } }

func lot(*Rand) func() uint64 { return func() uint64 { return 100 } }

// cents stays put on half of the rows, and otherwise moves by one or two.
func cents(r *Rand) func() uint64 {
	level := 10130
	return func() uint64 {
		level = max(1, level+[...]int{0, 0, 0, 0, 1, -1, 2, -2}[r.Below(8)])
		return uint64(level)
	}
}

func walk(r *Rand) func() uint64 {
	next := cents(r)
	return func() uint64 { return math.Float64bits(float64(next()) / 100) }
}

// steady times are Step apart, from Step after start.
func steady(start uint64) column {
	return func(*Rand) func() uint64 {
		now := start
		return func() uint64 {
			now += Step
			return now
		}
	}
}

// seconds go up by one, and now and then by a few.
func seconds(r *Rand) func() uint64 {
	now := uint64(Start)
	return func() uint64 {
		now++
		if r.Below(32) == 0 {
			now += uint64(r.Below(4))
		}
		return now
	}
}

func milliseconds(r *Rand) func() uint64 {
	now := uint64(Start * 1000)
	return func() uint64 {
		now += 1 + uint64(r.Below(400))
		return now
	}
}

func sizes(r *Rand) func() uint64 {
	return func() uint64 { return uint64(100 * (1 + r.Below(5))) }
}

func walkQuotes(r *Rand, rows int) []byte {
	clock, level := milliseconds(r), cents(r)
	out := make([]byte, 0, rows*24)
	for range rows {
		bid := level()
		ask := bid + 1 + uint64(r.Below(3))
		out = binary.LittleEndian.AppendUint64(out, clock())
		out = binary.LittleEndian.AppendUint64(out, math.Float64bits(float64(bid)/100))
		out = binary.LittleEndian.AppendUint64(out, math.Float64bits(float64(ask)/100))
	}
	return out
}
