package ticktablecases

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaintable"
)

// These spell the fields of a column as the document names them.

func small(n uint64) cases.Bits {
	return cases.Bits("0").Times(bits.Len64(n)) + "1" + cases.Uint(n, max(bits.Len64(n)-1, 0))
}

func sized(n uint64) cases.Bits {
	return cases.Uint(uint64(bits.Len64(n)), 7) + cases.Uint(n, bits.Len64(n))
}

func withLength(fields cases.Bits) cases.Bits { return small(uint64(fields.Len())) + fields }

// flat is a flat sequence up to its bins, each of which is a gap and a width change.
func flat(centre int64, unit uint64, bins ...[2]int64) cases.Bits {
	head := "0" + sized(plain.Zigzag(centre)) + sized(unit) + cases.Uint(uint64(len(bins)-1), 8)
	for _, bin := range bins {
		head += small(plain.Zigzag(bin[0])) + small(plain.Zigzag(bin[1]))
	}
	return head
}

// constant is a whole sequence of one number.
func constant(n int64) cases.Bits { return flat(n, 1, [2]int64{}) + withLength("") }

// The heads of columns with no reference.
const (
	words       cases.Bits = "000 1 0"
	markedWords cases.Bits = "000 1 1"
	xorForm     cases.Bits = "001 1 0"
)

// grid is the head of a column on a grid with no reference and no marks.
func grid(form, scale uint64) cases.Bits { return cases.Uint(form, 3) + cases.Uint(scale, 5) + "1 0" }

// twoBins begins a sequence whose bins hold just 0 and just 1.
var twoBins = flat(0, 1, [2]int64{}, [2]int64{})

// onlyZeros is a code's fields before its length, such that symbol 0 has all 16 slots and takes no state bits.
var onlyZeros = "00 0100 0" + small(16)

// firstStates are eight of four bits.
var firstStates = cases.Bits("0101").Times(8)

func block(columns ...cases.Bits) (data []byte) {
	for _, c := range columns {
		data = slices.Concat(data, cases.Varint(uint64(len(c.Bytes()))).Bytes(), c.Bytes())
	}
	return data
}

// framed returns a stream of one block with right checksums, for columns that have no times.
func (b builder) framed(list string, rows uint32, block []byte) []byte {
	t := newTable(list, nil)
	empty := b.write(t, t.params(), nil)
	header, endMark := empty[:len(empty)-4], string(empty[len(empty)-4:])
	return sealed(append(plaintable.AppendBlock(header, rows, math.MaxInt64, math.MinInt64, block), endMark...))
}

func sealed(stream []byte) []byte {
	plaintable.Seal(stream)
	return stream
}

// handMade adds valid streams that no choice of the plain writer gives.
func (b builder) handMade() {
	add := func(name, note, rule string, t table, columns ...cases.Bits) {
		b.draft("hand-made/"+name, note, rule).Params(t.params()).
			Accept(b.framed(t.ColumnList(), uint32(t.Rows(t.values)), block(columns...)), t.values)
	}
	add("unit-0", "A unit of 0 is rejected, or taken for 1.", "TABLE-RESIDUAL", newTable("n:i64", ints(5, 5)),
		words+flat(5, 0, [2]int64{3, 2})+withLength("01 11"))
	add("gap-of-64-bits", "A small field of 64 bits is not read whole.", "TABLE-SMALL", newTable("n:i64", ints(math.MinInt64)),
		words+flat(0, 1, [2]int64{math.MinInt64, 0})+withLength(""))
	add("bin-that-wraps", "A bin's low and its offset are not added modulo 2^64.", "TABLE-OFFSETS", newTable("n:i64", ints(-2)),
		words+flat(0, 1, [2]int64{math.MaxInt64, 63})+withLength(cases.Bits("1").Times(63)))
	add("one-symbol-has-every-slot", "A symbol that takes no state bits is not handled.", "TABLE-WEIGHTS", newTable("n:i64", ints(0, 0, 0)),
		words+twoBins+onlyZeros+withLength(firstStates)+withLength(""))
	add("last-symbol-has-every-slot", "The last symbol's weight is read, or is not the rest.", "TABLE-WEIGHTS", newTable("n:i64", ints(1, 1)),
		words+twoBins+"00 0100 0"+small(0)+withLength(firstStates)+withLength(""))
	largestTable := words + flat(0, 1, make([][2]int64, 3)...) + "00 1100 0"
	noSymbolBits := withLength(cases.Bits("0").Times(8*12)) + withLength("")
	add("weights-left-over", "The weights after the last slot is dealt stay as the column before had them.", "TABLE-WEIGHTS",
		newTable("a:i64,b:i64", ints(1, 1), ints(0, 0)),
		largestTable+small(0)+small(4096)+noSymbolBits, largestTable+small(4096)+noSymbolBits)
	add("256-bins", "The count of bins is kept in a byte.", "TABLE-BIN", newTable("n:i64", ints(255, 255)),
		words+flat(0, 1, make([][2]int64, 256)...)+"00 0100 0"+small(0).Times(255)+withLength(firstStates)+withLength(""))
	add("overlapping-bins", "Bins that overlap are rejected.", "TABLE-BIN", newTable("n:i64", ints(3, 2)),
		words+flat(0, 1, [2]int64{0, 3}, [2]int64{-6, -2})+"00 0100 0"+small(0)+withLength(firstStates)+withLength("1 0"))
	add("huge-cut", "A cut is narrowed to fewer than 64 bits.", "TABLE-CLASS", newTable("n:i64", make([]uint64, 16)),
		words+twoBins+"00 0100 1"+small(1<<32)+small(1<<63)+small(16)+small(0)+small(0)+withLength(firstStates)+withLength(""))
	// Table 0 has only the last symbol, and the others only the first.
	lastThenFirst := small(0).Times(255) + small(16) + small(16)
	for cut, second := range []int64{0, 255, 255} {
		add(fmt.Sprint("cut-at-", 255+cut), "A cut is kept in a byte.", "TABLE-CLASS", newTable("n:i64", slices.Repeat(ints(255, second), 8)),
			words+flat(0, 1, make([][2]int64, 256)...)+"00 0100 1"+small(255+uint64(cut)).Times(2)+lastThenFirst+withLength(firstStates)+withLength(""))
	}
	add("narrow-words", "A cell keeps more of its word than its type has.", "TABLE-NARROW",
		newTable("a:i8,b:u8,c:i32,d:f32", ints(-128), ints(128), ints(-1), ints(0xffffffff)),
		words+constant(0x180), words+constant(-128), words+constant(0x1ffffffff), words+constant(-1))
	add("reference-before-narrowing", "A reference gives its cell, and not its whole integer.", "TABLE-REFERENCE",
		newTable("a:u8,b:i64", ints(1), ints(259)), words+constant(257), "000 01 0"+constant(2))
	add("reference-to-nulls", "A null in a reference gives 0, and not its integer.", "TABLE-REFERENCE",
		newTable("a:i64?,b:i64", ints(0), ints(9)).withNulls(0, 0), markedWords+constant(8)+small(0)+constant(7), "000 01 0"+constant(2))
	const high = 1<<63 + 1<<60 + 1<<51 - 1<<64 // bits that no mantissa has
	for form, name := range []string{"divided", "multiplied", "split"} {
		add("reference-to-grid-"+name, "A reference gives its mantissa, and not its whole integer.", "TABLE-REFERENCE",
			newTable("x:f64,n:i64", floats(5), ints(high+7)), grid(uint64(2+form), 0)+constant(high+5), "000 01 0"+constant(2))
	}
	add("reference-to-f32-words", "A reference gives the 32 bits of its cell, and not its whole integer.", "TABLE-REFERENCE",
		newTable("x:f32,n:i64", ints(5), ints(high+7)), words+constant(high+5), "000 01 0"+constant(2))
	add("reference-to-f32-xor", "A reference gives the 32 bits of its cell, and not its whole integer.", "TABLE-REFERENCE",
		newTable("x:f32,n:i64", ints(5), ints(1<<60+7)), xorForm+cases.Uint(1<<60+5, 64), "000 01 0"+constant(2))
	add("reference-to-corrections", "A reference gives its integer with the mark added.", "TABLE-REFERENCE",
		newTable("a:i64,b:i64", ints(10), ints(9)), markedWords+constant(3)+small(0)+constant(7), "000 01 0"+constant(2))
	add("reference-to-exceptions", "A reference gives its exception, and not its integer.", "TABLE-REFERENCE",
		newTable("a:i64,b:i64", ints(100), ints(9)), markedWords+constant(9)+small(1)+constant(100)+constant(7), "000 01 0"+constant(2))
	add("reference-through-narrow-column", "A sum with a reference is cut to its column's width before it is referred to.",
		"TABLE-REFERENCE", newTable("a:i64,b:u8,c:i64", ints(high), ints(2), ints(high+5)),
		words+constant(high), "000 01 0"+constant(2), "000 01 0"+constant(3))
	add("exceptions-among-integers", "Exceptions are read only on a grid.", "TABLE-MARK-EXCEPTION",
		newTable("a:i16", ints(-2, -2)), markedWords+constant(9)+small(2)+constant(0x1fffe)+constant(7))
	add("mark-of-264", "A mark is narrowed to a byte, and taken for a null.", "TABLE-MARK-CORRECTION",
		newTable("a:i64?", ints(271)), markedWords+constant(264)+small(0)+constant(7))
	add("mantissa-of-51-bits", "A mantissa is not the low 51 bits of its integer.", "TABLE-MANTISSA",
		newTable("a:f64,b:f64", floats(-0x1p50), floats(0.5)), grid(2, 0)+constant(1<<50), grid(2, 1)+constant(1<<51+5))
	add("split-at-scale-22", "10^22 is taken as a 64-bit integer.", "TABLE-FORM-SPLIT",
		newTable("a:f64,b:f64", floats(-3e-22), floats(0)), grid(4, 22)+constant(-3), grid(4, 3)+constant(0))
}
