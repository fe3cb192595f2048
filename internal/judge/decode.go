package judge

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

var decodeCheck = &Check{
	Name: vectors.CheckDecode, Level: spec.Lossless, Needs: Ops(codec.Decode), Tests: codec.Decode,
	Judge: (*Trial).checkDecode, witness: streamOfCase,
}

func init() {
	register(decodeCheck, &Check{
		Name: vectors.CheckReject, Level: spec.Hardened, Needs: Ops(codec.Decode), Tests: codec.Decode,
		Judge: (*Trial).checkReject,
	})
}

// checkDecode judges whether a valid stream decodes to the case's values.
func (t *Trial) checkDecode(r Result) Result {
	if t.variant != nil && !t.c.Recorded {
		return r.skip(Variant, t.variant.Unreadable)
	}
	outcome := t.Decode(t.c.Stream, r.ID)
	if t.c.Lenient == "" {
		r.validStream = outcome.Status
	}
	switch {
	case unanswered(outcome):
		return r.notJudged(outcome)
	case outcome.Status == port.Reject && t.c.Lenient != "":
		return r
	case outcome.Status == port.OK && bytes.Equal(outcome.Payload, t.c.Values):
		return r
	}

	schema, row := t.Format.Schema, noRow
	cause, message := noResult(codec.Decode, outcome, "a valid stream")
	if outcome.Status == port.OK {
		row = firstWrongRow(schema, t.c.Values, outcome.Payload)
		cause, message = WrongData, "the decoder "+describeRows(schema, t.c.Values, outcome.Payload)
	}
	evidence := t.streamEvidence(t.c.Stream)
	evidence.Rows = excerptRows(schema, t.c.Values, row)
	if outcome.Status == port.OK {
		evidence.GotRows = excerptRows(schema, outcome.Payload, row)
	}
	d := t.dissect(t.c.Stream)
	if !t.Format.KnownBytes() || d.reading.Opaque != "" {
		return r.fail(cause, message, ruleRecordedDecode, evidence)
	}
	// Which of the row's fields was misread cannot be seen from outside, so all are marked.
	from, to := d.fieldsOfRow(row)
	if evidence.Fields = d.window(from, to); from < to {
		evidence.Difference = &Difference{
			Row: row, Bit: d.fields[from].Bit, Want: rowText(schema, t.c.Values, row), Got: rowText(schema, outcome.Payload, row),
		}
	}
	return r.answered(outcome).failUnexplained(cause, message, d.rulesAt(from, to), evidence)
}

func (t *Trial) isPrefix(got, values []byte) bool {
	return len(got)%t.Format.Schema.RowBytes() == 0 && bytes.HasPrefix(values, got)
}

// givesRowsBeforeCut reports whether the case's stream ends early and got are its
// first rows. A stream that claims more than it holds cannot be told from a cut one.
func (t *Trial) givesRowsBeforeCut(got []byte) bool {
	if t.c.Cut && t.isPrefix(got, t.c.Values) {
		return true
	}
	reading := t.read(t.c.Stream, t.c.Params)
	return reading.Err != nil && errors.Is(reading.Err, codecerr.ErrTruncated) && t.isPrefix(got, reading.Values)
}

// checkReject judges whether the decoder rejects an invalid stream.
func (t *Trial) checkReject(r Result) Result {
	outcome := t.Decode(t.c.Stream, r.ID)
	switch {
	case unanswered(outcome):
		return r.notJudged(outcome)
	case outcome.Status == port.Reject:
		return r
	case outcome.Status == port.OK && t.Limits.PrefixCuts && t.givesRowsBeforeCut(outcome.Payload):
		return r
	}

	schema, got := t.Format.Schema, outcome.Payload
	d := t.dissect(t.c.Stream)
	evidence, subject, row := t.streamEvidence(t.c.Stream), "an invalid stream", schema.Rows(d.reading.Values)
	if err := d.reading.Err; err != nil {
		if errors.Is(err, codecerr.ErrLimit) && outcome.Status == port.OK {
			if t.decodesPastLimit(got) {
				return r
			}
			if t.Limits.PrefixCuts {
				return r.skip(Claimed, "under the claim cuts=prefix, a stream that is too long for us to read may be a cut one")
			}
		}
		r.Rules, subject = []string{err.Rule}, fmt.Sprintf("a stream that is invalid at bit %d (%s)", err.Bit, err.Detail)
		evidence = t.faultEvidence(evidence, d, err)
		evidence.Difference.Want, evidence.Difference.Got = "a rejection", string(outcome.Status)
	}
	if outcome.Status != port.OK {
		cause, message := noResult(codec.Decode, outcome, subject)
		return r.answered(outcome).fail(cause, message, r.ownRule(), evidence)
	}
	gave := countRows(schema, got)
	if t.c.Cut {
		row = firstWrongRow(schema, t.c.Values, got)
		evidence.Rows = excerptRows(schema, t.c.Values, row)
		if row < schema.Rows(got) && row < schema.Rows(t.c.Values) {
			gave = fmt.Sprintf("%s for row %d, which was %s before the cut", rowText(schema, got, row), row, rowText(schema, t.c.Values, row))
		} else {
			gave += fmt.Sprintf(" of the %d before the cut", schema.Rows(t.c.Values))
		}
	}
	if evidence.GotRows = excerptRows(schema, got, row); evidence.Difference != nil {
		evidence.Difference.Got = countRows(schema, got) + " and no error"
	}
	return r.fail(Accepted, "the decoder accepted "+subject+" and gave "+gave, r.ownRule(), evidence)
}

// decodesPastLimit reports whether a stream is valid but for having more rows than our
// limit, and the port decoded it correctly. A port may reject such a stream, but need not.
func (t *Trial) decodesPastLimit(got []byte) bool {
	rows := t.Format.Schema.Rows(got)
	if rows <= vectors.MaxRows {
		return false
	}
	reading := t.Format.Read(t.c.Stream, t.c.Params, plain.Options{Limit: rows})
	return reading.Err == nil && bytes.Equal(reading.Values, got)
}

func asCodecError(err error) *codecerr.Error {
	codecErr, _ := errors.AsType[*codecerr.Error](err)
	return codecErr
}
