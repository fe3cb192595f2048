package judge_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/spec"
)

var run = testport.Judge

// states gives the first format's levels, such as "holds fails holds".
func states(report *judge.Report) string {
	var words []string
	for _, v := range report.Formats[0].Levels {
		words = append(words, string(v.State))
	}
	return strings.Join(words, " ")
}

func expectSound(t *testing.T, report *judge.Report) {
	t.Helper()
	if report.Passed {
		return
	}
	t.Errorf("the run fails: %s %v", states(report), report.Problems)
	t.Log(listFindings(report.Findings))
}

// expectNamed checks that the rule is the one finding of its level.
func expectNamed(t *testing.T, report *judge.Report, rules ...string) {
	t.Helper()
	rule, ok := spec.FindRule(rules[0])
	if !ok || report.Passed {
		t.Fatalf("rule known: %v, run passed: %v", ok, report.Passed)
	}
	findings := slices.DeleteFunc(slices.Clone(report.Findings), func(f judge.Finding) bool { return f.Level != rule.Level })
	if len(findings) != 1 || !slices.Contains(rules, findings[0].Rule) {
		t.Errorf("want %v, got:\n%s", rules, listFindings(findings))
	}
}

func TestSoundPortsUnlikeOursPass(t *testing.T) {
	t.Parallel()
	for name, a := range map[string]adapter.Adapter{
		"tsz":        testport.Of("gorilla-tsz", testport.TSZ(testport.None)),
		"prometheus": testport.Of("gorilla-prometheus", testport.Prometheus(testport.None)),
		"lenient":    testport.Contrarian(false),
	} {
		t.Run(name, func(t *testing.T) { expectSound(t, run(t, a, judge.Options{})) })
	}
}

func TestOwnChoicesBreakOnlyCanonicalRules(t *testing.T) {
	t.Parallel()
	report := run(t, testport.Contrarian(true), judge.Options{Require: []spec.Level{spec.Lossless, spec.Hardened}}, "max-count=3000")
	expectSound(t, report)
	for _, format := range report.Formats {
		if format.Levels[1].State != judge.Fails || format.Layout != nil {
			t.Errorf("%s: canonical %s, layout %v", format.Format, format.Levels[1].State, format.Layout)
		}
	}
	for _, f := range report.Findings {
		if rule, _ := spec.FindRule(f.Rule); rule.Level != spec.Canonical {
			t.Errorf("%s blames %s: %s", f.Smallest.ID, f.Rule, f.Message)
		}
	}
}

var gorillaFaults = []struct {
	fault  testport.Fault
	format string
	rules  []string
	// asAny is the rule that names it where the bytes are unknown, if it loses data there.
	asAny []string
}{
	{testport.LeadOverflows, "gorilla-tsz", []string{"XOR-LEAD-CLAMP"}, []string{"ANY-NEAR-FLOATS"}},
	{testport.LeadOverflows, "gorilla-prometheus", []string{"XOR-LEAD-CLAMP"}, []string{"ANY-NEAR-FLOATS"}},
	{testport.Length64ReadAs0, "gorilla-tsz", []string{"XOR-LENGTH-64"}, []string{"ANY-FAR-FLOATS"}},
	{testport.Length64Aligned, "gorilla-tsz", []string{"XOR-LENGTH-64"}, []string{"ANY-FAR-FLOATS"}},
	{testport.Length64Aligned, "gorilla-prometheus", []string{"XOR-LENGTH-64"}, []string{"ANY-FAR-FLOATS"}},
	{testport.BucketTooWide, "gorilla-tsz", []string{"DOD-BUCKET-12"}, []string{"ANY-STEP"}},
	{testport.BucketTooWide, "gorilla-prometheus", []string{"PROM-BUCKET-20"}, []string{"ANY-STEP"}},
	{testport.BucketSign, "gorilla-tsz", []string{"DOD-POSITIVE-EDGE"}, []string{"ANY-STEP"}},
	{testport.FirstDeltaWraps, "gorilla-tsz", []string{"GORILLA-FIRST-DELTA-RANGE"}, []string{"ANY-FIRST-TIME"}},
	{testport.DodCutTo32, "gorilla-prometheus", []string{"DOD-BEYOND-32"}, []string{"ANY-WIDE-STEP"}},
	{testport.TimeZeroIsUnset, "gorilla-tsz", []string{"TIME-ZERO"}, []string{"ANY-EXTREME-INT"}},
	{testport.FirstDeltaIsEnd, "gorilla-tsz", []string{"GORILLA-FIRST-DELTA-MAX"}, []string{"ANY-FIRST-TIME"}},
	{testport.CountWraps, "gorilla-prometheus", []string{"PROM-COUNT-RANGE"}, []string{"ANY-LONG"}},
	{testport.TrustsWindow, "gorilla-prometheus", []string{"XOR-WINDOW-RANGE"}, nil},
	{testport.ReadsZerosPastEnd, "gorilla-prometheus", []string{"STREAM-CUT"}, []string{"ANY-CUT"}},
	{testport.NeverReusesWindow, "gorilla-tsz", []string{"XOR-WINDOW-REUSE"}, nil},
}

func gorillaPort(format string, fault testport.Fault) adapter.Codec {
	if format == "gorilla-tsz" {
		return testport.TSZ(fault)
	}
	return testport.Prometheus(fault)
}

func TestPublishedFaultsAreNamed(t *testing.T) {
	t.Parallel()
	for _, test := range gorillaFaults {
		t.Run(test.format+"/"+string(test.fault), func(t *testing.T) {
			t.Parallel()
			report := run(t, testport.Of(test.format, gorillaPort(test.format, test.fault)), judge.Options{})
			expectNamed(t, report, test.rules...)
			if report.Formats[0].Layout != nil {
				t.Error("a fault is taken for a layout")
			}
		})
	}
}

func asAnyPoints(format string, fault testport.Fault) adapter.Adapter {
	a := testport.Of("any-points", gorillaPort(format, fault))
	switch {
	case format == "gorilla-tsz":
		a.Claims = map[string]string{"time-min": "0", "time-max": "4294967295"}
		if fault != testport.FirstDeltaWraps {
			a.Claims["max-first-gap"] = "16383"
		}
	case fault != testport.CountWraps:
		a.Claims = map[string]string{"max-count": "65535"}
	}
	return a
}

func TestPublishedFaultsAreCaughtWithoutKnowingTheBytes(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"gorilla-tsz", "gorilla-prometheus"} {
		expectSound(t, run(t, asAnyPoints(format, testport.None), judge.Options{}))
	}
	for _, test := range gorillaFaults {
		if test.asAny != nil {
			t.Run(test.format+"/"+string(test.fault), func(t *testing.T) {
				t.Parallel()
				expectNamed(t, run(t, asAnyPoints(test.format, test.fault), judge.Options{}), test.asAny...)
			})
		}
	}
}

func TestFaultsOfEveryFormatAreNamed(t *testing.T) {
	t.Parallel()
	for _, format := range codec.Implemented() {
		hasFloats := slices.ContainsFunc(format.Schema.Columns(), func(c codec.Column) bool { return c.IsFloat() })
		for fault, rules := range map[testport.Fault][]string{
			testport.NaNEndsSeries:    {"FLOAT-NAN", "ANY-NAN"},
			testport.NegativeZeroLost: {"FLOAT-NEGATIVE-ZERO", "ANY-NEGATIVE-ZERO"},
			testport.EmptyInventsRow:  {"SERIES-EMPTY", "ANY-EMPTY"},
			testport.SingleRowLost:    {"SERIES-SINGLE", "ANY-SINGLE"},
			testport.BufferOverflows:  {"SERIES-LONG", "ANY-LONG"},
		} {
			if !hasFloats && strings.HasPrefix(rules[0], "FLOAT") {
				continue
			}
			t.Run(format.Name+"/"+string(fault), func(t *testing.T) {
				t.Parallel()
				c := testport.Wrap(format.Name, fault)
				// Only a full buffer takes long inputs to show.
				short := []string{"max-count=300"}
				if fault == testport.BufferOverflows {
					short = nil
				}
				report := run(t, testport.Of(format.Name, c), judge.Options{}, short...)
				document, _ := spec.Find(format.Name)
				if slices.ContainsFunc(document.Rules, func(r spec.Rule) bool { return r.ID == rules[0] }) {
					expectNamed(t, report, rules[0])
				} else if report.Formats[0].Levels[0].State != judge.Fails {
					t.Errorf("not caught: %s", states(report))
				}
				// Shrinking a full buffer takes thousands of long calls, which a slow codec makes too costly for every run.
				costly := fault == testport.BufferOverflows && format.SlowToCode && !*allPlanted
				if slices.Contains([]string{"gorilla-xor", "tickpack-time", "tkz"}, format.Name) && !costly {
					expectNamed(t, run(t, testport.Of("any-"+format.Schema.String(), c), judge.Options{Require: []spec.Level{spec.Lossless}}, short...), rules[1])
				}
			})
		}
	}
}

func TestOwnLayoutIsToldFromBrokenRules(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		as    string
		codec adapter.Codec
		fits  string
		field string
	}{
		{"gorilla", testport.TSZ(testport.None), "gorilla-tsz", "start"},
		{"gorilla-tsz", testport.Prometheus(testport.None), "gorilla-prometheus", "start"},
		{"gorilla-prometheus", testport.Prometheus(testport.LengthLessOne), "any-points", "length"},
		{"gorilla-tsz", testport.TSZ(testport.LengthLessOne), "any-points", "length"},
	} {
		report := run(t, testport.Of(test.as, test.codec), judge.Options{}, "max-count=3000")
		layout := report.Formats[0].Layout
		if layout == nil || report.Passed {
			t.Errorf("as %s, for %s: %+v", test.as, test.fits, report.Formats[0])
		} else if field := layout.Example.Evidence.Difference.Field; layout.Fits != test.fits || field != test.field {
			t.Errorf("as %s: fits %s, differs at %s", test.as, layout.Fits, field)
		}
	}
}

func TestRunCounterOverflowIsCaught(t *testing.T) {
	t.Parallel()
	// A run is a value and its length, of which the encoder keeps some bits.
	runs := func(bits int) adapter.Adapter {
		return testport.Of("any-ints", adapter.Codec{
			Encode: func(stream, values []byte, _ codec.Params) ([]byte, error) {
				for len(values) > 0 {
					rows := 1
					for 8*rows < len(values) && bytes.Equal(values[:8], values[8*rows:][:8]) {
						rows++
					}
					stream, values = binary.LittleEndian.AppendUint32(append(stream, values[:8]...), uint32((rows-1)%(1<<bits))), values[8*rows:]
				}
				return stream, nil
			},
			Decode: func(values, stream []byte, _ codec.Params) ([]byte, error) {
				for ; len(stream) >= 12; stream = stream[12:] {
					values = append(values, bytes.Repeat(stream[:8], 1+int(binary.LittleEndian.Uint32(stream[8:])))...)
				}
				return values, nil
			},
		})
	}
	for bits, sound := range map[int]bool{8: false, 16: false, 30: true} {
		options := judge.Options{Require: []spec.Level{spec.Lossless}, Patterns: []string{"*/roundtrip"}}
		if report := run(t, runs(bits), options); report.Passed != sound {
			t.Errorf("a counter of %d bits: %s", bits, states(report))
		}
	}
}
