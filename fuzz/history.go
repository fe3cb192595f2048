package fuzz

import (
	"context"
	"math"
	"slices"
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
	// maxReplays limits the replays that look for earlier cases which make no difference.
	maxReplays = 64
)

// history is what must come before a case for it to fail.
type history struct {
	recurs bool
	before []*vectors.Case
	// requests are those of before and of the case itself.
	requests []string
}

// traceHistory replays ever more of the cases before a failure on a fresh port,
// and then leaves out those that make no difference.
func (c *campaign) traceHistory(ctx context.Context, f failure) (h *history, err error) {
	h = &history{}
	replays, slow := 0, 0
	recurs := func(numbers []int) bool {
		if replays++; err != nil || slow >= maxSlowCases {
			return false
		}
		c.port.Restart()
		watched := &watchedPort{Port: c.port, record: true}
		defer func() { slow += watched.slow }()
		before := make([]*vectors.Case, len(numbers))
		for i, number := range numbers {
			s := c.subjectOf(number)
			before[i] = c.draw(number)
			checks, _ := s.Checks(before[i]) // they have run once already
			if _, err = s.Judge(ctx, watched, before[i], checks); err != nil {
				return false
			}
		}
		var failed *failure
		if failed, err = f.again(ctx, watched, f.c); failed != nil {
			*h = history{true, before, watched.requests}
		}
		return failed != nil
	}

	var numbers []int
	own := c.next - 1
	reach := maxHistory
	if f.result.Cause == judge.Timeout {
		reach = maxHistoryOfAHang
	}
	for back, oldest := 1, max(c.fresh, own-reach); own-len(numbers) > oldest && !h.recurs; back *= 2 {
		numbers = numbers[:0]
		for number := max(oldest, own-back); number < own; number++ {
			numbers = append(numbers, number)
		}
		recurs(numbers)
	}
	for chunk := len(numbers) / 2; h.recurs && chunk > 0; chunk /= 2 {
		for at := 0; at < len(numbers) && replays < maxReplays; {
			fewer := slices.Concat(numbers[:at], numbers[min(at+chunk, len(numbers)):])
			if len(fewer) > 0 && recurs(fewer) {
				numbers = fewer
			} else {
				at += chunk
			}
		}
	}
	return h, err
}

func (h *history) size() int {
	if !h.recurs {
		return math.MaxInt / 2 // any failure that can be repeated is the better example
	}
	return len(strings.Join(h.requests, ""))
}

func (h *history) annotate(result *judge.Result) {
	lead := "only after earlier requests, "
	if !h.recurs {
		lead = "once, and neither alone nor after the same requests again, "
	}
	result.Rules, result.Message, result.Requests = []string{judge.RuleStateless}, lead+result.Message, h.requests
}

// watchedPort counts the calls that ran into a limit, and can keep the requests.
type watchedPort struct {
	port.Port
	slow     int
	record   bool
	requests []string
}

func (p *watchedPort) Call(ctx context.Context, r port.Request) (port.Outcome, error) {
	if p.record {
		p.requests = append(p.requests, r.Line(uint64(len(p.requests)+1)))
	}
	outcome, err := p.Port.Call(ctx, r)
	if outcome.Status == port.Timeout || outcome.Status == port.OutOfMemory {
		p.slow++
	}
	return outcome, err
}
