package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/report"
	"github.com/tickproof/tickproof/internal/testtools"
)

func TestReportHoldsCommandsThatRerunAndNoEnvironment(t *testing.T) {
	env := testtools.Need(t, "env")
	faulty := []string{"--", env, "TOKEN=hunter2", os.Args[0], servePort}
	for name, command := range map[string][]string{
		"run":  append([]string{"--case", "*/nan*", "--case", "*/scenarios", "--allow-skips"}, faulty...),
		"fuzz": append([]string{"--seed", "3", "--cases", "200", "--save", filepath.Join(t.TempDir(), "it's here")}, faulty...),
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			text := tickproof(t, append([]string{name, "--json", "-"}, command...)...).expect(t, 1).stdout
			r, err := report.ParseJSON([]byte(text))
			if err != nil || strings.Contains(text, "hunter2") || !r.EnvironmentLeftOut {
				t.Fatalf("%v: the report holds the environment, or does not say that it was left out", err)
			}
			for _, words := range [][]string{r.Rerun, r.Findings[0].Rerun} {
				tickproof(t, words[1:]...).expect(t, 1, "breaks "+r.Findings[0].Rule)
			}
		})
	}
	lossy := []string{"--encode-cmd", "env TOKEN=hunter2 true", "--decode-cmd", "env TOKEN=hunter2 cat"}
	o := tickproof(t, append([]string{"run", "--format", "any-ints", "--case", "*/roundtrip/scenarios", "--json", "-"}, lossy...)...)
	if o.expect(t, 1, `"--encode-cmd"`); strings.Contains(o.stdout, "hunter2") {
		t.Errorf("the report holds the commands' environment:\n%s", o.stdout)
	}
	entrant, err := parseEntrant("--format any-ints -- env TOKEN=hunter2 ./adapter", nil)
	if want := "--format any-ints -- ./adapter"; err != nil || entrant.Command != want {
		t.Errorf("a comparison has the command %q (%v), want %q", entrant.Command, err, want)
	}
}
