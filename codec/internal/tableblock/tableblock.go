// Package tableblock codes one block of a ticktable: up to [MaxRows] rows of
// typed columns, as "The block" in spec/ticktable.md describes. The container
// around it supplies the columns' types, the number of rows and the checksum.
//
// Cells are 64-bit words, as on the wire: signed integers sign-extended, the
// others zero-extended, floats as their bits. Nulls are one more word a row,
// whose bit i says that column i is null; a null cell is 0.
//
// A column is encoded in these steps, which introduce the terms that the comments use:
//
//  1. Cells become integers. Floats are put on a decimal grid, if one fits (grid.go). A row's
//     mark is then a small correction to the float, or says that the cell is null or is an
//     exception, which is stored whole (column_encode.go).
//  2. Integers become residuals (predict.go). An earlier column, the reference, may be
//     subtracted, and in a stepped sequence so is the row before.
//  3. Residuals become quotients, by subtracting the commonest one, the centre, and dividing
//     by the greatest common divisor, the unit (sequence_encode.go).
//  4. Quotients are sorted into bins, which are ranges (bins.go, favourites.go). A row's bin is
//     entropy-coded (model.go, package tans), and its offset in the bin is stored as plain bits.
//
// An [Encoder] or a [Decoder] serves one goroutine. It keeps its buffers, so it
// stops allocating once it has seen its largest block.
package tableblock

import (
	"slices"
	"unsafe"

	"github.com/tickproof/tickproof/codec/internal/tableblock/tans"
)

// MaxRows is the most rows in a block. The least is 1.
const MaxRows = tans.MaxCount

// Type is the type of a column's cells.
type Type uint8

// The types.
const (
	Time Type = iota
	F64
	F32
	I8
	I16
	I32
	I64
	U8
	U16
	U32
	U64
)

var typeBits = [...]uint{Time: 64, F64: 64, F32: 32, I8: 8, I16: 16, I32: 32, I64: 64, U8: 8, U16: 16, U32: 32, U64: 64}

// TypeNames are the names that the document gives the types.
var TypeNames = []string{"time", "f64", "f32", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"}

func (t Type) String() string { return TypeNames[t] }

func (t Type) float() bool { return t == F64 || t == F32 }

// narrowing returns the numbers with which (word&mask ^ sign) - sign is the cell
// of this type that has word's low bits.
func (t Type) narrowing() (mask, sign uint64) {
	mask = ^uint64(0) >> (64 - typeBits[t])
	if I8 <= t && t <= I64 {
		sign = mask/2 + 1
	}
	return mask, sign
}

// Column describes a column. Only the first 64 can be nullable.
type Column struct {
	Type     Type
	Nullable bool
}

// nullable returns the bits that a row's word of nulls may have.
func nullable(columns []Column) (mask uint64) {
	for i, column := range columns {
		if column.Nullable {
			mask |= 1 << i
		}
	}
	return mask
}

// RowBytes returns the size of a wire row: a word a column, after the word of
// nulls if any column is nullable.
func RowBytes(columns []Column) int {
	if nullable(columns) != 0 {
		return 8 + 8*len(columns)
	}
	return 8 * len(columns)
}

// Words returns the same memory as 64-bit words.
func Words[T ~int64 | ~uint64 | ~float64](cells []T) []uint64 { return view[uint64](cells) }

// FromWords is the inverse of [Words].
func FromWords[T ~int64 | ~uint64 | ~float64](words []uint64) []T { return view[T](words) }

func view[To, From ~int64 | ~uint64 | ~float64](cells []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(cells))), len(cells))
}

// resized returns a buffer of n elements, whose contents are arbitrary.
func resized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }

// stripRows is how many rows go through all the steps of a job together, so
// that they stay in the first-level cache.
const stripRows = 512

// form says how a column's integers become its cells (TABLE-FORM).
type form uint8

const (
	formWords form = iota
	formXOR
	formDivided
	formMultiplied
	formSplit
)

func (f form) grid() bool { return f >= formDivided }

// A mark is one of these two, or else a correction (TABLE-MARK-CORRECTION).
const (
	markNull      = 8
	markException = 9
)

// The widths of the fixed fields.
const (
	formBits       = 3
	scaleBits      = 5
	binCountBits   = 8
	logBits        = 4
	groupBits      = 2
	sizedWidthBits = 7
)

// maxGroup is the most that the field `group` may be: a symbol stands for 2^group rows.
const maxGroup = 2

// symbolCount returns how many symbols there are for groups of that many bins (TABLE-GROUP).
func symbolCount(bins int, group uint) int {
	count := int64(bins)
	for range group {
		count *= count
	}
	return int(min(count, tans.MaxSymbols+1))
}

// codedCount returns how many symbols the code of that many rows has (TABLE-LANES).
func codedCount(rows int, group uint) int { return tans.Padded((rows-1)>>group + 1) }
