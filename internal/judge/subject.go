package judge

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/vectors"
)

// Subject is one suite as it applies to one port, under that port's claims. It holds
// nothing that changes, so several instances of the port can share it.
type Subject struct {
	*Suite
	Limits claims.Limits

	// variant is set if the port claims the format's variant. Nothing but the claim
	// sets it, so a port that writes the variant by mistake fails.
	variant *codec.Variant
	info    port.Info
	checks  []*Check
	// tiers returns the cases that every further use is tried on.
	tiers func() map[string]effort
}

// Subject prepares to judge the port by one of its suites.
func (t *Target) Subject(suite *Suite) *Subject {
	s := &Subject{Suite: suite, Limits: suite.LimitsUnder(t.Claims), info: t.Port.Info()}
	s.checks = slices.Concat(commonChecks, suite.Checks)
	s.tiers = sync.OnceValue(s.chooseTiers)
	if s.Limits.Variant {
		s.variant = suite.Format.Variant
	}
	return s
}

// For returns the subject with the rows of one case. It is s unless the format is a table.
func (s *Subject) For(c *vectors.Case) *Subject {
	format, _ := s.Format.For(c.Params) // cases are well formed
	if format == s.Format {
		return s
	}
	suite, subject := *s.Suite, *s
	suite.Format, subject.Suite = format, &suite
	subject.Limits = s.Limits.For(format)
	return &subject
}

// samples returns n short canonical cases within the claims. It prefers long streams,
// which show most of the format, and takes at most four from a family in each turn.
func (s *Subject) samples(n int) ([]*vectors.Case, error) {
	corpus, err := s.Cases()
	var candidates []*vectors.Case
	for _, c := range corpus {
		s := s.For(c)
		short := s.Format.Schema.Rows(c.Values) >= 3 && len(c.Values) <= 4096
		if c.Kind == vectors.Canonical && c.Lenient == "" && short && s.Limits.Outside(c.Values, c.Params) == "" {
			candidates = append(candidates, c)
		}
	}
	slices.SortStableFunc(candidates, func(a, b *vectors.Case) int { return cmp.Compare(len(b.Stream), len(a.Stream)) })
	turn, seen := map[*vectors.Case]int{}, map[string]int{}
	for _, c := range candidates {
		turn[c] = seen[c.Family()] / 4
		seen[c.Family()]++
	}
	slices.SortStableFunc(candidates, func(a, b *vectors.Case) int { return cmp.Compare(turn[a], turn[b]) })
	return candidates[:min(n, len(candidates))], err
}

// Judge runs some of a case's checks and returns a result for each, in order.
func (s *Subject) Judge(ctx context.Context, p port.Port, c *vectors.Case, checks []*Check) ([]Result, error) {
	forCase := s.For(c)
	fitted, skipCause, skipReason := forCase.fitToClaims(c)
	fittedTrial := &Trial{Subject: forCase, ctx: ctx, port: p, c: fitted}
	results := make([]Result, len(checks))
	for i, check := range checks {
		result := s.passingResult(c, check)
		t := fittedTrial
		if check.asGiven {
			t = &Trial{Subject: forCase, ctx: ctx, port: p, c: c}
		}
		switch {
		case s.lacksDirection(check):
			result = result.skip(Claimed, "outside the claim ops="+string(s.Limits.OnlyOp))
		case t.c == nil:
			result = result.skip(skipCause, skipReason)
		default:
			began := time.Now()
			result.input = t.c
			result = t.checkInputKept(check.Judge(t, result))
			result.Elapsed = time.Since(began)
			if t.c != c && result.Failed() && result.SameAs == "" {
				result.Message += "; the case was moved inside the claim " + forCase.excludingClaim(forCase.Limits, c)
			}
		}
		if t.err != nil {
			return nil, t.err
		}
		// A failure that follows from another needs its own evidence only if the other was not run.
		if slices.ContainsFunc(results[:i], func(earlier Result) bool { return earlier.ID == result.SameAs }) {
			result.Evidence = nil
		} else {
			result.SameAs = ""
		}
		results[i] = result
	}
	return results, nil
}

// passable returns those of a case's parameters that reach the port's encoder.
func (s *Subject) passable(c *vectors.Case) codec.Params {
	params := s.Format.ParamsFor(codec.Encode, c.Params)
	maps.DeleteFunc(params, func(name, _ string) bool { return slices.Contains(s.info.Withheld, name) })
	return params
}

// read gives the plain reader's verdict and values, without the rules that the stream exercises.
func (s *Subject) read(stream []byte, params codec.Params) *plain.Reading {
	return s.Format.Read(stream, params, plain.Options{Limit: vectors.MaxRows, NoRules: true})
}
