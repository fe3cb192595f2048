package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestASegmentThatAnOldPrometheusWroteIsValid(t *testing.T) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/prometheus/prometheus").Output()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(strings.TrimSpace(string(module)), "tsdb/testdata/index_format_v1/chunks/000001")
	out, err := exec.Command("go", "-C", "../../..", "run", "./cmd/tickproof", "check", path).CombinedOutput()
	for _, want := range []string{"checksums right: 102", "valid        yes", "canonical    yes: with the last zero byte"} {
		if err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("error %v, or %q is not in:\n%s", err, want, out)
		}
	}
}
