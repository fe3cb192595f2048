// Package filecodec turns users' files into streams and back: the work of the
// encode and decode commands.
package filecodec

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/option"
	"github.com/tickproof/tickproof/internal/outfile"
)

// The options that messages name.
const (
	OptFormat option.Name = "format"
	OptLimit  option.Name = "limit"
	OptUnpack option.Name = "unpack"

	optAppend   option.Name = "append"
	optColumns  option.Name = "columns"
	optDropTorn option.Name = "drop-torn"
	optFrom     option.Name = "from"
	optTo       option.Name = "to"
	optOutput   option.Name = "output"
	optSalvage  option.Name = "salvage"
	optTimeUnit option.Name = "time-unit"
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

// isTerminal reports whether a person would see the output.
func isTerminal(out *outfile.File) bool {
	return out.Device() != nil && term.IsTerminal(int(out.Device().Fd()))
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

// Blame adds the stream's name to an error of its decoder, and makes it a [Rejection] if the stream is at fault.
func Blame(name string, err error) error {
	var broken *codecerr.Error
	switch {
	case !errors.As(err, &broken) || broken.Kind == codecerr.ErrRefused:
		return err
	case errors.Is(err, errors.ErrUnsupported):
		return fmt.Errorf("%s: %w", name, err)
	}
	return Rejection{fmt.Errorf("%s: %w", name, err)}
}

// ParamOption returns the option that sets a parameter.
func ParamOption(param string) option.Name { return option.Name(strings.ReplaceAll(param, "_", "-")) }

// FormatOf returns the format in which to read a stream that begins with head: the given
// one or, if that is nil, the one whose magic it has. A table gets the stream's columns. It checks
// the decoder's parameters.
func FormatOf(name string, head []byte, given *codec.Format, p codec.Params) (*codec.Format, error) {
	f := cmp.Or(given, codec.Detect(head))
	if f == nil {
		if packing := csvimport.Packing(head); packing != "" {
			return nil, fmt.Errorf("%s is %s data; unpack it first", name, packing)
		}
		return nil, fmt.Errorf("the first bytes of %s name no format; give %s, one of %s", name, OptFormat, implemented())
	}
	if err := checkParams(f, codec.Decode, p); err != nil {
		return nil, err
	}
	if count, err := p.Int(codec.ParamCount, -1); f.Takes(codec.Decode, codec.ParamCount) && (err != nil || count < 0) {
		return nil, fmt.Errorf("a %s stream does not say how many rows it holds; give %s, 0 or more, as encode printed it",
			f.Name, ParamOption(codec.ParamCount))
	}
	return f.ForStream(head), nil
}

// OtherFormat returns a note if a stream that is read as f has the magic of another format.
func OtherFormat(head []byte, f *codec.Format, verb string) []string {
	if other := codec.Detect(head); other != nil && other.Name != f.Name {
		return []string{fmt.Sprintf("the stream begins like %s; to %s it as that, leave out %s", other.Name, verb, OptFormat)}
	}
	return nil
}

func implemented() string { return strings.Join(codec.Names(codec.Implemented()), ", ") }

// checkParams refuses a parameter that would have no effect.
func checkParams(f *codec.Format, op codec.Op, p codec.Params) error {
	if !f.KnownBytes() {
		return fmt.Errorf("%s stands for someone else's codec, whose bytes are unknown, so there is nothing to %s with; "+
			"our formats are %s", f.Name, op, implemented())
	}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		if !f.Takes(op, name) {
			return fmt.Errorf("%s takes no %s", f.Name, ParamOption(name))
		}
	}
	return nil
}
