package judge_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	port "github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/spec"
)

var allPlanted = flag.Bool("planted", false, "try every planted fault and pair of faults, not only a few")

// planted is a port of a format with one fault or two. It is judged as the format, or else as an any- format.
type planted struct {
	format, as string
	fault      port.Fault
	// rules has, for each fault, the rule that it breaks.
	rules string
}

const (
	tsz, prometheus         = "gorilla-tsz", "gorilla-prometheus"
	times, prices, sizes    = "tickpack-time", "tickpack-price", "tickpack-size"
	points, floats, ints    = "any-points", "any-floats", "any-ints"
	csv, text               = "tickpack-csv", "any-csv"
	archive, quotes, asSelf = "tkz", "any-quotes", ""
)

// The faults of published Gorilla ports, and those that [port.Wrap] plants, are in faults_test.go.
var singleFaults = []planted{
	{tsz, asSelf, port.RepeatDropsWindow, "XOR-WINDOW-KEPT"},
	{tsz, asSelf, port.FitIgnoresTrail, "XOR-WINDOW-FIT"},
	{tsz, asSelf, port.SecondBucketNarrow, "DOD-BUCKET-9"},
	{tsz, asSelf, port.NegativeDodUnsigned, "DOD-NEGATIVE"},
	{tsz, asSelf, port.FirstDeltaSigned, "GORILLA-FIRST-DELTA-UNSIGNED"},
	{tsz, asSelf, port.LeadCappedAt15, "XOR-WINDOW-TIGHT"},
	{tsz, asSelf, port.SkipsFirstBucket, "DOD-SMALLEST-BUCKET"},
	{tsz, asSelf, port.StartOnTheHour, "GORILLA-START-DEFAULT"},
	{prometheus, asSelf, port.NegativeDodUnsigned, "DOD-NEGATIVE"},
	{prometheus, asSelf, port.BucketSign, "DOD-POSITIVE-EDGE"},
	{tsz, points, port.NegativeDodUnsigned, "ANY-STEP"},
	{tsz, points, port.FirstDeltaSigned, "ANY-FIRST-TIME"},
	{tsz, points, port.FitIgnoresTrail, "ANY-ROUND-TRIP"},
	{tsz, points, port.RepeatDropsWindow, "ANY-ROUND-TRIP"},

	{sizes, asSelf, port.ZigzagShiftsSign, "ZIGZAG-WIDE"},
	{sizes, asSelf, port.ZigzagOffByOne, "ZIGZAG-NEGATIVE"},
	{sizes, asSelf, port.OffsetCutTo32, "SIZE-BEYOND-32"},
	{sizes, asSelf, port.VarintNineBytes, "VARINT-TEN-BYTES"},
	{sizes, asSelf, port.RejectsLongSpelling, "VARINT-LONG-SPELLING"},
	{sizes, asSelf, port.TenthByteUnchecked, "VARINT-OVERFLOW"},
	{sizes, asSelf, port.IgnoresTrailing, "SIZE-TRAILING"},
	{sizes, asSelf, port.MinimumUnsigned, "SIZE-MINIMUM-LEAST"},
	{sizes, asSelf, port.DefaultBlock512, "BLOCK-SIZE-DEFAULT"},
	{sizes, asSelf, port.IndexesPastEnd, "STREAM-CUT"},
	{sizes, ints, port.ZigzagShiftsSign, "ANY-EXTREME-INT"},
	{sizes, ints, port.ZigzagOffByOne, "ANY-EXTREME-INT"},
	{sizes, ints, port.OffsetCutTo32, "ANY-WIDE-STEP"},
	{sizes, ints, port.IndexesPastEnd, "ANY-CUT"},

	{xor, asSelf, port.NaNMadeQuiet, "FLOAT-NAN"},
	{xor, asSelf, port.DenormalsFlushed, "FLOAT-EXTREME"},
	{xor, asSelf, port.RowsPast255Lost, "SERIES-LONG"},
	{prices, asSelf, port.NaNRefused, "FLOAT-NAN"},
	{prices, asSelf, port.InfinityClamped, "FLOAT-EXTREME"},
	{times, asSelf, port.TimesMadeToRise, "TIME-BACKWARDS"},
	{times, asSelf, port.StepCutTo32, "TIME-WIDE-DELTA"},
	{times, asSelf, port.NegativeRefused, "TIME-NEGATIVE"},
	{csv, asSelf, port.LineEndsMadeCRLF, "CSV-END-LF"},
	{csv, asSelf, port.ZerosTrimmed, "CSV-VALUE-SPELLING"},
	{xor, floats, port.NaNMadeQuiet, "ANY-NAN"},
	{xor, floats, port.NaNRefused, "ANY-NAN"},
	{xor, floats, port.DenormalsFlushed, "ANY-EXTREME-FLOAT"},
	{xor, floats, port.InfinityClamped, "ANY-EXTREME-FLOAT"},
	{xor, floats, port.FloatsNarrowed, "ANY-ROUND-TRIP"},
	{xor, floats, port.RowsPast255Lost, "ANY-LONG"},
	{prometheus, points, port.TimesMadeToRise, "ANY-ORDER"},
	{times, ints, port.StepCutTo32, "ANY-WIDE-STEP"},
	{times, ints, port.StepOf128Lost, "ANY-STEP"},
	{times, ints, port.NegativeRefused, "ANY-EXTREME-INT"},
	{csv, text, port.LineEndsMadeCRLF, "ANY-TEXT-LINES"},
	{csv, text, port.ZerosTrimmed, "ANY-TEXT-FIELDS"},
	{archive, quotes, port.NaNMadeQuiet, "ANY-NAN"},

	{xor, asSelf, port.NaNEndsSeries, "FLOAT-NAN"},
	{prices, asSelf, port.NegativeZeroLost, "FLOAT-NEGATIVE-ZERO"},
	{times, asSelf, port.EmptyInventsRow, "SERIES-EMPTY"},
	{sizes, asSelf, port.SingleRowLost, "SERIES-SINGLE"},
	{prices, asSelf, port.BufferOverflows, "SERIES-LONG"},
	{xor, floats, port.NaNEndsSeries, "ANY-NAN"},
	{xor, floats, port.NegativeZeroLost, "ANY-NEGATIVE-ZERO"},
	{times, ints, port.EmptyInventsRow, "ANY-EMPTY"},
	{times, ints, port.SingleRowLost, "ANY-SINGLE"},
	{xor, floats, port.BufferOverflows, "ANY-LONG"},
}

var pairsOfFaults = []planted{
	{tsz, asSelf, port.LeadOverflows.And(port.BucketTooWide), "XOR-LEAD-CLAMP DOD-BUCKET-12"},
	{tsz, points, port.LeadOverflows.And(port.BucketTooWide), "ANY-NEAR-FLOATS ANY-STEP"},
	{tsz, asSelf, port.Length64ReadAs0.And(port.NegativeDodUnsigned), "XOR-LENGTH-64 DOD-NEGATIVE"},
	{tsz, asSelf, port.Length64Aligned.And(port.BucketSign), "XOR-LENGTH-64 DOD-POSITIVE-EDGE"},
	{tsz, asSelf, port.TimeZeroIsUnset.And(port.LeadOverflows), "TIME-ZERO XOR-LEAD-CLAMP"},
	{tsz, points, port.TimeZeroIsUnset.And(port.Length64ReadAs0), "ANY-EXTREME-INT ANY-FAR-FLOATS"},
	{tsz, asSelf, port.RepeatDropsWindow.And(port.FirstDeltaSigned), "XOR-WINDOW-KEPT GORILLA-FIRST-DELTA-UNSIGNED"},
	{tsz, asSelf, port.NeverReusesWindow.And(port.SkipsFirstBucket), "XOR-WINDOW-REUSE DOD-SMALLEST-BUCKET"},
	{prometheus, asSelf, port.TrustsWindow.And(port.ReadsZerosPastEnd), "XOR-WINDOW-RANGE STREAM-CUT"},
	{prometheus, points, port.DodCutTo32.And(port.LeadOverflows), "ANY-WIDE-STEP ANY-NEAR-FLOATS"},
	{sizes, asSelf, port.ZigzagShiftsSign.And(port.RejectsLongSpelling), "ZIGZAG-WIDE VARINT-LONG-SPELLING"},
	{sizes, asSelf, port.TenthByteUnchecked.And(port.IgnoresTrailing), "VARINT-OVERFLOW SIZE-TRAILING"},
	{xor, floats, port.NaNRefused.And(port.DenormalsFlushed), "ANY-NAN ANY-EXTREME-FLOAT"},
	{xor, floats, port.NegativeZeroLost.And(port.RowsPast255Lost), "ANY-NEGATIVE-ZERO ANY-LONG"},
	{xor, asSelf, port.NaNEndsSeries.And(port.SingleRowLost), "FLOAT-NAN SERIES-SINGLE"},
	{times, ints, port.StepOf128Lost.And(port.NegativeRefused), "ANY-STEP ANY-EXTREME-INT"},
}

func (p planted) String() string {
	return strings.Join(strings.Fields(fmt.Sprint(p.format, " ", p.as, " ", p.fault)), "/")
}

func (p planted) adapter() adapter.Adapter {
	switch {
	case (p.format == tsz || p.format == prometheus) && p.as != asSelf:
		a := asAnyPoints(p.format, p.fault)
		a.Codecs[points] = port.Distort(points, a.Codecs[points], p.fault)
		return a
	case p.format == tsz || p.format == prometheus:
		return port.Of(p.format, gorillaPort(p.format, p.fault))
	}
	c := port.Distort(p.format, port.Wrap(p.format, p.fault), p.fault)
	if p.format == sizes && p.fault != port.SingleRowLost {
		c = port.Sizes(p.fault)
	}
	a := port.Of(p.format, c)
	if p.as != asSelf {
		a = port.Of(p.as, c)
	}
	a.StrictPanics = true
	return a
}

// isExact reports whether the findings are the planted faults: each is named, and no level has more findings than there are faults.
func (p planted) isExact(findings []judge.Finding) bool {
	rules, perLevel := strings.Fields(p.rules), map[spec.Level]int{}
	for _, f := range findings {
		if perLevel[f.Level]++; perLevel[f.Level] > len(rules) {
			return false
		}
	}
	return !slices.ContainsFunc(rules, func(rule string) bool {
		return !slices.ContainsFunc(findings, func(f judge.Finding) bool { return f.Rule == rule })
	})
}

func listFindings(findings []judge.Finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s in %d: %.150s %s", f.ID, f.Cases, f.Message, f.Common))
	}
	return strings.Join(lines, "\n")
}

// tryPlanted returns how many of the ports get exactly their faults as findings. Without -planted it tries
// one port in some, and each of those must.
func tryPlanted(t *testing.T, ports []planted, oneIn int) (exact int) {
	var count atomic.Int64
	t.Run("port", func(t *testing.T) {
		for i, p := range ports {
			if !*allPlanted && i%oneIn != 0 {
				continue
			}
			t.Run(p.String(), func(t *testing.T) {
				t.Parallel()
				findings := run(t, p.adapter(), judge.Options{}).Findings
				switch {
				case p.isExact(findings):
					count.Add(1)
				case !*allPlanted || len(findings) > 3*len(strings.Fields(p.rules)):
					t.Errorf("want %s, got:\n%s", p.rules, listFindings(findings))
				default:
					t.Logf("want %s, got:\n%s", p.rules, listFindings(findings))
				}
			})
		}
	})
	t.Logf("%d of %d are exact", count.Load(), len(ports))
	return int(count.Load())
}

func TestOneFaultGivesOneFindingALevel(t *testing.T) {
	ports := slices.Clone(singleFaults)
	for _, g := range gorillaFaults {
		if *allPlanted { // TestPublishedFaultsAreNamed has them in every run
			ports = append(ports, planted{g.format, asSelf, g.fault, g.rules[0]})
		}
		if *allPlanted && g.asAny != nil {
			ports = append(ports, planted{g.format, points, g.fault, g.asAny[0]})
		}
	}
	if exact := tryPlanted(t, ports, 9); *allPlanted && 10*exact < 9*len(ports) {
		t.Errorf("only %d of %d faults give one finding a level, with their rule", exact, len(ports))
	}
}

func TestTwoFaultsGiveTwoFindings(t *testing.T) {
	if exact := tryPlanted(t, pairsOfFaults, 5); *allPlanted && exact < len(pairsOfFaults) {
		t.Errorf("only %d of %d pairs are told apart", exact, len(pairsOfFaults))
	}
}
