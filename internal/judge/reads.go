package judge

import (
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/wire"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

const (
	ruleReads  = "PORT-READS"
	readsOneIn = 64
	// mostCalls is about the longest script.
	mostCalls = 140
)

func init() {
	register(&Check{
		Name: vectors.CheckReads, Level: spec.Lossless, Needs: needsForUse(codec.Reads, codec.Decode),
		Tests: codec.Decode, Rule: ruleReads,
		Applies: func(s *Subject, c *vectors.Case) bool {
			return s.offers(codec.Reads) && s.effortFor(c, ruleReads, readsOneIn) != noEffort &&
				(s.isPlainInput(c) || s.isPlainStream(c))
		},
		Judge: (*Trial).checkReads,
	})
}

// readCall reads or skips up to a row. Without the call before it, a call does the
// work of both, so the later calls of a shortened script stay where they were.
type readCall struct {
	skip bool
	upTo int
}

// Patterns of reading and skipping, which repeat along a script.
const (
	onlyReads = "r"
	readFirst = "rs"
	skipFirst = "sr"
	twoSkips  = "ssr"
)

// readScripts returns the scripts of a case, the simplest first.
func (t *Trial) readScripts() (scripts [][]readCall) {
	n, random, edges := t.rowCount(), t.random(), t.edges()
	// add makes a script for each pattern. Its calls end at the given rows, and one more reads the rest.
	add := func(ends []int, patterns ...string) {
		ends = slices.DeleteFunc(ends, func(end int) bool { return end < 0 || end > n })
		for _, pattern := range patterns {
			var script []readCall
			for i, end := range ends {
				script = append(script, readCall{pattern[i%len(pattern)] == 's', end})
			}
			if len(ends) == 0 || ends[len(ends)-1] < n {
				script = append(script, readCall{upTo: n})
			}
			if !slices.ContainsFunc(scripts, func(other []readCall) bool { return slices.Equal(other, script) }) {
				scripts = append(scripts, script)
			}
		}
	}
	short := t.length(t.c) <= 4*slowRows
	if short {
		add([]int{n}, onlyReads, skipFirst)
		add([]int{0, 0, n / 2, n / 2, n, n}, "rsrsrr", "srrrrs") // calls for no rows
		add([]int{1}, onlyReads, skipFirst)
		add([]int{n / 2, n}, readFirst)
		add(multiples(1, 1, mostCalls), onlyReads, readFirst, twoSkips)
		add(multiples(3, 3, mostCalls), onlyReads, skipFirst)
		for _, size := range t.within(append(t.blockSizes(), 32, 128, 1024)) {
			add(multiples(size, size, mostCalls), onlyReads, readFirst, skipFirst)
		}
	}
	add([]int{n - 1}, skipFirst)
	add(slices.Clone(edges), readFirst, skipFirst)
	add(t.within(moved(edges, 0, 1)), skipFirst) // one row opens each block
	add(t.within(moved(edges, -1, 1)), skipFirst)
	if short {
		add(t.within(moved(edges, 0, 1)), onlyReads)
		add(t.within(moved(edges, -1, 1)), readFirst)
		add(t.within(moved(edges, -1, 0, 1)), onlyReads, readFirst, skipFirst)
		for _, edge := range edges[max(0, len(edges)-3):] {
			add([]int{edge}, skipFirst)
			add([]int{1, edge}, readFirst)
		}
		for _, calls := range []int{3, 12} {
			ends := make([]int, calls)
			for i := range ends {
				ends[i] = random.IntN(n + 1)
			}
			add(t.within(ends), onlyReads, skipFirst, twoSkips)
		}
	}
	return scripts
}

// decodableStream returns a stream of the case that is meant for the port's decoder.
func (t *Trial) decodableStream() (stream []byte, ok bool) {
	if t.sharesStreams() && t.c.Kind != vectors.RoundTrip {
		return t.c.Stream, true
	}
	if !t.Limits.Takes(codec.Encode) || t.Lossless().Status != Pass {
		return nil, false
	}
	return t.Encode().Payload, true
}

// checkReads judges whether reading and skipping in several calls gives the rows that one decode does.
func (t *Trial) checkReads(r Result) Result {
	stream, ok := t.decodableStream()
	if !ok {
		return r.notWhole()
	}
	run := func(script []readCall) Result { return t.runReads(r, stream, script) }
	for _, script := range t.readScripts() {
		switch result := run(script); {
		case result.Status == Skip:
			return result
		case result.Status == Fail && !t.decodes(stream, t.c.Values):
			return r.notWhole()
		case result.Status == Fail:
			return shortestScript(script, result, run)
		}
	}
	return r
}

func (t *Trial) runReads(r Result, stream []byte, script []readCall) Result {
	var steps []wire.Step
	var want []byte
	at := 0
	for _, call := range script {
		if steps = append(steps, wire.Step{Skip: call.skip, Rows: call.upTo - at}); !call.skip {
			want = append(want, t.rows(at, call.upTo)...)
		}
		at = call.upTo
	}
	reads := wire.FormatReads(steps)
	request := t.decodeRequest(stream, t.c.Values, map[string]string{wire.KeyReads: reads})
	outcome := t.Ask(request)
	if gives(outcome, want) {
		return r
	} else if unanswered(outcome) {
		return r.notJudged(outcome)
	}
	return t.decodeFault(r, outcome, stream, want, "with reads="+clipList(reads)).withRequests([]port.Request{request})
}

// decodeFault is the failure of a decoder that did not give want. How it was called is a phrase such as "with reads=r1".
func (t *Trial) decodeFault(r Result, outcome port.Outcome, stream, want []byte, how string) Result {
	schema, evidence := t.Format.Schema, t.streamEvidence(stream)
	if outcome.Status != port.OK {
		evidence.Rows = excerptRows(schema, want, noRow)
		cause, message := noResult(codec.Decode, outcome, "a valid stream")
		return r.fail(cause, how+", "+message, r.target, evidence)
	}
	row := firstWrongRow(schema, want, outcome.Payload)
	evidence.Rows, evidence.GotRows = excerptRows(schema, want, row), excerptRows(schema, outcome.Payload, row)
	return r.fail(WrongData, how+", the decoder "+describeRows(schema, want, outcome.Payload), r.target, evidence)
}
