package judge

// This file holds what claims do to a case: it is moved inside them or skipped,
// and with outside=refused it is also sent as it is.

import (
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/probe/limits"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

const ruleOutside = "PORT-OUTSIDE-REFUSED"

func init() {
	register(&Check{
		Name: "outside", Level: spec.Lossless, Needs: Ops(), Tests: codec.Encode, Rule: ruleOutside,
		Applies: (*Subject).sendsOutside, Judge: (*Trial).checkOutside, asGiven: true,
	})
}

// excludingClaim returns one of some limits that a case lies outside, or "".
func (s *Subject) excludingClaim(bounds claims.Limits, c *vectors.Case) string {
	switch {
	case c.Kind == vectors.Reject:
		return ""
	case c.Kind == vectors.Valid && s.Format.StreamParams != nil:
		return bounds.Outside(c.Values, s.Format.StreamParams(c.Stream))
	}
	return bounds.Outside(c.Values, c.Params)
}

// fitToClaims returns the case, moved inside the port's claims if that is needed and
// possible. Otherwise it returns why the case is skipped.
func (s *Subject) fitToClaims(c *vectors.Case) (*vectors.Case, Cause, string) {
	if s.variant != nil && !c.Recorded && (c.Kind == vectors.Valid || c.Kind == vectors.Reject) {
		return nil, Variant, s.variant.Unreadable
	}
	claim := s.excludingClaim(s.Limits, c)
	if claim == "" {
		return c, "", ""
	}
	if c.Kind == vectors.RoundTrip && !s.info.FixedInputs {
		// At the very edge of a claim, one bad time or gap would fail every case that is moved.
		for _, bounds := range []claims.Limits{s.Limits.OffTheEnds(), s.Limits} {
			moved := *c
			var fits bool
			if moved.Values, moved.Params, fits = bounds.Fit(c.Values, c.Params); fits && s.testsTheSame(c, &moved) {
				return &moved, "", ""
			}
		}
	}
	return nil, Claimed, "outside the claim " + claim
}

// testsTheSame reports whether a moved case still tests the rule that it was made for, and brings
// no new extreme. Otherwise its failure would be filed under a rule that its input has nothing to do with.
func (s *Subject) testsTheSame(c, moved *vectors.Case) bool {
	before, after := s.timesOf(c), s.timesOf(moved)
	if len(before) > 0 && len(after) > 0 && slices.Min(before) > 0 && slices.Min(after) <= 0 && s.Limits.TimeMax > 0 {
		return false
	}
	if len(c.Rules) == 0 {
		return true
	}
	switch c.Rules[0] {
	case ruleStep, ruleWideStep, ruleOrder:
		return len(after) == 0 || sameGaps(s.withoutStart(before), s.withoutStart(after))
	case ruleFirstTime:
		return len(after) < 2 || before[0] == after[0] && before[1] == after[1] ||
			before[0] != before[1] && sameGaps(before[:2], after[:2]) && s.Format.Takes(codec.Encode, codec.ParamStart)
	case ruleExtremeInt:
		return s.sameCells(c, moved, func(column codec.Column) bool { return !column.IsFloat() })
	case ruleNaN, ruleExtremeFloat, ruleNearFloats, ruleFarFloats:
		return s.sameCells(c, moved, codec.Column.IsFloat)
	case ruleEmpty, ruleSingle:
		return len(c.Values) == len(moved.Values)
	case ruleTextLines:
		return !s.Limits.StrictCSV
	}
	return true
}

// timesOf returns a case's start, if the format has one, and then its times.
func (s *Subject) timesOf(c *vectors.Case) (times []int64) {
	schema := s.Format.Schema
	column := schema.Find(codec.RoleTime)
	if column < 0 || len(c.Values) == 0 {
		return nil
	}
	if s.Format.Takes(codec.Encode, codec.ParamStart) {
		start, _ := c.Params.Int(codec.ParamStart, int64(schema.Word(c.Values, 0, column))) // cases are well formed
		times = append(times, start)
	}
	for row := range schema.Rows(c.Values) {
		times = append(times, int64(schema.Word(c.Values, row, column)))
	}
	return times
}

func (s *Subject) withoutStart(times []int64) []int64 {
	if len(times) > 0 && s.Format.Takes(codec.Encode, codec.ParamStart) {
		return times[1:]
	}
	return times
}

// sameGaps reports whether moved has all the gaps of times. It may have more, to reach a least count.
func sameGaps(times, moved []int64) bool {
	for i := range times {
		if i >= len(moved) || times[i]-times[0] != moved[i]-moved[0] {
			return false
		}
	}
	return true
}

// sameCells reports whether moved has all of a case's cells in the chosen columns.
func (s *Subject) sameCells(c, moved *vectors.Case, chosen func(codec.Column) bool) bool {
	schema := s.Format.Schema
	for i, column := range schema.Columns() {
		for row := 0; chosen(column) && row < schema.Rows(c.Values); row++ {
			if row >= schema.Rows(moved.Values) || schema.Word(c.Values, row, i) != schema.Word(moved.Values, row, i) {
				return false
			}
		}
	}
	return true
}

// casesOfClaims returns the cases at and past the edges of the claims. Where the bytes are known,
// the corpus has the edges that matter, and these are added only to test outside=refused.
func (s *Subject) casesOfClaims() (cases []*vectors.Case) {
	if s.info.FixedInputs || s.Format.KnownBytes() && !s.Limits.OutsideRefused {
		return nil
	}
	for _, c := range limits.Cases(s.Format, s.Limits) {
		if !s.Format.KnownBytes() {
			cases = append(cases, c)
		} else if encoded := randomcase.FromInput(s.Format, c.Values, c.Params); encoded != nil {
			encoded.Name, encoded.Note = c.Name, c.Note
			cases = append(cases, encoded)
		}
	}
	return cases
}

// sendsOutside reports whether a case lies outside the claims, and has to be refused or kept all the same.
func (s *Subject) sendsOutside(c *vectors.Case) bool {
	if !s.Limits.OutsideRefused || c.Recorded || s.variant != nil && c.Kind != vectors.Canonical {
		return false
	}
	s = s.For(c)
	return s.excludingClaim(s.Limits, c) != "" && s.excludingClaim(s.Limits.OnlyUnchecked(), c) == ""
}

// checkOutside passes a port that turns the case down, or else handles it as if there were no claim.
func (t *Trial) checkOutside(r Result) Result {
	var steps []func(Result) Result
	switch encodes := t.Limits.Takes(codec.Encode); {
	case encodes && t.c.Kind == vectors.Refuse:
		steps = append(steps, t.checkRefuse)
	case encodes && t.c.Kind != vectors.Valid:
		steps = append(steps, t.judgeStream)
	}
	if t.Limits.Takes(codec.Decode) && t.variant == nil && (t.c.Kind == vectors.Canonical || t.c.Kind == vectors.Valid) {
		steps = append(steps, t.checkDecode)
	}
	if len(steps) == 0 {
		return r.skip(Claimed, "outside the claim ops="+string(t.Limits.OnlyOp))
	}
	for _, step := range steps {
		switch result := step(r); {
		case result.Cause == Unsupported, result.Status == Fail && result.Gravity() == ValidRefused:
		case result.Status == Skip:
			return result
		case result.Status == Fail:
			lead := "an input outside the claim " + t.excludingClaim(t.Limits, t.c) + " is neither refused nor kept: "
			return result.fail(result.Cause, lead+result.Message, ruleOutside, result.Evidence)
		}
	}
	return r
}
