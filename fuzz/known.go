package fuzz

import (
	"context"
	"slices"

	"github.com/tickproof/tickproof/internal/judge"
)

// learnKnown finds out what the listed failures are like. A list names cases of the corpus,
// which the fuzzer never draws, so the corpus is run and those failures are investigated.
func (c *campaign) learnKnown(ctx context.Context, target *judge.Target) error {
	if c.Known.IsEmpty() {
		return nil
	}
	run, err := judge.Run(ctx, target, judge.Options{Require: c.Require, Known: c.Known, AllowSkips: true})
	if err != nil {
		return err
	}
	if len(run.Deciding()) > 0 {
		c.report.Problems = append(c.report.Problems, "the corpus has failures that the list does not cover; `tickproof run` shows them")
	}
	for _, s := range c.subjects {
		if s.known, err = s.inquiry.Learn(ctx, judge.NewBudget(c.port, shrinkingAllowance), run); err != nil {
			return err
		}
	}
	c.port.Restart()
	return nil
}

// isKnown reports whether a finding is a listed fault on another input. It needs the rules to be settled.
func (f *finding) isKnown() bool { return slices.ContainsFunc(f.subject.known, f.result.SameFault) }

// excuseKnown marks the known findings. A format's failures are counted as known only if all of its findings are.
func (c *campaign) excuseKnown(findings []*finding) {
	for _, s := range c.subjects {
		allKnown := len(s.known) > 0
		for _, f := range findings {
			switch {
			case f.subject != s:
			case f.isKnown():
				f.result.Status = judge.KnownFailure
			default:
				allKnown = false
			}
		}
		if allKnown {
			s.tally.ExcuseFailures()
		}
	}
}
