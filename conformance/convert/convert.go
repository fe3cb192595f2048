// Package convert turns users' files into streams and back: the work of the
// encode and decode commands.
package convert

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/bits"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/outfile"
	"github.com/tickproof/tickproof/internal/progress"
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

// maxRows bounds the formats that are coded in memory: 2^28, or 2^25 with 32-bit addresses.
const maxRows = 1 << (22 + 3*bits.UintSize/32)

// rowLimit is the most rows that a stream of some size is believed to hold. It
// is above what the default block size can reach, and encode writes nothing
// beyond it, yet a few hostile bytes cannot ask for gigabytes.
func rowLimit(streamBytes int) int {
	return max(codecerr.DefaultLimit, 256*min(streamBytes, maxRows/256))
}

// meter counts the bytes that are read, shows them as progress, and stops with its context.
type meter struct {
	ctx   context.Context
	in    *infile.File
	bar   *progress.Bar
	count int64
}

func (m *meter) show(title string) {
	m.bar = progress.Bytes(title, m.in.Size())
	m.bar.Add(int(m.count))
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.in.Read(p)
	m.count += int64(n)
	m.bar.Add(n)
	return n, err
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.in.Section.ReadAt(p, offset)
	m.bar.Add(n)
	return n, err
}

func (m *meter) section() *io.SectionReader { return io.NewSectionReader(m, 0, m.in.Size()) }

// counter counts the bytes that are written, and stops with its context.
type counter struct {
	ctx   context.Context
	dst   io.Writer
	count int64
}

func (c *counter) Write(p []byte) (written int, err error) {
	const piece = 3 << 20 // whole rows of every kind
	for written < len(p) && err == nil {
		if err = c.ctx.Err(); err == nil {
			var n int
			n, err = c.dst.Write(p[written:min(written+piece, len(p))])
			written += n
		}
	}
	c.count += int64(written)
	return written, err
}
