package main

// This file gives the survivors to the fuzzer. It kills none, but it can show that one is not harmless.

import (
	"context"

	"github.com/tickproof/tickproof/fuzz"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port/process"
	builtin "github.com/tickproof/tickproof/internal/suites"
)

func (p *program) lacksFuzzing(r result) bool { return r.Fate == survived && r.Fuzzed < p.fuzzTime }

// fuzzFindings returns the ids of what the fuzzer finds in the formats that reach a mutant.
func (p *program) fuzzFindings(ctx context.Context, args []string, m *mutant) (ids []string, err error) {
	var formats []string
	for _, t := range m.targets {
		formats = append(formats, t.format)
	}
	target, err := judge.Connect(ctx, process.Adapter(args, limits), builtin.Builtin(), formats, nil)
	if err != nil {
		return nil, err
	}
	defer target.Port.Close()
	report, err := fuzz.Run(ctx, target, fuzz.Options{Seed: 1, Time: p.fuzzTime})
	if err != nil {
		return nil, err
	}
	for _, f := range report.Findings {
		ids = append(ids, f.ID)
	}
	return ids, ctx.Err()
}
