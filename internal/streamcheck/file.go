// Package streamcheck checks, explains and inspects one stored stream of any format in the table.
//
// An archive or a Prometheus segment is taken a chunk at a time, and a format that can be streamed is
// checked that way. Any other stream is held in memory with its values.
package streamcheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/filecodec"
	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/inspect"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/promsegment"
)

// Options say how to read a file.
type Options struct {
	Format *codec.Format // nil to go by the stream's magic
	Params codec.Params  // the decoder's
	// Limit is the most rows to hold in memory; 0 allows whatever encode writes.
	Limit int
}

// File is an open stream.
type File struct {
	ctx    context.Context
	in     *infile.File
	head   []byte
	format *codec.Format
	params codec.Params
	limit  int          // on rows
	held   infile.Limit // on the bytes in memory

	// isSegment marks a Prometheus segment file, and census counts those of its chunks that were read.
	isSegment bool
	census    promsegment.Census
}

// Open opens path, or stdin if path is "-".
func Open(ctx context.Context, path string, stdin io.Reader, o Options) (*File, error) {
	if o.Limit < 0 {
		return nil, fmt.Errorf("%s cannot be negative", filecodec.OptLimit)
	}
	in, err := infile.Open(ctx, path, stdin)
	if err != nil {
		return nil, err
	}
	file := &File{ctx: ctx, in: in, params: o.Params, held: filecodec.HeldLimit(o.Limit)}
	if err := file.prepare(o); err != nil {
		in.Close()
		return nil, err
	}
	return file, nil
}

// prepare finds the format and the limit on rows, and makes the stream readable more than once.
func (file *File) prepare(o Options) (err error) {
	if file.head, err = file.in.Head(codec.HeadBytes); err != nil {
		return err
	}
	if o.Format, err = file.recogniseSegment(o.Format); err != nil {
		return err
	}
	if file.format, err = filecodec.FormatOf(file.in.Name, file.head, o.Format, o.Params); err != nil {
		return err
	}
	if err := filecodec.ReadyStream(file.in, file.format, o.Limit); err != nil {
		return err
	}
	file.limit = cmp.Or(o.Limit, filecodec.RowLimit(file.in.Size()))
	if file.format.Archive != nil { // the limit is on one chunk, however long the archive
		file.limit = cmp.Or(o.Limit, codecerr.DefaultLimit)
	}
	return nil
}

// Close closes the file.
func (file *File) Close() { file.in.Close() }

// Inspect describes the file's blocks or chunks. A damaged archive gives both a report and an error.
func (file *File) Inspect(everyBlock bool) (*inspect.Report, error) {
	options := inspect.Options{Params: file.params, Limit: file.limit, EveryBlock: everyBlock}
	describe := inspect.Stream
	if file.isSegment {
		describe = inspect.Segment
	}
	report, err := describe(file.format, file.reader(), options)
	if report != nil {
		report.Summary = slices.Insert(report.Summary, 0, file.in.Name+": "+file.kind())
	}
	if errors.Is(err, codecerr.ErrLimit) {
		return report, fmt.Errorf("%s: %w; %s raises it", file.in.Name, err, filecodec.OptLimit)
	}
	return report, filecodec.Blame(file.in.Name, err)
}

// kind says what the file is.
func (file *File) kind() string {
	if file.isSegment {
		return "a segment of " + file.format.Name + " chunks"
	}
	return file.format.Name
}

// part is a stream that can be judged alone, and its place in the file.
type part struct {
	codec.Part
	firstRow int64
	chunk    *promsegment.Chunk // nil outside a segment
}

func (file *File) parts() iter.Seq2[part, error] {
	if file.isSegment {
		return file.segmentParts
	}
	return func(yield func(part, error) bool) {
		if file.format.Archive == nil {
			stream, err := file.whole()
			yield(part{Part: codec.Part{Stream: stream}}, err)
			return
		}
		row := int64(0)
		for p, err := range file.format.Archive.Split(file.in.Section, file.held.Bytes) {
			err = filecodec.NameRefusal(file.in, err)
			if !yield(part{Part: p, firstRow: row}, cmp.Or(err, file.ctx.Err())) {
				return
			}
			row += p.Rows
		}
	}
}

func (file *File) whole() ([]byte, error) {
	stream, err := file.held.ReadAll(file.reader())
	return stream, filecodec.NameRefusal(file.in, err)
}

func (file *File) reader() *io.SectionReader {
	return io.NewSectionReader(file.in.Section, 0, file.in.Size())
}

// noteReading updates the answer on validity with what the plain reader found in a part.
func (file *File) noteReading(valid *Answer, p part, reading *plain.Reading) error {
	switch {
	case reading.Err != nil:
		return file.noteError(valid, p, reading.Err)
	case reading.Opaque != "":
		if wrong := file.format.Variant.Mislabelled(p.Stream, file.limit); wrong != nil {
			return file.noteError(valid, p, wrong)
		}
		valid.lower(Answer{Status: InPart, Detail: "the headers are; the payloads and their checksums were not checked, since " + reading.Opaque})
	case reading.Lenient != "":
		valid.Detail, valid.Rule = "but a decoder may reject it", reading.Lenient
	}
	return nil
}

// noteError turns a broken rule into the answer "no". It returns any other error.
func (file *File) noteError(valid *Answer, p part, err error) error {
	broken, ok := errors.AsType[*codecerr.Error](err)
	switch {
	case !ok:
		return err
	case broken.Kind == codecerr.ErrLimit:
		return file.overLimit(fmt.Sprintf("%s (%s)", broken.Detail, broken.Rule))
	}
	valid.lower(p.no(broken))
	return nil
}

func (file *File) overLimit(detail string) error {
	return fmt.Errorf("%s was not judged: %s\nit is damaged or very long; if there is memory for it, raise %s",
		file.in.Name, detail, filecodec.OptLimit)
}

func (p part) no(err *codecerr.Error) Answer {
	return p.named(Answer{Status: No, Detail: fmt.Sprintf("at bit %d, %s", p.Bit(err.Bit), err.Detail), Rule: err.Rule})
}

// named says in an answer which chunk of a segment it is about.
func (p part) named(answer Answer) Answer {
	if p.chunk != nil {
		answer.Detail = fmt.Sprintf("in %s, %s", p.chunk, answer.Detail)
	}
	return answer
}
