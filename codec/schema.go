package codec

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Schema describes the rows that a format holds.
//
// Rows travel in wire form: one little-endian 64-bit word for each column. If any
// column may be null, each row begins with one more word, whose bit i says that
// column i is null; a null cell is 0. Only the methods here know this layout.
//
// A schema without columns is text, and each of its rows is one byte.
type Schema struct {
	name    string
	columns []Column
	// firstCell is the offset of column 0 in a row: 8 after a null word, else 0.
	firstCell int
}

// Column is one cell of every row.
type Column struct {
	Name     string
	Type     *ColumnType
	Role     Role
	Nullable bool
	// Unit is the unit of a column of times, if the schema fixes one.
	Unit time.Duration
}

// Role says which part of a tick belongs in a column. It may be empty.
type Role string

// The roles.
const (
	RoleTime  Role = "time"
	RoleBid   Role = "bid"
	RoleAsk   Role = "ask"
	RolePrice Role = "price"
	RoleSize  Role = "size"
	// RoleTimeOrSize is for a codec of integers that may be given either.
	RoleTimeOrSize Role = "time or size"
)

// The schemas of the formats in the table. Vector files store their names.
var (
	FloatSchema = mustSchema("floats", priceColumn)
	IntSchema   = mustSchema("ints", Column{Name: "value", Type: Int64, Role: RoleTimeOrSize})
	TimeSchema  = mustSchema("ints", Column{Name: "value", Type: Int64, Role: RoleTime})
	SizeSchema  = mustSchema("ints", Column{Name: "value", Type: Int64, Role: RoleSize})
	PointSchema = mustSchema("points", Column{Name: "time", Type: Time, Role: RoleTime}, priceColumn)
	QuoteSchema = mustSchema("quotes", Column{Name: "time_msc", Type: Time, Role: RoleTime, Unit: time.Millisecond},
		Column{Name: "bid", Type: Float64, Role: RoleBid}, Column{Name: "ask", Type: Float64, Role: RoleAsk})
	TextSchema = &Schema{name: "text"}

	priceColumn = Column{Name: "value", Type: Float64, Role: RolePrice}
)

// MaxColumns is the most columns in a row: the bits of the null word.
const MaxColumns = 64

// NewSchema returns the schema of rows with the given columns.
func NewSchema(name string, columns ...Column) (*Schema, error) {
	if len(columns) == 0 || len(columns) > MaxColumns {
		return nil, fmt.Errorf("a row has 1 to %d columns, not %d", MaxColumns, len(columns))
	}
	s := &Schema{name: name, columns: slices.Clone(columns)}
	for _, column := range columns {
		if !column.Type.complete() {
			return nil, fmt.Errorf("column %q has an unknown type, or one that lacks a required function", column.Name)
		}
		if column.Nullable {
			s.firstCell = 8
		}
	}
	return s, nil
}

func mustSchema(name string, columns ...Column) *Schema {
	s, err := NewSchema(name, columns...)
	if err != nil {
		panic(err)
	}
	return s
}

// IsFloat reports whether the column holds floating-point numbers.
func (c Column) IsFloat() bool { return c.Type.Float != nil }

// Takes reports whether a part of a tick may be put in the column.
func (c Column) Takes(role Role) bool {
	return c.Role == role || c.Role == RoleTimeOrSize && (role == RoleTime || role == RoleSize)
}

// String returns the schema's name.
func (s *Schema) String() string { return s.name }

// Columns returns the columns, which the caller must not change.
func (s *Schema) Columns() []Column { return s.columns }

// IsText reports whether the rows are the bytes of a text.
func (s *Schema) IsText() bool { return len(s.columns) == 0 }

// Find returns the first column that takes a role and is never null, or -1.
func (s *Schema) Find(role Role) int {
	return slices.IndexFunc(s.columns, func(c Column) bool { return c.Takes(role) && !c.Nullable })
}

// Has reports whether [Schema.Find] finds a column.
func (s *Schema) Has(role Role) bool { return s.Find(role) >= 0 }

// HasFloats reports whether any column holds floating-point numbers.
func (s *Schema) HasFloats() bool { return slices.ContainsFunc(s.columns, Column.IsFloat) }

// SameRows reports whether two schemas differ at most in their names and roles.
func (s *Schema) SameRows(other *Schema) bool {
	return slices.EqualFunc(s.columns, other.columns, func(a, b Column) bool {
		return a.Type == b.Type && a.Nullable == b.Nullable
	})
}

// RowBytes returns the size of a row in wire form.
func (s *Schema) RowBytes() int { return max(1, s.Offset(0, len(s.columns))) }

// Rows returns the number of whole rows in values.
func (s *Schema) Rows(values []byte) int { return len(values) / s.RowBytes() }

// Offset returns the byte at which a cell begins.
func (s *Schema) Offset(row, column int) int {
	return row*(s.firstCell+8*len(s.columns)) + s.firstCell + 8*column
}

// Word returns one cell.
func (s *Schema) Word(values []byte, row, column int) uint64 {
	return binary.LittleEndian.Uint64(values[s.Offset(row, column):])
}

// SetWord changes one cell, unless it is null.
func (s *Schema) SetWord(values []byte, row, column int, word uint64) {
	if !s.IsNull(values, row, column) {
		binary.LittleEndian.PutUint64(values[s.Offset(row, column):], word)
	}
}

// IsNull reports whether a cell is null.
func (s *Schema) IsNull(values []byte, row, column int) bool {
	return s.nulls(values, row)>>column&1 == 1
}

// SetNull makes a cell of a nullable column null.
func (s *Schema) SetNull(values []byte, row, column int) {
	s.SetWord(values, row, column, 0)
	values[row*s.RowBytes()+column/8] |= 1 << (column % 8)
}

// ClearNull makes a null cell an ordinary one that holds 0.
func (s *Schema) ClearNull(values []byte, row, column int) {
	if s.IsNull(values, row, column) {
		values[row*s.RowBytes()+column/8] &^= 1 << (column % 8)
	}
}

func (s *Schema) nulls(values []byte, row int) uint64 {
	if s.firstCell == 0 {
		return 0
	}
	return binary.LittleEndian.Uint64(values[row*s.RowBytes():])
}

// Join returns the rows that hold the given words, one slice for each column.
func (s *Schema) Join(columns ...[]uint64) []byte {
	values := make([]byte, len(columns[0])*s.RowBytes())
	for i, column := range columns {
		for row, word := range column {
			s.SetWord(values, row, i, word)
		}
	}
	return values
}

// Validate returns an error unless values are whole rows of valid cells.
func (s *Schema) Validate(values []byte) error {
	if len(values)%s.RowBytes() != 0 {
		return fmt.Errorf("%d bytes of values are not a whole number of %d-byte rows", len(values), s.RowBytes())
	}
	var nullable uint64
	for i, column := range s.columns {
		if column.Nullable {
			nullable |= 1 << i
		}
		valid := column.Type.Valid
		for row := 0; (valid != nil || column.Nullable) && row < s.Rows(values); row++ {
			word, null := s.Word(values, row, i), s.IsNull(values, row, i)
			if null && word != 0 || !null && valid != nil && !valid(word) {
				return fmt.Errorf("in row %d, %#x is not valid in the %s column %q", row, word, column.Type.Name, column.Name)
			}
		}
	}
	for row := 0; nullable != 0 && row < s.Rows(values); row++ {
		if s.nulls(values, row)&^nullable != 0 {
			return fmt.Errorf("row %d has a null in a column that allows none", row)
		}
	}
	return nil
}

// FormatRow shows a row to people.
func (s *Schema) FormatRow(values []byte, row int) string {
	if s.IsText() {
		return strconv.QuoteToASCII(string(values[row : row+1]))
	}
	cells := make([]string, len(s.columns))
	for i, column := range s.columns {
		if cells[i] = "null"; !s.IsNull(values, row, i) {
			cells[i] = column.Type.Show(s.Word(values, row, i))
		}
	}
	return strings.Join(cells, ", ")
}
