package judge

import (
	"context"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/vectors"
)

// repeatPasses looks for answers that depend on earlier requests, unless the run has given up.
func (r *run) repeatPasses(ctx context.Context, p port.Port) error {
	if slices.ContainsFunc(r.tasks, func(t task) bool { return t.results[0].Cause == GaveUp }) {
		return nil
	}
	for _, subject := range r.subjects {
		if err := r.decodeAfterRejections(ctx, p, subject); err != nil {
			return err
		}
	}
	return DecodeAfresh(ctx, p, r.repeats())
}

// Repeat is a check that has passed, and is to be run again.
type Repeat struct {
	Subject *Subject
	Case    *vectors.Case
	Check   *Check
	// Result becomes a failure if the check does not pass again.
	Result *Result
}

// ReadsOwnStream reports whether only the port's own decoder can tell if a check passes.
func (s *Subject) ReadsOwnStream(check *Check) bool {
	return check.witness == streamOfPort && (!s.Format.KnownBytes() || s.variant != nil)
}

// repeats chooses what to decode again on a fresh port. From a suite it takes the few
// cases whose streams are also damaged. From given vectors it takes every round trip
// and every recorded stream, since each was decoded right after its values were encoded.
func (r *run) repeats() (repeats []Repeat) {
	for _, t := range r.tasks {
		worthIt := r.Vectors != nil || t.subject.damagesOwnStream(t.c)
		for i, check := range t.checks {
			wanted := t.subject.ReadsOwnStream(check) && worthIt
			if t.c.Recorded {
				wanted = check.witness == streamOfCase
			}
			if wanted && t.results[i].Status == Pass {
				repeats = append(repeats, Repeat{t.subject, t.c, check, &t.results[i]})
			}
		}
	}
	return repeats
}

// DecodeAfresh repeats checks, with every stream written before the port is
// started again to decode them. Otherwise an encoder could leave a part of its
// input in memory, where only the very next call finds it.
func DecodeAfresh(ctx context.Context, p port.Port, repeats []Repeat) error {
	trials := make([]*Trial, len(repeats))
	for i, repeat := range repeats {
		t := &Trial{Subject: repeat.Subject.For(repeat.Case), ctx: ctx, port: p}
		t.c, _, _ = t.fitToClaims(repeat.Case)
		if repeat.Check.witness == streamOfCase || t.Encode().Status == port.OK {
			trials[i] = t
		}
		if t.err != nil {
			return t.err
		}
	}
	if len(repeats) > 0 {
		p.Restart()
	}
	for i, repeat := range repeats {
		if trials[i] == nil {
			continue
		}
		result := repeat.Check.Judge(trials[i], *repeat.Result)
		if err := trials[i].err; err != nil {
			return err
		}
		if result.Status != Fail {
			continue
		}
		*repeat.Result = result.dependent("the decoder depends on what the encoder has just left in memory; without that, ")
		if result.Cause == Timeout || result.Cause == OutOfMemory {
			break // each takes seconds
		}
	}
	return nil
}

// decodeAfterRejections repeats a few cases that passed, each right after a cut
// copy of its stream. The corpus's invalid streams come last, so they would not
// show a decoder that an error leaves in a bad state.
func (r *run) decodeAfterRejections(ctx context.Context, p port.Port, s *Subject) error {
	const repeats = 4
	type passed struct {
		c      *vectors.Case
		result *Result
	}
	var candidates []passed
	for _, t := range r.tasks {
		at := slices.IndexFunc(t.checks, func(check *Check) bool {
			return check.witness == streamOfCase || t.c.Kind == vectors.RoundTrip && !s.Format.KnownBytes() && s.ReadsOwnStream(check)
		})
		if t.subject == s && at >= 0 && t.results[at].Status == Pass && t.c.Lenient == "" && len(t.c.Values) >= 48 && len(t.c.Values) <= 4096 {
			candidates = append(candidates, passed{t.c, &t.results[at]})
		}
	}
	for i := 0; i < len(candidates); i += (len(candidates) + repeats - 1) / repeats {
		t := Trial{Subject: s.For(candidates[i].c), ctx: ctx, port: p}
		t.c, _, _ = t.fitToClaims(candidates[i].c)
		if brokeDown := t.repeatAfterCuts(candidates[i].result); brokeDown || t.err != nil {
			return t.err
		}
	}
	return nil
}

// repeatAfterCuts turns a pass into a failure if the stream is not decoded after a cut copy.
func (t *Trial) repeatAfterCuts(result *Result) (brokeDown bool) {
	stream, decode := t.c.Stream, t.checkDecode
	if t.c.Kind == vectors.RoundTrip {
		if t.Encode().Status != port.OK {
			return true
		}
		stream, decode = t.Encode().Payload, func(r Result) Result { return t.judgeRoundTrip(r, stream) }
	}
	for _, kept := range []int{len(stream) * 9 / 10, len(stream) / 2} {
		if t.Decode(stream[:kept], "").Status.Faulted() {
			return true // the hardened cases report a breakdown on a cut stream
		}
		if again := decode(*result); again.Status == Fail {
			*result = again.dependent(fmt.Sprintf("only after it was given the first %d bytes of the same stream, ", kept))
			return again.Cause.Faulted()
		}
	}
	return false
}

// dependent marks a failure of a case that has passed after other requests.
func (r Result) dependent(lead string) Result {
	r.Rules, r.unexplained, r.Message = rulesOf(r.Cause, RuleStateless), false, lead+r.Message
	return r
}
