package fuzz

import (
	"context"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/vectors"
)

// So many round trips of a format, each of so many bytes at most, are repeated across a restart.
const (
	maxRepeats     = 64
	maxRepeatBytes = 64 << 10
)

// keepForRestart remembers a round trip that passed with the port's own decoder as its only witness.
func (s *subject) keepForRestart(c *vectors.Case, check vectors.Check, result judge.Result) {
	small := len(c.Values) > 0 && len(c.Values) <= maxRepeatBytes
	if result.Status == judge.Pass && s.ReadsOwnStream(check) && small && len(s.repeats) < maxRepeats {
		s.repeats = append(s.repeats, judge.Repeat{Subject: s.Subject, Case: c, Check: check, Result: &result})
	}
}

// decodeAfresh finds streams that decode only while their encoder's memory lasts.
func (c *campaign) decodeAfresh(ctx context.Context) error {
	for _, s := range c.subjects {
		if err := judge.DecodeAfresh(ctx, c.port, s.repeats); err != nil {
			return err
		}
		for _, repeat := range s.repeats {
			if result := repeat.Result; result.Status == judge.Fail {
				s.counts[result.Level].Passed--
				s.count(*result)
				c.findings = append(c.findings, &finding{failure: failure{s, repeat.Case, repeat.Check, result}})
			}
		}
	}
	return nil
}
