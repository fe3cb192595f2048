// Package vectors loads test cases. A [Case] is an input or a stream, and what a codec must
// do with it. The corpus is the cases that are embedded here, which internal/cases builds.
// Vectors are cases as JSON files, which this package also reads and writes.
package vectors

import (
	"strings"

	"github.com/tickproof/tickproof/codec"
)

// MaxRows is the most rows that a case makes a port produce. A port may refuse
// a stream that claims more.
const MaxRows = 1 << 20

// Kind says what a case asks of a port.
type Kind string

// The kinds of case.
const (
	Canonical Kind = "canonical" // Values encode to exactly Stream, and back
	Valid     Kind = "valid"     // Stream decodes to Values; our encoder would not write it
	Reject    Kind = "reject"    // Stream is invalid
	Refuse    Kind = "refuse"    // the format cannot hold Values
	RoundTrip Kind = "roundtrip" // Values come back from the codec's own bytes
)

// Check is one question to a port, and the second part of its id.
type Check string

// The checks.
const (
	CheckEncode    Check = "encode"    // the port's stream holds the values
	CheckCanonical Check = "canonical" // the port's stream has the case's bytes
	CheckDecode    Check = "decode"
	CheckReject    Check = "reject"
	CheckRefuse    Check = "refuse"
	CheckRoundTrip Check = "roundtrip"
	CheckCut       Check = "cut"    // cut copies of the port's own stream
	CheckDamage    Check = "damage" // otherwise damaged copies of it

	// These are for ports that offer the use. The judge chooses their cases.
	CheckAppend        Check = "append"
	CheckAppendInvalid Check = "append-invalid"
	CheckReads         Check = "reads"
	CheckReadsCut      Check = "reads-cut"
	CheckReuseEncoder  Check = "reuse-encoder"
	CheckReuseDecoder  Check = "reuse-decoder"
	CheckReuseReject   Check = "reuse-reject"
	CheckReuseRefuse   Check = "reuse-refuse"
)

var checksByKind = map[Kind][]Check{
	Canonical: {CheckEncode, CheckCanonical, CheckDecode},
	Valid:     {CheckDecode},
	Reject:    {CheckReject},
	Refuse:    {CheckRefuse},
	RoundTrip: {CheckRoundTrip},
}

// Case is one vector.
type Case struct {
	Format string
	Kind   Kind
	// Name is "family/name": unique within the format, and permanent.
	Name string
	// Rules are those that the case tests, the main one first.
	Rules []string
	// Note says which fault the case is meant to find.
	Note string
	// Params are the encoder's and the decoder's parameters together.
	Params codec.Params
	// Values are in wire form. With Cut, they are the uncut stream's.
	Values []byte
	Stream []byte
	// Lenient is the rule, if any, that also lets a port reject the stream or
	// refuse the input.
	Lenient string
	// Cut marks an invalid stream that is the start of a valid one.
	Cut bool
	// Damage marks an input whose stream is also cut and damaged, if only the port
	// can write that stream. Such cases are few and short.
	Damage bool
	// Recorded marks a Canonical case whose Stream came from another codec.
	Recorded bool
}

// Checks returns the questions that the case may put to a port.
func (c *Case) Checks() []Check {
	checks := checksByKind[c.Kind]
	if c.Damage {
		checks = append(checks[:len(checks):len(checks)], CheckCut, CheckDamage)
	}
	return checks
}

// CheckID returns the id that a check has in reports.
func (c *Case) CheckID(check Check) string { return c.Format + "/" + string(check) + "/" + c.Name }

// ID returns the case's id, which is that of its first check.
func (c *Case) ID() string { return c.CheckID(checksByKind[c.Kind][0]) }

// Family returns the first part of the case's name.
func (c *Case) Family() string {
	family, _, _ := strings.Cut(c.Name, "/")
	return family
}

// Matches reports whether the patterns select any of the case's checks.
func (c *Case) Matches(patterns Patterns) bool {
	for _, check := range c.Checks() {
		if patterns.Match(c.CheckID(check)) {
			return true
		}
	}
	return false
}
