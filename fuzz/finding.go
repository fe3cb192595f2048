package fuzz

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/spec"
)

const (
	// maxInvestigated is how many failures of a format with one symptom are shrunk. Any more are only counted.
	// A fault that is common must not use up the room of one that shows in another way.
	maxInvestigated = 8
	// maxEvidence is how many passes of a format, and how many failures, help to choose the rules.
	maxEvidence = 2000
)

// finding is an investigated failure.
type finding struct {
	failure
	// history is set if the case passes on a fresh port.
	history *history
}

// follow files a failure under a finding that explains it, or investigates it.
func (c *campaign) follow(ctx context.Context, f failure) error {
	symptom := f.result.Symptom()
	if f.subject.inquiry.Explains(f.result) || f.subject.investigated[symptom] == maxInvestigated {
		f.subject.keepAsEvidence(*f.result)
		f.subject.repeated++
		return nil
	}

	f.subject.investigated[symptom]++
	found := &finding{failure: f}
	found.result = new(*f.result) // the inquiry keeps it, and the caller still has to count the original
	f.subject.inquiry.Add(found.result)
	budget := &judge.Budget{}
	// The time goes to the levels that decide the run.
	worthTheTime := (c.report.Requires(f.result.Level) || f.result.Cause.Faulted()) && !c.onlyHangs(f)
	if worthTheTime {
		budget = judge.NewBudget(c.port, 0)
		budget.AllowStalls = true
	}
	inTime, cancel := c.withAllowance(ctx)
	defer cancel()
	err := c.investigate(inTime, budget, found)
	outOfTime := err != nil && inTime.Err() != nil && ctx.Err() == nil
	if worthTheTime {
		c.port.Restart()
		c.fresh = c.next
	}
	if found.history != nil && !found.history.Recurs && f.result.Cause == judge.Timeout && err == nil {
		// The machine stalled for longer than the port's own retry.
		f.result.Status, f.result.Message = judge.Skip, "a time-out that did not recur on a fresh port"
		return nil
	}
	c.findings = append(c.findings, found)
	if outOfTime {
		return nil
	}
	return err
}

// withAllowance returns a context that ends when the time for shrinking one failure has.
func (c *campaign) withAllowance(ctx context.Context) (context.Context, context.CancelFunc) {
	if c.Time == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, shrinkingAllowance+min(0, c.Time-time.Since(c.began)))
}

// onlyHangs reports whether f is a time-out of a port that has passed nothing.
// Shrinking would then wait out one time limit after another, to no purpose.
func (c *campaign) onlyHangs(f failure) bool {
	hasPassed := func(s *subject) bool {
		return slices.ContainsFunc(spec.Levels(), func(level spec.Level) bool { return s.tally.Counts(level).Passed > 0 })
	}
	return f.result.Cause == judge.Timeout && !slices.ContainsFunc(c.subjects, hasPassed)
}

// keepAsEvidence gives a result to the inquiry, unless it has enough of the kind.
func (s *subject) keepAsEvidence(r judge.Result) {
	if s.kept[r.Status]++; s.kept[r.Status] <= maxEvidence {
		s.inquiry.Add(&r)
	}
}

// investigate shrinks a finding or, if the case passes alone, the requests before it.
// Even after an error, found holds a failure that really happened.
func (c *campaign) investigate(ctx context.Context, budget *judge.Budget, found *finding) error {
	smallest, err := found.subject.inquiry.Investigate(ctx, budget, found.result)
	if smallest == nil {
		found.history, err = c.traceHistory(ctx, found.failure)
		return err
	}
	found.c, found.result = smallest.Case(), smallest
	return err
}

// distinct returns the smallest finding for each broken rule.
func (c *campaign) distinct() (kept []*finding) {
	for _, s := range c.subjects {
		s.inquiry.Settle()
	}
	for _, f := range c.findings {
		if f.history != nil {
			f.history.annotate(f.result)
		}
	}
	// A valid stream shows a fault better than one that the port might also have rejected.
	level := func(f *finding) int { return slices.Index(spec.Levels(), f.result.Level) }
	slices.SortStableFunc(c.findings, func(a, b *finding) int { return cmp.Or(level(a)-level(b), cmp.Compare(a.size(), b.size())) })
	for _, f := range c.findings {
		if !slices.ContainsFunc(kept, f.sameRule) {
			kept = append(kept, f)
		}
	}
	return kept
}

func (f *finding) size() int {
	size := len(f.c.Values) + len(f.c.Stream)
	if f.history != nil {
		size += f.history.size()
	}
	return size
}

// sameRule keeps an encoder's fault apart from a decoder's, and a new one from a known one.
func (f *finding) sameRule(other *finding) bool {
	a, b := f.result, other.result
	return a.Format == b.Format && a.Evidence.Op == b.Evidence.Op && slices.Equal(a.Rules, b.Rules) && f.isKnown() == other.isKnown()
}
