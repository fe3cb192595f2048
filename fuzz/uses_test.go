package fuzz_test

import (
	"strings"
	"testing"

	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/fuzz"
	"github.com/tickproof/tickproof/internal/testport"
)

func TestFaultsOfUseShrinkWithTheirScripts(t *testing.T) {
	for fault, want := range map[string]struct {
		rows, requests int
		script         string
	}{
		"append forgets the last row":                 {2, 2, "reopened at row 1 and"},
		"a read of one row leaves its block unopened": {2, 1, "1,r1, the decoder"},
		"the encoder keeps its last row":              {1, 2, "reused after a call with 1 row"},
	} {
		open := adapter.InProcess(testport.Blocks("any-ints", fault), 0)
		report := fuzzPort(t, open, fuzz.Options{Seed: 1, Cases: 200})
		if len(report.Cases) != 1 {
			t.Fatalf("%s: %s", fault, describe(report))
		}
		found := report.Cases[0]
		rows := len(replay(t, open, found, false)[0].Values) / 8
		if rows != want.rows || len(found.Requests) != want.requests || !strings.Contains(found.Message, want.script) {
			t.Errorf("%s: %s", fault, describe(report))
		}
	}
	twin := adapter.InProcess(testport.Blocks("any-ints", ""), 0)
	if report := fuzzPort(t, twin, fuzz.Options{Seed: 1, Cases: 500}); !report.Passed {
		t.Error(describe(report))
	}
}
