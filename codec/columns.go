package codec

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// ExampleColumns are the columns of a table for which none are given.
const ExampleColumns = "at:time,price:f64,size:u32?,side:u8"

// A name has to fit in a word of the protocol, a line of CSV and a file name.
var columnName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}$`)

// ParseColumns reads a list such as [ExampleColumns]: NAME:TYPE for each column, and
// "?" after a type that allows nulls. Columns of times get the role of a time, and
// those called bid, ask, price or size get that role.
func ParseColumns(list string) (*Schema, error) {
	var columns []Column
	for item := range strings.SplitSeq(list, ",") {
		column, err := parseColumn(strings.TrimSpace(item))
		if err != nil {
			return nil, fmt.Errorf("column %d, %.80q: %w", len(columns)+1, item, err)
		}
		if slices.ContainsFunc(columns, func(c Column) bool { return strings.EqualFold(c.Name, column.Name) }) {
			return nil, fmt.Errorf("two columns are called %q", column.Name)
		}
		if columns = append(columns, column); len(columns) > MaxColumns {
			return nil, fmt.Errorf("a row has at most %d columns", MaxColumns)
		}
	}
	return NewSchema("table", columns...)
}

func parseColumn(item string) (Column, error) {
	name, typeName, typed := strings.Cut(item, ":")
	if !typed {
		return Column{}, fmt.Errorf("a column is NAME:TYPE, as in %s", ExampleColumns)
	}
	column := Column{Name: strings.TrimSpace(name)}
	if !columnName.MatchString(column.Name) {
		return Column{}, fmt.Errorf("a name is 1 to 64 letters, digits and underscores, with . and - after the first")
	}
	typeName, column.Nullable = strings.CutSuffix(typeName, "?")
	var known []string
	for _, t := range columnTypes {
		if known = append(known, t.Name); strings.EqualFold(t.Name, strings.TrimSpace(typeName)) {
			column.Type = t
		}
	}
	switch role := Role(strings.ToLower(column.Name)); {
	case column.Type == nil:
		return Column{}, fmt.Errorf("the types are %s, and ? after one allows nulls", strings.Join(known, ", "))
	case column.Type == Time:
		column.Role = RoleTime
	case role == RoleBid || role == RoleAsk || role == RolePrice || role == RoleSize:
		column.Role = role
	}
	return column, nil
}

// String returns the column as [ParseColumns] reads it.
func (c Column) String() string {
	if c.Nullable {
		return c.Name + ":" + c.Type.Name + "?"
	}
	return c.Name + ":" + c.Type.Name
}

// ColumnList returns the columns as [ParseColumns] reads them.
func (s *Schema) ColumnList() string {
	items := make([]string, len(s.columns))
	for i, column := range s.columns {
		items[i] = column.String()
	}
	return strings.Join(items, ",")
}

// exampleSchema is the Schema of a format that takes [columnsParam], until [Format.For] gives it the real one.
var exampleSchema, _ = ParseColumns(ExampleColumns)

// columnsParam makes a format's rows depend on its parameters. The fuzzer draws from the samples.
func columnsParam(op Op, samples ...string) Param {
	return Param{Name: ParamColumns, Op: op, Samples: samples, Pinned: ExampleColumns,
		Help: "the `list` of the columns, as in " + ExampleColumns}
}

// IsTable reports whether the format's columns are a parameter. Then Schema is only
// an example, until [Format.For] has been given the real ones.
func (f *Format) IsTable() bool { return f.Takes(Encode, ParamColumns) }

// TakesClaimedColumns reports whether the format is a table whose columns each port chooses for itself.
func (f *Format) TakesClaimedColumns() bool { return f.IsTable() && !f.KnownBytes() }

// For returns the format with the rows that the parameters describe. That is f itself
// unless f is a table and p has columns. With an error, it also returns f.
func (f *Format) For(p Params) (*Format, error) {
	list, given := p[ParamColumns]
	if !given || !f.IsTable() {
		return f, nil
	}
	schema, err := ParseColumns(list)
	if err != nil {
		return f, fmt.Errorf("%s: %w", ParamColumns, err)
	}
	fixed := *f
	fixed.Schema, fixed.Params = schema, slices.Clone(f.Params)
	for i, param := range fixed.Params {
		if param.Name == ParamColumns {
			fixed.Params[i].Pinned, fixed.Params[i].Samples = schema.ColumnList(), nil
		}
	}
	return &fixed, nil
}

// WithColumns sets the columns in a copy of p to those of Schema, if the format is a table.
func (f *Format) WithColumns(p Params) Params {
	if !f.IsTable() {
		return p
	}
	out := Params{}
	maps.Copy(out, p)
	out[ParamColumns] = f.Schema.ColumnList()
	return out
}
