package ticktable

import (
	"fmt"
	"math"

	"github.com/tickproof/tickproof/codec/internal/tableblock"
)

// Type is the type of a column.
type Type uint8

// The types. Each stands for the Go type of its name, and Time for int64.
const (
	Time Type = iota
	Float64
	Float32
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
)

// Number is the Go type of a column's values.
type Number interface {
	float64 | float32 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// String returns the name that the format's document gives the type, such as f64.
func (t Type) String() string {
	if t > Uint64 {
		return fmt.Sprintf("Type(%d)", uint8(t))
	}
	return tableblock.Type(t).String()
}

// goType moves values between a slice of one Go type and 64-bit cells.
type goType interface {
	// length returns -1 for values of another type. Nil is no rows of any type.
	length(values any) int
	// resize returns that many arbitrary values, in the memory of old if they fit there.
	resize(old any, rows int) any
	// view returns the values' own memory as cells, or nil if they are narrower.
	view(values any) []uint64
	// toCells fills cells with the values from a row on.
	toCells(cells []uint64, values any, from int)
	// fromCells returns the values of the cells, in their memory or in that of old.
	fromCells(old any, cells []uint64) any
}

var goTypes = [...]goType{
	Time: wide[int64]{}, Float64: wide[float64]{}, Int64: wide[int64]{}, Uint64: wide[uint64]{},
	Int8: narrowInt[int8]{}, Int16: narrowInt[int16]{}, Int32: narrowInt[int32]{},
	Uint8: narrowInt[uint8]{}, Uint16: narrowInt[uint16]{}, Uint32: narrowInt[uint32]{},
	Float32: narrowFloat{},
}

// sliceOf has the methods that do not depend on a type's width.
type sliceOf[T Number] struct{}

func (sliceOf[T]) typed(values any) []T {
	typed, _ := values.([]T)
	return typed
}

func (sliceOf[T]) length(values any) int {
	typed, ok := values.([]T)
	if !ok && values != nil {
		return -1
	}
	return len(typed)
}

func (s sliceOf[T]) resize(old any, rows int) any { return resized(s.typed(old), rows) }

type wide[T int64 | uint64 | float64] struct{ sliceOf[T] }

func (w wide[T]) view(values any) []uint64 { return tableblock.Words(w.typed(values)) }

func (w wide[T]) toCells(cells []uint64, values any, from int) { copy(cells, w.view(values)[from:]) }

func (wide[T]) fromCells(_ any, cells []uint64) any { return tableblock.FromWords[T](cells) }

type narrowInt[T int8 | int16 | int32 | uint8 | uint16 | uint32] struct{ sliceOf[T] }

func (narrowInt[T]) view(any) []uint64 { return nil }

func (n narrowInt[T]) toCells(cells []uint64, values any, from int) {
	for row, value := range n.typed(values)[from:][:len(cells)] {
		cells[row] = uint64(value)
	}
}

func (n narrowInt[T]) fromCells(old any, cells []uint64) any {
	values := resized(n.typed(old), len(cells))
	for row, cell := range cells {
		values[row] = T(cell)
	}
	return values
}

type narrowFloat struct{ sliceOf[float32] }

func (narrowFloat) view(any) []uint64 { return nil }

func (n narrowFloat) toCells(cells []uint64, values any, from int) {
	for row, value := range n.typed(values)[from:][:len(cells)] {
		cells[row] = uint64(math.Float32bits(value))
	}
}

func (n narrowFloat) fromCells(old any, cells []uint64) any {
	values := resized(n.typed(old), len(cells))
	for row, cell := range cells {
		values[row] = math.Float32frombits(uint32(cell))
	}
	return values
}
