package judge

import (
	"context"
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
	deadline     time.Time
	// AllowStalls lets a time-out or a memory overrun be investigated too.
	AllowStalls bool
	// stalls counts the time-outs and memory overruns, each of which takes seconds.
	stalls int
}

// NewBudget allows experiments on a port for some time from now, or 0 for no limit of time.
func NewBudget(p port.Port, limit time.Duration) *Budget {
	b := &Budget{Port: p, calls: budgetCalls, bytes: budgetBytes}
	if limit > 0 {
		b.deadline = time.Now().Add(limit)
	}
	return b
}

// Call passes a request on even if the budget is spent, so that no check is cut short.
func (b *Budget) Call(ctx context.Context, r port.Request) (port.Outcome, error) {
	outcome, err := b.Port.Call(ctx, r)
	b.calls, b.bytes = b.calls-1, b.bytes-r.Size()
	if outcome.Status == port.Timeout || outcome.Status == port.OutOfMemory {
		b.stalls++
	}
	return outcome, err
}

func (b *Budget) spent() bool {
	return b.calls <= 0 || b.bytes <= 0 || b.stalls >= 2 || !b.deadline.IsZero() && time.Now().After(b.deadline)
}

// share returns a test of whether one specimen has had its part: half of what is left now, at most.
func (b *Budget) share() (spent func() bool) {
	calls, bytes := b.calls-min(specimenCalls, b.calls/2), b.bytes/2
	deadline := time.Now().Add(time.Until(b.deadline) / 2)
	return func() bool {
		return b.spent() || b.calls <= calls || b.bytes <= bytes || !b.deadline.IsZero() && time.Now().After(deadline)
	}
}
