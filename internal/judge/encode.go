package judge

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// checkEncode judges whether the port's stream holds the input.
func (t *trial) checkEncode() Result {
	if t.lossless == nil {
		result := t.judgeStream(blankResult(t.c, t.c.Checks()[0]))
		t.lossless = &result
	}
	return *t.lossless
}

func (t *trial) judgeStream(r Result) Result {
	want, askable := t.wantedStream(nil)
	if !askable {
		return r.skip(Unasked, "the case needs a parameter that the port cannot be given")
	}
	outcome := t.stream()
	got := outcome.Payload
	switch {
	case unanswered(outcome):
		return r.notJudged(outcome)
	case outcome.Status == port.Reject && t.c.Lenient != "":
		return r
	case outcome.Status != port.OK:
		cause, message := noResult(codec.Encode, outcome, "a valid input")
		return r.suspect(cause, message, t.suspectsOf(want), t.inputEvidence(noRow))
	case t.c.Kind == vectors.Canonical && bytes.Equal(got, want) && (t.Variant == "" || t.c.Recorded):
		return r
	case !t.Format.KnownBytes():
		return t.judgeRoundTrip(r, got)
	}

	reading := t.read(got, t.c.Params)
	switch {
	case reading.Err == nil && reading.Opaque != "" && t.mayBeOpaque():
		if err := t.Format.Audit(got, t.c.Values); err != nil && levelOfRule(err.Rule) != spec.Canonical {
			return r.fail(WrongData, "the encoder's header does not fit its input: "+err.Detail, err.Rule, t.faultyStreamEvidence(got, err))
		}
		return t.judgeRoundTrip(r, got)
	case reading.Err == nil && reading.Opaque != "":
		message := "the encoder writes model version 1 instead of 129; a port of the MQL5 original says so with the claim model=1"
		return r.fail(WrongData, message, ruleModelWritten, t.ownStreamEvidence(got, noRow))
	case reading.Err == nil && t.Variant != "" && len(reading.Values) > 0:
		message := "the port claims model=1, and its encoder writes model version 129"
		return r.fail(WrongData, message, ruleModelWritten, t.ownStreamEvidence(got, noRow))
	case reading.Err == nil && bytes.Equal(reading.Values, t.c.Values):
		return r
	case t.Variant != "" && reading.Err != nil:
		return r.fail(WrongData, "the encoder's stream is invalid: "+reading.Err.Detail, reading.Err.Rule, t.faultyStreamEvidence(got, reading.Err))
	}

	row := firstWrongRow(t.Format.Kind, t.c.Values, reading.Values)
	message := "the encoder loses data: by the document, its stream " + describeRows(t.Format.Kind, t.c.Values, reading.Values)
	if reading.Err != nil {
		message = fmt.Sprintf("the encoder's stream is invalid at bit %d: %s", reading.Err.Bit, reading.Err.Detail)
	}
	want, _ = t.wantedStream(got)
	diff := t.compareStreams(want, got, row)
	if r.diverged = diff.divergence != nil; r.diverged {
		return r.fail(WrongData, message+"; "+diff.summary(), diff.divergence.Rule, diff.evidence)
	}
	return r.suspect(WrongData, message+"; "+diff.summary(), diff.suspects(row), diff.evidence)
}

// mayBeOpaque reports whether the port is meant to write payloads that we cannot
// read: it claims so, or it is held to a recording of such payloads.
func (t *trial) mayBeOpaque() bool {
	return t.Variant != "" || t.c.Recorded && t.read(t.c.Stream, t.c.Params).Opaque != ""
}

// ownStreamEvidence shows the input around a row, and what the port wrote for it.
func (t *trial) ownStreamEvidence(stream []byte, row int) *Evidence {
	evidence := t.inputEvidence(row)
	evidence.GotStream = excerptBytes(stream)
	return evidence
}

// wantedStream returns the canonical stream, if there is one. A port that could
// not be given a parameter is held to the default, or to the value that its own
// stream shows. It cannot be asked what the defaults cannot hold.
func (t *trial) wantedStream(got []byte) (want []byte, askable bool) {
	params := t.passable(t.c)
	if t.c.Recorded || !t.Format.KnownBytes() || t.c.Kind == vectors.Canonical && len(t.withheld) == 0 {
		return t.c.Stream, true
	}
	if got != nil && t.Format.StreamParams != nil {
		shown := t.Format.StreamParams(got)
		maps.DeleteFunc(shown, func(name, _ string) bool { return !slices.Contains(t.withheld, name) })
		if len(shown) > 0 {
			maps.Copy(shown, params)
			if want, err := t.Format.Encode(nil, t.c.Values, shown); err == nil {
				return want, true
			}
		}
	}
	want, err := t.Format.Encode(nil, t.c.Values, params)
	if err != nil && t.c.Lenient != "" {
		return t.c.Stream, true
	}
	return want, err == nil
}

// judgeRoundTrip has the port decode its own stream, where we cannot.
func (t *trial) judgeRoundTrip(r Result, stream []byte) Result {
	if !t.Limits.Takes(codec.Decode) {
		return r.skip(Claimed, "only the port can read its stream, and it claims ops=encode")
	}
	outcome := t.values(stream, t.c.ID()+port.OwnStream)
	if t.Format.KnownBytes() {
		r.Rules = []string{ruleRoundTrip}
	}
	switch {
	case unanswered(outcome):
		return r.notJudged(outcome)
	case outcome.Status != port.OK:
		cause, message := noResult(codec.Decode, outcome, "the encoder's own stream")
		r.unreadable = cause == Rejected
		return r.suspect(cause, message, t.valueSuspects(nil, noRow), t.ownStreamEvidence(stream, noRow))
	case bytes.Equal(outcome.Payload, t.c.Values):
		return r
	}
	row := firstWrongRow(t.Format.Kind, t.c.Values, outcome.Payload)
	evidence := t.ownStreamEvidence(stream, row)
	evidence.GotRows = excerptRows(t.Format.Kind, outcome.Payload, row)
	message := "the round trip loses data: it " + describeRows(t.Format.Kind, t.c.Values, outcome.Payload)
	return r.suspect(WrongData, message, t.valueSuspects(outcome.Payload, row), evidence)
}

func (t *trial) checkCanonical(r Result) Result {
	lossless := t.checkEncode()
	if lossless.Status == Fail {
		lossless.SameAs, lossless.ID, lossless.Level = lossless.ID, r.ID, r.Level
		return lossless
	}
	if t.encoded == nil || unanswered(*t.encoded) {
		return r.skip(lossless.Cause, lossless.Message)
	}
	if t.encoded.Status == port.Reject {
		return r // the case allowed it
	}
	got := t.encoded.Payload
	if t.Variant != "" && !t.c.Recorded && t.read(got, t.c.Params).Opaque != "" {
		if err := t.Format.Audit(got, t.c.Values); err != nil {
			return r.fail(WrongBytes, "the encoder's header is not the one prescribed: "+err.Detail, err.Rule, t.faultyStreamEvidence(got, err))
		}
		return r
	}
	want, _ := t.wantedStream(got)
	if bytes.Equal(got, want) {
		return r
	}
	diff := t.compareStreams(want, got, noRow)
	if t.c.Recorded {
		return r.fail(WrongBytes, "the encoder does not write the recorded bytes; "+diff.summary(), ruleRecordedBytes, diff.evidence)
	}
	return r.fail(WrongBytes, "the encoder's stream is lossless but not canonical; "+diff.summary(), diff.choiceRule(), diff.evidence)
}

func (t *trial) checkRefuse(r Result) Result {
	if len(t.withheld) > 0 {
		if _, err := t.Format.Encode(nil, t.c.Values, t.passable(t.c)); err == nil {
			return r.skip(Unasked, "the case needs a parameter that the port cannot be given")
		}
	}
	if t.Variant != "" && len(t.passable(t.c)) > 0 {
		return r.skip(Variant, t.Variant)
	}
	outcome := t.stream()
	switch {
	case unanswered(outcome):
		return r.notJudged(outcome)
	case outcome.Status == port.Reject:
		return r
	}

	row, subject := noRow, "an input that the format cannot hold"
	_, err := t.Format.Write(t.c.Values, t.c.Params, nil)
	if refusal := asCodecError(err); refusal != nil {
		row, subject, r.Rules = refusal.Row, subject+" ("+refusal.Detail+")", []string{refusal.Rule}
	}
	evidence := t.inputEvidence(row)
	if outcome.Status != port.OK {
		cause, message := noResult(codec.Encode, outcome, subject)
		return r.suspect(cause, message, nil, evidence)
	}
	evidence.GotStream = excerptBytes(outcome.Payload)
	message := "the encoder accepted " + subject
	if reading := t.read(outcome.Payload, t.Format.WithCount(t.c.Params, t.c.Values)); reading.Err == nil && !bytes.Equal(reading.Values, t.c.Values) {
		message += "; its stream " + describeRows(t.Format.Kind, t.c.Values, reading.Values)
	}
	return r.suspect(Accepted, message, nil, evidence)
}
