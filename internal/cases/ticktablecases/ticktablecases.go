// Package ticktablecases builds the corpus of ticktable.
//
// The canonical encoder is costly in a slow language, so each case is as short as it can be and
// still show its fault.
package ticktablecases

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

const firstTime = 1_767_002_400_000

type builder struct{ *cases.Corpus }

// Build adds every family of ticktable.
func Build(corpus *cases.Corpus) {
	b := builder{corpus}
	for _, add := range []func(){
		b.headers, b.timeRanges, b.lengths, b.edgesOfTypes, b.grids, b.predictions, b.credits, b.codes, b.xorValues,
		b.choices, b.thresholds, b.handMade, b.badHeaders, b.badColumns, b.badSequences, b.damage, b.badCells,
		b.closeBins, b.closeContexts, b.closePredictions, b.closeForms, b.alphabets, b.samples, b.favourites, b.mixedTables,
		b.largestFields, b.endless,
	} {
		add()
	}
}

// table is rows with their columns.
type table struct {
	*codec.Schema
	values []byte
}

// newTable takes the columns as a list, and then the cells of each.
func newTable(list string, cells ...[]uint64) table {
	schema, err := codec.ParseColumns(list)
	if err != nil {
		panic(err)
	}
	return table{schema, schema.Join(cells...)}
}

// withNulls makes some rows of a column null.
func (t table) withNulls(column int, rows ...int) table {
	for _, row := range rows {
		t.SetNull(t.values, row, column)
	}
	return t
}

func (t table) params() codec.Params { return codec.Params{codec.ParamColumns: t.ColumnList()} }

// draft starts a case named FAMILY/NAME.
func (b builder) draft(name, note string, rules ...string) cases.Draft {
	family, name, _ := strings.Cut(name, "/")
	return b.Family(family).Case(name, note, rules...)
}

// canonical adds a table with the default parameters.
func (b builder) canonical(t table, name, note string, rules ...string) {
	b.draft(name, note, rules...).Params(t.params()).Canonical(t.values)
}

// write returns a stream that is not a case itself.
func (b builder) write(t table, p codec.Params, choose plain.Chooser) []byte {
	stream, err := b.Write(t.values, p, choose)
	if err != nil {
		panic(err)
	}
	return stream
}

// requireField panics unless the first field of that name in a table's canonical stream has the value. It keeps
// the name of a case true where the encoder's choices are hard to foresee.
func (b builder) requireField(t table, caseName, field string, value int) {
	_, fields := b.Fields(b.write(t, t.params(), nil), nil, 0)
	if at := slices.IndexFunc(fields, func(f plain.Field) bool { return f.Name == field }); at < 0 || fields[at].Value != fmt.Sprint(value) {
		panic(fmt.Sprintf("in the case %s, the field %q is not %d", caseName, field, value))
	}
}

// column returns the cells that a function gives for each row.
func column(rows int, cell func(row int) uint64) []uint64 {
	cells := make([]uint64, rows)
	for row := range cells {
		cells[row] = cell(row)
	}
	return cells
}

func ints(values ...int64) []uint64 {
	return column(len(values), func(row int) uint64 { return uint64(values[row]) })
}

func floats(values ...float64) []uint64 {
	return column(len(values), func(row int) uint64 { return math.Float64bits(values[row]) })
}

func steadyTimes(rows int) []uint64 {
	return column(rows, func(row int) uint64 { return firstTime + 250*uint64(row) })
}

// walk returns numbers that move by at most that much a row.
func walk(seed uint64, rows int, start uint64, most int) []uint64 {
	random := series.NewRand(seed)
	return column(rows, func(int) uint64 {
		start += uint64(random.Below(2*most+1) - most)
		return start
	})
}

// decimals returns the nearest floats to the mantissas over 10^scale.
func decimals(mantissas []uint64, scale int) []uint64 {
	return column(len(mantissas), func(row int) uint64 {
		return math.Float64bits(float64(int64(mantissas[row])) / math.Pow10(scale))
	})
}

// trades has something for most fields: a code, a reference, a null, an exception and a correction.
func trades(rows int) table {
	random, bids, now := series.NewRand(7), walk(1, rows, 10130, 2), uint64(firstTime)
	asks := decimals(column(rows, func(row int) uint64 { return bids[row] + 3 + uint64(row/7%2) }), 2)
	asks[rows/2]++
	asks[rows-1] = 0x7ff8000000000001
	return newTable("time:time,bid:f64,ask:f64,size:u32?",
		column(rows, func(int) uint64 { now += 1 << random.Below(12); return now }), decimals(bids, 2), asks,
		column(rows, func(int) uint64 { return []uint64{100, 100, 100, 200, 500, 37}[random.Below(6)] }),
	).withNulls(3, 1)
}
