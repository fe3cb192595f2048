package main

import (
	"slices"
	"testing"

	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/spec"
)

func TestLibraryIsLosslessAndCanonicalButAcceptsCutStreams(t *testing.T) {
	report, err := judge.Run(t.Context(), adapter.InProcess(prometheus(), 0), judge.Options{Require: []spec.Level{spec.Lossless, spec.Canonical}})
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
