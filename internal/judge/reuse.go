package judge

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/wire"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

const (
	ruleReuse  = "PORT-REUSE"
	reuseOneIn = 96
	// failedCallLimit is the time for a call that is only meant to fail. The hardened checks report a hang.
	failedCallLimit = time.Second
)

var reuseKeys = map[string]string{wire.KeyReuse: "1"}

func init() {
	applies := func(s *Subject, c *vectors.Case) bool {
		// Of the long cases, only those of the tiers are worth their cost.
		return s.offers(codec.Reuse) && s.effortFor(c, ruleReuse, reuseOneIn) != noEffort &&
			(s.length(c) <= 2*slowRows || s.tiers()[c.Name] != noEffort) && s.isPlainInput(c)
	}
	register(&Check{
		Name: vectors.CheckReuseEncoder, Level: spec.Lossless, Needs: needsForUse(codec.Reuse, codec.Encode),
		Tests: codec.Encode, Rule: ruleReuse, Applies: applies,
		Judge: func(t *Trial, r Result) Result { return t.checkReuse(r, t.encoderCalls()) },
	}, &Check{
		Name: vectors.CheckReuseDecoder, Level: spec.Lossless, Needs: needsForUse(codec.Reuse, codec.Decode),
		Tests: codec.Decode, Rule: ruleReuse, Applies: applies,
		Judge: func(t *Trial, r Result) Result { return t.checkReuse(r, t.decoderCalls()) },
	})
}

// reuseCall is one request to an encoder or a decoder that is used again and again.
type reuseCall struct {
	request port.Request
	// values are the rows that go in or have to come out.
	values []byte
	// meantToFail marks a call that is there for the state that it leaves. Its answer is not judged.
	meantToFail bool
}

func (t *Trial) describeCall(call reuseCall) string {
	if call.meantToFail {
		return "a call with invalid input"
	}
	if reads := call.request.Keys[wire.KeyReads]; reads != "" {
		return "a call with reads=" + reads
	}
	return "a call with " + countRows(t.Format.Schema, call.values)
}

// reuseInputs returns the case's rows in turn with others. The same rows twice fill a buffer
// exactly, inverted ones leave it dirty in every bit, and longer ones leave a tail behind.
func (t *Trial) reuseInputs() (inputs [][]byte) {
	own, inverted := t.c.Values, t.c.Values
	if t.length(t.c) > 2*slowRows { // a library may grow its buffers or change its method, and not go back
		short := t.rows(0, append(t.fitStops([]int{max(5, t.Limits.MinCount)}), 0)[0])
		return slices.DeleteFunc([][]byte{short, own, short}, func(values []byte) bool { return !t.takes(values) })
	}
	for _, times := range []bool{false, true} {
		if values := invert(t.Format.Schema, own, times); t.takes(values) {
			inverted = values
		}
	}
	const longer = 300 // rows, so that the longer input has more blocks than a short case
	long := inverted
	if n := t.rowCount(); n > 0 && !t.Format.Schema.IsText() {
		long = slices.Concat(inverted, bytes.Repeat(inverted[len(t.rows(0, n-1)):], longer))
		long, _, _ = t.Limits.Fit(long, t.wholeParams())
	}
	half := t.fitStops([]int{t.rowCount() / 2})
	for _, other := range [][]byte{own, inverted, long, t.rows(0, append(half, 0)[0]), nil} {
		if t.takes(other) {
			inputs = append(inputs, other, own)
		}
	}
	return inputs
}

// takes reports whether the port has to encode some rows with the case's parameters.
func (t *Trial) takes(values []byte) bool {
	params := t.wholeParams()
	if t.Format.Schema.Validate(values) != nil || t.Limits.Outside(values, params) != "" {
		return false
	}
	if !t.Format.KnownBytes() || bytes.Equal(values, t.c.Values) {
		return true
	}
	_, err := t.Format.Encode(nil, values, params)
	return err == nil
}

// invert returns rows without nulls, and with all the bits flipped that each cell's type
// has. Times stay unless asked for, as many formats and claims allow only some.
func invert(schema *codec.Schema, values []byte, times bool) []byte {
	inverted := bytes.Clone(values)
	for i, column := range schema.Columns() {
		mask := ^uint64(0)
		if bits := column.Type.Bits; bits > 0 && !column.Type.Signed {
			mask >>= 64 - bits
		}
		for row := 0; row < schema.Rows(values) && (times || column.Type != codec.Time); row++ {
			schema.ClearNull(inverted, row, i)
			schema.SetWord(inverted, row, i, schema.Word(inverted, row, i)^mask)
		}
	}
	return inverted
}

func (t *Trial) triesFailedCalls() bool { return t.effortFor(t.c, ruleReuse, reuseOneIn) == fullEffort }

func (t *Trial) encoderCalls() (calls []reuseCall) {
	for _, values := range t.reuseInputs() {
		calls = append(calls, reuseCall{request: t.encodeRequest(values, reuseKeys), values: values})
	}
	if len(calls) == 0 || !t.triesFailedCalls() {
		return calls
	}
	own := calls[len(calls)-1]
	for _, c := range t.refusals() {
		request := t.encodeRequest(c.Values, reuseKeys)
		request.Params, request.Timeout = t.portFormat().ParamsFor(codec.Encode, c.Params), failedCallLimit
		calls = append(calls, reuseCall{request: request, meantToFail: true}, own)
	}
	return calls
}

// refusals returns the suite's first short input that is refused for each rule. It
// prefers one that is refused after some rows, which leaves an encoder half way.
func (t *Trial) refusals() (chosen []*vectors.Case) {
	cases, _ := t.Cases()
	for _, c := range cases {
		if c.Kind != vectors.Refuse || len(c.Values) > 4096 || t.variant != nil {
			continue
		}
		at := slices.IndexFunc(chosen, func(other *vectors.Case) bool { return slices.Equal(other.Rules, c.Rules) })
		if at < 0 {
			chosen = append(chosen, c)
		} else if t.refusedRow(chosen[at]) <= 0 {
			chosen[at] = c
		}
	}
	return chosen
}

func (t *Trial) decoderCalls() (calls []reuseCall) {
	own, ok := t.decodableStream()
	if !ok {
		return nil
	}
	call := func(stream, values []byte) reuseCall {
		return reuseCall{request: t.decodeRequest(stream, values, reuseKeys), values: values}
	}
	for _, values := range t.reuseInputs() {
		if bytes.Equal(values, t.c.Values) {
			calls = append(calls, call(own, values))
		} else if t.sharesStreams() {
			stream, _ := t.Format.Encode(nil, values, t.wholeParams()) // reuseInputs has tried it
			calls = append(calls, call(stream, values))
		} else if outcome := t.Ask(t.encodeRequest(values, nil)); outcome.Status == port.OK {
			calls = append(calls, call(outcome.Payload, values))
		}
	}
	if t.offers(codec.Reads) {
		calls = t.withPartialReads(calls)
	}
	if len(own) == 0 || !t.triesFailedCalls() {
		return calls
	}
	for _, kept := range []int{len(own) - 1, len(own) / 2, 1} {
		cut := call(own[:kept], t.c.Values)
		cut.meantToFail, cut.request.Timeout = true, failedCallLimit
		calls = append(calls, cut, call(own, t.c.Values))
	}
	return calls
}

// withPartialReads adds calls that leave a reader in the middle of a stream, with rows that it has decoded
// ahead. The next stream is read in parts and then whole, as a library may keep a reader for each way.
func (t *Trial) withPartialReads(whole []reuseCall) []reuseCall {
	schema, calls := t.Format.Schema, slices.Clip(whole)
	firstRows := func(call reuseCall, rows int) reuseCall {
		call.request.Keys = map[string]string{wire.KeyReuse: "1", wire.KeyReads: wire.FormatReads([]wire.Step{{Rows: rows}})}
		call.values = call.values[:rows*schema.RowBytes()]
		return call
	}
	for i := 1; i < len(whole); i += 2 {
		if left, next := whole[i-1], whole[i]; schema.Rows(left.values) > 1 {
			half := firstRows(left, schema.Rows(left.values)/2)
			calls = append(calls, firstRows(left, 1), firstRows(next, schema.Rows(next.values)), half, next)
		}
	}
	return calls
}

// checkReuse judges whether a used encoder or decoder does what a new one does.
func (t *Trial) checkReuse(r Result, calls []reuseCall) Result {
	failure, _ := t.runCalls(r, calls)
	if failure.Status != Fail || failure.Cause == Timeout || failure.Cause == OutOfMemory {
		return failure
	}
	// Other cases have used the port, so only a fresh one shows which calls matter.
	onFreshPort := func(calls []reuseCall) (Result, int) {
		t.port.Restart()
		verdict, at := t.runCalls(r, calls)
		if verdict.Status != Fail {
			return verdict, at
		}
		var requests []port.Request
		for _, call := range calls[:at+1] {
			requests = append(requests, call.request)
		}
		return verdict.withRequests(requests), at
	}
	fresh, at := onFreshPort(calls)
	if fresh.Status != Fail {
		failure.Message = "only after the calls of earlier cases, " + failure.Message
		return failure
	}
	if at > 1 { // most faults need only the call before
		if pair, _ := onFreshPort(calls[at-1 : at+1]); pair.Status == Fail {
			return pair
		}
	}
	return fresh
}

// runCalls returns the verdict on some calls, and which of them failed.
func (t *Trial) runCalls(r Result, calls []reuseCall) (verdict Result, at int) {
	verdict = r.notWhole()
	for i, call := range calls {
		outcome := t.Ask(call.request)
		if unanswered(outcome) {
			return r.notJudged(outcome), i
		}
		how := "with reuse=1"
		if i > 0 {
			how = fmt.Sprintf("reused after %s", t.describeCall(calls[i-1]))
		}
		if !call.meantToFail {
			result := t.judgeCall(r, call, outcome, how)
			if result.Status == Pass {
				verdict = result
				continue
			}
			// A call that fails on a new encoder or decoder too is left to the other checks.
			call.request.Keys = maps.Clone(call.request.Keys)
			delete(call.request.Keys, wire.KeyReuse)
			if t.judgeCall(r, call, t.Ask(call.request), how).Status == Pass {
				return result, i
			}
		}
		if outcome.Status == port.Error {
			t.port.Restart() // no library promises a usable state after a runtime fault
		}
	}
	return verdict, len(calls)
}

func (t *Trial) judgeCall(r Result, call reuseCall, outcome port.Outcome, how string) Result {
	decoding := call.request.Op == codec.Decode
	switch {
	case decoding && gives(outcome, call.values):
		return r
	case decoding:
		return t.decodeFault(r, outcome, call.request.Payload, call.values, how)
	case outcome.Status != port.OK:
		cause, message := noResult(codec.Encode, outcome, "a valid input")
		evidence := t.inputEvidence(noRow)
		evidence.Rows = excerptRows(t.Format.Schema, call.values, noRow)
		return r.fail(cause, how+", "+message, ruleReuse, evidence)
	}
	return t.streamFault(r, outcome.Payload, call.values, how+", the encoder writes a stream that")
}
