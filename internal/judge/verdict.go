package judge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plural"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/spec"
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

// Tally counts the results of one format, and gives the verdict on its levels.
type Tally struct {
	lossless, canonical, hardened levelTally
	// breakdowns are the crashes, hangs and the like on cases that are not hardened.
	// They count against the hardened level too.
	breakdowns Counts
}

type levelTally struct {
	Counts
	leftOut int
	gaveUp  bool
	// recordedSkips counts the recorded streams that the port was not tested on.
	recordedSkips int
}

func (t *Tally) of(level spec.Level) *levelTally {
	switch level {
	case spec.Lossless:
		return &t.lossless
	case spec.Canonical:
		return &t.canonical
	}
	return &t.hardened
}

// Counts returns the counts of one level.
func (t *Tally) Counts(level spec.Level) *Counts { return &t.of(level).Counts }

// Add counts one result.
func (t *Tally) Add(r Result) {
	level := t.of(r.Level)
	level.Add(r.Status)
	level.gaveUp = level.gaveUp || r.Cause == GaveUp
	if r.Cause.Faulted() && r.Level != spec.Hardened && r.SameAs == "" {
		t.breakdowns.Add(r.Status)
	}
	// Only these checks involve the recorded stream. The encode check reads the port's own.
	if r.recorded && r.Status == Skip && (r.op == codec.Decode || r.Level == spec.Canonical) {
		level.recordedSkips++
	}
}

// Doubt says why a port's rejections of invalid streams do not show that it is
// hardened, and which state that level then has. The zero value is no doubt.
type Doubt struct {
	State  State
	Reason string
}

// Verdict gives the verdict on one level.
func (t *Tally) Verdict(level spec.Level, doubt Doubt) LevelVerdict {
	counted := t.of(level)
	v := LevelVerdict{Level: level, State: Holds, Counts: counted.Counts, LeftOut: counted.leftOut}
	switch hardened := level == spec.Hardened; {
	case v.Failed > 0:
		v.State = Fails
	case hardened && t.breakdowns.Failed > 0:
		v.State, v.Reason = Fails, fmt.Sprintf("the port broke down on %s of other levels", plural.Count(t.breakdowns.Failed, "case"))
	case v.Judged()+v.Skipped == 0:
		v.State = NotApplicable
	case counted.gaveUp:
		v.State, v.Reason = NotJudged, "the run gave up before its last case"
	case counted.recordedSkips > 0:
		v.State = NotJudged
		v.Reason = fmt.Sprintf("the run skipped %s; recorded streams stand for stored files, so nothing excuses that",
			plural.Count(counted.recordedSkips, "recorded stream"))
	case v.Judged() == 0:
		v.State = NotJudged
		v.Reason = fmt.Sprintf("every case was skipped; leave the level out of %s if that is meant", optRequire)
	case hardened && doubt.State != "":
		v.State, v.Reason = doubt.State, doubt.Reason
	case v.Known > 0:
		v.State = HoldsButKnown
	case hardened && t.breakdowns.Known > 0:
		v.State = HoldsButKnown
		v.Reason = fmt.Sprintf("the port broke down on %s of other levels", plural.Count(t.breakdowns.Known, "known failure"))
	}
	return v
}

// Verdicts gives the verdict on every level.
func (t *Tally) Verdicts(doubt Doubt) (levels []LevelVerdict) {
	for _, level := range spec.Levels() {
		levels = append(levels, t.Verdict(level, doubt))
	}
	return levels
}

func (r *run) judgeFormat(ctx context.Context, s *Subject) (verdict FormatVerdict, err error) {
	var tally Tally
	for _, result := range r.unselected {
		if result.suite == s.Suite {
			tally.of(result.Level).leftOut++
		}
	}
	validStreams := map[port.Status]int{}
	for _, result := range r.report.Cases {
		if result.suite == s.Suite {
			tally.Add(result)
			validStreams[result.validStream]++
		}
	}
	var doubt Doubt
	// Where the port's own streams are damaged, it has decoded each of them whole first.
	if s.Format.KnownBytes() && s.variant == nil && tally.hardened.Judged() > 0 {
		if doubt, err = r.doubtRejections(ctx, s, validStreams); err != nil {
			return verdict, err
		}
	}
	verdict = FormatVerdict{Format: s.Format.Name, Levels: tally.Verdicts(doubt)}
	if looksForeign(tally.lossless.Counts, tally.canonical.Counts) && !r.FailFast && r.Vectors == nil {
		verdict.Layout, err = s.probeLayout(ctx, r.Port, r.Catalog)
	}
	return verdict, err
}

// doubtRejections keeps a port that rejects everything from passing as hardened. It
// takes the port's answers to valid streams, and asks for more if the run had few.
func (r *run) doubtRejections(ctx context.Context, s *Subject, answers map[port.Status]int) (Doubt, error) {
	const enough = 9
	if answers[port.OK]+answers[port.Reject] < enough && !r.FailFast {
		samples, err := s.samples(enough)
		if err != nil {
			return Doubt{}, err
		}
		for _, c := range samples {
			results, err := s.Judge(ctx, r.Port, c, []*Check{decodeCheck})
			if err != nil {
				return Doubt{}, err
			}
			if results[0].Cause.Faulted() {
				break
			}
			answers[results[0].validStream]++
		}
	}
	switch accepted, rejected := answers[port.OK], answers[port.Reject]; {
	case accepted+rejected == 0:
		return Doubt{NotJudged, "no valid stream was decoded, so rejections prove nothing"}, nil
	case rejected >= accepted:
		return Doubt{Fails, fmt.Sprintf("the port also rejects %d of %d valid streams", rejected, accepted+rejected)}, nil
	}
	return Doubt{}, nil
}

// Conclude gives the verdict on the port, once the report has its formats and cases.
// The port passes if there is no problem and every required level passes. Cases that
// it left unanswered, counted by their cause, are a problem unless skips are allowed.
func (r *Report) Conclude(catalog Catalog, unanswered map[Cause]int, allowSkips bool) {
	if n := unanswered[Unsupported]; n > 0 {
		r.noteUnanswered("the port answered unsupported to "+plural.Count(n, "case"), allowSkips)
	}
	if n := unanswered[Missing]; n > 0 {
		r.noteUnanswered(plural.Count(n, "case")+" had no result and went unjudged", allowSkips)
	}
	r.Passed = len(r.Problems) == 0
	for _, format := range r.Formats {
		for _, v := range format.Levels {
			r.Passed = r.Passed && (v.State.Passes() || !r.Requires(v.Level))
			r.Totals.Passed += v.Passed
			r.Totals.Failed += v.Failed
			r.Totals.Known += v.Known
			r.Totals.Skipped += v.Skipped
		}
	}
	r.CompleteFindings()
	r.AddRules(catalog)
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
