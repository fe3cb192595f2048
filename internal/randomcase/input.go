package randomcase

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/words"
)

// Input returns values in wire form and parameters for the encoder. Now and then
// they are just outside what the format can hold.
func (g *Generator) Input() ([]byte, codec.Params) {
	p := g.params()
	block, _ := p.Int(codec.ParamBlock, 0)
	s := shape{rows: g.rows(block), block: int(min(block, MaxRows))}
	switch g.format.Kind {
	case codec.Text:
		return g.text(s.rows), p
	case codec.Floats:
		if g.oneIn(10) {
			return interleave(g.quietWalk()), nil
		}
		return interleave(g.floats(s)), p
	case codec.Ints:
		// Each sort of integers also gets some of the other's inputs.
		if sizes := g.format.Column == codec.ColumnSize; sizes != g.oneIn(4) {
			return interleave(g.sizes(s)), p
		}
		return interleave(g.times(s)), p
	case codec.Points:
		times := g.times(s)
		return interleave(times, g.floats(s)), g.withStart(p, times)
	}
	bids, asks := g.quotes(s)
	return interleave(g.times(s), bids, asks), p
}

// withRun repeats one row, or one step in time, about as often as a small counter holds.
func (g *Generator) withRun(values []byte) []byte {
	kind := g.format.Kind
	if len(values) == 0 {
		return values
	}
	size, row := kind.RowBytes(), g.Below(kind.Rows(values))
	run := slices.Repeat(values[row*size:][:size], pick(g.random, 128, 256, 256, 300)+g.between(-1, 2))
	if g.format.HasTimes() && g.oneIn(3) {
		for at := size; at < len(run); at += size {
			binary.LittleEndian.PutUint64(run[at:], binary.LittleEndian.Uint64(run[at-size:])+60)
		}
	}
	return slices.Concat(values[:row*size], run, values[(row+1)*size:])
}

// shape is the length of a series, and of its blocks if they are known.
type shape struct{ rows, block int }

func (g *Generator) params() codec.Params {
	var p codec.Params
	for _, param := range g.format.Params {
		if n := len(param.Samples); param.Op == codec.Encode && n > 0 && !g.oneIn(5) {
			if p == nil {
				p = codec.Params{}
			}
			// Sizes are listed from the smallest, and small blocks have the most boundaries.
			p[param.Name] = param.Samples[min(g.Below(n), g.Below(n))]
		}
	}
	return p
}

func (g *Generator) rows(block int64) int {
	switch draw := g.Below(1000); {
	case draw < 40:
		return g.Below(3)
	case draw < 600:
		return g.between(2, 10)
	case draw < 900:
		return g.between(8, 32)
	case draw < 960 && block > 0 && block <= 128:
		return int(block)*g.between(1, 2) + g.between(-1, 1)
	case draw < 990:
		return g.between(33, 100)
	// A modelling codec in a slow language takes milliseconds for each noisy quote.
	case draw < 998 || g.format.Kind == codec.Quotes:
		return pick(g.random, 128, 256, 300) + g.between(-1, 1)
	}
	return 1024 + g.between(-1, 2)
}

func (g *Generator) withStart(p codec.Params, times []uint64) codec.Params {
	if !g.format.Takes(codec.Encode, codec.ParamStart) || g.format.KnownBytes() && g.oneIn(4) {
		return p
	}
	if len(times) == 0 {
		return p.With(codec.ParamStart, g.firstTime(true))
	}
	first := int64(times[0])
	gap := pick(g.random, 0, 1, 62, 7199, 8191, 8192, 16382, 16383, int64(g.bits(14)), int64(g.bits(6)))
	if first >= 0 && !g.oneIn(8) {
		gap = min(gap, first)
	}
	if g.oneIn(32) {
		gap = pick(g.random, -1, 16384, 16385, math.MaxUint32+1, int64(g.Word()))
	}
	return p.With(codec.ParamStart, first-gap)
}

// segments builds a series from a few stretches of different sorts, which often
// meet at a block's edge, so that state is carried from one sort into the next.
func (g *Generator) segments(s shape, extend func(series []uint64, rows int) []uint64) []uint64 {
	series := make([]uint64, 0, s.rows)
	for len(series) < s.rows {
		rows := s.rows - len(series)
		switch draw := g.Below(3); {
		case draw == 0:
			rows = g.between(1, rows)
		case draw == 1 && s.block > 0:
			rows = min(rows, s.block-len(series)%s.block)
		}
		series = extend(series, rows)
	}
	return series
}

func interleave(columns ...[]uint64) []byte {
	rows := make([]uint64, 0, len(columns)*len(columns[0]))
	for row := range columns[0] {
		for _, column := range columns {
			rows = append(rows, column[row])
		}
	}
	return words.Wire(rows)
}

func last(series []uint64, fallback uint64) uint64 {
	if len(series) == 0 {
		return fallback
	}
	return series[len(series)-1]
}
