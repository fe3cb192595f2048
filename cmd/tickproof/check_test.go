package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCheckAndExplain(t *testing.T) {
	const (
		ticks = "time_msc,bid,ask\n1767000000000,1.1,1.2\n1767000000500,1.1,1.3\n"
		xor   = "\x03\x40\x28\x00\x00\x00\x00\x00\x00\x6b\x06"
	)
	dir := t.TempDir()
	archive, csv := filepath.Join(dir, "a.tkz"), filepath.Join(dir, "a.csv")
	if err := os.WriteFile(csv, []byte(ticks), 0o600); err != nil {
		t.Fatal(err)
	}
	tickproof(t, "encode", csv, "-o", archive).expect(t, 0)
	tickproof(t, "check", archive, "--input", csv).expect(t, 0, "2 rows", "holds input  yes")
	tickproofWithInput(t, ticks+"1767000000600,1.1,1.3\n", "check", archive, "--input", "-").expect(t, 1, "ends after 2 rows")
	tickproofWithInput(t, "time_msc,bid,ask\n1767000000000,x,1\n", "check", archive, "--input", "-").expect(t, 2, "line 2")
	tickproof(t, "explain", archive).expect(t, 0, "tick count", "valid yes")

	for _, c := range []struct {
		stream string
		args   []string
		status int
		text   string
	}{
		{xor, []string{"check", "--format=gorilla-xor"}, 0, "canonical    yes"},
		{xor + "\x00", []string{"check", "--format=gorilla-xor"}, 1, "STREAM-END: "},
		{xor + "\x00", []string{"check", "--format=gorilla-xor", "--allow-noncanonical"}, 0, "may reject"},
		{xor[:10], []string{"check", "--format=gorilla-xor", "--allow-noncanonical"}, 1, "STREAM-CUT: "},
		{xor[:10], []string{"explain", "--format=gorilla-xor"}, 1, "cut short"},
		{xor, []string{"check", "--format=gorilla-xor", "--limit=2"}, 2, "raise --limit"},
		{xor, []string{"explain", "--format=gorilla-xor", "--limit=2"}, 2, "raise --limit"},
		{xor, []string{"check"}, 2, "give --format"},
		{xor, []string{"check", "--format=gorilla"}, 2, "give --count"},
		{xor, []string{"check", "--format=gorilla-xor", "--count=3"}, 2, "takes no --count"},
		{xor, []string{"check", "--format=any-floats"}, 2, "bytes are unknown"},
		{xor, []string{"check", "--format=gorilla-xor", "--columns=bid"}, 2, "go with --input"},
		{xor, []string{"check", "--format=gorilla-xor", "--input=-"}, 2, "cannot both"},
		{"", []string{"check", "--format=tkz"}, 1, "TKZ-CUT"},
		{"", []string{"check", "--format=tickpack-csv"}, 1, "CSV-CUT"},
	} {
		tickproofWithInput(t, c.stream, append(c.args, "-")...).expect(t, c.status, c.text)
	}
}
