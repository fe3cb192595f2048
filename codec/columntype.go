package codec

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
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

	// Bits is the width of a number, and Signed says that it is an integer in two's complement.
	Bits   int
	Signed bool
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
	Floats32() []uint64
}

func (t *ColumnType) complete() bool {
	return t != nil && t.Show != nil && t.Draw != nil && t.Simpler != nil && t.Complexity != nil &&
		(t.Float == nil || t.Finite != nil)
}

// Wrap keeps the low bits of a word that the type has room for, in wire form.
func (t *ColumnType) Wrap(word uint64) uint64 {
	spare := (64 - t.Bits) % 64
	if t.Signed {
		return uint64(int64(word<<spare) >> spare)
	}
	return word << spare >> spare
}

// Ends returns the least and the greatest value of an integer type.
func (t *ColumnType) Ends() (least, greatest uint64) {
	if t.Signed {
		least = t.Wrap(1 << (t.Bits - 1))
	}
	return least, t.Wrap(least - 1)
}

// The column types that [ParseColumns] knows.
var (
	Time = &ColumnType{
		Name: "time", Bits: 64, Signed: true,
		Show: showInt, Draw: Random.Times, Simpler: simplerInts, Complexity: intComplexity,
	}
	Float64 = floatType(64, 52, math.Float64frombits, math.Float64bits, Random.Floats)
	Float32 = floatType(32, 23,
		func(word uint64) float64 { return float64(math.Float32frombits(uint32(word))) },
		func(v float64) uint64 { return uint64(math.Float32bits(float32(v))) }, Random.Floats32)

	Int8, Int16, Int32, Int64     = intType("i", 8), intType("i", 16), intType("i", 32), intType("i", 64)
	Uint8, Uint16, Uint32, Uint64 = intType("u", 8), intType("u", 16), intType("u", 32), intType("u", 64)

	columnTypes = []*ColumnType{Time, Float64, Float32, Int8, Int16, Int32, Int64, Uint8, Uint16, Uint32, Uint64}
)

// ColumnTypes returns the types that [ParseColumns] knows.
func ColumnTypes() []*ColumnType { return slices.Clone(columnTypes) }

// intType returns a signed ("i") or an unsigned ("u") type.
func intType(letter string, width int) *ColumnType {
	t := &ColumnType{
		Name: letter + strconv.Itoa(width), Bits: width, Signed: letter == "i",
		Show: showInt, Draw: Random.Integers, Simpler: simplerInts, Complexity: intComplexity,
	}
	if !t.Signed {
		t.Show = func(word uint64) string { return strconv.FormatUint(word, 10) }
		t.Complexity = func(word uint64) int { return 2 * bits.Len64(word) }
	}
	if width < 64 {
		t.Valid = func(word uint64) bool { return word == t.Wrap(word) }
	}
	return t
}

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

// binaryFloat is a format of IEEE 754.
type binaryFloat struct {
	width, fractionBits int
	number              func(word uint64) float64
	word                func(float64) uint64
}

func floatType(width, fractionBits int, number func(uint64) float64, word func(float64) uint64,
	draw func(Random) []uint64,
) *ColumnType {
	f := binaryFloat{width, fractionBits, number, word}
	t := &ColumnType{
		Name: "f" + strconv.Itoa(width), Bits: width, Show: f.show, Draw: draw, Simpler: f.simpler, Complexity: f.complexity,
		Float:  number,
		Finite: func(word uint64) uint64 { return word &^ (1 << fractionBits) }, // lowers the exponent by one
	}
	if width < 64 {
		t.Valid = func(word uint64) bool { return word>>width == 0 }
	}
	return t
}

func (f binaryFloat) show(word uint64) string {
	return fmt.Sprintf("%s (0x%0*x)", formatFloat(f.number(word), f.width), f.width/4, word)
}

// FormatFloat gives the shortest decimal form, with no exponent in the range of prices.
func FormatFloat(v float64) string { return formatFloat(v, 64) }

func formatFloat(v float64, width int) string {
	if size := math.Abs(v); size == 0 || size >= 1e-9 && size < 1e18 {
		return strconv.FormatFloat(v, 'f', -1, width)
	}
	return strconv.FormatFloat(v, 'g', -1, width)
}

func (f binaryFloat) complexity(word uint64) int {
	fractionOnes := bits.OnesCount64(word << (64 - f.fractionBits))
	if v := f.number(word); !math.IsNaN(v) {
		return 8*len(strconv.FormatFloat(v, 'g', -1, f.width)) + fractionOnes
	}
	return 200 + fractionOnes + int(word>>(f.width-1))
}

func (f binaryFloat) simpler(word, previous uint64) []uint64 {
	sign := uint64(1) << (f.width - 1)
	out := []uint64{f.word(1), 0, previous, f.word(2), word &^ sign}
	for _, digits := range []int{1, 2, 4, 8} {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f.number(word), 'g', digits, 64), 64)
		out = append(out, f.word(rounded))
	}
	// An XOR with the same first and last bit, and no bits between them.
	if xor := word ^ previous; xor != 0 {
		out = append(out, previous^(1<<(bits.Len64(xor)-1)|xor&-xor))
	}
	// The same fraction with the exponent of 1.
	return append(out, word&^(sign-1<<f.fractionBits)|f.word(1))
}
