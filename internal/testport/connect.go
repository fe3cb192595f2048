package testport

import (
	"strings"
	"testing"

	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/suites"
)

// Connect starts a port for the built-in suites, under some claims, until the test ends.
func Connect(tb testing.TB, open port.Opener, claims ...string) *judge.Target {
	tb.Helper()
	target, err := judge.Connect(tb.Context(), open, suites.Builtin(), nil, claims)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(target.Port.Close)
	return target
}

// Judge returns the report on a port that runs in this process.
func Judge(tb testing.TB, a adapter.Adapter, options judge.Options, claims ...string) *judge.Report {
	tb.Helper()
	report, err := judge.Run(tb.Context(), Connect(tb, adapter.InProcess(a, 0), claims...), options)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

// Claiming returns the adapter with some KEY=VALUE claims in its hello.
func Claiming(a adapter.Adapter, claims ...string) adapter.Adapter {
	a.Claims = map[string]string{}
	for _, claim := range claims {
		key, value, _ := strings.Cut(claim, "=")
		a.Claims[key] = value
	}
	return a
}
