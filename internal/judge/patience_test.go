package judge

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/vectors"
)

// playRun puts three formats of 200 tasks each through the default patience, on
// a made-up clock. The second half of each format is late.
func playRun(hangs func(format, number int) bool) (skipped [3]int, took time.Duration) {
	var tasks []task
	places := map[*vectors.Case][2]int{}
	subjects := []*Subject{{}, {}, {}}
	for _, first := range []int{0, 100} {
		for format, subject := range subjects {
			for number := first; number < first+100; number++ {
				c := &vectors.Case{Name: fmt.Sprintf("family-%d/%d", number/10, number)}
				tasks, places[c] = append(tasks, task{subject: subject, c: c, late: first > 0}), [2]int{format, number}
			}
		}
	}
	p := newPatience(tasks, PatienceFor(port.DefaultTimeout), false, nil)
	for t := p.next(); t != nil; t = p.next() {
		format, number := places[t.c][0], places[t.c][1]
		if p.reasonToStop(t) != "" {
			skipped[format]++
			continue
		}
		result, elapsed := Result{Status: Pass}, time.Millisecond
		if hangs(format, number) {
			result, elapsed = Result{Status: Fail, Cause: Timeout}, 2*port.DefaultTimeout
		}
		t.results, took = []Result{result}, took+elapsed
		p.charge(t, elapsed)
	}
	return skipped, took
}

func TestAFewHangsCostNoOtherCaseItsTurn(t *testing.T) {
	for name, hangs := range map[string]func(format, number int) bool{
		"the very first cases":       func(format, number int) bool { return format == 0 && number < 5 },
		"the first of every format":  func(_, number int) bool { return number < 2 },
		"the first invalid streams":  func(_, number int) bool { return number >= 100 && number < 104 },
		"here and there in each one": func(_, number int) bool { return number%25 == 7 },
	} {
		if skipped, _ := playRun(hangs); skipped != [3]int{} {
			t.Errorf("hangs on %s: skipped %v", name, skipped)
		}
	}
}

func TestEndlessHangsEndSoon(t *testing.T) {
	if _, took := playRun(func(_, _ int) bool { return true }); took > time.Minute {
		t.Errorf("a port that always hangs took %v", took)
	}
	skipped, took := playRun(func(format, _ int) bool { return format == 0 })
	if skipped[1]+skipped[2] > 0 || took > 3*time.Minute {
		t.Errorf("with one format that always hangs, skipped %v in %v", skipped, took)
	}
}

type sizeNotingPort struct {
	port.Port
	size int
}

func (p *sizeNotingPort) Call(_ context.Context, r port.Request) (port.Outcome, error) {
	p.size = r.Size()
	return port.Outcome{Status: port.Reject}, nil
}

func TestShortStreamOfManyRowsIsALargeRequest(t *testing.T) {
	format, _ := codec.Lookup("gorilla-xor")
	values := make([]byte, 8*50_000)
	stream, err := format.Encode(nil, values, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []*vectors.Case{
		{Kind: vectors.Valid, Stream: stream, Values: values},
		{Kind: vectors.Reject, Stream: stream[:len(stream)-1]},
	} {
		p := &sizeNotingPort{}
		trial := Trial{Subject: &Subject{Suite: &Suite{Format: format}}, ctx: t.Context(), port: p, c: c}
		if trial.Decode(c.Stream, ""); trial.err != nil || p.size < len(values)*9/10 {
			t.Errorf("%v: a size of %d, %v", c.Kind, p.size, trial.err)
		}
	}
}
