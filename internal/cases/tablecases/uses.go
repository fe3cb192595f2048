package tablecases

import (
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// uses adds the inputs for appending, reading in parts and reuse. Those are dear to judge, so a
// long input has its feature in all the columns that can have it.
func (t *table) uses() {
	for _, turn := range t.turns(func(codec.Column) bool { return true }) {
		for _, e := range edges.ShortForUses(t.Columns()[turn[0]].Type) {
			values := t.rows(steady, len(e.Values))
			for _, column := range turn {
				t.setColumn(values, column, e.Values)
			}
			t.add(e.Family, t.label(turn)+"/"+e.Name, e.Note, e.AnyRule, values)
		}
	}

	start := len(t.inputs)
	for i, column := range t.Columns() {
		for _, e := range edges.LongForUses(column.Type, firstTime+int64(i)) {
			if len(e.Values)*t.RowBytes() > pastCounterBytes {
				continue
			}
			at := slices.IndexFunc(t.inputs[start:], func(in Input) bool { return in.Name == e.Name })
			if at < 0 {
				at = len(t.inputs) - start
				t.add(e.Family, e.Name, e.Note, e.AnyRule, t.rows(steady, len(e.Values)))
			}
			t.setColumn(t.inputs[start+at].Values, i, e.Values)
		}
	}

	nullable := t.nullable()
	if len(nullable) == 0 {
		return
	}
	const note = "Nulls are counted as values where a skip, a read or a stored stream ends among them or after them."
	for _, s := range edges.UseStretches() {
		if s.Rows*t.RowBytes() <= pastCounterBytes {
			t.add(edges.UsesFamily, "nulls/"+s.Name, note, ruleNull, t.withNulls(s.Rows, nullable, s.Has))
		}
	}
	random := series.NewRand(1)
	t.add(edges.UsesFamily, "nulls/at-random", note, ruleNull, t.withNulls(2104, nullable, func(int) bool { return random.Below(3) == 0 }))
}
