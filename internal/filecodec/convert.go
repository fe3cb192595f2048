// Package filecodec turns users' files into streams and back: the work of the
// encode and decode commands.
package filecodec

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/outfile"
)

// Files names an input and an output; "-" stands for Stdin or Stdout.
type Files struct {
	In, Out string
	Force   bool // an existing output may be replaced
	Stdin   io.Reader
	Stdout  io.Writer
}

func (f Files) create(in *infile.File) (*outfile.File, error) {
	return outfile.Create(f.Out, outfile.Options{Force: f.Force, Stdout: f.Stdout, Source: in.Info})
}

// Report tells the user what was done.
type Report struct {
	Lines []string
	// UsedStdout reports that standard output has the data, and so no room for the lines.
	UsedStdout bool
}

func (r *Report) addf(format string, args ...any) {
	r.Lines = append(r.Lines, fmt.Sprintf(format, args...))
}

func (r *Report) addNotes(notes ...string) {
	for _, note := range notes {
		r.addf("note: %s", note)
	}
}

// Rejection is the error for a stream that is not valid. Any other error means
// that the work could not be done.
type Rejection struct{ error }

func (r Rejection) Unwrap() error { return r.error }

// blame names the stream in an error of its decoder.
func blame(name string, err error) error {
	var broken *codecerr.Error
	switch {
	case !errors.As(err, &broken) || broken.Kind == codecerr.ErrRefused:
		return err
	case errors.Is(err, errors.ErrUnsupported):
		return fmt.Errorf("%s: %w", name, err)
	}
	return Rejection{fmt.Errorf("%s: %w", name, err)}
}

// FlagName returns the flag that sets a parameter.
func FlagName(param string) string { return strings.ReplaceAll(param, "_", "-") }

// checkParams refuses a parameter that would have no effect.
func checkParams(f *codec.Format, op codec.Op, p codec.Params) error {
	if !f.KnownBytes() {
		return fmt.Errorf("%s stands for someone else's codec, so there is nothing to %s with", f.Name, op)
	}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		if !f.Takes(op, name) {
			return fmt.Errorf("%s takes no --%s", f.Name, FlagName(name))
		}
	}
	return nil
}
