package judge

import (
	"bytes"
	"context"
	"fmt"
	"maps"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/vectors"
)

// Trial is one case being put to one instance of a port. The case's checks share
// it, so the port encodes the case only once.
type Trial struct {
	*Subject
	ctx  context.Context
	port port.Port
	c    *vectors.Case
	err  error // set if the run cannot go on

	encoded  *port.Outcome
	lossless *Result // the verdict on the stream in encoded
	// changedInput is a request of the current check whose input the codec wrote into.
	changedInput *port.Request
}

// Case returns the case, as it was fitted to the port's claims.
func (t *Trial) Case() *vectors.Case { return t.c }

// Ask sends a request to the port, in the name of the format that the port declared.
func (t *Trial) Ask(request port.Request) port.Outcome {
	request.Format = t.portFormat()
	outcome, err := t.port.Call(t.ctx, request)
	if err != nil {
		t.err = err
		return port.Outcome{Status: port.Unasked}
	}
	t.noteChangedInput(request, outcome)
	return outcome
}

// Encode returns the port's answer to encoding the case. It asks only the first time.
func (t *Trial) Encode() port.Outcome {
	if t.encoded == nil {
		params := t.passable(t.c)
		if t.DeclaredAs != nil { // the port does not know our format's defaults
			all := t.Format.Defaults(t.c.Values)
			maps.Copy(all, params)
			params = t.DeclaredAs.ParamsFor(codec.Encode, all)
		}
		t.encoded = new(t.Ask(port.Request{Op: codec.Encode, Payload: t.c.Values, Params: params, Case: t.c.ID()}))
	}
	return *t.encoded
}

// Decode asks the port to decode a stream. A port that works through files finds
// its answer by id; for a stream that was never exported, id is empty.
func (t *Trial) Decode(stream []byte, id string) port.Outcome {
	values, params := t.c.Values, t.c.Params
	if t.c.Kind == vectors.Reject && len(values) == 0 && t.Format.KnownBytes() {
		// The decoder may have many rows to get through before it meets the fault.
		values = t.read(stream, params).Values
	}
	if !t.Format.Takes(codec.Decode, codec.ParamCount) {
		params = t.portFormat().WithCount(params, values)
	}
	params = t.portFormat().ParamsFor(codec.Decode, params)
	return t.Ask(port.Request{Op: codec.Decode, Payload: stream, Params: params, Case: id, ResultBytes: len(values)})
}

// ExpectValues gives the verdict on an answer that has to be the case's values, and
// that the port made from its own stream. For messages, streamName is a phrase such
// as "the encoder's own stream", and stepsName one such as "the round trip".
func (t *Trial) ExpectValues(r Result, outcome port.Outcome, stream []byte, streamName, stepsName string) Result {
	switch {
	case unanswered(outcome):
		return r.notJudged(outcome)
	case outcome.Status != port.OK:
		cause, message := noResult(codec.Decode, outcome, streamName)
		r.unreadable = cause == Rejected
		return r.answered(outcome).failUnexplained(cause, message, nil, t.ownStreamEvidence(stream, noRow))
	case bytes.Equal(outcome.Payload, t.c.Values):
		return r
	}
	row := firstWrongRow(t.Format.Schema, t.c.Values, outcome.Payload)
	evidence := t.ownStreamEvidence(stream, row)
	evidence.GotRows = excerptRows(t.Format.Schema, outcome.Payload, row)
	r.symptom = symptomOf(t.Format.Schema, t.c.Values, outcome.Payload, row)
	message := stepsName + " loses data: it " + describeRows(t.Format.Schema, t.c.Values, outcome.Payload)
	return r.failUnexplained(WrongData, message, nil, evidence)
}

// unanswered reports whether the port did not try the request, so there is nothing to judge.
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

// noResult describes a rejection or a breakdown where a result was due. The input
// is a phrase such as "a valid stream".
func noResult(op codec.Op, outcome port.Outcome, input string) (Cause, string) {
	half, turnedDown := "the encoder", "refused"
	if op == codec.Decode {
		half, turnedDown = "the decoder", "rejected"
	}
	if outcome.Status == port.Timeout {
		input += fmt.Sprintf(" (%s gives a slow port longer)", optTimeout)
	}
	if outcome.Status.Faulted() {
		return Cause(outcome.Status), fmt.Sprintf("%s %s on %s: %s", half, breakdowns[outcome.Status], input, portSays(outcome))
	}
	return Rejected, fmt.Sprintf("%s %s %s: %s", half, turnedDown, input, portSays(outcome))
}
