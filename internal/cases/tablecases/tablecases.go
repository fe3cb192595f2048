// Package tablecases derives test inputs from the columns of a table: the edges of each
// column's type, one column at a time, then nulls and lengths. Users choose the columns,
// so these cases are made when they are needed and are not stored in the corpus.
package tablecases

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/vectors"
)

// Input is rows that are meant to catch one fault.
type Input struct {
	// Family and Name make the case's name, FAMILY/NAME.
	Family, Name, Note string
	// Rule is the rule of spec/any.md that the input tests.
	Rule string
	// Values are in wire form.
	Values []byte
	// Damage marks a short input whose stream is worth cutting and damaging.
	Damage bool
}

// Inputs returns the inputs for a schema. They depend on nothing else.
func Inputs(schema *codec.Schema) []Input {
	t := &table{Schema: schema}
	t.edgesOfColumns()
	t.packing()
	t.nulls()
	t.lengths()
	t.damage()
	t.uses()
	return t.inputs
}

// Cases returns [Inputs] as round trips of a format, whose columns [codec.Format.For] has set.
func Cases(f *codec.Format) (all []*vectors.Case) {
	columns := f.WithColumns(nil)
	for _, in := range Inputs(f.Schema) {
		all = append(all, &vectors.Case{
			Format: f.Name, Kind: vectors.RoundTrip, Name: in.Family + "/" + in.Name, Note: in.Note,
			Rules: []string{in.Rule}, Params: f.WithCount(columns, in.Values), Values: in.Values, Damage: in.Damage,
		})
	}
	return all
}

type table struct {
	*codec.Schema
	inputs []Input
}

func (t *table) add(family, name, note, rule string, values []byte) {
	t.inputs = append(t.inputs, Input{Family: family, Name: name, Note: note, Rule: rule, Values: values})
}

// turns splits the columns for which keep is true into groups, called turns. One input puts an
// edge value into all the columns of one turn. In a table of up to 8 columns each has a turn of its
// own. In a wider one, columns of one type share turns, or the inputs' total size would grow with
// the square of the number of columns.
func (t *table) turns(keep func(codec.Column) bool) (turns [][]int) {
	perType := codec.MaxColumns / len(t.Columns())
	ofType := map[*codec.ColumnType][]int{} // the positions in turns
	seen := map[*codec.ColumnType]int{}
	for i, column := range t.Columns() {
		if !keep(column) {
			continue
		}
		if n := seen[column.Type]; n < perType {
			ofType[column.Type] = append(ofType[column.Type], len(turns))
			turns = append(turns, []int{i})
		} else {
			shared := ofType[column.Type][n%perType]
			turns[shared] = append(turns[shared], i)
		}
		seen[column.Type]++
	}
	return turns
}

// label names a turn in a case's name. A column's own name need not be safe as a file name.
func (t *table) label(turn []int) string {
	return fmt.Sprintf("column-%d-%s", turn[0]+1, t.Columns()[turn[0]].Type.Name)
}

func (t *table) edgesOfColumns() {
	for _, turn := range t.turns(func(codec.Column) bool { return true }) {
		for _, e := range edgesOf(t.Columns()[turn[0]].Type) {
			values := t.rows(steady, len(e.Values))
			for _, column := range turn {
				t.setColumn(values, column, e.Values)
			}
			t.add(e.Family, t.label(turn)+"/"+e.Name, e.Note, e.AnyRule, values)
		}
	}
}

func edgesOf(t *codec.ColumnType) []edges.Words {
	switch t {
	case codec.Time:
		return edges.Times(firstTime)
	case codec.Float64:
		return floatEdges()
	case codec.Float32:
		return append(edges.Floats32(), narrowed(edges.Magnitudes(math.MaxFloat32))...)
	}
	return edges.Integers(t)
}

func floatEdges() []edges.Floats {
	base := edges.Prices()[0]
	all := slices.Concat(edges.AnyFloats(base, true), edges.NarrowFloats(), edges.Magnitudes(math.MaxFloat64))
	for _, s := range edges.Sweeps() {
		for repeats := range 65 {
			chain := edges.NewChain(base, uint64(repeats)).Repeat(repeats)
			s.Add(chain)
			all = append(all, edges.Floats{Family: "float-alignments", Note: s.Note, AnyRule: s.AnyRule,
				Name: fmt.Sprintf("%s/after-%d-repeats", s.Name, repeats), Values: chain.Values})
		}
	}
	return all
}
