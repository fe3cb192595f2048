package ticktablecases

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases/tablecases"
	"github.com/tickproof/tickproof/vectors"
)

// wide returns a table of that many columns, each of which holds its own number.
func wide(columns, rows int, typeName string) table {
	var items []string
	var cells [][]uint64
	for i := range columns {
		items, cells = append(items, fmt.Sprintf("c%d:%s", i, typeName)), append(cells, slices.Repeat(ints(int64(i)), rows))
	}
	return newTable(strings.Join(items, ","), cells...)
}

func (b builder) headers() {
	two := newTable("at:time,price:f64", ints(5000, 6000), floats(101.3, 101.35))
	for _, unit := range []string{"s", "ms", "us", "ns"} {
		b.draft("header/unit-"+unit, "The unit of time is stored as another number.", "TABLE-FILE-HEADER", "TABLE-FILE-CHECKSUM").
			Params(codec.Params{codec.ParamColumns: two.ColumnList(), codec.ParamUnit: unit}).Canonical(two.values)
	}
	for _, t := range codec.ColumnTypes() {
		b.canonical(newTable(fmt.Sprintf("a:%s,b:%[1]s?", t.Name), ints(1, 2), ints(3, 4)).withNulls(1, 0),
			"header/type-"+t.Name, "A type is stored as another number.", "TABLE-TYPE")
	}
	b.canonical(newTable("_:i8,9.Bid-x_:i8,"+strings.Repeat("Long", 16)+":i8", ints(1), ints(2), ints(3)),
		"header/names", "A name is cut, or the case of its letters is changed.", "TABLE-NAME")
	b.canonical(wide(64, 3, "i16?").withNulls(63, 1).withNulls(32, 2).withNulls(31, 0),
		"header/64-columns", "The word of nulls has fewer than 64 bits.", "TABLE-MARK-NULL", "TABLE-FILE-HEADER")

	refused := func(name string, t table, key, value string) {
		b.draft("parameters/"+name, "A parameter that the headers cannot hold is taken.", "TABLE-PARAMETER-RANGE").
			Params(codec.Params{codec.ParamColumns: t.ColumnList(), key: value}).Refuse(t.values)
	}
	refused("unknown-unit", two, codec.ParamUnit, "min")
	refused("block-0", two, codec.ParamBlock, "0")
	refused("block-negative", two, codec.ParamBlock, "-1")
	refused("block-65537", two, codec.ParamBlock, "65537")
	refused("block-of-too-many-cells", wide(64, 1, "u8"), codec.ParamBlock, "8193")
}

func (b builder) timeRanges() {
	const note = "The least or the greatest time is taken from the wrong cells, or compared as unsigned."
	for _, c := range []struct {
		name string
		table
	}{
		{"unordered", newTable("at:time", ints(5, 9, 1, 7))},
		{"both-signs", newTable("at:time", ints(-5, 9, -1, 7))},
		{"extremes", newTable("at:time", ints(math.MaxInt64, math.MinInt64))},
		{"only-the-greatest", newTable("at:time", ints(math.MaxInt64))},
		{"null-among-positive", newTable("at:time?", ints(5, 0, 7)).withNulls(0, 1)},
		{"null-among-negative", newTable("at:time?", ints(0, -5, -7)).withNulls(0, 0)},
		{"all-null", newTable("at:time?,until:time", ints(0, 0), ints(3, 4)).withNulls(0, 0, 1)},
		{"null-in-a-later-column", newTable("n:i64,m:u8?,at:time?", ints(1, 2, 3), ints(0, 5, 6), ints(4, 0, 7)).withNulls(1, 0).withNulls(2, 1)},
		{"no-column", newTable("n:i64", ints(5, 9))},
		{"first-of-two", newTable("n:i64,at:time,until:time", ints(0, 99), ints(5, 9), ints(1, 20))},
	} {
		b.canonical(c.table, "time-range/"+c.name, note, "TABLE-TIME-RANGE", "TABLE-HEADER-CHECKSUM")
	}
}

func (b builder) lengths() {
	b.canonical(newTable("at:time", nil), "lengths/rows-0", "A table of no rows lacks its end mark, or has a block.",
		"SERIES-EMPTY", "TABLE-END-MARK")
	b.canonical(newTable("at:time,price:f64", ints(5000), floats(101.3)), "lengths/rows-1",
		"One row has no second residual to copy.", "SERIES-SINGLE", "TABLE-BLOCK-CHECKSUM")
	for _, rows := range []int{2, 3, 7, 8, 9, 15, 16, 17, 63, 64, 65, 255, 256, 257, 511, 512, 513, 768, 769, 1024, 1025} {
		t := trades(rows)
		b.draft(fmt.Sprint("lengths/rows-", rows), "The last rows of a lane, a sample or a buffer are lost.", "TABLE-BLOCKS").
			Likely("TABLE-LANES", "TABLE-SAMPLE", "SERIES-LONG").Params(t.params()).Canonical(t.values)
	}
	t := trades(40)
	for _, block := range []int64{1, 13, 20, 39, 40, 41, 65536} {
		b.draft(fmt.Sprint("blocks/of-", block), "A block has other rows than it should, or depends on the one before.",
			"TABLE-BLOCKS", "TABLE-BLOCK-FULL").Params(t.params()).With(codec.ParamBlock, block).Canonical(t.values)
	}
	mixed := newTable("x:f64", slices.Concat(decimals(walk(2, 30, 10130, 2), 2), noise(3, 30), decimals(walk(4, 30, 108450, 2), 5)))
	b.draft("blocks/other-forms", "A column keeps its form or its scale from the block before.", "TABLE-FORM", "TABLE-BLOCKS").
		Params(mixed.params()).With(codec.ParamBlock, 30).Canonical(mixed.values)
	for _, columns := range []int{1, 9} {
		early := wide(columns, 1025, "u8?").withNulls(0, 1).withNulls(columns-1, 2)
		for _, block := range []int64{512, 1025} {
			b.draft(fmt.Sprintf("blocks/early-nulls-in-%d-columns-by-%d", columns, block), "A null stays marked in the next block or buffer.",
				"TABLE-MARK-NULL", "TABLE-BLOCKS").Params(early.params()).With(codec.ParamBlock, block).Canonical(early.values)
		}
	}
	for _, rows := range []int{65536, 65537} {
		b.canonical(newTable("at:time", steadyTimes(rows)), fmt.Sprint("blocks/default-", rows),
			"The default block does not have 65,536 rows, or their count does not fit 16 bits.", "TABLE-BLOCK-FULL", "SERIES-LONG")
	}
	b.canonical(newTable("at:time", steadyTimes(vectors.MaxRows)), "lengths/longest",
		"A decoder's limit is below the 2^20 rows that it must accept.", "SERIES-LONG")
	widest := wide(64, 1, "u8")
	b.draft("blocks/most-cells", "A block of exactly 2^19 cells is refused.", "TABLE-BLOCKS").
		Params(widest.params()).With(codec.ParamBlock, 1<<19/64).Canonical(widest.values)
	b.canonical(wide(9, 1<<19/9+1, "u8"), "blocks/default-of-9-columns",
		"The default block does not shrink with the columns.", "TABLE-BLOCK-FULL")
}

// edgesOfTypes stores some of the short inputs that any codec of tables is given: 8 to 16 of a
// family, on average. They are picked by their names, so that new inputs seldom displace them.
func (b builder) edgesOfTypes() {
	const mostRows = 130
	for i, list := range []string{codec.ExampleColumns, "a:i8?,b:i16,c:i32", "a:i64,b:u16,c:u64?", "x:f32?"} {
		t, inFamily := newTable(list, nil), map[string]uint{}
		inputs := slices.DeleteFunc(tablecases.Inputs(t.Schema), func(in tablecases.Input) bool {
			return t.Rows(in.Values) > mostRows || in.Family == "lengths" || in.Damage
		})
		for _, in := range inputs {
			inFamily[in.Family]++
		}
		for _, in := range inputs {
			if crc32.ChecksumIEEE([]byte(in.Name))%(1<<bits.Len(inFamily[in.Family]/16)) == 0 {
				b.draft(fmt.Sprintf("edges/%s/table-%d/%s", in.Family, i+1, in.Name), in.Note, "TABLE-TYPE").
					Likely("FLOAT-NAN", "FLOAT-NEGATIVE-ZERO", "FLOAT-EXTREME").
					Likely("TABLE-MARK-EXCEPTION", "TABLE-MARK-NULL", "TABLE-FORM-XOR", "TABLE-RESIDUAL", "TABLE-NARROW").
					Params(t.params()).Canonical(in.Values)
			}
		}
	}
}
