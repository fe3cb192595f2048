package tablecases

import (
	"fmt"
	"math"
	"path"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/vectors"
)

const firstTime = series.Start + series.Step

// A pattern gives the cells of one column, a row at each call. No two columns get the
// same cells, so a codec that mixes columns up fails.
type pattern func(t *codec.ColumnType, column int, random *series.Rand) func() uint64

// ordinary returns the cell that lies some steps above a column's usual value.
func ordinary(t *codec.ColumnType, column int, steps int64) uint64 {
	price := float64(10130+100*int64(column)+steps) / 100
	switch t {
	case codec.Time:
		return uint64(firstTime + int64(column) + steps)
	case codec.Float64:
		return math.Float64bits(price)
	case codec.Float32:
		return uint64(math.Float32bits(float32(price)))
	}
	return t.Wrap(uint64(20 + int64(column) + steps))
}

// steady has times that rise evenly, and one value in every other column.
func steady(t *codec.ColumnType, column int, _ *series.Rand) func() uint64 {
	var steps int64
	return func() uint64 {
		word := ordinary(t, column, steps)
		if t == codec.Time {
			steps += series.Step
		}
		return word
	}
}

// walk has times that rise unevenly, and other values that move a little on most rows.
func walk(t *codec.ColumnType, column int, random *series.Rand) func() uint64 {
	var steps int64
	return func() uint64 {
		if t == codec.Time {
			steps += 1 + int64(random.Below(4))
		} else {
			steps = min(max(steps+int64(random.Below(5))-2, -15), 40)
		}
		return ordinary(t, column, steps)
	}
}

// noise is random bits, apart from the times and from floats that are not finite.
func noise(t *codec.ColumnType, column int, random *series.Rand) func() uint64 {
	if t == codec.Time {
		return walk(t, column, random)
	}
	return func() uint64 {
		word := t.Wrap(random.Word())
		if t.Float != nil && !(math.Abs(t.Float(word)) <= math.MaxFloat64) {
			return t.Finite(word)
		}
		return word
	}
}

func (t *table) rows(fill pattern, count int) []byte {
	values := make([]byte, count*t.RowBytes())
	for i, column := range t.Columns() {
		next := fill(column.Type, i, series.NewRand(uint64(count*codec.MaxColumns+i)))
		for row := range count {
			t.SetWord(values, row, i, next())
		}
	}
	return values
}

func (t *table) setColumn(values []byte, column int, words []uint64) {
	for row, word := range words {
		t.SetWord(values, row, column, t.Columns()[column].Type.Wrap(word))
	}
}

const (
	// longBytes is the most that one of the many inputs of a length sweep may take.
	longBytes = 1 << 20
	// pastCounterBytes is the most that an input may take to reach the end of a 16-bit counter.
	pastCounterBytes = 8 << 20
	// longestBytes is the most that the one longest input takes.
	longestBytes = 40 << 20
	// past16Bits is more rows than a 16-bit counter holds.
	past16Bits = 66_000
)

func (t *table) lengths() {
	add := func(name, note string, fill pattern, counts ...int) {
		for _, rows := range counts {
			if rows*t.RowBytes() <= longBytes {
				t.add("lengths", fmt.Sprintf("%s/%d-rows", name, rows), note, edges.CountRule(rows), t.rows(fill, rows))
			}
		}
	}
	add("walk", "A count, a block or an unrolled loop goes wrong at one length.", walk, edges.Counts()...)
	add("flat", "A count of repeats overflows, or a decoder counts on more bits a row.", steady,
		2, 9, 64, 65, 255, 256, 257, 258, 1024, 1025, 5000)
	add("noise", "A buffer is sized for values that compress.", noise, 1, 2, 3, 17, 100, 1000, 1025, 9000)
	for _, rows := range []int{1<<16 - 1, 1 << 16} {
		if rows*t.RowBytes() > longBytes && rows*t.RowBytes() <= pastCounterBytes {
			t.add("lengths", fmt.Sprintf("flat/%d-rows", rows), "A 16-bit count overflows.", "ANY-LONG", t.rows(steady, rows))
		}
	}
	if past16Bits*t.RowBytes() <= pastCounterBytes {
		const note = "A dictionary's index overflows."
		t.add("lengths", fmt.Sprintf("noise/%d-rows", past16Bits), note, "ANY-LONG", t.rows(noise, past16Bits))
	}

	rows := min(longestBytes/t.RowBytes(), vectors.MaxRows)
	longest := t.rows(steady, rows)
	for i, column := range t.Columns() { // the last row breaks the pattern, so a port that only continues it fails
		t.SetWord(longest, rows-1, i, column.Type.Wrap(t.Word(longest, rows-1, i)+1))
	}
	const note = "The end of a long input is dropped, at a fixed buffer or a limit that is not reported."
	t.add("lengths", fmt.Sprintf("longest/%d-rows", rows), note, "ANY-LONG", longest)
}

func (t *table) damage() {
	add := func(name string, values []byte) {
		name = fmt.Sprintf("%s/%d-rows", name, t.Rows(values))
		t.inputs = append(t.inputs, Input{"damage", name, edges.DamageNote, "ANY-ROUND-TRIP", values, true})
	}
	for _, rows := range []int{1, 2, 3, 9, 40, 130} {
		add("walk", t.rows(walk, rows))
	}
	for _, rows := range []int{2, 12, 300} {
		add("flat", t.rows(steady, rows))
	}
	for _, rows := range []int{1, 4, 33} {
		add("noise", t.rows(noise, rows))
	}
	t.byKind(modesOf, func(kind string, e edges.Words, values []byte) { add(kind+"/"+path.Base(e.Name), values) })
	if nullable := t.nullable(); len(nullable) > 0 {
		for _, rows := range []int{3, 20, 70} {
			add("some-nulls", t.withNulls(rows, nullable, func(row int) bool { return row%3 == 1 }))
			add("only-nulls", t.withNulls(rows, nullable, func(int) bool { return true }))
		}
	}
}
