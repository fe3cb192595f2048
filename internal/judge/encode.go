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

var encodeCheck = &Check{
	Name: vectors.CheckEncode, Level: spec.Lossless, Needs: Ops(codec.Encode), Tests: codec.Encode,
	Judge: (*Trial).checkEncode, witness: streamOfPort,
}

func init() {
	encoder := Ops(codec.Encode)
	encoderAndReader := func(format *codec.Format) []codec.Op {
		if format.KnownBytes() { // our plain reader can read the stream back
			return []codec.Op{codec.Encode}
		}
		return []codec.Op{codec.Encode, codec.Decode}
	}
	register(encodeCheck, &Check{
		Name: vectors.CheckRoundTrip, Level: spec.Lossless, Needs: encoderAndReader, Tests: codec.Encode,
		Judge: (*Trial).checkEncode, witness: streamOfPort,
	}, &Check{
		Name: vectors.CheckCanonical, Level: spec.Canonical, Needs: encoder, Tests: codec.Encode,
		Judge: (*Trial).checkCanonical,
	}, &Check{
		Name: vectors.CheckRefuse, Level: spec.Lossless, Needs: encoder, Tests: codec.Encode,
		Judge: (*Trial).checkRefuse,
	})
}

// checkEncode judges whether the port's stream holds the input. Later checks of the
// case build on this verdict, so it is made once.
func (t *Trial) checkEncode(r Result) Result {
	if t.lossless == nil {
		t.lossless = new(t.judgeStream(r))
	}
	return *t.lossless
}

// Lossless returns the verdict on whether the port's stream holds the input.
func (t *Trial) Lossless() Result {
	checks, _ := t.Checks(t.c) // this case's checks are running, so they are known
	return t.checkEncode(t.passingResult(t.c, checks[0]))
}

func (t *Trial) judgeStream(r Result) Result {
	want, askable := t.wantedStream(nil)
	if !askable {
		return r.skip(Unasked, "the case needs a parameter that the port cannot be given")
	}
	outcome := t.Encode()
	got := outcome.Payload
	switch {
	case unanswered(outcome):
		return r.notJudged(outcome)
	case outcome.Status == port.Reject && t.c.Lenient != "":
		return r
	case outcome.Status != port.OK:
		cause, message := noResult(codec.Encode, outcome, "a valid input")
		return r.answered(outcome).failUnexplained(cause, message, nil, t.inputEvidence(noRow))
	case t.c.Kind == vectors.Canonical && bytes.Equal(got, want) && (t.variant == nil || t.c.Recorded):
		return r
	case !t.Format.KnownBytes():
		return t.judgeRoundTrip(r, got)
	}

	reading := t.read(got, t.c.Params)
	switch {
	case reading.Opaque != "" && t.Format.Variant == nil: // it uses an option of a layout that is marked unknown
		return t.judgeRoundTrip(r, got)
	case reading.Err == nil && reading.Opaque != "" && t.mayBeOpaque():
		if err := t.Format.Variant.CheckHeaders(got, t.c.Values); err != nil && t.Rules[err.Rule].Level != spec.Canonical {
			return r.fail(WrongData, "the encoder's header does not fit its input: "+err.Detail, err.Rule, t.faultyStreamEvidence(got, err))
		}
		return t.judgeRoundTrip(r, got)
	case reading.Err == nil && reading.Opaque != "":
		return r.fail(WrongData, t.Format.Variant.Unclaimed, t.Format.Variant.Rule, t.ownStreamEvidence(got, noRow))
	case reading.Err == nil && t.variant != nil && len(reading.Values) > 0:
		return r.fail(WrongData, t.variant.NotWritten, t.variant.Rule, t.ownStreamEvidence(got, noRow))
	case reading.Err == nil && bytes.Equal(reading.Values, t.c.Values):
		r.ownChoices = t.c.Kind == vectors.Canonical
		return r
	case t.variant != nil && reading.Err != nil:
		return r.fail(WrongData, "the encoder's stream is invalid: "+reading.Err.Detail, reading.Err.Rule, t.faultyStreamEvidence(got, reading.Err))
	}

	row := firstWrongRow(t.Format.Schema, t.c.Values, reading.Values)
	message := "the encoder loses data: by the document, its stream " + describeRows(t.Format.Schema, t.c.Values, reading.Values)
	if reading.Err != nil {
		message = fmt.Sprintf("the encoder's stream is invalid at bit %d: %s", reading.Err.Bit, reading.Err.Detail)
	}
	want, _ = t.wantedStream(got)
	diff := t.compareStreams(want, got, row)
	if r.diverged = diff.divergence != nil; r.diverged {
		return r.failUnexplained(WrongData, message+"; "+diff.summary(), []string{diff.divergence.Rule}, diff.evidence)
	}
	if err := diff.got.reading.Err; err != nil {
		at := diff.got.fieldAt(err.Bit)
		r.invalidAt = diff.got.rulesAt(at, at+1)
	}
	return r.failUnexplained(WrongData, message+"; "+diff.summary(), diff.want.rulesAt(diff.wantAt, diff.wantAt+1), diff.evidence)
}

// mayBeOpaque reports whether the port is meant to write payloads that we cannot
// read: it claims the format's variant, or the case was recorded from that variant.
func (t *Trial) mayBeOpaque() bool {
	return t.variant != nil || t.c.Recorded && t.read(t.c.Stream, t.c.Params).Opaque != ""
}

// ownStreamEvidence shows the input around a row, and what the port wrote for it.
func (t *Trial) ownStreamEvidence(stream []byte, row int) *Evidence {
	evidence := t.inputEvidence(row)
	evidence.GotStream = excerptBytes(stream)
	return evidence
}

// wantedStream returns the canonical stream, if there is one. Where a parameter cannot
// be passed to the port, the stream is made with the value that the port's stream
// got shows, or else with the default. If that fails, the case is not askable.
func (t *Trial) wantedStream(got []byte) (want []byte, askable bool) {
	params := t.passable(t.c)
	if t.c.Recorded || !t.Format.KnownBytes() || t.c.Kind == vectors.Canonical && len(t.info.Withheld) == 0 {
		return t.c.Stream, true
	}
	if got != nil && t.Format.StreamParams != nil {
		shown := t.Format.StreamParams(got)
		maps.DeleteFunc(shown, func(name, _ string) bool { return !slices.Contains(t.info.Withheld, name) })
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

// judgeRoundTrip has the port decode its own stream, for a stream that we cannot read.
func (t *Trial) judgeRoundTrip(r Result, stream []byte) Result {
	if !t.Limits.Takes(codec.Decode) {
		return r.skip(Claimed, "only the port can read its stream, and it claims ops=encode")
	}
	outcome := t.Decode(stream, t.c.ID()+port.OwnStream)
	if t.Format.KnownBytes() {
		r.Rules = []string{ruleRoundTrip}
	}
	r.half = "" // only the port can read its stream, so either half may be wrong
	return t.ExpectValues(r, outcome, stream, "the encoder's own stream", "the round trip")
}

// checkCanonical judges whether the port's stream has exactly the prescribed bytes.
func (t *Trial) checkCanonical(r Result) Result {
	lossless := t.Lossless()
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
	if t.variant != nil && !t.c.Recorded && t.read(got, t.c.Params).Opaque != "" {
		if err := t.Format.Variant.CheckHeaders(got, t.c.Values); err != nil {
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

// checkRefuse judges whether the encoder refuses an input that the format cannot hold.
func (t *Trial) checkRefuse(r Result) Result {
	if len(t.info.Withheld) > 0 {
		if _, err := t.Format.Encode(nil, t.c.Values, t.passable(t.c)); err == nil {
			return r.skip(Unasked, "the case needs a parameter that the port cannot be given")
		}
	}
	if t.variant != nil && len(t.passable(t.c)) > 0 {
		return r.skip(Variant, t.variant.Unreadable)
	}
	outcome := t.Encode()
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
		return r.answered(outcome).fail(cause, message, r.ownRule(), evidence)
	}
	evidence.GotStream = excerptBytes(outcome.Payload)
	message := "the encoder accepted " + subject
	if reading := t.read(outcome.Payload, t.Format.WithCount(t.c.Params, t.c.Values)); reading.Err == nil && !bytes.Equal(reading.Values, t.c.Values) {
		message += "; its stream " + describeRows(t.Format.Schema, t.c.Values, reading.Values)
	}
	return r.fail(Accepted, message, r.ownRule(), evidence)
}
