package judge

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// Check is one question that a port is asked about a case.
type Check struct {
	// Name is the second part of a result's id.
	Name vectors.Check
	// Level is the level that a failure counts against.
	Level spec.Level
	// Needs returns the operations that the check uses. Without encode or decode, a
	// port skips the check. Any other operation is optional: a port whose hello
	// does not list it under "can" is not asked, and gets no result.
	Needs func(*codec.Format) []codec.Op
	// Judge asks the port and gives the verdict. It receives a result that passes.
	Judge func(*Trial, Result) Result
	// Tests is the half of the codec that a failure is attributed to.
	Tests codec.Op

	// The rest is optional.

	// Rule is the rule that the check tests, if that is not the case's own.
	Rule string
	// Applies chooses cases for the check, besides those that name it.
	Applies func(*Subject, *vectors.Case) bool

	// asGiven checks take a case that lies outside the claims as it is.
	asGiven bool
	// witness is the stream that has to decode to the case's values, if any. Such
	// checks are repeated later, to find a decoder that depends on earlier requests.
	witness whoseStream
}

// isOfUse reports whether the check tries appending, reading in parts or reuse on valid data.
func (c *Check) isOfUse() bool { return c.Rule != "" && c.Level == spec.Lossless }

type whoseStream int

const (
	streamOfCase whoseStream = iota + 1
	streamOfPort
)

// Ops returns the [Check.Needs] of a check that needs the same operations in every format.
func Ops(ops ...codec.Op) func(*codec.Format) []codec.Op {
	return func(*codec.Format) []codec.Op { return ops }
}

// commonChecks are those that every suite has.
var commonChecks []*Check

func register(checks ...*Check) { commonChecks = append(commonChecks, checks...) }

// levelFor returns the check's level on one case.
func (k *Check) levelFor(c *vectors.Case) spec.Level {
	if c.Kind == vectors.Valid && c.Lenient != "" {
		return spec.Hardened // no encoder writes such a stream
	}
	return k.Level
}

// Checks returns the checks that a case puts to this port: those that the case
// names, and then those that choose it.
func (s *Subject) Checks(c *vectors.Case) (checks []*Check, err error) {
	names := c.Checks()
	if len(names) == 0 {
		return nil, fmt.Errorf("case %s of %s has the unknown kind %q", c.Name, c.Format, c.Kind)
	}
	for _, name := range names {
		at := slices.IndexFunc(s.checks, func(k *Check) bool { return k.Name == name })
		if at < 0 {
			return nil, fmt.Errorf("case %s of %s has the unknown check %q", c.Name, c.Format, name)
		}
		checks = append(checks, s.checks[at])
	}
	for _, check := range s.checks {
		if check.Applies != nil && !slices.Contains(checks, check) && check.Applies(s, c) {
			checks = append(checks, check)
		}
	}
	return slices.DeleteFunc(checks, s.lacksOptionalOp), nil
}

func (s *Subject) lacksOptionalOp(check *Check) bool {
	return slices.ContainsFunc(check.Needs(s.Format), func(op codec.Op) bool {
		return op != codec.Encode && op != codec.Decode && !s.info.Can(s.portFormat().Name, string(op))
	})
}

// lacksDirection reports whether a check needs the half of the codec that the port claims not to have.
func (s *Subject) lacksDirection(check *Check) bool {
	return slices.ContainsFunc(check.Needs(s.Format), func(op codec.Op) bool {
		return (op == codec.Encode || op == codec.Decode) && !s.Limits.Takes(op)
	})
}

// passingResult returns the result that a check starts from.
func (s *Subject) passingResult(c *vectors.Case, check *Check) Result {
	r := Result{
		ID: c.CheckID(check.Name), Format: c.Format, Level: check.levelFor(c), Status: Pass, Rules: c.Rules,
		suite: s.Suite, check: check, input: c, op: check.Tests, recorded: c.Recorded,
	}
	if check.Rule != "" {
		r.Rules = []string{check.Rule}
	}
	if len(r.Rules) == 0 {
		r.Rules = []string{}
	} else {
		r.target = r.Rules[0]
	}
	if len(check.Needs(s.Format)) == 1 || check.Tests == codec.Decode || check.witness != 0 {
		r.half = map[codec.Op]Half{codec.Encode: Encoder, codec.Decode: Decoder}[check.Tests]
	}
	return r
}
