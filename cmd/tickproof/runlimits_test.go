package main

import (
	"errors"
	"os"
	"testing"
)

func TestHugeListReportOrVectorFileIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("huge.json", nil, 0o666), os.Truncate("huge.json", 8<<30)); err != nil {
		t.Skip("no sparse files: ", err)
	}
	tickproof(t, "report", "huge.json", "-o", "-").expect(t, 2, "huge.json: larger than 256 MiB")
	tickproof(t, "run", "--known-failures", "huge.json").expect(t, 2, "huge.json: larger than 64 MiB")
	tickproof(t, "run", "--vectors", "huge.json").expect(t, 2, "huge.json: larger than 1 GiB")
	tickproof(t, "run", "--vectors", ".").expect(t, 2, "huge.json", "larger than 1 GiB")
}
