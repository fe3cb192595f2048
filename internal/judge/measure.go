package judge

import (
	"bytes"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/tickproof/tickproof/codec"
)

// measuredRows is how many of a long input's rows are looked at.
const measuredRows = 1 << 13

// quantity is one kind of number that can be read off an input. A port's faults have edges in such numbers.
type quantity struct {
	// phrase describes the number; %s is the range that it lies in.
	phrase string
	// rule is the one that a fault in the number breaks where the bytes are unknown, if no other fits.
	rule string
	// isFloat says that the number is the bits of a float without its sign.
	isFloat bool
	// index is its place in quantities.
	index int
}

var (
	rowCount     = &quantity{phrase: "%s rows"}
	firstGap     = &quantity{phrase: "a first time that lies %s after the start", rule: ruleFirstTime}
	cellValue    = &quantity{phrase: "a value of %s"}
	cellSize     = &quantity{phrase: "a value whose size is %s"}
	zeroFollowed = &quantity{phrase: "a 0 that is not in the last row%.0s", rule: ruleExtremeInt}
	stepValue    = &quantity{phrase: "a step of %s", rule: ruleStep}
	stepSize     = &quantity{phrase: "a step, up or down, of %s", rule: ruleStep}
	changeValue  = &quantity{phrase: "a change of step of %s", rule: ruleStep}
	changeSize   = &quantity{phrase: "a change of step, up or down, of %s", rule: ruleStep}
	spread       = &quantity{phrase: "a distance of %s between its least and its greatest value"}
	equalSteps   = &quantity{phrase: "a run of %s equal steps", rule: ruleRun}
	nanCount     = &quantity{phrase: "a NaN%.0s", rule: ruleNaN}
	floatSize    = &quantity{phrase: "a float whose size is %s", isFloat: true}
	negativeSize = &quantity{phrase: "a negative float whose size is %s", isFloat: true}
	floatBits    = &quantity{phrase: "a float with %s significant bits"}
	floatDigits  = &quantity{phrase: "a float with %s significant digits"}
	xorLead      = &quantity{phrase: "a float that shares %s leading bits with the one before it"}
	xorLength    = &quantity{phrase: "a float that differs from the one before it in a span of %s bits"}
	floatRatio   = &quantity{phrase: "two floats whose binary exponents are %s apart", rule: ruleNeighbours}
	lineLength   = &quantity{phrase: "a line of %s bytes", rule: ruleTextLines}
	bareLines    = &quantity{phrase: "%s lines that end in LF without CR", rule: ruleTextLines}
	textByte     = &quantity{phrase: "a byte of %s"}
	streamBytes  = &quantity{phrase: "a correct stream of %s bytes"}
	lastWord     = &quantity{phrase: "a correct stream with %s bytes after its last whole 64-bit word"}
	byteCount    = &quantity{phrase: "%s bytes"}
)

// quantities are in the order of preference, for when two of them tell failures from passes equally well.
var quantities = []*quantity{
	rowCount, byteCount, firstGap, cellValue, cellSize, zeroFollowed, changeValue, changeSize, stepValue, stepSize, spread, equalSteps,
	nanCount, xorLead, xorLength, floatBits, floatDigits, floatSize, negativeSize, floatRatio, textByte, lineLength, bareLines,
	streamBytes, lastWord,
}

func init() {
	for i, q := range quantities {
		q.index = i
	}
}

// measure is a quantity in one column, or in the whole input if column is empty.
type measure struct {
	*quantity
	column string
}

// measureInput returns the sorted, distinct values of the measures of the whole input, and of the wanted columns.
func measureInput(format *codec.Format, values []byte, params codec.Params, wanted func(column string) bool) map[measure][]int64 {
	schema, numbers := format.Schema, map[measure][]int64{}
	rows := schema.Rows(values)
	for i, column := range schema.Columns() {
		if !wanted(column.Name) {
			continue
		}
		words := make([]uint64, 0, min(rows, measuredRows))
		for row := range min(rows, measuredRows) {
			if !schema.IsNull(values, row, i) {
				words = append(words, schema.Word(values, row, i))
			}
		}
		found := make([][]int64, len(quantities))
		add := func(q *quantity, n int64) {
			if list := &found[q.index]; len(*list) == 0 || (*list)[len(*list)-1] != n {
				*list = append(*list, n)
			}
		}
		if column.IsFloat() {
			measureFloats(column, words, add)
		} else {
			measureInts(words, add)
		}
		if len(words) > 0 && i == schema.Find(codec.RoleTime) && format.Takes(codec.Encode, codec.ParamStart) {
			start, _ := format.Defaults(values).Int(codec.ParamStart, 0)
			start, _ = params.Int(codec.ParamStart, start)
			add(firstGap, int64(words[0])-start)
		}
		for at, list := range found {
			if list != nil {
				numbers[measure{quantities[at], column.Name}] = list
			}
		}
	}
	if schema.IsText() {
		measureText(values, numbers)
	} else {
		numbers[measure{quantity: rowCount}] = []int64{int64(rows)}
	}
	for m, list := range numbers {
		slices.Sort(list)
		numbers[m] = slices.Clone(slices.Compact(list))
	}
	return numbers
}

func measureInts(words []uint64, add func(*quantity, int64)) {
	size := func(n int64) int64 { return max(n, -max(n, -math.MaxInt64)) }
	var step, run, longest int64
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	for row, word := range words {
		add(cellValue, int64(word))
		add(cellSize, size(int64(word)))
		if least, most = min(least, int64(word)), max(most, int64(word)); row == 0 {
			continue
		}
		// A port that takes 0 for "no row yet" goes wrong one row later.
		if words[row-1] == 0 {
			add(zeroFollowed, 1)
		}
		change := int64(word-words[row-1]) - step
		if step, run = step+change, run+1; change != 0 {
			run = 1
		}
		longest = max(longest, run)
		add(stepValue, step)
		add(stepSize, size(step))
		add(changeValue, change)
		add(changeSize, size(change))
	}
	if len(words) > 1 {
		add(equalSteps, longest)
		add(spread, int64(min(uint64(most-least), math.MaxInt64)))
	}
}

func measureFloats(column codec.Column, words []uint64, add func(*quantity, int64)) {
	var exponents []int
	for row, word := range words {
		if row > 0 {
			xor := word ^ words[row-1]
			if xor == 0 {
				continue
			}
			add(xorLead, int64(column.Type.Bits-bits.Len64(xor)))
			add(xorLength, int64(bits.Len64(xor)-bits.TrailingZeros64(xor)))
		}
		value := column.Type.Float(word)
		if math.IsNaN(value) {
			add(nanCount, 1)
			continue
		}
		size := math.Float64bits(value) &^ (1 << 63)
		if add(floatSize, int64(size)); math.Signbit(value) {
			add(negativeSize, int64(size))
		}
		add(floatBits, int64(53-bits.TrailingZeros64(size|1<<52)))
		if value != 0 && !math.IsInf(value, 0) {
			digits, _, _ := bytes.Cut(strconv.AppendFloat(nil, math.Abs(value), 'e', -1, column.Type.Bits), []byte("e"))
			add(floatDigits, int64(max(len(digits)-1, 1)))
			exponents = append(exponents, math.Ilogb(value))
		}
	}
	if len(exponents) > 1 {
		add(floatRatio, int64(slices.Max(exponents)-slices.Min(exponents)))
	}
}

func measureText(text []byte, numbers map[measure][]int64) {
	var seen [256]bool
	var lengths, present []int64
	for line := range bytes.Lines(text) {
		lengths = append(lengths, int64(len(line)))
		for _, b := range line {
			if !seen[b] {
				seen[b], present = true, append(present, int64(b))
			}
		}
	}
	numbers[measure{quantity: lineLength}], numbers[measure{quantity: textByte}] = lengths, present
	numbers[measure{quantity: bareLines}] = []int64{int64(bytes.Count(text, []byte("\n")) - bytes.Count(text, []byte("\r\n")))}
	numbers[measure{quantity: byteCount}] = []int64{int64(len(text))}
	numbers[measure{quantity: rowCount}] = []int64{int64(len(lengths))}
}

func (q *quantity) show(n int64) string {
	if q.isFloat {
		return fmt.Sprint(math.Float64frombits(uint64(n)))
	}
	return fmt.Sprint(n)
}
