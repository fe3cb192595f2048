package csvimport

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"
)

// timeStyle is how a file spells its times.
type timeStyle int

const (
	since1970     timeStyle = iota // a count of some unit
	sinceMidnight                  // such a count, from the midnight of the date column
	calendar                       // a date and a time of day, in one column or two
	excelDays                      // days since 1899
)

// timeReader reads one field of times.
type timeReader struct {
	*Reader
	column, dateColumn int // dateColumn is -1 if the time needs no date beside it
	style              timeStyle
	from, to           Unit           // both 0 where the file's numbers are stored as they are
	inferred           bool           // from comes from the size of the first time
	fullExponents      bool           // a time in exponent form has had all its digits
	possible           dateOrder      // the orders that the dates so far allow
	localZone          *time.Location // of times that carry no zone; nil until one is met

	// Most rows have the date and the zone of the row above, so these are parsed once.
	dateText, zoneText string
	midnight           int64
	cellZone           *time.Location
}

// readTime returns the current row's time in the plan's unit.
func (r *Reader) readTime(f *field) (uint64, error) {
	if f.times == nil {
		t := &timeReader{
			Reader: r, column: f.column, dateColumn: f.dateColumn,
			to: f.unit, possible: cmp.Or(r.order, anyOrder), localZone: r.zone,
		}
		if err := t.start(); err != nil {
			return 0, err
		}
		if f.times = t; t.dateColumn != f.dateColumn {
			r.unused = append(r.unused, f.dateColumn) // the time has turned out not to need it
		}
	}
	count, exact, fits, err := f.times.read()
	switch to := f.times.to; {
	case err != nil:
		return 0, err
	case !fits || !f.holds.Signed && count < 0 || f.holds.Wrap(uint64(count)) != uint64(count):
		return 0, r.cellFault(f.column, "does not fit %d bits as whole %v", f.holds.Bits, to).asMisfit()
	case !exact && r.lost&LoseTime == 0:
		refusal := r.cellFault(f.column, "is finer than the whole %v that %s holds; %s rounds times down",
			to, r.target, truncateTimeOption)
		r.lose(LoseTime, refusal, "times are rounded down to whole "+to.String())
	}
	return uint64(count), nil
}

// start learns from the first row how times are spelled, and in which unit.
func (t *timeReader) start() (err error) {
	first := t.cells[t.column]
	_, named := splitUnit(t.layout[t.column].name)
	t.from = cmp.Or(t.unit, t.layout[t.column].unit, named)
	// Digits alone are a count, unless the user has given the order of a date.
	hasOwnDate := isStamp(first, t.order) && (!isNumber(first) || t.order != 0 && t.from == 0)
	switch {
	case t.excel:
		t.style, t.from = excelDays, millisecond
	case hasOwnDate && (t.dateColumn < 0 || len(first) > len("170509250")):
		t.style, t.dateColumn = calendar, -1
	case !isNumber(first):
		t.style = calendar
	default:
		err = t.startCounts()
	}
	if t.style == calendar {
		t.from = second
	}
	if err != nil || t.to != 0 {
		return err
	}
	if t.to = t.from; t.style == calendar || t.style != excelDays && countDigits(first) < len(first) && t.to != 0 {
		return t.findFinestUnit()
	}
	return nil
}

// startCounts finds what a time that is a number counts from, and in which unit.
func (t *timeReader) startCounts() error {
	first, err := t.count()
	if err == nil && t.dateColumn >= 0 {
		err = t.placeBesideDate(first)
	}
	if err != nil || t.style != since1970 {
		return err
	}
	cell, likely := t.cells[t.column], likelyUnit(first)
	switch {
	case t.from == 0 && t.to == 0 && !strings.ContainsAny(cell, ".,"): // stored as they are
	case t.from == 0 && likely == 0:
		return t.cellFault(t.column, "is not between 1980 and 2099 in any unit; give %s s, ms, us or ns, "+
			"or %s for a spreadsheet's day numbers, or %s for 20240131",
			timeUnitOption, timeFormatOption.With("excel"), timeFormatOption.With("ymd"))
	case t.from == 0:
		t.from, t.inferred = likely, true
		t.note("times are read as %v since 1970, the only unit that gives dates between 1980 and 2099; "+
			"%s overrides that", likely, timeUnitOption)
	case t.unit != 0 || likely == 0 || likely == t.from:
	case countDigits(cell) == len(cell): // only a note, since decode may have written this file
		t.note("times are read as %v, as the header says, though they look like %v; %s overrides that",
			t.from, likely, timeUnitOption)
	default:
		return t.cellFault(t.column, "looks like %v, and the header says %v; give %s or %s",
			likely, t.from, likely.asOption(), t.from.asOption())
	}
	return t.checkCountsHaveNoZone()
}

// placeBesideDate decides whether a number beside a date is a clock time
// such as 093000, a count since that date's midnight, or a count since 1970.
func (t *timeReader) placeBesideDate(first string) error {
	likely := likelyUnit(first)
	if _, digits := significant(first); t.from == 0 && likely == 0 && digits <= len("170509250") {
		t.style = calendar
		return nil
	}
	seconds, _, _ := convert(first, cmp.Or(t.from, likely, second), second)
	d, _, err := parseStamp(t.cells[t.dateColumn], t.order)
	contradicted := err == nil && t.from == 0
	for _, midnight := range d.midnight { // a trading day may begin some days before its date
		contradicted = contradicted && max(midnight-seconds, seconds-midnight) > 7*secondsPerDay
	}
	switch {
	case t.from != 0 && seconds >= 0 && seconds < secondsPerDay:
		t.style = sinceMidnight
		t.note("times are read as %v since the midnight of their date", t.from)
	case likely != 0 && likely == cmp.Or(t.from, likely) && !contradicted:
		t.dateColumn = -1
	default:
		return t.cellFault(t.column, "is not a time on the date %s; for a count since midnight or since 1970, give its %s",
			show(t.cells[t.dateColumn]), timeUnitOption)
	}
	return nil
}

// findFinestUnit chooses, for a format without a unit, the coarsest that loses nothing.
func (t *timeReader) findFinestUnit() error {
	return t.lookAhead(func(cells []string) bool {
		cell, decimals := cellAt(cells, t.column), 0
		if t.style == calendar {
			if t.dateColumn < 0 {
				_, cell = splitStamp(cell)
			}
			c, _ := parseClock(cell)
			decimals = len(strings.TrimRight(c.fraction, "0"))
		} else {
			mark, _ := markShown(cell)
			plain, _ := plainNumber(cell, cmp.Or(t.layout[t.column].mark, mark, '.'))
			digits, point := significant(plain)
			decimals = len(digits) - point
		}
		t.to = min(max(t.to, t.from+Unit((decimals+2)/3)), nanosecond)
		return t.to == nanosecond
	})
}

func cellAt(cells []string, column int) string {
	if column >= len(cells) {
		return ""
	}
	return cells[column]
}

func (t *timeReader) read() (count int64, exact, fits bool, err error) {
	if t.style != since1970 {
		seconds, fraction, err := t.readDated()
		count, exact, fits = inUnit(seconds, fraction, t.to)
		return count, exact, fits, err
	}
	plain, err := t.count()
	if err != nil {
		return 0, false, false, err
	}
	if t.inferred && likelyUnit(plain) != t.from {
		err = t.cellFault(t.column, "does not look like %v, as the first time does; if it is, give %s",
			t.from, t.from.asOption())
	}
	count, exact, fits = convert(plain, t.from, t.to)
	return count, exact, fits, err
}

// count returns a time that is a number, unless a spreadsheet has rounded it.
func (t *timeReader) count() (string, error) {
	plain, err := t.number(t.column)
	if err != nil || t.fullExponents || !strings.Contains(plain, "e") {
		return plain, err
	}
	_, point := significant(plain)
	// One time may end in zeros by chance. If all do, their last digits are gone.
	err = t.lookAhead(func(cells []string) bool {
		mantissa, _, hasExponent := strings.Cut(strings.ToLower(cellAt(cells, t.column)), "e")
		t.fullExponents = hasExponent && len(mantissa) > min(point, 13)
		return t.fullExponents || point < 9
	})
	if err == nil && !t.fullExponents && point >= 9 {
		err = t.cellFault(t.column, "has lost its last digits, as happens in a spreadsheet; "+
			"export the file again with this column as whole numbers or text")
	}
	return plain, err
}

// readDated reads a time in any style that names a day, as seconds since 1970 and the digits of their fraction.
func (t *timeReader) readDated() (seconds int64, fraction string, err error) {
	var c clock
	switch t.style {
	case excelDays:
		c, err = t.readExcelDays()
	case sinceMidnight:
		c, err = t.readSinceMidnight()
	default:
		c, err = t.readCalendar()
	}
	if err != nil {
		return 0, "", err
	}
	seconds, err = t.toUTC(t.midnight+c.seconds, c.zone)
	return seconds, c.fraction, err
}

// clockOf splits a count of a unit, which is not negative, into seconds and their fraction.
func clockOf(count int64, u Unit) clock {
	fraction := strconv.FormatInt(u.perSecond()+count%u.perSecond(), 10)[1:]
	return clock{seconds: count / u.perSecond(), fraction: fraction}
}

// readExcelDays reads days since 1899, to the millisecond that spreadsheets keep.
func (t *timeReader) readExcelDays() (clock, error) {
	days := 0.0
	for _, column := range []int{t.column, t.dateColumn} {
		if column >= 0 && days < 1 { // only a time of day needs the date beside it
			plain, err := t.number(column)
			if err != nil {
				return clock{}, err
			}
			part, _ := strconv.ParseFloat(plain, 64)
			days += part
		}
	}
	// Before March 1900 spreadsheets count a day that never was. They end with the year 9999.
	if !(days >= 61 && days < 2958466) {
		return clock{}, t.cellFault(t.column, "is not a spreadsheet's day number")
	}
	t.midnight = -25569 * secondsPerDay // of day 0
	return clockOf(int64(math.Round(days*secondsPerDay*1000)), millisecond), nil
}

func (t *timeReader) readSinceMidnight() (clock, error) {
	plain, err := t.count()
	if err != nil {
		return clock{}, err
	}
	nanos, exact, _ := convert(plain, t.from, nanosecond)
	if !exact || nanos < 0 || nanos >= secondsPerDay*1e9 {
		return clock{}, t.cellFault(t.column, "is not a number of %v since midnight; check %s", t.from, timeUnitOption)
	}
	return clockOf(nanos, nanosecond), t.readDateColumn()
}

func (t *timeReader) readCalendar() (c clock, err error) {
	clockText := t.cells[t.column]
	if t.dateColumn >= 0 {
		err = t.readDateColumn()
	} else {
		var dateText string
		if dateText, clockText = splitStamp(clockText); dateText == "" {
			return c, t.cellFault(t.column, "is a time of day without a date; if a spreadsheet has cut it, "+
				"export the file again, and if the date has a column, give %s", columnsOption.With("date=NAME"))
		}
		err = t.setDate(t.column, dateText)
	}
	if err != nil {
		return c, err
	}
	if c, err = parseClock(clockText); err != nil {
		return c, t.cellFault(t.column, "%v", err)
	}
	return c, nil
}

func (t *timeReader) readDateColumn() error {
	dateText, clockText := splitStamp(t.cells[t.dateColumn])
	// A spreadsheet may have given the date a midnight of its own.
	if c, err := parseClock(clockText); err != nil || c != (clock{}) {
		return t.cellFault(t.dateColumn, "is more than a date, and the time of day has its own column")
	}
	return t.setDate(t.dateColumn, dateText)
}

// setDate sets the current row's midnight. It narrows the file's order of day,
// month and year, reading ahead if it must, until the text is only one date.
func (t *timeReader) setDate(column int, text string) (err error) {
	if text == t.dateText && text != "" {
		return nil
	}
	d := parseDate(text, t.order)
	switch {
	case d.valid == 0:
		return t.cellFault(column, "%v", errNoDate)
	case d.evident:
	case t.possible&d.valid == 0:
		return t.cellFault(column, "is not a date in the order %s, which the rest of the file has; %s sets the order",
			strings.Join(t.possible.names(), " or "), timeFormatOption)
	default:
		t.possible &= d.valid
	}
	if _, agreed := d.under(t.possible); !agreed && d.dotted {
		t.possible = dmy
		t.note("dates with dots are read day first; %s overrides that", timeFormatOption)
	} else if !agreed {
		err = t.findOrder(column)
	}
	midnight, agreed := d.under(t.possible)
	if err == nil && !agreed {
		return t.cellFault(column, "is ambiguous, and no later row shows the order of day and month; give %s %s",
			timeFormatOption, strings.Join(t.possible.names(), " or "+timeFormatOption.String()+" "))
	}
	t.dateText, t.midnight = text, midnight
	return err
}

// findOrder reads ahead until the dates allow only one order.
func (t *timeReader) findOrder(column int) error {
	previous := ""
	return t.lookAhead(func(cells []string) bool {
		if text, _ := splitStamp(cellAt(cells, column)); text != previous {
			if d := parseDate(text, t.order); !d.evident && t.possible&d.valid != 0 {
				t.possible &= d.valid
			}
			previous = text
		}
		return t.possible&(t.possible-1) == 0
	})
}
