package edges

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// PackedLengths are how many numbers the known schemes put in a word (Simple-8b, -9 and -16), in a
// group or a run (Parquet, ORC) or in a block (FastPFOR, InfluxDB, TimescaleDB, ALP, DuckDB).
var PackedLengths = []int{8, 10, 12, 15, 16, 20, 28, 30, 32, 60, 64, 120, 128, 240, 256, 504, 512, 1000, 1024, 2048}

// longRun is the length from which a run is tried in a few ways only.
const longRun = 500

// runSteps returns the numbers of equal steps to try. A codec may count rows, steps or changes of
// step, so a run ends up to two steps before each packed length, and one after.
func runSteps() (counts []int) {
	for _, length := range PackedLengths {
		counts = append(counts, length-2, length-1, length, length+1)
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

// runBreak is a way for a run to end: the steps that follow it.
type runBreak struct {
	name  string
	steps func(step int64) []int64
}

var runBreaks = []runBreak{
	{"then-a-longer-step", func(step int64) []int64 { return []int64{2*step + isZero(step)} }},
	{"then-the-end", func(int64) []int64 { return nil }},
	{"then-a-step-back", func(step int64) []int64 { return []int64{-step - isZero(step), step, step} }},
	{"then-a-pause", func(step int64) []int64 { return []int64{isZero(step), 0, step, step, step} }},
	{"then-a-leap", func(step int64) []int64 { return []int64{step + 1<<40 + 1<<20 + 1<<6, step} }},
}

func isZero(step int64) int64 {
	if step == 0 {
		return 1
	}
	return 0
}

const runNote = "A run is taken to fill a word or a block one value early or late, or swallows the value that ends it."

func stepping(first int64, steps ...[]int64) []int64 {
	values := []int64{first}
	for _, step := range slices.Concat(steps...) {
		values = append(values, values[len(values)-1]+step)
	}
	return values
}

// Runs returns runs of equal steps that end around each of [PackedLengths], in each way, and falling series.
// Every type gets the same names in the same order. Those of 32 bits and more begin at first, which has to be positive.
func Runs(t *codec.ColumnType, first int64) (all []Words) {
	add := func(family, name, note, rule string, values []int64) {
		words := AsWords(values)
		for i := range words {
			words[i] = t.Wrap(words[i])
		}
		all = append(all, Words{family, name, note, "", rule, words})
	}
	least, greatest := t.Ends()
	from := func(step int64) int64 {
		switch {
		case t.Bits >= 32:
			return first
		case step < 0: // as far as can be from where a narrow type wraps
			return int64(greatest)
		}
		return int64(least) + 2
	}
	for _, step := range []int64{0, 1, -1, 1000, -1000} {
		for _, count := range runSteps() {
			for i, ending := range runBreaks {
				if count < longRun || i == 0 && step*step <= 1 {
					name := fmt.Sprintf("%s/%d-steps/%s", Signed(step), count, ending.name)
					add("equal-steps", name, runNote, "ANY-RUN", stepping(from(step), Repeat(step, count), ending.steps(step)))
				}
			}
		}
	}
	for _, count := range runSteps() {
		for value := int64(0); value <= 1 && count < longRun; value++ { // a codec that packs the values themselves may have a special word for these
			add("equal-steps", fmt.Sprintf("all-%d/%d-rows/then-another", value, count), runNote, "ANY-RUN",
				append(Repeat(value, count), value+1))
		}
	}

	const note = "A falling series is held as unsigned steps, or its even step loses its sign."
	add("falling", "7094-4472-1850", note, "ANY-ORDER", []int64{7094, 4472, 1850})
	for _, step := range []int64{-1, -2, -7, -100, -2622, -65536, -1_000_000, -1 << 32, -1 << 50} {
		for _, count := range []int{1, 2, 3, 130} {
			name := fmt.Sprintf("%s/%d-steps", Signed(step), count)
			add("falling", name+"/evenly", note, "ANY-ORDER", stepping(from(step), Repeat(step, count)))
			add("falling", name+"/to-zero", note, "ANY-ORDER", stepping(-step*int64(count), Repeat(step, count)))
		}
		name := Signed(step)
		add("falling", name+"/through-zero", note, "ANY-ORDER", stepping(-2*step, Repeat(step, 5)))
		faster := []int64{step, 2 * step, 3 * step, 4 * step}
		add("falling", name+"/ever-faster", note, "ANY-ORDER", stepping(from(step), faster))
		add("falling", name+"/after-a-rise", note, "ANY-ORDER", stepping(from(step), Repeat(-step, 9), Repeat(step, 9)))
	}
	return all
}

// PriceRuns returns [Runs] for a codec that turns floats into integers: whole numbers that rise or fall by one.
func PriceRuns() (all []Floats) {
	for _, step := range []int64{1, -1} {
		for _, count := range runSteps() {
			for _, ending := range runBreaks[:2] {
				if count < longRun {
					name := fmt.Sprintf("price/%s/%d-steps/%s", Signed(step), count, ending.name)
					values := Walk(0, 6000, append(Repeat(step, count), ending.steps(step)...)...)
					all = append(all, Floats{"equal-steps", name, runNote, "", "ANY-RUN", values})
				}
			}
		}
	}
	return all
}

// Recipe is an input that package series makes.
type Recipe struct {
	Family, Name, Note, AnyRule string
	// Series returns the name of the series for rows of ints, floats, points or quotes.
	Series func(rows string) string
	Rows   int
}

// Lengths that fill blocks of up to 256, or up to 1024, and go on into one that stays partly empty.
const (
	pastBlocks      = 256 + 37
	pastLargeBlocks = 1024 + 77
)

func ofWidths(kind string, widest int, lengths ...int) (all []Recipe) {
	const note = "One bit width is packed wrongly, in a full block or in the last, partly empty one."
	for width := 1; width <= widest; width++ {
		for _, rows := range lengths {
			all = append(all, Recipe{"bit-widths", fmt.Sprintf("%s/%d-bits/%d-rows", kind, width, rows), note, "ANY-WIDTH",
				func(rows string) string { return series.OfWidth(kind, width, rows) }, rows})
		}
	}
	return all
}

// StepWidths returns integers whose steps have each bit width up to widest.
func StepWidths(widest int) []Recipe {
	return slices.Concat(ofWidths(series.Rises, widest, 129, pastBlocks), ofWidths(series.Swings, widest, pastBlocks))
}

// NumberWidths returns integers that have each bit width up to widest themselves.
func NumberWidths(widest int) []Recipe {
	return slices.Concat(ofWidths(series.Numbers, widest, 31, 128, pastLargeBlocks),
		ofWidths(series.Offsets, widest, pastBlocks), ofWidths(series.Outliers, widest, pastBlocks))
}

// LongFloats returns series of floats that fill up a codec's tables.
func LongFloats() []Recipe {
	all := ofWidths(series.Decimals, 52, pastBlocks)
	add := func(family, note, rule, prefix string, lengths ...int) {
		for _, rows := range lengths {
			name := func(rows string) string { return prefix + "-" + rows }
			all = append(all, Recipe{family, fmt.Sprintf("%s/%d-rows", prefix, rows), note, rule, name, rows})
		}
	}
	add("long-floats", RestlessNote, "ANY-LONG", "restless", RestlessLengths...)
	add("long-floats", "A float that is no decimal is cut in two, and its upper part is missing from a small dictionary.",
		"ANY-LONG", "measured", 100, 1024, pastLargeBlocks, 4200)
	add("long-floats", magnitudeNote, "ANY-NEIGHBOURS", "mixed", 40, pastBlocks, pastLargeBlocks, 4200)
	return all
}

// RestlessNote is the note of a case made from [series.Restless].
const RestlessNote = "The XOR's window changes on every row, and a table of those changes is too small."

// RestlessLengths are the lengths of those cases.
var RestlessLengths = []int{64, 120, 257, 1000, 1015, 1024, 2049, 8200}
