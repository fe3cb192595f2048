package filecodec

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/plural"
	"github.com/tickproof/tickproof/internal/promsegment"
)

// Decoding is one run of decode.
type Decoding struct {
	Files
	Format *codec.Format // nil to go by the stream's magic
	Params codec.Params
	// TimeUnit is the unit of From and To, or of a format that has none.
	TimeUnit string
	// From and To are the first and last time to take from an archive, if not empty.
	From, To string
	// Columns, if not empty, are the names of those to take from a table, with commas between.
	Columns string
	// Salvage takes the intact chunks of a damaged archive.
	Salvage bool
	// Limit is the most rows to hold in memory; 0 allows whatever encode writes.
	Limit int
}

type decodingRun struct {
	Decoding
	ctx   context.Context
	src   *meter
	head  []byte // the stream's first bytes
	want  codec.Selection
	notes []string
}

// Run decodes the input.
func (d *Decoding) Run(ctx context.Context) (*Report, error) {
	in, err := infile.Open(ctx, d.In, d.Stdin)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	r := &decodingRun{Decoding: *d, ctx: ctx, src: &meter{ctx: ctx, in: in}}
	if err := r.prepare(); err != nil {
		return nil, err
	}
	out, err := d.create(in)
	if err != nil {
		return nil, err
	}
	defer out.Discard()
	if !isTerminal(out) {
		r.src.show("decode", 1)
		defer r.src.bar.Close()
	}

	values, flush := &counter{ctx: ctx, dst: out, rowBytes: r.Format.Schema.RowBytes()}, func() error { return nil }
	if !r.Format.Schema.IsText() {
		unit := r.TimeUnit
		if r.ranged() {
			unit = ""
		}
		csv, err := NewCSVWriter(out, r.Format, unit)
		if err != nil {
			return nil, err
		}
		values.dst, flush = csv, csv.Flush
	}
	if err := r.decode(values); err != nil {
		return nil, r.explain(err)
	}
	for _, step := range []func() error{flush, ctx.Err, out.Commit} {
		if err := step(); err != nil {
			return nil, err
		}
	}

	report := &Report{UsedStdout: out.IsStdout}
	if r.Format.Schema.IsText() {
		report.addf("wrote %s: %d bytes from %s", out.Name, out.Size(), r.Format.Name)
	} else {
		report.addf("wrote %s: %s from %s", out.Name, plural.Count(values.count/int64(r.Format.Schema.RowBytes()), "row"), r.Format.Name)
	}
	if out.IsStdout { // a filter that has nothing to add is silent
		report.Lines = nil
	}
	report.addNotes(r.notes...)
	report.addNotes(OtherFormat(r.head, r.Format, "decode")...)
	if ext := strings.ToLower(filepath.Ext(out.Name)); !r.Format.Schema.IsText() && (ext == ".gz" || ext == ".zst") {
		report.addf("note: the file is plain CSV despite its name; to compress it, leave out %s and use a pipe", optOutput)
	}
	return report, nil
}

func (r *decodingRun) ranged() bool { return r.From != "" || r.To != "" }

// prepare finds the format and checks the options against it.
func (r *decodingRun) prepare() (err error) {
	if r.head, err = r.src.in.Head(codec.HeadBytes); err != nil {
		return err
	}
	if promsegment.Begins(r.head) && (r.Format == nil || r.Format.Name == promsegment.XORFormat) {
		return fmt.Errorf("%s is a Prometheus segment file, with the chunks of many series, and not one stream; "+
			"check, inspect and explain read it", r.src.in.Name)
	}
	if r.Format, err = FormatOf(r.src.in.Name, r.head, r.Format, r.Params); err != nil {
		return err
	}
	f := r.Format
	switch {
	case r.Limit < 0:
		return fmt.Errorf("%s cannot be negative", OptLimit)
	case f.Archive == nil && (r.ranged() || r.Salvage):
		return fmt.Errorf("%s is no archive, so it takes no %s, %s or %s", f.Name, optFrom, optTo, optSalvage)
	case f.Schema.IsText() && r.TimeUnit != "":
		return fmt.Errorf("%s gives back the file's own bytes, so it takes no %s", f.Name, optTimeUnit)
	case !f.IsTable() && r.Columns != "":
		return fmt.Errorf("%s is no table, so it takes no %s", f.Name, optColumns)
	case f.IsTable() && f.StreamParams(r.head) == nil:
		_, err := f.Decode(nil, r.head, r.Params, 0)
		r.Salvage = true // without the columns, that is no way out to suggest
		return r.explain(err)
	}
	if err := r.parseRange(); err != nil || !f.IsTable() {
		return err
	}
	if r.Columns != "" {
		err = r.selectColumns()
	}
	r.noteNarrowTypes()
	return err
}

func (r *decodingRun) parseRange() (err error) {
	if r.want.From, r.want.To = math.MinInt64, math.MaxInt64; !r.ranged() {
		return nil
	}
	if timeColumn(r.Format) < 0 {
		return fmt.Errorf("%s has no column of times, so it takes no %s or %s", r.src.in.Name, optFrom, optTo)
	}
	given, err := csvimport.ParseUnit(r.TimeUnit)
	if err != nil {
		return err
	}
	unit := csvimport.UnitOfFirstTime(r.Format)
	if unit == 0 {
		unit = cmp.Or(csvimport.LikelyUnit(r.Format.Archive.FirstTime(r.head)), given)
	}
	if r.From != "" {
		if r.want.From, _, err = csvimport.ParseTime(r.From, unit, r.TimeUnit); err != nil {
			return fmt.Errorf("%s: %w", optFrom, err)
		}
	}
	if r.To != "" {
		if _, r.want.To, err = csvimport.ParseTime(r.To, unit, r.TimeUnit); err != nil {
			return fmt.Errorf("%s: %w", optTo, err)
		}
	}
	if r.want.From > r.want.To {
		return fmt.Errorf("%s is later than %s", optFrom, optTo)
	}
	return nil
}

func (r *decodingRun) decode(values io.Writer) error {
	switch {
	case r.ranged() || r.Salvage || r.Columns != "":
		return r.decodeArchive(values)
	case r.Format.Streaming != nil:
		return r.Format.Streaming.Decode(values, bufio.NewReaderSize(r.src, 64<<10), r.Limit)
	}
	stream, err := HeldLimit(r.Limit).ReadAll(r.src)
	if err != nil {
		return NameRefusal(r.src.in, err)
	}
	limit := cmp.Or(r.Limit, RowLimit(int64(len(stream))))
	all, err := r.Format.Decode(nil, stream, r.Params, limit)
	if err != nil {
		return err
	}
	r.noteParams(stream, all)
	_, err = values.Write(all)
	return err
}

// noteParams names the options that encode needs to write the same header again,
// where the CSV and the defaults would give another.
func (r *decodingRun) noteParams(stream, values []byte) {
	f := r.Format
	if f.StreamParams == nil {
		return
	}
	var defaults codec.Params
	if again, err := f.Encode(nil, values[:min(len(values), f.Schema.RowBytes())], nil); err == nil {
		defaults = f.StreamParams(again)
	}
	own := f.StreamParams(stream)
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if own[name] != defaults[name] {
			r.notes = append(r.notes, fmt.Sprintf("the stream has %s=%s, which CSV does not hold; encode takes it as %s",
				name, own[name], ParamOption(name)))
		}
	}
}

// explain adds to a decoder's error the option that gets past it.
func (r *decodingRun) explain(err error) error {
	err = Blame(r.src.in.Name, err)
	switch hint := OtherFormat(r.head, r.Format, "decode"); {
	case hint != nil:
		return fmt.Errorf("%w\n%s", err, hint[0])
	case errors.Is(err, codecerr.ErrLimit):
		return fmt.Errorf("%w\nif the stream is trusted and there is memory for it, raise %s", err, OptLimit)
	case errors.As(err, new(Rejection)) && r.Format.Archive != nil && !r.Salvage:
		return fmt.Errorf("%w\n%s decodes the chunks that are intact", err, optSalvage)
	}
	return err
}
