package tickfile

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/safetext"
)

// role is what a column means.
type role uint8

const (
	noRole role = iota
	timeRole
	dateRole
	bidRole
	askRole
	priceRole
	sizeRole
	valueRole
	roleCount
)

var roleNames = [roleCount]string{"", "time", "date", "bid", "ask", "price", "size", "value"}

// Where several columns could have a role, the highest rank has it.
const (
	looseName = iota + 1
	plainName
	nameWithUnit
	namedByUser
)

// meaning is what a column's name says.
type meaning struct {
	role role
	rank int
	unit unit
}

var meanings = func() map[string]meaning {
	all := map[string]meaning{}
	add := func(r role, rank int, names string) {
		for name := range strings.FieldsSeq(names) {
			all[name] = meaning{role: r, rank: rank}
		}
	}
	add(timeRole, plainName, "time timestamp datetime ts epoch unixtime unixtimestamp gmttime utctime timeutc timestamputc datetimeutc")
	add(timeRole, looseName, "t localtime localtimestamp tsevent eventtime tradetime transacttime transactiontime ratedatetime exchangetime")
	add(dateRole, plainName, "date day tradedate")
	add(bidRole, plainName, "bid bidprice bidpx bestbid bestbidprice ratebid bidpx00")
	add(askRole, plainName, "ask askprice askpx bestask bestaskprice rateask askpx00 offer offerprice")
	add(priceRole, plainName, "price prices px tradeprice")
	add(priceRole, looseName, "last lastprice close")
	add(sizeRole, plainName, "size sizes qty quantity tradesize lastsize")
	add(sizeRole, looseName, "amount volume vol")
	add(valueRole, plainName, "value values")
	for _, stem := range strings.Fields("time timestamp ts t epoch unix unixtime") {
		for word, u := range unitWords {
			all[stem+word] = meaning{timeRole, nameWithUnit, u}
		}
	}
	// These are plurals and an abbreviation, not times in seconds.
	add(timeRole, plainName, "times timestamps ts")
	return all
}()

// fold leaves of a name only its letters, in lower case, and digits.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func sameName(a, b string) bool { return fold(a) != "" && fold(a) == fold(b) }

// recognise reads a name such as "<BID>", "time_msc" or "Price (USD)".
func recognise(name string) meaning {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if last := len(words) - 1; last > 0 && unitWords[words[last]] != 0 {
		if stem := meanings[strings.Join(words[:last], "")]; stem.role == timeRole || meanings[fold(name)].role == timeRole {
			return meaning{timeRole, nameWithUnit, unitWords[words[last]]}
		}
	}
	if known, ok := meanings[fold(name)]; ok {
		return known
	}
	if open := strings.IndexAny(name, "([（"); open > 0 {
		return meanings[fold(name[:open])]
	}
	return meaning{}
}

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
	name    string
	leftOut bool // the user asked for that
}

type layout []column

func newLayout(h *header, wishes []columnWish) (layout, error) {
	l := make(layout, len(h.names))
	for i, name := range h.names {
		l[i] = column{meaning: recognise(name), name: name}
	}
	switch {
	case len(wishes) > 0 && wishes[0].role != noRole:
		return l, l.applyPairs(wishes)
	case len(wishes) > 0 && h.named && l.selectByName(wishes):
		return l, nil
	case len(wishes) > 0:
		return l, l.applyList(wishes)
	case h.isHistData():
		return l, l.applyList([]columnWish{{name: "time"}, {name: "bid"}, {name: "ask"}})
	case len(l) == 1:
		return l, nil
	case !h.named:
		return nil, misfit("the file has no header to tell its %d columns apart; name them in order, as in --columns time,bid,ask or --columns time,price,size, with - for one to leave out", len(l))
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

func (l layout) applyPairs(wishes []columnWish) error {
	before := slices.Clone(l)
	for _, wish := range wishes {
		i := before.find(wish.name)
		if i < 0 {
			return fault("--columns: no one column is called %s; %s", show(wish.name), l.describe())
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

func (l layout) describe() string {
	var names []string
	for _, c := range l {
		if c.name != "" {
			names = append(names, c.name)
		}
	}
	if names == nil {
		return "the file has no header"
	}
	return "the header has " + safetext.Clip(strings.Join(names, ", "), 200)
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

// plan says which columns fill a format's row: the time, if it has one, and then the numbers.
type plan struct {
	time, date int // -1 for none
	numbers    []int
	whole      bool // the numbers are integers
}

// plans returns each way in which the columns can fill a format.
func (l layout) plans(f *codec.Format) ([]plan, error) {
	base := plan{time: -1, date: -1, whole: f.Kind == codec.Ints}
	needsTime := f.Kind == codec.Points || f.Kind == codec.Quotes || f.Kind == codec.Ints && f.Column != codec.ColumnSize
	only := l.onlyColumn()
	if needsTime {
		var err error
		if base.time, base.date, err = l.timeColumns(); err != nil {
			return nil, err
		}
		if base.time < 0 && f.Kind == codec.Ints && only >= 0 && (l[only].role == noRole || l[only].role == valueRole) {
			base.time = only
		}
		if base.time < 0 {
			return nil, l.lacks(f, timeRole)
		}
	}

	candidates := []role{valueRole, bidRole, askRole, priceRole}
	switch {
	case f.Kind == codec.Quotes:
		for _, r := range []role{bidRole, askRole} {
			i, err := l.withRole(r)
			if err != nil {
				return nil, err
			}
			if i < 0 {
				return nil, l.lacks(f, r)
			}
			base.numbers = append(base.numbers, i)
		}
		return []plan{base}, nil
	case f.Kind == codec.Ints && needsTime:
		return []plan{base}, nil
	case f.Kind == codec.Ints:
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
		return nil, l.lacks(f, candidates[len(candidates)-1])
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

func (l layout) lacks(f *codec.Format, r role) error {
	if l.selected() {
		return misfit("%s needs a %s column, and --columns keeps none", f.Name, roleNames[r])
	}
	return misfit("%s needs a %s column, and %s; name one with --columns %s=NAME", f.Name, roleNames[r], l.describe(), roleNames[r])
}
