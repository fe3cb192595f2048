package judge

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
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
			if len(failures) == 0 {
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
	for _, s := range f.specimens {
		if s.Level == best.Level && (compareExamples(s.Result, best.Result) <= 0 || best.origin == nil && s.Gravity() == best.Gravity()) {
			best = s
		}
	}
	finding := Finding{Rule: f.rule, Smallest: *best.Result, Input: inputOf(best.Result), Half: halfOf(failures)}
	if best.origin != nil {
		finding.Smallest.ID, finding.Shrunk = best.origin.ID, best.input != best.origin.input
	}
	finding.Observed = slices.Clone(best.observed)
	if mixed := gravityCounts(failures); len(mixed) > 1 {
		finding.Observed = append(finding.Observed, "Its cases fail in several ways: "+strings.Join(mixed, "; ")+".")
	}
	if f.cause != nil && !slices.ContainsFunc(failures, func(o *observation) bool { return o.traits == nil }) {
		finding.Common = q.common(f, failures)
	}
	return finding
}

// common says what the failing inputs share, where that says more than the rule does.
func (q *Inquiry) common(f *fault, failures []*observation) string {
	met := f.cause.count(failures)
	if f.cause.rule != "" || met < 2 || f.spared > met {
		return ""
	}
	which := fmt.Sprintf("%d of the %d failing inputs have", met, len(failures))
	if met == len(failures) {
		which = "Every failing input has"
	}
	spared := fmt.Sprintf("%d passing ones have that too", f.spared)
	if f.spared == 0 {
		spared = "no passing one has"
	}
	severalColumns := len(q.subject.For(failures[0].input).Format.Schema.Columns()) > 1
	return fmt.Sprintf("%s %s, and %s.", which, f.cause.describe(failures, severalColumns), spared)
}

func gravityCounts(failures []*observation) (counts []string) {
	byGravity := map[Gravity]int{}
	for _, o := range failures {
		byGravity[o.Gravity()]++
	}
	for _, gravity := range Gravities() {
		if n := byGravity[gravity]; n > 0 {
			counts = append(counts, fmt.Sprintf("%s in %d", gravity.Phrase(), n))
		}
	}
	return counts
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
