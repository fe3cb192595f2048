package csvimport

import (
	"cmp"
	"strconv"
	"strings"
)

// ParseTime reads a time that a user has typed, and returns the first and the last time in the
// unit to that it covers: a date alone covers its day. A number is in that unit, unless timeUnit names another. If to is 0, only a whole number will do.
func ParseTime(text string, to Unit, timeUnit string) (first, last int64, err error) {
	from, err := ParseUnit(timeUnit)
	if err != nil {
		return 0, 0, err
	}
	text = strings.TrimSpace(text)
	if to == 0 {
		if first, err = strconv.ParseInt(text, 10, 64); err != nil {
			err = fault("the unit of the stored times is not known; give a whole number for %s, or name the unit with %s",
				show(text), timeUnitOption)
		}
		return first, first, err
	}
	d, c, err := parseStamp(text, 0)
	var exact, fits bool
	var restOfDay int64
	if plain, isNumber := plainNumber(text, '.'); isNumber {
		switch likely := likelyUnit(plain); {
		case from != 0:
		case likely != 0 && likely != to:
			return 0, 0, fault("%s looks like %v, and the format counts %v; give %s or %s",
				show(text), likely, to, likely.asOption(), to.asOption())
		case likely == 0 && err == nil && d.midnight[ymd] >= 0 && d.midnight[ymd] < startOf2100:
			return 0, 0, fault("%s may be a date or a number; write the date as in 2024-01-31, or give %s",
				show(text), to.asOption())
		}
		last, exact, fits = convert(plain, cmp.Or(from, to), to)
	} else {
		if d.dotted {
			d.valid &= dmy
		}
		midnight, agreed := d.under(anyOrder)
		zone := parseOffset(cmp.Or(c.zone, "Z"))
		if err != nil || !agreed || zone == nil {
			return 0, 0, fault("%s is not a time, or is ambiguous; write a number of %v, "+
				"or a date as in 2024-01-31 or 2024-01-31T09:30:00Z", show(text), to)
		}
		last, exact, fits = inUnit(midnight+c.seconds-offsetAt(zone, midnight), c.fraction, to)
		if _, clockText := splitStamp(text); clockText == "" {
			restOfDay = secondsPerDay*to.perSecond() - 1
		}
	}
	if first = last; !exact {
		first++
	}
	if !fits || first < last {
		return 0, 0, fault("%s does not fit 64 bits in %v", show(text), to)
	}
	return first, last + restOfDay, nil
}
