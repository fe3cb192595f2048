package csvimport

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
)

// NewReader reads the header of src, and prepares to read the rows of a format. The rows cannot be text.
func NewReader(src io.Reader, f *codec.Format, o Options) (*Reader, error) {
	r, err := open(src, o)
	if err != nil {
		return nil, err
	}
	plans, err := r.plans(f)
	if err == nil && len(plans) > 1 {
		err = r.choiceNeeded(f, plans)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	r.setFields(f.Name, f.Schema, plans[0])
	return r, nil
}

// plans returns each way in which the file's columns can fill a format's row.
func (r *Reader) plans(f *codec.Format) ([][]field, error) {
	if f.IsTable() || len(f.Schema.Columns()) > 2 {
		fields, err := r.fieldsByName(f)
		return [][]field{fields}, err
	}
	// A lone number, with or without a time, can be taken from any of several columns.
	only, numbers := r.layout.onlyColumn(), f.Schema.Columns()
	var row []field
	if f.Schema.Find(codec.RoleTime) == 0 {
		numbers = numbers[1:]
		time, date, err := r.layout.timeColumns()
		if err != nil {
			return nil, err
		}
		if time < 0 && len(numbers) == 0 && only >= 0 && (r.layout[only].role == noRole || r.layout[only].role == valueRole) {
			time = only
		}
		if time < 0 {
			return nil, r.lacks(f, timeRole)
		}
		row = []field{{holds: codec.Time, isTime: true, column: time, dateColumn: date, unit: UnitOf(f)}}
	}

	if len(numbers) == 0 {
		return [][]field{row}, nil
	}
	holds, roles := numbers[0].Type, []role{valueRole, bidRole, askRole, priceRole}
	if numbers[0].Role == codec.RoleSize {
		roles = []role{valueRole, sizeRole}
	}
	found, err := r.layout.withRoles(roles...)
	switch {
	case found != nil || err != nil:
	case row == nil && only >= 0:
		found = []int{only}
	case row != nil && r.layout.hasLeftOut(): // the user has kept a size on purpose
		found, err = r.layout.withRoles(sizeRole)
	}
	if found == nil && err == nil {
		err = r.lacks(f, roles[len(roles)-1])
	}
	var plans [][]field
	for _, column := range found {
		plans = append(plans, append(slices.Clone(row), field{holds: holds, column: column, dateColumn: -1}))
	}
	return plans, err
}

func (r *Reader) lacks(f *codec.Format, needed role) error {
	name, article := roleNames[needed], "a"
	if needed == askRole {
		article = "an"
	}
	if r.layout.hasLeftOut() {
		return fault("%s needs %s %s column, and %s keeps none", f.Name, article, name, columnsOption).asMisfit()
	}
	return fault("%s needs %s %s column; name one with %s, or by its number; %s",
		f.Name, article, name, columnsOption.With(name+"=NAME"), r.describe()).asMisfit()
}

func (r *Reader) choiceNeeded(f *codec.Format, plans [][]field) error {
	var names, options []string
	for _, fields := range plans {
		names = append(names, r.layout.title(fields[len(fields)-1].column))
		options = append(options, columnsOption.With(r.layout.optionFor(fields)))
	}
	return fault("%s holds one column of prices, and the file has %s; choose with %s",
		f.Name, strings.Join(names, " and "), strings.Join(options, " or ")).asMisfit()
}

// optionFor returns the columns option that chooses fields with one number. It
// replaces the user's own, so it cannot rely on the roles which that gave.
func (l layout) optionFor(fields []field) string {
	byNumber := slices.ContainsFunc(l, func(c column) bool { return c.rank == namedByUser })
	var items []string
	for _, f := range fields {
		switch {
		case !byNumber:
			items = append(items, l.title(f.column))
		case f.dateColumn >= 0:
			items = append(items, fmt.Sprintf("date=%d,time=%d", f.dateColumn+1, f.column+1))
		case f.isTime:
			items = append(items, fmt.Sprintf("time=%d", f.column+1))
		default:
			items = append(items, fmt.Sprintf("value=%d", f.column+1))
		}
	}
	return strings.Join(items, ",")
}
