package csvimport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/infile"
)

// textLimit bounds a [File]: 1 GiB is about 25 million quotes.
var textLimit = infile.Limit{Bytes: 1 << 30, What: "the text of a tick file that is held in memory"}

// File is a tick file in memory. Its rows are parsed when a format asks for them.
type File struct {
	// Name is the path, or "standard input".
	Name string
	// Text is the file's bytes, without gzip or zstd.
	Text []byte

	options Options
}

// Series is a file's values for one format.
type Series struct {
	Columns string   // which ones, such as "time, bid"; "text" for a format of text
	Values  []byte   // in wire form
	Notes   []string // how the rows were understood, and what was lost
}

// Load reads the file at path, or stdin if path is "-".
func Load(ctx context.Context, path string, stdin io.Reader, o Options) (*File, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	in, err := infile.Open(ctx, path, stdin)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	file := &File{Name: in.Name, options: o}
	if file.Text, err = readText(in, textLimit); err != nil {
		return nil, file.named(err)
	}
	return file, nil
}

// readText unpacks a compressed file twice. The first time only counts, so a
// small file that unpacks past the limit is refused before it takes any memory.
func readText(in io.Reader, limit infile.Limit) ([]byte, error) {
	stored, err := limit.ReadAll(in)
	if err != nil || Packing(stored) == "" {
		return stored, err
	}
	unpackTo := func(w io.Writer) (int64, error) {
		unpacked, err := Unpack(bytes.NewReader(stored))
		if err != nil {
			return 0, err
		}
		defer unpacked.Close() //nolint:errcheck // its errors come from Read
		return io.Copy(w, limit.Reader(unpacked))
	}
	size, err := unpackTo(io.Discard)
	if err != nil {
		return nil, err
	}
	text := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = unpackTo(text)
	return text.Bytes(), err
}

func (file *File) named(err error) error { return fmt.Errorf("%s: %w", file.Name, err) }

// Values returns what encode would store in a format: an error, unless there is
// one way to fill it and that loses only what the options allow.
func (file *File) Values(f *codec.Format) (Series, error) {
	if f.Schema.IsText() {
		return Series{Columns: "text", Values: file.Text}, nil
	}
	r, err := NewReader(bytes.NewReader(file.Text), f, file.options)
	if err != nil {
		return Series{}, file.named(err)
	}
	return file.drain(r)
}

// SeriesOrTable is [File.Series], except that a table format with a codec of ours gets the rows
// that [NewTableReader] finds. It also returns the format, with the columns of those rows.
func (file *File) SeriesOrTable(f *codec.Format) (*codec.Format, []Series, error) {
	if !f.IsTable() || f.TakesClaimedColumns() {
		all, err := file.Series(f)
		return f, all, err
	}
	r, err := NewTableReader(bytes.NewReader(file.Text), f.Name, file.options)
	if err != nil {
		return f, nil, file.named(err)
	}
	r.lost = LoseColumns // as in Series
	f, _ = f.For(codec.Params{codec.ParamColumns: r.schema.ColumnList()})
	series, err := file.drain(r)
	if err != nil {
		return f, nil, err
	}
	return f, []Series{series}, nil
}

// Series returns each way to fill a format: the bid and the ask of a file of
// quotes are two series of floats. Other columns are passed over. If there is no
// way, the error is an [ErrMisfit]; any other error is a fault of the file.
// The format's encoder may still refuse the values.
func (file *File) Series(f *codec.Format) ([]Series, error) {
	if f.Schema.IsText() {
		text, err := file.Values(f)
		return []Series{text}, err
	}
	var all []Series
	var firstMisfit error
	for i, ways := 0, 1; i < ways; i++ {
		r, err := open(bytes.NewReader(file.Text), file.options)
		if err != nil {
			return nil, file.named(err)
		}
		plans, err := r.plans(f)
		if err != nil {
			r.Close()
			return nil, file.named(err)
		}
		ways = len(plans)
		r.lost = LoseColumns // other columns are expected, so they get no refusal or note
		r.setFields(f.Name, f.Schema, plans[i])
		switch series, err := file.drain(r); {
		case err == nil:
			all = append(all, series)
		case !errors.Is(err, ErrMisfit):
			return nil, err
		case firstMisfit == nil:
			firstMisfit = err
		}
	}
	if all == nil {
		return nil, firstMisfit
	}
	return all, nil
}

func (file *File) drain(r *Reader) (Series, error) {
	defer r.Close()
	values, err := r.ReadAll()
	if err != nil {
		return Series{}, file.named(err)
	}
	return Series{r.Columns(), values, r.notes}, nil
}
