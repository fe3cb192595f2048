package claims

import (
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
)

// Unchecked ends the value of a claim that outside=refused does not apply to.
const Unchecked = ",unchecked"

// inputKeys are the keys of the claims that leave inputs out.
var inputKeys = []string{
	"time-min", "time-max", "max-gap", "max-first-gap", "max-step-change", "max-span", "min-count", "max-count",
	"order", "floats", "digits", "csv", intMin, intMax,
}

func narrowsInputs(name string) bool {
	key, _, _ := strings.Cut(name, ":")
	return slices.Contains(inputKeys, key)
}

// NarrowsInputs reports whether any claim leaves inputs out.
func (l Limits) NarrowsInputs() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(l.values)), narrowsInputs)
}

// For returns the same limits for other rows of the format, as those of a table's case.
func (l Limits) For(format *codec.Format) Limits {
	l.format = format
	return l
}

// OffTheEnds returns the limits with the claims on times a little narrower.
func (l Limits) OffTheEnds() Limits {
	margin := int64(min(gapBetween(l.TimeMin, l.TimeMax).size/8, 1000))
	if l.TimeMin > math.MinInt64 {
		l.TimeMin += margin
	}
	if l.TimeMax < math.MaxInt64 {
		l.TimeMax -= margin
	}
	for _, most := range []*uint64{&l.MaxGap, &l.MaxStepChange} {
		if *most < math.MaxUint64 {
			*most -= *most / 8
		}
	}
	return l
}

// Narrowed returns the limits with a valid KEY=VALUE claim more, unless they already have a narrower one.
func (l Limits) Narrowed(claim string) Limits {
	name, value, _ := strings.Cut(claim, "=")
	if old, claimed := l.values[name]; !claimed || Narrower(claim, name+"="+old) {
		l.values = maps.Clone(l.values)
		_ = l.set(name, value)
	}
	return l
}

// Narrower reports whether a claim on inputs leaves out more than another with the same key.
func Narrower(claim, other string) bool {
	name, value, _ := strings.Cut(strings.TrimSuffix(claim, Unchecked), "=")
	_, otherValue, _ := strings.Cut(strings.TrimSuffix(other, Unchecked), "=")
	a, isNumber := new(big.Int).SetString(value, 10)
	b, _ := new(big.Int).SetString(otherValue, 10)
	switch {
	case !isNumber:
		return value != otherValue && (value == "increasing" || value == "finite")
	case strings.HasPrefix(name, "min-") || name == "time-min" || strings.HasPrefix(name, intMin):
		return a.Cmp(b) > 0
	}
	return a.Cmp(b) < 0
}

// OnlyUnchecked returns the limits without those claims on inputs that outside=refused would apply to.
// No input outside the result is ever sent.
func (l Limits) OnlyUnchecked() Limits {
	rest := Set(maps.Clone(l.values))
	maps.DeleteFunc(rest, func(name, value string) bool {
		return narrowsInputs(name) && !strings.HasSuffix(value, Unchecked)
	})
	return rest.For(l.format)
}

func noLimits() Limits {
	return Limits{
		TimeMin: math.MinInt64, TimeMax: math.MaxInt64, MaxCount: math.MaxInt, values: map[string]string{},
		MaxGap: math.MaxUint64, MaxStepChange: math.MaxUint64, MaxSpan: math.MaxUint64,
	}
}

// Set returns the claims behind the limits, for any format.
func (l Limits) Set() Set { return maps.Clone(l.values) }
