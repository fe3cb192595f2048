package report

import (
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

const greenVerdict = `class="pass"><b>PASS`

func TestEveryReportSaysThatItWasNarrowed(t *testing.T) {
	writers := map[string]writer{"text": Text, "markdown": Markdown, "junit": JUnit, "json": JSON, "html": onePage}
	xor, _ := codec.Lookup("gorilla-xor")
	corpus, _ := vectors.Load(xor.Name)
	one := testport.Of(xor.Name, adapter.Builtin().Codecs[xor.Name])
	for by, test := range map[string]struct {
		port    adapter.Adapter
		options judge.Options
		detail  string
	}{
		"case":    {one, judge.Options{Patterns: []string{"gorilla-xor/reject"}}, "only gorilla-xor/reject ran"},
		"format":  {adapter.Builtin(), judge.Options{Formats: []*codec.Format{xor}}, "did not run"},
		"vectors": {one, judge.Options{Vectors: corpus[:20]}, "stand in for the corpus"},
		"require": {one, judge.Options{Require: []spec.Level{spec.Lossless}}, "leaves out canonical,hardened"},
		"claims":  {one, judge.Options{Claims: []string{"max-count=9"}}, "held only to max-count"},
	} {
		r, err := judge.Run(t.Context(), adapter.InProcess(test.port, 0), test.options)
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
	for name, write := range writers {
		text := written(t, write, soundReport())
		if strings.Contains(strings.ToLower(text), "narrowed by") || name == "html" && !strings.Contains(text, greenVerdict) {
			t.Errorf("the %s report of a full run is not a plain pass", name)
		}
	}
}

func TestPageNeverClearsARuleThatDidNotRun(t *testing.T) {
	// The faulty port breaks rules that this one case is not after.
	oneCase := *soundReport()
	oneCase.Cases = oneCase.Cases[:1]
	for r, cleared := range map[*judge.Report]bool{soundReport(): true, &oneCase: false} {
		var page strings.Builder
		if err := HTML(&page, []Named{{"faulty", faultyReport()}, {"other", r}}); err != nil {
			t.Fatal(err)
		}
		if got := strings.Contains(page.String(), ">no failure</td></tr>"); got != cleared {
			t.Errorf(`with %d cases, "no failure" is shown: %v`, len(r.Cases), got)
		}
	}
}
