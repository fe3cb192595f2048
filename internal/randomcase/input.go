package randomcase

import (
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
)

// Input returns values in wire form and parameters for the encoder. Now and then
// they are just outside what the format can hold.
func (g *Generator) Input() ([]byte, codec.Params) {
	p := g.useColumns(g.params())
	block, _ := p.Int(codec.ParamBlock, 0)
	s := shape{rows: g.rows(block), block: int(min(block, MaxRows))}
	schema := g.format.Schema
	if schema.IsText() {
		return g.text(s.rows), p
	}
	columns, bid, ask := schema.Columns(), schema.Find(codec.RoleBid), schema.Find(codec.RoleAsk)
	if schema.SameRows(codec.FloatSchema) && g.oneIn(10) {
		return schema.Join(g.quietWalk()), g.format.WithColumns(nil)
	}
	drawn := make([][]uint64, len(columns))
	// Bid and ask move together, so they are drawn together.
	paired := bid >= 0 && ask >= 0 && columns[bid].Type == codec.Float64 && columns[ask].Type == codec.Float64
	if paired {
		drawn[bid], drawn[ask] = g.quotes(s)
	}
	for i, column := range columns {
		if !paired || i != bid && i != ask {
			drawn[i] = column.Type.Draw(columnRandom{g, s, column})
		}
	}
	if time := schema.Find(codec.RoleTime); time >= 0 {
		p = g.withStart(p, drawn[time])
	}
	return g.withNulls(schema.Join(drawn...)), p
}

// useColumns makes the columns in p those of all further draws, if the format is a table.
func (g *Generator) useColumns(p codec.Params) codec.Params {
	g.format, _ = g.format.For(p) // the samples and hints are well formed
	return g.format.WithColumns(p)
}

// columnRandom is the [codec.Random] for one column.
type columnRandom struct {
	*Generator
	shape
	column codec.Column
}

func (c columnRandom) Rows() int          { return c.shape.rows }
func (c columnRandom) Times() []uint64    { return c.times(c.shape) }
func (c columnRandom) Floats() []uint64   { return c.floats(c.shape) }
func (c columnRandom) Floats32() []uint64 { return c.floats32(c.shape) }

// Integers gives sizes to a column of sizes and times to any other, but one time in four the opposite.
func (c columnRandom) Integers() (column []uint64) {
	if sizes := c.column.Role == codec.RoleSize; sizes != c.oneIn(4) {
		column = c.sizes(c.shape)
	} else {
		column = c.Times()
	}
	t, offset := c.column.Type, uint64(0)
	if t.Bits < 64 && len(column) > 0 && c.oneIn(2) { // put one row where the type, or its other signedness, wraps
		offset = pick(c.random, 0, uint64(1)<<(t.Bits-1)) - c.bits(1) - pick(c.random, column...)
	}
	for row := range column {
		column[row] = t.Wrap(column[row] + offset)
	}
	return column
}

// withNulls makes runs of cells null in each nullable column. The runs and the stretches between
// them are about as long as a bit, a byte or a word of a bitmap, or as the whole column.
func (g *Generator) withNulls(values []byte) []byte {
	schema := g.format.Schema
	rows := schema.Rows(values)
	for i, column := range schema.Columns() {
		if !column.Nullable {
			continue
		}
		longest := map[bool]int{true: pick(g.random, 1, 2, 9, 65, 4*rows+1), false: pick(g.random, 1, 2, 9, 65, 4*rows+1)}
		for row, null := 0, g.oneIn(2); row < rows; null = !null {
			run := pick(g.random, g.between(1, longest[null]), max(1, longest[null]-g.Below(3)))
			for end := min(rows, row+run); row < end; row++ {
				if null {
					schema.SetNull(values, row, i)
				}
			}
		}
	}
	return values
}

// withRun repeats one row, or one step in time, about 128 or 256 times, where a small counter overflows.
func (g *Generator) withRun(values []byte) []byte {
	schema := g.format.Schema
	if len(values) == 0 {
		return values
	}
	size, row := schema.RowBytes(), g.Below(schema.Rows(values))
	run := slices.Repeat(values[row*size:][:size], pick(g.random, 128, 256, 256, 300)+g.between(-1, 2))
	if time := schema.Find(codec.RoleTime); time >= 0 && g.oneIn(3) {
		for i := 1; i < schema.Rows(run); i++ {
			schema.SetWord(run, i, time, schema.Word(run, i-1, time)+60)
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
	case draw < 998 || g.format.Schema.Has(codec.RoleBid):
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

// segments builds a series from a few stretches of different patterns, which often
// meet at a block's edge, so that state is carried from one pattern into the next.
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

func last(series []uint64, fallback uint64) uint64 {
	if len(series) == 0 {
		return fallback
	}
	return series[len(series)-1]
}
