package judge

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaintkz"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// Subject is one format of one port. It holds no state of the port's, so
// several instances of the port can share it.
type Subject struct {
	Format *codec.Format
	Limits claims.Limits
	// Variant, if set, says why we cannot make or read the port's payloads.
	Variant string

	withheld    []string
	fixedInputs bool
}

// NewSubject prepares to judge a format of a port. Only a claim makes it a
// variant: a port that writes another model's number by mistake has to fail.
func NewSubject(info port.Info, format *codec.Format, claimed claims.Set) *Subject {
	s := &Subject{Format: format, Limits: claimed.For(format), withheld: info.Withheld, fixedInputs: info.FixedInputs}
	if s.Limits.OriginalModel && format.Audit != nil {
		s.Variant = plaintkz.OpaqueReason
	}
	return s
}

// samples returns n short corpus cases within the claims. The longest streams
// come first, as they show most of the format, but only a few of each family.
func (s *Subject) samples(n int) ([]*vectors.Case, error) {
	corpus, err := vectors.Load(s.Format.Name)
	var candidates []*vectors.Case
	for _, c := range corpus {
		short := s.Format.Kind.Rows(c.Values) >= 3 && len(c.Values) <= 4096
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

// Checks returns the questions that a case puts to this port.
func (s *Subject) Checks(c *vectors.Case) []vectors.Check {
	checks := c.Checks()
	if !c.Damage && s.Variant != "" && c.Kind == vectors.Canonical && !c.Recorded && damageWorthy(c) {
		return append(slices.Clip(checks), vectors.CheckCut, vectors.CheckDamage)
	}
	return checks
}

// Judge runs some of a case's checks and returns a result for each, in order.
func (s *Subject) Judge(ctx context.Context, p port.Port, c *vectors.Case, checks []vectors.Check) ([]Result, error) {
	t := trial{Subject: s, ctx: ctx, port: p}
	var cause Cause
	var reason string
	t.c, cause, reason = s.adapt(c)

	results := make([]Result, len(checks))
	for i, check := range checks {
		result := blankResult(c, check)
		switch op, takes := s.takes(check); {
		case !takes:
			result = result.skip(Claimed, "outside the claim ops="+string(op))
		case cause != "":
			result = result.skip(cause, reason)
		default:
			result = t.run(check, result)
		}
		if t.err != nil {
			return nil, t.err
		}
		if check == vectors.CheckCanonical && result.SameAs != "" {
			if slices.Contains(checks, vectors.CheckEncode) {
				result.Evidence = nil
			} else {
				result.SameAs = ""
			}
		}
		results[i] = result
	}
	return results, nil
}

func blankResult(c *vectors.Case, check vectors.Check) Result {
	r := Result{ID: c.CheckID(check), Format: c.Format, Level: levelOf(c, check), Status: Pass, Rules: c.Rules, name: c.Name, op: codec.Encode}
	r.recorded = c.Recorded
	switch check {
	case vectors.CheckDecode, vectors.CheckReject:
		r.op = codec.Decode
	case vectors.CheckCut:
		r.op, r.Rules = codec.Decode, []string{ruleCut}
	case vectors.CheckDamage:
		r.op, r.Rules = codec.Decode, []string{ruleDamage}
	}
	if len(r.Rules) == 0 {
		r.Rules = []string{}
	} else {
		r.target = r.Rules[0]
	}
	return r
}

func levelOf(c *vectors.Case, check vectors.Check) spec.Level {
	switch check {
	case vectors.CheckCanonical:
		return spec.Canonical
	case vectors.CheckReject, vectors.CheckCut, vectors.CheckDamage:
		return spec.Hardened
	}
	if c.Kind == vectors.Valid && c.Lenient != "" {
		return spec.Hardened // no encoder writes such a stream
	}
	return spec.Lossless
}

// takes reports whether the port has the directions that a check needs, and the only one that it has.
func (s *Subject) takes(check vectors.Check) (codec.Op, bool) {
	only := s.Limits.OnlyOp
	switch check {
	case vectors.CheckEncode, vectors.CheckCanonical, vectors.CheckRefuse:
		return only, s.Limits.Takes(codec.Encode)
	case vectors.CheckDecode, vectors.CheckReject:
		return only, s.Limits.Takes(codec.Decode)
	case vectors.CheckRoundTrip:
		if s.Format.KnownBytes() { // we can read the stream ourselves
			return only, s.Limits.Takes(codec.Encode)
		}
	}
	return only, only == ""
}

// adapt returns the case as it applies to this port, or why it does not.
func (s *Subject) adapt(c *vectors.Case) (*vectors.Case, Cause, string) {
	if s.Variant != "" && !c.Recorded && (c.Kind == vectors.Valid || c.Kind == vectors.Reject) {
		return nil, Variant, s.Variant
	}
	if c.Kind == vectors.Reject {
		return c, "", ""
	}
	params := c.Params
	if c.Kind == vectors.Valid && s.Format.StreamParams != nil {
		params = s.Format.StreamParams(c.Stream)
	}
	claim := s.Limits.Outside(c.Values, params)
	if claim == "" {
		return c, "", ""
	}
	if c.Kind == vectors.RoundTrip && !s.fixedInputs && !s.excludesEdge(c) {
		moved := *c
		var fits bool
		if moved.Values, moved.Params, fits = s.Limits.Fit(c.Values, c.Params); fits {
			return &moved, "", ""
		}
	}
	return nil, Claimed, "outside the claim " + claim
}

// excludesEdge reports whether the claims rule out the very thing that a case is after.
func (s *Subject) excludesEdge(c *vectors.Case) bool {
	if len(c.Rules) == 0 {
		return false
	}
	switch c.Rules[0] {
	case ruleNaN:
		return s.Limits.Floats != ""
	case ruleOrder:
		return s.Limits.Order == "increasing"
	case ruleTextLines:
		return s.Limits.StrictCSV
	case ruleEmpty:
		return s.Limits.MinCount > 0
	}
	return false
}

// passable returns those of a case's parameters that reach the port's encoder.
func (s *Subject) passable(c *vectors.Case) codec.Params {
	params := s.Format.ParamsFor(codec.Encode, c.Params)
	maps.DeleteFunc(params, func(name, _ string) bool { return slices.Contains(s.withheld, name) })
	return params
}

func (s *Subject) encode(ctx context.Context, p port.Port, c *vectors.Case) (port.Outcome, error) {
	return p.Call(ctx, port.Request{Op: codec.Encode, Format: s.Format, Payload: c.Values, Params: s.passable(c), Case: c.ID()})
}

func (s *Subject) decode(ctx context.Context, p port.Port, stream []byte, c *vectors.Case, id string) (port.Outcome, error) {
	request := port.Request{Op: codec.Decode, Format: s.Format, Payload: stream, Case: id, ResultBytes: len(c.Values)}
	request.Params = s.Format.ParamsFor(codec.Decode, c.Params)
	if c.Kind == vectors.Reject && len(c.Values) == 0 && s.Format.KnownBytes() {
		// The decoder may have many rows to get through before it meets the fault.
		request.ResultBytes = len(s.read(stream, c.Params).Values)
	}
	return p.Call(ctx, request)
}

func (s *Subject) read(stream []byte, params codec.Params) *plain.Reading {
	return s.Format.Read(stream, params, plain.Options{Limit: vectors.MaxRows})
}
