package adapter

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/tickproof/tickproof/internal/port"
)

// InProcess makes a port of the adapter without starting a process. A call that
// twice passes its time limit fails, but cannot be stopped; with a timeout of 0
// calls run on the caller's goroutine. Memory is not limited.
func InProcess(a Adapter, timeout time.Duration) port.Opener {
	open := func(context.Context) (port.Port, error) { return &inProcess{a.newSession(), timeout}, nil }
	if timeout == 0 {
		return open
	}
	return port.RetryTimeouts(open)
}

type inProcess struct {
	session *session
	timeout time.Duration
}

func (p *inProcess) Info() port.Info { return p.session.info() }
func (p *inProcess) Restart()        { p.session = p.session.newSession() }
func (*inProcess) Close()            {}

func (p *inProcess) Call(ctx context.Context, request port.Request) (port.Outcome, error) {
	if err := ctx.Err(); err != nil {
		return port.Outcome{}, err
	}
	session := p.session
	if p.timeout == 0 {
		return session.callOnCopy(request), nil
	}
	done := make(chan port.Outcome, 1)
	go func() {
		outcome := port.Outcome{Status: port.Crash, Message: "the call ended its goroutine"}
		defer func() { done <- outcome }()
		outcome = session.callOnCopy(request)
	}()
	timeout := request.TimeLimit(p.timeout)
	select {
	case outcome := <-done:
		return outcome, nil
	case <-time.After(timeout):
		p.Restart() // the call runs on, and keeps its session
		return port.Outcome{Status: port.Timeout, Message: fmt.Sprintf("no result within %v", timeout)}, nil
	case <-ctx.Done():
		return port.Outcome{}, ctx.Err()
	}
}

// callOnCopy copies everything that crosses, as a pipe would: a codec may scribble on
// its input, read up to its capacity, or reuse its output.
func (s *session) callOnCopy(request port.Request) port.Outcome {
	input := make([]byte, len(request.Payload))
	copy(input, request.Payload)
	outcome := s.call(request.Op, request.Format.Name, input, request.AllKeys())
	outcome.Payload = bytes.Clone(outcome.Payload)
	return outcome
}
