package bench

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/synthetic/futures"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/vectors"
)

// Input is one column of one data set.
type Input struct {
	Data string
	// Column is a name. For integers it is a value of [codec.Format.Column].
	Column string
	Kind   codec.Kind
	// Values are in wire form, and not empty.
	Values []byte

	seed uint64
	// An input from the corpus is for only one format, and cut into its cases.
	only  *codec.Format
	cases []piece
}

func (in *Input) table() *Table {
	digest := sha256.Sum256(in.Values)
	t := &Table{
		Data: in.Data, Column: in.Column, Seed: in.seed, Cases: len(in.cases),
		Rows: in.Kind.Rows(in.Values), Bytes: int64(len(in.Values)), SHA256: hex.EncodeToString(digest[:]),
	}
	if in.Kind == codec.Text {
		t.Rows = bytes.Count(bytes.TrimSuffix(in.Values, []byte("\n")), []byte("\n")) + 1
	}
	if in.only == nil {
		t.Entropy = stepEntropy(in.Kind, in.Values)
	}
	return t
}

// mostSlowRows bounds the synthetic quotes and text, whose codecs are slower.
const mostSlowRows = 100_000

// Synthetic returns n prices of every scenario, the first scenario's other
// columns, quotes around its prices, and the text of every futures preset.
// Stored baselines depend on every byte of them.
func Synthetic(n int) []Input {
	var inputs, others []Input
	for i, s := range scenario.All() {
		columns := s.Generate(n)
		inputs = append(inputs, Input{Data: s.Name, Column: "price", Kind: codec.Floats, Values: words.Wire(columns.Price), seed: s.Seed})
		if i == 0 {
			others = []Input{
				{Data: s.Name, Column: codec.ColumnTime, Kind: codec.Ints, Values: words.Wire(columns.Time), seed: s.Seed},
				{Data: s.Name, Column: codec.ColumnSize, Kind: codec.Ints, Values: words.Wire(columns.Size), seed: s.Seed},
				{Data: s.Name, Column: string(codec.Quotes), Kind: codec.Quotes, Values: quotes(columns, min(n, mostSlowRows)), seed: s.Seed},
			}
		}
	}
	inputs = append(inputs, others...)
	for _, preset := range futures.All() {
		text := preset.Generate(min(n, preset.Rows, mostSlowRows))
		inputs = append(inputs, Input{Data: preset.Name, Column: string(codec.Text), Kind: codec.Text, Values: text})
	}
	return inputs
}

// quotes takes prices in cents as bids. The spread is a cent, or two after an odd lot.
func quotes(columns scenario.Columns, n int) []byte {
	type quote struct {
		time     int64
		bid, ask float64
	}
	rows := make([]quote, n)
	for i := range rows {
		bid, spread := columns.Price[i], 1.0
		if columns.Size[i] < 100 {
			spread = 2
		}
		rows[i] = quote{columns.Time[i] / int64(time.Millisecond), bid, (math.Round(bid*100) + spread) / 100}
	}
	return words.Wire(rows)
}

// FromFile returns a tick file's columns for some formats, nil standing for
// all. Its notes say how the file was read, and why a format has no input.
func FromFile(name string, file *csvimport.File, formats []*codec.Format) (inputs []Input, notes []string, err error) {
	if len(file.Text) == 0 {
		return nil, nil, fmt.Errorf("%s is empty", file.Name)
	}
	note := func(text string) {
		if text = name + ": " + text; !slices.Contains(notes, text) {
			notes = append(notes, text)
		}
	}
	for _, shape := range shapes(formats) {
		all, err := file.Series(shape)
		if misfit, ok := errors.AsType[*csvimport.Error](err); ok && errors.Is(err, csvimport.ErrMisfit) {
			note("not every format fits: " + misfit.Error())
			continue
		} else if err != nil {
			return nil, nil, err
		}
		for _, series := range all {
			if len(series.Values) == 0 {
				return nil, nil, fmt.Errorf("%s has no rows", file.Name)
			}
			column := cmp.Or(shape.Column, string(shape.Kind))
			if shape.Kind == codec.Floats {
				column = series.Columns
			}
			inputs = append(inputs, Input{Data: name, Column: column, Kind: shape.Kind, Values: series.Values})
			for _, text := range series.Notes {
				note(text)
			}
		}
	}
	return inputs, notes, nil
}

// shapes returns one of our formats for each kind of input that some formats need.
func shapes(formats []*codec.Format) []*codec.Format {
	var shapes []*codec.Format
	for _, shape := range codec.Implemented() {
		in := Input{Kind: shape.Kind, Column: shape.Column}
		needed := shape.Kind != codec.Points && (formats == nil || slices.ContainsFunc(formats, in.fits))
		if needed && !slices.ContainsFunc(shapes, in.fits) {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

// Exported returns an input for each format of a port that works through files:
// the corpus's valid inputs for which it has left a result.
func Exported(ctx context.Context, p port.Port, userClaims []string) ([]Input, error) {
	set, err := claims.New(p.Info().Claims, userClaims)
	if err != nil {
		return nil, err
	}
	var inputs []Input
	for _, name := range p.Info().Formats {
		format, err := codec.Lookup(name)
		if err != nil {
			return nil, err
		}
		cases, err := vectors.Load(format.Name)
		if err != nil {
			return nil, err
		}
		in := Input{Data: "corpus", Column: format.Name, Kind: format.Kind, only: format}
		limits := set.For(format)
		for _, c := range cases {
			if c.Kind != vectors.Canonical && c.Kind != vectors.RoundTrip || c.Lenient != "" || limits.Outside(c.Values, c.Params) != "" {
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
