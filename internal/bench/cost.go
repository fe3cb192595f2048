package bench

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/tickproof/tickproof/codec"
)

// Load only ever adds time. On a shared machine it moves a median by a quarter,
// but among many short slices a few run undisturbed, and their time hardly moves
// at all. So a cost is a codec's time near that floor, over the fixed
// workload's.
const (
	// Stored baselines depend on the probe's size.
	probeRows      = 2048
	probeLineBytes = 16
	// A call that outlasts a few slices never runs undisturbed on a busy machine,
	// so it gets a second probe, of fewer rows.
	longCall   = 3 // slices
	fewestRows = 32

	sliceTime  = 200 * time.Microsecond
	batchTime  = 20 * time.Millisecond
	mostSlices = 7 // in a batch
	batches    = 21

	// The fourth shortest slice estimates the quantile that 3.7 slices are
	// expected below. Their number is a Poisson variable, so the shortest and
	// the ninth shortest enclose it with 96% confidence.
	floorRank = 3
	upperRank = 8
)

// meter measures costs.
type meter struct {
	// A neighbour on the core's other thread can slow the workload more than a
	// codec, for seconds on end. It hardly slows the chain, which shows that up.
	workload, chain reference
	slice           time.Duration
	// span is the least time that a measurement is spread over, so that one
	// slow spell cannot cover it.
	span time.Duration
}

// reference is a fixed piece of work.
type reference struct {
	run func(units int) time.Duration
	// floor is the shortest time yet of one unit, in nanoseconds; 0 before the first.
	floor float64
}

// time runs for about so many nanoseconds and at least half a slice, and returns
// the time of one unit.
func (r *reference) time(ns float64, slice time.Duration) float64 {
	floor := cmp.Or(r.floor, math.Inf(1))
	for units := int(ns/floor) + 1; ; units *= 2 {
		if elapsed := r.run(units); elapsed >= slice/2 {
			each := float64(elapsed) / float64(units)
			r.floor = min(floor, each)
			return each
		}
	}
}

// drag is the workload's time in units of the chain, or 0 if nothing was timed.
func (m *meter) drag() float64 { return m.workload.floor / cmp.Or(m.chain.floor, math.Inf(1)) }

func realMeter() *meter {
	// Some systems' clocks tick too slowly for the usual slice.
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
		slice: max(sliceTime, ticksPerSample*tick), span: 2 * time.Second,
	}
}

// gauge is one direction of an entry, while its cost is measured.
type gauge struct {
	*entry
	op             codec.Op
	rows           int
	probe          []piece
	repeat, slices int
	// roughly is the time of one call, as calibration found it.
	roughly float64
	// calls and units are the times of one call and of one unit, in slices of
	// equal length.
	calls, units []float64
}

func newGauge(e *entry, op codec.Op, rows int) *gauge {
	return &gauge{entry: e, op: op, rows: rows, probe: e.probeOf(rows)}
}

// addGauges gives one direction its probe, and a short one if it needs that or
// is to be compared on one.
func (b *benchmark) addGauges(ctx context.Context, e *entry, op codec.Op) error {
	full := newGauge(e, op, probeRows)
	b.gauges = append(b.gauges, full)
	if rows := b.settledShortRows(e, op); rows > 0 {
		b.gauges = append(b.gauges, newGauge(e, op, rows))
		return nil
	}
	if e.result.Role == Old {
		return nil
	}
	short := full
	for ; short.rows > fewestRows; short = newGauge(e, op, short.rows/2) {
		if err := b.meter.calibrate(ctx, short); err != nil {
			return err
		}
		if short.roughly <= float64(longCall*b.meter.slice) {
			break
		}
	}
	if len(short.probe[0].values) < len(full.probe[0].values) {
		b.gauges = append(b.gauges, short)
	}
	return nil
}

// settledShortRows returns the rows of the short probe on the other side of a
// gate: the subject's for an old build, and the baseline's for the subject.
func (b *benchmark) settledShortRows(e *entry, op codec.Op) int {
	if e.result.Role == Old {
		subject := e.table.find(b.report.Subject, e.result.Format)
		for _, g := range b.gauges {
			if g.result == subject && g.op == op && g.rows < probeRows {
				return g.rows
			}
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

func (g *gauge) speed() *Speed { return g.result.speed(g.op) }

// measure adds interleaved batches of slices to every gauge, and sets its cost.
func (m *meter) measure(ctx context.Context, gauges []*gauge, onBatch func()) error {
	if len(gauges) == 0 {
		return nil
	}
	for _, g := range gauges {
		if err := g.settle(m.calibrate(ctx, g)); err != nil {
			return err
		}
	}
	for batch, start := 0, time.Now(); batch < batches || time.Since(start) < m.span && ctx.Err() == nil; batch++ {
		for _, g := range gauges {
			if err := g.settle(m.batch(ctx, g)); err != nil {
				return err
			}
		}
		if batch < batches {
			onBatch()
		}
	}
	for _, g := range gauges {
		switch {
		case g.speed() == nil:
		case g.rows == probeRows:
			g.speed().Cost = m.cost(g)
		default:
			g.speed().ShortCost = m.cost(g)
			g.speed().ShortCost.Rows = g.rows
		}
	}
	return ctx.Err()
}

// cost allows for slices too long to run undisturbed. The workload's slices
// beside them suffer alike, so the cost is relative to those; but the upper
// bound takes no such discount.
func (m *meter) cost(g *gauge) *Cost {
	slices.Sort(g.calls)
	slices.Sort(g.units)
	unit := g.units[floorRank]
	cost := &Cost{Probe: g.calls[floorRank] / unit, Low: g.calls[0] / unit, High: g.calls[upperRank] / m.workload.floor}
	if g.rows == probeRows && (len(g.probe[0].values) < len(g.pieces[0].values) || len(g.pieces) > 1) {
		cost.Whole = estimate(g.speed().Nanoseconds).Median / m.workload.floor
	}
	return cost
}

// calibrate takes the best of a few tries, since any one may be interrupted.
func (m *meter) calibrate(ctx context.Context, g *gauge) error {
	if g.speed() == nil {
		return nil
	}
	if _, err := g.pass(ctx, codec.Encode, g.probe, 0); err != nil {
		return err
	}
	g.roughly = math.Inf(1)
	for range 3 {
		repeat, elapsed, err := g.warmUp(ctx, g.op, g.probe, m.slice)
		if err != nil || repeat == 0 {
			g.result.setSpeed(g.op, nil)
			return err
		}
		if each := float64(elapsed) / float64(repeat); each < g.roughly {
			g.roughly, g.repeat, g.slices = each, repeat, int(min(mostSlices, batchTime/elapsed+1))
		}
	}
	return nil
}

func (m *meter) batch(ctx context.Context, g *gauge) error {
	m.chain.time(float64(m.slice)*0.6, m.slice)
	for i := 0; i < g.slices && g.speed() != nil; i++ {
		elapsed, err := g.pass(ctx, g.op, g.probe, g.repeat)
		if err != nil || elapsed == 0 {
			g.result.setSpeed(g.op, nil)
			return err
		}
		g.calls = append(g.calls, float64(elapsed)/float64(g.repeat))
		g.units = append(g.units, m.workload.time(slices.Min(g.calls)*float64(g.repeat), m.slice))
	}
	return nil
}

// wholeCost returns the lowest cost of the whole input in a few tries, each
// beside an equally long run of the workload, which any load slows as much.
func (m *meter) wholeCost(ctx context.Context, g *gauge) (float64, error) {
	lowest := math.Inf(1)
	for range 7 {
		elapsed, err := g.pass(ctx, g.op, g.pieces, 1)
		if err != nil {
			return 0, err
		}
		lowest = min(lowest, float64(elapsed)/m.workload.time(float64(elapsed), m.slice))
	}
	return lowest, nil
}
