package bench

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/tickproof/tickproof/codec"
)

// Other work on the machine only ever adds time. It can move a median by a
// quarter, but among many short samples a few run undisturbed, and their time
// hardly moves. So a gate times a probe, the first rows of an input, and compares
// its cost: the time of its quickest samples over that of a fixed workload.
const (
	// Stored baselines depend on the probe's size.
	probeRows      = 2048
	probeLineBytes = 16
	// A call longer than longCall samples is always disturbed on a busy machine,
	// so such a codec gets a second, shorter probe.
	longCall   = 3
	fewestRows = 32

	probeSampleTime = 200 * time.Microsecond
	probeRounds     = 21

	// The cost is that of the fourth quickest sample. The number of samples below
	// a low quantile is a Poisson variable, here with a mean of 3.7, so the
	// quickest and the ninth quickest enclose that quantile with 96% confidence.
	costRank  = 3
	upperRank = 8
)

// meter times codecs beside two fixed pieces of work.
type meter struct {
	// A busy thread on the same core can slow the workload more than it slows a
	// codec. It hardly slows the chain of multiplications, so their ratio reveals it.
	workload, chain reference
	// sampleTime is the least length of a sample on a probe.
	sampleTime time.Duration
	// span is the least time that the probes' samples are spread over, so that one
	// slow spell cannot cover them all.
	span time.Duration
}

func realMeter() *meter {
	// Some systems' clocks tick too slowly for the usual sample.
	tick := time.Hour
	for range 3 {
		start, elapsed := time.Now(), time.Duration(0)
		for elapsed == 0 {
			elapsed = time.Since(start)
		}
		tick = min(tick, elapsed)
	}
	return &meter{
		workload: reference{run: timeWorkload}, chain: reference{run: timeChain},
		sampleTime: max(probeSampleTime, ticksPerSample*tick), span: 2 * time.Second,
	}
}

// reference is a fixed piece of work.
type reference struct {
	run func(units int) time.Duration
	// quickest is the shortest time yet of one unit, in nanoseconds; 0 before the first.
	quickest float64
}

// time runs for about ns nanoseconds and at least half a sample, and returns the time of one unit.
func (r *reference) time(ns float64, sample time.Duration) float64 {
	quickest := cmp.Or(r.quickest, math.Inf(1))
	for units := int(ns/quickest) + 1; ; units *= 2 {
		if elapsed := r.run(units); elapsed >= sample/2 {
			each := float64(elapsed) / float64(units)
			r.quickest = min(quickest, each)
			return each
		}
	}
}

// workloadRatio is the workload's time over the chain's, or 0 if nothing was timed.
func (m *meter) workloadRatio() float64 {
	return m.workload.quickest / cmp.Or(m.chain.quickest, math.Inf(1))
}

func (m *meter) sampleProbes(ctx context.Context, probes []*timing, onRound func()) error {
	return m.sample(ctx, probes, probeRounds, m.span, onRound)
}

// sharpenCosts times a probe again while its upper bound is far above its cost.
// Stored like that, the bound would hide slowdowns from every later gate.
func (b *benchmark) sharpenCosts(ctx context.Context) error {
	const closeEnough = 1.08
	sharp := func(t *timing) bool {
		if t.speed() == nil {
			return true
		}
		cost := t.speed().costOf(t.probeRows)
		return cost.High <= cost.Probe*closeEnough
	}
	for range attempts - 1 {
		if err := b.meter.sampleProbes(ctx, slices.DeleteFunc(slices.Clone(b.probes), sharp), func() {}); err != nil {
			return err
		}
	}
	return nil
}

func newProbe(e *entry, op codec.Op, rows int) *timing {
	return &timing{entry: e, op: op, probeRows: rows, pieces: e.cut.probe(rows)}
}

// addProbes gives one direction its probe, and a short one if its calls are slow
// or the other side of the gate has one.
func (b *benchmark) addProbes(ctx context.Context, e *entry, op codec.Op) error {
	full := newProbe(e, op, probeRows)
	b.probes = append(b.probes, full)
	if rows := b.otherSidesShortRows(e, op); rows > 0 {
		b.probes = append(b.probes, newProbe(e, op, rows))
		return nil
	}
	if e.result.Role == Old {
		return nil
	}
	short := full
	for ; short.probeRows > fewestRows; short = newProbe(e, op, short.probeRows/2) {
		if err := b.meter.calibrate(ctx, short); err != nil {
			return err
		}
		if short.roughNS <= float64(longCall*b.meter.sampleTime) {
			break
		}
	}
	if len(short.pieces[0].values) < len(full.pieces[0].values) {
		b.probes = append(b.probes, short)
	}
	return nil
}

// otherSidesShortRows returns the length of the short probe that an entry will
// be compared with: the subject's for an old build, and the baseline's for the subject.
func (b *benchmark) otherSidesShortRows(e *entry, op codec.Op) int {
	if e.result.Role == Old {
		if probes := b.probesOf(e.table.find(b.report.Subject, e.result.Format), op); len(probes) > 1 {
			return probes[1].probeRows
		}
		return 0
	}
	if b.Baseline == nil || b.Baseline.table(e.table) == nil {
		return 0
	}
	before := b.Baseline.table(e.table).find(b.Baseline.Subject, e.result.Format)
	if !before.measured() || before.speed(op) == nil || before.speed(op).ShortCost == nil {
		return 0
	}
	return before.speed(op).ShortCost.Rows
}

// probesOf returns the probes of one direction of a result, the full one first.
func (b *benchmark) probesOf(result *Result, op codec.Op) []*timing {
	return slices.DeleteFunc(slices.Clone(b.probes), func(t *timing) bool { return t.result != result || t.op != op })
}

// cost divides by the workload's samples that lay between the probe's. They are
// as long, and so as often disturbed. The upper bound assumes that they were not.
func (m *meter) cost(t *timing) *Cost {
	slices.Sort(t.callNS)
	slices.Sort(t.unitNS)
	unit := t.unitNS[costRank]
	cost := &Cost{Probe: t.callNS[costRank] / unit, Low: t.callNS[0] / unit, High: t.callNS[upperRank] / m.workload.quickest}
	whole := t.entry.pieces
	if t.probeRows == probeRows && (len(whole) > 1 || len(t.pieces[0].values) < len(whole[0].values)) {
		cost.Whole = estimate(t.speed().Nanoseconds).Median / m.workload.quickest
	}
	return cost
}

// wholeCost returns the lowest cost of the whole input in a few tries, each
// beside an equally long run of the workload, which any load slows as much.
func (m *meter) wholeCost(ctx context.Context, e *entry, op codec.Op) (float64, error) {
	lowest := math.Inf(1)
	for range 7 {
		elapsed, err := e.pass(ctx, op, e.pieces, 1)
		if err != nil {
			return 0, err
		}
		lowest = min(lowest, float64(elapsed)/m.workload.time(float64(elapsed), m.sampleTime))
	}
	return lowest, nil
}
