package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/vectors"
)

// maxReplays limits the replays that look for earlier cases which make no difference.
const maxReplays = 64

// History is what must come before a case on a fresh port for it to fail.
type History struct {
	// Recurs is false if no replay made the case fail again.
	Recurs bool
	Before []*vectors.Case
	// Requests are those of Before and of the case itself, as lines of the protocol.
	Requests []string
}

// Past is the cases that a port was given before a failure.
type Past struct {
	Length int
	// Replay judges again the case that came some steps before the failure, from 1 to Length, and returns it.
	Replay func(p port.Port, stepsBack int) (*vectors.Case, error)
}

// TraceHistory replays ever more of the cases before a failure on a fresh port,
// and then leaves out those that make no difference. It stops when the budget is spent.
func (s *Subject) TraceHistory(ctx context.Context, budget *Budget, failure *Result, past Past) (h *History, err error) {
	h = &History{}
	replays := 0
	recurs := func(steps []int) bool {
		if replays++; err != nil || budget.spent() {
			return false
		}
		budget.Restart()
		recording, before := &recordingPort{Port: budget}, make([]*vectors.Case, len(steps))
		for i, back := range steps {
			if before[i], err = past.Replay(recording, back); err != nil {
				return false
			}
		}
		var failed bool
		if failed, err = s.failsAgain(ctx, recording, failure); failed {
			*h = History{true, before, recording.requests}
		}
		return failed
	}

	var steps []int
	for reach := 1; len(steps) < past.Length && !h.Recurs; reach *= 2 {
		steps = steps[:0]
		for back := min(reach, past.Length); back > 0; back-- {
			steps = append(steps, back)
		}
		recurs(steps)
	}
	for chunk := len(steps) / 2; h.Recurs && chunk > 0; chunk /= 2 {
		for at := 0; at < len(steps) && replays < maxReplays; {
			fewer := slices.Concat(steps[:at], steps[min(at+chunk, len(steps)):])
			if len(fewer) > 0 && recurs(fewer) {
				steps = fewer
			} else {
				at += chunk
			}
		}
	}
	return h, err
}

// failsAgain runs a failed check, and those of its case before it, since they may leave the state that makes it fail.
func (s *Subject) failsAgain(ctx context.Context, p port.Port, failure *Result) (bool, error) {
	checks, err := s.Checks(failure.input)
	at := slices.Index(checks, failure.check)
	if at < 0 {
		return false, err
	}
	results, err := s.Judge(ctx, p, failure.input, checks[:at+1])
	return err == nil && results[at].Status == Fail && results[at].SameAs == "" && results[at].Cause == failure.Cause, err
}

// recordingPort keeps the requests.
type recordingPort struct {
	port.Port
	requests []string
}

func (p *recordingPort) Call(ctx context.Context, r port.Request) (port.Outcome, error) {
	p.requests = append(p.requests, r.Line(uint64(len(p.requests)+1)))
	return p.Port.Call(ctx, r)
}

// traceDependence adds to each finding of [RuleStateless] the requests that lead to it, if they can be found.
func (r *run) traceDependence(ctx context.Context) error {
	const tries = 4
	for i := range r.report.Findings {
		f := &r.report.Findings[i]
		if f.Rule != RuleStateless || !r.report.Requires(f.Level) {
			continue
		}
		failures := r.report.CasesOf(f)
		budget := r.budgetFor(r.Port, r.tasks[r.taskIndex(failures[0])].subject)
		for _, failure := range failures[:min(len(failures), tries)] {
			requests, err := r.requestsBefore(ctx, budget, failure)
			if err != nil {
				return err
			}
			if requests != nil {
				f.Smallest, f.Message, f.Input = *failure, failure.Message, inputOf(failure)
				f.Smallest.Requests = requests
				break
			}
		}
	}
	return nil
}

func (r *run) taskIndex(result *Result) int {
	return slices.IndexFunc(r.tasks, func(t task) bool {
		return slices.ContainsFunc(t.results, func(c Result) bool { return c.ID == result.ID })
	})
}

// requestsBefore returns nil unless replaying the tasks before a failure makes it recur.
func (r *run) requestsBefore(ctx context.Context, budget *Budget, failure *Result) ([]string, error) {
	// A run's longest cases would make the requests too long for a report.
	const reach, longestRequests = 64, 1 << 20
	if failure.Cause == Timeout {
		return nil, nil
	}
	at := r.taskIndex(failure)
	past := Past{min(at, reach), func(p port.Port, back int) (*vectors.Case, error) {
		t := r.tasks[at-back]
		_, err := t.subject.Judge(ctx, p, t.c, t.checks)
		return t.c, err
	}}
	h, err := r.tasks[at].subject.TraceHistory(ctx, budget, failure, past)
	if len(strings.Join(h.Requests, "")) > longestRequests {
		return nil, err
	}
	return h.Requests, err
}
