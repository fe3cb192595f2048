// Package claims reads the limits that a port claims, tells which inputs they
// exclude, and moves inputs inside them.
package claims

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec"
)

// Set holds claims under their protocol keys, such as "any-points.max-count".
type Set map[string]string

// Limits are the claims that apply to one format.
type Limits struct {
	format *codec.Format
	values map[string]string // the claims as they were written, without their format

	TimeMin, TimeMax   int64
	MaxGap             uint64
	MaxFirstGap        uint64
	MaxStepChange      uint64
	MaxSpan            uint64
	FirstGapClaimed    bool
	MinCount, MaxCount int
	Order              string // "", "nondecreasing" or "increasing"
	Floats             string // "", "no-nan" or "finite"
	Digits             int    // 0 for any number
	intBounds          []intBound
	OutsideRefused     bool     // inputs outside the other claims are sent too
	StrictCSV          bool     // eight fields, CRLF
	PrefixCuts         bool     // a cut stream may give its first values
	OnlyOp             codec.Op // "" for both
	Variant            bool     // the port writes the format's [codec.Variant]
	Columns            string   // those of any-table, as [codec.Schema.ColumnList] gives them
}

var setters = map[string]func(l *Limits, value string) error{
	"time-min": func(l *Limits, v string) (err error) { l.TimeMin, err = signed(v); return err },
	"time-max": func(l *Limits, v string) (err error) { l.TimeMax, err = signed(v); return err },
	"max-gap":  func(l *Limits, v string) (err error) { l.MaxGap, err = unsigned(v); return err },
	"max-first-gap": func(l *Limits, v string) (err error) {
		l.FirstGapClaimed = true
		l.MaxFirstGap, err = unsigned(v)
		return err
	},
	"max-step-change": func(l *Limits, v string) (err error) { l.MaxStepChange, err = unsigned(v); return err },
	"max-span":        func(l *Limits, v string) (err error) { l.MaxSpan, err = unsigned(v); return err },
	"digits":          setDigits,
	"outside": func(l *Limits, v string) error {
		l.OutsideRefused = v == "refused"
		return oneOf(v, "refused", "unchecked")
	},
	"min-count": func(l *Limits, v string) (err error) { l.MinCount, err = count(v); return err },
	"max-count": func(l *Limits, v string) (err error) { l.MaxCount, err = count(v); return err },
	"order":     func(l *Limits, v string) error { l.Order = v; return oneOf(v, "nondecreasing", "increasing") },
	"floats":    func(l *Limits, v string) error { l.Floats = v; return oneOf(v, "finite", "no-nan") },
	"csv":       func(l *Limits, v string) error { l.StrictCSV = true; return oneOf(v, "strict") },
	"cuts":      func(l *Limits, v string) error { l.PrefixCuts = true; return oneOf(v, "prefix") },
	"model":     func(l *Limits, v string) error { l.Variant = v == "1"; return oneOf(v, "1", "129") },
	"columns":   setColumns,
	"ops": func(l *Limits, v string) error {
		if l.OnlyOp = codec.Op(v); v == "encode,decode" || v == "decode,encode" {
			l.OnlyOp = ""
			return nil
		}
		return oneOf(v, "encode", "decode")
	},
}

func isKey(name string) bool {
	key, column, _ := strings.Cut(name, ":")
	return setters[name] != nil || (key == intMin || key == intMax) && column != ""
}

// set applies a claim whose name [isKey].
func (l *Limits) set(name, value string) error {
	if l.values[name] = value; narrowsInputs(name) {
		value = strings.TrimSuffix(value, Unchecked)
	}
	if key, column, ofColumn := strings.Cut(name, ":"); ofColumn {
		return l.setIntBound(key, column, value)
	}
	return setters[name](l, value)
}

func signed(text string) (int64, error) {
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("it takes a signed 64-bit integer")
	}
	return value, nil
}

func unsigned(text string) (uint64, error) {
	value, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("it takes a whole number from 0")
	}
	return value, nil
}

func count(text string) (int, error) {
	value, err := unsigned(text)
	return int(min(value, math.MaxInt)), err
}

func oneOf(value string, choices ...string) error {
	if !slices.Contains(choices, value) {
		return fmt.Errorf("it takes %s", strings.Join(choices, " or "))
	}
	return nil
}

// New combines the claims in a port's hello with the user's KEY=VALUE claims, which
// take precedence. An unknown key is ignored in the hello, and an error from the user.
// A claim may be limited to one of the named formats.
func New(hello map[string]string, user, formats []string) (Set, error) {
	known := func(key string) bool {
		format, name := splitKey(key)
		return isKey(name) && (key == name || slices.Contains(formats, format))
	}
	set := Set{}
	for key, value := range hello {
		if known(key) {
			set[key] = value
		}
	}
	given := Set{}
	for _, claim := range user {
		key, value, _ := strings.Cut(claim, "=")
		if key = strings.ToLower(key); !strings.HasSuffix(key, codec.ParamColumns) { // names keep their case
			value = strings.ToLower(value)
		}
		if !known(key) {
			return nil, fmt.Errorf("unknown claim %q; a claim is [FORMAT.]KEY=VALUE, and the keys are %s, %s:COLUMN, %s:COLUMN",
				claim, strings.Join(slices.Sorted(maps.Keys(setters)), ", "), intMin, intMax)
		}
		maps.DeleteFunc(set, func(scoped, _ string) bool { return strings.HasSuffix(scoped, "."+key) })
		given[key] = value
	}
	maps.Copy(set, given)
	for _, key := range slices.Sorted(maps.Keys(set)) {
		_, name := splitKey(key)
		if err := new(noLimits()).set(name, set[key]); err != nil {
			return nil, fmt.Errorf("claim %s=%.40q: %w", key, set[key], err)
		}
	}
	for _, format := range formats {
		if l := set.limits(format); l.TimeMin > l.TimeMax || l.MinCount > l.MaxCount {
			return nil, fmt.Errorf("the claims leave %s no input: a minimum is above its maximum", format)
		}
	}
	return set, nil
}

// Check returns an error for an unknown key or a bad value. It lets a claim name any format.
func (s Set) Check() error {
	formats := []string{"every format"}
	for key := range s {
		if format, _ := splitKey(key); format != "" {
			formats = append(formats, format)
		}
	}
	_, err := New(nil, s.List(), formats)
	return err
}

// List returns the claims as KEY=VALUE, sorted.
func (s Set) List() (list []string) {
	for _, key := range slices.Sorted(maps.Keys(s)) {
		list = append(list, key+"="+s[key])
	}
	return list
}

func splitKey(key string) (format, name string) {
	if format, name, scoped := strings.Cut(key, "."); scoped && !strings.Contains(format, ":") {
		return format, name
	}
	return "", key
}

// For returns the limits of one format. A claim that names the format overrides a general one.
// A port that knows the format by other names may use those too.
func (s Set) For(format *codec.Format, otherNames ...string) Limits {
	l := s.limits(slices.Concat(otherNames, []string{format.Name})...)
	l.format = format
	return l
}

func (s Set) limits(formats ...string) Limits {
	l := noLimits()
	for _, scope := range slices.Concat([]string{""}, formats) {
		for _, key := range slices.Sorted(maps.Keys(s)) {
			if format, name := splitKey(key); format == scope && isKey(name) {
				_ = l.set(name, s[key]) // New has checked the values
			}
		}
	}
	return l
}

// String lists the claims as sorted KEY=VALUE words.
func (s Set) String() string { return codec.Params(s).String() }

// Takes reports whether the port can encode, or can decode.
func (l Limits) Takes(op codec.Op) bool { return l.OnlyOp == "" || l.OnlyOp == op }
