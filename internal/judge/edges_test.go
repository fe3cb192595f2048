package judge_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/profile"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// someFamilies have cases on both sides of the limits in these tests.
var someFamilies = vectors.Patterns{"*/steps/*", "*/first-time/*", "*/odd-times/*", "*/special*", "*/damage/*"}

func findingsOf(report *judge.Report) (lines []string) {
	for _, f := range report.Findings {
		lines = append(lines, f.Rule+" "+f.Claim)
	}
	return lines
}

func TestAnEdgeIsOneFindingAndHidesNoOtherFault(t *testing.T) {
	negativeZero := testport.Limit{Does: "change", Past: func(_ int64, points []testport.Point) bool {
		return slices.ContainsFunc(points, func(p testport.Point) bool { return p.Value == 0 && 1/p.Value < 0 })
	}}
	// The corpus's ordinary times all lie past this edge.
	port := testport.Limited(append(testport.LimitsAt("change", "time-max=1048575"), negativeZero)...)
	report := testport.Judge(t, port, judge.Options{Patterns: someFamilies})
	if got := findingsOf(report); !slices.Equal(got, []string{"ANY-EXTREME-INT time-max=1048575", "ANY-NEGATIVE-ZERO "}) {
		t.Fatalf("findings: %q", got)
	}
	if f := report.Findings[0]; f.Message != "times from 2^20 come back wrong, with no error" || f.Smallest.Size != 16 {
		t.Errorf("%q on %d bytes", f.Message, f.Smallest.Size)
	}
}

func TestBothSidesOfAnOverflowAreOneFinding(t *testing.T) {
	t.Parallel()
	port := planted{sizes, ints, testport.ZigzagShiftsSign, ""}.adapter()
	options := judge.Options{}
	want := []string{"ANY-EXTREME-INT time-max=4611686018427387903 time-min=-4611686018427387904"}
	report := testport.Judge(t, port, options)
	if got := findingsOf(report); !slices.Equal(got, want) {
		t.Fatalf("findings: %q", got)
	}
	if !testport.Judge(t, port, options, strings.Fields(report.Findings[0].Claim)...).Passed {
		t.Error("the port fails under the finding's claims")
	}
}

func TestAFaultThatAlsoShowsInsideItsEdgeIsOneFindingWithoutAClaim(t *testing.T) {
	t.Parallel()
	report := testport.Judge(t, planted{sizes, ints, testport.OffsetCutTo32, ""}.adapter(), judge.Options{})
	if got := findingsOf(report); !slices.Equal(got, []string{"ANY-WIDE-STEP "}) {
		t.Errorf("findings: %q", got)
	}
}

func TestAnEdgeOfALayoutGetsItsClaim(t *testing.T) {
	format, _ := codec.Lookup(tsz)
	catalog := suites.WithProfile(suites.Builtin(), &profile.Profile{Format: points, Layout: new(format.Layout.Layout())})
	port := adapter.InProcess(asAnyPoints(tsz, testport.FirstDeltaWraps), 0)
	judgeUnder := func(claims ...string) *judge.Report {
		options := judge.Options{Patterns: vectors.Patterns{"*/refuse/*"}}
		report, err := judge.Run(t.Context(), testport.ConnectBy(t, port, catalog, claims...), options)
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	if got := findingsOf(judgeUnder()); !slices.Equal(got, []string{"GORILLA-FIRST-DELTA-RANGE max-first-gap=16383"}) {
		t.Errorf("findings: %q", got)
	}
	if got := findingsOf(judgeUnder("max-first-gap=16383")); got != nil {
		t.Errorf("findings under that claim: %q", got)
	}
}

func TestOutsideMustBeRefusedOrKept(t *testing.T) {
	for _, test := range []struct {
		does, claims string
		want         []string
	}{
		{"refuse", "max-count=1000 outside=refused", nil},
		{"refuse", "max-count=900 outside=refused", nil},
		{"refuse", "max-count=1001 outside=refused", []string{"ANY-LONG max-count=1000"}},
		{"change", "max-count=1000", nil},
		{"change", "max-count=1000 outside=refused", []string{"ANY-LONG max-count=1000,unchecked"}},
		{"crash", "max-count=1000 outside=refused", []string{"ANY-LONG max-count=1000,unchecked"}},
		{"change", "max-count=1000,unchecked outside=refused", nil},
	} {
		port := testport.Limited(testport.LimitsAt(test.does, "max-count=1000")...)
		options := judge.Options{Patterns: vectors.Patterns{"*/claims/*"}, Require: []spec.Level{spec.Lossless}}
		report := testport.Judge(t, port, options, strings.Fields(test.claims)...)
		if got := findingsOf(report); !slices.Equal(got, test.want) || report.Passed != (got == nil) {
			t.Errorf("a port that does %s, with %s: %q", test.does, test.claims, got)
		}
	}
}

func TestOutsideAppliesToKnownFormats(t *testing.T) {
	format, _ := codec.Lookup("gorilla-xor")
	for _, keepsAll := range []bool{true, false} {
		a := adapter.Of(format)
		sound := a.Codecs[format.Name]
		a.Codecs[format.Name] = adapter.Codec{Encode: sound.Encode, Decode: func(buf, stream []byte, p codec.Params) ([]byte, error) {
			values, err := sound.Decode(buf, stream, p)
			if !keepsAll {
				values = values[:min(len(values), 8*5)]
			}
			return values, err
		}}
		options := judge.Options{Patterns: vectors.Patterns{"*/outside/lengths/*"}, Require: []spec.Level{spec.Lossless}}
		report := testport.Judge(t, a, options, "max-count=5", "outside=refused")
		if got := findingsOf(report); report.Passed != keepsAll || !keepsAll && !slices.Equal(got, []string{"PORT-OUTSIDE-REFUSED "}) {
			t.Errorf("passed: %v, findings: %q", report.Passed, got)
		}
	}
}

func TestANarrowerClaimAddsNoFailuresOfAnotherKind(t *testing.T) {
	// Steps that were clamped to the claim would all fall on this one bad gap.
	const widest = 1073741884
	oneBadGap := testport.Limit{Does: "change", Past: func(_ int64, points []testport.Point) bool {
		for row := 1; row < len(points); row++ {
			if points[row].Time-points[row-1].Time == widest {
				return true
			}
		}
		return false
	}}
	options := judge.Options{Patterns: append(someFamilies, "*/claims/*")}
	report := testport.Judge(t, testport.Limited(oneBadGap), options, "max-gap=1073741884")
	for _, c := range report.Cases {
		if c.Failed() && !strings.Contains(c.ID, "/claims/") {
			t.Errorf("%s fails: %s", c.ID, c.Message)
		}
	}
	if len(report.Findings) != 1 || report.Findings[0].Rule == "ANY-WIDE-STEP" {
		t.Errorf("findings: %q", findingsOf(report))
	}
}
