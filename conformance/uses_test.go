package conformance_test

import (
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/testport"
)

func TestUsesServeTheLayoutOfAProfile(t *testing.T) {
	format := must(codec.Lookup("gorilla-prometheus"))
	sound := adapter.BuiltinWithUses().Codecs[format.Name]
	faulty := sound
	faulty.Append = func(stream []byte, count int, values []byte, p codec.Params) ([]byte, error) {
		if count == 2 {
			values = nil
		}
		return sound.Append(stream, count, values, p)
	}
	for passes, c := range map[bool]adapter.Codec{true: sound, false: faulty} {
		port := conformance.Port{
			Adapter: new(testport.Of("any-points", c)),
			Profile: &conformance.Profile{Layout: new(format.Layout.Layout())},
		}
		report := must(conformance.Judge(t.Context(), port, conformance.Options{Cases: []string{"*/append", "*/reads", "*/reuse-*"}}))
		if report.Passed != passes || report.Totals.Skipped > 0 {
			t.Errorf("passed %v with %+v", report.Passed, report.Totals)
		}
		for _, finding := range report.Findings {
			if finding.Rule != "PORT-APPEND" || !strings.Contains(finding.Message, "row 2") {
				t.Errorf("%s: %s", finding.ID, finding.Message)
			}
		}
	}
}
