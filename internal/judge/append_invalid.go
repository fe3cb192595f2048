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
		Tests: codec.Encode, Rule: ruleAppendInvalid, Judge: (*Trial).checkAppendInvalid,
		Applies: func(s *Subject, c *vectors.Case) bool {
			return s.offers(codec.Append) && s.givesInvalidStream(c, ruleAppendInvalid)
		},
	})
}

// checkAppendInvalid appends to the case's invalid stream, or to cut copies of the port's own.
func (t *Trial) checkAppendInvalid(r Result) Result {
	if !mayBeRejected(t.c) {
		return t.withCutCopies(r, func(r Result, cut []byte) Result { return t.appendToInvalid(r, cut, t.c.Values, t.rowCount()) })
	}
	stored := t.c.Values
	if t.c.Kind == vectors.Reject && !t.c.Cut {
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
// the port's decoder rejected must not become one from which it gives rows that nobody wrote, or that lacks
// the rows of an undamaged start.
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
	if mayBeRejected(t.c) && t.Format.StreamParams != nil {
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
	if after.Status != port.OK || endsWithAdded && t.isPrefix(old, stored) && (len(old) == len(stored) || !t.losesUndamagedRows(old)) {
		return r
	}
	want := append(bytes.Clone(stored), added...)
	row := firstWrongRow(schema, want, after.Payload)
	evidence.Rows, evidence.GotRows = excerptRows(schema, want, row), excerptRows(schema, after.Payload, row)
	message := "after an append to an invalid stream, the decoder accepts it and " + describeRows(schema, want, after.Payload)
	return r.fail(Accepted, message, ruleAppendInvalid, evidence).withRequests([]port.Request{request, readBack})
}

// losesUndamagedRows reports whether some first bytes of the case's stream are a whole valid stream with more
// rows than were kept, as before stray bytes or a torn chunk. Those rows are no part of a damaged end.
func (t *Trial) losesUndamagedRows(kept []byte) bool {
	for end := len(t.c.Stream) - 1; end > 0 && mayBeRejected(t.c); end-- {
		if start := t.read(t.c.Stream[:end], t.c.Params); start.Err == nil && start.Lenient == "" {
			return len(start.Values) > len(kept)
		}
	}
	return false
}
