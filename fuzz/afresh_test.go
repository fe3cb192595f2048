package fuzz_test

import (
	"context"
	"testing"

	"github.com/tickproof/tickproof/fuzz"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/spec"
)

// forgetting is a port that loses its memory on a restart, as a process does.
type forgetting struct {
	port.Port
	forget func()
}

func (p forgetting) Restart() { p.forget() }

func TestStreamMustOutliveItsEncoder(t *testing.T) {
	leaky, forget := testport.Leaky()
	open := func(ctx context.Context) (port.Port, error) {
		p, err := inProcess("any-floats", leaky)(ctx)
		return forgetting{p, forget}, err
	}
	report := fuzzPort(t, open, fuzz.Options{Seed: 1, Cases: 30, Require: []spec.Level{spec.Lossless}})
	if report.Passed || len(report.Cases) != 1 || report.Cases[0].Rules[0] != judge.RuleStateless {
		t.Fatalf("passed %v:\n%s", report.Passed, describe(report))
	}
	replay(t, open, report.Cases[0], false)
}
