package bench

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/internal/synthetic/futures"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/vectors"
)

// Input is the rows of one table: a column of a data set, or several columns together.
type Input struct {
	Data string
	// Column names the rows within their data set.
	Column string
	Schema *codec.Schema
	// Values are in wire form, and not empty.
	Values []byte

	seed uint64
	// source names the columns of a file that it was read from.
	source string
	// formats are those that are measured on it.
	formats []*codec.Format
	// cases are the pieces of an input from the corpus.
	cases []piece
}

func (in *Input) fits(format *codec.Format) bool {
	return slices.Contains(in.formats, inputsLike(format))
}

func (in *Input) isText() bool { return in.Schema.IsText() }

// formatsOf returns the formats that have the rows of a schema and are meant for what they hold.
func formatsOf(schema *codec.Schema) []*codec.Format {
	return slices.DeleteFunc(codec.All(), func(f *codec.Format) bool {
		takes := func(ours, given codec.Column) bool { return ours.Takes(given.Role) }
		return f.IsTable() || !f.Schema.SameRows(schema) || !slices.EqualFunc(f.Schema.Columns(), schema.Columns(), takes)
	})
}

func (in *Input) table(streamRows int) *Table {
	digest := sha256.Sum256(in.Values)
	t := &Table{
		Data: in.Data, Column: in.Column, Seed: in.seed, Cases: len(in.cases), StreamRows: streamRows,
		Rows: in.Schema.Rows(in.Values), Bytes: int64(len(in.Values)), SHA256: hex.EncodeToString(digest[:]),
	}
	if in.isText() {
		t.Rows = bytes.Count(bytes.TrimSuffix(in.Values, []byte("\n")), []byte("\n")) + 1
	}
	if in.cases == nil {
		t.Entropy = stepEntropy(in.Schema, in.Values)
	}
	return t
}

// mostSlowRows bounds the synthetic points, quotes and text, which take longer to measure.
const mostSlowRows = 100_000

// Synthetic returns n prices of every scenario, the first scenario's other
// columns and quotes, the text of every futures preset, and the points of every
// scenario. Stored baselines depend on every byte of them.
func Synthetic(n int) []Input {
	var prices, others, points []Input
	input := func(data string, seed uint64, column string, schema *codec.Schema, values []byte) Input {
		return Input{Data: data, Column: column, Schema: schema, Values: values, seed: seed, formats: formatsOf(schema)}
	}
	for i, s := range scenario.All() {
		all := s.Generate(n)
		first := all.Head(mostSlowRows)
		prices = append(prices, input(s.Name, s.Seed, "price", codec.FloatSchema, words.Wire(all.Price)))
		points = append(points, input(s.Name, s.Seed, "points", codec.PointSchema, increasing(first.Points())))
		if i == 0 {
			others = []Input{
				input(s.Name, s.Seed, "time", codec.TimeSchema, words.Wire(all.Time)),
				input(s.Name, s.Seed, "size", codec.SizeSchema, words.Wire(all.Size)),
				input(s.Name, s.Seed, "quotes", codec.QuoteSchema, words.Wire(s.Quotes(first))),
			}
			quotes := &others[len(others)-1]
			quotes.formats = append(quotes.formats, ownTables()...)
		}
	}
	for _, preset := range futures.All() {
		text := preset.Generate(min(n, preset.Rows, mostSlowRows))
		others = append(others, input(preset.Name, 0, "text", codec.TextSchema, text))
	}
	return slices.Concat(prices, others, points)
}

// increasing moves on every time that repeats, since many ports take each time only once.
func increasing(points []scenario.Point) []byte {
	for i := 1; i < len(points); i++ {
		points[i].Time = max(points[i].Time, points[i-1].Time+1)
	}
	return words.Wire(points)
}

// FromFiles returns the inputs of the tick files that load reads, and notes on them.
func FromFiles(paths []string, load func(path string) (*csvimport.File, error), o Options) ([]Input, []string, error) {
	var inputs []Input
	var notes []string
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			continue
		}
		file, err := load(path)
		if err != nil {
			return nil, nil, err
		}
		// A baseline stores the name, and the folder may differ on the machine that reads it.
		name := filepath.Base(file.Name)
		if slices.ContainsFunc(paths, func(other string) bool { return other != path && filepath.Base(other) == name }) {
			name = filepath.ToSlash(path)
		}
		columns, said, err := fromFile(name, file, o)
		if err != nil {
			return nil, nil, err
		}
		inputs, notes = append(inputs, columns...), append(notes, said...)
	}
	return inputs, notes, nil
}

const notMeasuredIn = "not measured in "

// fromFile returns a tick file's columns for the formats of a run, each read as
// the encode command reads it. Its notes say how the file was read, and why a
// format has no input.
func fromFile(name string, file *csvimport.File, options Options) (inputs []Input, notes []string, err error) {
	if len(file.Text) == 0 {
		return nil, nil, fmt.Errorf("%s is empty", file.Name)
	}
	note := func(text string) {
		if text = name + ": " + text; !slices.Contains(notes, text) {
			notes = append(notes, text)
		}
	}
	table, err := options.portTable()
	if err != nil {
		return nil, nil, err
	}
	var served []*codec.Format
	for _, format := range codec.All() {
		// Formats that take the same rows share one reading of the file.
		alike := slices.DeleteFunc(formatsOf(format.Schema), func(f *codec.Format) bool {
			return f.TimeUnit != format.TimeUnit
		})
		if table != nil && format.Name == table.Name {
			format, alike = table, tableFormats()
		} else if table == nil && slices.Contains(ownTables(), format) {
			alike = []*codec.Format{format}
		} else if format.IsTable() {
			continue
		}
		if slices.Contains(served, format) || !slices.ContainsFunc(alike, options.needsInput) {
			continue
		}
		served = append(served, alike...)
		format, all, err := file.SeriesOrTable(format)
		// Times whose unit is unknown are a fault only for a format that needs one, and
		// a column that no other format reads only for the file's own table.
		misfit, ok := errors.AsType[*csvimport.Error](err)
		if ok && (errors.Is(err, csvimport.ErrMisfit) || format.TimeUnit != 0 || format.IsTable() && table == nil) {
			left := slices.DeleteFunc(alike, func(f *codec.Format) bool { return !options.needsInput(f) })
			note(notMeasuredIn + strings.Join(codec.Names(left), " or ") + ": " + misfit.Error())
			continue
		} else if err != nil {
			return nil, nil, err
		}
		earlier := inputs
		for _, series := range all {
			if len(series.Values) == 0 {
				return nil, nil, fmt.Errorf("%s has no rows", file.Name)
			}
			for _, text := range series.Notes {
				note(text)
			}
			same := slices.IndexFunc(earlier, func(in Input) bool {
				return in.Schema.SameRows(format.Schema) && in.source == series.Columns && bytes.Equal(in.Values, series.Values)
			})
			if same >= 0 {
				inputs[same].formats = slices.Concat(inputs[same].formats, alike)
				continue
			}
			inputs = append(inputs, Input{
				Data: name, Column: columnName(format, series), Schema: format.Schema, Values: series.Values,
				source: series.Columns, formats: alike,
			})
		}
	}
	return inputs, notes, nil
}

// needsInput reports whether a run has a use for a file's rows in a format.
func (o Options) needsInput(format *codec.Format) bool {
	if o.Formats == nil && o.Port != nil {
		o.Formats = slices.DeleteFunc(codec.All(), func(f *codec.Format) bool {
			return !slices.Contains(o.Port.Info().Formats, f.Name)
		})
	}
	return o.shown(format) && (format.KnownBytes() || o.Port != nil) ||
		o.Baseline.isVersion1() && format.Schema == codec.FloatSchema
}

// columnName names a series within its file. Baselines store the name.
func columnName(format *codec.Format, series csvimport.Series) string {
	switch {
	case format.TimeUnit != 0:
		return fmt.Sprintf("%s (times in %s)", series.Columns, strings.TrimPrefix(format.TimeUnit.String(), "1"))
	case format.IsTable(), format.Schema.Has(codec.RolePrice): // any of several columns may have filled it
		return series.Columns
	case format.Schema == codec.TimeSchema, format.Schema == codec.SizeSchema:
		return string(format.Schema.Columns()[0].Role)
	}
	return format.Schema.String()
}

// Exported returns an input for each format of a port that works through files:
// the corpus's valid inputs for which it has left a result.
func Exported(ctx context.Context, p port.Port, userClaims []string) ([]Input, error) {
	set, err := claims.New(p.Info().Keys, userClaims, codec.Names(codec.All()))
	if err != nil {
		return nil, err
	}
	catalog, err := suites.WithColumns(suites.Builtin(), userClaims)
	if err != nil {
		return nil, err
	}
	var inputs []Input
	for _, name := range p.Info().Formats {
		format, err := codec.Lookup(name)
		if err != nil {
			return nil, err
		}
		suite, _ := catalog.Find(name) // it has every format
		cases, err := suite.Cases()
		if err != nil {
			return nil, err
		}
		in := Input{Data: "corpus", Column: format.Name, Schema: suite.Format.Schema, formats: []*codec.Format{format}}
		format = suite.Format
		limits := set.For(format)
		for _, c := range cases {
			valid := (c.Kind == vectors.Canonical || c.Kind == vectors.RoundTrip) && c.Lenient == ""
			if !valid || limits.Outside(c.Values, c.Params) != "" {
				continue
			}
			outcome, err := p.Call(ctx, port.Request{Op: codec.Encode, Format: format, Payload: c.Values, Case: c.ID()})
			if err != nil {
				return nil, err
			}
			if outcome.Status != port.Missing {
				in.Values = append(in.Values, c.Values...)
				in.cases = append(in.cases, piece{values: c.Values, params: c.Params, caseID: c.ID()})
			}
		}
		if len(in.Values) > 0 {
			inputs = append(inputs, in)
		}
	}
	return inputs, nil
}
