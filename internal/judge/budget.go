package judge

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/tickproof/tickproof/internal/port"
)

// The requests that one format's experiments may make. Counting them, and not only
// the time, gives a port that is quick enough the same findings in every run.
const (
	budgetCalls = 12000
	budgetBytes = 96 << 20
	// specimenCalls is the part that shrinking one failure may take.
	specimenCalls = 1500
)

// Budget is a port that counts what experiments cost. The zero value allows none.
type Budget struct {
	port.Port
	calls, bytes int
	// time is how long the port may still take over its answers.
	time time.Duration
	// AllowStalls lets a time-out or a memory overrun be investigated too.
	AllowStalls bool
	// stalls counts the time-outs and memory overruns, each of which takes seconds.
	stalls int
}

// NewBudget allows experiments on a port until its answers have taken some time; 0 is no limit of time.
func NewBudget(p port.Port, limit time.Duration) *Budget {
	return &Budget{Port: p, calls: budgetCalls, bytes: budgetBytes, time: cmp.Or(limit, math.MaxInt64)}
}

// NewReplayBudget allows any number of requests, until two of them have stalled.
func NewReplayBudget(p port.Port) *Budget {
	return &Budget{Port: p, calls: math.MaxInt, bytes: math.MaxInt, time: math.MaxInt64, AllowStalls: true}
}

// Call passes a request on even if the budget is spent, so that no check is cut short.
func (b *Budget) Call(ctx context.Context, r port.Request) (port.Outcome, error) {
	began := time.Now()
	outcome, err := b.Port.Call(ctx, r)
	b.calls, b.bytes, b.time = b.calls-1, b.bytes-r.Size(), b.time-time.Since(began)
	if outcome.Status == port.Timeout || outcome.Status == port.OutOfMemory {
		b.stalls++
	}
	return outcome, err
}

func (b *Budget) spent() bool {
	return b.calls <= 0 || b.bytes <= 0 || b.time <= 0 || b.stalls >= 2 || b.stalls >= 1 && !b.AllowStalls
}

// share returns a test of whether one specimen has had its part: a third of the time that is left now, at most.
func (b *Budget) share() (spent func() bool) {
	calls, bytes, left := b.calls-min(specimenCalls, b.calls/3), b.bytes/2, b.time-b.time/3
	return func() bool { return b.spent() || b.calls <= calls || b.bytes <= bytes || b.time <= left }
}
