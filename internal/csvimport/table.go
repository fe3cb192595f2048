package csvimport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
)

// fieldsByName finds in the file each column of a format's rows: first those to which the user has
// given a role, then those of the same name, and last those whose names mean the same, as qty and size do.
func (r *Reader) fieldsByName(f *codec.Format) ([]field, error) {
	wanted := f.Schema.Columns()
	sources := slices.Repeat([]int{-1}, len(wanted))
	ways := []func(codec.Column) (int, error){r.layout.chosenFor, r.layout.namedLike, r.layout.withRoleOf}
	if !f.IsTable() { // its names are ours, not the user's
		ways = ways[2:]
	}
	for _, find := range ways {
		for i, column := range wanted {
			if sources[i] >= 0 {
				continue
			}
			source, err := find(column)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(sources, source) {
				sources[i] = source
			}
		}
	}
	fields := make([]field, len(wanted))
	for i, column := range wanted {
		if sources[i] < 0 && !f.IsTable() {
			return nil, r.lacks(f, roleOf(column))
		} else if sources[i] < 0 {
			return nil, fault("nothing in the file fills the column %s of %s; use the file's name for it, "+
				"or give a role as in %s; %s", column, f.Name, columnsOption.With("price=NAME"), r.describe()).asMisfit()
		}
		fields[i] = r.fieldFor(column, sources[i], UnitOf(f))
	}
	return fields, nil
}

// fieldFor reads a column of the file as a column of a schema. Times are wanted in the
// given unit or, if that is 0, in the one that the column's name ends in.
func (r *Reader) fieldFor(wanted codec.Column, source int, unit Unit) field {
	in := r.layout[source]
	f := field{
		holds: wanted.Type, nullable: wanted.Nullable, column: source, dateColumn: -1,
		isTime:  wanted.Type == codec.Time || !wanted.IsFloat() && in.role == timeRole,
		isPrice: in.role.isPrice() || roleOf(wanted).isPrice(),
	}
	if !f.isTime {
		return f
	}
	f.unit = cmp.Or(unit, unitInName(wanted.Name))
	if time, date, _ := r.layout.timeColumns(); time == source {
		f.dateColumn = date
	}
	return f
}

func (r role) isPrice() bool { return r == bidRole || r == askRole || r == priceRole }

func roleOf(c codec.Column) role {
	if c.Type == codec.Time {
		return timeRole
	}
	return recognise(c.Name).role
}

// splitUnit takes apart a name such as expiry_ms.
func splitUnit(name string) (stem string, unit Unit) {
	words := wordsOf(name)
	if last := len(words) - 1; last > 0 && unitWords[words[last]] != 0 {
		return strings.Join(words[:last], "_"), unitWords[words[last]]
	}
	return name, 0
}

func unitInName(name string) Unit {
	_, unit := splitUnit(name)
	return cmp.Or(unit, recognise(name).unit)
}

// NameWithUnit returns a name for a column of times that says their unit, if that is not 0.
func NameWithUnit(name string, unit Unit) string {
	if stem, _ := splitUnit(name); unit != 0 && unitInName(name) != unit {
		return stem + "_" + unit.Symbol()
	}
	return name
}

// UnitOfFirstTime is [UnitOf], or else the unit in the name of the first column of times.
func UnitOfFirstTime(f *codec.Format) Unit {
	for _, column := range f.Schema.Columns() {
		if column.Type == codec.Time {
			return cmp.Or(UnitOf(f), unitInName(column.Name))
		}
	}
	return UnitOf(f)
}

// LikelyUnit returns the only unit in which a count since 1970 falls in the years 1980 to 2099, or 0.
func LikelyUnit(count int64) Unit { return likelyUnit(fmt.Sprint(count)) }

// Unit returns the unit that all columns of times have in the rows so far, or 0 if there is no such unit.
func (r *Reader) Unit() Unit {
	var units []Unit
	for _, f := range r.fields {
		if f.holds == codec.Time && f.times != nil {
			units = append(units, f.times.to)
		} else if f.holds == codec.Time {
			units = append(units, f.unit)
		}
	}
	if len(slices.Compact(units)) != 1 {
		return 0
	}
	return units[0]
}

// numberedName is what a schema calls a column that has no usable name in the file.
func numberedName(column int) string { return fmt.Sprint("column", column+1) }

func (l layout) chosenFor(wanted codec.Column) (int, error) {
	return l.onlyMatch(func(c column) bool { return c.rank == namedByUser && c.role != noRole && c.role == roleOf(wanted) }), nil
}

func (l layout) namedLike(wanted codec.Column) (int, error) {
	stem := wanted.Name
	if wanted.Type == codec.Time {
		stem, _ = splitUnit(wanted.Name)
	}
	for _, same := range []func(name string) bool{
		func(name string) bool { return name == wanted.Name },
		func(name string) bool { return sameName(name, wanted.Name) },
		func(name string) bool { return sameName(name, stem) },
	} {
		if i := l.onlyMatch(func(c column) bool { return !c.leftOut && same(c.name) }); i >= 0 {
			return i, nil
		}
	}
	for i, c := range l {
		if !c.leftOut && numberedName(i) == stem {
			return i, nil
		}
	}
	return -1, nil
}

func (l layout) withRoleOf(wanted codec.Column) (int, error) {
	switch role := roleOf(wanted); role {
	case noRole:
		return -1, nil
	case timeRole:
		time, _, err := l.timeColumns()
		return time, err
	default:
		return l.withRole(role)
	}
}
