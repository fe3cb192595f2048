package randomcase

import (
	"cmp"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/vectors"
)

// Long returns an input of 2^17 to 2^20 rows, or of as many as the format holds,
// named as [Case] names it. Most of it is one steady run, which is cheap to code.
func Long(f *codec.Format, seed, index uint64) *vectors.Case {
	g := New(f, seed, index)
	rows := min(pick(g.random, 1<<17+1, g.between(1<<17, 1<<19), vectors.MaxRows), cmp.Or(f.MaxRows, vectors.MaxRows))
	if f.SlowToCode { // a slow port would take minutes for more
		rows = min(rows, 1<<17)
	}
	var values []byte
	if f.Schema.IsText() {
		values, _ = series.Make("short-lines", 0, vectors.MaxRows) // the name is known; a row of text is a byte
	} else {
		values = g.steady(rows)
	}
	c := FromInput(f, values, f.Defaults(values))
	c.Name = caseName(seed, index)
	return c
}

// steady returns rows whose times rise evenly, and whose other cells hold the simplest value of their type.
func (g *Generator) steady(rows int) []byte {
	schema := g.format.Schema
	values, late := make([]byte, rows*schema.RowBytes()), rows-g.between(1, 100)
	for i, column := range schema.Columns() {
		word, step := column.Type.Simpler(0, 0)[0], uint64(0)
		if column.Takes(codec.RoleTime) {
			word, step = series.Start, series.Step
		}
		for row := range rows {
			schema.SetWord(values, row, i, word+uint64(row+1)*step)
		}
	}
	// A late row breaks the pattern, so a port that only continues the pattern fails.
	if word, valid := schema.Word(values, late, 0)^1, schema.Columns()[0].Type.Valid; valid == nil || valid(word) {
		schema.SetWord(values, late, 0, word)
	}
	return values
}

// swing moves one time by half an integer's range and the next one back, so that
// the delta of delta is a marker or the end of a bucket only after it wraps.
func (g *Generator) swing(values []byte) {
	schema := g.format.Schema
	column, rows := schema.Find(codec.RoleTime), schema.Rows(values)
	if column < 0 || rows < 3 {
		return
	}
	row := g.Below(rows - 2)
	time := schema.Word(values, row, column)
	width := pick(g.random, 8, 16, 32, 32, 32, 64)
	target := pick(g.random, -1, -1, 0, g.nearPower(pick(g.random, bucketEdges...)))
	schema.SetWord(values, row+1, column, time^1<<(width-1))
	schema.SetWord(values, row+2, column, time+uint64(target))
}
