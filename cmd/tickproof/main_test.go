package main

import (
	"errors"
	"strings"
	"testing"
)

type outcome struct {
	status         int
	stdout, stderr string
}

// tickproof runs the command line in this process.
func tickproof(t *testing.T, args ...string) outcome {
	t.Helper()
	return tickproofWithInput(t, "", args...)
}

func tickproofWithInput(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	status := execute(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// expect checks the status, and that the output holds each text.
func (o outcome) expect(t *testing.T, status int, texts ...string) outcome {
	t.Helper()
	if o.status != status {
		t.Fatalf("status %d, want %d\n%s%s", o.status, status, o.stdout, o.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(o.stdout+o.stderr, text) {
			t.Errorf("output lacks %q:\n%s%s", text, o.stdout, o.stderr)
		}
	}
	return o
}

func TestUnknownFlagCannotRun(t *testing.T) {
	tickproof(t, "--no-such-flag").expect(t, 2, "unknown flag")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestLostOutputIsNoSuccess(t *testing.T) {
	var stderr strings.Builder
	if status := execute(t.Context(), []string{"--help"}, nil, fullDisk{}, &stderr); status != 2 {
		t.Errorf("status %d: %s", status, stderr.String())
	}
}
