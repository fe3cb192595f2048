package randomcase

import (
	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/vectors"
)

// Noise returns an input of 1,000 to 4,096 rows whose times rise evenly and whose other numbers are random bits.
// Its stream outgrows a buffer that was sized for data that shrinks. A format of text gets an ordinary [Case].
func Noise(f *codec.Format, seed, index uint64) *vectors.Case {
	schema := f.Schema
	if schema.IsText() {
		return Case(f, seed, index)
	}
	g := New(f, seed, index)
	rows := pick(g.random, 1000, 1024, g.between(1000, 4096))
	values := g.steady(rows)
	for i, column := range schema.Columns() {
		t := column.Type
		if column.Takes(codec.RoleTime) || t.Bits == 0 {
			continue
		}
		for row := range rows {
			if word := t.Wrap(g.Word()); t.Valid == nil || t.Valid(word) {
				schema.SetWord(values, row, i, word)
			}
		}
	}
	c := FromInput(f, values, f.Defaults(values))
	c.Name = caseName(seed, index)
	return c
}
