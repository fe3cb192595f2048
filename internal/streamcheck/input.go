package streamcheck

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/filecodec"
	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/streams"
)

// batchRows is how many rows of the input are compared at once.
const batchRows = 1 << 16

// Input is the tick file that a stream should hold. It is read as encode reads it.
type Input struct {
	Path  string // "-" for Stdin
	Stdin io.Reader
	Ticks csvimport.Options
	// Unpack takes the text of a gzip or zstd file, not its bytes, for a format of text.
	Unpack bool
}

// ticks is an open input.
type ticks struct {
	schema *codec.Schema
	in     *infile.File
	reader *csvimport.Reader // nil for text
	text   io.ReadCloser
	ended  bool
	rows   int64 // read so far
	lines  int64 // of text that has matched
	buf    []byte
}

func (input *Input) open(ctx context.Context, f *codec.Format) (t *ticks, err error) {
	if err := filecodec.CheckTickOptions(f, input.Ticks); err != nil {
		return nil, err
	}
	options, err := filecodec.TicksForStored(f, input.Ticks)
	if err != nil {
		return nil, err
	}
	t = &ticks{schema: f.Schema}
	if t.in, err = infile.Open(ctx, input.Path, input.Stdin); err != nil {
		return nil, err
	}
	switch {
	case !f.Schema.IsText():
		t.reader, err = csvimport.NewReader(t.in, f, options)
	case input.Unpack:
		t.text, err = csvimport.Unpack(t.in)
	default:
		t.text = io.NopCloser(t.in)
	}
	if err != nil {
		t.in.Close()
		return nil, t.named(err)
	}
	return t, nil
}

func (t *ticks) close() {
	if t.reader != nil {
		t.reader.Close()
	} else {
		_ = t.text.Close() // its errors have come from Read
	}
	t.in.Close()
}

// named keeps only an error's text, so that it cannot pass for a fault of the stream.
func (t *ticks) named(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("%s: %v", t.in.Name, err)
}

// next returns so many rows, or all that are left, until it is called again.
func (t *ticks) next(rows int64) (values []byte, err error) {
	values = t.buf[:0]
	if t.reader == nil {
		buf := bytes.NewBuffer(values)
		_, err = buf.ReadFrom(io.LimitReader(t.text, rows))
		values = buf.Bytes()
	}
	for t.reader != nil && !t.ended && err == nil && int64(t.schema.Rows(values)) < rows {
		values, err = t.reader.Read(values, int(min(rows-int64(t.schema.Rows(values)), batchRows)))
		t.ended = err == io.EOF
	}
	if err != nil && err != io.EOF {
		return nil, t.named(err)
	}
	t.buf, t.rows = values, t.rows+int64(t.schema.Rows(values))
	return values, nil
}

// compare takes the stream's next values.
func (t *ticks) compare(values []byte) (Answer, error) {
	for len(values) > 0 {
		first, got := t.rows, values[:min(len(values), batchRows*t.schema.RowBytes())]
		want, err := t.next(int64(t.schema.Rows(got)))
		if err != nil {
			return Answer{}, err
		}
		same := streams.CommonPrefix(want, got)
		if t.schema.IsText() {
			t.lines += int64(bytes.Count(got[:same], []byte("\n")))
		}
		if row := same / t.schema.RowBytes(); same < len(want) {
			return t.mismatch(first+int64(row), t.schema.FormatRow(got, row), t.schema.FormatRow(want, row), want), nil
		} else if same < len(got) {
			return t.tooShort(), nil
		}
		values = values[len(got):]
	}
	return Answer{Status: Yes}, nil
}

func (t *ticks) mismatch(row int64, got, want string, batch []byte) Answer {
	where, hint := fmt.Sprint("row ", row), ""
	if t.schema.IsText() {
		where = fmt.Sprintf("byte %d, in line %d,", row, t.lines+1)
		if packing := csvimport.Packing(batch); row == 0 && packing != "" {
			hint = fmt.Sprintf("; the input is %s data, and %s takes the text inside it", packing, filecodec.OptUnpack)
		}
	}
	return Answer{Status: No, Detail: fmt.Sprintf("%s is %s, where %s has %s%s", where, got, t.in.Name, want, hint)}
}

func (t *ticks) tooShort() Answer {
	return Answer{Status: No, Detail: fmt.Sprintf("%s ends after %s, and the stream goes on", t.in.Name, countRows(t.schema, t.rows))}
}

// end is called after the stream's last value.
func (t *ticks) end() (Answer, error) {
	held := t.rows
	if more, err := t.next(1); err != nil || len(more) > 0 {
		return Answer{Status: No, Detail: fmt.Sprintf("the stream ends after %s, and %s goes on", countRows(t.schema, held), t.in.Name)}, err
	}
	if t.reader == nil {
		return Answer{Status: Yes, Detail: "every byte of " + t.in.Name}, nil
	}
	return Answer{Status: Yes, Detail: fmt.Sprintf("every row of %s (%s), bit for bit", t.in.Name, t.reader.Columns())}, nil
}

func (t *ticks) notes() []string {
	if t.reader == nil {
		return nil
	}
	return t.reader.Notes()
}
