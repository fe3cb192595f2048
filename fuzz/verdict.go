package fuzz

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/spec"
)

// maxSkipReasons bounds what a port's own messages can add to the notes.
const maxSkipReasons = 8

// The report says that the search was partly blind if one check in so many only repeated a fault.
const blindFrom = 20

func (s *subject) judged() (checks int) {
	for _, level := range spec.Levels() {
		checks += s.tally.Counts(level).Judged()
	}
	return checks
}

func (c *campaign) count(s *subject, r judge.Result) {
	s.tally.Add(r)
	if r.Status != judge.Skip {
		return
	}
	if r.Cause == judge.Unsupported {
		c.unsupported++
	}
	if s.skips[r.Message] > 0 || len(s.skips) < maxSkipReasons {
		s.skips[r.Message]++
	}
}

// doubt keeps a port that rejects everything from passing as hardened.
func (s *subject) doubt() judge.Doubt {
	if lossless := s.tally.Counts(spec.Lossless); lossless.Failed*3 < lossless.Judged() {
		return judge.Doubt{}
	}
	const reason = "too few valid cases pass for rejections to prove anything; start with `tickproof run`"
	return judge.Doubt{State: judge.NotJudged, Reason: reason}
}

// tooEarly reports whether ending now would leave a required level without a
// verdict, only because a slow port has seen too few cases.
func (c *campaign) tooEarly() (open bool) {
	const enoughTurns = 200 // if a level has no verdict by then, the claims rule out its cases
	for _, s := range c.subjects {
		for _, level := range c.report.Required {
			v := s.tally.Verdict(level, judge.Doubt{})
			if v.State == judge.Fails {
				return false
			}
			open = open || v.Passed == 0 && s.canBeJudged(level)
		}
	}
	return open && c.next < enoughTurns*len(c.subjects)
}

func (s *subject) canBeJudged(level spec.Level) bool {
	switch {
	case !s.Format.KnownBytes():
		return level != spec.Canonical && s.Limits.OnlyOp == ""
	case level == spec.Canonical:
		return s.Limits.Takes(codec.Encode)
	}
	return level == spec.Lossless || s.Limits.Takes(codec.Decode)
}

func (c *campaign) conclude() {
	r := c.report
	applies := false
	for _, s := range c.subjects {
		format := judge.FormatVerdict{Format: s.Format.Name, Levels: s.tally.Verdicts(s.doubt())}
		for i, v := range format.Levels {
			if v.State == judge.NotApplicable && !r.Requires(v.Level) && !r.Requires(spec.Hardened) && s.canBeJudged(v.Level) {
				format.Levels[i].State, format.Levels[i].Reason = judge.NotJudged, "the level is not required, so no time was spent on it"
			}
			applies = applies || r.Requires(v.Level) && v.State != judge.NotApplicable
		}
		r.Formats = append(r.Formats, format)
		for _, reason := range slices.Sorted(maps.Keys(s.skips)) {
			r.Notes = append(r.Notes, fmt.Sprintf("Skipped %d of %s: %s", s.skips[reason], s.Format.Name, safetext.Clip(reason, 200)))
		}
		if judged := s.judged(); s.repeated*blindFrom >= judged && s.repeated > 0 {
			r.Notes = append(r.Notes, fmt.Sprintf("%d%% of the checks of %s failed by a fault that was known already, and could show no other.",
				100*s.repeated/judged, s.Format.Name))
		}
		if slices.Contains(slices.Collect(maps.Values(s.investigated)), maxInvestigated) {
			r.Notes = append(r.Notes, fmt.Sprintf("Not every failure of %s was shrunk, so it may have further faults; fuzz again once these are mended.", s.Format.Name))
		}
	}
	if !applies || c.next < len(c.subjects) {
		r.Problems = append(r.Problems, "a format had no case at a required level")
	}
	r.Conclude(c.catalog, map[judge.Cause]int{judge.Unsupported: c.unsupported}, c.AllowSkips)
}
