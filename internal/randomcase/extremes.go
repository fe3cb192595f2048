package randomcase

import (
	"cmp"
	"encoding/binary"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/vectors"
)

// Long returns an input of 2^17 to 2^20 rows, or of as many as the format holds,
// named as [Case] names it. Most of it is one steady run, which is cheap to code.
func Long(f *codec.Format, seed, index uint64) *vectors.Case {
	g := New(f, seed, index)
	rows := min(pick(g.random, 1<<17+1, g.between(1<<17, 1<<19), vectors.MaxRows), cmp.Or(f.MaxRows, vectors.MaxRows))
	if f.Archive != nil { // its model takes a slow port minutes for more
		rows = min(rows, 1<<17)
	}
	if f.Kind == codec.Text { // whose rows are bytes
		rows = vectors.MaxRows
	}
	name := map[codec.Kind]string{
		codec.Floats: "flat-floats", codec.Ints: "steady-ints", codec.Points: "steady-points",
		codec.Quotes: "steady-quotes", codec.Text: "short-lines",
	}[f.Kind]
	values, _ := series.Make(name, 0, rows) // the names are known
	if f.Kind != codec.Text {
		// A late row breaks the pattern, so a port that only continues the pattern fails.
		values[len(values)-f.Kind.RowBytes()*g.between(1, 100)] ^= 1
	}
	c := FromInput(f, values, f.Defaults(values))
	c.Name = caseName(seed, index)
	return c
}

// swing takes one time half an integer's range away and the next one back, so that
// the delta of delta is a marker or the end of a bucket only after it wraps.
func (g *Generator) swing(values []byte) {
	size, rows := g.format.Kind.RowBytes(), g.format.Kind.Rows(values)
	if rows < 3 {
		return
	}
	from := values[size*g.Below(rows-2):]
	time := binary.LittleEndian.Uint64(from)
	width := pick(g.random, 8, 16, 32, 32, 32, 64)
	target := pick(g.random, -1, -1, 0, g.nearPower(pick(g.random, bucketEdges...)))
	binary.LittleEndian.PutUint64(from[size:], time^1<<(width-1))
	binary.LittleEndian.PutUint64(from[2*size:], time+uint64(target))
}
