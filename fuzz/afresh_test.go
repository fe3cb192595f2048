package fuzz_test

import (
	"context"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/fuzz"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/spec"
)

// forgetting is a port that loses its memory on a restart, as a process does.
type forgetting struct {
	port.Port
	forget func()
}

func (p forgetting) Restart() { p.forget() }

func TestStreamMustOutliveItsEncoder(t *testing.T) {
	sound := adapter.Builtin().Codecs[xor]
	var first []byte // the encoder keeps the first row here, and writes a zero
	leaky := inProcess("any-floats", adapter.Codec{
		Encode: func(buf, values []byte, p codec.Params) ([]byte, error) {
			first = append(first[:0], values[:min(8, len(values))]...)
			clear(values[:len(first)])
			return sound.Encode(buf, values, p)
		},
		Decode: func(buf, stream []byte, p codec.Params) ([]byte, error) {
			values, err := sound.Decode(buf, stream, p)
			copy(values, first)
			return values, err
		},
	})
	open := func(ctx context.Context) (port.Port, error) {
		p, err := leaky(ctx)
		return forgetting{p, func() { first = nil }}, err
	}
	report := fuzzPort(t, open, fuzz.Options{Seed: 1, Cases: 30, Require: []spec.Level{spec.Lossless}})
	if report.Passed || len(report.Cases) != 1 || report.Cases[0].Rules[0] != judge.RuleStateless {
		t.Fatalf("passed %v:\n%s", report.Passed, describe(report))
	}
	replay(t, open, report.Cases[0], false)
}
