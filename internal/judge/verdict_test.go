package judge_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/spec"
)

const xor = "gorilla-xor"

// withDecoder is our gorilla-xor, whose decoder's results pass through change.
func withDecoder(change func(values []byte, err error) ([]byte, error)) adapter.Adapter {
	c := adapter.Builtin().Codecs[xor]
	decode := c.Decode
	c.Decode = func(buf, stream []byte, p codec.Params) ([]byte, error) { return change(decode(buf, stream, p)) }
	return testport.Of(xor, c)
}

func TestNobodyPassesByDoingNothing(t *testing.T) {
	t.Parallel()
	hardened := []spec.Level{spec.Hardened}
	rejecting := testport.Of(xor, testport.Wrap(xor, testport.RejectsEverything))
	sound := testport.Of(xor, testport.Wrap(xor, testport.None))
	shy := withDecoder(func(values []byte, err error) ([]byte, error) {
		if err == nil {
			err = adapter.ErrUnsupported
		}
		return values, err
	})
	for name, test := range map[string]struct {
		port    adapter.Adapter
		options judge.Options
		states  string
	}{
		"rejects everything":    {rejecting, judge.Options{Require: hardened}, "fails holds fails"},
		"asked only to reject":  {rejecting, judge.Options{Patterns: []string{"*/reject"}}, "not-applicable not-applicable fails"},
		"skips valid streams":   {shy, judge.Options{AllowSkips: true}, "holds holds not-judged"},
		"claims nearly nothing": {testport.Claiming(sound, "min-count=2000000"), judge.Options{}, "not-judged not-judged not-judged"},
		"has no encoder":        {testport.Claiming(sound, "ops=decode"), judge.Options{}, "holds not-judged holds"},
	} {
		if report := run(t, test.port, test.options); report.Passed || states(report) != test.states {
			t.Errorf("%s: passed %v with %s", name, report.Passed, states(report))
		}
	}
	expectSound(t, run(t, sound, judge.Options{Patterns: []string{"*/reject"}}))
	expectSound(t, run(t, sound, judge.Options{Require: []spec.Level{spec.Lossless, spec.Hardened}}, "ops=decode"))
}

func TestUnsupportedNeedsAllowSkips(t *testing.T) {
	t.Parallel()
	a := withDecoder(func(values []byte, err error) ([]byte, error) {
		if len(values) == 8 {
			err = adapter.ErrUnsupported
		}
		return values, err
	})
	if report := run(t, a, judge.Options{}); report.Passed || report.Totals.Skipped == 0 || report.Totals.Failed > 0 {
		t.Errorf("passed %v with %+v", report.Passed, report.Totals)
	}
	expectSound(t, run(t, a, judge.Options{AllowSkips: true}))
}

func TestRuntimeFaultIsNoRejection(t *testing.T) {
	t.Parallel()
	report := run(t, withDecoder(func(values []byte, err error) ([]byte, error) {
		if err != nil {
			_ = values[len(values)+1]
		}
		return values, nil
	}), judge.Options{})
	smallest := report.Findings[0].Smallest
	if states(report) != "holds holds fails" || fmt.Sprint(smallest.Rules) != "[PORT-NO-FAULT STREAM-CUT]" || smallest.Cause != judge.Error {
		t.Errorf("%s, %v", states(report), smallest.Rules)
	}
}

func TestBreakdownOnValidInputBreaksHardened(t *testing.T) {
	t.Parallel()
	overflowing := testport.Of(xor, testport.Wrap(xor, testport.BufferOverflows))
	report := run(t, overflowing, judge.Options{Require: []spec.Level{spec.Hardened}})
	if report.Passed || report.Formats[0].Levels[2].Failed > 0 {
		t.Errorf("passed %v with %+v", report.Passed, report.Formats[0])
	}
	report = run(t, overflowing, judge.Options{Known: parseKnown(t, string(report.KnownFailuresText()))})
	if !report.Passed || report.Formats[0].Levels[2].State != judge.HoldsButKnown {
		t.Errorf("as known failures: passed %v with %s", report.Passed, states(report))
	}
}

func TestAcceptedLenientStreamIsStillCompared(t *testing.T) {
	t.Parallel()
	report := run(t, withDecoder(func(values []byte, err error) ([]byte, error) {
		if err != nil && strings.Contains(err.Error(), "STREAM-TRAILING") {
			return make([]byte, 800), nil
		}
		return values, err
	}), judge.Options{})
	if states(report) != "holds holds fails" {
		t.Error(states(report))
	}
}

func TestPrefixClaim(t *testing.T) {
	t.Parallel()
	for _, format := range []string{xor, "any-floats"} {
		a := withDecoder(func(values []byte, err error) ([]byte, error) {
			if err != nil && strings.Contains(err.Error(), "STREAM-CUT") {
				return nil, nil
			}
			return values, err
		})
		a = testport.Of(format, a.Codecs[xor])
		if report := run(t, a, judge.Options{}); report.Formats[0].Levels[2].State != judge.Fails {
			t.Errorf("%s without the claim: %s", format, states(report))
		}
		expectSound(t, run(t, a, judge.Options{}, "cuts=prefix"))
	}
	prefixes := testport.Of("gorilla-prometheus", testport.Prometheus(testport.CutGivesPrefix))
	expectNamed(t, run(t, prefixes, judge.Options{}), "STREAM-CUT")
	expectSound(t, run(t, prefixes, judge.Options{}, "cuts=prefix"))
	inventing := testport.Of("gorilla-prometheus", testport.Prometheus(testport.ReadsZerosPastEnd))
	expectNamed(t, run(t, inventing, judge.Options{}, "cuts=prefix"), "STREAM-CUT")
}

func TestJobsDoNotChangeResults(t *testing.T) {
	t.Parallel()
	a := testport.Of("gorilla-tsz", testport.TSZ(testport.LeadOverflows))
	if testport.AsJSON(t, run(t, a, judge.Options{})) != testport.AsJSON(t, run(t, a, judge.Options{Jobs: 4})) {
		t.Error("the reports differ")
	}
}

func TestRunGivesUpOnEndlessFailures(t *testing.T) {
	t.Parallel()
	calls := 0
	slow := func(_, _ []byte, _ codec.Params) ([]byte, error) {
		calls++
		time.Sleep(time.Millisecond)
		return nil, errors.New("no")
	}
	report := run(t, testport.Of(xor, adapter.Codec{Encode: slow, Decode: slow}), judge.Options{Patience: time.Nanosecond, Require: []spec.Level{spec.Hardened}})
	if report.Passed || calls > 20 || states(report) != "fails fails not-judged" {
		t.Errorf("passed %v after %d calls with %s", report.Passed, calls, states(report))
	}
}

func TestRunsThatJudgeNothingAreErrors(t *testing.T) {
	t.Parallel()
	sound := testport.Wrap(xor, testport.None)
	for want, test := range map[string]struct {
		format  string
		options conformance.Options
	}{
		"no known format":  {"gorila", conformance.Options{}},
		`matches "typo"`:   {xor, conformance.Options{Cases: []string{"*", "typo"}}},
		"nothing to judge": {"any-floats", conformance.Options{Require: []spec.Level{spec.Canonical}}},
	} {
		_, err := conformance.Judge(t.Context(), conformance.Port{Adapter: new(testport.Of(test.format, sound))}, test.options)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
	other := conformance.Port{Adapter: new(testport.Of(xor, sound)), Formats: []string{"tickpack-price"}}
	if _, err := conformance.Judge(t.Context(), other, conformance.Options{}); err == nil || !strings.Contains(err.Error(), "does not take") {
		t.Errorf("another format: %v", err)
	}
}

func TestRecordingCatchesACodecChangedInBothHalves(t *testing.T) {
	t.Parallel()
	original := asAnyPoints("gorilla-prometheus", testport.LeadOverflows)
	recording, err := judge.Record(t.Context(), testport.Connect(t, adapter.InProcess(original, 0)), judge.Options{})
	if err != nil || len(recording.Cases) == 0 || len(recording.LeftOut) == 0 {
		t.Fatalf("%v: %d cases, %d left out", err, len(recording.Cases), len(recording.LeftOut))
	}
	options := judge.Options{Vectors: recording.Cases}
	expectSound(t, run(t, original, options))

	dropped := *recording.Cases[0]
	dropped.Format = "gorilla-prometheus"
	if report := run(t, original, judge.Options{Vectors: append(recording.Cases[:1:1], &dropped)}); report.Passed {
		t.Error("a recorded format was passed over")
	}

	changed := asAnyPoints("gorilla-prometheus", testport.LengthLessOne)
	expectSound(t, run(t, changed, judge.Options{}))
	report := run(t, changed, options)
	expectNamed(t, report, "ANY-RECORDED-DECODE")
	expectNamed(t, report, "ANY-RECORDED-BYTES")
}

func TestStreamMustHoldAllOfItsInput(t *testing.T) {
	t.Parallel()
	leaky, _ := testport.Leaky()
	expectNamed(t, run(t, testport.Of("any-floats", leaky), judge.Options{}), judge.RuleStateless)

	inputs := someInputs(t)
	expectNamed(t, run(t, testport.Of("any-floats", leaky), judge.Options{Vectors: inputs}), judge.RuleStateless)
	recorded := record(t, testport.Of("any-floats", leaky), inputs)
	expectNamed(t, run(t, testport.Of("any-floats", leaky), judge.Options{Vectors: recorded}), judge.RuleStateless)
}

func TestOwnHeaderIsDamagedToItsExtremes(t *testing.T) {
	t.Parallel()
	// The stream is a block size in 8 bytes, 2 spare ones, and then the values.
	for name, breaksOn := range map[string]func(header []byte) bool{
		"zero":           func(header []byte) bool { return binary.LittleEndian.Uint64(header) == 0 },
		"largest word":   func(header []byte) bool { return binary.LittleEndian.Uint64(header) == math.MaxUint64 },
		"largest varint": func(header []byte) bool { n, _ := binary.Uvarint(header); return n == math.MaxUint64 },
	} {
		trusting := adapter.Codec{
			Encode: func(_, values []byte, _ codec.Params) ([]byte, error) {
				return slices.Concat(binary.LittleEndian.AppendUint64(nil, 1000), []byte{0, 0}, values), nil
			},
			Decode: func(_, stream []byte, _ codec.Params) ([]byte, error) {
				if breaksOn(stream) {
					return stream[len(stream)+1:], nil
				}
				return stream[10:], nil
			},
		}
		report := run(t, testport.Of("any-floats", trusting), judge.Options{Patterns: []string{"any-floats/damage"}})
		if report.Passed || report.Cases[0].Cause != judge.Error {
			t.Errorf("%s: %+v", name, report.Cases[0])
		}
	}
}

func TestRejectionMustLeaveNothingBehind(t *testing.T) {
	t.Parallel()
	for _, format := range []string{xor, "any-floats"} {
		dirty := false
		a := withDecoder(func(values []byte, err error) ([]byte, error) {
			if dirty && len(values) >= 48 && err == nil {
				values[0]++
			}
			dirty = err != nil && strings.Contains(err.Error(), "STREAM-CUT")
			return values, err
		})
		report := run(t, testport.Of(format, a.Codecs[xor]), judge.Options{Require: []spec.Level{spec.Lossless}}, "max-count=300")
		expectNamed(t, report, judge.RuleStateless)
	}
}
