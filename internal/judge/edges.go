package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/probe/limits"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// edgeFailures is an edge of a port, with the failures that lie past it.
type edgeFailures struct {
	limits.Edge
	only     claims.Limits
	failures []*Result
}

// fileEdges searches the limits of a port that has lost or refused data, and makes one finding of the
// failures past each edge. It judges those cases again inside the edges, since an edge can hide
// other faults. It returns the subject with the edges as further claims.
func (r *run) fileEdges(ctx context.Context, s *Subject, results []*Result) (*Subject, error) {
	if s.Format.KnownBytes() || s.info.FixedInputs || s.Limits.OnlyOp != "" || !slices.ContainsFunc(results, mayBePastEdge) {
		return s, nil
	}
	edges, err := r.findEdges(ctx, s, results)
	if len(edges) == 0 {
		return s, err
	}
	inside := *s
	for _, edge := range edges {
		inside.Limits = inside.Limits.Narrowed(edge.Claim + claims.Unchecked)
	}
	deadline := r.deadlineIn(r.Patience)
	for _, result := range results {
		edge := edgeOf(result, edges)
		hidden := result.Cause == Unasked && s.excludingClaim(inside.Limits, result.input) != ""
		// An edge keeps its first failure, whatever else is wrong with that case.
		again := hidden || edge != nil && len(edge.failures) > 0 && !result.check.asGiven
		if again && (deadline.IsZero() || time.Now().Before(deadline)) {
			moved, err := inside.Judge(ctx, r.Port, result.input, []*Check{result.check})
			if err != nil {
				return nil, err
			}
			if moved[0].Status == Fail || hidden && moved[0].Status == Pass {
				*result, edge = moved[0], nil
			}
		}
		if edge != nil {
			edge.failures = append(edge.failures, result)
		}
	}
	for _, alike := range groupEdges(edges) {
		if err := r.fileEdge(ctx, s, alike); err != nil {
			return nil, err
		}
	}
	return &inside, nil
}

// groupEdges puts together the edges that have failures and are sides of one overflow: they break
// the same rule in the same way. A refusal stays alone, as each becomes a claim of its own.
func groupEdges(edges []*edgeFailures) (groups [][]*edgeFailures) {
	for _, edge := range edges {
		at := slices.IndexFunc(groups, func(group []*edgeFailures) bool {
			first := group[0]
			sameWords := numbers.ReplaceAllString(first.Says, "") == numbers.ReplaceAllString(edge.Says, "")
			return edge.IsFault() && edge.Rule == first.Rule && edge.Past == first.Past && sameWords
		})
		switch {
		case len(edge.failures) == 0:
		case at < 0:
			groups = append(groups, []*edgeFailures{edge})
		default:
			groups[at] = append(groups[at], edge)
		}
	}
	return groups
}

// claimFor returns the claim that accepts what the port does past the edge.
func (e *edgeFailures) claimFor(s *Subject) string {
	if e.IsFault() && s.Limits.OutsideRefused {
		return e.Claim + claims.Unchecked
	}
	return e.Claim
}

func (e *edgeFailures) excludes(r *Result) bool {
	return e.only.Outside(r.input.Values, r.input.Params) != ""
}

// WorthProbing returns the formats in which the failures look like limits, or like a layout of the port's own.
// For the latter it gives the any- format that fits.
func (r *Report) WorthProbing() (formats []string) {
	for _, format := range r.Formats {
		isLimit := func(f Finding) bool { return f.Format == format.Format && f.Claim != "" && !f.Known }
		if format.Layout != nil && strings.HasPrefix(format.Layout.Fits, "any-") {
			formats = append(formats, format.Layout.Fits)
		} else if slices.ContainsFunc(r.Findings, isLimit) {
			formats = append(formats, format.Format)
		}
	}
	return formats
}

func mayBePastEdge(r *Result) bool {
	return r.Failed() && r.SameAs == "" && r.Level == spec.Lossless && (r.unexplained || r.check.asGiven)
}

func (r *run) deadlineIn(wait time.Duration) time.Time {
	if wait == 0 {
		return time.Time{}
	}
	return time.Now().Add(wait / time.Duration(len(r.subjects)))
}

func (r *run) findEdges(ctx context.Context, s *Subject, results []*Result) (edges []*edgeFailures, err error) {
	options := limits.Options{Bounds: s.Limits, MostRows: rowsWorthSearching(s, results)}
	options.Deadline = r.deadlineIn(r.Patience / 2)
	if s.Limits.OutsideRefused {
		options.Bounds = s.Limits.OnlyUnchecked()
	}
	if slices.ContainsFunc(results, func(r *Result) bool { return r.Level == spec.Lossless && r.Cause == Timeout }) {
		return nil, nil // each question might cost another time-out
	}
	found, err := limits.Find(ctx, r.Port, s.portFormat(), options)
	if errors.Is(err, limits.ErrNothingKept) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for _, edge := range slices.Concat(found.Narrowest(limits.Edge.IsFault), found.Narrowest(limits.Edge.IsRefusal)) {
		edges = append(edges, &edgeFailures{Edge: edge, only: claims.Set{}.For(s.Format).Narrowed(edge.Claim)})
	}
	return edges, nil
}

// rowsWorthSearching returns the length of the shortest failure that is longer than every input that came back.
func rowsWorthSearching(s *Subject, results []*Result) int {
	const cheapRows = 1024
	longestKept, shortest := 0, 0
	for _, r := range results {
		if r.Status == Pass && r.check.witness != 0 {
			longestKept = max(longestKept, len(r.input.Values))
		}
	}
	for _, r := range results {
		if mayBePastEdge(r) && len(r.input.Values) > longestKept && (shortest == 0 || len(r.input.Values) < shortest) {
			shortest = len(r.input.Values)
		}
	}
	return max(shortest/s.Format.Schema.RowBytes(), cheapRows)
}

var gravityPast = map[limits.Behaviour]Gravity{
	limits.Refused: ValidRefused, limits.Crashed: Breakdown, limits.Changed: DataChanged, limits.Unreadable: DataChanged,
}

// edgeOf returns the edge that a failure lies past, or nil. An overflow may change data in one case and crash in
// the next, so any fault will do if none fits exactly. But a refusal never explains a fault, nor a fault a refusal.
func edgeOf(r *Result, edges []*edgeFailures) (found *edgeFailures) {
	for _, edge := range edges {
		switch {
		case !mayBePastEdge(r) || edge.IsRefusal() != (r.Gravity() == ValidRefused):
		case !edge.excludes(r):
		case gravityPast[edge.Past] == r.Gravity():
			return edge
		case found == nil:
			found = edge
		}
	}
	return found
}

// fileEdge makes one finding of some edges that are alike, and shows the first.
func (r *run) fileEdge(ctx context.Context, s *Subject, alike []*edgeFailures) error {
	edge := alike[0]
	f, failures := Finding{Rule: edge.Rule, Message: edge.WithMessage(), Claim: edge.claimFor(s)}, edge.failures
	for _, other := range alike[1:] {
		f.Message += "; so it is with " + other.Inputs
		f.Claim, failures = f.Claim+" "+other.claimFor(s), slices.Concat(failures, other.failures)
	}
	if edge.Confirmations > 1 {
		const observed = "The last input before that edge comes back whole; %d sizes past it fared alike."
		f.Observed = []string{fmt.Sprintf(observed, edge.Confirmations)}
	}
	for _, failure := range failures {
		failure.Rules = rulesOf(failure.Cause, edge.Rule)
	}

	// The first input past the edge shows it best.
	origin := slices.MinFunc(edge.failures, compareExamples)
	first := &vectors.Case{
		Format: origin.Format, Kind: vectors.RoundTrip, Name: origin.input.Name,
		Values: edge.First.Values, Params: edge.First.Params,
	}
	unclaimed := *s
	unclaimed.Limits = s.Limits.OnlyUnchecked()
	checks, _ := unclaimed.Checks(first) // its kind is known
	shown, err := unclaimed.Judge(ctx, r.Port, first, checks[:1])
	if err != nil {
		return err
	}
	if f.Smallest = *origin; shown[0].Status == Fail {
		f.Smallest = shown[0]
		f.Smallest.ID, f.Smallest.Rules = origin.ID, rulesOf(shown[0].Cause, edge.Rule)
	}
	f.Input = inputOf(&f.Smallest)
	r.report.AddFinding(f, failures)
	return nil
}
