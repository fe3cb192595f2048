package csvimport

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/safetext"
)

// plan says which columns fill a format's row: the time, if it has one, and then the numbers.
type plan struct {
	time, date int // -1 for none
	numbers    []int
	whole      []bool // for each of the numbers, whether it is an integer
}

// roleOf gives the file's column that fills a format's column of numbers.
var roleOf = map[codec.Role]role{codec.RoleBid: bidRole, codec.RoleAsk: askRole, codec.RolePrice: priceRole, codec.RoleSize: sizeRole}

// plans returns each way in which the columns can fill a format.
func (r *Reader) plans(f *codec.Format) ([]plan, error) {
	l, base := r.layout, plan{time: -1, date: -1}
	numbers, needsTime := f.Schema.Columns(), f.Schema.Find(codec.RoleTime) == 0
	if needsTime {
		numbers = numbers[1:]
	}
	for _, column := range numbers {
		if _, known := roleOf[column.Role]; !known || column.Nullable || column.Type != codec.Float64 && column.Type != codec.Int64 {
			return nil, misfit("a tick file cannot fill the %s column %q of %s", column.Type.Name, column.Name, f.Name)
		}
		base.whole = append(base.whole, !column.IsFloat())
	}
	only := l.onlyColumn()
	if needsTime {
		var err error
		if base.time, base.date, err = l.timeColumns(); err != nil {
			return nil, err
		}
		if base.time < 0 && len(numbers) == 0 && only >= 0 && (l[only].role == noRole || l[only].role == valueRole) {
			base.time = only
		}
		if base.time < 0 {
			return nil, r.lacks(f, timeRole)
		}
	}

	candidates := []role{valueRole, bidRole, askRole, priceRole}
	switch {
	case len(numbers) != 1: // only a lone number can be taken from any of several columns
		for _, column := range numbers {
			i, err := l.withRole(roleOf[column.Role])
			if err != nil {
				return nil, err
			}
			if i < 0 {
				return nil, r.lacks(f, roleOf[column.Role])
			}
			base.numbers = append(base.numbers, i)
		}
		return []plan{base}, nil
	case numbers[0].Role == codec.RoleSize:
		candidates = []role{valueRole, sizeRole}
	}
	found, err := l.withRoles(candidates)
	if err != nil {
		return nil, err
	}
	if found == nil && only >= 0 && !needsTime {
		found = []int{only}
	}
	if found == nil && needsTime && l.selected() {
		if found, err = l.withRoles([]role{sizeRole}); err != nil {
			return nil, err
		}
	}
	if found == nil {
		return nil, r.lacks(f, candidates[len(candidates)-1])
	}
	plans := make([]plan, len(found))
	for i, number := range found {
		plans[i] = base
		plans[i].numbers = []int{number}
	}
	return plans, nil
}

// withRoles returns the columns that have the roles; one that the user has made
// the value or the price stands alone.
func (l layout) withRoles(roles []role) (found []int, err error) {
	for _, r := range roles {
		i, err := l.withRole(r)
		if err != nil {
			return nil, err
		}
		if i >= 0 && l[i].rank == namedByUser && l[i].name != "" && (r == valueRole || r == priceRole) {
			return []int{i}, nil
		}
		if i >= 0 {
			found = append(found, i)
		}
	}
	return found, nil
}

func (l layout) timeColumns() (time, date int, err error) {
	if time, err = l.withRole(timeRole); err != nil {
		return -1, -1, err
	}
	date, err = l.withRole(dateRole)
	if time < 0 {
		return date, -1, err
	}
	return time, date, err
}

func (l layout) selected() bool {
	return slices.ContainsFunc(l, func(c column) bool { return c.leftOut })
}

// onlyColumn returns the one column that is not left out, or -1.
func (l layout) onlyColumn() int {
	kept := func(c column) bool { return !c.leftOut && (c.name != "" || c.role != noRole || len(l) == 1) }
	if i := slices.IndexFunc(l, kept); i >= 0 && !slices.ContainsFunc(l[i+1:], kept) {
		return i
	}
	return -1
}

func (r *Reader) lacks(f *codec.Format, needed role) error {
	name, article := roleNames[needed], "a"
	if needed == askRole {
		article = "an"
	}
	if r.layout.selected() && r.symbol == "" {
		return misfit("%s needs %s %s column, and --columns keeps none", f.Name, article, name)
	}
	return misfit("%s needs %s %s column; name one with --columns %s=NAME, or by its number; %s", f.Name, article, name, name, r.describe())
}

func (r *Reader) choiceNeeded(f *codec.Format, plans []plan) error {
	var names, flags []string
	for _, p := range plans {
		names = append(names, r.layout.title(p.numbers[0]))
		flags = append(flags, safetext.Command("--columns", r.layout.flagFor(p)))
	}
	return misfit("%s holds one column of prices, and the file has %s; choose with %s", f.Name, strings.Join(names, " and "), strings.Join(flags, " or "))
}

// flagFor returns the --columns that chooses a plan of one number. It replaces
// the user's own, so it cannot rely on the roles which that gave.
func (l layout) flagFor(p plan) string {
	if !slices.ContainsFunc(l, func(c column) bool { return c.rank == namedByUser }) {
		if p.time >= 0 {
			return l.title(p.time) + "," + l.title(p.numbers[0])
		}
		return l.title(p.numbers[0])
	}
	var pairs string
	if p.date >= 0 {
		pairs = fmt.Sprintf("date=%d,", p.date+1)
	}
	if p.time >= 0 {
		pairs += fmt.Sprintf("time=%d,", p.time+1)
	}
	return fmt.Sprintf("%svalue=%d", pairs, p.numbers[0]+1)
}
