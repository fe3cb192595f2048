package filecodec

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/inspect"
	"github.com/tickproof/tickproof/internal/outfile"
	"github.com/tickproof/tickproof/internal/plural"
)

// batchRows is how many rows pass from the reader to the encoder at once.
const batchRows = 1 << 14

// Encoding is one run of encode.
type Encoding struct {
	Files
	Format *codec.Format // nil to go by the extension of Out
	Params codec.Params
	Ticks  csvimport.Options
	// Unpack stores the text of a gzip or zstd file, not its bytes, in a format of text.
	Unpack bool
	// Append adds to an archive, and DropTorn makes that the repeat of an interrupted append.
	Append, DropTorn bool
	// Limit is the most rows to gather for a format that is coded in memory; 0 means [DefaultRows].
	Limit int

	// storedUnit is what the times of a table that is appended to look like, if nothing says their unit.
	storedUnit csvimport.Unit
}

func (e *Encoding) check() error {
	if e.Format == nil {
		var err error
		if e.Format, err = codec.Lookup(strings.TrimPrefix(filepath.Ext(e.Out), ".")); err != nil {
			return fmt.Errorf("give %s, one of %s", OptFormat, implemented())
		}
	}
	f := e.Format
	switch {
	case e.Append && f.Archive == nil:
		return fmt.Errorf("%s is no archive, so it takes no %s", f.Name, optAppend)
	case e.Append && e.Force:
		return fmt.Errorf("%s keeps the archive and %s replaces it; give one of them", optAppend, outfile.OptForce)
	case e.Limit < 0:
		return fmt.Errorf("%s cannot be negative", OptLimit)
	case e.DropTorn && !e.Append:
		return fmt.Errorf("%s goes with %s", optDropTorn, optAppend)
	}
	return errors.Join(checkParams(f, codec.Encode, e.Params), CheckTickOptions(f, e.Ticks))
}

// CheckTickOptions refuses options for reading ticks that are malformed, or that the format has no use for.
func CheckTickOptions(f *codec.Format, o csvimport.Options) error {
	o.Allow = 0 // permission to lose data does no harm where nothing is lost
	if f.Schema.IsText() && o != (csvimport.Options{}) {
		return fmt.Errorf("%s stores the file's bytes as they are, so it takes no option about columns, times or numbers", f.Name)
	}
	return o.Check()
}

// Run encodes the input.
func (e *Encoding) Run(ctx context.Context) (*Report, error) {
	e = new(*e) // what is learnt from the files is for this run alone
	if err := e.check(); err != nil {
		return nil, err
	}
	in, err := infile.Open(ctx, e.In, e.Stdin)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	var out *outfile.File
	if e.Append {
		out, err = outfile.CreateAddition(e.Out, in.Info)
	} else {
		out, err = e.create(in)
	}
	if err != nil {
		return nil, err
	}
	defer out.Discard()
	if isTerminal(out) && !e.Force {
		return nil, fmt.Errorf("a stream is binary, and the output is a terminal; name a file with %s, or give %s", optOutput, outfile.OptForce)
	}

	if e.Format.IsTable() {
		if err := e.settleColumns(); err != nil {
			return nil, err
		}
	}

	run, passes := &encodingRun{Encoding: e, src: &meter{ctx: ctx, in: in}, out: out}, int64(1)
	if run.rereads() {
		passes = 2
	}
	run.src.show("encode", passes)
	defer run.src.bar.Close()
	if e.Format.Schema.IsText() {
		err = run.encodeText()
	} else {
		err = run.encodeTicks()
	}
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	if e.Append {
		err = out.Append(ctx, run.planAppend)
	} else {
		err = out.Commit()
	}
	if err != nil {
		return nil, err
	}
	return run.report(), nil
}

type encodingRun struct {
	*Encoding
	src *meter
	out *outfile.File

	rows           int64
	columns        string
	summary, notes []string
}

func (r *encodingRun) encodeText() error {
	buffered := bufio.NewReader(r.src)
	var text io.Reader = buffered
	if head, _ := buffered.Peek(4); r.Unpack {
		unpacked, err := csvimport.Unpack(buffered)
		if err != nil {
			return r.inInput(err)
		}
		defer unpacked.Close() //nolint:errcheck // its errors come from Read
		text = unpacked
	} else if packing := csvimport.Packing(head); packing != "" {
		r.notes = append(r.notes, fmt.Sprintf("the input is %s data, and decode gives that back; %s stores the text inside it",
			packing, OptUnpack))
	}
	encoder, err := r.newEncoder()
	if err != nil {
		return err
	}
	if _, err := io.Copy(encoder, text); err != nil {
		return err
	}
	return r.finish(encoder)
}

// rereads reports whether the input is read once to find its columns, and then again.
func (r *encodingRun) rereads() bool { return r.takesFileColumns() && r.src.in.Section != nil }

func (r *encodingRun) openTicks() (*csvimport.Reader, error) {
	switch {
	case r.rereads():
		r.src.count = r.src.Size()
		return csvimport.NewTableReader(r.src.section(), r.Format.Name, r.Ticks)
	case r.takesFileColumns():
		return csvimport.NewTableReader(r.src, r.Format.Name, r.Ticks)
	}
	return csvimport.NewReader(r.src, r.Format, r.Ticks)
}

func (r *encodingRun) encodeTicks() error {
	reader, err := r.openTicks()
	if err != nil {
		return r.inInput(err)
	}
	defer reader.Close()
	var encoder io.WriteCloser
	var values []byte
	for readErr := error(nil); readErr == nil; {
		if values, readErr = reader.Read(values[:0], batchRows); readErr != nil && readErr != io.EOF {
			return r.inInput(readErr)
		}
		// The encoder starts only now, so that a pipe gets no header if the first rows are refused.
		if encoder == nil {
			if r.Format.IsTable() {
				r.adoptColumns(reader)
			}
			if err := r.checkUnit(values); err != nil {
				return err
			}
			if encoder, err = r.newEncoder(); err != nil {
				return err
			}
		}
		if _, err := encoder.Write(values); err != nil {
			return err
		}
		r.rows += int64(r.Format.Schema.Rows(values))
	}
	r.columns, r.notes = reader.Columns(), reader.Notes()
	if r.Format.IsTable() {
		r.columns = r.Format.Schema.ColumnList()
	}
	return r.finish(encoder)
}

func (r *encodingRun) inInput(err error) error { return fmt.Errorf("%s: %w", r.src.in.Name, err) }

func (r *encodingRun) newEncoder() (io.WriteCloser, error) {
	if r.Format.Streaming != nil {
		return r.Format.Streaming.NewEncoder(r.out, r.Params)
	}
	dst := &counter{ctx: r.src.ctx, dst: r.out}
	return &wholeEncoder{format: r.Format, params: r.Params, dst: dst, limit: r.Limit}, nil
}

func (r *encodingRun) finish(encoder io.WriteCloser) error {
	if err := encoder.Close(); err != nil {
		return err
	}
	if counted, ok := encoder.(interface{ Totals() any }); ok {
		r.summary = inspect.Summary(counted.Totals())
	}
	return nil
}

func (r *encodingRun) report() *Report {
	report, size := &Report{UsedStdout: r.out.IsStdout}, r.out.Size()
	verb := "wrote"
	if r.Append {
		verb = "appended to"
	}
	switch {
	case r.Append && size == 0 && r.rows > 0:
		report.addf("appended nothing to %s", r.out.Name)
	case r.Format.Schema.IsText():
		report.addf("%s %s: %s, %d bytes", verb, r.out.Name, r.Format.Name, size)
	case r.rows == 0:
		report.addf("%s %s: %s, 0 rows, %d bytes", verb, r.out.Name, r.Format.Name, size)
	default:
		report.addf("%s %s: %s, %s of %s, %d bytes", verb, r.out.Name, r.Format.Name, plural.Count(r.rows, "row"), r.columns, size)
		perRow, raw := float64(size)/float64(r.rows), r.Format.Schema.RowBytes()
		report.addf("%.2f bytes a row; ratio %.2fx to %d-byte rows, %.2fx to the input file", perRow, float64(raw)/perRow, raw, float64(r.src.count)/float64(size))
	}
	report.Lines = append(report.Lines, r.summary...)
	if r.Format.Takes(codec.Decode, codec.ParamCount) {
		report.addf("the stream does not hold its count; decode it with %s %s",
			OptFormat.With(r.Format.Name), ParamOption(codec.ParamCount).With(fmt.Sprint(r.rows)))
	}
	if r.Format.Streaming == nil && HeldLimit(0).Check(size) != nil {
		report.addf("a stream this large is decoded and checked only with %s", OptLimit.With(fmt.Sprint(r.rows)))
	}
	report.addNotes(r.notes...)
	return report
}
