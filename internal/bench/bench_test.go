package bench

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
	"github.com/tickproof/tickproof/internal/words"
)

// fakePort is our codecs under a made-up clock, so that no test depends on time.
type fakePort struct {
	port.Port
	info port.Info
	// nsPerRow is the time that the port reports; nil stands for 100.
	nsPerRow func(request port.Request, rows int) float64
	// alter may change an outcome.
	alter    func(request port.Request, outcome *port.Outcome)
	requests []port.Request
}

func newFakePort(t *testing.T, formats ...string) *fakePort {
	t.Helper()
	own := adapter.Builtin()
	own.Codecs["any-floats"], own.Codecs["any-points"] = own.Codecs["gorilla-xor"], own.Codecs["gorilla"]
	same := func(_, input []byte, _ codec.Params) ([]byte, error) { return input, nil }
	for _, name := range []string{"any-quotes", "any-csv"} {
		own.Codecs[name] = adapter.Codec{Encode: same, Decode: same}
	}
	p, err := adapter.InProcess(own, 0)(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return &fakePort{Port: p, info: port.Info{Name: "fake", Formats: formats}}
}

func (f *fakePort) Info() port.Info { return f.info }

func (f *fakePort) Call(ctx context.Context, request port.Request) (port.Outcome, error) {
	f.requests = append(f.requests, request)
	once := request
	once.Repeat = 0
	outcome, err := f.Port.Call(ctx, once)
	values := request.Payload
	if request.Op == codec.Decode {
		values = outcome.Payload
	}
	rows, ns := request.Format.Schema.Rows(values), 100.0
	if f.nsPerRow != nil {
		ns = f.nsPerRow(request, rows)
	}
	outcome.Elapsed = time.Duration(ns * float64(rows) * float64(request.Repeat))
	if f.alter != nil {
		f.alter(request, &outcome)
	}
	return outcome, err
}

func taking(ns float64) func(port.Request, int) float64 {
	return func(port.Request, int) float64 { return ns }
}

// machine is one on which a unit of either reference takes so long.
func machine(unit time.Duration) *meter {
	return &meter{sampleTime: probeSampleTime, workload: steady(unit), chain: steady(unit)}
}

func steady(unit time.Duration) reference {
	return reference{run: func(units int) time.Duration { return time.Duration(units) * unit }}
}

func formatsNamed(t *testing.T, names ...string) []*codec.Format {
	t.Helper()
	var formats []*codec.Format
	for _, name := range names {
		format, err := codec.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		formats = append(formats, format)
	}
	return formats
}

// withPort runs a port's formats alone.
func withPort(t *testing.T, p *fakePort) Options {
	return Options{Port: p, Formats: formatsNamed(t, p.info.Formats...), Rounds: 1, Threshold: DefaultThreshold}
}

func mustRun(t *testing.T, inputs []Input, options Options) *Report {
	t.Helper()
	report, err := run(t.Context(), inputs, options, machine(time.Microsecond))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func printed(t *testing.T, report *Report) string {
	t.Helper()
	var out strings.Builder
	if err := report.WriteTerminal(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func expect(t *testing.T, report *Report, failed bool, texts ...string) {
	t.Helper()
	out := printed(t, report)
	if report.Failed() != failed {
		t.Errorf("Failed() = %v:\n%s", !failed, out)
	}
	for _, text := range texts {
		if !strings.Contains(out, text) {
			t.Errorf("output lacks %q:\n%s", text, out)
		}
	}
}

func equities(n int) []Input { return column(n, "price") }

// column returns the first synthetic input of that name.
func column(n int, name string) []Input {
	return slices.DeleteFunc(Synthetic(n), func(in Input) bool { return in.Column != name })[:1]
}

func TestEveryFormatHasSyntheticData(t *testing.T) {
	report := mustRun(t, Synthetic(300), Options{})
	for _, format := range codec.Implemented() {
		if !report.has(func(r *Result) bool { return r.Format == format.Name && r.Size > 0 }) {
			t.Errorf("no size for %s", format.Name)
		}
	}
	expect(t, report, false)
}

func TestSpeedIsThePortsOwnTime(t *testing.T) {
	p := newFakePort(t, "gorilla-xor", "any-floats")
	options := withPort(t, p)
	options.Rounds = 6
	table := mustRun(t, equities(1000), options).Tables[0]
	for _, format := range p.info.Formats {
		// 8 bytes a price in 100 ns.
		if got := table.find(Port, format).Decode.MBPerSecond; math.Abs(got.Median-80) > 1e-6 || got.Low != got.High {
			t.Errorf("%s: %+v", format, got)
		}
	}
	if ours := table.find(Builtin, "gorilla-xor"); ours.PeakHeap < 8000 || len(ours.Encode.Nanoseconds) != 6 {
		t.Errorf("decoding 8000 bytes took a heap of %d, in %d rounds", ours.PeakHeap, len(ours.Encode.Nanoseconds))
	}
}

func TestMemoryIsAskedForOncePerDirection(t *testing.T) {
	p, asked := newFakePort(t, "gorilla-xor"), 0
	p.alter = func(r port.Request, o *port.Outcome) {
		if r.Memory {
			asked++
			o.PeakMemory = 5 << 20
		}
	}
	expect(t, mustRun(t, equities(100), withPort(t, p)), false, "5.0 rss")
	if asked != 2 {
		t.Errorf("asked %d times", asked)
	}
}

func TestPortWithoutTimesHasSizesOnly(t *testing.T) {
	p := newFakePort(t, "gorilla-xor")
	p.nsPerRow = taking(0)
	options := withPort(t, p)
	options.Costs = true
	report := mustRun(t, equities(100), options)
	if r := report.Tables[0].find(Port, "gorilla-xor"); r.Size == 0 || r.Encode != nil || r.Decode != nil {
		t.Errorf("%+v", r)
	}
	expect(t, report, false, "not measured")
}

func TestTimeThatIgnoresTheRepeatsIsNoSpeed(t *testing.T) {
	p := newFakePort(t, "gorilla-xor")
	p.alter = func(_ port.Request, o *port.Outcome) { o.Elapsed = time.Millisecond }
	expect(t, mustRun(t, equities(100), withPort(t, p)), false, "not measured", "its ns does not grow")
}

func TestCoarseClockGetsLongerSamples(t *testing.T) {
	p := newFakePort(t, "gorilla-xor")
	p.alter = func(_ port.Request, o *port.Outcome) { o.Elapsed = o.Elapsed.Truncate(time.Millisecond) }
	got := mustRun(t, equities(100), withPort(t, p)).Tables[0].find(Port, "gorilla-xor").Encode
	if got == nil || math.Abs(got.MBPerSecond.Median/80-1) > 0.04 {
		t.Errorf("%+v, want 80 MB/s", got)
	}
}

func TestFaultyPortGetsNoFigure(t *testing.T) {
	for name, c := range map[string]struct {
		alter   func(port.Request, *port.Outcome)
		message string
	}{
		"a changed bit": {func(r port.Request, o *port.Outcome) {
			if r.Op == codec.Decode {
				o.Payload[8*70] ^= 1
			}
		}, "loses data: row 70"},
		"a missing value": {func(r port.Request, o *port.Outcome) {
			if r.Op == codec.Decode {
				o.Payload = o.Payload[8:]
			}
		}, "800 bytes of values came back as 792"},
		"a wrong stream only when timed": {func(r port.Request, o *port.Outcome) {
			if r.Op == codec.Encode && r.Repeat > 1 {
				o.Payload[3] ^= 1
			}
		}, "loses data"},
		"a refusal":  {func(_ port.Request, o *port.Outcome) { o.Status, o.Message = port.Reject, "no\x1b[2J" }, `encode: reject: no\x1b[2J`},
		"a crash":    {func(_ port.Request, o *port.Outcome) { o.Status = port.Crash }, "encode: crash"},
		"no support": {func(_ port.Request, o *port.Outcome) { o.Status = port.Unsupported }, "nothing under test was measured"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newFakePort(t, "any-floats")
			p.alter = c.alter
			report := mustRun(t, equities(100), withPort(t, p))
			expect(t, report, true, c.message)
			if r := report.Tables[0].find(Port, "any-floats"); r.Size != 0 || r.Encode != nil || r.Decode != nil {
				t.Errorf("it has figures: %+v", r)
			}
		})
	}
}

func TestPortsOwnLayoutIsNoted(t *testing.T) {
	p := newFakePort(t, "gorilla-xor")
	p.alter = func(r port.Request, o *port.Outcome) { *o = port.Outcome{Status: port.OK, Payload: r.Payload} }
	expect(t, mustRun(t, equities(100), withPort(t, p)), false, "our decoder does not")
}

func TestAnyFormatStandsBesideOurs(t *testing.T) {
	options := Options{Port: newFakePort(t, "any-floats", "gorilla-xor"), Formats: formatsNamed(t, "any-floats")}
	var got []string
	for _, r := range mustRun(t, equities(100), options).Tables[0].Results {
		got = append(got, r.label())
	}
	if want := []string{"gorilla-xor", "tickpack-price", "any-floats (fake)", "zstd", "gzip", "copy"}; !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestEveryRowOfATableGetsTheSamePieces(t *testing.T) {
	options := Options{Port: newFakePort(t, "any-floats", "any-csv"), Claims: []string{"max-count=120", "min-count=60"}}
	report := mustRun(t, Synthetic(1000), options)
	for _, table := range report.Tables {
		for _, r := range table.Results {
			if r.measured() && (r.Streams < 9 || r.Streams != table.Results[0].Streams) {
				t.Errorf("%s, %s: %d streams", table.title(), r.label(), r.Streams)
			}
		}
	}
	expect(t, report, false, "price: 1000 rows in 9 streams")

	// A format's own limit binds the others in its table too.
	options = Options{Formats: formatsNamed(t, "gorilla-prometheus", "gorilla")}
	for _, r := range mustRun(t, column(65536, "points"), options).Tables[0].Results {
		if r.Streams != 2 {
			t.Errorf("%s: %d streams", r.label(), r.Streams)
		}
	}
}

func TestSyntheticPointsHaveTheScenariosUnevenTimes(t *testing.T) {
	p := newFakePort(t, "any-points")
	p.info.Keys = map[string]string{"order": "increasing", "time-min": "0", "time-max": "4294967295", "max-first-gap": "0"}
	expect(t, mustRun(t, column(1000, "points"), withPort(t, p)), false)
	steps := map[int64]bool{}
	points := words.Rows[scenario.Point](p.requests[0].Payload)
	for i := 1; i < len(points); i++ {
		steps[points[i].Time-points[i-1].Time] = true
	}
	if len(points) != 1000 || len(steps) < 5 {
		t.Errorf("%d points have the steps %v", len(points), steps)
	}
}

func ticks(t *testing.T, text string, options Options) ([]Input, []string) {
	t.Helper()
	file, err := csvimport.Load(t.Context(), "-", strings.NewReader(text), csvimport.Options{})
	if err != nil {
		t.Fatal(err)
	}
	inputs, notes, err := fromFile("t.csv", file, options)
	if err != nil {
		t.Fatal(err)
	}
	return inputs, notes
}

func TestPointsHaveTheFilesTimes(t *testing.T) {
	p := newFakePort(t, "any-points")
	options := withPort(t, p)
	inputs, notes := ticks(t, "time_ms,price\n1767000000001,1.5\n1767000000950,2.5\n", options)
	report := mustRun(t, inputs, options)
	want := []scenario.Point{{Time: 1767000000001, Price: 1.5}, {Time: 1767000000950, Price: 2.5}}
	if got := words.Rows[scenario.Point](p.requests[0].Payload); !slices.Equal(got, want) {
		t.Errorf("the port got %v", got)
	}
	if table := report.Tables[0]; len(report.Tables) != 1 || !table.find(Builtin, "gorilla-prometheus").measured() || table.find(Builtin, "gorilla") != nil {
		t.Error(printed(t, report))
	}
	if !strings.Contains(strings.Join(notes, "\n"), "not measured in gorilla or gorilla-tsz: ") {
		t.Errorf("notes: %q", notes)
	}
}

func TestTimesThatAFormatRefusesAreNoFailure(t *testing.T) {
	options := withPort(t, newFakePort(t, "gorilla", "gorilla-tsz"))
	inputs, _ := ticks(t, "time_s,price\n4294967295,1.5\n4294967296,2.5\n", options)
	report := mustRun(t, inputs, options)
	expect(t, report, false, "gorilla-tsz (fake): skipped: ", "does not fit the format")
	if !report.Tables[0].find(Port, "gorilla").measured() {
		t.Error(printed(t, report))
	}
}

func TestDataOutsideAClaimIsSkipped(t *testing.T) {
	p := newFakePort(t, "gorilla-xor")
	options := withPort(t, p)
	options.Rounds, options.Claims = 0, []string{"floats=finite"}
	inputs := Synthetic(12000)
	expect(t, mustRun(t, []Input{inputs[0], inputs[5]}, options), false, "skipped: the data is outside its claim floats=finite")
}

func TestOurCodecSuppliesAMissingDirection(t *testing.T) {
	for _, op := range ops {
		p := newFakePort(t, "gorilla-xor")
		p.info.Keys = map[string]string{"ops": string(op)}
		r := mustRun(t, equities(100), withPort(t, p)).Tables[0].find(Port, "gorilla-xor")
		if r.speed(op) == nil || r.Encode != nil && r.Decode != nil || (r.Size > 0) != (op == codec.Encode) {
			t.Errorf("%s: %+v", op, r)
		}
		if slices.ContainsFunc(p.requests, func(r port.Request) bool { return r.Op != op }) {
			t.Errorf("a port that can only %s was asked for more", op)
		}
	}
}

func TestTextIsCutAtLineEnds(t *testing.T) {
	in := Input{Schema: codec.TextSchema, Values: []byte("one\ntwo\nthree\na long line\nend")}
	var got []string
	for _, p := range (cutter{in: &in, most: 9}).pieces() {
		got = append(got, string(p.values))
	}
	if want := []string{"one\ntwo\n", "three\n", "a long li", "ne\nend"}; !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestRunsThatCannotBe(t *testing.T) {
	for message, options := range map[string]Options{
		"needs a port":                    {Formats: formatsNamed(t, "any-floats")},
		"nothing that tickpack-size":      {Formats: formatsNamed(t, "tickpack-size")},
		"does not take gorilla":           {Formats: formatsNamed(t, "gorilla"), Port: newFakePort(t, "gorilla-xor")},
		"nothing that the port takes":     {Port: newFakePort(t, "tickpack-time")},
		"takes no format that we know":    {Port: newFakePort(t, "other")},
		"unknown claim \"no-such-claim\"": {Port: newFakePort(t, "gorilla"), Claims: []string{"no-such-claim"}},
	} {
		if _, err := Run(t.Context(), equities(10), options); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("want %q, got %v", message, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, equities(10), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after Ctrl-C: %v", err)
	}
}
