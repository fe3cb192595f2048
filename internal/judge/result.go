package judge

import (
	"slices"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// Status is the verdict on one case.
type Status string

// The statuses.
const (
	Pass         Status = "pass"
	Fail         Status = "fail"
	Skip         Status = "skip"
	KnownFailure Status = "known-failure"
)

// Cause says how a case failed, or why it was skipped.
type Cause string

// Causes of failure.
const (
	WrongData    Cause = "wrong-data"
	WrongBytes   Cause = "wrong-bytes"
	Rejected     Cause = "rejected" // a valid stream or input
	Accepted     Cause = "accepted" // an invalid stream or input
	InputChanged Cause = "input-changed"
	Error              = Cause(port.Error)
	Crash              = Cause(port.Crash)
	Timeout            = Cause(port.Timeout)
	OutOfMemory        = Cause(port.OutOfMemory)
	BrokenReply        = Cause(port.BrokenReply)
)

// Causes of a skip.
const (
	Claimed     Cause = "claim"
	Variant     Cause = "variant" // the port claims a variant whose payload we cannot make
	GaveUp      Cause = "gave-up"
	Unsupported       = Cause(port.Unsupported)
	Missing           = Cause(port.Missing)
	Unasked           = Cause(port.Unasked)
)

// Rules of the specifications that the judge applies itself.
const (
	ruleBytes          = "PORT-SAME-BYTES"
	ruleDamageDetected = "PORT-DAMAGE-DETECTED"
	ruleRoundTrip      = "ANY-ROUND-TRIP"
	ruleCut            = "ANY-CUT"
	ruleDamage         = "ANY-DAMAGE"
	ruleRecordedDecode = "ANY-RECORDED-DECODE"
	ruleRecordedBytes  = "ANY-RECORDED-BYTES"
)

// RuleStateless is broken by a port whose answer depends on earlier requests.
const RuleStateless = "PORT-STATELESS"

var faultRules = map[Cause]string{
	Error:       "PORT-NO-FAULT",
	Crash:       "PORT-NO-CRASH",
	Timeout:     "PORT-NO-HANG",
	OutOfMemory: "PORT-MEMORY",
	BrokenReply: "PORT-WHOLE-REPLY",
}

// Faulted reports whether the port broke down: it crashed, hung or the like, instead of answering.
func (c Cause) Faulted() bool { return faultRules[c] != "" }

// Result is the verdict on one check of one case.
type Result struct {
	ID     string     `json:"id"`
	Format string     `json:"format"`
	Level  spec.Level `json:"level"`
	Status Status     `json:"status"`
	// Rules are the broken rules of a failure, and otherwise those that the
	// case tests. A breakdown has its PORT- rule first, and then the rule
	// that the input exercised. They are final after an [Inquiry].
	Rules   []string `json:"rules"`
	Cause   Cause    `json:"cause,omitempty"`
	Message string   `json:"message,omitempty"`
	// Size is the length in bytes of a failure's input.
	Size int `json:"size,omitempty"`
	// Finding is the id of the finding that a failure belongs to, unless it has SameAs.
	Finding string `json:"finding,omitempty"`
	// SameAs is the id of the failure that this one merely follows from.
	SameAs   string    `json:"same_as,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
	// Vector is the file in which a fuzzer saved the failure.
	Vector string `json:"vector,omitempty"`
	// Requests, as lines of the protocol, lead to a failure that depends on earlier ones.
	Requests []string `json:"requests,omitempty"`

	// Elapsed is how long the check took. The JSON report leaves it out, so that two reports diff well.
	Elapsed time.Duration `json:"-"`

	suite *Suite
	check *Check
	// input is the case as it was sent, and ofSuite is set if that is one of the suite's own.
	input   *vectors.Case
	ofSuite bool
	op      codec.Op // the half of the codec that is tested
	target  string   // the rule that the check or its case was made for
	half    Half     // the half that a failure shows to be at fault, if it does
	// unexplained is set where the check could not see which rule is broken. Then nearby are the
	// rules of the place where the failure shows, if it has one.
	unexplained bool
	nearby      []string
	diverged    bool   // that place is the first in which an entropy-coded payload differs from ours
	symptom     string // how the rows of a round trip came back wrong
	portWords   string // what the port said as it broke down
	// invalidAt are the rules of the field at which the encoder's stream proves invalid, if it does.
	invalidAt []string
	// ownChoices is set where the encoder's stream is lossless and not the canonical one.
	ownChoices bool
	// unreadable is set where the decoder rejected what the encoder had written.
	unreadable bool
	// failsWithoutUse is set where a failed append added rows that fail as a whole input too.
	failsWithoutUse bool
	// recorded is set where the case's stream came from another codec.
	recorded bool
	// validStream is the port's answer to a stream that it had to accept.
	validStream port.Status
}

// Failed reports whether the case failed, known or not.
func (r *Result) Failed() bool { return r.Status == Fail || r.Status == KnownFailure }

func (r Result) skip(cause Cause, message string) Result {
	r.Status, r.Cause, r.Message = Skip, cause, message
	return r
}

// Case returns the case as it was sent to the port, or nil in a report that was read from a file.
func (r *Result) Case() *vectors.Case { return r.input }

// fail returns a failure whose broken rule is known.
func (r Result) fail(cause Cause, message, rule string, evidence *Evidence) Result {
	r.Status, r.Cause, r.Message, r.Evidence, r.Size = Fail, cause, message, evidence, evidence.size
	r.Rules = rulesOf(cause, rule)
	return r
}

// failUnexplained returns a failure whose rule an [Inquiry] has to find, unless the check has a rule of its own.
func (r Result) failUnexplained(cause Cause, message string, nearby []string, evidence *Evidence) Result {
	r.unexplained, r.nearby = r.check.witness != 0, nearby
	return r.fail(cause, message, r.ownRule(), evidence)
}

// ownRule returns the rule that a result is about so far.
func (r Result) ownRule() string {
	if len(r.Rules) == 0 {
		return ruleRoundTrip
	}
	return r.Rules[0]
}

// answered keeps the words of a port that gave no result.
func (r Result) answered(outcome port.Outcome) Result {
	r.portWords = portSays(outcome)
	return r
}

func rulesOf(cause Cause, rules ...string) []string {
	return slices.DeleteFunc(append([]string{faultRules[cause]}, rules...), func(rule string) bool { return rule == "" })
}
