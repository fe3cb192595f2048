package csvimport

import (
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/tickproof/tickproof/codec"
)

// unit is a unit of time, in nanoseconds.
type unit int64

const (
	second      = unit(time.Second)
	millisecond = unit(time.Millisecond)
	microsecond = unit(time.Microsecond)
	nanosecond  = unit(time.Nanosecond)
)

var units = [...]unit{second, millisecond, microsecond, nanosecond}

var unitWords = map[string]unit{
	"s": second, "sec": second, "secs": second, "seconds": second,
	"ms": millisecond, "msc": millisecond, "msec": millisecond, "millis": millisecond, "milliseconds": millisecond,
	"us": microsecond, "µs": microsecond, "μs": microsecond, "usec": microsecond, "micros": microsecond, "microseconds": microsecond,
	"ns": nanosecond, "nsec": nanosecond, "nanos": nanosecond, "nanoseconds": nanosecond,
}

func parseUnit(flag string) (unit, error) {
	u := unitWords[strings.ToLower(flag)]
	if u == 0 && flag != "" {
		return 0, fault("--time-unit %s is not s, ms, us or ns", show(flag))
	}
	return u, nil
}

func (u unit) symbol() string {
	return map[unit]string{second: "s", millisecond: "ms", microsecond: "us", nanosecond: "ns"}[u]
}

func (u unit) String() string {
	return map[unit]string{second: "", millisecond: "milli", microsecond: "micro", nanosecond: "nano"}[u] + "seconds"
}

// unitOfSize returns the unit in which a count since 1970 falls in the years
// 1980 to 2099, or 0. That span is less than a factor of 1000, so at most one does.
func unitOfSize(count int64) unit {
	const from, to = 315532800, 4102444800
	for i, scale := 0, int64(1); i < len(units); i, scale = i+1, scale*1000 {
		if count >= from*scale && count < to*scale {
			return units[i]
		}
	}
	return 0
}

// convert changes a time's unit, rounding down.
func convert(t fixed, from, to unit) (count int64, exact, fits bool) {
	exact = !t.inexact
	if from <= to {
		ratio := int64(to / from)
		count = t.whole / ratio
		rest := t.whole % ratio
		if rest < 0 {
			count--
		}
		return count, exact && rest == 0 && t.billionths == 0, true
	}
	ratio := int64(from / to)
	step := 1e9 / ratio
	part := t.billionths / step
	exact = exact && t.billionths%step == 0
	if limit := math.MaxInt64 / ratio; t.whole < limit && t.whole > -limit {
		return t.whole*ratio + part, exact, true
	}
	wide := big.NewInt(t.whole)
	wide.Add(wide.Mul(wide, big.NewInt(ratio)), big.NewInt(part))
	return wide.Int64(), exact, wide.IsInt64()
}

// unitOf returns the unit of a format's times, or 0 if it has none of its own.
func unitOf(f *codec.Format) unit {
	if at := f.Schema.Find(codec.RoleTime); at >= 0 && f.TimeUnit == 0 {
		return unit(f.Schema.Columns()[at].Unit)
	}
	return unit(f.TimeUnit)
}
