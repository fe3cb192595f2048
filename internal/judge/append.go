package judge

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/wire"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

const (
	ruleAppend = "PORT-APPEND"
	// appendOneIn is the share of short cases that are appended. With some twenty stops each,
	// a suite's streams are reopened at every bit of a 64-bit word.
	appendOneIn = 48
)

func init() {
	register(&Check{
		Name: vectors.CheckAppend, Level: spec.Lossless, Needs: needsForUse(codec.Append, codec.Encode),
		Tests: codec.Encode, Rule: ruleAppend, Applies: (*Subject).appends, Judge: (*Trial).checkAppend,
	})
}

func (s *Subject) appends(c *vectors.Case) bool {
	if !s.offers(codec.Append) {
		return false
	}
	if c.Kind == vectors.Refuse {
		return s.variant == nil && s.For(c).refusedRow(c) >= 0 && s.For(c).Limits.Outside(c.Values, c.Params) == ""
	}
	return s.effortFor(c, ruleAppend, appendOneIn) != noEffort && s.isPlainInput(c)
}

// refusedRow returns the first row of a case that the format cannot hold, or -1 if no one row is at fault.
func (s *Subject) refusedRow(c *vectors.Case) int {
	_, err := s.Format.Encode(nil, c.Values, c.Params)
	if refusal := asCodecError(err); refusal != nil {
		return refusal.Row
	}
	return noRow
}

// appendScript says where a case's stream is stored and opened again.
type appendScript struct {
	// stops are numbers of rows, in rising order. The rows before the first are encoded in one go.
	stops []int
	// ours has our encoder write those first rows.
	ours bool
	// restart starts the port again before it reopens the stream for the first time.
	restart bool
}

func (s appendScript) String() string {
	numbers := make([]string, len(s.stops))
	for i, stop := range s.stops {
		numbers[i] = strconv.Itoa(stop)
	}
	text := "reopened at row " + clipList(strings.Join(numbers, ","))
	if s.restart {
		text += " by a restarted port"
	}
	if s.ours {
		return "our stream, " + text + " and appended to,"
	}
	return "a stream " + text + " and appended to"
}

// appendScripts returns the scripts of a case, the simplest first.
func (t *Trial) appendScripts() (scripts []appendScript) {
	n, random := t.rowCount(), t.random()
	add := func(ours bool, stops ...int) {
		if stops = t.fitStops(stops); len(stops) > 0 {
			scripts = append(scripts, appendScript{stops: stops, ours: ours && t.sharesStreams()})
		}
	}
	if t.length(t.c) <= slowRows {
		// After a single stop the rest is written by an appender that has only just found its state.
		singles := []int{0, 1, 2, random.IntN(n + 1), n - 1, n}
		if n <= 8 {
			singles = multiples(0, 1, n+1)
		}
		for _, stop := range t.within(singles) {
			if add(false, stop); t.sharesStreams() {
				add(true, stop)
			}
		}
		add(false, multiples(max(1, n-12), 1, 12)...)
		add(true, multiples(random.IntN(3), max(2, n/6), 6)...)
	}
	if edges := t.edges(); t.length(t.c) <= 4*slowRows {
		add(true, moved(edges, -1)...) // each append crosses an edge
		add(false, moved(edges, -1, 0, 1)...)
	} else { // shorter cases have the lower edges, and a long stream is dear to send
		add(true, append(moved(edges[len(edges)-4:], -1), edges[len(edges)-1])...)
	}
	if t.effortFor(t.c, ruleAppend, appendOneIn) == fullEffort {
		if !t.Format.SlowToCode {
			add(false, multiples(0, 1, 260)...) // past a count of appends that is kept in a byte
		}
		if stops := t.fitStops([]int{(n + 1) / 2}); len(stops) > 0 {
			scripts = append(scripts, appendScript{stops: stops, restart: true})
		}
	}
	return scripts
}

// fitStops moves the stops in a text to the ends of lines, and drops those that leave a stream outside the claims.
func (t *Trial) fitStops(stops []int) []int {
	stops = t.within(stops)
	for i, stop := range stops {
		if t.Format.Schema.IsText() && stop > 0 {
			line, _, _ := bytes.Cut(t.c.Values[stop-1:], []byte("\n"))
			stops[i] = min(stop+len(line), len(t.c.Values))
		}
	}
	return slices.DeleteFunc(slices.Compact(stops), func(stop int) bool { return stop < t.Limits.MinCount })
}

// checkAppend judges whether a stream that was stored, reopened and added to holds all the rows.
func (t *Trial) checkAppend(r Result) Result {
	if t.c.Kind == vectors.Refuse {
		return t.checkAppendRefused(r)
	}
	if t.Lossless().Status != Pass {
		return r.notWhole()
	}
	sound, shortest := map[int]bool{}, appendScript{}
	judge := func(script appendScript) Result {
		result := t.runAppends(r, script)
		if result.Status == Fail && !t.soundAtStops(script, sound) {
			return r.notWhole()
		}
		if result.Status == Fail {
			shortest = script
		}
		return result
	}
	verdict := r.notWhole()
	for _, script := range t.appendScripts() {
		switch result := judge(script); {
		case result.Status == Fail:
			result = shortestScript(script.stops, result, func(stops []int) Result {
				return judge(appendScript{stops, script.ours, script.restart})
			})
			result.failsWithoutUse = t.losesAddedRows(shortest)
			return result
		case result.Status == Pass:
			verdict = result
		case result.Cause != Unasked:
			return result
		}
	}
	return verdict
}

// soundAtStops reports whether the port encodes and decodes in one go the rows before the first
// stop, and all the rows, and reads the stream of ours that it was given. If not, appending is not
// to blame. known holds earlier answers.
func (t *Trial) soundAtStops(script appendScript, known map[int]bool) bool {
	for _, stop := range []int{script.stops[0], t.rowCount()} {
		if _, asked := known[stop]; !asked {
			known[stop] = t.keeps(t.rows(0, stop))
		}
		if !known[stop] {
			return false
		}
	}
	if !script.ours || !t.Limits.Takes(codec.Decode) {
		return true
	}
	stream, _, _ := t.firstRows(script)
	return t.decodes(stream, t.rows(0, script.stops[0]))
}

// losesAddedRows reports whether the rows of one of a script's appends also fail as a whole input. Many
// codecs write them as a block of their own, so a fault of the encoder shows where the case alone hides it.
func (t *Trial) losesAddedRows(script appendScript) bool {
	bounds := append(slices.Clip(script.stops), t.rowCount())
	for i, from := range script.stops {
		if added := t.rows(from, bounds[i+1]); t.takes(added) && !t.keeps(added) {
			return true
		}
	}
	return false
}

// keeps reports whether the port encodes and decodes some rows in one go.
func (t *Trial) keeps(values []byte) bool {
	own := t.Ask(t.encodeRequest(values, nil))
	return own.Status == port.OK && gives(t.readBack(own.Payload, values), values) &&
		(!t.Limits.Takes(codec.Decode) || t.decodes(own.Payload, values))
}

func (t *Trial) appendRequest(stream []byte, from, to int) port.Request {
	return t.appendRowsRequest(stream, from, t.rows(from, to))
}

func (t *Trial) appendRowsRequest(stream []byte, count int, values []byte) port.Request {
	keys := map[string]string{wire.KeyStream: "x" + hex.EncodeToString(stream), codec.ParamCount: strconv.Itoa(count)}
	request := t.encodeRequest(values, keys)
	request.Op, request.ResultBytes = codec.Append, min(count, t.rowCount())*t.Format.Schema.RowBytes()+len(values)
	return request
}

// firstRows returns the stream of the rows before a script's first stop.
func (t *Trial) firstRows(script appendScript) (stream []byte, requests []port.Request, ok bool) {
	values := t.rows(0, script.stops[0])
	if script.ours {
		stream, err := t.Format.Encode(nil, values, t.wholeParams())
		return stream, nil, err == nil
	}
	request := t.encodeRequest(values, nil)
	outcome := t.Ask(request)
	return outcome.Payload, []port.Request{request}, outcome.Status == port.OK
}

func (t *Trial) runAppends(r Result, script appendScript) Result {
	stream, requests, ok := t.firstRows(script)
	if !ok {
		return r.notWhole()
	}
	if script.restart {
		t.port.Restart()
	}
	bounds := append(slices.Clip(script.stops), t.rowCount())
	for i, from := range script.stops {
		requests = append(requests, t.appendRequest(stream, from, bounds[i+1]))
		outcome := t.Ask(requests[len(requests)-1])
		if unanswered(outcome) {
			return r.notJudged(outcome)
		} else if outcome.Status != port.OK {
			script.stops = script.stops[:i+1]
			cause, message := noResult(codec.Encode, outcome, strings.TrimSuffix(script.String(), ","))
			return r.fail(cause, message, ruleAppend, t.inputEvidence(from)).withRequests(requests)
		}
		stream = outcome.Payload
	}
	if r = t.streamFault(r, stream, t.c.Values, script.String()); r.Status == Fail {
		return r.withRequests(requests)
	}
	return r
}

// checkAppendRefused stops just before a row that the format cannot hold. An appender
// has to refuse that row as the encoder does, from the state that it found in the stream.
func (t *Trial) checkAppendRefused(r Result) Result {
	row := t.refusedRow(t.c)
	stream, _, ok := t.firstRows(appendScript{stops: []int{row}, ours: true})
	if !ok || row < t.Limits.MinCount || t.Encode().Status != port.Reject {
		return r.skip(Unasked, "not judged: the encoder does not refuse these rows in one go")
	}
	request := t.appendRequest(stream, row, t.rowCount())
	outcome := t.Ask(request)
	subject := fmt.Sprintf("an append of row %d, which the format cannot hold", row)
	cause, message := Accepted, "the encoder accepted "+subject
	switch {
	case unanswered(outcome):
		return r.notJudged(outcome)
	case outcome.Status == port.Reject:
		return r
	case outcome.Status != port.OK:
		cause, message = noResult(codec.Encode, outcome, subject)
	}
	return r.fail(cause, message, ruleAppend, t.inputEvidence(row)).withRequests([]port.Request{request})
}
