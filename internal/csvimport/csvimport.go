// Package csvimport reads users' quotes and trades from CSV, plain or compressed with gzip or zstd.
//
// [Reader] streams a file in bounded memory, as the values of one format. [File] holds a file in
// memory and gives its values for any format. Where a file can be read in two ways, both return
// an error that names the option to settle it.
//
// A file passes through scan.go (text to cells), header.go (where the table starts), columns.go
// (what each column means), plan.go (which columns a format needs), rows.go (which rows belong to
// the series), and cells.go and times.go (cells to values).
package csvimport

import (
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/internal/safetext"
)

// ErrMisfit marks the errors which say that a file is sound but does not fit a format.
var ErrMisfit = errors.New("the file does not fit the format")

// Error is a fault in a file, or the reason why it does not fit a format.
type Error struct {
	place  string // such as "line 2, column 1"; empty if no one place is at fault
	detail string
	misfit bool
}

func (e *Error) Error() string {
	if e.place == "" {
		return e.detail
	}
	return e.place + ": " + e.detail
}

// Is reports whether the error is an [ErrMisfit].
func (e *Error) Is(target error) bool { return target == ErrMisfit && e.misfit }

func fault(format string, args ...any) *Error { return &Error{detail: fmt.Sprintf(format, args...)} }

func lineFault(line int, format string, args ...any) *Error {
	return &Error{place: fmt.Sprintf("line %d", line), detail: fmt.Sprintf(format, args...)}
}

func (e *Error) asMisfit() *Error {
	e.misfit = true
	return e
}

// show quotes a cell for a message.
func show(cell string) string { return `"` + safetext.Clip(cell, 60) + `"` }
