package judge_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/tkz"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/testport"
)

// remodel turns the chunks of one model version into those of another, whose
// payloads are scrambled from the middle on. It reports whether all chunks had the first version.
func remodel(archive []byte, from, to int, edit func(header []byte)) bool {
	index, _ := tkz.ReadIndex(bytes.NewReader(archive), int64(len(archive)))
	if index == nil {
		return false
	}
	for _, c := range index.Chunks {
		if c.Model != from {
			return false
		}
		chunk := archive[c.Offset:c.End()]
		chunk[5] = byte(to)
		edit(chunk)
		for i := len(chunk) - int(c.PayloadSize+1)/2; i < len(chunk); i++ {
			chunk[i] ^= 0x5a
		}
	}
	return true
}

// originalModel stands for a port of the MQL5 original. Its edit undoes itself.
func originalModel(sound adapter.Codec, edit func(header []byte)) adapter.Adapter {
	return testport.Of("tkz", adapter.Codec{
		Encode: func(buf, values []byte, p codec.Params) ([]byte, error) {
			archive, err := sound.Encode(buf, values, p)
			remodel(archive, tkz.ModelVersion, tkz.OriginalModelVersion, edit)
			return archive, err
		},
		Decode: func(buf, archive []byte, p codec.Params) ([]byte, error) {
			if archive = bytes.Clone(archive); !remodel(archive, tkz.OriginalModelVersion, tkz.ModelVersion, edit) {
				return nil, errors.New("unknown model")
			}
			return sound.Decode(buf, archive, p)
		},
	})
}

func TestPortOfTheOriginalModel(t *testing.T) {
	sound, unedited := testport.Wrap("tkz", testport.None), func([]byte) {}
	short := []string{"max-count=600", "model=1"}
	report := run(t, originalModel(sound, unedited), judge.Options{}, short...)
	expectSound(t, report)
	skipped := func(c judge.Result) bool {
		return c.Cause == judge.Variant && strings.Contains(c.Message, "model version 1")
	}
	if states(report) != "holds holds holds" || !slices.ContainsFunc(report.Cases, skipped) {
		t.Errorf("%s, %+v", states(report), report.Totals)
	}

	wrongGreatestTime := func(header []byte) { header[80] ^= 1 }
	expectNamed(t, run(t, originalModel(sound, wrongGreatestTime), judge.Options{}, short...), "TKZ-TIMES", "TKZ-TIME-BOUNDS")
	expectNamed(t, run(t, originalModel(testport.Wrap("tkz", testport.NaNEndsSeries), unedited), judge.Options{}, short...), "ANY-NAN")

	careless := sound
	careless.Decode = func(buf, archive []byte, p codec.Params) ([]byte, error) {
		values, _ := sound.Decode(buf, archive, p)
		return values, nil
	}
	if report := run(t, originalModel(careless, unedited), judge.Options{}, short...); states(report) != "holds holds fails" {
		t.Errorf("a decoder that hides its errors: %s", states(report))
	}
}

func TestOnlyAClaimMakesAPortOneOfTheOriginalModel(t *testing.T) {
	sound := testport.Wrap("tkz", testport.None)
	mistaken := originalModel(sound, func([]byte) {})
	claims := []string{"max-count=20"}
	options := judge.Options{Patterns: []string{"tkz/encode", "tkz/canonical"}}
	report := run(t, mistaken, options, claims...)
	if expectNamed(t, report, "TKZ-MODEL-WRITTEN"); report.Formats[0].Layout != nil {
		t.Error("a wrong model byte was taken for a layout")
	}
	ours, err := judge.Record(t.Context(), testport.Connect(t, adapter.InProcess(testport.Of("tkz", sound), 0), claims...), options)
	if err != nil {
		t.Fatal(err)
	}
	expectNamed(t, run(t, mistaken, judge.Options{Vectors: ours.Cases, Patterns: []string{"tkz/encode"}}), "TKZ-MODEL-WRITTEN")

	claims = append(claims, "model=1")
	expectNamed(t, run(t, testport.Of("tkz", sound), options, claims...), "TKZ-MODEL-WRITTEN")
	original, err := judge.Record(t.Context(), testport.Connect(t, adapter.InProcess(mistaken, 0), claims...), options)
	if err != nil || len(original.Cases) == 0 {
		t.Fatal("nothing was recorded: ", err)
	}
	expectSound(t, run(t, mistaken, judge.Options{Vectors: original.Cases}))
}

func TestEncoderAloneIsJudgedOnRoundTrips(t *testing.T) {
	options := judge.Options{Patterns: []string{"tkz/roundtrip"}}
	report := run(t, testport.Of("tkz", testport.Wrap("tkz", testport.None)), options, "ops=encode")
	if !report.Passed || report.Totals.Skipped > 0 {
		t.Errorf("passed %v with %+v", report.Passed, report.Totals)
	}
}

// Like a port with one wrong constant, this one reads its own payloads and nobody else's.
func TestWrongPayloadIsPlacedAtATickAndField(t *testing.T) {
	sound := testport.Wrap("tkz", testport.None)
	scramble := func(archive []byte) { remodel(archive, tkz.ModelVersion, tkz.ModelVersion, func([]byte) {}) }
	report := run(t, testport.Of("tkz", adapter.Codec{
		Encode: func(buf, values []byte, p codec.Params) ([]byte, error) {
			archive, err := sound.Encode(buf, values, p)
			scramble(archive)
			return archive, err
		},
		Decode: func(buf, archive []byte, p codec.Params) ([]byte, error) {
			archive = bytes.Clone(archive)
			scramble(archive)
			return sound.Decode(buf, archive, p)
		},
	}), judge.Options{}, "max-count=600")
	if report.Passed || report.Formats[0].Layout != nil {
		t.Errorf("passed %v, layout %+v", report.Passed, report.Formats[0].Layout)
	}
	expectNamed(t, report, "TKZ-MODEL")
	for _, c := range report.Cases {
		if c.Failed() && strings.HasPrefix(c.ID, "tkz/encode/") && !strings.Contains(c.Message, "leaves ours at tick ") {
			t.Fatalf("%s: %s", c.ID, c.Message)
		}
	}
}

func TestOurAdapterRejectsTheOriginalModel(t *testing.T) {
	format, _ := codec.Lookup("tkz")
	archive, err := originalModel(testport.Wrap("tkz", testport.None), func([]byte) {}).Codecs["tkz"].Encode(nil, make([]byte, 24), nil)
	if err != nil {
		t.Fatal(err)
	}
	p, _ := adapter.InProcess(adapter.Builtin(), 0)(t.Context())
	if outcome, err := p.Call(t.Context(), port.Request{Op: codec.Decode, Format: format, Payload: archive}); outcome.Status != port.Reject {
		t.Errorf("%+v, %v", outcome, err)
	}
}
