package judge

// This file holds what the checks of appending, reading in parts and reuse share: the rows
// at which they stop, how a stream is read back, and how a failing script is shortened.
//
// Their scripts follow from a case's rows alone. So a saved or shrunk case needs no
// script of its own, and a rerun sends the same requests.

import (
	"bytes"
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/vectors"
)

// offers reports whether the port's hello lists a further use.
func (s *Subject) offers(use codec.Op) bool { return s.info.Can(s.portFormat().Name, string(use)) }

// needsForUse is the [Check.Needs] of a use of one half of a codec. Where
// the bytes are unknown, the port's other half has to read or write the streams.
func needsForUse(use, half codec.Op) func(*codec.Format) []codec.Op {
	return func(format *codec.Format) []codec.Op {
		if format.KnownBytes() {
			return []codec.Op{use, half}
		}
		return []codec.Op{use, codec.Encode, codec.Decode}
	}
}

func (t *Trial) rowCount() int { return t.Format.Schema.Rows(t.c.Values) }

// rows returns a range of the case's rows.
func (t *Trial) rows(from, to int) []byte {
	size := t.Format.Schema.RowBytes()
	return t.c.Values[from*size : to*size]
}

// random returns a source that depends on the number of rows alone, so that
// scripts stay as they are while the shrinker simplifies values.
func (t *Trial) random() *rand.Rand { return rand.New(rand.NewPCG(uint64(t.rowCount()), 0)) }

// blockSizes returns the sizes of block that the case's parameters give.
func (t *Trial) blockSizes() (sizes []int) {
	defaults := t.Format.Defaults(t.c.Values)
	for _, param := range t.Format.Params {
		fallback, _ := defaults.Int(param.Name, 0)
		size, err := t.c.Params.Int(param.Name, fallback)
		if len(param.Samples) > 0 && err == nil && size > 0 && size < int64(t.rowCount()) {
			sizes = append(sizes, int(size))
		}
	}
	return sizes
}

// edges returns the rows inside the case at which a block may end or a counter may
// carry, in rising order. Simple-8b packs 120 or 240 rows in a word.
func (t *Trial) edges() []int {
	edges := []int{100, 120, 240, 1000, 10000}
	for edge := 8; edge <= t.rowCount(); edge *= 2 {
		edges = append(edges, edge)
	}
	for _, size := range t.blockSizes() {
		edges = append(edges, size, 2*size)
	}
	return t.within(edges)
}

// within returns those of some row numbers that are from 0 to the case's last, once each and in order.
func (t *Trial) within(rows []int) []int {
	rows = slices.DeleteFunc(slices.Sorted(slices.Values(rows)), func(row int) bool { return row < 0 || row > t.rowCount() })
	return slices.Compact(rows)
}

// moved returns each of some row numbers plus each of the offsets.
func moved(rows []int, offsets ...int) (all []int) {
	for _, row := range rows {
		for _, offset := range offsets {
			all = append(all, row+offset)
		}
	}
	return all
}

// multiples returns from, from+step and so on, count in all.
func multiples(from, step, count int) (rows []int) {
	for i := range count {
		rows = append(rows, from+i*step)
	}
	return rows
}

// wholeParams returns the parameters with which any part of the case is encoded. They
// include the defaults for the whole case, as a part's default start may not suit the rest.
func (t *Trial) wholeParams() codec.Params {
	params := t.Format.Defaults(t.c.Values)
	maps.Copy(params, t.passable(t.c))
	return params
}

func (t *Trial) encodeRequest(values []byte, keys map[string]string) port.Request {
	params := t.portFormat().ParamsFor(codec.Encode, t.wholeParams())
	return port.Request{Op: codec.Encode, Format: t.portFormat(), Payload: values, Params: params, Keys: keys}
}

// decodeRequest asks for the rows of a stream that should hold values.
func (t *Trial) decodeRequest(stream, values []byte, keys map[string]string) port.Request {
	format := t.portFormat()
	params := t.c.Params.With(codec.ParamCount, int64(t.Format.Schema.Rows(values)))
	return port.Request{
		Op: codec.Decode, Format: format, Payload: stream, Params: format.ParamsFor(codec.Decode, params),
		Keys: keys, ResultBytes: len(values),
	}
}

// withCutCopies judges a few cut copies of the port's own stream, up to the first that fails.
func (t *Trial) withCutCopies(r Result, judge func(r Result, cut []byte) Result) Result {
	if t.Lossless().Status != Pass || t.Encode().Status != port.OK {
		return r.notWhole()
	}
	own := t.Encode().Payload
	for _, kept := range []int{len(own) - 1, len(own) / 2, 1} {
		if r.Status == Pass && kept >= 0 && kept < len(own) {
			r = judge(r, own[:kept])
		}
	}
	return r
}

// sharesStreams reports whether we can read the port's streams, and it ours.
func (t *Trial) sharesStreams() bool { return t.Format.KnownBytes() && t.variant == nil }

// readBack returns the rows of a stream that should hold values: by the document where
// there is one, else by the port's decoder. A stream that breaks a rule counts as rejected.
func (t *Trial) readBack(stream, values []byte) port.Outcome {
	if !t.sharesStreams() {
		return t.Ask(t.decodeRequest(stream, values, nil))
	}
	if t.c.Kind == vectors.Canonical && bytes.Equal(stream, t.c.Stream) {
		return port.Outcome{Status: port.OK, Payload: t.c.Values}
	}
	options := plain.Options{Limit: vectors.MaxRows, NoRules: true}
	reading := t.Format.Read(stream, t.Format.WithCount(t.c.Params, values), options)
	if reading.Opaque != "" {
		return t.Ask(t.decodeRequest(stream, values, nil))
	} else if reading.Err != nil {
		return port.Outcome{Status: port.Reject, Payload: reading.Values, Message: reading.Err.Detail}
	}
	return port.Outcome{Status: port.OK, Payload: reading.Values}
}

func gives(outcome port.Outcome, values []byte) bool {
	return outcome.Status == port.OK && bytes.Equal(outcome.Payload, values)
}

// decodes reports whether a plain request gets values from a stream.
func (t *Trial) decodes(stream, values []byte) bool {
	return gives(t.Ask(t.decodeRequest(stream, values, nil)), values)
}

// streamFault turns r into a failure unless a stream that the port wrote holds values.
// The subject is a phrase such as "the stream after an append at row 2".
func (t *Trial) streamFault(r Result, stream, values []byte, subject string) Result {
	back := t.readBack(stream, values)
	if gives(back, values) {
		return r
	} else if unanswered(back) {
		return r.notJudged(back)
	}
	invalid := ""
	if back.Status == port.Reject && t.sharesStreams() {
		// What the port's own decoder makes of an invalid stream is what its users will see.
		invalid = "; the stream is invalid: " + back.Message
		if own := t.Ask(t.decodeRequest(stream, values, nil)); own.Status == port.OK && !gives(own, values) {
			back = own
		}
	}
	schema := t.Format.Schema
	row := firstWrongRow(schema, values, back.Payload)
	evidence := t.ownStreamEvidence(stream, row)
	evidence.Rows = excerptRows(schema, values, row)
	switch {
	case back.Status == port.OK:
		evidence.GotRows = excerptRows(schema, back.Payload, row)
		return r.fail(WrongData, subject+" "+describeRows(schema, values, back.Payload)+invalid, r.target, evidence)
	case invalid != "":
		return r.fail(WrongData, subject+" is invalid: "+back.Message, r.target, evidence)
	}
	cause, message := noResult(codec.Decode, back, subject)
	r.unreadable = cause == Rejected
	return r.fail(cause, message, r.target, evidence)
}

// notWhole skips a use of a case on which the plain operations fail, which have their own checks.
func (r Result) notWhole() Result {
	return r.skip(Unasked, "not judged: the whole stream does not round-trip")
}

// withRequests adds to a failure the requests that show it, if they are short enough to read.
func (r Result) withRequests(requests []port.Request) Result {
	const mostBytes = 4096
	var lines []string
	for i, request := range requests {
		if len(request.Payload) > mostBytes {
			return r
		}
		lines = append(lines, request.Line(uint64(i+1)))
	}
	if len(strings.Join(lines, "")) <= mostBytes {
		r.Requests = lines
	}
	return r
}

// shortestScript leaves out parts of a failing script while it fails for the same cause,
// and returns the failure of what is left. It never tries an empty script.
func shortestScript[T any](script []T, failure Result, run func([]T) Result) Result {
	const mostTries = 64
	slow := func(r Result) bool { return r.Cause == Timeout || r.Cause == OutOfMemory }
	tries := 0
	for size := len(script) / 2; size > 0 && !slow(failure); size = min(size/2, len(script)/2) {
		for to := len(script); to > 0 && len(script) > size && tries < mostTries; to -= size {
			fewer := slices.Concat(script[:max(0, to-size)], script[to:])
			r := run(fewer)
			if tries++; r.Status == Fail && r.Cause == failure.Cause {
				script, failure = fewer, r
			} else if slow(r) {
				return failure
			}
		}
	}
	return failure
}

// clipList shortens a list with commas for a message.
func clipList(list string) string {
	const most = 60
	if len(list) <= most {
		return list
	}
	return list[:cmp.Or(strings.LastIndexByte(list[:most], ',')+1, most)] + "..."
}
