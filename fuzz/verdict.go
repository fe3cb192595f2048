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

// tally counts a format's checks.
type tally struct {
	counts      map[spec.Level]*judge.Counts
	skips       map[string]int
	unsupported int
	breakdowns  int
}

func newTally() tally {
	t := tally{counts: map[spec.Level]*judge.Counts{}, skips: map[string]int{}}
	for _, level := range spec.Levels() {
		t.counts[level] = new(judge.Counts)
	}
	return t
}

func (t *tally) count(r judge.Result) {
	t.counts[r.Level].Add(r.Status)
	switch {
	case r.Status == judge.Fail && r.Cause.Faulted():
		t.breakdowns++
	case r.Status == judge.Skip && r.Cause == judge.Unsupported:
		t.unsupported++
	}
	if reason := r.Message; r.Status == judge.Skip && (t.skips[reason] > 0 || len(t.skips) < maxSkipReasons) {
		t.skips[reason]++
	}
}

func (t *tally) verdict(level spec.Level) judge.LevelVerdict {
	v := judge.LevelVerdict{Level: level, State: judge.Holds, Counts: *t.counts[level]}
	lossless := t.counts[spec.Lossless]
	switch hardened := level == spec.Hardened; {
	case v.Failed > 0:
		v.State = judge.Fails
	case hardened && t.breakdowns > 0:
		v.State, v.Reason = judge.Fails, "the port broke down on cases of other levels"
	case v.Judged()+v.Skipped == 0:
		v.State = judge.NotApplicable
	case v.Judged() == 0:
		v.State, v.Reason = judge.NotJudged, "every case was skipped; leave the level out of --require if that is meant"
	case hardened && lossless.Failed*3 >= lossless.Judged():
		v.State, v.Reason = judge.NotJudged, "too few valid cases pass for rejections to prove anything; start with `tickproof run`"
	}
	return v
}

// tooEarly reports whether ending now would leave a required level without a
// verdict, only because a slow port has seen too few cases.
func (c *campaign) tooEarly() (open bool) {
	const enoughTurns = 200 // by then, the claims are the reason
	for _, s := range c.subjects {
		for _, level := range c.report.Required {
			if s.counts[level].Failed > 0 || level == spec.Hardened && s.breakdowns > 0 {
				return false
			}
			open = open || s.counts[level].Passed == 0 && s.canBeJudged(level)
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
	applies, unsupported := false, 0
	for _, s := range c.subjects {
		format := judge.FormatVerdict{Format: s.Format.Name}
		for _, level := range spec.Levels() {
			v := s.verdict(level)
			format.Levels = append(format.Levels, v)
			r.Totals.Passed += v.Passed
			r.Totals.Failed += v.Failed
			r.Totals.Skipped += v.Skipped
			applies = applies || r.Requires(level) && v.State != judge.NotApplicable
		}
		r.Formats = append(r.Formats, format)
		unsupported += s.unsupported
		for _, reason := range slices.Sorted(maps.Keys(s.skips)) {
			r.Notes = append(r.Notes, fmt.Sprintf("Skipped %d of %s: %s", s.skips[reason], s.Format.Name, safetext.Clip(reason, 200)))
		}
		if s.investigated > maxInvestigated {
			r.Notes = append(r.Notes, fmt.Sprintf("%s fails in more ways than were shrunk; mend these and fuzz again.", s.Format.Name))
		}
	}
	if unsupported > 0 {
		r.NoteUnanswered(fmt.Sprintf("the port answered unsupported to %d cases", unsupported), c.AllowSkips)
	}
	if !applies || c.next < len(c.subjects) {
		r.Problems = append(r.Problems, "a format had no case at a required level")
	}
	r.Settle()
}
