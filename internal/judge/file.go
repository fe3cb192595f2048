package judge

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// Settle gives each failure that was added, and each smallest one, the rule of its fault.
func (q *Inquiry) Settle() { q.settle() }

func (q *Inquiry) settle() []*fault {
	faults := q.faults()
	for _, f := range faults {
		for _, o := range f.failures {
			o.Rules = rulesOf(o.Cause, f.rule)
		}
		for _, s := range f.specimens {
			s.Rules = rulesOf(s.Cause, f.rule)
		}
	}
	return faults
}

// File settles the rules, and adds to the report a finding for each level of each fault.
func (q *Inquiry) File(report *Report) {
	for _, f := range q.settle() {
		for _, level := range spec.Levels() {
			failures := slices.DeleteFunc(slices.Clone(f.failures), func(o *observation) bool { return o.Level != level })
			if len(failures) == 0 || q.joinEdge(report, f, failures) {
				continue
			}
			results := make([]*Result, len(failures))
			for i, o := range failures {
				results[i] = o.Result
			}
			report.AddFinding(q.describe(f, failures), results)
		}
	}
}

// describe makes the finding of some of a fault's failures, which are of one level.
func (q *Inquiry) describe(f *fault, failures []*observation) Finding {
	best := &specimen{observation: slices.MinFunc(failures, compareObservations)}
	// The specimens that meet the cause come first, as the finding's words are about those.
	specimens := slices.DeleteFunc(slices.Clone(f.specimens), func(s *specimen) bool { return s.Level != best.Level })
	stray := func(s *specimen) int {
		if f.cause != nil && s.traits != nil && !f.cause.holds(s.traits) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(specimens, func(a, b *specimen) int {
		return cmp.Or(a.Gravity().rank()-b.Gravity().rank(), stray(a)-stray(b), compareSpecimens(a, b))
	})
	if len(specimens) > 0 && specimens[0].Gravity() == best.Gravity() {
		best = specimens[0]
	}
	finding := Finding{Rule: f.rule, Smallest: *best.Result, Input: inputOf(best.Result), Half: halfOf(failures)}
	if best.origin != nil {
		finding.Smallest.ID, finding.Shrunk = best.origin.ID, best.Size < best.origin.Size || !bytes.Equal(best.input.Values, best.origin.input.Values)
	}
	finding.Observed = slices.Clone(best.observed)
	finding.Observed = append(finding.Observed, q.otherForms(best, specimens)...)
	finding.Observed = append(finding.Observed, otherGravities(best.Gravity(), failures)...)
	if f.cause != nil && stray(best) == 0 && !slices.ContainsFunc(failures, func(o *observation) bool { return o.traits == nil }) {
		finding.Common = q.common(f, failures)
	}
	return finding
}

// otherForms describes the short specimens that fail in another way than the one that is shown. No condition
// sets them apart, but one may still be a fault of its own.
func (q *Inquiry) otherForms(shown *specimen, specimens []*specimen) (sentences []string) {
	const fewRows = 3
	rowsOf := func(s *specimen) int { return q.subject.For(s.input).Format.Schema.Rows(s.input.Values) }
	described := []*specimen{shown}
	for _, s := range specimens {
		alike := slices.ContainsFunc(described, func(d *specimen) bool { return d.symptom == s.symptom && rowsOf(d) == rowsOf(s) })
		if alike || s.untested || s.symptom == "" || rowsOf(s) > fewRows || s.Evidence == nil || s.Evidence.Rows == nil || len(described) > fewRows {
			continue
		}
		described = append(described, s)
		sentences = append(sentences, fmt.Sprintf("Another case shrinks to the input [%s]: %s.", strings.Join(s.Evidence.Rows.Shown, "; "), s.Message))
	}
	return sentences
}

// common says what the failing inputs mostly share, where that says more than the rule does.
func (q *Inquiry) common(f *fault, failures []*observation) string {
	met := f.cause.count(failures)
	if f.cause.rule != "" || met < 2 || f.spared > met || 2*met < len(failures) {
		return ""
	}
	which := fmt.Sprintf("%d of the %d failing inputs have", met, len(failures))
	if met == len(failures) {
		which = "Every failing input has"
	}
	spared := fmt.Sprintf("%d passing ones have that too", f.spared)
	switch f.spared {
	case 0:
		spared = "no passing one has"
	case 1:
		spared = "one passing input has that too"
	}
	severalColumns := len(q.subject.For(failures[0].input).Format.Schema.Columns()) > 1
	return fmt.Sprintf("%s %s, and %s.", which, f.cause.describe(failures, severalColumns), spared)
}

// otherGravities gives an example of each further way in which the cases fail.
func otherGravities(shown Gravity, failures []*observation) (sentences []string) {
	for _, gravity := range Gravities() {
		these := slices.DeleteFunc(slices.Clone(failures), func(o *observation) bool { return o.Gravity() != gravity })
		if gravity == shown || len(these) == 0 {
			continue
		}
		example := slices.MinFunc(these, compareObservations)
		sentences = append(sentences, fmt.Sprintf("Also %s, in %d of the cases, such as %s: %s",
			gravity.Phrase(), len(these), example.ID, safetext.Clip(example.Message, 240)))
	}
	return sentences
}

// halfOf names a half only if every failure shows which half is at fault.
func halfOf(failures []*observation) Half {
	half := failures[0].half
	for _, o := range failures {
		if o.half == "" {
			return ""
		}
		if o.half != half {
			half = Both
		}
	}
	return half
}

// longestInput is the most bytes of input that a finding holds.
const longestInput = 16 << 10

func inputOf(r *Result) *Input {
	c := r.input
	if len(c.Values)+len(c.Stream) > longestInput {
		return nil
	}
	input := &Input{Params: c.Params}
	if c.Kind != vectors.Reject {
		input.Values = hex.EncodeToString(c.Values)
	}
	if r.op == codec.Decode {
		input.Stream = hex.EncodeToString(c.Stream)
	}
	return input
}
