package fuzz

import (
	"context"
	"math"
	"strings"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/vectors"
)

const (
	// maxHistory is how many earlier cases are replayed to make a failure recur.
	maxHistory = 1 << 15
	// Every replay that ends in a time-out takes seconds, so those go back less far.
	maxHistoryOfAHang = 64
)

// history is what must come before a case for it to fail.
type history struct{ *judge.History }

func (c *campaign) traceHistory(ctx context.Context, f failure) (*history, error) {
	own, reach := c.next-1, maxHistory
	if f.result.Cause == judge.Timeout {
		reach = maxHistoryOfAHang
	}
	past := judge.Past{Length: min(reach, own-c.fresh), Replay: func(p port.Port, back int) (*vectors.Case, error) {
		s, earlier := c.subjectOf(own-back), c.detour(own-back, c.detours[own-back])
		checks, _ := s.ChecksFor(earlier, c.report.Required) // they have run once already
		_, err := s.Judge(ctx, p, earlier, checks)
		return earlier, err
	}}
	traced, err := f.subject.TraceHistory(ctx, judge.NewReplayBudget(c.port), f.result, past)
	return &history{traced}, err
}

func (h *history) size() int {
	if !h.Recurs {
		return math.MaxInt / 2 // any failure that can be repeated is the better example
	}
	return len(strings.Join(h.Requests, ""))
}

func (h *history) annotate(result *judge.Result) {
	lead := "only after earlier requests, "
	if !h.Recurs {
		lead = "once, and neither alone nor after the same requests again, "
	}
	result.Rules, result.Message, result.Requests = []string{judge.RuleStateless}, lead+result.Message, h.Requests
}
