package report

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/fuzz"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/spec"
)

func pageOf(t *testing.T, reports ...Named) string {
	t.Helper()
	var page strings.Builder
	if err := HTML(&page, reports); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// oldReport was written by 0.1.0, about a port that accepts two invalid streams.
func oldReport(t *testing.T) *judge.Report {
	text, err := os.ReadFile("testdata/report-0.1.0.json")
	if err != nil {
		t.Fatal(err)
	}
	r, err := ParseJSON(text)
	if err != nil {
		t.Fatal(err)
	}
	r.AddRules(suites.Builtin())
	return r
}

// stickyPort keeps its error: after one rejection it rejects every request.
type stickyPort struct {
	port.Port
	last port.Outcome
}

func (p *stickyPort) Restart() { p.last = port.Outcome{} }

func (p *stickyPort) Call(ctx context.Context, request port.Request) (_ port.Outcome, err error) {
	if p.last.Status != port.Reject {
		p.last, err = p.Port.Call(ctx, request)
	}
	return p.last, err
}

// fuzzReport has findings that need earlier requests.
func fuzzReport(t *testing.T) *judge.Report {
	open := func(ctx context.Context) (port.Port, error) {
		p, err := adapter.InProcess(testport.Of("gorilla-xor", testport.Wrap("gorilla-xor", testport.None)), 0)(ctx)
		return &stickyPort{Port: p}, err
	}
	options := fuzz.Options{Seed: 1, Cases: 30, Require: []spec.Level{spec.Lossless, spec.Hardened}, Folder: t.TempDir()}
	r, err := fuzz.Run(t.Context(), testport.Connect(t, open), options)
	if err != nil {
		t.Fatal(err)
	}
	r.Port.Name, r.Rerun = "sticky", []string{"tickproof", "fuzz", "--seed", "1", "--", "./sticky"}
	for i := range r.Findings {
		r.Findings[i].Rerun = []string{"tickproof", "run", "--vectors", "my finding.json", "--", "./sticky"}
	}
	return r
}

func twentyPorts() (reports []Named) {
	for i := range 20 {
		r := *faultyReport()
		r.Port.Name, r.Port.Version = fmt.Sprint("gorilla-port-", i), "v1.2.3-rc.1"
		reports = append(reports, Named{fmt.Sprint(i, ".json"), &r})
	}
	return reports
}

func TestPageStaysSmall(t *testing.T) {
	failures := 20 * faultyReport().Totals.Failed
	size := len(pageOf(t, twentyPorts()...))
	if t.Logf("%d bytes for %d failures", size, failures); failures < 10_000 || size > 600_000 {
		t.Fail()
	}
}

func TestPageShowsALayoutOfItsOwn(t *testing.T) {
	page := written(t, onePage, judged(testport.Of("gorilla-tsz", testport.TSZ(testport.LengthLessOne))))
	for _, want := range []string{"Its layout is not that of gorilla-tsz", "The format that fits is any-points"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page does not say %q", want)
		}
	}
}

func TestPageLeavesOutFormatsThatDidNotRun(t *testing.T) {
	r := *soundReport()
	idle := judge.FormatVerdict{Format: "never-ran", Levels: new(judge.Tally).Verdicts(judge.Doubt{})}
	r.Formats = append(slices.Clone(r.Formats), idle)
	if page := pageOf(t, Named{"", &r}); strings.Contains(page, "never-ran") || !strings.Contains(page, "<dt>gorilla-tsz") {
		t.Error("the page does not show just the format that ran")
	}
}

func TestPageClearsARuleOnlyWhereItsCasesPassed(t *testing.T) {
	result := func(id string, status judge.Status, rules ...string) judge.Result {
		return judge.Result{ID: id, Format: "f", Status: status, Rules: rules}
	}
	passed := result("a", judge.Pass, "RULE")
	ports := map[string][]judge.Result{
		"sound":      {passed, result("b", judge.Pass, "RULE")},
		"crashes":    {passed, result("b", judge.Fail, "PORT-NO-CRASH", "RULE")},
		"known":      {passed, result("b", judge.KnownFailure, "RULE")},
		"other rule": {passed, result("b", judge.Fail, "PORT-NO-CRASH", "OTHER")},
		"narrowed":   {passed},
		"skips":      {result("a", judge.Skip, "RULE")},
		"fuzzed":     {result("z", judge.Fail, "RULE")},
		"fuzzed too": {},
	}
	var shown []*pagePort
	for title, cases := range ports {
		r := &judge.Report{Cases: cases}
		if strings.HasPrefix(title, "fuzzed") {
			r.Fuzz = new(judge.FuzzRun)
		}
		shown = append(shown, &pagePort{Named: Named{Report: r}, Title: title, Levels: []pageLevels{{Format: "f"}}})
	}
	rules := rulesByFormat(shown)[0].Rules
	got := map[string]standing{}
	for _, s := range rules[slices.IndexFunc(rules, func(r pageRule) bool { return r.ID == "RULE" })].Standings {
		for _, link := range s.Ports {
			got[link.Title] = s.standing
		}
	}
	want := map[string]standing{
		"sound": keeps, "crashes": breaks, "known": breaks, "other rule": failsItsCases, "narrowed": keepsInPart,
		"skips": notJudged, "fuzzed": breaks,
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPageOfAFuzzerDoesNotSayNotJudged(t *testing.T) {
	page := pageOf(t, Named{"fuzz", fuzzReport(t)})
	if !strings.Contains(page, "Broken by") || strings.Contains(page, "Not judged") {
		t.Error("its rule is not shown as broken, or another as not judged")
	}
}

func TestPageNamesLostDataThatIsAKnownFailure(t *testing.T) {
	r := *faultyReport()
	r.Cases, r.Findings = slices.Clone(r.Cases), slices.Clone(r.Findings)
	for i, c := range r.Cases {
		if c.Finding == r.Findings[0].ID || c.SameAs != "" {
			r.Cases[i].Status = judge.KnownFailure
		}
	}
	r.CompleteFindings()
	page := pageOf(t, Named{"", &r})
	for _, want := range []string{"Its gravest finding: data changed silently", "tag data-changed excused", `"tag breakdown">Fails`} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}
