package judge

import (
	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

const (
	ruleReuseRejects = "PORT-REUSE-REJECTS"
	invalidOneIn     = 8
)

func init() {
	among := func(kind vectors.Kind, rule string) func(*Subject, *vectors.Case) bool {
		return func(s *Subject, c *vectors.Case) bool {
			return c.Kind == kind && s.offers(codec.Reuse) && s.variant == nil && len(c.Stream)+len(c.Values) <= longestInvalid &&
				s.effortFor(c, rule, invalidOneIn) != noEffort
		}
	}
	register(&Check{
		Name: vectors.CheckReuseReject, Level: spec.Hardened, Needs: Ops(codec.Reuse, codec.Decode), Tests: codec.Decode,
		Rule: ruleReuseRejects, Applies: among(vectors.Reject, ruleReuseRejects), Judge: (*Trial).checkReuseRejects,
	}, &Check{
		Name: vectors.CheckReuseRefuse, Level: spec.Lossless, Needs: Ops(codec.Reuse, codec.Encode), Tests: codec.Encode,
		Rule: ruleReuse, Applies: among(vectors.Refuse, ruleReuse), Judge: (*Trial).checkReuseRefuses,
	})
}

// checkReuseRejects judges whether a used decoder rejects what a new one does. A cut stream
// comes right after the whole one, whose end a decoder may still have in its buffer.
func (t *Trial) checkReuseRejects(r Result) Result {
	var requests []port.Request
	if t.c.Cut {
		if whole, err := t.Format.Encode(nil, t.c.Values, t.Format.ParamsFor(codec.Encode, t.c.Params)); err == nil {
			requests = append(requests, t.decodeRequest(whole, t.c.Values, reuseKeys))
		}
	}
	invalid := t.decodeRequest(t.c.Stream, t.c.Values, reuseKeys)
	if t.Format.Takes(codec.Decode, codec.ParamCount) {
		invalid.Params = t.portFormat().ParamsFor(codec.Decode, t.c.Params)
	}
	return t.expectRejection(r, append(requests, invalid), t.streamEvidence(t.c.Stream))
}

// checkReuseRefuses judges whether a used encoder refuses what a new one does.
func (t *Trial) checkReuseRefuses(r Result) Result {
	return t.expectRejection(r, []port.Request{t.encodeRequest(t.c.Values, reuseKeys)}, t.inputEvidence(noRow))
}

// expectRejection sends some requests with reuse=1. The last has to be turned down if it is without that key.
func (t *Trial) expectRejection(r Result, requests []port.Request, evidence *Evidence) Result {
	fresh := requests[len(requests)-1]
	fresh.Keys, fresh.Timeout = nil, failedCallLimit
	if outcome := t.Ask(fresh); unanswered(outcome) {
		return r.notJudged(outcome)
	} else if outcome.Status != port.Reject {
		return r // reuse cannot make it worse, and the case's own check reports it
	}
	var outcome port.Outcome
	for _, request := range requests {
		outcome = t.Ask(request)
	}
	cause, message := Accepted, "with reuse=1, the port accepts an input that it otherwise turns down"
	switch {
	case unanswered(outcome):
		return r.notJudged(outcome)
	case outcome.Status == port.Reject:
		return r
	case outcome.Status != port.OK:
		cause, message = noResult(fresh.Op, outcome, "an invalid input with reuse=1")
	}
	return r.fail(cause, message, r.target, evidence).withRequests(requests)
}
