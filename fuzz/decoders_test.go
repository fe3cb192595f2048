package fuzz

import (
	"bytes"
	"errors"
	"io"
	"math"
	"runtime/metrics"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/inspect"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/vectors"
)

func FuzzColumnDecoders(f *testing.F) {
	fuzzDecoders(f, func(format *codec.Format) bool { return format.Streaming == nil })
}

func FuzzTextDecoders(f *testing.F) {
	fuzzDecoders(f, func(format *codec.Format) bool { return format.Streaming != nil && format.Archive == nil })
}

func FuzzArchiveDecoders(f *testing.F) {
	fuzzDecoders(f, func(format *codec.Format) bool { return format.Archive != nil && !format.IsTable() })
}

func FuzzTableDecoders(f *testing.F) { fuzzDecoders(f, (*codec.Format).IsTable) }

// fuzzDecoders gives any bytes to every reader of some formats.
func fuzzDecoders(f *testing.F, wanted func(*codec.Format) bool) {
	formats := slices.DeleteFunc(codec.Implemented(), func(format *codec.Format) bool { return !wanted(format) })
	for i, format := range formats {
		for _, c := range seeds(f, format, func(c *vectors.Case) bool { return c.Kind != vectors.Refuse }) {
			count, _ := c.Params.Int(codec.ParamCount, 0)
			f.Add(uint8(i), c.Stream, uint16(count), uint16(4000), true)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, stream []byte, count, limit uint16, repair bool) {
		format := formats[int(which)%len(formats)]
		stream = slices.Clip(slices.Clone(stream))
		p := format.ParamsFor(codec.Decode, codec.Params{}.With(codec.ParamCount, int64(count)))
		checkDecoders(t, format, stream, p, 1+int(limit))
		if before := slices.Clone(stream); repair && format.Repair != nil {
			if format.Repair(stream); !bytes.Equal(before, stream) {
				checkDecoders(t, format, stream, p, 1+int(limit))
			}
		}
	})
}

// seeds returns a short case for each kind, family and main rule of the corpus,
// and a few generated ones.
func seeds(tb testing.TB, f *codec.Format, wanted func(*vectors.Case) bool) (picked []*vectors.Case) {
	cases, err := suites.Select(suites.Builtin(), "", []string{f.Name}, nil)
	if err != nil {
		tb.Fatal(err)
	}
	seen := map[[3]string]bool{}
	for _, c := range cases {
		key := [3]string{string(c.Kind), c.Family(), c.Rules[0]}
		if !seen[key] && len(c.Stream)+len(c.Values) <= 2048 && wanted(c) {
			seen[key], picked = true, append(picked, c)
		}
	}
	for index := range uint64(20) {
		if c := randomcase.Case(f, 0, index); wanted(c) {
			picked = append(picked, c)
		}
	}
	return picked
}

// allocated returns about how many bytes run allocates. Small objects are counted late.
func allocated(run func()) int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	before := sample[0].Value.Uint64()
	run()
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64() - before)
}

func checkDecoders(t *testing.T, f *codec.Format, stream []byte, p codec.Params, limit int) {
	f = f.ForStream(stream)
	var got []byte
	var err error
	used := allocated(func() { got, err = f.Decode(nil, stream, p, limit) })
	allowed := 4<<20 + 8*int64(limit*f.Schema.RowBytes()) + 64*int64(len(stream))
	if f.IsTable() { // each column has a decoder's tables
		allowed += 1 << 20 * int64(len(f.Schema.Columns()))
	} else if f.Archive != nil { // a chunk's header chooses the size of its table
		allowed += 64 << 20 * int64(1+len(stream)/88)
	}
	if used > allowed || f.Schema.Rows(got) > limit {
		t.Errorf("%s: %d bytes gave %d rows and allocated %d bytes, with a limit of %d rows", f.Name, len(stream), f.Schema.Rows(got), used, limit)
	}

	want := f.Read(stream, p, plain.Options{Limit: limit})
	if !agrees(f, want, got, err) {
		t.Fatalf("%s: the decoder gives %.200x and %v; the plain reader %.200x and %v %s", f.Name, got, err, want.Values, want.Err, want.Lenient)
	}
	checkFields(t, f, stream, p, limit, want)
	if errors.Is(err, codecerr.ErrLimit) || want.Err != nil && want.Err.Kind == codecerr.ErrLimit {
		return // the readers below would go on past it
	}
	if _, inspectErr := inspect.Stream(f, section(stream), inspect.Options{Params: p, Limit: limit}); err == nil && inspectErr != nil {
		t.Errorf("%s: a valid stream cannot be inspected: %v", f.Name, inspectErr)
	}
	if f.Streaming != nil {
		var streamed bytes.Buffer
		if streamErr := f.Streaming.Decode(&streamed, bytes.NewReader(stream), limit); (streamErr == nil) != (err == nil) || err == nil && !bytes.Equal(streamed.Bytes(), got) {
			t.Errorf("%s: streaming gives %d bytes and %v, not %d and %v", f.Name, streamed.Len(), streamErr, len(got), err)
		}
	}
	if f.Archive != nil {
		checkSalvage(t, f, stream, limit, got, err == nil)
	}
}

func section(stream []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(stream), 0, int64(len(stream)))
}

func agrees(f *codec.Format, want *plain.Reading, got []byte, err error) bool {
	rejection, rejected := errors.AsType[*codecerr.Error](err)
	switch {
	case !rejected:
		return err == nil && want.Err == nil && want.Opaque == "" && bytes.Equal(got, want.Values)
	case want.Opaque != "":
		return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, codecerr.ErrLimit)
	case want.Err == nil:
		return rejection.Rule == want.Lenient
	}
	// Where headers and checksums are checked ahead, either of two faults may be met first.
	return f.Streaming != nil || rejection.Rule == want.Err.Rule && rejection.Bit == want.Err.Bit
}

// checkFields holds the plain reader to what explanations rely on.
func checkFields(t *testing.T, f *codec.Format, stream []byte, p codec.Params, limit int, want *plain.Reading) {
	reading, fields := f.Fields(stream, p, limit)
	if !bytes.Equal(reading.Values, want.Values) || !slices.Equal(reading.Rules, want.Rules) {
		t.Errorf("%s: listing the fields changes the reading from %v to %v", f.Name, want.Rules, reading.Rules)
	}
	end := int64(0)
	for _, field := range fields {
		if field.Bit != end || field.Width < 0 {
			t.Fatalf("%s: the field %+v follows one that ends at bit %d", f.Name, field, end)
		}
		end += field.Width
	}
	if size := 8 * int64(len(stream)); end > size || end < size && reading.Err == nil {
		t.Errorf("%s: the fields cover %d of %d bits", f.Name, end, size)
	}
}

func checkSalvage(t *testing.T, f *codec.Format, stream []byte, limit int, values []byte, valid bool) {
	var saved, got bytes.Buffer
	lost, err := f.Archive.Salvage(&saved, section(stream), limit)
	if err == nil {
		if err := f.Archive.Range(&got, section(saved.Bytes()), codec.Selection{From: math.MinInt64, To: math.MaxInt64}, limit); err != nil {
			t.Errorf("%s: what is salvaged cannot be read: %v", f.Name, err)
		}
	}
	if whole := err == nil && len(lost) == 0; whole != valid || valid && !bytes.Equal(got.Bytes(), values) {
		t.Errorf("%s: salvage saves %d of %d bytes of values, with %v and %v; valid: %v", f.Name, got.Len(), len(values), lost, err, valid)
	}
}
