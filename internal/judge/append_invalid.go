package judge

import (
	"bytes"
	"errors"
	"maps"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

const ruleAppendInvalid = "PORT-APPEND-INVALID"

func init() {
	register(&Check{
		Name: vectors.CheckAppendInvalid, Level: spec.Hardened, Needs: Ops(codec.Append, codec.Encode, codec.Decode),
		Tests: codec.Encode, Rule: ruleAppendInvalid, Applies: (*Subject).appendsToInvalid, Judge: (*Trial).checkAppendInvalid,
	})
}

func (s *Subject) appendsToInvalid(c *vectors.Case) bool {
	if !s.offers(codec.Append) || len(c.Stream)+len(c.Values) > 4096 {
		return false
	}
	invalid := c.Kind == vectors.Reject && s.variant == nil || s.damagesOwnStream(c) && s.isPlainInput(c)
	return invalid && s.effortFor(c, ruleAppendInvalid, invalidOneIn) != noEffort
}

// checkAppendInvalid appends to the case's invalid stream, or to cut copies of the port's own.
func (t *Trial) checkAppendInvalid(r Result) Result {
	if t.c.Kind != vectors.Reject {
		if t.Lossless().Status != Pass || t.Encode().Status != port.OK {
			return r.notWhole()
		}
		own := t.Encode().Payload
		for _, kept := range []int{len(own) - 1, len(own) / 2, 1} {
			if r.Status == Pass && kept >= 0 && kept < len(own) {
				r = t.appendToInvalid(r, own[:kept], t.c.Values, t.rowCount())
			}
		}
		return r
	}
	stored := t.c.Values
	if !t.c.Cut {
		reading := t.read(t.c.Stream, t.c.Params)
		if reading.Err == nil || reading.Opaque != "" || errors.Is(reading.Err, codecerr.ErrLimit) {
			return r // its rows are unknown, or it may only be long
		}
		stored = reading.Values
	}
	count, err := t.c.Params.Int(codec.ParamCount, int64(t.Format.Schema.Rows(stored)))
	if err != nil || count < 0 || count > vectors.MaxRows {
		return r // no request can carry that count
	}
	return t.appendToInvalid(r, t.c.Stream, stored, int(count))
}

// appendToInvalid adds a row to a stream that claims count rows and is known to begin with the stored ones.
// Many libraries append without reading, or drop a torn end, so a refusal is not demanded. But a stream that
// the port's decoder rejected must not become one from which it gives rows that nobody wrote.
func (t *Trial) appendToInvalid(r Result, stream, stored []byte, count int) Result {
	decode := func(stream []byte, count int) port.Request {
		request := t.decodeRequest(stream, stored, nil)
		request.Params = t.portFormat().ParamsFor(codec.Decode, t.c.Params.With(codec.ParamCount, int64(count)))
		request.Timeout = failedCallLimit
		return request
	}
	if before := t.Ask(decode(stream, count)); unanswered(before) {
		return r.notJudged(before)
	} else if before.Status != port.Reject {
		return r // the checks of the decoder report it
	}

	schema := t.Format.Schema
	added := make([]byte, schema.RowBytes())
	copy(added, stored[max(0, len(stored)-len(added)):]) // the last row again suits nearly every stream
	if schema.IsText() || schema.Validate(added) != nil {
		added = nil
	}
	request := t.appendRowsRequest(stream, count, added)
	if t.c.Kind == vectors.Reject && t.Format.StreamParams != nil {
		params := t.wholeParams()
		maps.Copy(params, t.Format.StreamParams(stream))
		request.Params = t.portFormat().ParamsFor(codec.Encode, params)
	}
	outcome, evidence := t.Ask(request), t.streamEvidence(stream)
	switch {
	case unanswered(outcome):
		return r.notJudged(outcome)
	case outcome.Status == port.Reject:
		return r
	case outcome.Status != port.OK:
		cause, message := noResult(codec.Encode, outcome, "an append to an invalid stream")
		return r.fail(cause, message, ruleAppendInvalid, evidence).withRequests([]port.Request{request})
	}

	readBack := decode(outcome.Payload, count+schema.Rows(added))
	after := t.Ask(readBack)
	if unanswered(after) {
		return r.notJudged(after)
	}
	old, endsWithAdded := bytes.CutSuffix(after.Payload, added)
	if after.Status != port.OK || endsWithAdded && t.isPrefix(old, stored) {
		return r
	}
	want := append(bytes.Clone(stored), added...)
	row := firstWrongRow(schema, want, after.Payload)
	evidence.Rows, evidence.GotRows = excerptRows(schema, want, row), excerptRows(schema, after.Payload, row)
	message := "after an append to an invalid stream, the decoder accepts it and " + describeRows(schema, want, after.Payload)
	return r.fail(Accepted, message, ruleAppendInvalid, evidence).withRequests([]port.Request{request, readBack})
}
