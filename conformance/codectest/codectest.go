// Package codectest runs the suite on a Go codec, inside its own go test.
//
//	func TestConformance(t *testing.T) {
//		codectest.Run(t, "gorilla-xor", codectest.Codec[float64]{
//			Encode: func(values []float64, _ codectest.Params) ([]byte, error) { return Encode(values), nil },
//			Decode: func(stream []byte, _ codectest.Params) ([]float64, error) { return Decode(stream) },
//		})
//	}
package codectest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/spec"
)

// Point is a row of the Gorilla formats and of any-points.
type Point struct {
	Time  int64
	Value float64
}

// Quote is a row of tkz and of any-quotes.
type Quote struct {
	TimeMsc  int64
	Bid, Ask float64
}

// Row is a row of a format: float64, int64, [Point], [Quote], or a byte of a text.
//
// For any-table it is a struct of the codec's own, with a field for each column: a float, or an
// integer of a stated width. A pointer allows nulls, and the tag `tickproof:"time"` marks an int64 as a time.
type Row any

// Params are a call's parameters, with the format's defaults filled in.
type Params struct {
	Start int64 // to encode
	Block int   // to encode
	Count int   // to decode, where the stream does not say, and to append
	// All has every parameter as text.
	All codec.Params
}

// Codec is the code under test, and how to judge it.
type Codec[T Row] struct {
	// Encode and Decode turn an input down by returning an error. A panic fails the case, and
	// so does writing into the input. Either may be nil; Require then names the levels left.
	Encode func(values []T, p Params) ([]byte, error)
	Decode func(stream []byte, p Params) ([]T, error)

	// These three are optional, for a library that offers such a use.

	// Append reopens a stored stream of p.Count rows from its bytes alone, adds values
	// and returns the whole new stream. It may overwrite the stored one.
	Append func(stream []byte, values []T, p Params) ([]byte, error)
	// Open returns a reader that reads and skips a stream's rows in several calls.
	Open func(stream []byte, p Params) (Reader[T], error)
	// Reuse returns a new encoder and decoder, which are then used again and again.
	Reuse func() Reused[T]

	// Require are the levels to hold; all three if empty.
	Require []spec.Level
	// Claims narrow the inputs, as in "max-count=65535".
	Claims []string
	// Profile is a file of claims and a layout, as `tickproof probe` writes it. Claims override it.
	Profile string
	// Cases, if any, are patterns of the only case ids to run.
	Cases []string
	// Vectors is a folder or file of vectors to judge instead of the corpus.
	Vectors string
	// KnownFailures is a file in the form of `tickproof run --known-failures`.
	// With TICKPROOF_WRITE_KNOWN_FAILURES=1 in the environment, Run writes it.
	KnownFailures string
	// Timeout limits a small call, and grows with larger ones; 10 seconds if zero.
	// A call that exceeds it twice fails but runs on: only a process can be stopped.
	Timeout time.Duration
	// Memory limits the bytes that a call may allocate and touch; 2 GiB if zero.
	// A call that passes it fails once it has returned. It is measured on Linux only.
	Memory int64
}

// Run judges a codec as one format, with a subtest for each rule, and a skipped
// one for each way in which the run asks less than the whole suite.
func Run[T Row](t *testing.T, format string, c Codec[T]) {
	t.Helper()
	report, err := c.judge(t.Context(), format)
	if err != nil {
		t.Fatal(err)
	}
	byRule := map[string][]*judge.Result{}
	for i, result := range report.Cases {
		for _, rule := range result.Rules {
			if report.Requires(result.Level) && (result.SameAs == "" || !report.Requires(spec.Lossless)) {
				byRule[rule] = append(byRule[rule], &report.Cases[i])
			}
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		t.Run(rule, func(t *testing.T) { reportRule(t, report.Sentence(rule), byRule[rule]) })
	}
	for _, narrowing := range report.Narrowed {
		t.Run("NARROWED-by-"+narrowing.By, func(t *testing.T) { t.Skip(safetext.Line(narrowing.String())) })
	}
	verdict := report.Formats[0]
	if layout := verdict.Layout; layout != nil {
		t.Errorf("the codec has a layout of its own, and the format that fits is %s; %s", layout.Fits, layout.Example.Evidence.Difference)
	}
	for _, v := range verdict.Levels {
		if report.Requires(v.Level) && !v.State.Passes() {
			t.Errorf("%s does not hold: %s", v.Level, cmp.Or(v.Reason, fmt.Sprintf("%d of %d cases fail", v.Failed, v.Judged())))
		}
	}
	for _, problem := range report.Problems {
		t.Error(problem)
	}
}

func reportRule(t *testing.T, sentence string, results []*judge.Result) {
	t.Helper()
	var counts judge.Counts
	var smallest *judge.Result
	for _, result := range results {
		counts.Add(result.Status)
		if result.Status == judge.Fail && (smallest == nil || result.Size < smallest.Size) {
			smallest = result
		}
	}
	switch {
	case smallest != nil:
		lines := smallest.Describe()
		for i, line := range lines {
			lines[i] = safetext.Line(line)
		}
		t.Errorf("%s\n%d cases fail; the smallest is %s\n%s", sentence, counts.Failed, smallest.ID, strings.Join(lines, "\n"))
	case counts.Known > 0:
		t.Skipf("%d known failures", counts.Known)
	case counts.Passed == 0:
		t.Skip(results[0].Message)
	}
}

func (c Codec[T]) judge(ctx context.Context, name string) (_ *judge.Report, err error) {
	p := conformance.Port{Formats: []string{name}, Claims: c.Claims, Timeout: c.Timeout, Memory: c.Memory}
	if c.Profile != "" {
		if p.Profile, err = conformance.ReadProfile(c.Profile); err != nil {
			return nil, err
		}
	}
	format, err := p.Catalog().Format(name)
	if err != nil {
		return nil, err
	}
	schema, err := schemaOf[T]()
	if err != nil {
		return nil, err
	}
	if format.TakesClaimedColumns() {
		p.Claims = append(slices.Clip(p.Claims), format.Name+".columns="+schema.ColumnList())
	} else if format.IsTable() {
		return nil, fmt.Errorf("the columns of %s change from case to case, so it needs an adapter", format.Name)
	} else if !schema.SameRows(format.Schema) {
		return nil, fmt.Errorf("%s holds %s, and a Codec[%T] holds %s", format.Name, format.Schema, *new(T), schema)
	}
	codecs := map[string]adapter.Codec{format.Name: c.inWireForm(format)}
	p.Adapter = &adapter.Adapter{Name: "codec", Codecs: codecs, StrictPanics: true}
	options := conformance.Options{Require: c.Require, Cases: c.Cases, Vectors: c.Vectors}
	if c.KnownFailures == "" {
		return conformance.Judge(ctx, p, options)
	}
	if options.KeepGoing = os.Getenv("TICKPROOF_WRITE_KNOWN_FAILURES") == "1"; options.KeepGoing {
		report, err := conformance.Judge(ctx, p, options)
		if err == nil {
			err = os.WriteFile(c.KnownFailures, report.KnownFailuresText(), 0o666)
		}
		if err != nil {
			return nil, err
		}
	}
	text, err := judge.KnownFailuresLimit.ReadFile(c.KnownFailures)
	if err != nil {
		return nil, fmt.Errorf("known failures: %w", err)
	}
	options.KnownFailures = string(text)
	return conformance.Judge(ctx, p, options)
}

func schemaOf[T Row]() (*codec.Schema, error) {
	switch any(*new(T)).(type) {
	case float64:
		return codec.FloatSchema, nil
	case int64:
		return codec.IntSchema, nil
	case Point:
		return codec.PointSchema, nil
	case Quote:
		return codec.QuoteSchema, nil
	case byte:
		return codec.TextSchema, nil
	}
	return tableSchema(reflect.TypeFor[T]())
}

func (c Codec[T]) inWireForm(format *codec.Format) adapter.Codec {
	var whole Reused[T]
	if c.Encode != nil {
		whole.Encode = func(_ []byte, values []T, p Params) ([]byte, error) { return c.Encode(values, p) }
	}
	if c.Decode != nil {
		whole.Decode = func(_ []T, stream []byte, p Params) ([]T, error) { return c.Decode(stream, p) }
	}
	wire := whole.inWireForm(format)
	c.addUses(&wire, format)
	return wire
}

func (r Reused[T]) inWireForm(format *codec.Format) (wire adapter.Codec) {
	if r.Encode != nil {
		wire.Encode = func(buf, values []byte, given codec.Params) ([]byte, error) {
			rows := rowsOf[T](values)
			stream, err := r.Encode(buf, rows, encodeParams(format, values, given))
			copy(values, wireOf(rows)) // the rows may be a copy, and the adapter looks for changes in values
			return stream, err
		}
	}
	if r.Decode != nil {
		wire.Decode = func(buf, stream []byte, given codec.Params) ([]byte, error) {
			scratch, isText := any(buf).([]T)
			if isTable[T]() {
				scratch = tableRows[T](buf[:cap(buf)])[:0] // as dirty as the buffer
			} else if !isText {
				scratch = words.Scratch[T](buf)
			}
			rows, err := r.Decode(scratch, stream, paramsOf(given))
			return wireOf(rows), err
		}
	}
	return wire
}

func rowsOf[T Row](values []byte) []T {
	if text, isText := any(values).([]T); isText {
		return text
	} else if isTable[T]() {
		return tableRows[T](values)
	}
	return words.Rows[T](values)
}

func wireOf[T Row](rows []T) []byte {
	if text, isText := any(rows).([]byte); isText {
		return text
	} else if isTable[T]() {
		return tableWire(rows)
	}
	return words.Wire(rows)
}

func encodeParams(format *codec.Format, values []byte, given codec.Params) Params {
	all := format.Defaults(values)
	maps.Copy(all, given)
	return paramsOf(all)
}

func paramsOf(all codec.Params) Params {
	number := func(name string) int64 {
		value, _ := all.Int(name, 0) // vectors are validated as they are read
		return value
	}
	size := func(name string) int { return int(min(number(name), math.MaxInt)) }
	return Params{Start: number(codec.ParamStart), Block: size(codec.ParamBlock), Count: size(codec.ParamCount), All: all}
}
