package conformance_test

import (
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/conformance/adapter"
)

// Unlike the judge's own tests, this one takes the longest cases too.
func TestOurCodecsPassEveryCase(t *testing.T) {
	report, err := conformance.Judge(t.Context(), conformance.Port{Adapter: new(adapter.Builtin())}, conformance.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !report.Passed || report.Totals.Skipped > 0 || len(report.Formats) != len(codec.Implemented())+len(codec.Described()) {
		t.Errorf("passed %v with %d formats and %+v", report.Passed, len(report.Formats), report.Totals)
	}
}

func TestPortNeedsExactlyOneWayIn(t *testing.T) {
	for _, p := range []conformance.Port{{}, {Outputs: "results", Adapter: new(adapter.Builtin())}} {
		if _, err := conformance.Judge(t.Context(), p, conformance.Options{}); err == nil || !strings.Contains(err.Error(), "exactly one") {
			t.Errorf("%+v: %v", p, err)
		}
	}
}
