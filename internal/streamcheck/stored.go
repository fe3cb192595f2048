// Package streamcheck judges and dissects one stored stream of any format in the table.
//
// An archive is taken a chunk at a time, and a format that can be streamed is
// checked that way. Any other stream is held in memory with its values.
package streamcheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/filecodec"
	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/plain"
)

const (
	// headBytes hold the magic and the parameters of a format that can be streamed.
	headBytes = 256
	// maxHeld is the longest stream that is read into memory.
	maxHeld = 1 << 30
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
	limit  int
}

// Open opens path, or stdin if path is "-".
func Open(ctx context.Context, path string, stdin io.Reader, o Options) (*File, error) {
	if o.Limit < 0 {
		return nil, errors.New("--limit cannot be negative")
	}
	in, err := infile.Open(ctx, path, stdin)
	if err != nil {
		return nil, err
	}
	if pipe := in; pipe.Section == nil { // the stream is read more than once
		defer pipe.Close()
		if in, err = infile.Temp(ctx, pipe.Name, func(w io.Writer) error {
			_, err := io.Copy(w, pipe)
			return err
		}); err != nil {
			return nil, err
		}
	}
	file := &File{ctx: ctx, in: in, params: o.Params, limit: cmp.Or(o.Limit, filecodec.RowLimit(int(min(in.Size(), maxHeld))))}
	if file.head, err = io.ReadAll(io.NewSectionReader(in.Section, 0, headBytes)); err == nil {
		file.format = cmp.Or(o.Format, codec.Detect(file.head))
		err = file.checkFormat()
	}
	if err != nil {
		in.Close()
		return nil, err
	}
	return file, nil
}

func (file *File) checkFormat() error {
	f, names := file.format, strings.Join(codec.Names(codec.Implemented()), ", ")
	if f == nil {
		if packing := csvimport.Packing(file.head); packing != "" {
			return fmt.Errorf("%s is %s data; unpack it first", file.in.Name, packing)
		}
		return fmt.Errorf("the first bytes of %s name no format; give --format, one of %s", file.in.Name, names)
	}
	count, err := file.params.Int(codec.ParamCount, -1)
	switch counted := f.Takes(codec.Decode, codec.ParamCount); {
	case !f.KnownBytes():
		return fmt.Errorf("%s stands for a codec whose bytes are unknown; the formats with a document are %s", f.Name, names)
	case counted && (err != nil || count < 0):
		return fmt.Errorf("a %s stream does not say how many rows it holds; give --count, 0 or more", f.Name)
	case !counted && len(file.params) > 0:
		return fmt.Errorf("%s takes no --count", f.Name)
	}
	return nil
}

// Close closes the file.
func (file *File) Close() { file.in.Close() }

// part is a stream that can be judged alone, and its place in the file.
type part struct {
	codec.Part
	firstRow int64
}

func (file *File) parts() iter.Seq2[part, error] {
	return func(yield func(part, error) bool) {
		if file.format.Archive == nil {
			stream, err := file.whole()
			yield(part{Part: codec.Part{Stream: stream}}, err)
			return
		}
		row := int64(0)
		for p, err := range file.format.Archive.Split(file.in.Section) {
			if !yield(part{p, row}, cmp.Or(err, file.ctx.Err())) {
				return
			}
			row += p.Rows
		}
	}
}

func (file *File) whole() ([]byte, error) {
	if file.in.Size() > maxHeld {
		return nil, fmt.Errorf("%s would have to be held in memory, and is longer than %d bytes", file.in.Name, maxHeld)
	}
	stream := make([]byte, file.in.Size())
	_, err := io.ReadFull(file.reader(), stream)
	return stream, err
}

func (file *File) reader() io.Reader { return io.NewSectionReader(file.in.Section, 0, file.in.Size()) }

// noteReading folds the plain reader's account of a part into the answer on validity.
func (file *File) noteReading(valid *Answer, p part, reading *plain.Reading) error {
	switch {
	case reading.Err != nil:
		return file.noteError(valid, p, reading.Err)
	case reading.Opaque != "":
		valid.lower(Answer{Status: InPart, Detail: "the headers are; the payloads and their checksums were not checked, since " + reading.Opaque})
	case reading.Lenient != "":
		valid.Detail, valid.Rule = "but a decoder may reject it", reading.Lenient
	}
	return nil
}

// noteError returns the errors that are no verdict on the file.
func (file *File) noteError(valid *Answer, p part, err error) error {
	broken, ok := errors.AsType[*codecerr.Error](err)
	switch {
	case !ok:
		return err
	case broken.Kind == codecerr.ErrLimit:
		return fmt.Errorf("%s was not judged: %s (%s)\nit is damaged or very long; if there is memory for it, raise --limit", file.in.Name, broken.Detail, broken.Rule)
	}
	valid.lower(p.no(broken))
	return nil
}

func (p part) no(err *codecerr.Error) Answer {
	return Answer{Status: No, Detail: fmt.Sprintf("at bit %d, %s", p.Bit(err.Bit), err.Detail), Rule: err.Rule}
}
