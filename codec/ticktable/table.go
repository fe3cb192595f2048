package ticktable

import (
	"fmt"
	"slices"
	"time"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/tableblock"
	"github.com/tickproof/tickproof/codec/internal/tablefile"
)

// Table is some rows, column by column.
type Table struct {
	// Unit is that of all times: a second, a millisecond, a microsecond or a nanosecond, or 0 to state none.
	Unit time.Duration
	// Columns are 1 to 64, all of one length. The first of type [Time] is the one that [Index.Range] goes by.
	Columns []Column
}

// Column is one cell of every row. [Times] and [Numbers] make one.
type Column struct {
	// Name is 1 to 64 ASCII letters, digits and underscores, with . and - after the first.
	// The case of its letters is kept, but does not tell two columns apart.
	Name     string
	Type     Type
	Nullable bool
	// Values is a slice of the Go type that Type stands for.
	Values any
	// Nulls says which rows are null, or is nil if none is. The value of a null is not stored, and is read as 0.
	Nulls []bool
}

// Times returns a column of times.
func Times(name string, values []int64) Column { return Column{Name: name, Type: Time, Values: values} }

// Numbers returns a column whose type is that of the values.
func Numbers[T Number](name string, values []T) Column {
	t := Float64
	for goTypes[t].length(values) < 0 {
		t++
	}
	return Column{Name: name, Type: t, Values: values}
}

// OrNull returns the column as one that allows nulls, and has them in the rows that are true.
func (c Column) OrNull(nulls []bool) Column {
	c.Nullable, c.Nulls = true, nulls
	return c
}

// Values returns the values of a column, which is named in any letter case. Times are int64.
func Values[T Number](t *Table, name string) ([]T, error) {
	i := tablefile.FindName(t.names(), name)
	if i < 0 {
		return nil, fmt.Errorf("ticktable: there is no column %q among %q", name, t.names())
	}
	values, ok := t.Columns[i].Values.([]T)
	if !ok {
		return nil, fmt.Errorf("ticktable: the column %s is %T, not %T", name, t.Columns[i].Values, values)
	}
	return values, nil
}

// Rows returns the length of the columns.
func (t *Table) Rows() int {
	if len(t.Columns) == 0 || t.Columns[0].Type > Uint64 {
		return 0
	}
	return max(goTypes[t.Columns[0].Type].length(t.Columns[0].Values), 0)
}

func (t *Table) names() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}

func (c *Column) inBlock() tableblock.Column {
	return tableblock.Column{Type: tableblock.Type(c.Type), Nullable: c.Nullable}
}

func (t *Table) header() (*tablefile.Header, error) {
	columns := make([]tableblock.Column, len(t.Columns))
	for i := range columns {
		columns[i] = t.Columns[i].inBlock()
	}
	return tablefile.NewHeader(t.names(), columns, t.Unit)
}

// has reports whether the table has the columns and the unit of a header.
func (t *Table) has(h *tablefile.Header) bool {
	same := t.Unit == h.Unit && len(t.Columns) == len(h.Columns)
	for i := 0; same && i < len(t.Columns); i++ {
		same = t.Columns[i].Name == h.Names[i] && t.Columns[i].inBlock() == h.Columns[i]
	}
	return same
}

// checkValues checks a table whose types are known to be valid.
func (t *Table) checkValues() error {
	refuse := func(format string, args ...any) error { return codecerr.Refused("TABLE-REFUSE", -1, format, args...) }
	for _, c := range t.Columns {
		switch rows := goTypes[c.Type].length(c.Values); {
		case rows < 0:
			return refuse("column %s has the type %v, and its values are %T", c.Name, c.Type, c.Values)
		case rows != t.Rows():
			return refuse("column %s has %d rows, and %s has %d", c.Name, rows, t.Columns[0].Name, t.Rows())
		case c.Nulls != nil && len(c.Nulls) != rows:
			return refuse("column %s has %d values, and Nulls has %d", c.Name, rows, len(c.Nulls))
		case c.Nulls != nil && !c.Nullable:
			return refuse("column %s has Nulls, and is not Nullable", c.Name)
		}
	}
	return nil
}

// copyTo fills a column of a batch with the cells from a row on, and adds their nulls to the batch's.
func (c *Column) copyTo(dst tablefile.Batch, column, from int) {
	cells := dst.Cells[column]
	goTypes[c.Type].toCells(cells, c.Values, from)
	if c.Nulls == nil {
		return
	}
	for row, null := range c.Nulls[from:][:dst.Rows] {
		if null {
			cells[row] = 0
			dst.Nulls[row] |= 1 << column
		}
	}
}

// describe gives the table some columns of a header, and keeps its slices for their memory.
func (t *Table) describe(h *tablefile.Header, columns []int) {
	t.Unit, t.Columns = h.Unit, resized(t.Columns, len(columns))
	for i, from := range columns {
		c := &t.Columns[i]
		c.Name, c.Type, c.Nullable = h.Names[from], Type(h.Columns[from].Type), h.Columns[from].Nullable
	}
}

// take gives the described table the rows of a batch. Columns of 64 bits share the batch's memory.
func (t *Table) take(batch tablefile.Batch, columns []int) {
	for i, from := range columns {
		c := &t.Columns[i]
		if c.Values = goTypes[c.Type].fromCells(c.Values, batch.Cells[from]); !c.Nullable {
			c.Nulls = nil
			continue
		}
		c.Nulls = resized(c.Nulls, batch.Rows)
		for row, word := range batch.Nulls {
			c.Nulls[row] = word>>from&1 == 1
		}
	}
}

// resized returns a slice of n elements, whose contents are arbitrary.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
