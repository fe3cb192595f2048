package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/spec"
)

func TestLibraryLosesAppendedPointsAndAcceptsCutStreams(t *testing.T) {
	report, err := conformance.Judge(t.Context(), conformance.Port{Adapter: new(prometheus())}, conformance.Options{})
	if err != nil {
		t.Fatal(err)
	}
	threePointsLost := map[string]bool{}
	for _, c := range report.Cases {
		appends := strings.Contains(c.ID, "/append/")
		if c.Level != spec.Hardened && (c.Status == judge.Skip || c.Failed() && !appends) {
			t.Errorf("%s: %s", c.ID, c.Message)
		}
		if appends && c.Cause == judge.WrongData && c.Size == 3*16 {
			threePointsLost[c.Format] = true
		}
	}
	if len(threePointsLost) != 2 {
		t.Errorf("three points show the loss in %v", threePointsLost)
	}
	for _, rule := range []string{"STREAM-CUT", "ANY-CUT"} {
		if !slices.ContainsFunc(report.Findings, func(f judge.Finding) bool { return f.Rule == rule }) {
			t.Errorf("%s is not named", rule)
		}
	}
}
