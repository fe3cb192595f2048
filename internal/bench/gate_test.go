package bench

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
)

// baselineOf measures a port, and passes the report through its stored form.
func baselineOf(t *testing.T, p *fakePort, inputs []Input) *Report {
	t.Helper()
	options := withPort(t, p)
	options.Costs = true
	var stored bytes.Buffer
	if err := mustRun(t, inputs, options).WriteJSON(&stored); err != nil {
		t.Fatal(err)
	}
	baseline, err := ReadBaseline(stored.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return baseline
}

func TestGate(t *testing.T) {
	const rows = 2 * probeRows
	inputs := equities(rows)
	baseline := baselineOf(t, newFakePort(t, "tickpack-price"), inputs)
	for name, c := range map[string]struct {
		change  func(p *fakePort, o *Options, inputs *[]Input)
		unit    time.Duration
		failure string
	}{
		"unchanged":                   {change: func(*fakePort, *Options, *[]Input) {}},
		"faster":                      {change: func(p *fakePort, _ *Options, _ *[]Input) { p.nsPerRow = taking(50) }},
		"slower within the threshold": {change: func(p *fakePort, _ *Options, _ *[]Input) { p.nsPerRow = taking(110) }},
		"a slower machine":            {change: func(p *fakePort, _ *Options, _ *[]Input) { p.nsPerRow = taking(300) }, unit: 3 * time.Microsecond},
		"a wider threshold":           {change: func(p *fakePort, o *Options, _ *[]Input) { p.nsPerRow, o.Threshold = taking(125), 0.3 }},
		"a slow spell": {change: func(p *fakePort, _ *Options, _ *[]Input) {
			p.nsPerRow = func(port.Request, int) float64 {
				if len(p.requests) < 200 {
					return 150
				}
				return 100
			}
		}},
		"slower": {
			change:  func(p *fakePort, _ *Options, _ *[]Input) { p.nsPerRow = taking(125) },
			failure: "encode: takes 1.25 times as long",
		},
		"slower on a faster machine": {
			change: func(*fakePort, *Options, *[]Input) {}, unit: 500 * time.Nanosecond,
			failure: "decode: takes 2.00 times as long",
		},
		"slower only on long inputs": {
			change: func(p *fakePort, _ *Options, _ *[]Input) {
				p.nsPerRow = func(_ port.Request, rows int) float64 { return 100 * float64(rows*rows) / (probeRows * probeRows) }
			},
			failure: "4.0 times as long on the whole input",
		},
		"no longer timed": {
			change:  func(p *fakePort, _ *Options, _ *[]Input) { p.nsPerRow = taking(0) },
			failure: "speed was measured before, and is not now",
		},
		"one byte larger": {
			change: func(p *fakePort, _ *Options, _ *[]Input) {
				p.alter = func(r port.Request, o *port.Outcome) {
					if r.Op == codec.Encode { // the same count, spelt longer
						o.Payload = append([]byte{o.Payload[0], o.Payload[1] | 0x80, 0}, o.Payload[2:]...)
					}
				}
			},
			failure: "size: grew from",
		},
		"a format dropped": {
			change:  func(p *fakePort, o *Options, _ *[]Input) { p.info.Formats, o.Formats = []string{"any-floats"}, nil },
			failure: "tickpack-price: missing",
		},
		"a claim added": {
			change:  func(_ *fakePort, o *Options, _ *[]Input) { o.Claims = []string{"min-count=99999"} },
			failure: "missing: it has no figures now",
		},
		"other rows": {
			change:  func(_ *fakePort, _ *Options, inputs *[]Input) { *inputs = equities(100) },
			failure: "other-data: 4096 rows before, 100 now",
		},
		"other values": {
			change: func(_ *fakePort, _ *Options, inputs *[]Input) {
				*inputs = equities(rows)
				clear((*inputs)[0].Values)
			},
			failure: "other-data: the values are not the same",
		},
		"another block size": {
			change:  func(_ *fakePort, o *Options, _ *[]Input) { o.Block = 4096 },
			failure: "other-data: the block size",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p, inputs := newFakePort(t, "tickpack-price"), inputs
			options := withPort(t, p)
			options.Baseline = baseline
			c.change(p, &options, &inputs)
			if c.unit == 0 {
				c.unit = time.Microsecond
			}
			report, err := run(t.Context(), inputs, options, machine(c.unit))
			if err != nil {
				t.Fatal(err)
			}
			if c.failure == "" {
				expect(t, report, false, "baseline: held; compared 1 sizes, and 2 speeds")
			} else {
				expect(t, report, true, c.failure, "baseline: FAILED")
			}
		})
	}
}

// Half of all calls are interrupted, and the rest jitter by a tenth.
func TestGateSeesThroughNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noisy := func(ns float64) *fakePort {
		p := newFakePort(t, "any-floats")
		p.nsPerRow = func(port.Request, int) float64 {
			return ns * (1 + random.Float64()/10 + float64(random.IntN(2))*5*random.ExpFloat64())
		}
		return p
	}
	inputs := equities(50)
	for range 5 {
		baseline := baselineOf(t, noisy(100), inputs)
		for _, ns := range []float64{100, 125} {
			options := withPort(t, noisy(ns))
			options.Baseline = baseline
			expect(t, mustRun(t, inputs, options), ns > 100)
		}
	}
}

// Every call of more than a millisecond is interrupted, for a random time.
func TestGateSeesASlowCodecThroughNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	noisy := func(ns float64) *fakePort {
		p := newFakePort(t, "gorilla-xor")
		p.nsPerRow = func(_ port.Request, rows int) float64 {
			if ns*float64(rows) > 1e6 {
				return ns * (2 + 8*random.Float64())
			}
			return ns
		}
		return p
	}
	inputs := equities(probeRows)
	baseline := baselineOf(t, noisy(2000), inputs)
	for _, ns := range []float64{2000, 2500} {
		options := withPort(t, noisy(ns))
		options.Baseline, options.Old = baseline, noisy(2000)
		for _, gate := range mustRun(t, inputs, options).Gates {
			if gate.Held != (ns == 2000) || !gate.Held && len(gate.Failures) != 2 || len(gate.Notes) > 0 {
				t.Errorf("at %v ns a row: %+v", ns, gate)
			}
		}
	}
}

// While the baseline was taken, a neighbour slowed the workload and not the codec.
func TestBaselineFromASharedCore(t *testing.T) {
	inputs, shared := equities(50), machine(time.Microsecond)
	shared.workload = steady(1400 * time.Nanosecond)
	options := withPort(t, newFakePort(t, "gorilla-xor"))
	options.Costs = true
	baseline, err := run(t.Context(), inputs, options, shared)
	if err != nil {
		t.Fatal(err)
	}
	for _, ns := range []float64{100, 125} {
		p := newFakePort(t, "gorilla-xor")
		p.nsPerRow = taking(ns)
		options.Port, options.Baseline = p, baseline
		expect(t, mustRun(t, inputs, options), ns > 100)
	}
}

func TestGateSaysWhatItCannotSee(t *testing.T) {
	inputs := equities(50)
	options := withPort(t, newFakePort(t, "gorilla-xor"))
	options.Baseline = baselineOf(t, newFakePort(t, "gorilla-xor"), inputs)
	options.Baseline.Tables[0].find(Port, "gorilla-xor").Decode.Cost.High *= 3
	expect(t, mustRun(t, inputs, options), false, "decode: the timings were too noisy to show a slowdown below 3.00 times")
}

// At first nearly all calls are disturbed, so that one measurement leaves a wide bound.
func TestNoisyBaselineIsTimedAgain(t *testing.T) {
	p := newFakePort(t, "any-floats")
	p.nsPerRow = func(port.Request, int) float64 {
		if n := len(p.requests); n < 400 && n%27 != 0 {
			return 150
		}
		return 100
	}
	result := baselineOf(t, p, equities(50)).Tables[0].find(Port, "any-floats")
	for _, op := range ops {
		if cost := result.speed(op).Cost; cost.High > 1.01*cost.Probe {
			t.Errorf("%s: %+v", op, cost)
		}
	}
}

func TestNoiseDoesNotExcuseWhatLooksSlower(t *testing.T) {
	inputs, p := equities(50), newFakePort(t, "gorilla-xor")
	options := withPort(t, p)
	options.Baseline = baselineOf(t, p, inputs)
	options.Baseline.Tables[0].find(Port, "gorilla-xor").Decode.Cost.High *= 3
	p.nsPerRow = taking(200)
	expect(t, mustRun(t, inputs, options), true, "too-noisy: decode seems slower")
}

func TestSpeedsFromAnotherProcessorAreNotCompared(t *testing.T) {
	inputs, p := equities(50), newFakePort(t, "gorilla-xor")
	options := withPort(t, p)
	options.Baseline = baselineOf(t, p, inputs)
	options.Baseline.Machine.Arch = "other"
	expect(t, mustRun(t, inputs, options), true, "FAIL other-processor", "compared 1 sizes, and 0 speeds")
	options.AnyProcessor = true
	expect(t, mustRun(t, inputs, options), false, "compared 1 sizes, and 2 speeds")
}

// The port gains a format with a low limit, which changes the pieces of the whole table.
func TestGateCutsAsTheBaselineDid(t *testing.T) {
	inputs := equities(300)
	alone, both := newFakePort(t, "gorilla-xor"), newFakePort(t, "gorilla-xor", "any-floats")
	both.info.Keys = map[string]string{"any-floats.max-count": "100"}
	for _, version := range []int{1, 2} {
		options := withPort(t, both)
		options.Baseline = baselineOf(t, alone, inputs)
		if options.Baseline.Version = version; version == 1 {
			options.Baseline.Tables[0].StreamRows = 0
		}
		for _, ns := range []float64{125, 100} {
			both.nsPerRow = taking(ns)
			expect(t, mustRun(t, inputs, options), ns > 100, "in 3 streams", "compared 1 sizes, and 2 speeds")
		}
	}
}

func TestHugeBaselineIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.json")
	if err := errors.Join(os.WriteFile(path, nil, 0o666), os.Truncate(path, baselineLimit.Bytes+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := LoadBaseline(path); err == nil || !strings.Contains(err.Error(), "128 MiB") {
		t.Error(err)
	}
}

func TestOldBuild(t *testing.T) {
	for _, c := range []struct {
		old    float64
		failed bool
		texts  []string
	}{
		{100, false, []string{"gorilla-xor (fake) over gorilla-xor (old fake)", "tie (1 to 1)", "old build: held"}},
		{200, false, []string{"2x (2 to 2)"}},
		{80, true, []string{"0.8x", "takes 1.25 times as long", "old build: FAILED"}},
	} {
		old := newFakePort(t, "gorilla-xor")
		old.nsPerRow = taking(c.old)
		options := withPort(t, newFakePort(t, "gorilla-xor"))
		options.Old, options.Rounds = old, 6
		expect(t, mustRun(t, equities(100), options), c.failed, c.texts...)
	}

	options := withPort(t, newFakePort(t, "gorilla-xor"))
	options.Old = newFakePort(t, "tickpack-time")
	expect(t, mustRun(t, equities(100), options), true, "new, so not compared", "compared 0 sizes")
}

// The fixture is never written again: it is what users have stored. That it
// still matches also shows that the synthetic data has not changed.
func TestBaselineOfVersion1StillGates(t *testing.T) {
	stored, err := os.ReadFile("testdata/baseline-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	baseline, err := ReadBaseline(stored)
	if err != nil {
		t.Fatal(err)
	}
	for _, ns := range []float64{100, 125} {
		p := newFakePort(t, "gorilla-tsz", "tickpack-price", "tickpack-time", "tickpack-size", "any-csv", "any-quotes")
		p.nsPerRow = taking(ns)
		options := withPort(t, p)
		options.Baseline, options.AnyProcessor = baseline, true
		expect(t, mustRun(t, fixtureInputs(), options), ns > 100, "compared 7 sizes, and 14 speeds")
	}
}

// Only the short probe of this stored baseline is precise enough to show a loss.
func TestShortProbeOfVersion1StillGates(t *testing.T) {
	inputs := equities(100)
	baseline, err := ReadBaseline([]byte(`{"bench_version": 1, "workload": "xor-pack-1", "subject": "port", "tables": [
		{"data": "equities-0.01", "column": "price", "rows": 100, "sha256": "` + inputs[0].table(0).SHA256 + `", "results": [
			{"format": "gorilla-xor", "role": "port", "streams": 1, "encode": {
				"cost": {"probe": 10, "low": 10, "high": 90},
				"short_cost": {"rows": 64, "probe": 6.4, "low": 6.4, "high": 6.4}}}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, ns := range []float64{100, 125} {
		p := newFakePort(t, "gorilla-xor")
		p.nsPerRow = taking(ns)
		options := withPort(t, p)
		options.Baseline = baseline
		expect(t, mustRun(t, inputs, options), ns > 100)
	}
}

func fixtureInputs() []Input {
	inputs := Synthetic(40)
	return append(inputs[:1], inputs[6:]...)
}

func TestUnusableBaselinesAreRefused(t *testing.T) {
	const head = `{"bench_version": 1, "workload": "xor-pack-1", "subject": "port"`
	for text, message := range map[string]string{
		``:                     "not a report",
		`{"cases": []}`:        "no bench_version",
		`{"bench_version": 3}`: "a later release",
		`{"bench_version": 1, "workload": "other"}`: "unknown workload",
		head + `}`:                   "no figures",
		head + `, "tables": [null]}`: "a null",
		head + `, "tables": [{"results": [{"role": "port", "failure": "x"}]}]}`: "no figures",
		head + `, "tables": [{"results": [{"role": "port", "encode": {}}]}]}`:   "no cost",
	} {
		if _, err := ReadBaseline([]byte(text)); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%s: want %q, got %v", text, message, err)
		}
	}
}

func TestWorkloadNeverChanges(t *testing.T) {
	if got := chainUnit(3); got != 0x31b39fa5 {
		t.Errorf("the chain gives %#x; changing it voids every stored baseline", got)
	}
	if got := workloadUnit(new([512]uint64)); workloadName != "xor-pack-1" || got != 0xd755c318731ca8db {
		t.Errorf("the workload %s gives %#x; changing it voids every stored baseline", workloadName, got)
	}
}
