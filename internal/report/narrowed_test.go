package report

import (
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

const greenVerdict = `class="tag pass">Passes`

func TestEveryReportSaysThatItWasNarrowed(t *testing.T) {
	writers := map[string]writer{"text": Text, "markdown": Markdown, "junit": JUnit, "json": JSON, "html": onePage}
	xor, _ := codec.Lookup("gorilla-xor")
	corpus, _ := vectors.Load(vectors.Corpus(), xor)
	dir := t.TempDir()
	if err := vectors.WriteDir(dir, corpus[:20], suites.Builtin()); err != nil {
		t.Fatal(err)
	}
	one := conformance.Port{Adapter: new(adapter.Of(xor))}
	for by, test := range map[string]struct {
		port    conformance.Port
		options conformance.Options
		detail  string
	}{
		"case":    {one, conformance.Options{Cases: []string{"gorilla-xor/reject"}}, "only gorilla-xor/reject ran"},
		"format":  {conformance.Port{Adapter: new(adapter.Builtin()), Formats: []string{xor.Name}}, conformance.Options{}, "did not run"},
		"vectors": {one, conformance.Options{Vectors: dir}, "stand in for the corpus"},
		"require": {one, conformance.Options{Require: []spec.Level{spec.Lossless}}, "leaves out canonical,hardened"},
		"claims":  {conformance.Port{Adapter: one.Adapter, Claims: []string{"max-count=9"}}, conformance.Options{}, "held only to max-count"},
	} {
		r, err := conformance.Judge(t.Context(), test.port, test.options)
		if err != nil {
			t.Fatal(err)
		}
		if line := verdictLine(r); !r.Passed || !strings.HasSuffix(line, "NARROWED by "+by) {
			t.Errorf("%s: %s", by, line)
		}
		for name, write := range writers {
			if text := written(t, write, r); !strings.Contains(text, test.detail) || strings.Contains(text, greenVerdict) {
				t.Errorf("%s: the %s report does not say %q, or is green", by, name, test.detail)
			}
		}
	}
	one.Claims = []string{"any-points.max-count=9"}
	if r, err := conformance.Judge(t.Context(), one, conformance.Options{}); err != nil || len(r.Narrowed) > 0 {
		t.Errorf("a claim for a format that did not run narrowed the run: %v", err)
	}
	for name, write := range writers {
		text := written(t, write, soundReport())
		if strings.Contains(strings.ToLower(text), "narrowed by") || name == "html" && !strings.Contains(text, greenVerdict) {
			t.Errorf("the %s report of a full run is not a plain pass", name)
		}
	}
}
