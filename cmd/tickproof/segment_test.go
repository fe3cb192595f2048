package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestASegmentFileIsNotCalledCorrupt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "000001")
	if err := os.WriteFile(path, []byte("\x85\xbd\x40\xdd\x01\x00\x00\x00"), 0o666); err != nil {
		t.Fatal(err)
	}
	tickproof(t, "check", "--format", "gorilla-prometheus", path).expect(t, 0, "a segment of gorilla-prometheus chunks")
	tickproof(t, "decode", "--format", "gorilla-prometheus", path, "-o", "-").expect(t, 2, "is a Prometheus segment file")
}
