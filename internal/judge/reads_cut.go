package judge

import (
	"bytes"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/wire"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

const ruleReadsCut = "PORT-READS-CUT"

func init() {
	register(&Check{
		Name: vectors.CheckReadsCut, Level: spec.Hardened, Needs: needsForUse(codec.Reads, codec.Decode),
		Tests: codec.Decode, Rule: ruleReadsCut, Judge: (*Trial).checkReadsCut,
		Applies: func(s *Subject, c *vectors.Case) bool {
			return s.offers(codec.Reads) && (c.Cut || !mayBeRejected(c)) && s.givesInvalidStream(c, ruleReadsCut)
		},
	})
}

// checkReadsCut reads the first rows of the case's cut stream, or of cut copies of the port's own.
func (t *Trial) checkReadsCut(r Result) Result {
	if t.c.Cut {
		return t.readCutStream(r, t.c.Stream)
	}
	return t.withCutCopies(r, t.readCutStream)
}

// readCutStream judges the longest read that succeeds on a cut stream. A reader that makes up a row at the cut, and
// reports the fault only on the next call, fails no whole decode. But a caller who stops there keeps that row.
func (t *Trial) readCutStream(r Result, stream []byte) Result {
	plain := t.decodeRequest(stream, t.c.Values, nil)
	plain.Timeout = failedCallLimit
	if whole := t.Ask(plain); unanswered(whole) {
		return r.notJudged(whole)
	} else if whole.Status != port.Reject {
		return r // the checks of the decoder report it
	}
	for given, rejected := 0, t.rowCount()+1; given+1 < rejected; {
		rows := (given + rejected) / 2
		reads := wire.FormatReads([]wire.Step{{Rows: rows}})
		request := t.decodeRequest(stream, t.c.Values, map[string]string{wire.KeyReads: reads})
		outcome := t.Ask(request)
		switch want := t.rows(0, rows); {
		case unanswered(outcome):
			return r.notJudged(outcome)
		case outcome.Status == port.Reject:
			rejected = rows
		case outcome.Status != port.OK:
			cause, message := noResult(codec.Decode, outcome, "a cut stream")
			return r.fail(cause, "with reads="+reads+", "+message, ruleReadsCut, t.streamEvidence(stream)).withRequests([]port.Request{request})
		case bytes.HasPrefix(want, outcome.Payload): // a reader may also just end early
			given = rows
		default:
			failure := t.decodeFault(r, outcome, stream, want, "on a cut stream with reads="+reads)
			failure.Cause = Accepted // as grave as a whole decode that does so
			return failure.withRequests([]port.Request{request})
		}
	}
	return r
}
