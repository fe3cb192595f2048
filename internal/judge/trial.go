package judge

import (
	"context"
	"fmt"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/vectors"
)

// trial is one case before one instance of a port. Its checks share the port's
// answers, so that nothing is asked twice.
type trial struct {
	*Subject
	ctx  context.Context
	port port.Port
	c    *vectors.Case
	err  error // ends the run

	encoded  *port.Outcome
	lossless *Result // the verdict on what the port encoded
}

func (t *trial) run(check vectors.Check, r Result) Result {
	switch check {
	case vectors.CheckEncode, vectors.CheckRoundTrip:
		return t.checkEncode()
	case vectors.CheckCanonical:
		return t.checkCanonical(r)
	case vectors.CheckRefuse:
		return t.checkRefuse(r)
	case vectors.CheckDecode:
		return t.checkDecode(r)
	case vectors.CheckReject:
		return t.checkReject(r)
	}
	return t.checkDamaged(check, r)
}

// stream asks the port to encode the case.
func (t *trial) stream() port.Outcome {
	if t.encoded == nil {
		outcome, err := t.encode(t.ctx, t.port, t.c)
		t.encoded = t.keep(outcome, err)
	}
	return *t.encoded
}

// values asks the port to decode a stream.
func (t *trial) values(stream []byte, id string) port.Outcome {
	return *t.keep(t.decode(t.ctx, t.port, stream, t.c, id))
}

func (t *trial) keep(outcome port.Outcome, err error) *port.Outcome {
	if err != nil {
		t.err, outcome = err, port.Outcome{Status: port.Unasked}
	}
	return &outcome
}

// unanswered reports whether the port neither ran the request nor broke down.
func unanswered(outcome port.Outcome) bool {
	return outcome.Status == port.Unsupported || outcome.Status == port.Missing || outcome.Status == port.Unasked
}

func (r Result) notJudged(outcome port.Outcome) Result {
	return r.skip(Cause(outcome.Status), "not judged: "+portSays(outcome))
}

func portSays(outcome port.Outcome) string {
	if outcome.Message == "" {
		return string(outcome.Status)
	}
	return safetext.Clip(outcome.Message, 1500)
}

var breakdowns = map[port.Status]string{
	port.Error:       "had a runtime fault",
	port.Crash:       "crashed",
	port.Timeout:     "hung",
	port.OutOfMemory: "passed the memory limit",
	port.BrokenReply: "gave a broken reply",
}

// noResult describes a rejection or a breakdown where a result was due.
func noResult(op codec.Op, outcome port.Outcome, subject string) (Cause, string) {
	if outcome.Status == port.Timeout {
		subject += " (--timeout gives a slow port longer)"
	}
	if outcome.Status.Faulted() {
		return Cause(outcome.Status), fmt.Sprintf("the %sr %s on %s: %s", op, breakdowns[outcome.Status], subject, portSays(outcome))
	}
	verb := map[codec.Op]string{codec.Encode: "refused", codec.Decode: "rejected"}[op]
	return Rejected, fmt.Sprintf("the %sr %s %s: %s", op, verb, subject, portSays(outcome))
}
