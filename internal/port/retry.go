package port

import (
	"context"
	"time"
)

// The requests before a time-out are remembered up to these totals, which keep
// repeating them cheap.
const (
	maxReplayTime  = 2 * time.Second
	maxReplayBytes = 16 << 20
)

// RetryTimeouts makes a time-out count only if it recurs on a fresh port, since
// a busy machine can stall a sound one. Every kind of port that has a time limit
// is opened through it.
//
// The fresh port first gets the latest requests again. Otherwise a port that
// hangs because of an earlier request, say on a lock that it kept, would pass.
func RetryTimeouts(open Opener) Opener {
	return func(ctx context.Context) (Port, error) {
		p, err := open(ctx)
		if err != nil {
			return nil, err
		}
		return &retrying{Port: p, pace: pace{}}, nil
	}
}

type retrying struct {
	Port
	recent history
	pace   pace
	// A port that has hung and has never answered is not worth a second wait.
	hasHung, hasAnswered bool
}

func (p *retrying) Restart() {
	p.Port.Restart()
	p.recent = history{}
}

func (p *retrying) Call(ctx context.Context, request Request) (Outcome, error) {
	earlier := p.recent.calls
	outcome, err := p.callOnce(ctx, request)
	if err != nil || outcome.Status != Timeout || p.hasHung && !p.hasAnswered {
		return outcome, err
	}
	p.Restart()
	for _, call := range earlier {
		replayed, err := p.callOnce(ctx, call.request)
		if err != nil {
			return Outcome{}, err
		}
		if replayed.Status == Timeout {
			break
		}
	}
	if outcome, err = p.callOnce(ctx, request); outcome.Status == Timeout {
		p.hasHung = true
		outcome.Message = "on both tries, " + outcome.Message
	}
	return outcome, err
}

func (p *retrying) callOnce(ctx context.Context, request Request) (Outcome, error) {
	request.forSize = p.pace.allowance(request)
	began := time.Now()
	outcome, err := p.Port.Call(ctx, request)
	if outcome.Status.EndsProcess() {
		p.recent = history{}
	} else {
		p.hasAnswered = true
		p.recent.add(pastCall{request, time.Since(began)})
	}
	if outcome.Status == OK {
		p.pace.note(request, time.Since(began))
	}
	return outcome, err
}

// history is the latest calls that a port has answered since it started.
type history struct {
	calls []pastCall
	took  time.Duration
	bytes int
}

type pastCall struct {
	request Request
	took    time.Duration
}

func (h *history) add(call pastCall) {
	h.calls = append(h.calls, call)
	h.took, h.bytes = h.took+call.took, h.bytes+len(call.request.Payload)
	for len(h.calls) > 1 && (h.took > maxReplayTime || h.bytes > maxReplayBytes) {
		oldest := h.calls[0]
		h.calls = h.calls[1:]
		h.took, h.bytes = h.took-oldest.took, h.bytes-len(oldest.request.Payload)
	}
}
