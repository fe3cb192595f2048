package codec_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
)

func (r recording) params() codec.Params {
	p := codec.Params{}
	if r.Block != nil {
		p = p.With(codec.ParamBlock, *r.Block)
	}
	if r.Start != nil {
		p = p.With(codec.ParamStart, *r.Start)
	}
	return p
}

// readWhole checks that a stream is valid, holds values, and is tiled by its fields.
func readWhole(t *testing.T, f *codec.Format, stream, values []byte) []plain.Field {
	t.Helper()
	reading, fields := f.Fields(stream, f.WithCount(nil, values), 0)
	if reading.Err != nil || reading.Lenient != "" || !bytes.Equal(reading.Values, values) {
		t.Fatalf("%s %x: read %x, %v, lenient %q; want %x", f.Name, stream, reading.Values, reading.Err, reading.Lenient, values)
	}
	next := int64(0)
	for _, field := range fields {
		if field.Bit != next || field.Rule == "" || field.Value == "" {
			t.Fatalf("%s %x: after bit %d comes %+v", f.Name, stream, next, field)
		}
		next += field.Width
	}
	if next != 8*int64(len(stream)) {
		t.Fatalf("%s %x: the fields end at bit %d", f.Name, stream, next)
	}
	return fields
}

func TestPlainWritersWriteTheOriginalsBytes(t *testing.T) {
	alwaysFirst := func(plain.Choice) int { return 0 }
	for _, r := range recordings(t, "encode.jsonl", 821) {
		f := formatNamed(t, r.Format)
		for _, choose := range []plain.Chooser{nil, alwaysFirst} {
			if got, err := f.Write(r.Input, r.params(), choose); err != nil || !bytes.Equal(got, r.Stream) {
				t.Errorf("%s %s: wrote %x, %v; want %x", r.Format, r.Name, got, err, r.Stream)
			}
		}
		readWhole(t, f, r.Stream, r.Input)
	}
}

func TestPlainReadersAgreeWithTheOriginalsOnDamagedStreams(t *testing.T) {
	kinds := map[string]error{"truncated": codecerr.ErrTruncated, "corrupt": codecerr.ErrCorrupt}
	for line, r := range recordings(t, "decode.jsonl", 500) {
		got := formatNamed(t, r.Format).Read(r.Stream, nil, plain.Options{})
		var agrees bool
		if got.Err == nil {
			agrees = r.Error == "" && bytes.Equal(got.Values, r.Values) && (got.Lenient == "STREAM-TRAILING") == r.Trailing
		} else {
			// The originals have no limit.
			agrees = r.Error != "" && (errors.Is(got.Err, kinds[r.Error]) || errors.Is(got.Err, codecerr.ErrLimit))
		}
		if !agrees {
			t.Errorf("line %d, %s %x: got %+v; want %x, %q", line+1, r.Format, r.Stream, got, r.Values, r.Error)
		}
	}
}

// The judge names a valid stream that is not canonical by its first other field.
func TestEveryChoiceKeepsTheValuesAndHasARule(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, r := range recordings(t, "encode.jsonl", 821) {
		f := formatNamed(t, r.Format)
		canonical := readWhole(t, f, r.Stream, r.Input)
		for _, oneIn := range []int{1, 3, 10, 50} {
			stream, err := f.Write(r.Input, r.params(), func(c plain.Choice) int {
				if random.IntN(oneIn) > 0 {
					return 0
				}
				return random.IntN(c.Options)
			})
			if err != nil {
				t.Fatal(err)
			}
			fields := readWhole(t, f, stream, r.Input)
			if got, err := f.Decode(nil, stream, nil, 0); err != nil || !bytes.Equal(got, r.Input) {
				t.Fatalf("%s %x: the tuned decoder gave %x, %v", f.Name, stream, got, err)
			}
			if i := firstOtherField(canonical, fields, r.Stream, stream); i >= 0 && (fields[i].Choice == "" || canonical[i].Choice == "") {
				t.Errorf("%s %x: %+v differs from %+v by no rule", f.Name, stream, fields[i], canonical[i])
			}
		}
	}
}

func firstOtherField(a, b []plain.Field, streamA, streamB []byte) int {
	for i, field := range a {
		if field.Width != b[i].Width {
			return i
		}
		for bit := field.Bit; bit < field.Bit+field.Width; bit++ {
			if (streamA[bit/8]^streamB[bit/8])>>(7-bit%8)&1 != 0 {
				return i
			}
		}
	}
	return -1
}
