package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/plain/layout"
)

func TestStarterExportFollowsItsReadme(t *testing.T) {
	t.Chdir(t.TempDir())
	tickproof(t, "vectors", "export", ".", "--starter", "--format", "gorilla-xor").expect(t, 0, "Wrote 100 vectors")
	for path, want := range map[string]string{
		"README.md":           "tickproof run --outputs . --vectors .",
		"spec/gorilla-xor.md": "XOR-LEAD-CLAMP",
		"manifest.csv":        "params\nencode,gorilla-xor,raw/gorilla-xor/encode/",
	} {
		if text, err := os.ReadFile(path); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q: %v", path, want, err)
		}
	}
	workThrough(t, ".", manifestCall.byOurCodec)
	tickproof(t, "run", "--outputs", ".", "--vectors", ".").expect(t, 0, " 0 failed, 0 skipped")
}

func TestExportKeepsTheUsersReadme(t *testing.T) {
	readme := filepath.Join(t.TempDir(), "README.md")
	if err := os.WriteFile(readme, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	tickproof(t, "vectors", "export", filepath.Dir(readme), "--case", "*/examples", "--format", "gorilla-xor").
		expect(t, 0, "README.md was there already")
	if text, _ := os.ReadFile(readme); string(text) != "mine" {
		t.Errorf("the README is now %.40q", text)
	}
}

func TestTheExportOfAProfileHasItsLayoutsDocument(t *testing.T) {
	t.Chdir(t.TempDir())
	described, _ := layout.Lookup("gorilla-xor")
	text, err := json.Marshal(map[string]any{"layout": described})
	if err == nil {
		err = os.WriteFile("profile.json", text, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	tickproof(t, "vectors", "export", ".", "--starter", "--profile", "profile.json", "--format", "any-floats").expect(t, 0)
	if text, err := os.ReadFile("spec/any-floats.md"); err != nil || !strings.Contains(string(text), "XOR-LEAD-CLAMP") {
		t.Errorf("error %v, and the document:\n%s", err, text)
	}
}
