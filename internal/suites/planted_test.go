package suites_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/vectors"
)

var everyFormat = flag.Bool("every-format", false, "plant each fault in every any- format that it can occur in")

const tradeColumns = "columns=at:time,price:f64,yield:f32,size:u32?,side:i8"

// The formats that a fault can occur in. The first is the quickest to judge.
var (
	withInts   = []string{"any-ints", "any-points", "any-quotes", "any-table"}
	withFloats = []string{"any-floats", "any-points", "any-quotes", "any-table"}
	onlyTables = []string{"any-table"}
)

// plantedFaults are kinds of fault from public reports on numeric codecs, each with the family of cases that
// is there to catch it. Those of Gorilla's bit fields are in the tests of package judge.
var plantedFaults = []struct {
	fault, family string
	formats       []string
	claim         string
}{
	{"a run of 1000 is recognised early", "equal-steps", withInts, ""},
	{"a run of -1 is recognised early", "equal-steps", withInts, ""},
	{"a falling run loses its sign", "falling", withInts, ""},
	{"a wide step becomes the end marker", "steps", withInts, ""},
	{"a shift by 64 does nothing", "bit-widths", withInts, ""},
	{"one width is wrong in full blocks", "bit-widths", withInts, ""},
	{"one width is wrong in a partial block", "bit-widths", withInts, ""},
	{"a few outliers lose their top bit", "bit-widths", withInts[:1], ""},
	{"decimals are compared as numbers", "special-floats", withFloats, ""},
	{"a sum stands in for a test of each value", "magnitudes", withFloats, "floats=no-nan"},
	{"a large value takes its neighbours' precision", "magnitudes", withFloats, ""},
	{"the table of windows is too small", "long-floats", withFloats, ""},
	{"a few bytes claim endless values", "damage", withInts, ""},
	{"a zeroed stream divides by zero", "damage", withInts, ""},
	{"a cut stream reads as zeros", "damage", withFloats, ""},
	{"the count of values includes nulls", "nulls", onlyTables, ""},
	{"a whole word of nulls is skipped", "nulls", onlyTables, ""},
	{"zero stands for null", "nulls", onlyTables, ""},
	{"a 32-bit float passes through 64 bits", "special-floats", onlyTables, ""},
	{"a 32-bit XOR of full length is lost", "windows", onlyTables, ""},
	{"a step is clamped to its narrow type", "ends", onlyTables, ""},
	{"unsigned numbers are compared as signed", "ends", onlyTables, ""},
}

func TestFaultsOfColumnarCodecsAreCaught(t *testing.T) {
	catalog, err := suites.WithColumns(suites.Builtin(), []string{tradeColumns})
	if err != nil {
		t.Fatal(err)
	}
	run := func(t *testing.T, name, fault, claim string, patterns ...string) *judge.Report {
		format, _ := catalog.Format(name)
		port := adapter.InProcess(testport.Of(name, toyCodec(format.Schema, fault)), 0)
		target := testport.ConnectBy(t, port, catalog, strings.Fields(claim)...)
		report, err := judge.Run(t.Context(), target, judge.Options{Patterns: patterns, FailFast: true})
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	sound := map[string]vectors.Patterns{}
	for _, planted := range plantedFaults {
		for i, name := range planted.formats {
			if i > 0 && !*everyFormat {
				break
			}
			pattern := name + "/*/" + planted.family + "/*"
			if !slices.Contains(sound[name], pattern) {
				sound[name] = append(sound[name], pattern)
			}
			t.Run(name+"/"+planted.fault, func(t *testing.T) {
				if report := run(t, name, planted.fault, planted.claim, pattern); report.Totals.Failed == 0 {
					t.Errorf("the fault passes %d cases", report.Totals.Passed)
				}
			})
		}
	}
	for name, patterns := range sound {
		if *everyFormat {
			patterns = nil
		}
		t.Run(name+"/sound", func(t *testing.T) {
			report := run(t, name, "", "", patterns...)
			if i := slices.IndexFunc(report.Cases, func(r judge.Result) bool { return r.Status == judge.Fail }); i >= 0 {
				t.Errorf("%s: %s", report.Cases[i].ID, report.Cases[i].Message)
			} else if !report.Passed {
				t.Errorf("%+v %v", report.Totals, report.Problems)
			}
		})
	}
}

func TestTableNeedsItsColumns(t *testing.T) {
	port := adapter.InProcess(testport.Of("any-table", toyCodec(codec.IntSchema, "")), 0)
	_, err := judge.Connect(t.Context(), port, suites.Builtin(), nil, nil)
	if err == nil || !strings.Contains(err.Error(), "no claim gives its columns") {
		t.Error(err)
	}
	target := testport.ConnectBy(t, port, suites.Builtin(), "Columns=Qty:I16?")
	if got := target.Suites[0].Format.Schema.ColumnList(); got != "Qty:i16?" {
		t.Errorf("the columns are %s", got)
	}
}
