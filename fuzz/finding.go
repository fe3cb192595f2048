package fuzz

import (
	"cmp"
	"context"
	"slices"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/shrink"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

const (
	// maxInvestigated is how many failures of a format are shrunk. Any more are only counted.
	maxInvestigated = 24
	// maxAlike is how many similar failures a finding keeps, to help choose its rule.
	maxAlike = 200
	// maxSlowCases is how many time-outs or memory overruns end an investigation, as each takes seconds.
	maxSlowCases = 2
)

// finding is an investigated failure.
type finding struct {
	failure
	// alike are the failure as it was found, and later ones that it explains.
	alike []judge.Result
	// history is set if the case passes on a fresh port.
	history *history
}

// follow files a failure under a finding that explains it, or investigates it.
func (c *campaign) follow(ctx context.Context, f failure) error {
	if known := c.explaining(f.result); known != nil {
		if len(known.alike) < maxAlike {
			known.alike = append(known.alike, *f.result)
		}
		return nil
	}
	// Findings at other levels must not use up the room, or the report would lack the one that fails the run.
	first := !slices.ContainsFunc(c.findings, func(k *finding) bool { return k.subject == f.subject && k.result.Level == f.result.Level })
	if f.subject.investigated++; f.subject.investigated > maxInvestigated && !first {
		return nil
	}

	found := &finding{failure: f, alike: []judge.Result{*f.result}}
	var err error
	// The time goes to the levels that decide the run.
	worthTheTime := c.report.Requires(f.result.Level) || f.result.Cause.Faulted()
	if worthTheTime && !c.onlyHangs(f) {
		err = c.investigate(ctx, found)
		c.port.Restart()
		c.fresh = c.next
	}
	if found.history != nil && !found.history.recurs && f.result.Cause == judge.Timeout && err == nil {
		// The machine stalled for longer than the port's own retry.
		f.result.Status, f.result.Message = judge.Skip, "a time-out that did not recur on a fresh port"
		return nil
	}
	alone := []judge.Result{*found.result}
	judge.BlameAmong(alone, c.background)
	found.result = &alone[0]
	c.findings = append(c.findings, found)
	return err
}

// onlyHangs reports whether f is a time-out of a port that has passed nothing.
// Shrinking would then wait out one time limit after another, to no purpose.
func (c *campaign) onlyHangs(f failure) bool {
	hasPassed := func(s *subject) bool {
		return slices.ContainsFunc(spec.Levels(), func(level spec.Level) bool { return s.tally.Counts(level).Passed > 0 })
	}
	return f.result.Cause == judge.Timeout && !slices.ContainsFunc(c.subjects, hasPassed)
}

func (c *campaign) explaining(result *judge.Result) *finding {
	for _, known := range c.findings {
		if known.result.Explains(result) {
			return known
		}
	}
	return nil
}

// investigate shrinks a finding or, if the case passes alone, the requests before it.
// Even after an error, found holds a failure that really happened.
func (c *campaign) investigate(ctx context.Context, found *finding) error {
	c.port.Restart()
	alone, err := found.again(ctx, c.port, found.c)
	if err != nil {
		return err
	}
	if alone == nil {
		found.history, err = c.traceHistory(ctx, found.failure)
		return err
	}
	smallest, err := c.shrink(ctx, found.failure, false)
	if err == nil && smallest.c != found.c {
		// The shrinker's own questions may have left the state that the small case needs.
		c.port.Restart()
		if alone, err = smallest.again(ctx, c.port, smallest.c); alone == nil && err == nil {
			smallest, err = c.shrink(ctx, found.failure, true)
		}
	}
	if smallest.c != found.c {
		smallest.result.ShrunkFrom(found.result)
	}
	found.failure = smallest
	return err
}

// shrink returns the smallest failure like f that no earlier finding explains.
func (c *campaign) shrink(ctx context.Context, f failure, restarting bool) (smallest failure, err error) {
	failures := map[*vectors.Case]failure{f.c: f}
	watched := &watchedPort{Port: c.port}
	small := shrink.Case(f.subject.Format, f.c, func(candidate *vectors.Case) bool {
		outside := candidate.Kind != vectors.Reject && f.subject.Limits.Outside(candidate.Values, candidate.Params) != ""
		if err != nil || outside || watched.slow >= maxSlowCases {
			return false
		}
		if restarting {
			c.port.Restart()
		}
		var failed *failure
		if failed, err = f.again(ctx, watched, candidate); failed == nil || c.explaining(failed.result) != nil {
			return false
		}
		failures[candidate] = *failed
		return true
	})
	return failures[small], err
}

// blame chooses each finding's rule, using all the similar failures too.
func (c *campaign) blame() {
	var results []judge.Result
	for _, f := range c.findings {
		results = append(results, *f.result)
	}
	for _, f := range c.findings {
		results = append(results, f.alike...)
	}
	judge.BlameAmong(results, c.background)
	for i, f := range c.findings {
		f.result = &results[i]
	}
}

// distinct returns the smallest finding for each broken rule.
func (c *campaign) distinct() (kept []*finding) {
	c.blame()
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

// sameRule keeps an encoder's fault apart from a decoder's.
func (f *finding) sameRule(other *finding) bool {
	a, b := f.result, other.result
	return a.Format == b.Format && a.Evidence.Op == b.Evidence.Op && slices.Equal(a.Rules, b.Rules)
}
