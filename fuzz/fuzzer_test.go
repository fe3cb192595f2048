package fuzz_test

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/fuzz"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

const xor = "gorilla-xor"

func inProcess(format string, c adapter.Codec, claims ...string) port.Opener {
	return adapter.InProcess(testport.Claiming(testport.Of(format, c), claims...), 0)
}

func fuzzPort(t *testing.T, open port.Opener, options fuzz.Options, claims ...string) *judge.Report {
	t.Helper()
	options.Folder = t.TempDir()
	report, err := fuzz.Run(t.Context(), testport.Connect(t, open, claims...), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func describe(report *judge.Report) string {
	lines := report.Problems
	for _, c := range report.Cases {
		lines = append(append(lines, c.ID), c.Describe()...)
	}
	return strings.Join(lines, "\n")
}

// replay judges a finding's saved file, and returns its vectors.
func replay(t *testing.T, open port.Opener, finding judge.Result, passes bool) []*vectors.Case {
	t.Helper()
	cases, err := vectors.ReadDir(finding.Vector, suites.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	report, err := judge.Run(t.Context(), testport.Connect(t, open), judge.Options{Vectors: cases})
	if err != nil || report.Passed != passes {
		t.Fatalf("replaying %s: %v, %+v", finding.ID, err, report)
	}
	return cases
}

func TestSoundPortsRaiseNoAlarm(t *testing.T) {
	for name, test := range map[string]struct {
		open    port.Opener
		options fuzz.Options
	}{
		"ours":        {adapter.InProcess(adapter.Builtin(), 0), fuzz.Options{}},
		"own choices": {adapter.InProcess(testport.Claiming(testport.Contrarian(true), "max-count=300"), 0), fuzz.Options{Require: []spec.Level{spec.Lossless, spec.Hardened}}},
		"tsz":         {inProcess("gorilla-tsz", testport.TSZ(testport.None)), fuzz.Options{}},
		"prefixes":    {inProcess("gorilla-prometheus", testport.Prometheus(testport.CutGivesPrefix), "cuts=prefix"), fuzz.Options{}},
		"within its claims": {
			inProcess("any-points", testport.TSZ(testport.None), "time-min=0", "time-max=4294967295", "max-first-gap=16383"),
			fuzz.Options{},
		},
	} {
		test.options.Cases = 2000
		if report := fuzzPort(t, test.open, test.options); !report.Passed || report.Totals.Passed < 1500 {
			t.Errorf("%s: %+v\n%s", name, report.Totals, describe(report))
		}
	}
}

func TestFaultsAreNamedShrunkAndSaved(t *testing.T) {
	for _, test := range []struct {
		format string
		codec  func(testport.Fault) adapter.Codec
		fault  testport.Fault
		rule   string
		rows   int
	}{
		{"gorilla-tsz", testport.TSZ, testport.LeadOverflows, "XOR-LEAD-CLAMP", 2},
		{"gorilla-tsz", testport.TSZ, testport.Length64Aligned, "XOR-LENGTH-64", 6},
		{"gorilla-tsz", testport.TSZ, testport.BucketSign, "DOD-POSITIVE-EDGE", 3},
		{"gorilla-tsz", testport.TSZ, testport.NeverReusesWindow, "XOR-WINDOW-REUSE", 3},
		{"gorilla-prometheus", testport.Prometheus, testport.TrustsWindow, "XOR-WINDOW-RANGE", 0},
		{"gorilla-prometheus", testport.Prometheus, testport.DodCutTo32, "DOD-BEYOND-32", 3},
		{"any-points", testport.Prometheus, testport.LeadOverflows, "ANY-NEAR-FLOATS", 2},
	} {
		t.Run(test.format+"/"+string(test.fault), func(t *testing.T) {
			faulty := inProcess(test.format, test.codec(test.fault))
			report := fuzzPort(t, faulty, fuzz.Options{Cases: 4000}, []string{"max-count=65535"}...) // as a Prometheus chunk
			if report.Passed || len(report.Cases) != 1 || report.Cases[0].Rules[0] != test.rule {
				t.Fatalf("want only %s:\n%s", test.rule, describe(report))
			}
			replay(t, inProcess(test.format, test.codec(testport.None)), report.Cases[0], true)
			saved := replay(t, faulty, report.Cases[0], false)[0]
			if rows := codec.PointSchema.Rows(saved.Values); saved.Kind != vectors.Reject && rows > test.rows {
				t.Errorf("%d rows:\n%s", rows, describe(report))
			}
		})
	}
}

func TestTwoFaultsAreTwoFindings(t *testing.T) {
	both := testport.Wrap(xor, testport.NaNEndsSeries)
	both.Encode = testport.Wrap(xor, testport.NegativeZeroLost).Encode
	report := fuzzPort(t, inProcess(xor, both), fuzz.Options{Cases: 2000})
	if len(report.Cases) != 2 || report.Cases[0].Rules[0] != "FLOAT-NAN" || report.Cases[1].Rules[0] != "FLOAT-NEGATIVE-ZERO" {
		t.Error(describe(report))
	}
}

func TestSeedRepeatsARun(t *testing.T) {
	run := func(seed uint64) string {
		report, err := fuzz.Run(t.Context(), testport.Connect(t, inProcess("gorilla-tsz", testport.TSZ(testport.LeadOverflows))), fuzz.Options{Seed: seed, Cases: 500})
		if err != nil {
			t.Fatal(err)
		}
		report.Fuzz = nil
		return testport.AsJSON(t, report)
	}
	if first := run(7); first != run(7) || first == run(8) {
		t.Error("the seed does not decide the run")
	}
}

// dirtyPort forgets to clear its buffer after it has rejected a stream.
type dirtyPort struct {
	port.Port
	dirty bool
}

func (p *dirtyPort) Restart() { p.dirty = false }

func (p *dirtyPort) Call(ctx context.Context, request port.Request) (port.Outcome, error) {
	outcome, err := p.Port.Call(ctx, request)
	if request.Op == codec.Decode {
		if p.dirty && outcome.Status == port.OK {
			outcome.Payload = append(bytes.Repeat([]byte{1}, 8), outcome.Payload...)
		}
		p.dirty = outcome.Status == port.Reject
	}
	return outcome, err
}

func TestFailureAfterEarlierRequestsIsReportedWithThem(t *testing.T) {
	open := func(ctx context.Context) (port.Port, error) {
		p, err := inProcess(xor, testport.Wrap(xor, testport.None))(ctx)
		return &dirtyPort{Port: p}, err
	}
	report := fuzzPort(t, open, fuzz.Options{Cases: 500})
	if report.Passed {
		t.Fatal("not found")
	}
	for _, finding := range report.Cases {
		if finding.Rules[0] != "PORT-STATELESS" || len(finding.Requests) < 2 || len(finding.Requests) > 3 || !strings.HasPrefix(finding.Requests[0], "1 decode gorilla-xor x") {
			t.Error(describe(report))
		}
		if cases := replay(t, open, finding, false); len(cases) != 2 {
			t.Errorf("%d vectors", len(cases))
		}
	}
}

func TestInterruptionStillGivesTheReport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopAtAFinding := func(findings int) {
		if findings > 0 {
			cancel()
		}
	}
	report, err := fuzz.Run(ctx, testport.Connect(t, inProcess(xor, testport.Wrap(xor, testport.NaNEndsSeries))), fuzz.Options{Progress: stopAtAFinding})
	if err != nil || report.Passed || !report.Fuzz.Interrupted || len(report.Cases) == 0 {
		t.Errorf("%v: %+v", err, report)
	}
}

func TestNobodyPassesByDoingNothing(t *testing.T) {
	unsupported := func(_, _ []byte, _ codec.Params) ([]byte, error) { return nil, adapter.ErrUnsupported }
	for name, test := range map[string]struct {
		codec   adapter.Codec
		options fuzz.Options
		claims  []string
	}{
		"rejects everything": {testport.Wrap(xor, testport.RejectsEverything), fuzz.Options{Require: []spec.Level{spec.Hardened}}, nil},
		"skips everything":   {adapter.Codec{Encode: unsupported, Decode: unsupported}, fuzz.Options{AllowSkips: true}, nil},
		"claims nothing":     {testport.Wrap(xor, testport.None), fuzz.Options{}, []string{"min-count=2000000"}},
	} {
		test.options.Cases = 300
		if fuzzPort(t, inProcess(xor, test.codec), test.options, test.claims...).Passed {
			t.Errorf("%s: passed", name)
		}
	}
}

func TestTimeThatEndsAtOnceStillGivesAVerdict(t *testing.T) {
	options := fuzz.Options{Time: 1, Require: []spec.Level{spec.Lossless, spec.Hardened}}
	report := fuzzPort(t, adapter.InProcess(testport.Contrarian(true), 0), options, "max-count=300")
	for _, format := range report.Formats {
		if lossless, hardened := format.Levels[0], format.Levels[2]; !report.Passed || lossless.Passed == 0 || hardened.Passed == 0 {
			t.Errorf("%+v %v", format, report.Problems)
		}
	}
}

type restartCounter struct {
	port.Port
	restarts int
}

func (p *restartCounter) Restart() { p.restarts++ }

func TestLevelsThatAreNotRequiredAreNotInvestigated(t *testing.T) {
	wasteful, err := inProcess("gorilla-tsz", testport.TSZ(testport.NeverReusesWindow))(t.Context())
	counter := &restartCounter{Port: wasteful}
	open := func(context.Context) (port.Port, error) { return counter, err }
	report := fuzzPort(t, open, fuzz.Options{Cases: 200, Require: []spec.Level{spec.Lossless, spec.Hardened}})
	if !report.Passed || len(report.Cases) == 0 || counter.restarts > 0 {
		t.Errorf("%d restarts:\n%s", counter.restarts, describe(report))
	}
}

func TestRunCounterThatOverflowsIsFound(t *testing.T) {
	runLengths := adapter.Codec{
		Encode: func(stream, values []byte, _ codec.Params) ([]byte, error) {
			for row := range slices.Chunk(values, 8) {
				if n := len(stream); n > 0 && bytes.Equal(stream[n-8:], row) {
					stream[n-9]++
				} else {
					stream = append(append(stream, 0), row...)
				}
			}
			return stream, nil
		},
		Decode: func(values, stream []byte, _ codec.Params) ([]byte, error) {
			for run := range slices.Chunk(stream, 9) {
				values = append(values, bytes.Repeat(run[1:], int(run[0])+1)...)
			}
			return values, nil
		},
	}
	for _, format := range []string{"any-ints", "any-floats"} {
		if fuzzPort(t, inProcess(format, runLengths), fuzz.Options{Cases: 1500, Require: []spec.Level{spec.Lossless}}).Passed {
			t.Errorf("%s: passed", format)
		}
	}
}

func TestEncoderKeepsItsOwnChoicesWhereItIsGivenNone(t *testing.T) {
	c := testport.Wrap("tkz", testport.None)
	encode := c.Encode
	c.Encode = func(buf, values []byte, given codec.Params) ([]byte, error) {
		p := codec.Params{"chunk": "7", "table_bits": "19"}
		maps.Copy(p, given)
		return encode(buf, values, p)
	}
	if report := fuzzPort(t, inProcess("tkz", c), fuzz.Options{Cases: 200}); !report.Passed {
		t.Error(describe(report))
	}
}

// stallingPort times out on so many of the inputs from a size on.
type stallingPort struct {
	port.Port
	stalls, fromBytes int
}

func (p *stallingPort) Call(ctx context.Context, request port.Request) (port.Outcome, error) {
	if len(request.Payload) >= p.fromBytes && p.stalls > 0 {
		p.stalls--
		return port.Outcome{Status: port.Timeout}, nil
	}
	return p.Port.Call(ctx, request)
}

func TestAStallIsToldFromAHang(t *testing.T) {
	const always = 1 << 30
	for _, stalls := range []int{1, 2, always} {
		open := port.RetryTimeouts(func(ctx context.Context) (port.Port, error) {
			p, err := inProcess(xor, testport.Wrap(xor, testport.None))(ctx)
			return &stallingPort{p, stalls, 400}, err
		})
		if report := fuzzPort(t, open, fuzz.Options{Cases: 200}); report.Passed != (stalls < always) {
			t.Errorf("%d stalls: %+v\n%s", stalls, report.Totals, describe(report))
		}
	}
}

func TestAPortThatOnlyHangsIsNotShrunk(t *testing.T) {
	const stalls = 1000
	hanging := &stallingPort{stalls: stalls}
	open := port.RetryTimeouts(func(ctx context.Context) (_ port.Port, err error) {
		hanging.Port, err = inProcess(xor, testport.Wrap(xor, testport.None))(ctx)
		return hanging, err
	})
	if report := fuzzPort(t, open, fuzz.Options{Cases: 1}); report.Passed || stalls-hanging.stalls > 3 {
		t.Errorf("%d time-outs\n%s", stalls-hanging.stalls, describe(report))
	}
}
