package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/words"
)

const servePort = "serve-a-port-that-stops-at-nan"

// TestMain lets the test binary stand in for a faulty adapter.
func TestMain(m *testing.M) {
	if !slices.Contains(os.Args, servePort) {
		os.Exit(m.Run())
	}
	c := adapter.Builtin().Codecs["gorilla-xor"]
	decode := c.Decode
	c.Decode = func(buf, stream []byte, p codec.Params) ([]byte, error) {
		values, err := decode(buf, stream, p)
		if at := slices.IndexFunc(words.Rows[float64](values), math.IsNaN); at >= 0 {
			values = values[:8*at]
		}
		return values, err
	}
	if adapter.Serve(os.Stdin, os.Stdout, adapter.Adapter{Name: "faulty", Codecs: map[string]adapter.Codec{"gorilla-xor": c}}) != nil {
		os.Exit(1)
	}
}

// onFaultyPort runs a command line with that adapter at its end.
func onFaultyPort(t *testing.T, args ...string) outcome {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a program")
	}
	return tickproof(t, append(args, "--", os.Args[0], servePort)...)
}

// rerun runs the first command that a report offers.
func (o outcome) rerun(t *testing.T) outcome {
	t.Helper()
	line := regexp.MustCompile(`rerun: (.*)`).FindStringSubmatch(o.stdout)
	if line == nil {
		t.Fatalf("no command in:\n%s", o.stdout)
	}
	args, err := safetext.Split(line[1])
	if err != nil {
		t.Fatal(err)
	}
	return tickproof(t, args[1:]...)
}

func TestRunNamesTheRuleAndRerunsItsCase(t *testing.T) {
	o := onFaultyPort(t, "run").expect(t, 1, "gorilla-xor breaks FLOAT-NAN (lossless)", "> bit 8     first value", "FAIL: ")
	o.rerun(t).expect(t, 1, "FAIL: 0 passed, 1 failed")
	onFaultyPort(t, "run", "--require", "Canonical").expect(t, 0, "Not required: gorilla-xor/lossless/FLOAT-NAN", "PASS: ")
}

func TestJSONReportHasTheContractsFields(t *testing.T) {
	var report struct{ Cases []map[string]any }
	if err := json.Unmarshal([]byte(onFaultyPort(t, "run", "--jobs", "2", "--json", "-").expect(t, 1).stdout), &report); err != nil {
		t.Fatal(err)
	}
	statuses := map[any]int{}
	for _, c := range report.Cases {
		statuses[c["status"]]++
		if c["id"] == nil || c["format"] != "gorilla-xor" || c["level"] == nil || c["rules"] == nil || (c["message"] == nil) != (c["status"] == "pass") {
			t.Fatalf("%v", c)
		}
	}
	if statuses["pass"] == 0 || statuses["fail"] == 0 {
		t.Error(statuses)
	}
}

func TestRunGatesOnKnownFailures(t *testing.T) {
	known := filepath.Join(t.TempDir(), "known.txt")
	onFaultyPort(t, "run", "--write-known-failures", known).expect(t, 1)
	onFaultyPort(t, "run", "--known-failures", known).expect(t, 0, "known failures")
	tickproof(t, "run", "--format", "gorilla-xor", "--known-failures", known).expect(t, 1, "FLOAT-NAN is gone")
}

func TestFuzzSavesAVectorThatReplays(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "findings")
	o := onFaultyPort(t, "fuzz", "--seed", "3", "--cases", "500", "--save", dir).expect(t, 1, "breaks FLOAT-NAN", "--seed 3 --cases 500")
	o.rerun(t).expect(t, 1, "FLOAT-NAN")
	onFaultyPort(t, "fuzz", "--seed", "4", "--cases", "500", "--save", dir).expect(t, 1)
	onFaultyPort(t, "run", "--vectors", dir).expect(t, 1, "FLOAT-NAN")
	tickproof(t, "run", "--vectors", dir).expect(t, 0)
}

func TestWhatCannotRun(t *testing.T) {
	for message, args := range map[string]string{
		"no adapter follows":  "run --",
		"put -- before":       "run ./adapter",
		"cannot start":        "run -- ./no-such-adapter",
		"unknown format":      "run --format gorila",
		"unknown level":       "run --require loseless",
		"need --format":       "run --encode-cmd cat --decode-cmd cat",
		"no case of":          "run --format gorilla --case typo",
		"cannot be fuzzed":    "fuzz --outputs somewhere",
		"must be above 0":     "fuzz --time 0s",
		"two reports cannot ": "run --json - --junit -",
	} {
		tickproof(t, strings.Fields(args)...).expect(t, 2, message)
	}
}
