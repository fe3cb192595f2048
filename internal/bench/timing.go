package bench

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/tickproof/tickproof/codec"
)

const (
	// wholeSampleTime is the least length of a sample on a whole input.
	wholeSampleTime = 2 * time.Millisecond
	// In each round a probe gets as many samples as fit in probeRoundTime, up to mostProbeSamples.
	probeRoundTime   = 20 * time.Millisecond
	mostProbeSamples = 7

	// These end the warm-up of a port whose time does not grow with the repeats.
	maxRepeat  = 1 << 22
	mostRaises = 8
	// On a coarse clock a sample lasts ticksPerSample ticks. No clock is coarser than coarsestTick.
	ticksPerSample = 30
	coarsestTick   = 16 * time.Millisecond
)

// timing collects samples of one direction of one codec: on the whole input for
// a table, or on a probe for a gate.
type timing struct {
	*entry
	op     codec.Op
	pieces []piece
	// probeRows is the length of the probe, or 0 for the whole input.
	probeRows int

	// Calibration sets the calls in a sample, the samples in a round, and the rough time of a call.
	repeat, samples int
	roughNS         float64
	// callNS is the time of one call in each sample. For a probe, unitNS is the
	// time of one unit of the workload, measured for as long just after it.
	callNS, unitNS []float64
}

// speed is where the results go. It is nil once the codec has failed or given no time.
func (t *timing) speed() *Speed { return t.result.speed(t.op) }

// sample runs the timings in turns, so that a slow spell of the machine falls on
// all alike, for at least so many rounds and so long. It may be called again to add samples.
func (m *meter) sample(ctx context.Context, timings []*timing, rounds int, span time.Duration, onRound func()) error {
	if len(timings) == 0 {
		return nil
	}
	for _, t := range timings {
		if err := t.recordFault(m.calibrate(ctx, t)); err != nil {
			return err
		}
	}
	for round, start := 0, time.Now(); round < rounds || time.Since(start) < span && ctx.Err() == nil; round++ {
		for i := range timings {
			t := timings[(i+round)%len(timings)]
			if err := t.recordFault(m.takeTurn(ctx, t)); err != nil {
				return err
			}
		}
		if round < rounds {
			onRound()
		}
	}
	for _, t := range timings {
		switch speed := t.speed(); {
		case speed == nil:
		case t.probeRows == 0:
			*speed = *newSpeed(t.table.Bytes, t.callNS)
		case t.probeRows == probeRows:
			speed.Cost = m.cost(t)
		default:
			speed.ShortCost = m.cost(t)
			speed.ShortCost.Rows = t.probeRows
		}
	}
	return ctx.Err()
}

func (m *meter) takeTurn(ctx context.Context, t *timing) error {
	if t.probeRows > 0 {
		m.chain.time(float64(m.sampleTime)*0.6, m.sampleTime)
	}
	for i := 0; i < t.samples && t.speed() != nil; i++ {
		elapsed, err := t.pass(ctx, t.op, t.pieces, t.repeat)
		if err != nil || elapsed == 0 {
			t.result.setSpeed(t.op, nil)
			return err
		}
		t.callNS = append(t.callNS, float64(elapsed)/float64(t.repeat))
		if t.probeRows > 0 {
			t.unitNS = append(t.unitNS, m.workload.time(slices.Min(t.callNS)*float64(t.repeat), m.sampleTime))
		}
	}
	return nil
}

// calibrate finds how many calls fill a sample. A probe takes the best of three
// tries, since an interrupted one would make its samples too short.
func (m *meter) calibrate(ctx context.Context, t *timing) error {
	if t.speed() == nil {
		return nil
	}
	tries, target, mostSamples := 1, wholeSampleTime, 1
	if t.probeRows > 0 {
		tries, target, mostSamples = 3, m.sampleTime, mostProbeSamples
		if _, err := t.pass(ctx, codec.Encode, t.pieces, 0); err != nil { // gives the probe its stream
			return err
		}
	}
	t.roughNS = math.Inf(1)
	for range tries {
		repeat, elapsed, err := t.warmUp(ctx, target)
		if err != nil || repeat == 0 {
			t.result.setSpeed(t.op, nil)
			return err
		}
		if each := float64(elapsed) / float64(repeat); each < t.roughNS {
			t.roughNS, t.repeat, t.samples = each, repeat, min(mostSamples, int(probeRoundTime/elapsed)+1)
		}
	}
	return nil
}

// warmUp returns the repeats that make a sample last as long as target, and that
// sample's time. It returns no repeats for a port that gives no usable time.
func (t *timing) warmUp(ctx context.Context, target time.Duration) (int, time.Duration, error) {
	coarse := false
	for repeat, raises := 1, 0; ; {
		start := time.Now()
		elapsed, err := t.pass(ctx, t.op, t.pieces, repeat)
		if coarse && elapsed > 0 {
			coarse, target = false, max(target, ticksPerSample*min(elapsed, coarsestTick))
		}
		switch {
		case err != nil:
			return 0, 0, err
		case elapsed >= target:
			return repeat, elapsed, nil
		case elapsed > 0 && (repeat == maxRepeat || raises == mostRaises):
			t.result.Note = "its ns does not grow with repeat=N; it must be the total of all N calls"
			return 0, 0, nil
		case elapsed > 0:
			raises++
			repeat = int(min(maxRepeat, float64(repeat)*1.1*float64(target)/float64(elapsed)+1))
		case repeat == maxRepeat || repeat > 1 && time.Since(start) > 2*coarsestTick:
			t.result.Note = cmp.Or(t.result.Note,
				"it reports no time (ns); in an adapter from tickproof init, put the codec's call inside timed")
			return 0, 0, nil
		default:
			// The port gives no time at all, or its clock is too coarse: more repeats tell which.
			coarse, repeat = true, min(maxRepeat, 4*repeat)
		}
	}
}
