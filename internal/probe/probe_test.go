package probe

import (
	"bytes"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/profile"
	"github.com/tickproof/tickproof/internal/testport"
)

var everyLimit = flag.Bool("every-limit", false, "let each of the six limits lose data in turn, and not only one")

var sixLimits = []string{
	"floats=no-nan", "max-count=3000", "max-first-gap=16382", "max-step-change=1000000", "order=increasing", "time-max=4102444799",
}

// probeAndRun returns the profile of a port, as it reads back from its file, and the report of a run under it.
func probeAndRun(t *testing.T, a adapter.Adapter, moreClaims ...string) (*profile.Profile, *conformance.Report) {
	t.Helper()
	result, err := Run(t.Context(), testport.Connect(t, adapter.InProcess(a, 0)), nil)
	if err != nil {
		t.Fatal(err)
	}
	var text bytes.Buffer
	if err := result.Profile().Write(&text); err != nil {
		t.Fatal(err)
	}
	found, err := profile.Parse(text.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	report, err := conformance.Judge(t.Context(), conformance.Port{Adapter: &a, Profile: found, Claims: moreClaims}, conformance.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return found, report
}

func TestAPortWithSixLimitsPassesUnderItsProfile(t *testing.T) {
	found, report := probeAndRun(t, testport.Limited(testport.LimitsAt("refuse", sixLimits...)...))
	want := slices.Sorted(slices.Values(append([]string{"outside=refused"}, sixLimits...)))
	if !slices.Equal(found.Claims.List(), want) || found.Format != "any-points" || found.Notes != nil {
		t.Errorf("profile: %+v", found)
	}
	if !report.Passed {
		t.Errorf("findings: %+v", report.Findings)
	}
}

func TestTheOneLimitThatLosesDataIsTheOneFinding(t *testing.T) {
	for i, silent := range sixLimits {
		if !*everyLimit && !strings.HasPrefix(silent, "time-max") {
			continue
		}
		refused := slices.Delete(slices.Clone(sixLimits), i, i+1)
		a := testport.Limited(slices.Concat(testport.LimitsAt("refuse", refused...), testport.LimitsAt("change", silent))...)
		found, report := probeAndRun(t, a)
		key, _, _ := strings.Cut(silent, "=")
		if _, claimed := found.Claims[key]; claimed || len(found.Claims) != 6 {
			t.Errorf("%s: profile: %+v", silent, found)
		}
		if report.Passed || len(report.Findings) != 1 || report.Findings[0].Claim != silent+",unchecked" {
			for _, f := range report.Findings {
				t.Log(f.ID, f.Message, f.Claim, f.Smallest.ID)
			}
			t.Fatalf("%s: %d findings", silent, len(report.Findings))
		}
		if _, report = probeAndRun(t, a, report.Findings[0].Claim); !report.Passed {
			t.Errorf("%s: the claim does not accept the edge", silent)
		}
	}
}
