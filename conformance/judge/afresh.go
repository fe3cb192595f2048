package judge

import (
	"context"
	"slices"

	"github.com/tickproof/tickproof/conformance/port"
	"github.com/tickproof/tickproof/vectors"
)

// decodeAfresh repeats some round trips that passed, with every stream written
// before the port is started again to decode them. Otherwise an encoder could
// leave a part of its input in memory, where only the very next call finds it.
func (r *run) decodeAfresh(ctx context.Context, p port.Port) error {
	type repeat struct {
		trial
		result *Result
	}
	var repeats []*repeat
	for _, t := range r.tasks {
		checks := t.subject.Checks(t.c)
		if t.checks[0] != checks[0] || t.results[0].Status != Pass || !slices.Contains(checks, vectors.CheckCut) {
			continue
		}
		again := &repeat{trial{Subject: t.subject, ctx: ctx, port: p}, &t.results[0]}
		again.c, _, _ = t.subject.adapt(t.c)
		if outcome := again.stream(); again.err != nil {
			return again.err
		} else if outcome.Status == port.OK {
			repeats = append(repeats, again)
		}
	}
	if len(repeats) > 0 {
		p.Restart()
	}
	for _, again := range repeats {
		result := again.checkEncode()
		if again.err != nil {
			return again.err
		}
		if result.Status != Fail {
			continue
		}
		result.Rules, result.suspects = rulesOf(result.Cause, RuleStateless), nil
		result.Message = "the decoder depends on what the encoder has just left in memory; without that, " + result.Message
		if *again.result = result; result.Cause == Timeout || result.Cause == OutOfMemory {
			break // each takes seconds
		}
	}
	return nil
}
