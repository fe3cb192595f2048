package csvimport

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/internal/safetext"
)

// columnWish is one item of --columns.
type columnWish struct {
	role role // noRole unless the item is a pair
	name string
}

func parseColumns(flag string) ([]columnWish, error) {
	if flag == "" {
		return nil, nil
	}
	var wishes []columnWish
	for item := range strings.SplitSeq(flag, ",") {
		wish := columnWish{name: strings.TrimSpace(item)}
		if left, right, pair := strings.Cut(item, "="); pair {
			wish = columnWish{recognise(left).role, strings.TrimSpace(right)}
			if wish.role == noRole {
				return nil, fault("--columns: %s is no role; the roles are %s", show(left), strings.Join(roleNames[1:], ", "))
			}
		}
		if len(wishes) > 0 && (wish.role == noRole) != (wishes[0].role == noRole) {
			return nil, fault("--columns takes a list (time,bid,ask) or pairs (time=1,bid=Sell), not both")
		}
		wishes = append(wishes, wish)
	}
	return wishes, nil
}

// column is one column of a file.
type column struct {
	meaning
	name      string
	unitsCell string // its cell in the row of units, if there is one
	mark      rune   // its decimal mark; 0 until it is known
	leftOut   bool   // the user asked for that
}

type layout []column

func namedLayout(width int, names ...string) layout {
	l := make(layout, width)
	for i, name := range names {
		l[i] = column{meaning: recognise(name), name: name}
	}
	return l
}

func newLayout(h *header, wishes []columnWish) (layout, error) {
	pairs := len(wishes) > 0 && wishes[0].role != noRole
	// A list too short to describe HistData's columns chooses among them.
	if h.isHistData() && !pairs && len(wishes) < 3 {
		if l := namedLayout(len(h.names), "time", "bid", "ask", "volume"); wishes == nil || l.selectByName(wishes) {
			return l, nil
		}
	}
	l := namedLayout(len(h.names), h.names...)
	switch {
	case pairs:
		return l, l.applyPairs(h, wishes)
	case len(wishes) > 0 && h.named && l.selectByName(wishes):
		return l, nil
	case len(wishes) > 0:
		return l, l.applyList(wishes)
	case len(l) == 1:
		return l, nil
	case !h.named:
		return nil, misfit("give --columns a role for each column in order (%s, or - to leave one out); %s", strings.Join(roleNames[1:], ", "), h.describe())
	}
	return l, nil
}

// find returns the column that a name or a number stands for, or -1.
func (l layout) find(name string) int {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, sameName} {
		matches := func(c column) bool { return name != "" && same(c.name, name) }
		if i := slices.IndexFunc(l, matches); i >= 0 && !slices.ContainsFunc(l[i+1:], matches) {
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

func (l layout) applyPairs(h *header, wishes []columnWish) error {
	before := slices.Clone(l)
	for _, wish := range wishes {
		i := before.find(wish.name)
		if i < 0 {
			return fault("--columns: no one column is called %s; %s", show(wish.name), h.describe())
		}
		if l[i].rank == namedByUser {
			return fault("--columns gives %s two roles", columnLabel(i, l[i].name))
		}
		l[i].role, l[i].rank = wish.role, namedByUser
	}
	return nil
}

// selectByName keeps the listed columns only, if the header has them all.
func (l layout) selectByName(wishes []columnWish) bool {
	var chosen []int
	for _, wish := range wishes {
		i := l.find(wish.name)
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
func (l layout) applyList(wishes []columnWish) error {
	if len(wishes) > len(l) {
		return fault("--columns lists %d columns, and the file has %d", len(wishes), len(l))
	}
	for i, wish := range wishes {
		if wish.name == "" || wish.name == "-" || wish.name == "_" {
			l[i].role, l[i].leftOut = noRole, true
			continue
		}
		wanted := recognise(wish.name)
		if wanted.role == noRole && sameName(wish.name, l[i].name) {
			continue
		}
		if wanted.role == noRole {
			return fault("--columns: %s is neither a column of the file nor a role (%s, or - to leave a column out)", show(wish.name), strings.Join(roleNames[1:], ", "))
		}
		if had := l[i].role; had != noRole && had != wanted.role && (had != dateRole || wanted.role != timeRole) {
			return fault("--columns would make %s the %s; if that is meant, say --columns %s=%d", columnLabel(i, l[i].name), roleNames[wanted.role], roleNames[wanted.role], i+1)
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
		return -1, fault("both %s and %s could be the %s; choose as in --columns %s=%d", columnLabel(best, l[best].name), columnLabel(tie, l[tie].name), roleNames[r], roleNames[r], best+1)
	}
	return best, nil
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
