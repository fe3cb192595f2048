package fuzz_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/fuzz"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/vectors"
)

func unchanged(values []byte) []byte { return values }

// filtered is our codec of one format, posing as another, with a filter on the rows that go in and those that come out.
func filtered(format, as string, in, out func([]byte) []byte) port.Opener {
	ours := adapter.Builtin().Codecs[format]
	return inProcess(as, adapter.Codec{
		Encode: func(dst, values []byte, p codec.Params) ([]byte, error) { return ours.Encode(dst, in(values), p) },
		Decode: func(buf, stream []byte, p codec.Params) ([]byte, error) {
			values, err := ours.Decode(buf, stream, p)
			return out(values), err
		},
	})
}

func mustFailRun(t *testing.T, open port.Opener, pattern string) {
	t.Helper()
	report, err := judge.Run(t.Context(), testport.Connect(t, open), judge.Options{Patterns: vectors.Patterns{pattern}})
	if err != nil || len(report.Findings) == 0 {
		t.Errorf("no case of %s fails (error: %v)", pattern, err)
	}
}

func TestRowsDroppedAfter70000AreNoticed(t *testing.T) {
	drop := func(values []byte) []byte { return values[:min(len(values), 8*70_000)] }
	for _, open := range []port.Opener{filtered(xor, xor, drop, unchanged), filtered(xor, xor, unchanged, drop)} {
		mustFailRun(t, open, "*/lengths/longest/*")
	}
	open := filtered(xor, xor, unchanged, drop)
	report := fuzzPort(t, open, fuzz.Options{Seed: 1, Cases: 2001})
	if len(report.Cases) == 0 {
		t.Fatal("the fuzzer found nothing")
	}
	if rows := len(replay(t, open, report.Cases[0], false)[0].Values) / 8; rows != 70_001 {
		t.Errorf("shrunk to %d rows", rows)
	}
}

func TestEveryFormatHasALongCase(t *testing.T) {
	for _, f := range codec.All() {
		want := vectors.MaxRows
		if f.MaxRows > 0 {
			want = f.MaxRows
		} else if f.Archive != nil || f.Untuned {
			want = 100_001
		}
		cases, err := suites.Select(suites.Builtin(), "", []string{f.Name}, nil)
		if !slices.ContainsFunc(cases, func(c *vectors.Case) bool {
			manyLines := !f.Schema.IsText() || bytes.Count(c.Values, []byte("\n")) > 70_000
			return (c.Kind == vectors.Canonical || c.Kind == vectors.RoundTrip) && f.Schema.Rows(c.Values) >= want && manyLines
		}) {
			t.Errorf("%s has no input of %d rows (error: %v)", f.Name, want, err)
		}
	}
}

// A go-tsz port that takes D in 64 bits puts -1 ± 2^32 in the widest bucket, where it is the end marker.
func TestEndMarkerByWrappingIsFound(t *testing.T) {
	endEarly := func(values []byte) []byte {
		time := func(row int) int64 { return int64(binary.LittleEndian.Uint64(values[16*row:])) }
		for row := 2; row < len(values)/16; row++ {
			inRange := uint64(time(row)|time(row-1)|time(row-2)) < 1<<32
			if d := time(row) - 2*time(row-1) + time(row-2); inRange && d != -1 && int32(d) == -1 {
				return values[:16*row]
			}
		}
		return values
	}
	open := filtered("gorilla-tsz", "gorilla-tsz", endEarly, unchanged)
	mustFailRun(t, open, "*/wraps/*")
	mustFailRun(t, filtered("gorilla-tsz", "any-points", endEarly, unchanged), "*/wraps/32-bits/minus-1/up-and-down")
	if report := fuzzPort(t, open, fuzz.Options{Seed: 1, Cases: 2000}); report.Passed {
		t.Error("the fuzzer found nothing")
	}
}

func TestDecoderMustTakeTheZeroByteOfOldPrometheus(t *testing.T) {
	const format = "gorilla-prometheus"
	ours := adapter.Builtin().Codecs[format]
	strict := adapter.Codec{Encode: ours.Encode, Decode: func(buf, stream []byte, p codec.Params) ([]byte, error) {
		if values, err := ours.Decode(nil, stream[:max(0, len(stream)-1)], p); err == nil {
			return ours.Decode(values, nil, p) // the last byte was spare: answer with an error
		}
		return ours.Decode(buf, stream, p)
	}}
	for _, ending := range []string{"first-value", "new-window/*", "old-window/*"} {
		mustFailRun(t, inProcess(format, strict), "*/old-zero-byte/"+ending)
	}
}
