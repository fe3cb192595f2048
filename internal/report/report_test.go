package report

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/spec"
)

// markup is a port's name and message: HTML, XML, Markdown, a terminal's escapes and a change of direction.
const markup = "</script></title><img id=\"planted\" src=x>]]>&amp;[link](x)|```\x1b[2J\x00\xff\u202e\u009b\U000e0001\n# heading"

func judged(a adapter.Adapter) *judge.Report {
	r, err := conformance.Judge(context.Background(), conformance.Port{Adapter: &a}, conformance.Options{})
	if err != nil {
		panic(err)
	}
	return r
}

// faultyReport has failures with two streams, and rejections, faults and skips whose messages are markup.
var faultyReport = sync.OnceValue(func() *judge.Report {
	c := testport.TSZ(testport.LeadOverflows)
	decode := c.Decode
	c.Decode = func(buf, stream []byte, p codec.Params) ([]byte, error) {
		switch len(stream) % 8 {
		case 1:
			return nil, errors.New(markup)
		case 2:
			return nil, errors.Join(errors.New(markup), adapter.ErrUnsupported)
		case 3:
			panic(markup)
		}
		return decode(buf, stream, p)
	}
	a := testport.Of("gorilla-tsz", c)
	a.StrictPanics = true
	r := judged(a)
	// The judge spells out control characters too, but a report may come from a file.
	r.Port.Name, r.Port.Version, r.Notes, r.Problems = markup, markup, []string{markup}, []string{markup}
	for i := range r.Cases {
		if c := &r.Cases[i]; c.Message != "" {
			c.Message += markup
		}
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Smallest.Message += markup
		f.Message, f.Rerun = f.Smallest.Message, []string{"tickproof", "run", "--case", f.Smallest.ID, "--", "./it's $(mine)", markup}
	}
	return r
})

var soundReport = sync.OnceValue(func() *judge.Report { return judged(testport.Of("gorilla-tsz", testport.TSZ(testport.None))) })

type writer func(io.Writer, *judge.Report, Style) error

func onePage(w io.Writer, r *judge.Report, _ Style) error { return HTML(w, []Named{{markup, r}}) }

func written(t *testing.T, write writer, r *judge.Report) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, r, Style{Examples: 2, Rerun: func(c *judge.Result) string { return "again " + c.ID }}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestControlCharactersNeverArriveRaw(t *testing.T) {
	for name, write := range map[string]writer{"text": Text, "markdown": Markdown, "junit": JUnit, "json": JSON, "html": onePage} {
		text := written(t, write, faultyReport())
		if !strings.Contains(text, "planted") {
			t.Errorf("%s: the port's words are missing", name)
		}
		if at := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }); at >= 0 {
			t.Errorf("%s: raw %q", name, text[max(0, at-40):min(len(text), at+10)])
		}
		if !utf8.ValidString(text) || strings.Contains(text, "\n# heading") {
			t.Errorf("%s: invalid UTF-8, or a line of the port's own", name)
		}
	}
}

func TestTextShowsEachFindingGravestFirst(t *testing.T) {
	r := faultyReport()
	text := written(t, Text, r)
	if len(r.Findings) < 2 || r.Findings[0].Gravity != judge.DataChanged {
		t.Fatalf("the faulty port has the findings %+v", r.Findings)
	}
	for _, f := range r.Findings {
		var found bool
		for _, want := range []string{f.Rule + " (" + string(f.Level), r.Sentence(f.Rule), "again " + f.Smallest.ID + "\n"} {
			if _, text, found = strings.Cut(text, want); !found {
				t.Fatalf("%s lacks %q, or is out of order", f.ID, want)
			}
		}
	}
	if want := "findings: data changed silently (1), "; !strings.Contains(text, want) {
		t.Errorf("the verdict line lacks %q:\n%s", want, text)
	}
}

func TestLevelThatIsNotRequiredGetsALineAFinding(t *testing.T) {
	a := testport.Of("gorilla-prometheus", testport.Prometheus(testport.TrustsWindow.And(testport.NeverReusesWindow)))
	text := written(t, Text, testport.Judge(t, a, judge.Options{Require: []spec.Level{spec.Lossless}}, "max-count=300"))
	want := regexp.MustCompile(`\n\nNot required: \S+XOR-WINDOW-RANGE, invalid stream accepted in .*\nNot required: \S+XOR-WINDOW-REUSE, .*\n\n`)
	if !want.MatchString(text) || strings.Contains(text, "again ") {
		t.Error(text)
	}
}

func TestJUnitHasTimesAndStaysWithinItsLimit(t *testing.T) {
	r := *soundReport()
	if !regexp.MustCompile(`<testsuite .* time="[0-9.]*[1-9]`).MatchString(written(t, JUnit, &r)) {
		t.Error("the suite took no time")
	}
	skip := judge.Result{ID: strings.Repeat("x", 1000), Format: "tkz", Level: spec.Lossless, Status: judge.Skip}
	r.Cases = slices.Repeat([]judge.Result{skip}, 31_000)
	if text := written(t, JUnit, &r); len(text) > 30e6 || !strings.Contains(text, "every case with the status skip") {
		t.Errorf("%d bytes", len(text))
	}
}

func TestMarkdownKeepsMarkupInCodeBlocks(t *testing.T) {
	live := regexp.MustCompile("<|(^|[^\\\\])[`\\[]")
	fence, blocks := "", 0
	for line := range strings.Lines(written(t, Markdown, faultyReport())) {
		switch line = strings.TrimSpace(line); {
		case fence == "" && strings.HasPrefix(line, "```"):
			fence, blocks = strings.TrimSuffix(line, "text"), blocks+1
		case fence != "" && line == fence:
			fence = ""
		case fence != "" && strings.Contains(line, fence), fence == "" && live.MatchString(line):
			t.Errorf("live markup in %q", line)
		}
	}
	if fence != "" || blocks == 0 {
		t.Errorf("%d code blocks, and %q is still open", blocks, fence)
	}
}

func TestJUnitFailsExactlyWhenTheRunDoes(t *testing.T) {
	lenient := *faultyReport()
	lenient.Required, lenient.Problems, lenient.Passed = []spec.Level{}, nil, true
	problem := *soundReport()
	problem.Problems, problem.Passed = []string{markup}, false

	for name, r := range map[string]*judge.Report{"faulty": faultyReport(), "sound": soundReport(), "not required": &lenient, "problem": &problem} {
		var run struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Errors   int `xml:"errors,attr"`
			Cases    []struct {
				Failure *struct{} `xml:"failure"`
				Error   *struct{} `xml:"error"`
			} `xml:"testsuite>testcase"`
		}
		if err := xml.Unmarshal([]byte(written(t, JUnit, r)), &run); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		bad := 0
		for _, c := range run.Cases {
			if c.Failure != nil || c.Error != nil {
				bad++
			}
		}
		if run.Tests != len(run.Cases) || run.Tests < r.Totals.Passed+r.Totals.Skipped+len(r.Findings) || bad != run.Failures+run.Errors || r.Passed != (bad == 0) {
			t.Errorf("%s: %d cases with %d failures, declared as %d with %d and %d errors", name, len(run.Cases), bad, run.Tests, run.Failures, run.Errors)
		}
		if name == "faulty" && bad != len(r.Findings)+len(r.Problems) {
			t.Errorf("%d errors and %d failures, for %d findings", run.Errors, run.Failures, len(r.Findings))
		}
	}
}

func TestJSONReadsBack(t *testing.T) {
	r := faultyReport()
	parsed, err := ParseJSON([]byte(written(t, JSON, r)))
	if err != nil {
		t.Fatal(err)
	}
	if want := strings.ToValidUTF8(markup, "\ufffd"); parsed.Port.Name != want {
		t.Errorf("the name is %q, want %q", parsed.Port.Name, want)
	}
	if !slices.EqualFunc(parsed.Cases, r.Cases, func(got, want judge.Result) bool {
		want.Message = strings.ToValidUTF8(want.Message, "\ufffd")
		return got.ID == want.ID && got.Status == want.Status && slices.Equal(got.Rules, want.Rules) && slices.Equal(got.Describe(), want.Describe())
	}) {
		t.Error("the cases differ after a round trip")
	}
}

func TestParseJSONRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"<html>":       "not a report",
		`{"schema":1}`: "no schema, formats or cases",
		`{"schema":99,"formats":[{}],"cases":[{}]}`: "schema 99",
		`{"schema":1,"formats":[{}],"cases":[{}]}`:  "damaged",
	} {
		if _, err := ParseJSON([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
