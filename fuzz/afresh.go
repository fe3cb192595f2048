package fuzz

import (
	"context"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/vectors"
)

// These limit the number and the size of the round trips of a format that are repeated across a restart.
const (
	maxRepeats     = 64
	maxRepeatBytes = 64 << 10
)

// keepForRestart remembers a round trip that passed, if only the port's own decoder could check it.
func (s *subject) keepForRestart(c *vectors.Case, check *judge.Check, result judge.Result) {
	small := len(c.Values) > 0 && len(c.Values) <= maxRepeatBytes
	if result.Status == judge.Pass && s.ReadsOwnStream(check) && small && len(s.repeats) < maxRepeats {
		s.repeats = append(s.repeats, judge.Repeat{Subject: s.Subject, Case: c, Check: check, Result: &result})
	}
}

// decodeAfresh finds streams that decode only in the process that encoded them.
func (c *campaign) decodeAfresh(ctx context.Context) error {
	for _, s := range c.subjects {
		if len(s.repeats) > 0 && c.isPast(shrinkingAllowance) {
			c.report.Notes = append(c.report.Notes, "No time was left to decode streams of "+s.Format.Name+" on a restarted port.")
			continue
		}
		if err := judge.DecodeAfresh(ctx, c.port, s.repeats); err != nil {
			return err
		}
		for _, repeat := range s.repeats {
			if result := repeat.Result; result.Status == judge.Fail {
				s.tally.Counts(result.Level).Passed--
				c.count(s, *result)
				c.findings = append(c.findings, &finding{failure: failure{s, repeat.Case, repeat.Check, result}})
			}
		}
	}
	return nil
}
