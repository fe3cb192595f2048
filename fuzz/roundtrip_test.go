package fuzz

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/vectors"
)

// Choices of short chunks or blocks make the formats that have them very slow.
const mostChoices = 100

// recipe returns lasting random bytes for gofuzz.
func recipe(seed, length int) []byte {
	data, _ := series.Make("noise-bytes", uint64(seed), length)
	return data
}

// FuzzRoundTrip encodes raw rows followed by structured ones. The plain writer
// has no assembly, so equal bytes also hold the vector paths to a portable one.
func FuzzRoundTrip(f *testing.F) {
	formats := codec.Implemented()
	for i, format := range formats {
		for n, c := range seeds(f, format, func(c *vectors.Case) bool { return c.Kind == vectors.Canonical || c.Kind == vectors.Refuse }) {
			f.Add(uint8(i), c.Values, recipe(n, n%2*8))
		}
		for seed := range 20 {
			f.Add(uint8(i), []byte(nil), recipe(seed, 400))
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, raw, data []byte) {
		format := formats[int(which)%len(formats)]
		var in input
		fill(data, &in)
		format, _ = format.For(in.params(format, nil))
		values := append(wholeRows(format.Schema, raw), in.values(format.Schema)...)
		if format.Archive != nil { // or its model would take most of the time
			values = values[:min(len(values), 300*format.Schema.RowBytes())]
		}
		checkRoundTrip(t, format, values, format.WithColumns(in.params(format, values)), in.Choices)
	})
}

func checkRoundTrip(t *testing.T, f *codec.Format, values []byte, p codec.Params, choices []uint8) {
	given := slices.Clone(values)
	stream, err := f.Encode(nil, given, p)
	want, wantErr := f.Write(values, p, nil)
	if wantRefusal, refused := errors.AsType[*codecerr.Error](wantErr); refused {
		if refusal, _ := errors.AsType[*codecerr.Error](err); refusal == nil || refusal.Rule != wantRefusal.Rule || refusal.Row != wantRefusal.Row {
			t.Errorf("%s, %v: got %v, want %v", f.Name, p, err, wantErr)
		}
		return
	}
	if err != nil || !bytes.Equal(stream, want) || !bytes.Equal(given, values) {
		t.Fatalf("%s, %v: the encoder gives %.200x and %v, the plain writer %.200x and %v", f.Name, p, stream, err, want, wantErr)
	}
	if f.Streaming != nil && !bytes.Equal(streamed(t, f, values, p), want) {
		t.Errorf("%s, %v: streaming gives other bytes", f.Name, p)
	}
	if f.StreamParams != nil {
		if again, err := f.Encode(nil, values, f.StreamParams(stream)); err != nil || !bytes.Equal(again, stream) {
			t.Errorf("%s, %v: the parameters that the stream shows, %v, give other bytes (%v)", f.Name, p, f.StreamParams(stream), err)
		}
	}

	asked := 0
	loose, err := f.Write(values, p, func(c plain.Choice) int {
		if asked++; len(choices) == 0 || choices[asked%len(choices)] < 128 || f.SlowToWrite && asked > mostChoices {
			return 0
		}
		return int(choices[asked%len(choices)]) % c.Options
	})
	if err != nil {
		t.Fatalf("%s, %v: a choice makes the plain writer refuse: %v", f.Name, p, err)
	}
	for _, written := range [][]byte{stream, loose} {
		if got, err := f.Decode(nil, written, f.WithCount(nil, values), 0); err != nil || !bytes.Equal(got, values) {
			t.Errorf("%s: %.200x decodes to %.200x and %v, not %.200x", f.Name, written, got, err, values)
		}
	}
}

func streamed(t *testing.T, f *codec.Format, values []byte, p codec.Params) []byte {
	var out bytes.Buffer
	encoder, err := f.Streaming.NewEncoder(&out, p)
	if err != nil {
		t.Fatal(err)
	}
	for piece := range slices.Chunk(values, 7*f.Schema.RowBytes()) {
		if _, err := encoder.Write(piece); err != nil {
			t.Fatal(err)
		}
	}
	if err := encoder.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}
