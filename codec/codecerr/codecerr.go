// Package codecerr holds the error that every codec returns: which rule of the
// specification was broken, and where.
package codecerr

import (
	"errors"
	"fmt"
)

// DefaultLimit is the most values that a call decodes from a whole buffer,
// unless its caller raises the limit.
const DefaultLimit = 1 << 24

// The kinds of [Error], for use with [errors.Is].
var (
	ErrTruncated = errors.New("truncated stream")
	ErrCorrupt   = errors.New("corrupt stream")
	ErrLimit     = errors.New("output limit exceeded")
	ErrRefused   = errors.New("input does not fit the format")
)

// Error is a stream that a decoder rejects, or an input that an encoder refuses.
type Error struct {
	Kind   error  // one of the Err variables
	Rule   string // the rule's id; `tickproof spec RULE` prints it
	Bit    int64  // where the offending field starts in the stream; -1 for a refused input
	Row    int    // the refused row of the input; -1 if no single row is at fault
	Detail string
}

func (e *Error) Error() string {
	where := ""
	switch {
	case e.Bit >= 0:
		where = fmt.Sprintf(" at bit %d", e.Bit)
	case e.Row >= 0:
		where = fmt.Sprintf(" at row %d", e.Row)
	}
	if e.Rule == "" {
		return fmt.Sprintf("%v%s: %s", e.Kind, where, e.Detail)
	}
	return fmt.Sprintf("%v%s: %s (%s)", e.Kind, where, e.Detail, e.Rule)
}

// Unwrap returns the error's kind.
func (e *Error) Unwrap() error { return e.Kind }

// Truncated reports a stream that ends inside the field that starts at bit.
func Truncated(rule string, bit int64, format string, args ...any) *Error {
	return &Error{ErrTruncated, rule, bit, -1, fmt.Sprintf(format, args...)}
}

// Corrupt reports a field that breaks rule.
func Corrupt(rule string, bit int64, format string, args ...any) *Error {
	return &Error{ErrCorrupt, rule, bit, -1, fmt.Sprintf(format, args...)}
}

// Limit reports a stream that claims more values than the caller allows.
func Limit(rule string, bit int64, format string, args ...any) *Error {
	return &Error{ErrLimit, rule, bit, -1, fmt.Sprintf(format, args...)}
}

// Refused reports an input that the format cannot hold. Row is -1 where a
// parameter is at fault.
func Refused(rule string, row int, format string, args ...any) *Error {
	return &Error{ErrRefused, rule, -1, row, fmt.Sprintf(format, args...)}
}
