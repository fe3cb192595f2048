package port

import (
	"context"
	"math"
	"strings"
	"testing"
	"time"
)

// scripted does what each request's Case says, and logs the calls that reach it.
type scripted struct {
	Port
	log             []string
	stalled, locked bool
}

func (p *scripted) Restart() { p.locked = false }

func (p *scripted) Call(_ context.Context, r Request) (Outcome, error) {
	p.log = append(p.log, r.Case)
	firstStall := r.Case == "stall" && !p.stalled
	if p.stalled = p.stalled || firstStall; firstStall || p.locked || r.Case == "hang" {
		p.Restart()
		return Outcome{Status: Timeout}, nil
	}
	if p.locked = r.Case == "lock"; r.Case == "crash" {
		return Outcome{Status: Crash}, nil
	}
	return Outcome{Status: OK}, nil
}

func TestRetryTimeouts(t *testing.T) {
	for _, test := range []struct{ name, calls, statuses, reached string }{
		{"one stall passes", "stall a", "ok ok", "stall stall a"},
		{"a hang recurs", "a hang b", "ok timeout ok", "a hang a hang b"},
		{"a hang that an earlier request causes recurs", "lock a", "ok timeout", "lock a lock a"},
		{"an earlier process's requests are not repeated", "a crash stall", "ok crash ok", "a crash stall stall"},
		{"a port that never answers is retried once", "hang hang", "timeout timeout", "hang hang hang"},
		{"a stall after a hang passes", "hang a stall", "timeout ok ok", "hang hang a stall a stall"},
	} {
		inner := &scripted{}
		p, _ := RetryTimeouts(func(context.Context) (Port, error) { return inner, nil })(t.Context())
		var statuses []string
		for call := range strings.FieldsSeq(test.calls) {
			outcome, _ := p.Call(t.Context(), Request{Case: call})
			statuses = append(statuses, string(outcome.Status))
		}
		if got, reached := strings.Join(statuses, " "), strings.Join(inner.log, " "); got != test.statuses || reached != test.reached {
			t.Errorf("%s: got %q after the calls %q", test.name, got, reached)
		}
	}
}

func TestHistoryIsBounded(t *testing.T) {
	var slow, large history
	payload := make([]byte, maxReplayBytes/4)
	for range 100 {
		slow.add(pastCall{took: maxReplayTime / 4})
		large.add(pastCall{request: Request{Payload: payload}})
	}
	if len(slow.calls) != 4 || len(large.calls) != 4 {
		t.Errorf("kept %d slow and %d large calls, want 4 of each", len(slow.calls), len(large.calls))
	}
}

func TestTimeLimitGrowsWithTheCase(t *testing.T) {
	for want, r := range map[time.Duration]Request{
		10 * time.Second:  {Payload: make([]byte, 4096)},
		50 * time.Second:  {Payload: make([]byte, 65535*8)},
		650 * time.Second: {Payload: make([]byte, 14), ResultBytes: 8 << 20},
	} {
		if got := r.TimeLimit(DefaultTimeout); got != want {
			t.Errorf("%d bytes get %v, want %v", r.Size(), got, want)
		}
	}
	if got := (Request{ResultBytes: 8 << 20}).TimeLimit(math.MaxInt64); got < math.MaxInt64/2 {
		t.Errorf("a huge limit overflows to %v", got)
	}
}

func TestAQuickPortIsNotWaitedForLong(t *testing.T) {
	limit := func(p pace, r Request) time.Duration {
		r.forSize = p.allowance(r)
		return r.TimeLimit(DefaultTimeout)
	}
	medium, long := Request{Op: "encode", ResultBytes: 1 << 20}, Request{Op: "encode", ResultBytes: 16 << 20}
	unmeasured := long.TimeLimit(DefaultTimeout)
	for _, test := range []struct {
		seen       Request
		took, want time.Duration
	}{
		{medium, time.Second / 16, DefaultTimeout + 20*time.Second},
		{medium, time.Minute, unmeasured},
		{Request{Op: "encode", ResultBytes: 1000}, time.Microsecond, unmeasured},
		{Request{Op: "decode", ResultBytes: 1 << 20}, time.Millisecond, unmeasured},
	} {
		p := pace{}
		p.note(test.seen, test.took)
		p.note(test.seen, test.took/2)
		if got := limit(p, long); got != test.want {
			t.Errorf("after %d bytes in %v: %v, want %v", test.seen.Size(), test.took, got, test.want)
		}
	}
}
