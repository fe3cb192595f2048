package edges

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
)

// Words are the cells of one column, of any type.
type Words = Edge[uint64]

// AsWords returns integers as the cells of a column.
func AsWords(numbers []int64) []uint64 {
	words := make([]uint64, len(numbers))
	for i, n := range numbers {
		words[i] = uint64(n)
	}
	return words
}

// AsInts undoes [AsWords].
func AsInts(words []uint64) []int64 {
	numbers := make([]int64, len(words))
	for i, word := range words {
		numbers[i] = int64(word)
	}
	return numbers
}

// Integers returns the edges of an integer type: its ends, its middle, where the same bits
// change their sign, and numbers and steps of each width.
func Integers(t *codec.ColumnType) (all []Words) {
	add := func(family, name, note, rule string, values ...uint64) {
		for i, value := range values {
			values[i] = t.Wrap(value)
		}
		all = append(all, Words{family, name, note, "", rule, values})
	}
	least, greatest := t.Ends()
	middle := least + 1<<(t.Bits-1)
	const endNote = "An end of the type is taken for a marker, or read with the wrong sign or width."
	for _, end := range []struct {
		name string
		word uint64
	}{{"least", least}, {"greatest", greatest}, {"middle", middle}, {"below-the-middle", middle - 1}} {
		add("ends", end.name+"/alone", endNote, "ANY-EXTREME-INT", end.word)
		add("ends", end.name+"/repeated", endNote, "ANY-EXTREME-INT", Repeat(end.word, 9)...)
		add("ends", end.name+"/first", endNote, "ANY-EXTREME-INT", end.word, 5, 6, 5)
		add("ends", end.name+"/among-others", endNote, "ANY-EXTREME-INT", 5, 6, end.word, end.word, 5, end.word, 7)
		add("ends", end.name+"/last", endNote, "ANY-EXTREME-INT", 5, 6, 5, end.word)
		add("ends", end.name+"/counted-up-through", endNote, "ANY-EXTREME-INT",
			end.word-2, end.word-1, end.word, end.word+1, end.word+2)
		add("ends", end.name+"/counted-down-through", endNote, "ANY-EXTREME-INT",
			end.word+2, end.word+1, end.word, end.word-1, end.word-2)
	}
	const spanNote = "A difference, or a difference of differences, needs more bits than the type has."
	add("ends", "least-then-greatest", spanNote, "ANY-EXTREME-INT", least, greatest)
	add("ends", "greatest-then-least", spanNote, "ANY-EXTREME-INT", greatest, least)
	add("ends", "in-turn", spanNote, "ANY-EXTREME-INT", slices.Repeat([]uint64{least, greatest}, 70)...)
	add("ends", "by-way-of-the-middle", spanNote, "ANY-EXTREME-INT", least, middle, greatest, middle, least, middle)

	for _, n := range Around(UpTo(t.Bits - 1)...) {
		word := uint64(n)
		add("widths", Signed(n), "A number of one width is packed wrongly.", "ANY-EXTREME-INT", 0, word, 1, word, word)
		from := least + 1
		if n < 0 {
			from = greatest - 1
		}
		const note = "A step, or a change of step, of one width is packed wrongly."
		add("steps", "change/"+Signed(n), note, StepRule(n), from, from, from, from+word, from+word)
	}
	return all
}

// StepRule returns the rule of the any- formats that a step, or a change of step, tests.
func StepRule(step int64) string {
	if step < math.MinInt32 || step > math.MaxInt32 {
		return "ANY-WIDE-STEP"
	}
	return "ANY-STEP"
}

// Times returns the edges of a column of times, most of which begin at first.
func Times(first int64) (all []Words) {
	add := func(family, name, note, rule string, times []int64) {
		all = append(all, Words{family, name, note, "", rule, AsWords(times)})
	}
	const note = "A bucket or a varint has the wrong width, prefix, sign or end."
	for _, dod := range Around(UpTo(60)...) {
		add("steps", "change/"+Signed(dod), note, StepRule(dod), Clock(first, append(Rising(dod), 0)...))
		if dod > 0 {
			add("steps", "second/"+Signed(dod), note, StepRule(dod), []int64{first, first + dod, first + dod + 1})
		}
	}
	for _, e := range OddTimes(first) {
		add(e.Family, e.Name, e.Note, e.AnyRule, e.Values)
	}
	for _, time := range Around(6, 7, 14, 31, 32, 41, 53, 62) {
		const note = "The first time is held in too few bits, or without its sign."
		add("first-time", "at/"+Signed(time), note, "ANY-FIRST-TIME", Clock(time, 1))
	}
	for _, w := range Wraps(first) {
		add("wraps", w.Name, WrapNote, w.AnyRule(), w.Times)
	}
	for repeats := range 65 {
		const note = "A field is lost only where it straddles a byte or a word in one way."
		dods := append(make([]int64, repeats), 45, 1451, 0x5a5a5b, -0x5a5a5b, -1451, -45)
		add("time-alignments", fmt.Sprintf("after-%d-repeats", repeats), note, "ANY-STEP", Clock(first, dods...))
	}
	return all
}
