package fuzz

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/vectors"
)

// What the decoders may allocate although they give nothing.
const refusalBytes = 256 << 10

// flat values make each format's shortest streams.
var flat = map[*codec.Schema]string{
	codec.FloatSchema: "flat-floats", codec.TimeSchema: "steady-ints", codec.SizeSchema: "steady-ints", codec.PointSchema: "steady-points", codec.QuoteSchema: "steady-quotes", codec.TextSchema: "repeated-text",
}

var realistic = map[*codec.Schema]string{
	codec.FloatSchema: "walk-floats", codec.TimeSchema: "second-ints", codec.SizeSchema: "second-ints", codec.PointSchema: "walk-points", codec.QuoteSchema: "walk-quotes", codec.TextSchema: "futures-text",
}

// withSeries returns our formats, of which the tables hold quotes, so that the maps above have series for all.
func withSeries() []*codec.Format {
	formats := codec.Implemented()
	for i, f := range formats {
		if f.IsTable() {
			formats[i] = new(*f)
			formats[i].Schema = codec.QuoteSchema
		}
	}
	return formats
}

func encodeSeries(tb testing.TB, f *codec.Format, name string, rows int) (values, stream []byte) {
	values, err := series.Make(name, 1, rows)
	if err == nil {
		stream, err = f.Encode(nil, values, f.WithColumns(nil))
	}
	if err != nil {
		tb.Fatal(err)
	}
	return values, stream
}

// checkRefusal wants both readers to stop at the limit without allocating for what lies past it.
func checkRefusal(t *testing.T, f *codec.Format, name string, stream []byte, p codec.Params, limit int) {
	t.Helper()
	var tuned error
	var reading *plain.Reading
	used := max(
		allocated(func() { _, tuned = f.Decode(nil, stream, p, limit) }),
		allocated(func() { reading = f.Read(stream, p, plain.Options{Limit: limit}) }))
	if !errors.Is(tuned, codecerr.ErrLimit) || reading.Err == nil || reading.Err.Kind != codecerr.ErrLimit || used > refusalBytes {
		t.Errorf("%s: the decoder gives %v and the plain reader %v, after allocating %d bytes", name, tuned, reading.Err, used)
	}
}

func TestAValidStreamPastTheLimitIsRefusedCheaply(t *testing.T) {
	const rows, limit = 65535, 100 // the values take twice refusalBytes at least
	for _, f := range withSeries() {
		values, stream := encodeSeries(t, f, flat[f.Schema], rows)
		p := f.WithCount(nil, values)
		checkRefusal(t, f, f.Name, stream, p, limit)

		held := f.Schema.Rows(values)
		if _, err := f.Decode(nil, stream, p, held-1); !errors.Is(err, codecerr.ErrLimit) {
			t.Errorf("%s: one row past the limit gives %v", f.Name, err)
		}
		if got, err := f.Decode(nil, stream, p, held); err != nil || !bytes.Equal(got, values) {
			t.Errorf("%s: a stream at the limit gives %v", f.Name, err)
		}
	}
}

// A format that states no count is read up to the limit, and must not hold its rows twice on the way.
func TestALongStreamPastTheLimitCostsLittleMoreThanTheLimit(t *testing.T) {
	const limit = 1 << 18
	for _, f := range withSeries() {
		if f.MaxRows > 0 || f.Streaming != nil { // these say their lengths, and are slow to write
			continue
		}
		values, stream := encodeSeries(t, f, flat[f.Schema], limit+1)
		var err error
		used := allocated(func() { _, err = f.Decode(nil, stream, f.WithCount(nil, values), limit) })
		if !errors.Is(err, codecerr.ErrLimit) || used > int64(len(values))*5/4 {
			t.Errorf("%s: got %v after allocating %d bytes, for a limit of %d", f.Name, err, used, len(values))
		}
	}
}

func TestTheDefaultLimitRefusesEndlessClaims(t *testing.T) {
	claims := 0
	for _, f := range withSeries() {
		cases, err := suites.Select(suites.Builtin(), "", []string{f.Name}, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range cases {
			if c.Kind != vectors.Reject || len(c.Stream) > 4096 {
				continue
			}
			var err error
			if used := allocated(func() { _, err = f.Decode(nil, c.Stream, c.Params, 0) }); errors.Is(err, codecerr.ErrLimit) {
				if claims++; used > refusalBytes+int64(len(c.Values)) {
					t.Errorf("%s: %d bytes were allocated", c.ID(), used)
				}
			}
		}
	}
	if claims < 20 {
		t.Errorf("only %d cases claim more than the default limit", claims)
	}
}

// BenchmarkGrowth codes as many rows as the bench command does, and ten times as
// many. Time and memory grow linearly if the figures for a row stay the same.
func BenchmarkGrowth(b *testing.B) {
	for _, f := range withSeries() {
		most := 10_000_000
		if f.MaxRows > 0 {
			most = f.MaxRows
		}
		for _, rows := range []int{most / 10, most} {
			b.Run(fmt.Sprintf("%s/%d", f.Name, rows), func(b *testing.B) {
				values, stream := encodeSeries(b, f, realistic[f.Schema], rows)
				p := f.WithCount(nil, values)
				perRow(b, "encode", rows, func() ([]byte, error) { return f.Encode(nil, values, f.WithColumns(nil)) })
				perRow(b, "decode", rows, func() ([]byte, error) { return f.Decode(nil, stream, p, len(values)) })
			})
		}
	}
}

func perRow(b *testing.B, name string, rows int, code func() ([]byte, error)) {
	b.Run(name, func(b *testing.B) {
		used := allocated(func() {
			for b.Loop() {
				if _, err := code(); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(rows), "ns/row")
		b.ReportMetric(float64(used)/float64(b.N)/float64(rows), "allocated-B/row")
	})
}

// BenchmarkRefusal is the worst case for a format whose stream states no count:
// the shortest stream that passes the default limit must be read that far.
func BenchmarkRefusal(b *testing.B) {
	for _, f := range withSeries() {
		if f.MaxRows > 0 {
			continue
		}
		b.Run(f.Name, func(b *testing.B) {
			rows := codecerr.DefaultLimit + 1
			if f.Schema.IsText() {
				rows /= 16 // lines of 17 bytes
			}
			values, stream := encodeSeries(b, f, flat[f.Schema], rows)
			p := f.WithCount(nil, values)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := f.Decode(nil, stream, p, 0); !errors.Is(err, codecerr.ErrLimit) {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(len(stream)), "stream-B")
		})
	}
}
