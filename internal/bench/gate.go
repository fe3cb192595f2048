package bench

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
)

// DefaultThreshold is the share by which a call may take longer before a gate fails.
const DefaultThreshold = 0.12

const (
	// attempts is how many measurements together must show a slowdown. Each gives
	// the codec more chances to run undisturbed.
	attempts = 4
	// wholeLimit bounds the growth of a whole input's cost. That is too noisy
	// for the threshold, but shows what a probe cannot: work that grows too fast.
	wholeLimit = 2
	// visibleSlowdown is one that a gate should see; a note says where it could not.
	visibleSlowdown = 0.25
)

// OtherProcessor is the finding that a baseline's speeds say nothing about this machine.
const OtherProcessor = "other-processor"

// Gate is the subject's comparison with a baseline or with an old build.
type Gate struct {
	Against   string  `json:"against"`
	Threshold float64 `json:"threshold"`
	Held      bool    `json:"held"`
	// Sizes and Speeds count the figures that were compared.
	Sizes    int       `json:"sizes"`
	Speeds   int       `json:"speeds"`
	Failures []Finding `json:"failures,omitempty"`
	Notes    []string  `json:"notes,omitempty"`
}

// Finding is one reason for which a gate does not hold.
type Finding struct {
	Data   string `json:"data"`
	Column string `json:"column"`
	Format string `json:"format"`
	// What is size, encode, decode, missing, other-data, too-noisy or [OtherProcessor].
	What    string `json:"what"`
	Message string `json:"message"`
}

// speedPair is a speed of the subject, and the earlier one that it must keep up with.
type speedPair struct {
	// now are the subject's probes, the full probe first.
	now    []*timing
	before *Speed
	// oldProbes can time the earlier speed again, if it is an old build's in this run.
	oldProbes []*timing
	// discount scales the present costs down if the baseline shared its core.
	discount func() float64
}

// costs yields the earlier and the present cost of each probe that both have.
func (r speedPair) costs(yield func(was, is *Cost) bool) {
	for _, g := range r.now {
		was := r.before.costOf(g.probeRows)
		if was == nil || g.speed() == nil {
			continue
		}
		is, by := g.speed().costOf(g.probeRows), r.discount()
		if !yield(was, &Cost{Probe: is.Probe * by, Low: is.Low * by, High: is.High * by}) {
			return
		}
	}
}

// slowdown describes a slowdown that is both significant and beyond the threshold.
func (r speedPair) slowdown(threshold float64) string {
	for was, is := range r.costs {
		if is.Probe > was.Probe*(1+threshold) && is.Low > was.High {
			return fmt.Sprintf("takes %.2f times as long (%.2f to %.2f)",
				is.Probe/was.Probe, is.Low/was.High, is.High/was.Low)
		}
	}
	return ""
}

// clearSlowdown is the factor that a gate should be able to tell from noise.
func clearSlowdown(threshold float64) float64 { return 1 + max(2*threshold, visibleSlowdown) }

func (r speedPair) tooNoisy(threshold float64) bool { return r.resolution() > clearSlowdown(threshold) }

// inDoubt reports whether even the quickest sample of every probe is clearly
// slower, in timings too noisy to be sure. Noise alone can pass the threshold.
func (r speedPair) inDoubt(threshold float64) bool {
	for was, is := range r.costs {
		if is.Low <= was.Probe*clearSlowdown(threshold) {
			return false
		}
	}
	return r.tooNoisy(threshold)
}

// resolution is the least slowdown that would be significant.
func (r speedPair) resolution() float64 {
	least := math.Inf(1)
	for was, is := range r.costs {
		least = min(least, was.High/was.Probe*is.Probe/is.Low)
	}
	return least / r.discount()
}

// gate compares the subject with the results of one role in an earlier report,
// or in its own.
func (b *benchmark) gate(ctx context.Context, against string, earlier *Report, role Role) error {
	g := &Gate{Against: against, Threshold: b.Threshold}
	b.report.Gates = append(b.report.Gates, g)
	// If another thread slowed the baseline's workload, the baseline's costs are
	// too low, by as much as its ratio to the chain is too high.
	discount := func() float64 {
		if earlier.WorkloadRatio <= 0 {
			return 1
		}
		return min(1, b.meter.workloadRatio()/earlier.WorkloadRatio)
	}
	var pairs []speedPair
	compared := map[string]bool{} // by table and format
	for was, before := range earlier.results {
		if before.Role != role || !before.measured() {
			continue
		}
		table := was
		if earlier != b.report {
			var err error
			if table, err = b.measureAsBefore(ctx, was, before); err != nil {
				return err
			}
		}
		now := g.counterpart(was, before, table, b.report.Subject)
		if now == nil {
			continue
		}
		compared[was.place(now)] = true
		g.compareSize(table, before, now)
		for _, op := range ops {
			switch {
			case before.speed(op) == nil:
			case now.speed(op) == nil:
				g.fail(table, now, string(op), "its speed was measured before, and is not now")
			default:
				pairs = append(pairs, speedPair{b.probesOf(now, op), before.speed(op), b.probesOf(before, op), discount})
			}
		}
	}
	if len(pairs) > 0 && !b.AnyProcessor && !earlier.Machine.sameProcessor(b.report.Machine) {
		pairs = nil
		g.Failures = append(g.Failures, Finding{What: OtherProcessor, Message: fmt.Sprintf(
			"the baseline's speeds are from %s, and a change of processor can hide a slowdown or look like one",
			earlier.Machine)})
	}
	g.Speeds = len(pairs)
	if err := b.compareSpeeds(ctx, g, pairs); err != nil {
		return err
	}
	if len(g.Failures) == 0 {
		g.noteNew(b.report, compared)
	}
	if earlier.Machine != b.report.Machine && g.Speeds > 0 {
		g.Notes = append(g.Notes, fmt.Sprintf("the baseline is from %s", earlier.Machine))
	}
	g.Held = len(g.Failures) == 0 && g.Sizes+g.Speeds > 0
	return nil
}

func (r *Report) table(like *Table) *Table {
	for _, table := range r.Tables {
		if table.Data == like.Data && table.Column == like.Column {
			return table
		}
	}
	return nil
}

func (g *Gate) fail(table *Table, result *Result, what, format string, args ...any) {
	g.Failures = append(g.Failures, Finding{table.Data, table.Column, result.Format, what, fmt.Sprintf(format, args...)})
}

// counterpart finds the subject's result on the same input as before, or fails.
func (g *Gate) counterpart(was *Table, before *Result, table *Table, subject Role) *Result {
	var now *Result
	if table != nil {
		now = table.find(subject, before.Format)
	}
	switch {
	case now == nil:
		g.fail(was, before, "missing", "this run does not have it")
	case !now.measured():
		g.fail(was, before, "missing", "it has no figures now: %s", now.Failure+now.Skipped)
	case table.Rows != was.Rows:
		g.fail(was, before, "other-data", "%d rows before, %d now", was.Rows, table.Rows)
	case table.SHA256 != was.SHA256:
		g.fail(was, before, "other-data", "the values are not the same as before")
	case now.Block != before.Block:
		g.fail(was, before, "other-data", "the block size is not the same as before")
	case now.Streams != before.Streams:
		g.fail(was, before, "other-data", "cut into %d streams before, %d now", before.Streams, now.Streams)
	case was.StreamRows > table.StreamRows:
		g.fail(was, before, "other-data", "a stream held up to %d rows before, %d now", was.StreamRows, table.StreamRows)
	default:
		return now
	}
	return nil
}

func (g *Gate) compareSize(table *Table, before, now *Result) {
	if before.Size == 0 {
		return
	}
	g.Sizes++
	switch {
	case now.Size == 0:
		g.fail(table, now, "size", "it was measured before, and is not now")
	case now.Size > before.Size:
		g.fail(table, now, "size", "grew from %d to %d bytes", before.Size, now.Size)
	}
}

func (b *benchmark) compareSpeeds(ctx context.Context, g *Gate, pairs []speedPair) error {
	kept := func(r speedPair) bool { return r.slowdown(g.Threshold) == "" && !r.inDoubt(g.Threshold) }
	suspects := slices.DeleteFunc(slices.Clone(pairs), kept)
	for attempt := 1; attempt < attempts && len(suspects) > 0; attempt++ {
		var again []*timing
		for _, r := range suspects {
			again = slices.Concat(again, r.now, r.oldProbes)
		}
		if err := b.meter.sampleProbes(ctx, again, func() {}); err != nil {
			return err
		}
		suspects = slices.DeleteFunc(suspects, kept)
	}
	for _, r := range pairs {
		full := r.now[0]
		table, result, op := full.table, full.result, string(full.op)
		if full.speed() == nil {
			reason := cmp.Or(result.Failure, result.Skipped, "it gave no time")
			g.fail(table, result, "missing", "it has no %s speed now: %s", op, reason)
			continue
		}
		if slices.ContainsFunc(suspects, func(suspect speedPair) bool { return suspect.before == r.before }) {
			if slowdown := r.slowdown(g.Threshold); slowdown != "" {
				g.fail(table, result, op, "%s", slowdown)
			} else {
				g.fail(table, result, "too-noisy", "%s seems slower, but the timings are too noisy to be sure", op)
			}
			continue
		}
		if r.tooNoisy(g.Threshold) {
			g.Notes = append(g.Notes, fmt.Sprintf(
				"%s, %s: %s: the timings were too noisy to show a slowdown below %.2f times",
				table.title(), result.Format, op, r.resolution()))
		}
		was, is := r.before.Cost, full.speed().Cost
		limit := was.Whole * max(wholeLimit, 1+g.Threshold)
		if was.Whole == 0 || is.Whole <= limit {
			continue
		}
		lowest, err := b.meter.wholeCost(ctx, full.entry, full.op)
		if err := full.recordFault(err); err != nil {
			return err
		}
		if lowest > limit {
			g.fail(table, result, op, "takes at least %.1f times as long on the whole input", lowest/was.Whole)
		}
	}
	return nil
}

// noteNew names the subject's results that had nothing to be compared with.
func (g *Gate) noteNew(report *Report, compared map[string]bool) {
	for table, result := range report.results {
		if result.Role == report.Subject && result.measured() && !compared[table.place(result)] {
			g.Notes = append(g.Notes, table.place(result)+": new, so not compared")
		}
	}
}
