package codectest

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/tickproof/tickproof/codec"
)

// isTable reports whether T is a struct of the user's own, and so a row of any-table.
func isTable[T Row]() bool {
	switch any(*new(T)).(type) {
	case float64, int64, Point, Quote, byte:
		return false
	}
	return true
}

var typeNames = map[reflect.Kind]string{
	reflect.Float64: "f64", reflect.Float32: "f32",
	reflect.Int8: "i8", reflect.Int16: "i16", reflect.Int32: "i32", reflect.Int64: "i64",
	reflect.Uint8: "u8", reflect.Uint16: "u16", reflect.Uint32: "u32", reflect.Uint64: "u64",
}

// tableSchema returns the columns that a struct's fields stand for.
func tableSchema(row reflect.Type) (*codec.Schema, error) {
	if row.Kind() != reflect.Struct || row.NumField() == 0 {
		return nil, fmt.Errorf("%s is not a row: that is float64, int64, byte, Point, Quote or a struct of numbers", row)
	}
	var columns []string
	for field := range row.Fields() {
		number, mark := field.Type, ""
		if number.Kind() == reflect.Pointer {
			number, mark = number.Elem(), "?"
		}
		name, tag := typeNames[number.Kind()], field.Tag.Get("tickproof")
		switch {
		case name == "":
			return nil, fmt.Errorf("%s.%s is %s; a column is a float, an integer of a stated width, or a pointer to one",
				row, field.Name, field.Type)
		case tag == "time" && name == "i64":
			name = "time"
		case tag != "":
			return nil, fmt.Errorf(`%s.%s: the only tag is tickproof:"time", on an int64`, row, field.Name)
		}
		columns = append(columns, field.Name+":"+name+mark)
	}
	return codec.ParseColumns(strings.Join(columns, ","))
}

// eachCell calls visit with the address of every field of every row. Cells are copied as bits through
// these addresses, since reflection passes a float32 through a float64 and so changes a signalling NaN.
func eachCell[T Row](rows []T, visit func(row, column int, field unsafe.Pointer)) {
	rowType := reflect.TypeFor[T]()
	for column := range rowType.NumField() {
		offset := rowType.Field(column).Offset
		for row := range rows {
			visit(row, column, unsafe.Add(unsafe.Pointer(&rows[row]), offset))
		}
	}
}

func tableRows[T Row](values []byte) []T {
	schema, _ := tableSchema(reflect.TypeFor[T]()) // Run has checked it
	rows := make([]T, schema.Rows(values))
	eachCell(rows, func(row, column int, cell unsafe.Pointer) {
		if schema.IsNull(values, row, column) {
			return
		}
		word, c := schema.Word(values, row, column), schema.Columns()[column]
		if c.Nullable {
			room := unsafe.Pointer(new(uint64)) // large enough for any number
			*(*unsafe.Pointer)(cell), cell = room, room
		}
		switch c.Type.Bits {
		case 8:
			*(*uint8)(cell) = uint8(word)
		case 16:
			*(*uint16)(cell) = uint16(word)
		case 32:
			*(*uint32)(cell) = uint32(word)
		default:
			*(*uint64)(cell) = word
		}
	})
	return rows
}

func tableWire[T Row](rows []T) []byte {
	schema, _ := tableSchema(reflect.TypeFor[T]()) // Run has checked it
	values := make([]byte, len(rows)*schema.RowBytes())
	eachCell(rows, func(row, column int, cell unsafe.Pointer) {
		c := schema.Columns()[column]
		if c.Nullable {
			if cell = *(*unsafe.Pointer)(cell); cell == nil {
				schema.SetNull(values, row, column)
				return
			}
		}
		var word uint64
		switch c.Type.Bits {
		case 8:
			word = uint64(*(*uint8)(cell))
		case 16:
			word = uint64(*(*uint16)(cell))
		case 32:
			word = uint64(*(*uint32)(cell))
		default:
			word = *(*uint64)(cell)
		}
		schema.SetWord(values, row, column, c.Type.Wrap(word))
	})
	return values
}
