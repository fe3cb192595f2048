package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/profile"
)

// manualProfile writes the profile that docs/layouts.md shows to a file, after some replacements.
func manualProfile(t *testing.T, replacements ...string) string {
	t.Helper()
	manual, err := os.ReadFile("../../docs/layouts.md")
	_, text, _ := strings.Cut(string(manual), "```json\n")
	text, _, _ = strings.Cut(text, "```")
	path := filepath.Join(t.TempDir(), "profile.json")
	if err == nil {
		err = os.WriteFile(path, []byte(strings.NewReplacer(replacements...).Replace(text)), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestManualShowsTheLayoutThatItNames(t *testing.T) {
	p, err := profile.Read(manualProfile(t, "1111 ", "1111", "00000000 ", "00000000"))
	if want, _ := layout.Lookup("gorilla-tsz-rs"); err != nil || !reflect.DeepEqual(*p.Layout, want) {
		text, _ := json.Marshal(want)
		t.Errorf("the profile is not %s (error: %v)", text, err)
	}
}

func TestCommandsTakeALayout(t *testing.T) {
	path, dir := manualProfile(t, "high-bit-first", "low-bit-first"), t.TempDir()
	with := func(args ...string) []string { return append(args, "--profile", path) }
	tickproof(t, with("spec")...).expect(t, 0, "# any-points", "checked against no codec", "HEAD-ABOVE-MAX")
	tickproof(t, with("vectors", "export", dir, "--case", "*/examples/*")...).expect(t, 0, "1 vector")
	stream := filepath.Join(dir, "raw/any-points/decode/examples/figure-2.in")
	tickproof(t, with("check", stream)...).expect(t, 0, "3 rows", "start=1427162400")
	tickproof(t, with("explain", stream)...).expect(t, 0, "first delta     011111000000000")
	tickproof(t, with("gen", "--scenario", "futures-0.25", "--n", "20", "-o", t.TempDir())...).expect(t, 0, "any-points")
	tickproof(t, with("bench", "--n", "200", "--repeat", "0")...).expect(t, 0, "any-points")
}

func TestLayoutHasToFitTheProfilesFormat(t *testing.T) {
	tickproof(t, "spec", "--profile", manualProfile(t, "any-points", "any-floats")).
		expect(t, 2, "the layout holds points, and any-floats holds floats")
	tickproof(t, "spec", "--profile", manualProfile(t, "any-points", "../x")).expect(t, 2, "letters, digits and hyphens")
	tickproof(t, "spec", "--profile", manualProfile(t, "any-points", "in-house")).expect(t, 0, "# in-house")
}

func TestNamedLayoutsHaveDocuments(t *testing.T) {
	tickproof(t, "spec").expect(t, 0, "gorilla-keisku")
	tickproof(t, "spec", "gorilla-redis").expect(t, 0, "RedisTimeSeries b04f067")
	tickproof(t, "spec", "dod-bucket-of-5").expect(t, 0, "the bucket of 5 bits", "Stated in: gorilla-redis")
}
