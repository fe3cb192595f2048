package fuzz_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/fuzz"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/spec"
)

var lossless = []spec.Level{spec.Lossless}

func TestOneFaultDoesNotHideAnother(t *testing.T) {
	// These claims move most inputs to time 0.
	claims := []string{"time-min=0", "time-max=100000", "max-first-gap=16383", "max-count=300"}
	both := inProcess("any-points", testport.TSZ(testport.TimeZeroIsUnset.And(testport.LeadOverflows)), claims...)
	for seed := range uint64(7) {
		report := fuzzPort(t, both, fuzz.Options{Seed: seed, Cases: 600, Require: lossless})
		var times, floats bool
		for _, f := range report.Findings {
			times, floats = times || !strings.Contains(f.Rule, "FLOATS"), floats || f.Rule == "ANY-NEAR-FLOATS"
		}
		if !times || !floats || report.Totals.Passed < report.Totals.Failed {
			t.Errorf("seed %d: %+v\n%s", seed, report.Totals, describe(report))
		}
	}
}

func TestKnownFaultsPassAndNoOthers(t *testing.T) {
	sound := testport.Wrap(xor, testport.None)
	// onInput gives NaNs to one function, and fails on inputs of a length that the corpus lacks.
	onInput := func(nan func([]byte) ([]byte, error), badRows int) adapter.Adapter {
		c := sound
		c.Encode = func(buf, values []byte, p codec.Params) ([]byte, error) {
			if slices.ContainsFunc(words.Rows[float64](values), math.IsNaN) {
				return nan(values)
			}
			if rows := len(values) / 8; badRows > 0 && rows > badRows && rows < 4000 && rows%64 > 2 && rows%64 < 62 && rows%100 > 2 {
				values = values[:8*badRows]
			}
			return sound.Encode(buf, values, p)
		}
		return testport.Claiming(testport.Of(xor, c), "max-count=5000")
	}
	refuses := func([]byte) ([]byte, error) { return nil, errors.New("NaN") }
	drops := func([]byte) ([]byte, error) { return sound.Encode(nil, nil, nil) }
	listed := testport.Judge(t, onInput(refuses, 0), judge.Options{Require: lossless})
	known, err := judge.ParseKnownFailures(string(listed.KnownFailuresText()))
	if err != nil || listed.Passed {
		t.Fatalf("the list: %v", err)
	}
	for name, test := range map[string]struct {
		port   adapter.Adapter
		passes bool
	}{
		"the same":      {onInput(refuses, 0), true},
		"another cause": {onInput(drops, 0), false},
		"a new fault":   {onInput(refuses, 1200), false},
	} {
		report := fuzzPort(t, adapter.InProcess(test.port, 0), fuzz.Options{Cases: 1500, Require: lossless, Known: known})
		if report.Passed != test.passes || test.passes && report.Totals.Known == 0 {
			t.Errorf("%s: passed %v, %+v\n%s", name, report.Passed, report.Totals, describe(report))
		}
	}
}

func TestNoTimeGoesToLevelsThatAreNotRequired(t *testing.T) {
	c := testport.Wrap(xor, testport.None)
	decode, invalid := c.Decode, 0
	c.Decode = func(buf, stream []byte, p codec.Params) ([]byte, error) {
		values, err := decode(buf, stream, p)
		if err != nil {
			invalid++
		}
		return values, err
	}
	report := fuzzPort(t, inProcess(xor, c), fuzz.Options{Cases: 300, Require: lossless})
	if hardened := report.Formats[0].Levels[2]; !report.Passed || invalid > 0 || hardened.State != judge.NotJudged {
		t.Errorf("passed %v after %d invalid streams; hardened is %+v", report.Passed, invalid, hardened)
	}
}
