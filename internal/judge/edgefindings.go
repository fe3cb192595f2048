package judge

// This file relates a port's edges to the faults that were found without them.

import (
	"context"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// failuresOf returns the results that are filed under a finding.
func (r *Report) failuresOf(f *Finding) (failures []*Result) {
	for i := range r.Cases {
		if c := &r.Cases[i]; c.Finding == f.ID && c.SameAs == "" {
			failures = append(failures, c)
		}
	}
	return failures
}

// joinEdge files a fault's failures under the finding of an edge, if the fault's cause also explains nine in ten
// of the failures past that edge. The edge is then only where the search met the fault, and its claim is not enough.
func (q *Inquiry) joinEdge(report *Report, f *fault, failures []*observation) bool {
	gravest := slices.MinFunc(failures, compareObservations)
	if f.cause == nil || !f.isSharp() || gravest.traits == nil || gravest.Gravity() == ValidRefused {
		return false
	}
	for i := range report.Findings {
		edge := &report.Findings[i]
		if edge.Claim == "" || edge.Format != gravest.Format || edge.Level != gravest.Level || edge.Cause != gravest.Cause {
			continue
		}
		past, met := report.failuresOf(edge), 0
		for _, failure := range past {
			if failure.symptom == gravest.symptom && f.cause.holds(q.observe(failure).traits) {
				met++
			}
		}
		if met == 0 || 10*met < 9*len(past) {
			continue
		}
		inside := q.describe(f, failures)
		edge.Observed = append(edge.Observed, strings.TrimSpace("The fault also shows inside "+edge.Claim+", as in "+
			inside.Smallest.ID+". "+inside.Common))
		edge.Claim, edge.Cases = "", edge.Cases+len(failures)
		for _, o := range failures {
			o.Finding, o.Rules = edge.ID, rulesOf(o.Cause, edge.Rule)
		}
		return true
	}
	return false
}

// placeEdges says where the edge is, for each finding of a port that takes inputs which its layout cannot hold.
// Findings past the same edge become one.
func (r *run) placeEdges(ctx context.Context) error {
	for _, s := range r.subjects {
		if s.DeclaredAs == nil || s.info.FixedInputs || s.Limits.OnlyOp != "" {
			continue
		}
		var open []*Finding
		var failures []*Result
		for i := range r.report.Findings {
			if f := &r.report.Findings[i]; f.Format == s.Format.Name && f.Level == spec.Lossless {
				these := r.report.failuresOf(f)
				if slices.ContainsFunc(these, func(c *Result) bool { return c.input.Kind == vectors.Refuse }) {
					open = append(open, f)
				}
				failures = append(failures, these...)
			}
		}
		if len(open) == 0 {
			continue
		}
		edges, err := r.findEdges(ctx, s, failures)
		if err != nil {
			return err
		}
		// A case that is also outside a claim fails the general check of that. The layout's own rule says more.
		general := map[bool]int{true: 1}
		slices.SortStableFunc(open, func(a, b *Finding) int { return general[a.Rule == ruleOutside] - general[b.Rule == ruleOutside] })
		placed := map[int]*Finding{}
		for _, f := range open {
			these := r.report.failuresOf(f)
			at := slices.IndexFunc(edges, func(e *edgeFailures) bool {
				return e.IsFault() && !slices.ContainsFunc(these, func(c *Result) bool { return !e.excludes(c) })
			})
			if first := placed[at]; first != nil && first.Gravity == f.Gravity {
				for _, c := range these {
					c.Finding, c.Rules = first.ID, rulesOf(c.Cause, first.Rule)
				}
				first.Cases, f.Cases = first.Cases+f.Cases, 0
			} else if at >= 0 {
				placed[at], f.Claim = f, edges[at].claimFor(s)
				f.Observed = append(f.Observed, "The edge: "+edges[at].WithMessage()+".")
			}
		}
		r.report.Findings = slices.DeleteFunc(r.report.Findings, func(f Finding) bool { return f.Cases == 0 })
	}
	return nil
}
