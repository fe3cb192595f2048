package tablecases

import (
	"fmt"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

const ruleNull = "ANY-NULL"

// nullRuns lie around the ends of a byte and a word of a bitmap, and of a run counter.
var nullRuns = []int{1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 1024, 1025}

func (t *table) nullable() (columns []int) {
	for i, column := range t.Columns() {
		if column.Nullable {
			columns = append(columns, i)
		}
	}
	return columns
}

// withNulls returns rows whose values vary, so that one that lands in the wrong row shows.
func (t *table) withNulls(rows int, columns []int, isNull func(row int) bool) []byte {
	values := t.rows(walk, rows)
	for _, column := range columns {
		t.setNulls(values, column, isNull)
	}
	return values
}

func (t *table) setNulls(values []byte, column int, isNull func(row int) bool) {
	for row := range t.Rows(values) {
		if isNull(row) {
			t.SetNull(values, row, column)
		}
	}
}

func (t *table) nulls() {
	for _, turn := range t.turns(func(c codec.Column) bool { return c.Nullable }) {
		t.runsOfNulls(turn)
		t.nullsBesideEdges(turn)
	}
	nullable := t.nullable()
	if len(nullable) == 0 {
		return
	}
	const note = "A count of nulls, or of the values between them, overflows."
	long := t.rows(steady, past16Bits)
	for _, column := range nullable {
		t.setNulls(long, column, func(row int) bool { return row > 0 && row < past16Bits-1 })
	}
	t.add("nulls", fmt.Sprintf("every-column/run-of-%d", past16Bits-2), note, ruleNull, long)
	for _, rows := range []int{1, 9, 65, 200} {
		const note = "Columns share what says which of their cells are null."
		t.add("nulls", fmt.Sprintf("every-column/throughout/%d-rows", rows), note, ruleNull,
			t.withNulls(rows, nullable, func(int) bool { return true }))
		staggered := t.rows(walk, rows)
		for i, column := range nullable {
			t.setNulls(staggered, column, func(row int) bool { return row%(len(nullable)+1) == i })
		}
		t.add("nulls", fmt.Sprintf("every-column/in-turn/%d-rows", rows), note, ruleNull, staggered)
	}
}

func (t *table) runsOfNulls(turn []int) {
	add := func(name, note string, rows int, isNull func(row int) bool) {
		t.add("nulls", t.label(turn)+"/"+name, note, ruleNull, t.withNulls(rows, turn, isNull))
	}
	const note = "Nulls are counted as values, or lost where a byte, a word or a block of their bitmap ends."
	for _, run := range nullRuns {
		add(fmt.Sprintf("throughout/%d-rows", run), note, run, func(int) bool { return true })
		add(fmt.Sprintf("first/run-of-%d", run), note, run+3, func(row int) bool { return row < run })
		add(fmt.Sprintf("last/run-of-%d", run), note, run+3, func(row int) bool { return row >= 3 })
		add(fmt.Sprintf("one-null/after-%d-values", run), note, run+3, func(row int) bool { return row == run })
		add(fmt.Sprintf("one-null/last-after-%d-values", run), note, run+1, func(row int) bool { return row == run })
		add(fmt.Sprintf("one-value/after-%d-nulls", run), note, run+3, func(row int) bool { return row != run })
		for _, from := range []int{1, 7, 8, 63, 64} {
			if run < 255 {
				add(fmt.Sprintf("from-row-%d/run-of-%d", from, run), note, from+run+3,
					func(row int) bool { return row >= from && row < from+run })
			}
		}
	}
	for _, rows := range []int{8, 67, 1100} {
		random := series.NewRand(uint64(rows))
		add(fmt.Sprintf("even-rows/%d-rows", rows), note, rows, func(row int) bool { return row%2 == 0 })
		add(fmt.Sprintf("odd-rows/%d-rows", rows), note, rows, func(row int) bool { return row%2 == 1 })
		add(fmt.Sprintf("at-random/%d-rows", rows), note, rows, func(int) bool { return random.Below(3) == 0 })
	}
}

// nullsBesideEdges puts nulls around each value that a codec may use to stand for one.
func (t *table) nullsBesideEdges(turn []int) {
	columnType := t.Columns()[turn[0]].Type
	top := columnType.Wrap(1 << (columnType.Bits - 1))
	type marker struct {
		name string
		word uint64
	}
	markers := []marker{
		{"zero", 0}, {"all-bits", columnType.Wrap(1<<64 - 1)},
		{"top-bit", top}, {"all-but-the-top-bit", columnType.Wrap(top - 1)},
	}
	switch columnType {
	case codec.Float64:
		markers = append(markers, marker{"nan", 0x7ff8000000000000})
	case codec.Float32:
		markers = append(markers, marker{"nan", 0x7fc00000})
	}
	for _, m := range markers {
		values := t.withNulls(7, turn, func(row int) bool { return row%3 == 0 })
		for _, column := range turn {
			t.setColumn(values, column, []uint64{0, m.word, m.word, 0, m.word})
		}
		const note = "A legal value stands for a null, or a null for a repeat of the value before it."
		t.add("nulls", t.label(turn)+"/beside/"+m.name, note, ruleNull, values)
	}
}
