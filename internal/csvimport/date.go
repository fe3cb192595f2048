package csvimport

import (
	"bytes"
	"slices"
	"strings"
	"time"
)

// dateOrder is a set of orders of day, month and year.
type dateOrder uint8

const (
	dmy dateOrder = 1 << iota
	mdy
	ymd
	anyOrder = dmy | mdy | ymd
)

var orders = [...]dateOrder{dmy, mdy, ymd}

func (o dateOrder) names() []string {
	var names []string
	for i, name := range []string{"dmy", "mdy", "ymd"} {
		if o&orders[i] != 0 {
			names = append(names, name)
		}
	}
	return names
}

// orderOfPattern takes the order from dmy, DD/MM/YYYY, %d/%m/%Y or 02/01/2006.
// The rest of a pattern is not needed: every spelling of it is understood.
func orderOfPattern(pattern string) dateOrder {
	spelled := strings.NewReplacer(
		"%F", "ymd", "%D", "mdy", "%b", "m", "%B", "m", "%e", "d", "%M", "", "%p", "", "%-M", "",
		"2006", "y", "Jan", "m", "01", "m", "02", "d", "06", "y", ":mm", "", ":MM", "",
	).Replace(pattern)
	var letters []rune
	for _, r := range strings.ToLower(spelled) {
		if strings.ContainsRune("dmy", r) && !slices.Contains(letters, r) {
			letters = append(letters, r)
		}
	}
	return map[string]dateOrder{"dmy": dmy, "mdy": mdy, "ymd": ymd}[string(letters)]
}

// day is a date under each order in which it is one.
type day struct {
	valid dateOrder
	days  [len(orders)]int64 // since 1970
	fixed bool               // the spelling has one order, whatever the rest of the file has
	dots  bool               // 04.09.2023, which is day first wherever it is used
}

// under returns the date if all of the orders that are possible agree on it.
func (d *day) under(possible dateOrder) (days int64, agreed bool) {
	for i, order := range orders {
		if d.valid&possible&order != 0 {
			if agreed && d.days[i] != days {
				return 0, false
			}
			days, agreed = d.days[i], true
		}
	}
	return days, agreed
}

// stamp is a date and a time of day.
type stamp struct {
	day
	clock fixed // seconds after the day's start in UTC
	timed bool  // it has a time of day
	zoned bool
}

// dateParser remembers the last date, which most rows share.
type dateParser struct {
	lastText []byte
	last     day
}

const notATime = "is not a time"

// parse reads a date and an optional time of day. Only dates of digits alone
// need the order that the user gave. The problem completes a sentence about the cell.
func (p *dateParser) parse(cell []byte, given dateOrder) (s stamp, problem string) {
	if bytes.IndexByte(cell, 0xa0) >= 0 {
		cell = bytes.ReplaceAll(cell, []byte("\u00a0"), []byte(" "))
	}
	n := len(p.lastText)
	if n == 0 || len(cell) <= n || cell[n] != ' ' && cell[n] != 'T' || !bytes.HasPrefix(cell, p.lastText) {
		c := cursor(cell)
		parsed, problem := c.date(given)
		if problem != "" {
			return s, problem
		}
		n = len(cell) - len(c)
		p.last, p.lastText = parsed, append(p.lastText[:0], cell[:n]...)
	}
	s.day = p.last
	c := cursor(cell[n:])
	if c.skip(" ,Tt_-"); len(c) == 0 {
		return s, ""
	}
	if s.timed = c.clock(&s.clock); !s.timed {
		return s, "has no valid time of day"
	}
	if c.skip(" "); len(c) == 0 {
		return s, ""
	}
	offset, ok := c.zone()
	if !ok {
		return s, "ends in something other than Z, UTC, GMT or an offset such as +03:00; names of other zones are ambiguous"
	}
	s.clock.whole -= offset
	s.zoned = true
	return s, ""
}

// cursor is the unread part of a cell.
type cursor []byte

func (c *cursor) skip(set string) {
	for len(*c) > 0 && strings.IndexByte(set, (*c)[0]) >= 0 {
		*c = (*c)[1:]
	}
}

// take consumes one byte of set, if a digit follows it.
func (c *cursor) take(set string) bool {
	ok := len(*c) > 1 && isDigit((*c)[1]) && strings.IndexByte(set, (*c)[0]) >= 0
	if ok {
		*c = (*c)[1:]
	}
	return ok
}

// number consumes up to limit digits.
func (c *cursor) number(limit int) (value, digits int) {
	for digits < limit && digits < len(*c) && isDigit((*c)[digits]) {
		value = value*10 + int((*c)[digits]-'0')
		digits++
	}
	*c = (*c)[digits:]
	return value, digits
}

// word consumes the first of words that comes next, in any letter case.
func (c *cursor) word(words ...string) int {
	for i, word := range words {
		if len(*c) >= len(word) && strings.EqualFold(string((*c)[:len(word)]), word) {
			*c = (*c)[len(word):]
			return i
		}
	}
	return -1
}

// name consumes the English name of a month or weekday, or three or more of its first letters.
func (c *cursor) name(first, last int, spell func(int) string) (value int, ok bool) {
	n := 0
	for n < len(*c) && (*c)[n]|0x20-'a' < 26 {
		n++
	}
	for value = first; value <= last && n >= 3; value++ {
		if full := spell(value); n <= len(full) && strings.EqualFold(full[:n], string((*c)[:n])) {
			*c = (*c)[n:]
			return value, true
		}
	}
	return 0, false
}

// datePart is a number of some digits, or with none a month's name.
type datePart struct{ value, digits int }

func (c *cursor) date(given dateOrder) (d day, problem string) {
	if _, ok := c.name(0, 6, func(i int) string { return time.Weekday(i).String() }); ok {
		c.skip(" ,.")
	}
	run := len(leadingDigits(*c))
	if run > 0 && run < len(*c) && (*c)[run] == ':' && run <= 2 {
		return d, "is a time of day without a date; if a spreadsheet has cut it, export the file again, and if the date has a column, name it with --columns date=NAME"
	}
	widths := [3]int{4, 4, 4}
	packed := run >= 8 || run == 6 && given != 0
	switch {
	case packed && run == 6:
		widths = [3]int{2, 2, 2}
	case packed && given&(dmy|mdy) != 0:
		widths = [3]int{2, 2, 4}
	case packed:
		widths = [3]int{4, 2, 2}
	}
	var parts [3]datePart
	named, dots := false, true
	for i := range parts {
		if i > 0 {
			dots = dots && len(*c) > 0 && (*c)[0] == '.'
			c.skip("-/., ")
		}
		if month, ok := c.name(1, 12, func(i int) string { return time.Month(i).String() }); ok {
			parts[i], named = datePart{value: month}, true
		} else if parts[i].value, parts[i].digits = c.number(widths[i]); parts[i].digits == 0 {
			return d, notATime
		} else if !packed && len(*c) > 0 && isDigit((*c)[0]) {
			return d, notATime
		}
		if i < 2 {
			c.word("st", "nd", "rd", "th")
		}
	}
	for i, at := range [...][3]int{{2, 1, 0}, {2, 0, 1}, {0, 1, 2}} {
		if days, ok := daysOf(parts[at[0]], parts[at[1]], parts[at[2]]); ok {
			d.valid, d.days[i] = d.valid|orders[i], days
		}
	}
	// Whoever writes a short year first pads the month and day, and names no month.
	if parts[0].digits == 2 && given != ymd && (named || parts[1].digits < 2) {
		d.valid &^= ymd
	}
	if d.valid == 0 {
		return d, "is not a day of the calendar"
	}
	d.fixed = parts[0].digits == 4 || named && len(d.valid.names()) == 1
	d.dots = dots && !d.fixed && parts[2].digits == 4
	return d, ""
}

func daysOf(year, month, dayOfMonth datePart) (int64, bool) {
	if year.digits != 2 && year.digits != 4 || month.digits > 2 || dayOfMonth.digits == 0 || dayOfMonth.digits > 2 {
		return 0, false
	}
	if year.digits == 2 { // as POSIX has it: 1969 to 2068
		year.value = 1969 + (year.value+31)%100
	}
	t := time.Date(year.value, time.Month(month.value), dayOfMonth.value, 0, 0, 0, 0, time.UTC)
	return t.Unix() / 86400, t.Day() == dayOfMonth.value && int(t.Month()) == month.value
}

// clock reads 17:00:05.065, 5:00 PM or 170005065.
func (c *cursor) clock(out *fixed) bool {
	var hour, minute, second, digits int
	hasFraction := false
	if run := len(leadingDigits(*c)); run == 4 || run == 6 || run >= 9 && run%3 == 0 {
		hour, _ = c.number(2)
		minute, _ = c.number(2)
		second, _ = c.number(2)
		hasFraction = run > 6 || run == 6 && c.take(".,")
	} else {
		if hour, digits = c.number(2); digits == 0 || !c.take(":") {
			return false
		}
		minute, _ = c.number(2)
		if c.take(":") {
			second, _ = c.number(2)
			hasFraction = c.take(".,") || len(*c) > 1 && len(leadingDigits((*c)[1:])) == 3 && c.take(":")
		}
	}
	if hasFraction {
		fraction, digits := c.number(9)
		out.billionths = int64(fraction) * int64(powersOfTen[9-digits])
		finer := leadingDigits(*c)
		out.inexact = len(bytes.Trim(finer, "0")) > 0
		*c = (*c)[len(finer):]
	}
	if len(*c) > 0 {
		c.skip(" ")
		c.word("\u202f")
		if half := c.word("am", "pm", "a.m.", "p.m."); half >= 0 {
			if hour < 1 || hour > 12 {
				return false
			}
			hour = hour%12 + 12*(half%2)
		}
	}
	out.whole = int64(hour*3600 + minute*60 + second)
	return hour < 24 && minute < 60 && second < 60
}

// zone reads the rest of the cell as an offset from UTC, in seconds.
func (c *cursor) zone() (offset int64, ok bool) {
	c.word("z", "utc", "gmt")
	c.skip(" ")
	sign := c.word("+", "-")
	if sign < 0 {
		return 0, len(*c) == 0
	}
	hours, digits := c.number(2 - len(leadingDigits(*c))%2)
	c.take(":")
	minutes, minuteDigits := c.number(2)
	c.skip(" ")
	c.word("utc")
	offset = int64(hours*3600+minutes*60) * int64(1-2*sign)
	return offset, len(*c) == 0 && digits > 0 && minuteDigits != 1 && hours < 24 && minutes < 60
}
