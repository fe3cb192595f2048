package judge_test

import (
	"math"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

func someInputs(t *testing.T) (inputs []*vectors.Case) {
	t.Helper()
	for name, values := range map[string][]float64{"a/one": {1}, "a/three": {2, 3, 4}, "a/nan": {5, math.NaN()}} {
		inputs = append(inputs, &vectors.Case{Format: "any-floats", Kind: vectors.RoundTrip, Name: name, Values: words.Wire(values)})
	}
	return inputs
}

func record(t *testing.T, a adapter.Adapter, inputs []*vectors.Case) []*vectors.Case {
	t.Helper()
	recording, err := judge.Record(t.Context(), testport.Connect(t, adapter.InProcess(a, 0)), judge.Options{Vectors: inputs})
	if err != nil || len(recording.Cases) != len(inputs) {
		t.Fatalf("%+v, %v", recording, err)
	}
	return recording.Cases
}

func TestRecordedStreamMustBeJudged(t *testing.T) {
	sound := testport.Of("any-floats", adapter.Builtin().Codecs[xor])
	recorded := record(t, sound, someInputs(t))
	shy := testport.Of("any-floats", withDecoder(func(values []byte, err error) ([]byte, error) {
		if len(values) == 8 {
			err = adapter.ErrUnsupported
		}
		return values, err
	}).Codecs[xor])
	for claim, a := range map[string]adapter.Adapter{
		"floats=no-nan": sound, "max-count=2": sound, "min-count=2": sound, "ops=encode": sound, "cuts=prefix": shy,
	} {
		a = testport.Claiming(a, claim)
		options := judge.Options{Vectors: recorded, AllowSkips: true}
		report := run(t, a, options)
		options.Known = parseKnown(t, string(report.KnownFailuresText()))
		if report.Passed || report.Formats[0].Levels[0].State != judge.NotJudged || run(t, a, options).Passed {
			t.Errorf("%s: %s", claim, states(report))
		}
	}

	// Half a codec is held to the recording at the level that it has.
	for claim, level := range map[string]spec.Level{"ops=decode": spec.Lossless, "ops=encode": spec.Canonical} {
		expectSound(t, run(t, sound, judge.Options{Vectors: recorded, Require: []spec.Level{level}}, claim))
	}

	dropped := *recorded[0]
	dropped.Format = xor
	if run(t, sound, judge.Options{Vectors: append(slices.Clip(recorded), &dropped), Patterns: []string{"*/decode"}}).Passed {
		t.Error("under a pattern, a recorded format was passed over")
	}
}
