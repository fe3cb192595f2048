package judge

import (
	"context"
	"fmt"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/vectors"
)

// Recording is a codec's streams, kept as vectors.
type Recording struct {
	Cases []*vectors.Case
	// LeftOut are the inputs that were skipped, or that the codec does not keep
	// whole: no port can be asked to decode those.
	LeftOut []Result
}

// Record has a port encode the inputs of the chosen cases, and keeps each
// stream that holds its input.
func Record(ctx context.Context, target *Target, options Options) (*Recording, error) {
	r, err := plan(target, options)
	if err != nil {
		return nil, err
	}
	step := r.startProgress()
	patience := newPatience(r.tasks, r.Patience, false, nil)
	recording := &Recording{}
	for task := patience.next(); task != nil; task = patience.next() {
		step()
		if task.late || task.c.Kind != vectors.Canonical && task.c.Kind != vectors.RoundTrip {
			continue
		}
		remembering := &rememberingPort{Port: r.Port}
		checks, _ := task.subject.Checks(task.c) // plan has found them
		task.checks = checks[:1]
		if err := task.run(ctx, remembering, patience); err != nil {
			return nil, err
		}
		result, encoded := task.results[0], remembering.outcome
		// Without a decoder the stream cannot be checked, and is taken on trust.
		unchecked := result.Status == Skip && task.subject.Limits.OnlyOp == codec.Encode
		if encoded.Status != port.OK || result.Status != Pass && !unchecked {
			if result.Status != Pass {
				recording.LeftOut = append(recording.LeftOut, result)
			}
			continue
		}
		request, format := remembering.request, task.subject.Format
		recording.Cases = append(recording.Cases, &vectors.Case{
			Format: task.c.Format, Kind: vectors.Canonical, Name: task.c.Name, Recorded: true,
			Rules:  []string{ruleRecordedDecode, ruleRecordedBytes},
			Note:   fmt.Sprintf("Recorded from %s %s", r.report.Port.Name, r.report.Port.Version),
			Params: format.WithCount(format.ParamsFor(codec.Encode, request.Params), request.Payload),
			Values: request.Payload, Stream: encoded.Payload,
		})
	}
	return recording, nil
}

// rememberingPort keeps the last request to encode, and its outcome.
type rememberingPort struct {
	port.Port
	request port.Request
	outcome port.Outcome
}

func (p *rememberingPort) Call(ctx context.Context, request port.Request) (port.Outcome, error) {
	outcome, err := p.Port.Call(ctx, request)
	if request.Op == codec.Encode {
		p.request, p.outcome = request, outcome
	}
	return outcome, err
}
