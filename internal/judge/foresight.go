package judge

import (
	"context"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// This file holds what a search on new inputs needs in order to get past the faults that are known.

// ExpectsToFail reports whether a valid case has what an investigated failure was found to need.
func (q *Inquiry) ExpectsToFail(c *vectors.Case) bool {
	var own *traits
	for _, side := range q.sides {
		for _, s := range side.specimens {
			if s.suspicion == nil || c.Kind == vectors.Reject || c.Kind == vectors.Refuse {
				continue
			}
			if own == nil {
				own = q.subject.traitsOf(c)
			}
			if s.suspicion.holds(own) {
				return true
			}
		}
	}
	return false
}

// Learn takes a run's passes and known failures as evidence, and investigates the latter. It
// returns them, so that the rules that they get in the end can be compared with those of new failures.
func (q *Inquiry) Learn(ctx context.Context, budget *Budget, run *Report) (known []*Result, err error) {
	for i := range run.Cases {
		r := &run.Cases[i]
		if r.suite != q.subject.Suite || r.Status == Fail {
			continue
		}
		if q.Add(r); r.Status == KnownFailure && r.SameAs == "" {
			r.Status = Fail // as the experiments' own results have
			known = append(known, r)
		}
	}
	return known, q.investigateAll(ctx, budget, func(*Result) bool { return true })
}

// SameFault reports whether two failures of one inquiry break the same rules in the same way.
func (r *Result) SameFault(other *Result) bool {
	return r.Level == other.Level && r.listedCause() == other.listedCause() && slices.Equal(r.Rules, other.Rules)
}

// Symptom says how a failure shows, before anything is known of its cause.
func (r *Result) Symptom() string { return fmt.Sprint(r.Level, r.op, r.listedCause(), " ", r.symptom) }

// IsEmpty reports whether the list lets no case fail.
func (k *KnownFailures) IsEmpty() bool { return k == nil || len(k.failures.all)+len(k.findings) == 0 }

// ExcuseFailures counts every failure as a known one.
func (t *Tally) ExcuseFailures() {
	for _, counts := range []*Counts{&t.lossless.Counts, &t.canonical.Counts, &t.hardened.Counts, &t.breakdowns} {
		counts.Known, counts.Failed = counts.Known+counts.Failed, 0
	}
}

// ChecksFor returns those of a case's checks that can decide a verdict on these levels.
// A crash in any check fails the hardened level.
func (s *Subject) ChecksFor(c *vectors.Case, levels []spec.Level) ([]*Check, error) {
	checks, err := s.Checks(c)
	if slices.Contains(levels, spec.Hardened) {
		return checks, err
	}
	return slices.DeleteFunc(checks, func(k *Check) bool { return !slices.Contains(levels, k.levelFor(c)) }), err
}
