package codec

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
)

// ColumnType holds everything that depends on what a column's words mean. A type
// that is defined in another package is judged, fuzzed and shrunk like those here.
type ColumnType struct {
	Name string
	// Show writes a cell for people.
	Show func(word uint64) string
	// Draw returns a random column of valid words for the fuzzer.
	Draw func(Random) []uint64
	// Simpler returns words to try in place of one in a failing input, the simplest
	// first. previous is the word in the row before. Invalid words are passed over.
	Simpler func(word, previous uint64) []uint64
	// Complexity says how hard a word is to read. Shrinking only ever lowers it.
	Complexity func(word uint64) int

	// The rest is optional.

	// Valid reports whether a word is a value of the type; nil if every word is.
	Valid func(word uint64) bool
	// Float returns the number in a word; nil unless the type is floating-point.
	Float func(word uint64) float64
	// Finite turns a NaN or an infinity into a number with nearly the same bits.
	// A type that has Float needs it.
	Finite func(word uint64) uint64
}

// Random is what the fuzzer offers to [ColumnType.Draw].
type Random interface {
	// Rows is the length of the column to draw.
	Rows() int
	// Word returns 64 random bits.
	Word() uint64
	// These return whole columns that aim at the edges of known coding schemes.
	Times() []uint64
	Integers() []uint64
	Floats() []uint64
}

func (t *ColumnType) complete() bool {
	return t != nil && t.Show != nil && t.Draw != nil && t.Simpler != nil && t.Complexity != nil &&
		(t.Float == nil || t.Finite != nil)
}

// The column types of the formats in the table.
var (
	Time    = &ColumnType{Name: "time", Show: showInt, Draw: Random.Times, Simpler: simplerInts, Complexity: intComplexity}
	Int64   = &ColumnType{Name: "i64", Show: showInt, Draw: Random.Integers, Simpler: simplerInts, Complexity: intComplexity}
	Float64 = &ColumnType{
		Name: "f64", Show: showFloat, Draw: Random.Floats, Simpler: simplerFloats, Complexity: floatComplexity,
		Float:  math.Float64frombits,
		Finite: func(word uint64) uint64 { return word &^ (1 << 52) }, // lowers the exponent by one
	}
)

func showInt(word uint64) string { return strconv.FormatInt(int64(word), 10) }

func intComplexity(word uint64) int {
	v := int64(word)
	return 2*bits.Len64(uint64(max(v, -v))) + int(word>>63)
}

func simplerInts(word, previous uint64) []uint64 {
	out := []uint64{0, previous, 1, previous + 1}
	for _, shift := range []int{32, 16, 8, 4, 2, 1} {
		out = append(out, previous+uint64(int64(word-previous)>>shift))
	}
	return out
}

func showFloat(word uint64) string {
	return fmt.Sprintf("%s (0x%016x)", FormatFloat(math.Float64frombits(word)), word)
}

// FormatFloat gives the shortest decimal form, with no exponent in the range of prices.
func FormatFloat(v float64) string {
	if size := math.Abs(v); size == 0 || size >= 1e-9 && size < 1e18 {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

func floatComplexity(word uint64) int {
	fractionBits := bits.OnesCount64(word << 12)
	if v := math.Float64frombits(word); !math.IsNaN(v) {
		return 8*len(strconv.FormatFloat(v, 'g', -1, 64)) + fractionBits
	}
	return 200 + fractionBits + int(word>>63)
}

func simplerFloats(word, previous uint64) []uint64 {
	out := []uint64{math.Float64bits(1), 0, previous, math.Float64bits(2), word &^ (1 << 63)}
	for _, digits := range []int{1, 2, 4, 8} {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(math.Float64frombits(word), 'g', digits, 64), 64)
		out = append(out, math.Float64bits(rounded))
	}
	// An XOR with the same first and last bit, and no bits between them.
	if xor := word ^ previous; xor != 0 {
		out = append(out, previous^(1<<(bits.Len64(xor)-1)|xor&-xor))
	}
	// The same fraction with the exponent of 1.
	return append(out, word&^(0x7ff<<52)|0x3ff<<52)
}
