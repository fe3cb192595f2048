package testport

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// Connect starts a port for the built-in suites, under some claims, until the test ends.
func Connect(tb testing.TB, open port.Opener, claims ...string) *judge.Target {
	tb.Helper()
	return ConnectBy(tb, open, suites.Builtin(), claims...)
}

// ConnectBy is [Connect] for other suites.
func ConnectBy(tb testing.TB, open port.Opener, catalog judge.Catalog, claims ...string) *judge.Target {
	tb.Helper()
	target, err := judge.Connect(tb.Context(), open, catalog, nil, claims)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(target.Port.Close)
	return target
}

// quickSuites are the built-in ones without the few cases that are there only for
// their length, and take most of a run's time. Those past a 16-bit count are kept.
var quickSuites = sync.OnceValue(func() (catalog judge.Catalog) {
	for _, whole := range suites.Builtin() {
		if whole.Format.Untuned { // it has no such cases
			catalog = append(catalog, whole)
			continue
		}
		document, _ := spec.Find(whole.Format.Name)
		catalog = append(catalog, suites.New(whole.Format, document, func() ([]*vectors.Case, error) {
			cases, err := whole.Cases()
			tooLong := func(c *vectors.Case) bool { return whole.Format.Schema.Rows(c.Values) >= vectors.MaxRows/4 }
			return slices.DeleteFunc(slices.Clone(cases), tooLong), err
		}))
	}
	return catalog
})

// Judge returns the report on a port that runs in this process. It leaves out the
// longest cases; a test that needs them calls [Connect].
func Judge(tb testing.TB, a adapter.Adapter, options judge.Options, claims ...string) *judge.Report {
	tb.Helper()
	report, err := judge.Run(tb.Context(), ConnectBy(tb, adapter.InProcess(a, 0), quickSuites(), claims...), options)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

// AsJSON returns all that a report says, which leaves out how long each check took.
func AsJSON(tb testing.TB, report *judge.Report) string {
	tb.Helper()
	text, err := json.Marshal(report)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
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
