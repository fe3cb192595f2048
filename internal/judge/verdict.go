package judge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// State is the verdict on one level of one format.
type State string

// The states. A required level passes in the first three.
const (
	Holds         State = "holds"
	HoldsButKnown State = "known-failures"
	NotApplicable State = "not-applicable"
	Fails         State = "fails"
	NotJudged     State = "not-judged"
)

// Passes reports whether a required level lets the run pass.
func (s State) Passes() bool { return s != Fails && s != NotJudged }

// Counts are cases by status.
type Counts struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Known   int `json:"known_failures"`
	Skipped int `json:"skipped"`
}

// Add counts one more case.
func (c *Counts) Add(status Status) {
	switch status {
	case Pass:
		c.Passed++
	case Fail:
		c.Failed++
	case KnownFailure:
		c.Known++
	case Skip:
		c.Skipped++
	}
}

// Judged counts the cases that were not skipped.
func (c Counts) Judged() int { return c.Passed + c.Failed + c.Known }

// LevelVerdict is how one level of one format came out.
type LevelVerdict struct {
	Level spec.Level `json:"level"`
	State State      `json:"state"`
	Counts
	// LeftOut counts the level's cases that the run's patterns did not select.
	LeftOut int `json:"left_out,omitempty"`
	// Reason is given where the level's own failures do not explain its state.
	Reason string `json:"reason,omitempty"`
}

// FormatVerdict is how one format came out.
type FormatVerdict struct {
	Format string         `json:"format"`
	Levels []LevelVerdict `json:"levels"`
	// Layout is set if the port seems to have a layout of its own.
	Layout *Layout `json:"layout,omitempty"`
}

// tally is what a format's results show beyond their counts.
type tally struct {
	counts  map[spec.Level]*Counts
	gaveUp  map[spec.Level]bool
	leftOut map[spec.Level]int
	// recordedSkips count recorded streams that the port was not held to.
	recordedSkips map[spec.Level]int
	breakdowns    Counts // outside the hardened cases
	// taken and turnedDown count the answers to valid streams.
	taken, turnedDown int
}

func (t *tally) countValid(r Result) {
	switch r.validStream {
	case port.OK:
		t.taken++
	case port.Reject:
		t.turnedDown++
	}
}

func (r *run) judgeFormat(ctx context.Context, p port.Port, s *Subject) (FormatVerdict, error) {
	t := tally{
		counts: map[spec.Level]*Counts{spec.Lossless: {}, spec.Canonical: {}, spec.Hardened: {}},
		gaveUp: map[spec.Level]bool{}, leftOut: map[spec.Level]int{}, recordedSkips: map[spec.Level]int{},
	}
	for _, result := range r.unselected {
		if result.Format == s.Format.Name {
			t.leftOut[result.Level]++
		}
	}
	for _, result := range r.report.Cases {
		if result.Format != s.Format.Name {
			continue
		}
		t.counts[result.Level].Add(result.Status)
		t.gaveUp[result.Level] = t.gaveUp[result.Level] || result.Cause == GaveUp
		if result.Cause.Faulted() && result.Level != spec.Hardened && result.SameAs == "" {
			t.breakdowns.Add(result.Status)
		}
		// Whether the port's own stream holds the input is no question about the recorded one.
		if result.recorded && result.Status == Skip && (result.op == codec.Decode || result.Level == spec.Canonical) {
			t.recordedSkips[result.Level]++
		}
		t.countValid(result)
	}
	// A port's own streams are damaged only after it has decoded them whole.
	needsControl := s.Format.KnownBytes() && s.Variant == "" && t.counts[spec.Hardened].Judged() > 0
	if needsControl && t.taken+t.turnedDown < controlStreams && !r.FailFast {
		if err := s.control(ctx, p, &t); err != nil {
			return FormatVerdict{}, err
		}
	}

	verdict := FormatVerdict{Format: s.Format.Name}
	for _, level := range spec.Levels() {
		v := LevelVerdict{Level: level, State: Holds, Counts: *t.counts[level], LeftOut: t.leftOut[level]}
		switch hardened := level == spec.Hardened; {
		case v.Failed > 0:
			v.State = Fails
		case hardened && t.breakdowns.Failed > 0:
			v.State, v.Reason = Fails, fmt.Sprintf("the port broke down on %d cases of other levels", t.breakdowns.Failed)
		case v.Judged()+v.Skipped == 0:
			v.State = NotApplicable
		case t.gaveUp[level]:
			v.State, v.Reason = NotJudged, "the run gave up before its last case"
		case t.recordedSkips[level] > 0:
			v.State = NotJudged
			v.Reason = fmt.Sprintf("%d recorded streams were skipped; they stand for stored files, so nothing excuses that", t.recordedSkips[level])
		case v.Judged() == 0:
			v.State, v.Reason = NotJudged, "every case was skipped; leave the level out of --require if that is meant"
		case hardened && needsControl && t.taken == 0 && t.turnedDown == 0:
			v.State, v.Reason = NotJudged, "no valid stream was decoded, so rejections prove nothing"
		case hardened && needsControl && t.turnedDown >= t.taken:
			v.State, v.Reason = Fails, fmt.Sprintf("the port also rejects %d of %d valid streams", t.turnedDown, t.taken+t.turnedDown)
		case v.Known > 0:
			v.State = HoldsButKnown
		case hardened && t.breakdowns.Known > 0:
			v.State, v.Reason = HoldsButKnown, fmt.Sprintf("the port broke down on %d known failures of other levels", t.breakdowns.Known)
		}
		verdict.Levels = append(verdict.Levels, v)
	}

	var err error
	if looksForeign(*t.counts[spec.Lossless], *t.counts[spec.Canonical]) && !r.FailFast && r.Vectors == nil {
		verdict.Layout, err = s.probeLayout(ctx, p)
	}
	return verdict, err
}

// controlStreams valid streams, at least, stand against a port's rejections.
const controlStreams = 9

// control has the port decode some valid streams that the run did not select.
func (s *Subject) control(ctx context.Context, p port.Port, t *tally) error {
	samples, err := s.samples(controlStreams)
	for _, c := range samples {
		results, err := s.Judge(ctx, p, c, []vectors.Check{vectors.CheckDecode})
		if err != nil || results[0].Cause.Faulted() {
			return err
		}
		t.countValid(results[0])
	}
	return err
}

// conclude gives the run's verdict.
func (r *Report) conclude(allowSkips bool) {
	unanswered := map[Cause]int{}
	for _, c := range r.Cases {
		r.Totals.Add(c.Status)
		if c.Cause == Unsupported || c.Cause == Missing && r.Requires(c.Level) {
			unanswered[c.Cause]++
		}
	}
	if n := unanswered[Unsupported]; n > 0 {
		r.NoteUnanswered(fmt.Sprintf("the port answered unsupported to %d cases", n), allowSkips)
	}
	if n := unanswered[Missing]; n > 0 {
		r.NoteUnanswered(fmt.Sprintf("%d cases have no result and were not judged", n), allowSkips)
	}
	r.Settle()
	r.trimEvidence()
}

// Settle sets Passed: there is no problem, and every required level passes.
func (r *Report) Settle() {
	r.Passed = len(r.Problems) == 0
	for _, format := range r.Formats {
		for _, v := range format.Levels {
			if r.Requires(v.Level) {
				r.Passed = r.Passed && v.State.Passes()
			}
		}
	}
}

// Requires reports whether a level counts for the run's verdict.
func (r *Report) Requires(level spec.Level) bool { return slices.Contains(r.Required, level) }

// JoinLevels lists levels as --require takes them.
func JoinLevels(levels []spec.Level) string {
	names := make([]string, len(levels))
	for i, level := range levels {
		names[i] = string(level)
	}
	return strings.Join(names, ",")
}
