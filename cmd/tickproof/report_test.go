package main

import (
	"os"
	"testing"
)

func TestReportPage(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, format := range map[string]string{"a.json": "gorilla-xor", "b.json": "tickpack-time"} {
		tickproof(t, "run", "--format", format, "--case", "*/scenarios", "--json", name).expect(t, 0)
	}
	tickproof(t, "report", "a.json", "b.json", "-o", "-").expect(t, 0, "<!DOCTYPE html>", "a.json", "b.json", "tickpack-time", "Passes (narrowed)")
	tickproof(t, "report", "a.json").expect(t, 2, "-o FILE")
	tickproof(t, "report", "a.json", "-o", "page.html").expect(t, 0, "wrote page.html")
	tickproof(t, "report", "b.json", "-o", "page.html").expect(t, 2, "--force")
	tickproof(t, "report", "b.json", "-o", "page.html", "--force").expect(t, 0)
	tickproof(t, "report", "a.json", "b.json", "-o", "./b.json", "--force").expect(t, 2, "which it is made from")
	tickproof(t, "report", "a.json", "page.html", "-o", "other.html").expect(t, 2, "page.html: not a report")
	if _, err := os.Stat("other.html"); err == nil {
		t.Error("a refused command left a page")
	}
}
