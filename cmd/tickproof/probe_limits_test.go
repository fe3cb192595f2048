package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestProbeKeepsAProfileThatItWasNotGiven(t *testing.T) {
	path := filepath.Join(t.TempDir(), "port.json")
	if err := os.WriteFile(path, []byte(`{"claims": {"max-count": "50,unchecked"}}`), 0o666); err != nil {
		t.Fatal(err)
	}
	onFaultyPort(t, "probe", "-o", path).expect(t, exitCannotRun, "--force")
	onFaultyPort(t, "probe", "-o", path, "--profile", path).expect(t, exitHeld, "NaNs come back wrong", "run --profile")
	onFaultyPort(t, "run", "--profile", path, "--case", "*/lengths/*").expect(t, exitHeld, "Claims: max-count=50,unchecked")
	tickproof(t, "probe").expect(t, exitCannotRun, "name the port")
}
