package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// Gravity says how much harm a fault does.
type Gravity string

// The gravities.
const (
	// DataChanged means that the port took data without an error and does not give it back.
	DataChanged     Gravity = "data-changed"
	Breakdown       Gravity = "breakdown"
	ValidRefused    Gravity = "valid-refused"
	InvalidAccepted Gravity = "invalid-accepted"
	NotCanonical    Gravity = "not-canonical"
)

// Gravities returns them all, the gravest first.
func Gravities() []Gravity {
	return []Gravity{DataChanged, Breakdown, ValidRefused, InvalidAccepted, NotCanonical}
}

var gravityPhrases = map[Gravity]string{
	DataChanged:     "data changed silently",
	Breakdown:       "crash or hang",
	ValidRefused:    "valid input refused",
	InvalidAccepted: "invalid stream accepted",
	NotCanonical:    "bytes not canonical",
}

// Phrase names the gravity for people.
func (g Gravity) Phrase() string { return cmp.Or(gravityPhrases[g], string(g)) }

func (g Gravity) rank() int { return slices.Index(Gravities(), g) }

// Gravity returns that of a failure.
func (r *Result) Gravity() Gravity {
	switch {
	case r.Cause.Faulted():
		return Breakdown
	case r.Cause == WrongBytes:
		return NotCanonical
	case r.Cause == Rejected && !r.unreadable:
		return ValidRefused
	case r.Cause == Accepted && r.Level == spec.Hardened:
		return InvalidAccepted
	}
	return DataChanged
}

// Half is the encoder or the decoder.
type Half string

// The halves. Both is for a fault that each of them shows on its own.
const (
	Encoder Half = "encoder"
	Decoder Half = "decoder"
	Both    Half = "both"
)

// Finding is one fault of a port, at one level of one format.
type Finding struct {
	// ID is FORMAT/LEVEL/RULE, with a number added if several findings share those.
	// Each of the finding's cases has it in [Result.Finding].
	ID     string     `json:"id"`
	Format string     `json:"format"`
	Level  spec.Level `json:"level"`
	Rule   string     `json:"rule"`
	// Cause and Gravity are those of the gravest of its cases.
	Cause   Cause   `json:"cause"`
	Gravity Gravity `json:"gravity"`
	// Half is empty if it is not known which half is at fault.
	Half Half `json:"half,omitempty"`
	// Message says in one line what goes wrong.
	Message string `json:"message"`
	// Common says in a sentence what the failing inputs share, where that says more than the rule.
	Common string `json:"common,omitempty"`
	// Observed are further things that experiments showed, a sentence each.
	Observed []string `json:"observed,omitempty"`
	// Cases is the number of checks that fail because of it.
	Cases int `json:"cases"`
	// Known is set if all of those are known failures.
	Known bool `json:"known,omitempty"`
	// Smallest is the failure on the smallest input. Its ID is that of the case that it came from.
	Smallest Result `json:"smallest"`
	// Shrunk is set if that input is smaller than the case's own.
	Shrunk bool `json:"shrunk,omitempty"`
	// Input is that input in full, unless it is long or the report does not hold it.
	Input *Input `json:"input,omitempty"`
	// Claim, as KEY=VALUE, would make the port pass these cases. If it takes several, spaces separate them.
	Claim string `json:"claim,omitempty"`
	// Rerun are the words of a command that shows the finding again.
	Rerun []string `json:"rerun,omitempty"`
}

// Input is what a port was given, with rows and streams in hex as in a vector file.
type Input struct {
	Params codec.Params `json:"params,omitempty"`
	Values string       `json:"values,omitempty"`
	Stream string       `json:"stream,omitempty"`
}

// CasesOf returns the failures that belong to a finding, smallest input first.
func (r *Report) CasesOf(f *Finding) (failures []*Result) {
	for i := range r.Cases {
		if r.Cases[i].Finding == f.ID {
			failures = append(failures, &r.Cases[i])
		}
	}
	slices.SortStableFunc(failures, func(a, b *Result) int { return cmp.Compare(a.Size, b.Size) })
	return failures
}

// Deciding returns the ids of the findings that fail the run. A finding at a level that is not required
// can do so too: lost data also fails the canonical level, and a crash the hardened one.
func (r *Report) Deciding() map[string]bool {
	ids := map[string]bool{}
	for _, c := range r.Cases {
		failsHardened := c.Cause.Faulted() && c.SameAs == "" && r.Requires(spec.Hardened)
		if c.Status != Fail || !r.Requires(c.Level) && !failsHardened {
			continue
		}
		if leader := r.find(c.SameAs); leader != nil {
			c = *leader
		}
		ids[c.Finding] = true
	}
	return ids
}

// AddFinding files some of the report's failures under a finding. The caller sets its
// Rule and, if it knows them, its Message, Half, Observed, Claim, Smallest and Input.
// The rest is taken from the failures.
func (r *Report) AddFinding(f Finding, failures []*Result) {
	gravest := slices.MinFunc(failures, compareExamples)
	if f.Smallest.ID == "" {
		f.Smallest = *gravest
	}
	f.Format, f.Level, f.Cause, f.Gravity = gravest.Format, gravest.Level, gravest.Cause, gravest.Gravity()
	f.Message, f.Cases = cmp.Or(f.Message, f.Smallest.Message), len(failures)
	name := f.Format + "/" + string(f.Level) + "/" + f.Rule
	f.ID = name
	for n := 2; slices.ContainsFunc(r.Findings, func(other Finding) bool { return other.ID == f.ID }); n++ {
		f.ID = fmt.Sprint(name, ".", n)
	}
	for _, failure := range failures {
		failure.Finding = f.ID
	}
	r.Findings = append(r.Findings, f)
}

// compareExamples puts first the failure that shows a fault best: the gravest, and then the smallest.
func compareExamples(a, b *Result) int {
	rowBytes := func(r *Result) int { return len(cmp.Or(r.input, &vectors.Case{}).Values) }
	bare := map[bool]int{true: 1}
	return cmp.Or(a.Gravity().rank()-b.Gravity().rank(), bare[a.Evidence == nil]-bare[b.Evidence == nil],
		bare[!a.inventsRow()]-bare[!b.inventsRow()], a.Size-b.Size,
		rowBytes(a)-rowBytes(b))
}

// inventsRow reports whether an invalid stream was answered with a wrong row, which says more than a missing error.
func (r *Result) inventsRow() bool {
	e := r.Evidence
	return r.Cause == Accepted && e != nil && e.Rows != nil && e.GotRows != nil && e.GotRows.Marked < min(e.GotRows.Total, e.Rows.Total)
}

// CompleteFindings gives each failure that has no finding yet one by its rules, as is
// needed for a report of 0.1.0. Then it puts the findings in order, the gravest first.
func (r *Report) CompleteFindings() {
	var keys []string
	alike, failing := map[string][]*Result{}, map[string]bool{}
	for i := range r.Cases {
		if c := &r.Cases[i]; c.Failed() && c.SameAs == "" && c.Finding == "" {
			key := fmt.Sprint(c.Format, c.Level, c.Rules)
			if alike[key] = append(alike[key], c); len(alike[key]) == 1 {
				keys = append(keys, key)
			}
		}
	}
	for _, key := range keys {
		rule := "unnamed"
		if rules := alike[key][0].Rules; len(rules) > 0 {
			rule = rules[len(rules)-1]
		}
		r.AddFinding(Finding{Rule: rule}, alike[key])
	}
	for _, c := range r.Cases {
		failing[c.Finding] = failing[c.Finding] || c.Status == Fail
	}
	for i := range r.Findings {
		r.Findings[i].Known = !failing[r.Findings[i].ID]
	}
	levels := spec.Levels()
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(a.Gravity.rank()-b.Gravity.rank(), slices.Index(levels, a.Level)-slices.Index(levels, b.Level),
			b.Cases-a.Cases, strings.Compare(a.ID, b.ID))
	})
	if r.Findings == nil {
		r.Findings = []Finding{}
	}
}
