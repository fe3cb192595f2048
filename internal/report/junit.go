package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/safetext"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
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
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}

// JUnit writes a test case for each case. It holds a failure or an error exactly
// when the run fails: known failures, and those of levels that are not required,
// show as skipped, and so does each way in which the run was narrowed.
func JUnit(w io.Writer, r *judge.Report, style Style) error {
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
	for i := range r.Cases {
		add(r.Cases[i].Format, junitCaseOf(r, &r.Cases[i], style))
	}
	problems := levelReasons(r, func(v judge.LevelVerdict) bool { return r.Requires(v.Level) })
	for i, problem := range append(problems, r.Problems...) {
		add("verdict", junitCase{Name: fmt.Sprint("problem ", i+1), Class: "verdict", Failure: &junitNote{Message: safetext.Line(problem)}})
	}
	for i, narrowing := range r.Narrowed {
		name := fmt.Sprintf("narrowing %d: %s", i+1, safetext.Line(narrowing.By))
		add("verdict", junitCase{Name: name, Class: "verdict", Skipped: &junitNote{Message: safetext.Line(narrowing.String())}})
	}

	fmt.Fprint(w, xml.Header)
	encoder := xml.NewEncoder(w)
	encoder.Indent("", " ")
	if err := encoder.Encode(run); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}

func junitCaseOf(r *judge.Report, c *judge.Result, style Style) junitCase {
	test := junitCase{Name: c.ID, Class: c.Format + "." + string(c.Level)}
	note := &junitNote{Message: safetext.Line(c.Message)}
	switch {
	case c.Status == judge.Pass:
	case c.Status == judge.Skip:
		test.Skipped = note
	case c.Status == judge.KnownFailure:
		note.Message, test.Skipped = "known failure: "+note.Message, note
	case !r.Requires(c.Level):
		note.Message, test.Skipped = "fails a level that is not required: "+note.Message, note
	default:
		var text strings.Builder
		style.Examples = 1
		printLines(&text, "", groupLines(r, judge.Group{Rules: c.Rules, Failures: []*judge.Result{c}}, style))
		if note.Type, note.Text = strings.Join(c.Rules, " "), text.String(); c.Cause.Faulted() {
			test.Error = note
		} else {
			test.Failure = note
		}
	}
	return test
}
