package csvimport

import "github.com/tickproof/tickproof/codec"

// ParseTime reads a time that a user has typed, in a format's unit. It returns
// the first and the last time that the text covers: a date alone covers its day.
// A number is in the format's unit unless timeUnit names another.
func ParseTime(text string, f *codec.Format, timeUnit string) (first, last int64, err error) {
	from, err := parseUnit(timeUnit)
	if err != nil {
		return 0, 0, err
	}
	cell, to := trim([]byte(text)), unitOf(f)
	if to == 0 {
		return 0, 0, fault("%s has no unit of time", f.Name)
	}
	s, problem := new(dateParser).parse(cell, 0)
	var value fixed
	fits, wholeDay := true, false
	if plain, isNumber := plainNumber(nil, cell, '.'); isNumber {
		value, fits = toDecimal(nil, plain).fixed()
		switch seems := unitOfSize(value.whole); {
		case from != 0:
		case seems != 0 && seems != to:
			return 0, 0, fault("%s looks like %v, and %s counts %v; give --time-unit %s or --time-unit %s", show(text), seems, f.Name, to, seems.symbol(), to.symbol())
		case seems == 0 && problem == "" && s.days[2] >= 0 && s.days[2] < 130*365:
			return 0, 0, fault("%s may be a date or a number; write the date as in 2024-01-31, or give --time-unit %s", show(text), to.symbol())
		default:
			from = to
		}
	} else {
		if problem != "" {
			return 0, 0, fault("%s %s; write a number of %v, or a date as in 2024-01-31 or 2024-01-31T09:30:00Z", show(text), problem, to)
		}
		possible := anyOrder
		if s.dots {
			possible = dmy
		}
		days, agreed := s.under(possible)
		if !agreed {
			return 0, 0, fault("the order of day and month in %s is ambiguous; write the date as in 2024-01-31", show(text))
		}
		value, from, wholeDay = s.clock, second, !s.timed
		value.whole += days * 86400
	}
	last, exact, converted := convert(value, from, to)
	if first = last; !exact {
		first++
	}
	if !fits || !converted || first < last {
		return 0, 0, fault("%s does not fit 64 bits in %v", show(text), to)
	}
	if wholeDay {
		last += 86400*int64(second/to) - 1
	}
	return first, last, nil
}
