package claims

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
)

func setColumns(l *Limits, list string) error {
	schema, err := codec.ParseColumns(list)
	if err == nil {
		l.Columns = schema.ColumnList()
	}
	return err
}

// Table returns the format with the claimed columns. A format whose columns are not
// the port's to choose is returned as it is.
func (s Set) Table(format *codec.Format) (*codec.Format, error) {
	if !format.TakesClaimedColumns() {
		return format, nil
	}
	columns := s.For(format).Columns
	if columns == "" {
		return nil, errors.New("no claim gives its columns; write one like columns=" + codec.ExampleColumns)
	}
	return format.For(codec.Params{codec.ParamColumns: columns})
}

// WithoutColumns returns the claims that leave inputs out. Columns only say what the rows are.
func (s Set) WithoutColumns() Set {
	rest := maps.Clone(s)
	maps.DeleteFunc(rest, func(key, _ string) bool { return givesColumns(key) })
	return rest
}

// Binding returns the claims that are general, or for one of these formats.
func (s Set) Binding(formats []string) Set {
	rest := maps.Clone(s)
	maps.DeleteFunc(rest, func(key, _ string) bool {
		format, _ := splitKey(key)
		return format != "" && !slices.Contains(formats, format)
	})
	return rest
}

func givesColumns(key string) bool {
	_, name := splitKey(key)
	return strings.EqualFold(name, codec.ParamColumns)
}

// otherColumns reports whether the port has claimed rows that differ from the format's.
func (l Limits) otherColumns() bool {
	if l.Columns == "" || !l.format.TakesClaimedColumns() {
		return false
	}
	claimed, _ := codec.ParseColumns(l.Columns) // setColumns has checked them
	return !claimed.SameRows(l.format.Schema)
}
