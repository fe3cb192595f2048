// Package csvimport reads users' quotes and trades from CSV, plain or under gzip
// or zstd, and writes values as CSV that reads back to the same bits.
//
// [Reader] streams a file in bounded memory, as the values of one format.
// [File] holds a file in memory and gives its values for any format. Neither
// guesses: what a file leaves open is an error that names the flag to settle it.
package csvimport

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tickproof/tickproof/internal/safetext"
)

// Options settle what a file leaves open. Each is the text of the flag of the
// same name, and may be empty.
type Options struct {
	// Columns is a list of the header's names to read ("time,ask"), a role for
	// each column in order ("time,bid,ask,-"), or pairs of a role and a name or
	// number ("time=local_timestamp,price=7").
	Columns string
	// TimeFormat is dmy, mdy, ymd, excel, or a pattern that shows the order of
	// day, month and year.
	TimeFormat string
	// TimeUnit is s, ms, us or ns, for times that are numbers.
	TimeUnit string
	// Zone is an offset or an IANA name, for dates that carry no zone.
	Zone string
	// OnlySymbol picks the rows of one instrument.
	OnlySymbol string
	// Decimal is point or comma.
	Decimal string
	// Empty is previous or nan: what an empty cell stands for.
	Empty string
	// Allow is what may be lost on the way into a format.
	Allow Loss
}

// Loss is a set of things that a format has no room for.
type Loss uint8

// The losses.
const (
	LoseColumns Loss = 1 << iota // columns that the format has no place for
	LoseTime                     // time finer than the format's unit; it is rounded down
	LoseDigits                   // digits that a double cannot keep
)

// ErrMisfit marks the errors that say that a file, though sound, does not fit
// a format.
var ErrMisfit = errors.New("the file does not fit the format")

// Error is a fault of a file, or the reason why it does not fit a format.
type Error struct {
	Line   int    // from 1; 0 if no one line is at fault
	Column int    // from 1; 0 if no one column is at fault
	Name   string // the column's name in the header, if any
	Detail string
	// Loss is what the caller would have to allow, if that would help.
	Loss Loss

	misfit bool
}

func (e *Error) Error() string {
	var where []string
	if e.Line > 0 {
		where = append(where, fmt.Sprintf("line %d", e.Line))
	}
	if e.Column > 0 {
		where = append(where, columnLabel(e.Column-1, e.Name))
	}
	if where == nil {
		return e.Detail
	}
	return strings.Join(where, ", ") + ": " + e.Detail
}

// Is reports whether the error is an [ErrMisfit].
func (e *Error) Is(target error) bool { return target == ErrMisfit && e.misfit }

func fault(format string, args ...any) *Error {
	return &Error{Detail: fmt.Sprintf(format, args...)}
}

func misfit(format string, args ...any) *Error {
	return &Error{Detail: fmt.Sprintf(format, args...), misfit: true}
}

func columnLabel(index int, name string) string {
	if name == "" {
		return fmt.Sprintf("column %d", index+1)
	}
	return fmt.Sprintf("column %d (%s)", index+1, safetext.Clip(name, 40))
}

// show quotes a cell for a message.
func show[T string | []byte](cell T) string { return `"` + safetext.Clip(string(cell), 60) + `"` }

// settings are the options, parsed.
type settings struct {
	columns []columnWish
	order   dateOrder // 0 if not given
	excel   bool
	unit    unit // 0 if not given
	mark    rune // 0 if not given
	empty   emptyRule
	allow   Loss
	zone    *time.Location // nil until it is known
	symbol  string
}

type emptyRule int

const (
	emptyIsFault emptyRule = iota
	emptyIsUnchanged
	emptyIsPreviousOrNaN
	emptyIsNaN
)

// Check reports an option that makes no sense whatever the file.
func (o Options) Check() error {
	_, err := o.parse()
	return err
}

func (o Options) parse() (s settings, err error) {
	s.allow, s.symbol = o.Allow, o.OnlySymbol
	if s.zone = parseZone(o.Zone); s.zone == nil && o.Zone != "" {
		return s, fault("--zone %s is not UTC, an offset such as +02:00, or an IANA name such as America/New_York", show(o.Zone))
	}
	if s.columns, err = parseColumns(o.Columns); err != nil {
		return s, err
	}
	if s.excel = strings.EqualFold(o.TimeFormat, "excel"); !s.excel && o.TimeFormat != "" {
		if s.order = orderOfPattern(o.TimeFormat); s.order == 0 {
			return s, fault("--time-format %s is not dmy, mdy, ymd, excel or a pattern such as DD/MM/YYYY; for times that are numbers use --time-unit", show(o.TimeFormat))
		}
	}
	if s.unit, err = parseUnit(o.TimeUnit); err != nil {
		return s, err
	}
	switch strings.ToLower(o.Decimal) {
	case "":
	case "point", ".":
		s.mark = '.'
	case "comma", ",":
		s.mark = ','
	default:
		return s, fault("--decimal %s is neither point nor comma", show(o.Decimal))
	}
	switch strings.ToLower(o.Empty) {
	case "":
	case "previous":
		s.empty = emptyIsPreviousOrNaN
	case "nan":
		s.empty = emptyIsNaN
	default:
		return s, fault("--empty %s is neither previous nor nan", show(o.Empty))
	}
	return s, nil
}
