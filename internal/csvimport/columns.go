package csvimport

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/internal/safetext"
)

// columnChoice is one item of the columns option.
type columnChoice struct {
	role role // noRole unless the item is a pair
	name string
}

func parseColumns(text string) ([]columnChoice, error) {
	if text == "" {
		return nil, nil
	}
	var choices []columnChoice
	for item := range strings.SplitSeq(text, ",") {
		choice := columnChoice{name: strings.TrimSpace(item)}
		if left, right, pair := strings.Cut(item, "="); pair {
			choice = columnChoice{recognise(left).role, strings.TrimSpace(right)}
			if choice.role == noRole {
				return nil, fault("%s: %s is not a role; the roles are %s", columnsOption, show(left), roleList)
			}
		}
		if len(choices) > 0 && (choice.role == noRole) != (choices[0].role == noRole) {
			return nil, fault("%s takes a list (time,bid,ask) or pairs (time=1,bid=Sell), not both", columnsOption)
		}
		choices = append(choices, choice)
	}
	return choices, nil
}

// column is one column of a file.
type column struct {
	meaning
	name      string
	unitsCell string // its cell in the row of units, if there is one
	mark      byte   // its decimal mark; 0 until it is known
	leftOut   bool   // the user asked for that
}

func (c column) isTime() bool {
	named := recognise(c.name).role
	return c.role == timeRole || c.role == dateRole || named == timeRole || named == dateRole
}

// layout is a file's columns, in order.
type layout []column

func namedLayout(width int, names ...string) layout {
	l := make(layout, width)
	for i, name := range names {
		l[i] = column{meaning: recognise(name), name: name}
	}
	return l
}

func newLayout(h *header, choices []columnChoice) (layout, error) {
	pairs := len(choices) > 0 && choices[0].role != noRole
	// A list too short to describe HistData's columns chooses among them.
	if h.isHistData() && !pairs && len(choices) < 3 {
		if l := namedLayout(len(h.names), "time", "bid", "ask", "volume"); choices == nil || l.selectByName(choices) {
			return l, nil
		}
	}
	l := namedLayout(len(h.names), h.names...)
	switch {
	case pairs:
		return l, l.applyPairs(h, choices)
	case len(choices) > 0 && h.named && l.selectByName(choices):
		return l, nil
	case len(choices) > 0:
		return l, l.applyList(choices)
	case len(l) == 1:
		return l, nil
	case !h.named:
		return nil, fault("give %s a role for each column in order (%s, or - to leave one out); %s",
			columnsOption, roleList, h.describe()).asMisfit()
	}
	return l, nil
}

// find returns the column that a name or a number stands for, or -1.
func (l layout) find(name string) int {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, sameName} {
		if i := l.onlyMatch(func(c column) bool { return name != "" && same(c.name, name) }); i >= 0 {
			return i
		}
	}
	if number, err := strconv.Atoi(name); err == nil && number >= 1 && number <= len(l) {
		return number - 1
	}
	if r := recognise(name).role; r != noRole && roleNames[r] == strings.ToLower(name) {
		if i, err := l.withRole(r); err == nil {
			return i
		}
	}
	return -1
}

func (l layout) applyPairs(h *header, choices []columnChoice) error {
	before := slices.Clone(l)
	for _, choice := range choices {
		i := before.find(choice.name)
		if i < 0 {
			return fault("%s: no column, or more than one, is called %s; %s", columnsOption, show(choice.name), h.describe())
		}
		if l[i].rank == namedByUser {
			return fault("%s gives %s two roles", columnsOption, l.label(i))
		}
		l[i].role, l[i].rank = choice.role, namedByUser
	}
	return nil
}

// selectByName keeps the listed columns only, if the header has them all.
func (l layout) selectByName(choices []columnChoice) bool {
	var chosen []int
	for _, choice := range choices {
		i := l.find(choice.name)
		if i < 0 {
			return false
		}
		chosen = append(chosen, i)
	}
	hasTime := slices.ContainsFunc(chosen, func(i int) bool { return l[i].role == timeRole })
	for i := range l {
		switch {
		case !slices.Contains(chosen, i):
			if l[i].role != dateRole || !hasTime { // a time of day needs its date
				l[i].role, l[i].leftOut = noRole, true
			}
		case l[i].role == noRole:
			l[i].role = valueRole
		}
	}
	return true
}

// applyList gives the columns their roles in order.
func (l layout) applyList(choices []columnChoice) error {
	if len(choices) > len(l) {
		return fault("%s lists %d columns, and the file has %d", columnsOption, len(choices), len(l))
	}
	for i, choice := range choices {
		if choice.name == "" || choice.name == "-" || choice.name == "_" {
			l[i].role, l[i].leftOut = noRole, true
			continue
		}
		wanted := recognise(choice.name)
		if wanted.role == noRole && sameName(choice.name, l[i].name) {
			continue
		}
		if wanted.role == noRole {
			return fault("%s: %s is neither a column of the file nor a role (%s, or - to leave a column out)",
				columnsOption, show(choice.name), roleList)
		}
		if had := l[i].role; had != noRole && had != wanted.role && (had != dateRole || wanted.role != timeRole) {
			return fault("%s would make %s the %s; if that is meant, give %s",
				columnsOption, l.label(i), roleNames[wanted.role], pairOption(wanted.role, i))
		}
		l[i].role, l[i].rank = wanted.role, namedByUser
		if wanted.unit != 0 {
			l[i].unit = wanted.unit
		}
	}
	return nil
}

// withRole returns the column that has a role, or -1.
func (l layout) withRole(r role) (int, error) {
	best, tie := -1, -1
	for i, c := range l {
		switch {
		case c.role != r:
		case best < 0 || c.rank > l[best].rank:
			best, tie = i, -1
		case c.rank == l[best].rank:
			tie = i
		}
	}
	if tie >= 0 {
		return -1, fault("both %s and %s could be the %s; choose as in %s",
			l.label(best), l.label(tie), roleNames[r], pairOption(r, best))
	}
	return best, nil
}

// withRoles returns the columns that have the roles. One that the user has made the value or the price stands alone.
func (l layout) withRoles(roles ...role) (found []int, err error) {
	for _, r := range roles {
		switch i, err := l.withRole(r); {
		case err != nil:
			return nil, err
		case i < 0:
		case l[i].rank == namedByUser && l[i].name != "" && (r == valueRole || r == priceRole):
			return []int{i}, nil
		default:
			found = append(found, i)
		}
	}
	return found, nil
}

// timeColumns returns the columns of the time and of a date beside it, or -1. A date alone is the time.
func (l layout) timeColumns() (time, date int, err error) {
	if time, err = l.withRole(timeRole); err != nil {
		return -1, -1, err
	}
	if date, err = l.withRole(dateRole); time < 0 {
		return date, -1, err
	}
	return time, date, err
}

func (l layout) hasLeftOut() bool {
	return slices.ContainsFunc(l, func(c column) bool { return c.leftOut })
}

// onlyColumn returns the one column that is not left out, or -1.
func (l layout) onlyColumn() int {
	return l.onlyMatch(func(c column) bool { return !c.leftOut && (c.name != "" || c.role != noRole || len(l) == 1) })
}

// onlyMatch returns the one column that matches, or -1 if none or several do.
func (l layout) onlyMatch(matches func(column) bool) int {
	if i := slices.IndexFunc(l, matches); i >= 0 && !slices.ContainsFunc(l[i+1:], matches) {
		return i
	}
	return -1
}

// pairOption spells the option that gives a column a role.
func pairOption(r role, column int) string {
	return columnsOption.With(fmt.Sprintf("%s=%d", roleNames[r], column+1))
}

// label names a column by its number and its name in the header.
func (l layout) label(i int) string {
	if l[i].name == "" {
		return fmt.Sprintf("column %d", i+1)
	}
	return fmt.Sprintf("column %d (%s)", i+1, safetext.Clip(l[i].name, 40))
}

// title names a column by its role, or else as the header does.
func (l layout) title(i int) string {
	if c := l[i]; c.name != "" && (c.role == noRole || c.role == valueRole) {
		return safetext.Clip(c.name, 40)
	}
	if l[i].role == noRole {
		return roleNames[valueRole]
	}
	return roleNames[l[i].role]
}
