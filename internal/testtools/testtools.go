// Package testtools finds the programs other than Go that some tests need.
package testtools

import (
	"os"
	"os/exec"
	"testing"
)

// Need returns the path of a program. Without it the test is skipped, or
// fails if TICKPROOF_REQUIRE_TOOLS is set, as it is in CI.
func Need(t testing.TB, program string) string {
	t.Helper()
	if testing.Short() {
		t.Skipf("starts %s", program)
	}
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("TICKPROOF_REQUIRE_TOOLS") != "" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip(err)
	}
	return path
}
