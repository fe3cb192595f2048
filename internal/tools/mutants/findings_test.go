package main

import (
	"strings"
	"testing"
)

func TestFindingsAreCountedByLevel(t *testing.T) {
	s := findingsScore{}
	s.add([]string{"tkz/lossless/A", "tkz/hardened/A"})
	s.add([]string{"tkz/lossless/A", "tkz/lossless/B", "tkz/hardened/A"})
	s.add(nil) // a mutant outside the sample
	var out strings.Builder
	s.print(&out)
	if want := "1 of 2 killed mutants (50.0%) give one finding a level; 1 give two"; !strings.Contains(out.String(), want) {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
