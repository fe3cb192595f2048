package tablecases

import (
	"hash/crc32"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// packingBytes is about the most that the long edges take for one kind of column.
const packingBytes = 32 << 20

// packing adds the edges of codecs that pack many numbers into a word or a block.
func (t *table) packing() {
	widest := 0
	for _, column := range t.Columns() {
		if kindOf(column.Type) == "integers" {
			widest = max(widest, column.Type.Bits)
		}
	}
	t.byKind(func(columnType *codec.ColumnType) []edges.Words {
		switch columnType {
		case codec.Time:
			return append(edges.Runs(columnType, firstTime), made(edges.StepWidths(64), "ints")...)
		case codec.Float64:
			return append(edges.PriceRuns(), made(edges.LongFloats(), "floats")...)
		case codec.Float32:
			return longFloats32()
		}
		recipes := slices.Concat(edges.StepWidths(widest), edges.NumberWidths(widest))
		return append(edges.Runs(columnType, firstTime), made(recipes, "ints")...)
	}, func(kind string, e edges.Words, values []byte) {
		t.add(e.Family, kind+"/"+e.Name, e.Note, e.AnyRule, values)
	})
}

func kindOf(t *codec.ColumnType) string {
	if t == codec.Time || t.Float != nil {
		return t.Name
	}
	return "integers"
}

// byKind puts each edge into all columns of a kind at once, since these edges are too long to take turns.
// Where even that passes packingBytes, a hash of the name chooses a share of them. The types of a
// kind must get edges of the same names and lengths.
func (t *table) byKind(edgesFor func(*codec.ColumnType) []edges.Words, add func(string, edges.Words, []byte)) {
	var kinds []string
	columns, lists := map[string][]int{}, map[*codec.ColumnType][]edges.Words{}
	for i, column := range t.Columns() {
		kind := kindOf(column.Type)
		if columns[kind] = append(columns[kind], i); len(columns[kind]) == 1 {
			kinds = append(kinds, kind)
		}
		if lists[column.Type] == nil {
			lists[column.Type] = edgesFor(column.Type)
		}
	}
	for _, kind := range kinds {
		list, size := lists[t.Columns()[columns[kind][0]].Type], 0
		for _, e := range list {
			size += len(e.Values) * t.RowBytes()
		}
		for i, e := range list {
			if crc32.ChecksumIEEE([]byte(e.Name))%uint32(size/packingBytes+1) != 0 {
				continue
			}
			values := t.rows(steady, len(e.Values))
			for _, column := range columns[kind] {
				t.setColumn(values, column, lists[t.Columns()[column].Type][i].Values)
			}
			add(kind, e, values)
		}
	}
}

func made(recipes []edges.Recipe, rows string) (all []edges.Words) {
	for _, r := range recipes {
		values := edges.Column(r.Series(rows), r.Rows)
		all = append(all, edges.Words{Family: r.Family, Name: r.Name, Note: r.Note, AnyRule: r.AnyRule, Values: values})
	}
	return all
}

func narrowed(all []edges.Floats) []edges.Floats {
	for i := range all {
		all[i].Values = edges.Narrowed(all[i].Values)
	}
	return all
}

func longFloats32() []edges.Floats {
	all := narrowed(append(edges.PriceRuns(), made(edges.LongFloats(), "floats")...))
	for _, e := range all {
		if e.Note == edges.RestlessNote { // rounding would have lost the changes in the lower half
			next := series.Restless(series.NewRand(0), uint64(math.Float32bits(101.3)), 32)
			for row := range e.Values {
				e.Values[row] = next()
			}
		}
	}
	return all
}

func modesOf(t *codec.ColumnType) []edges.Words {
	switch t {
	case codec.Float64:
		return edges.FloatModes()
	case codec.Float32:
		return narrowed(edges.FloatModes())
	}
	return edges.IntModes(firstTime)
}
