package inspect

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/synthetic/futures"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
	"github.com/tickproof/tickproof/internal/words"
)

// ErrRoundTrip means that a scenario's values did not come back from our own codec.
var ErrRoundTrip = errors.New("the values do not come back")

// Prices describes the stream of a scenario's first prices. The format may be nil.
func Prices(s scenario.Scenario, rows int, f *codec.Format, o Options) (*Report, error) {
	r, err := encoded(codec.FloatSchema, words.Wire(s.Generate(rows).Price), f, o)
	if err == nil {
		r.Summary = []string{fmt.Sprintf("%s: seed %d, %s, round-trip bit-exact", s.Name, s.Seed, strings.Join(r.Summary, ", "))}
	}
	return r, err
}

// Text describes the stream of a preset's first lines. The format may be nil.
func Text(p futures.Preset, lines int, f *codec.Format, o Options) (*Report, error) {
	r, err := encoded(codec.TextSchema, p.Generate(lines), f, o)
	if err == nil {
		r.Summary = slices.Insert(r.Summary, 0, fmt.Sprintf("%s: synthetic, seed %d, round-trip bit-exact", p.Name, p.Seed))
	}
	return r, err
}

// encoded describes the stream of some values, by default in the first format that has blocks to show.
func encoded(schema *codec.Schema, values []byte, f *codec.Format, o Options) (*Report, error) {
	fitting := slices.DeleteFunc(codec.Implemented(), func(f *codec.Format) bool { return !f.Schema.SameRows(schema) })
	f = cmp.Or(f, fitting[slices.IndexFunc(fitting, func(f *codec.Format) bool { return f.Inspect != nil })])
	if !slices.Contains(fitting, f) {
		return nil, fmt.Errorf("this scenario can be inspected as %s", strings.Join(codec.Names(fitting), " or "))
	}
	stream, err := f.Encode(nil, values, f.ParamsFor(codec.Encode, o.Params))
	if err != nil {
		return nil, err
	}
	if back, err := f.Decode(nil, stream, nil, schema.Rows(values)); err != nil || !bytes.Equal(back, values) {
		return nil, errors.Join(fmt.Errorf("%w from %s", ErrRoundTrip, f.Name), err)
	}
	return Stream(f, io.NewSectionReader(bytes.NewReader(stream), 0, int64(len(stream))), o)
}
