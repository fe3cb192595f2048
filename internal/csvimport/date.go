package csvimport

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// dateOrder is a set of orders of day, month and year.
type dateOrder uint8

const (
	dmy dateOrder = 1 << iota
	mdy
	ymd
	anyOrder = dmy | mdy | ymd
)

var orderNames = map[string]dateOrder{"dmy": dmy, "mdy": mdy, "ymd": ymd}

func (o dateOrder) names() []string {
	return slices.DeleteFunc([]string{"dmy", "mdy", "ymd"}, func(name string) bool { return o&orderNames[name] == 0 })
}

// orderOfPattern takes the order from dmy, DD/MM/YYYY or %d/%m/%Y, and ignores the rest of the pattern.
func orderOfPattern(pattern string) dateOrder {
	pattern = strings.NewReplacer("%F", "ymd", "%b", "m", "%B", "m", "%M", "", ":mm", "", ":MM", "").Replace(pattern)
	var letters []rune
	for _, r := range strings.ToLower(pattern) {
		if strings.ContainsRune("dmy", r) && !slices.Contains(letters, r) {
			letters = append(letters, r)
		}
	}
	return orderNames[string(letters)]
}

// dateLayouts are the spellings of a date, with spaces in place of its punctuation.
var dateLayouts = []struct {
	order     dateOrder
	evident   bool // the spelling shows its order, whatever the rest of the file has
	onRequest bool // it is read only if the user has given that order
	layouts   []string
}{
	{order: ymd, evident: true, layouts: []string{"2006 1 2", "2006 Jan 2", "20060102"}},
	{order: dmy, evident: true, layouts: []string{"2 Jan 2006", "2 January 2006", "2 Jan 06"}},
	{order: mdy, evident: true, layouts: []string{"Jan 2 2006", "January 2 2006", "Jan 2 06"}},
	{order: dmy, layouts: []string{"2 1 2006", "2 1 06"}},
	{order: mdy, layouts: []string{"1 2 2006", "1 2 06"}},
	{order: ymd, layouts: []string{"06 01 02"}},
	{order: dmy, onRequest: true, layouts: []string{"02012006", "020106"}},
	{order: mdy, onRequest: true, layouts: []string{"01022006", "010206"}},
	{order: ymd, onRequest: true, layouts: []string{"060102", "06 1 2", "06 Jan 2"}},
}

// date is what a text means under each order in which it is a day of the calendar.
type date struct {
	valid    dateOrder
	midnight [ymd + 1]int64 // by order, in seconds since 1970
	evident  bool
	dotted   bool // 04.09.2023, which is day first wherever it is used
}

var (
	weekday    = regexp.MustCompile(`(?i)^(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?\b`)
	dottedDate = regexp.MustCompile(`^\d\d?\.\d\d?\.\d{4}$`)
)

func parseDate(text string, given dateOrder) (d date) {
	parts := strings.FieldsFunc(weekday.ReplaceAllString(text, ""), func(c rune) bool {
		return strings.ContainsRune("-/., \u00a0", c)
	})
	spaced := strings.Replace(strings.ToLower(strings.Join(parts, " ")), "sept ", "sep ", 1)
	for _, group := range dateLayouts {
		for _, layout := range group.layouts {
			if t, err := time.Parse(layout, spaced); err == nil && (!group.onRequest || given == group.order) {
				d.valid, d.midnight[group.order], d.evident = d.valid|group.order, t.Unix(), group.evident
			}
		}
	}
	d.dotted = dottedDate.MatchString(text)
	return d
}

// under returns the date's midnight, if all the orders that are possible agree on it.
func (d *date) under(possible dateOrder) (midnight int64, agreed bool) {
	for order := dmy; order <= ymd; order <<= 1 {
		if d.valid&order != 0 && (d.evident || possible&order != 0) {
			if agreed && d.midnight[order] != midnight {
				return 0, false
			}
			midnight, agreed = d.midnight[order], true
		}
	}
	return midnight, agreed
}

// clock is a time of day.
type clock struct {
	seconds  int64  // after midnight
	fraction string // the digits after the seconds' decimal mark
	zone     string // what follows the time, which should be a zone
}

// These errors complete a sentence about a cell.
var (
	errNoDate  = errors.New("is not a time: it is no day of the calendar, in any spelling that is known")
	errNoClock = errors.New("has no valid time of day")
)

// parseClock reads 17:00, 17:00:05.065, 5:00 PM, 1700, 170005 or 170005065. No text is midnight.
func parseClock(text string) (c clock, err error) {
	if text == "" {
		return c, nil
	}
	rest := strings.TrimLeftFunc(text, func(c rune) bool { return c >= '0' && c <= ':' || c == '.' || c == ',' })
	digits := text[:len(text)-len(rest)]
	if mark := max(strings.IndexByte(digits, '.'), strings.IndexByte(digits, ',')); mark >= 0 {
		digits, c.fraction = digits[:mark], digits[mark+1:]
	} else if len(digits) > 6 && len(digits)%3 == 0 && countDigits(digits) == len(digits) {
		digits, c.fraction = digits[:6], digits[6:]
	}
	layout := "150405"
	if strings.Contains(digits, ":") {
		layout = "15:04:05"
	}
	if len(digits) <= 5 && c.fraction == "" { // without seconds
		layout = strings.TrimRight(layout[:len(layout)-2], ":")
	}
	c.zone = strings.TrimSpace(rest)
	if half := strings.ToUpper(c.zone[:min(len(c.zone), 2)]); half == "AM" || half == "PM" {
		layout, digits, c.zone = "3"+layout[2:]+"PM", digits+half, strings.TrimSpace(c.zone[2:])
	}
	t, err := time.Parse(layout, digits)
	if err != nil || countDigits(c.fraction) < len(c.fraction) {
		return c, errNoClock
	}
	hour, minute, second := t.Clock()
	c.seconds = int64(hour*3600 + minute*60 + second)
	return c, nil
}

// splitStamp cuts a cell into its date and its time of day. Either may be empty.
func splitStamp(cell string) (dateText, clockText string) {
	if digits := countDigits(cell); digits >= 6 { // 20230914T170509
		return cell[:min(digits, 8)], strings.TrimLeft(cell[min(digits, 8):], " T-")
	}
	beforeColon, _, timed := strings.Cut(cell, ":")
	if !timed {
		return cell, ""
	}
	isBetween := func(c rune) bool { return strings.ContainsRune(" ,Tt\u00a0", c) }
	dateText = strings.TrimRightFunc(beforeColon, unicode.IsDigit)
	return strings.TrimRightFunc(dateText, isBetween), cell[len(dateText):]
}

// parseStamp reads a date with an optional time of day.
func parseStamp(cell string, given dateOrder) (date, clock, error) {
	dateText, clockText := splitStamp(cell)
	d := parseDate(dateText, given)
	if d.valid == 0 {
		return d, clock{}, errNoDate
	}
	c, err := parseClock(clockText)
	return d, c, err
}

func isStamp(cell string, given dateOrder) bool {
	_, _, err := parseStamp(cell, given)
	return err == nil
}

// inUnit returns seconds and the digits of their fraction as a count, rounded down.
func inUnit(seconds int64, fraction string, to Unit) (count int64, exact, fits bool) {
	for i := range 3 * int(to-second) {
		if count *= 10; i < len(fraction) {
			count += int64(fraction[i] - '0')
		}
	}
	exact = len(strings.TrimRight(fraction, "0")) <= 3*int(to-second)
	return seconds*to.perSecond() + count, exact, max(seconds, -seconds) < math.MaxInt64/to.perSecond()
}
