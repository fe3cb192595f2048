package main

import (
	"slices"
	"testing"

	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/spec"
)

func TestLibraryIsLosslessAndCanonicalButAcceptsCutStreams(t *testing.T) {
	report, err := conformance.Judge(t.Context(), conformance.Port{Adapter: new(prometheus())}, conformance.Options{Require: []spec.Level{spec.Lossless, spec.Canonical}})
	if err != nil {
		t.Fatal(err)
	}
	if !report.Passed || report.Totals.Skipped > 0 {
		t.Errorf("lossless and canonical do not hold: %+v", report.Formats)
	}
	for _, rule := range []string{"STREAM-CUT", "ANY-CUT"} {
		if !slices.ContainsFunc(report.Groups(judge.Fail), func(g judge.Group) bool { return slices.Equal(g.Rules, []string{rule}) }) {
			t.Errorf("%s is not named", rule)
		}
	}
}
