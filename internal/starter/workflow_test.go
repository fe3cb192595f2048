package starter

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// stepScript returns the shell script of one step of the workflow in dir.
func stepScript(t *testing.T, dir, name string) string {
	step := regexp.MustCompile(`(?s)- name: ` + name + `\n.*?run: \|\n(.*?)\n      - `)
	match := step.FindStringSubmatch(read(t, dir, ".github/workflows/tickproof.yml"))
	if match == nil {
		t.Fatalf("the workflow has no step %q", name)
	}
	return match[1]
}

// checkWorkflow runs the job's own scripts on a filled-in adapter, as GitHub does.
func checkWorkflow(t *testing.T, tickproof, dir string) {
	temp := filepath.Dir(tickproof)
	t.Setenv("RUNNER_TEMP", temp)
	t.Setenv("GITHUB_STEP_SUMMARY", filepath.Join(temp, "summary.md"))
	t.Setenv("FUZZ_CASES", "200")
	step := func(status int, planted, name string) string {
		t.Setenv("PLANTED", planted)
		return run(t, dir, status, "bash", "-eo", "pipefail", "-c", stepScript(t, dir, name))
	}
	write(t, filepath.Join(dir, "profile.json"), `{"format": "any-floats", "claims": {"max-count": "77"}}`)
	with := func(planted string, status int, command string) {
		t.Setenv("PLANTED", planted)
		run(t, dir, status, append([]string{tickproof}, strings.Fields(command+" --profile profile.json -- ./adapter")...)...)
	}

	with("zero", 1, "run --write-known-failures known-failures.txt")
	contains(t, step(0, "zero", "Judge the codec"), "max-count=77")
	if err := os.Remove(filepath.Join(dir, "known-failures.txt")); err != nil {
		t.Fatal(err)
	}

	with("none", 0, "gen --record recorded")
	step(0, "none", "Judge the codec")
	contains(t, read(t, temp, "tickproof-report", "recorded.json"), `"vectors"`)
	contains(t, step(1, "zero", "Judge the codec"), "ANY-NEGATIVE-ZERO")
	step(0, "zero", "Write the page of failures")
	contains(t, read(t, temp, "tickproof-report", "report.html"), "ANY-NEGATIVE-ZERO")
}
