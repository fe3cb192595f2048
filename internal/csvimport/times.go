package csvimport

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
)

// timeStyle is how a file spells its times.
type timeStyle int

const (
	countStyle timeStyle = iota // a number of units since 1970
	dateStyle
	sinceMidnightStyle // a number of units since the midnight of the date column
	excelStyle         // days since 1899
)

// timeReader is the state of a Reader's time column.
type timeReader struct {
	style    timeStyle
	from, to unit // both 0 where the file's numbers are stored as they are
	inferred bool // from comes from the size of the first time
	possible dateOrder
	dates    dateParser
	joined   []byte
	// fullExponents is set once a time in exponent form has had all its digits.
	fullExponents bool
}

// timeCell returns a row's time, joined to its date if that has a column.
func (r *Reader) timeCell(cells [][]byte) []byte {
	if max(r.plan.time, r.plan.date) >= len(cells) {
		return nil
	}
	if r.plan.date < 0 || r.times.style == sinceMidnightStyle {
		return cells[r.plan.time]
	}
	if len(cells[r.plan.time]) == 0 {
		return nil
	}
	t := &r.times
	// A spreadsheet may have given the date a midnight of its own.
	t.joined = append(t.joined[:0], bytes.TrimSuffix(cells[r.plan.date], []byte(" 00:00:00"))...)
	t.joined = append(append(t.joined, ' '), cells[r.plan.time]...)
	return t.joined
}

// startTimes learns from the first row how times are spelled, and in which unit.
func (r *Reader) startTimes() error {
	t, first := &r.times, r.scanner.cells[r.plan.time]
	t.possible = anyOrder
	if r.order != 0 {
		t.possible = r.order
	}
	stated := r.layout[r.plan.time].unit
	if r.unit != 0 {
		stated = r.unit
	}
	count, digitsOnly := quickInt(first)
	_, problem := new(dateParser).parse(first, r.order)
	_, point := plainNumber(nil, first, '.')
	_, comma := plainNumber(nil, first, ',')
	if r.plan.date >= 0 && !r.excel {
		if problem == "" && len(first) > 9 && (!digitsOnly || len(first) >= 14 && stated == 0) {
			r.plan.date = -1 // the time has a date of its own
		} else if point || comma {
			if err := r.placeCount(first, stated); err != nil {
				return err
			}
		}
	}
	packedDate := digitsOnly && problem == "" && stated == 0 &&
		(r.order != 0 || t.to != 0 && len(first) >= 14 && unitOfSize(count) == 0)
	switch {
	case r.excel:
		t.style, t.from = excelStyle, millisecond
	case t.style == sinceMidnightStyle:
		t.from = stated
	case r.plan.date >= 0 || packedDate || !point && !comma:
		t.style, t.from = dateStyle, second
	case stated != 0:
		t.from = stated
		if err := r.checkHeadersUnit(first); err != nil {
			return err
		}
	default:
		size, err := r.count(first)
		if err != nil {
			return err
		}
		if t.to == 0 && !bytes.ContainsAny(first, ".,") {
			return r.checkCountsHaveNoZone()
		}
		if t.from, t.inferred = unitOfSize(size.whole), true; t.from == 0 {
			return r.cellFault(r.plan.time, "the unit of the time %s is unknown, as it lies in the years 1980 to 2099 in none; give --time-unit s, ms, us or ns, or --time-format excel for a spreadsheet's day numbers, or --time-format ymd for 20240131", show(first))
		}
		r.note("times are read as %v since 1970, the one unit that puts them in our age; --time-unit overrides that", t.from)
	}
	if t.style == countStyle {
		if err := r.checkCountsHaveNoZone(); err != nil {
			return err
		}
	}
	if t.to != 0 {
		return nil
	}
	if t.to = t.from; t.style == dateStyle || t.style != excelStyle && !digitsOnly {
		return r.findFinestUnit()
	}
	return nil
}

// placeCount decides what a number beside a date counts from: 1970, or that date's midnight.
// A short number without a unit is left to be read as a clock, such as 093000.
func (r *Reader) placeCount(first []byte, stated unit) error {
	count, err := r.count(first)
	if err != nil || stated == 0 && count.whole < 1e9 && unitOfSize(count.whole) == 0 {
		return err
	}
	seconds, _, _ := convert(count, cmp.Or(stated, unitOfSize(count.whole), second), second)
	date, problem := new(dateParser).parse(r.scanner.cells[r.plan.date], r.order)
	// A trading day may begin some days before its date.
	nearDate := slices.ContainsFunc(date.days[:], func(days int64) bool { return max(days-seconds/secondsPerDay, seconds/secondsPerDay-days) <= 7 })
	switch {
	case stated != 0 && seconds >= 0 && seconds < secondsPerDay:
		r.times.style = sinceMidnightStyle
		r.note("times are read as %v since the midnight of their date", stated)
	case unitOfSize(seconds) == second && (nearDate || problem != "" || stated != 0):
		r.plan.date = -1
	default:
		return r.cellFault(r.plan.time, "%s is not a time on the date %s; for a count since midnight or since 1970, give its --time-unit", show(first), show(r.scanner.cells[r.plan.date]))
	}
	return nil
}

// sinceMidnight reads a date and the count beside it, in seconds.
func (r *Reader) sinceMidnight() (fixed, error) {
	cell := r.scanner.cells[r.plan.time]
	count, err := r.count(cell)
	if err != nil {
		return count, err
	}
	nanos, exact, fits := convert(count, r.times.from, nanosecond)
	if !fits || nanos < 0 || nanos >= secondsPerDay*1e9 {
		return count, r.cellFault(r.plan.time, "%s is not a number of %v since midnight; check --time-unit", show(cell), r.times.from)
	}
	return r.date(r.scanner.cells[r.plan.date], fixed{nanos / 1e9, nanos % 1e9, !exact})
}

// checkHeadersUnit holds the header's unit against the size of the first time.
// A whole number gets only a note, since [Writer] may have written it.
func (r *Reader) checkHeadersUnit(first []byte) error {
	size, err := r.count(first)
	stated, seems := r.times.from, unitOfSize(size.whole)
	if err != nil || r.unit != 0 || seems == 0 || seems == stated {
		return err
	}
	if _, whole := quickInt(first); !whole {
		return r.cellFault(r.plan.time, "the header says %v, and %s looks like %v; give --time-unit %s or --time-unit %s", stated, show(first), seems, seems.symbol(), stated.symbol())
	}
	r.note("times are read as %v, as the header says, though they look like %v; --time-unit overrides that", stated, seems)
	return nil
}

// findFinestUnit chooses, for a format without a unit, the coarsest that loses nothing.
func (r *Reader) findFinestUnit() error {
	t := &r.times
	var dates dateParser
	return r.scanner.lookAhead(func(cells [][]byte) bool {
		var value fixed
		if cell := r.timeCell(cells); t.style == dateStyle {
			s, _ := dates.parse(cell, r.order)
			value = s.clock
		} else if i := bytes.LastIndexAny(cell, ".,"); i >= 0 {
			if plain, ok := plainNumber(nil, cell, rune(cell[i])); ok {
				value, _ = toDecimal(nil, plain).fixed()
			}
		}
		for value.whole = 0; t.to > nanosecond; t.to /= 1000 {
			if _, exact, _ := convert(value, t.from, t.to); exact {
				break
			}
		}
		return t.to == nanosecond
	})
}

// readTime returns the current row's time in the format's unit.
func (r *Reader) readTime() (int64, error) {
	t, cell := &r.times, r.timeCell(r.scanner.cells)
	var value fixed
	var err error
	from := t.from
	switch {
	case len(cell) == 0:
		return 0, r.cellFault(r.plan.time, "the time is empty")
	case t.style == dateStyle:
		value, err = r.date(cell, fixed{})
	case t.style == sinceMidnightStyle:
		value, err = r.sinceMidnight()
		from = second
	case t.style == excelStyle:
		value, err = r.excelTime()
	default:
		value, err = r.count(cell)
		if err == nil && t.inferred && unitOfSize(value.whole) != t.from {
			err = r.cellFault(r.plan.time, "the first time is in %v, and %s does not look so; if it is, give --time-unit %s", t.from, show(cell), t.from.symbol())
		}
	}
	if err != nil {
		return 0, err
	}
	count, exact, fits := value.whole, value.billionths == 0 && !value.inexact, true
	if from != t.to {
		count, exact, fits = convert(value, from, t.to)
	}
	if !fits {
		return 0, r.cellMisfit(r.plan.time, "%s does not fit 64 bits in %v", show(cell), t.to)
	}
	if !exact && r.isNew(LoseTime) {
		held := "numbers"
		if t.to != 0 {
			held = t.to.String()
		}
		r.lose(LoseTime, r.cellMisfit(r.plan.time, "%s holds whole %s, and %s is finer; --truncate-time rounds times down", r.format.Name, held, show(cell)),
			"times are rounded down to whole "+held)
	}
	return count, nil
}

// count reads a time that is a number.
func (r *Reader) count(cell []byte) (fixed, error) {
	if n, ok := quickInt(cell); ok {
		return fixed{whole: n}, nil
	}
	plain, err := r.plain(r.plan.time, cell)
	if err != nil {
		return fixed{}, err
	}
	var scratch [40]byte
	d := toDecimal(scratch[:], plain)
	value, fits := d.fixed()
	if !fits {
		return value, r.cellFault(r.plan.time, "%s does not fit 64 bits", show(cell))
	}
	if r.times.fullExponents || !bytes.ContainsRune(plain, 'e') || d.point < 9 {
		return value, nil
	}
	// One time may end in zeros by chance. If all do, a spreadsheet has rounded them.
	err = r.scanner.lookAhead(func(cells [][]byte) bool {
		mantissa, _, scaled := bytes.Cut(bytes.ToLower(r.timeCell(cells)), []byte("e"))
		r.times.fullExponents = scaled && len(mantissa) > min(d.point, 13)
		return r.times.fullExponents
	})
	if err == nil && !r.times.fullExponents {
		err = r.cellFault(r.plan.time, "the time %s has lost its last digits, as happens in a spreadsheet; export the file again with this column as whole numbers or text", show(cell))
	}
	return value, err
}

// excelTime reads days since 1899, to the millisecond that spreadsheets keep.
func (r *Reader) excelTime() (fixed, error) {
	const daysTo1970 = 25569
	days := 0.0
	for _, column := range []int{r.plan.date, r.plan.time} {
		if column < 0 {
			continue
		}
		plain, err := r.plain(column, r.scanner.cells[column])
		if err != nil {
			return fixed{}, err
		}
		if part := parseFloat(plain); part < 1 {
			days += part
		} else {
			days = part // a whole time needs no date beside it
		}
	}
	// Before March 1900 spreadsheets count a day that never was.
	if !(days >= 61 && days < 2958466) {
		return fixed{}, r.cellFault(r.plan.time, "%s is no spreadsheet's day number", show(r.scanner.cells[r.plan.time]))
	}
	millis := int64(math.Round((days - daysTo1970) * 86400e3))
	local, _, _ := convert(fixed{whole: millis}, millisecond, second)
	utc, err := r.toUTC(local, r.scanner.cells[r.plan.time])
	return fixed{whole: millis + (utc-local)*1000}, err
}

// date reads a time that is spelled as a date, in seconds. The clock is the time of day, if another cell gave that.
func (r *Reader) date(cell []byte, clock fixed) (fixed, error) {
	t := &r.times
	s, problem := t.dates.parse(cell, r.order)
	if problem != "" {
		return fixed{}, r.cellFault(r.plan.time, "%s %s", show(cell), problem)
	}
	if t.style == sinceMidnightStyle {
		if s.clock != (fixed{}) || s.zoned {
			return fixed{}, r.cellFault(r.plan.date, "%s is more than a date, and the time counts from midnight", show(cell))
		}
		s.clock = clock
	}
	possible := anyOrder
	if !s.fixed {
		if err := r.settleOrder(cell, &s.day); err != nil {
			return fixed{}, err
		}
		possible = t.possible
	}
	days, _ := s.under(possible)
	s.clock.whole += days * secondsPerDay
	var err error
	if !s.zoned {
		s.clock.whole, err = r.toUTC(s.clock.whole, cell)
	}
	return s.clock, err
}

// settleOrder narrows the file's order of day and month until d is one date.
func (r *Reader) settleOrder(cell []byte, d *day) error {
	t := &r.times
	column := r.plan.time
	if r.plan.date >= 0 {
		column = r.plan.date
	}
	if t.possible&d.valid == 0 {
		return r.cellFault(column, "%s is no date in the order %s, which the rest of the file has; --time-format sets the order", show(cell), strings.Join(t.possible.names(), " or "))
	}
	t.possible &= d.valid
	if _, agreed := d.under(t.possible); agreed {
		return nil
	}
	if d.dots {
		t.possible = dmy
		r.note("dates with dots are read day first; --time-format overrides that")
		return nil
	}
	var dates dateParser
	err := r.scanner.lookAhead(func(cells [][]byte) bool {
		if s, problem := dates.parse(cells[min(column, len(cells)-1)], r.order); problem == "" && !s.fixed && t.possible&s.valid != 0 {
			t.possible &= s.valid
		}
		return t.possible&(t.possible-1) == 0
	})
	if _, agreed := d.under(t.possible); err == nil && !agreed {
		return r.cellFault(column, "the order of day and month in %s is ambiguous, and no later row settles it; give --time-format %s", show(cell), strings.Join(t.possible.names(), " or --time-format "))
	}
	return err
}
