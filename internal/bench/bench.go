// Package bench measures the size, speed and memory of our codecs and of ports,
// and gates a build against an earlier one. No figure is given without a
// bit-exact round trip.
//
// An [Input] (input.go) is cut into pieces (cut.go) that every codec in its table
// gets. Each codec is checked (entry.go) and timed (timing.go). A gate (gate.go)
// compares sizes and costs (cost.go) with a baseline or an old build. The
// subject is what a gate judges: the port if there is one, else our codecs.
package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/progress"
)

// DefaultRounds is the fewest rounds whose 95% interval leaves out the best and the worst.
const DefaultRounds = 9

// Options say what to measure.
type Options struct {
	// Formats narrow the run; nil stands for all.
	Formats []*codec.Format
	// Block is the block parameter; 0 leaves it to each format.
	Block int
	// Rounds is the number of timed samples; 0 gives sizes alone.
	Rounds int
	// Port is measured beside our codecs, and is then what gates judge.
	Port port.Port
	// Old is an earlier build. It is measured too, and a gate compares with it.
	Old port.Port
	// Claims are limits that the user gives, as KEY=VALUE. They apply to both ports.
	Claims []string
	// Costs also times what a later gate needs to use this report as its baseline.
	Costs bool
	// Baseline is an earlier report for a gate to compare with.
	Baseline *Report
	// Threshold is the share by which gates let a call take longer.
	Threshold float64
	// AnyProcessor lets a gate compare speeds with a baseline from another kind of processor.
	AnyProcessor bool

	// onlyChosen keeps a chosen format from bringing ours for the same rows.
	onlyChosen bool
}

// contender is a port, with what it said about itself.
type contender struct {
	port.Port
	role   Role
	info   port.Info
	claims claims.Set
}

func newContender(p port.Port, role Role, userClaims []string) (*contender, error) {
	info := p.Info()
	set, err := claims.New(info.Keys, userClaims, codec.Names(codec.All()))
	return &contender{p, role, info, set}, err
}

type benchmark struct {
	Options
	formats []*codec.Format
	inputs  []Input
	meter   *meter
	ports   []*contender
	report  *Report
	// probes are the timings that gates compare.
	probes []*timing
}

// Run measures every codec on every input that it fits. A codec's failure
// stands in the report; an error means that the run could not go on.
func Run(ctx context.Context, inputs []Input, options Options) (*Report, error) {
	return run(ctx, inputs, options, realMeter())
}

func run(ctx context.Context, inputs []Input, options Options, m *meter) (*Report, error) {
	b := &benchmark{formats: withPrivate(options.Formats), Options: options, inputs: inputs, meter: m}
	b.report = &Report{Version: reportVersion, Machine: ThisMachine(), Workload: workloadName, Subject: Builtin}
	if err := b.addPorts(); err != nil {
		return nil, err
	}
	inputs = slices.DeleteFunc(slices.Clone(inputs), func(in Input) bool {
		return !slices.ContainsFunc(b.subjectFormats(), in.fits)
	})
	// With an old baseline, its gate may still have prices to give to a format of points.
	if err := b.checkFit(inputs); err != nil && !b.Baseline.isVersion1() {
		return nil, err
	}

	bar := progress.Steps("", int64(len(inputs)*b.Rounds+probeRounds))
	defer bar.Close()
	step := func() { bar.Add(1) }
	for i := range inputs {
		bar.Title(fmt.Sprintf("input %d of %d", i+1, len(inputs)))
		table, entries := b.newTable(&inputs[i])
		b.report.Tables = append(b.report.Tables, table)
		if err := b.measure(ctx, table, entries, step); err != nil {
			return nil, err
		}
	}
	bar.Title("timing for the gate")
	if err := b.meter.sampleProbes(ctx, b.probes, step); err != nil {
		return nil, err
	}
	if b.Costs {
		if err := b.sharpenCosts(ctx); err != nil {
			return nil, err
		}
	}
	if b.Baseline != nil {
		if err := b.gate(ctx, "baseline", b.Baseline, b.Baseline.Subject); err != nil {
			return nil, err
		}
	}
	if b.Old != nil {
		if err := b.gate(ctx, "old build", b.report, Old); err != nil {
			return nil, err
		}
	}
	b.report.WorkloadRatio = b.meter.workloadRatio()
	b.report.compare()
	return b.report, nil
}

func (b *benchmark) checkFit(inputs []Input) error {
	for _, format := range b.Formats {
		if !slices.ContainsFunc(inputs, func(in Input) bool { return in.fits(format) }) {
			return fmt.Errorf("the data has nothing that %s takes", format.Name)
		}
	}
	if len(inputs) == 0 {
		names := strings.Join(codec.Names(b.subjectFormats()), ", ")
		return fmt.Errorf("the data has nothing that the port takes: %s", names)
	}
	return nil
}

func (b *benchmark) addPorts() error {
	if b.Port != nil {
		b.report.Subject = Port
	}
	for i, p := range []port.Port{b.Port, b.Old} {
		if p == nil {
			continue
		}
		c, err := newContender(p, []Role{Port, Old}[i], b.Claims)
		if err != nil {
			return err
		}
		b.ports = append(b.ports, c)
	}
	for _, format := range b.Formats {
		switch {
		case b.Port == nil && !format.KnownBytes():
			return fmt.Errorf("%s is any layout that a port chooses, so it needs a port", format.Name)
		case b.Port != nil && !b.ports[0].takes(format):
			return fmt.Errorf("the port does not take %s; it takes %s",
				format.Name, strings.Join(b.ports[0].info.Formats, ", "))
		}
	}
	if len(b.subjectFormats()) == 0 {
		return errors.New("the port takes no format that we know")
	}
	return nil
}

func (c *contender) takes(format *codec.Format) bool {
	return slices.Contains(c.info.Formats, format.Name)
}

func (o Options) chosen(format *codec.Format) bool {
	if o.Formats == nil && format.Untuned { // our plain codec of it is worth timing only beside a port's
		return o.Port != nil && slices.Contains(o.Port.Info().Formats, format.Name)
	}
	return o.Formats == nil || slices.Contains(codec.Names(o.Formats), format.Name)
}

// shown reports whether a format is in the tables. We have no codec of an any-
// format, so choosing one shows our formats for the same rows beside it.
func (o Options) shown(format *codec.Format) bool {
	brings := func(f *codec.Format) bool {
		return inputsLike(f) == format || !f.KnownBytes() && !format.Untuned && f.Schema.SameRows(format.Schema)
	}
	return o.chosen(format) || !o.onlyChosen && slices.ContainsFunc(o.Formats, brings)
}

func (b *benchmark) subjectFormats() []*codec.Format {
	return slices.DeleteFunc(slices.Clone(b.formats), func(format *codec.Format) bool {
		if b.Port == nil {
			return !b.chosen(format) || !format.KnownBytes()
		}
		return !b.chosen(format) || !b.ports[0].takes(format)
	})
}

// measure fills a table with the results of its entries.
func (b *benchmark) measure(ctx context.Context, table *Table, entries []*entry, onRound func()) error {
	var timings []*timing
	for _, e := range entries {
		e.table, table.Results = table, append(table.Results, e.result)
		if ours := table.find(Builtin, e.format.Name); ours != nil && ours.Skipped != "" {
			e.result.Skipped = ours.Skipped // no port can hold what its format cannot
		}
		if !e.result.measured() {
			continue
		}
		err := e.check(ctx)
		if err == nil && b.Rounds > 0 {
			err = e.measureMemory(ctx)
		}
		if err := e.recordFault(err); err != nil {
			return err
		}
		for _, op := range e.ops {
			if b.Rounds > 0 && e.result.measured() {
				e.result.setSpeed(op, new(Speed))
				timings = append(timings, &timing{entry: e, op: op, pieces: e.pieces})
			}
		}
	}
	if err := b.meter.sample(ctx, timings, b.Rounds, 0, onRound); err != nil {
		return err
	}
	for _, e := range entries {
		if ours, ok := e.codec.(*local); ok {
			ours.buf = nil // the probes keep the entry alive, and need no large buffer
		}
		gated := e.result.Role == b.report.Subject || e.result.Role == Old
		for _, op := range ops {
			if gated && e.result.speed(op) != nil && (b.Costs || b.Baseline != nil || b.Old != nil) {
				if err := e.recordFault(b.addProbes(ctx, e, op)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// portsFor returns the ports that are measured in a format.
func (b *benchmark) portsFor(format *codec.Format) []*contender {
	return slices.DeleteFunc(slices.Clone(b.ports), func(c *contender) bool { return !b.chosen(format) || !c.takes(format) })
}

// newTable returns the empty table of an input, and the codecs to measure for it.
func (b *benchmark) newTable(in *Input) (*Table, []*entry) {
	formats := slices.DeleteFunc(slices.Clone(b.formats), func(f *codec.Format) bool {
		return !b.shown(f) || !in.fits(f) || !f.KnownBytes() && len(b.portsFor(f)) == 0
	})
	most := b.rowLimit(in, formats...)
	var entries []*entry
	for _, format := range formats {
		format, _ = format.For(codec.Params{codec.ParamColumns: in.Schema.ColumnList()}) // a table takes the input's
		entries = append(entries, b.entriesOf(format, b.newCutter(in, format, most))...)
	}
	for _, general := range generalFormats {
		format := *general
		format.Schema = in.Schema
		entries = append(entries, newEntry(&format, General, new(local), b.newCutter(in, &format, most)))
	}
	return in.table(most), entries
}

// entriesOf returns our codec of a format, if there is one, and then the ports'.
func (b *benchmark) entriesOf(format *codec.Format, cut cutter) []*entry {
	var entries []*entry
	if format.KnownBytes() {
		entries = append(entries, newEntry(format, Builtin, new(local), cut))
	}
	for _, c := range b.portsFor(format) {
		e := newEntry(format, c.role, c.Port, cut)
		c.applyClaims(e, cut.in)
		entries = append(entries, e)
	}
	return entries
}

func newEntry(format *codec.Format, role Role, by caller, cut cutter) *entry {
	return &entry{
		result: &Result{Format: format.Name, Role: role, Block: cut.block},
		format: format, codec: by, ops: ops, pieces: cut.pieces(), cut: cut,
	}
}

// applyClaims narrows an entry to what the port claims, or skips it.
func (c *contender) applyClaims(e *entry, in *Input) {
	r, limits := e.result, c.claims.For(e.format)
	r.Name, r.Version = c.info.Name, c.info.Version
	if r.Name == "" {
		r.Name = "port"
	}
	e.ops = slices.DeleteFunc(slices.Clone(ops), func(op codec.Op) bool { return !limits.Takes(op) })
	if in.cases != nil && e.format.AlwaysReadable() {
		e.ops = []codec.Op{codec.Encode} // the export does not ask it to read its own streams
	}
	switch {
	case len(e.ops) == 1 && !e.format.KnownBytes():
		r.Skipped = "with one direction only, there is no round trip to check"
	case r.Block > 0 && slices.Contains(c.info.Withheld, codec.ParamBlock):
		r.Skipped = "the port cannot be given a block size"
	}
	for i := range e.pieces {
		if claim := limits.Outside(e.pieces[i].values, e.pieces[i].params); claim != "" {
			r.Skipped = "the data is outside its claim " + claim
			break
		}
	}
}

// compare adds the ratios of a port to our codec, of the subject to its old build,
// and of a format to its fallback.
func (r *Report) compare() {
	for t, result := range r.results {
		var rivals []*Result
		if result.Role == Port {
			rivals = append(rivals, t.find(Builtin, result.Format))
		}
		if result.Role == r.Subject {
			rivals = append(rivals, t.find(Old, result.Format))
			if format, err := codec.Lookup(result.Format); err == nil {
				rivals = append(rivals, t.find(result.Role, format.Fallback))
			}
		}
		for _, rival := range rivals {
			if !result.measured() || !rival.measured() {
				continue
			}
			c := Comparison{
				Data: t.Data, Column: t.Column, Codec: result.label(), Versus: rival.label(),
				Encode: speedRatio(result.Encode, rival.Encode), Decode: speedRatio(result.Decode, rival.Decode),
			}
			if rival.Size > 0 {
				c.Size = float64(result.Size) / float64(rival.Size)
			}
			r.Comparisons = append(r.Comparisons, c)
		}
	}
}

var cpuModel = regexp.MustCompile(`(?m)^model name\s*: (.*)$`)

// ThisMachine describes where this process runs.
func ThisMachine() Machine {
	m := Machine{OS: runtime.GOOS, Arch: runtime.GOARCH, Go: runtime.Version()}
	info, _ := os.ReadFile("/proc/cpuinfo") // elsewhere the processor goes unnamed
	if match := cpuModel.FindSubmatch(info); match != nil {
		m.CPU = string(match[1])
	}
	return m
}
