package csvimport

import (
	"strings"

	"github.com/tickproof/tickproof/codec"
)

// Unit is a unit of time, or 0 for none. Each is a thousand times finer than the one before.
type Unit int

const (
	second Unit = iota + 1
	millisecond
	microsecond
	nanosecond
)

var unitWords = map[string]Unit{
	"s": second, "sec": second, "secs": second, "seconds": second,
	"ms": millisecond, "msc": millisecond, "msec": millisecond, "millis": millisecond, "milliseconds": millisecond,
	"us": microsecond, "µs": microsecond, "μs": microsecond, "usec": microsecond, "micros": microsecond,
	"microseconds": microsecond, "ns": nanosecond, "nsec": nanosecond, "nanos": nanosecond, "nanoseconds": nanosecond,
}

// ParseUnit reads the option that names a unit. It gives 0 for "".
func ParseUnit(text string) (Unit, error) {
	u := unitWords[strings.ToLower(text)]
	if u == 0 && text != "" {
		return 0, fault("%s is not s, ms, us or ns", timeUnitOption.With(text))
	}
	return u, nil
}

// UnitOf returns the unit of a format's times, or 0 if it has none of its own.
func UnitOf(f *codec.Format) Unit {
	unit := f.TimeUnit
	if at := f.Schema.Find(codec.RoleTime); at >= 0 && unit == 0 {
		unit = f.Schema.Columns()[at].Unit
	}
	return unitWords[strings.TrimPrefix(unit.String(), "1")]
}

// Symbol returns s, ms, us or ns.
func (u Unit) Symbol() string { return [...]string{"", "s", "ms", "us", "ns"}[u] }

func (u Unit) String() string {
	return [...]string{"numbers", "seconds", "milliseconds", "microseconds", "nanoseconds"}[u]
}

func (u Unit) asOption() string { return timeUnitOption.With(u.Symbol()) }

func (u Unit) perSecond() int64 { return [...]int64{1, 1, 1e3, 1e6, 1e9}[u] }

// convert changes the unit of a plain number, rounding down.
func convert(plain string, from, to Unit) (count int64, exact, fits bool) {
	return scaled(plain, 3*int(to-from))
}

const startOf1980, startOf2100 = 315532800, 4102444800

// likelyUnit returns the unit in which a count since 1970 falls in the years 1980 to 2099,
// or 0. That span is less than a factor of 1000, so at most one unit does.
func likelyUnit(plain string) Unit {
	count, _, _ := scaled(plain, 0)
	for u := second; u <= nanosecond; u++ {
		if count >= startOf1980*u.perSecond() && count < startOf2100*u.perSecond() {
			return u
		}
	}
	return 0
}
