package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/safetext"
)

// junitLimit is the size of the largest report that GitLab takes, less a margin.
const junitLimit = 28_000_000

// seconds is a duration as JUnit writes it.
type seconds time.Duration

func (s seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.6f", time.Duration(s).Seconds()), nil
}

type junitCounts struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     seconds `xml:"time,attr"`
}

type junitRun struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Time    seconds    `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func (c *junitCounts) add(test junitCase) {
	c.Tests++
	c.Time += test.Time
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}

// JUnit writes a test case for each finding, and one for each case that passed or was skipped.
// It holds a failure or an error exactly when the run fails: known findings, and those of levels that
// are not required, show as skipped, and so does each way in which the run was narrowed.
func JUnit(w io.Writer, r *judge.Report, style Style) error {
	text, err := xml.MarshalIndent(junitRunOf(r, style, false), "", " ")
	if err == nil && len(text) > junitLimit {
		text, err = xml.MarshalIndent(junitRunOf(r, style, true), "", " ")
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

func junitRunOf(r *judge.Report, style Style, byLevel bool) junitRun {
	run := junitRun{Name: safetext.Line(portTitle(r))}
	suites := map[string]*junitSuite{}
	add := func(suite string, test junitCase) {
		if suites[suite] == nil {
			suites[suite] = &junitSuite{Name: suite}
			run.Suites = append(run.Suites, suites[suite])
		}
		suites[suite].Cases = append(suites[suite].Cases, test)
		suites[suite].add(test)
		run.add(test)
	}
	decides := r.Deciding()
	for i := range r.Findings {
		f := &r.Findings[i]
		add(f.Format, junitFinding(r, f, decides[f.ID], style))
	}
	for _, test := range junitCases(r, byLevel) {
		add(test.Class[:strings.LastIndexByte(test.Class, '.')], test)
	}
	problems := append(levelReasons(r, func(v judge.LevelVerdict) bool { return r.Requires(v.Level) && !v.State.Passes() }), r.Problems...)
	if !r.Passed && len(problems)+run.Failures+run.Errors == 0 {
		problems = []string{verdictLine(r)}
	}
	for i, problem := range problems {
		add("verdict", junitCase{Name: fmt.Sprint("problem ", i+1), Class: "verdict", Failure: &junitNote{Message: safetext.Line(problem)}})
	}
	for i, narrowing := range r.Narrowed {
		name := fmt.Sprintf("narrowing %d: %s", i+1, safetext.Line(narrowing.By))
		add("verdict", junitCase{Name: name, Class: "verdict", Skipped: &junitNote{Message: safetext.Line(narrowing.String())}})
	}
	return run
}

// junitCases returns the cases that belong to no finding. With byLevel, one test
// stands for all that passed at a level, and one for all that were skipped.
func junitCases(r *judge.Report, byLevel bool) (tests []junitCase) {
	index := map[string]int{}
	for _, c := range r.Cases {
		if c.Failed() {
			continue
		}
		test := junitCase{Name: c.ID, Class: c.Format + "." + string(c.Level), Time: seconds(c.Elapsed)}
		if c.Status == judge.Skip {
			test.Skipped = &junitNote{Message: safetext.Line(safetext.Clip(c.Message, 200))}
		}
		if byLevel {
			test.Name = fmt.Sprintf("%s/%s: every case with the status %s", c.Format, c.Level, c.Status)
			if at, seen := index[test.Name]; seen {
				tests[at].Time += test.Time
				continue
			}
			index[test.Name] = len(tests)
		}
		tests = append(tests, test)
	}
	return tests
}

func junitFinding(r *judge.Report, f *judge.Finding, decides bool, style Style) junitCase {
	test := junitCase{Name: f.ID, Class: f.Format + "." + string(f.Level)}
	for _, c := range r.CasesOf(f) {
		test.Time += seconds(c.Elapsed)
	}
	if !decides {
		test.Skipped = &junitNote{Message: safetext.Line(briefLine(r, f))}
		return test
	}
	var text strings.Builder
	style.Examples = 1
	printLines(&text, "", append([]string{findingTitle(r, f)}, findingLines(r, f, style)...))
	note := &junitNote{Message: safetext.Line(cmp.Or(f.Message, f.Rule)), Type: f.Rule, Text: text.String()}
	if f.Gravity == judge.Breakdown {
		test.Error = note
	} else {
		test.Failure = note
	}
	return test
}
