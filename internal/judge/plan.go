package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// plan chooses the cases and their checks, and puts the tasks in order.
func plan(target *Target, options Options) (*run, error) {
	r := &run{Target: target, Options: options, report: NewReport(target, options.Require)}
	if !target.Named {
		r.noteOtherVectors()
	}
	if options.Vectors == nil {
		loadSideBySide(target.Suites, options.Jobs)
	}
	matched := make([]bool, len(options.Patterns))
	for _, suite := range target.Suites {
		if err := r.planSuite(suite, matched); err != nil {
			return nil, err
		}
		if options.Vectors == nil {
			r.report.Corpus = cmp.Or(r.report.Corpus, suite.Corpus)
		}
	}
	if i := slices.Index(matched, false); i >= 0 {
		return nil, fmt.Errorf("no case of %s matches %q; `tickproof vectors list` shows the ids", r.Suites, r.Patterns[i])
	}
	if len(r.subjects) == 0 {
		return nil, fmt.Errorf("there are no vectors for %s", r.Suites)
	}
	r.tasks = append(r.tasks, r.lateTasks...)
	r.noteSelection()
	return r, nil
}

// loadSideBySide has some suites at a time make their cases, which takes seconds for all formats.
func loadSideBySide(suites Catalog, jobs int) {
	var loading sync.WaitGroup
	slots := make(chan struct{}, max(jobs, 1))
	for _, suite := range suites {
		slots <- struct{}{}
		loading.Go(func() {
			_, _ = suite.Cases() // the suite keeps the error for planSuite
			<-slots
		})
	}
	loading.Wait()
}

// noteOtherVectors reports given vectors of formats that the port does not offer.
// Recorded ones stand for users' files, so dropping their format fails the run.
func (r *run) noteOtherVectors() {
	for _, suite := range r.Catalog {
		format := suite.Format
		chosen := func(c *vectors.Case) bool { return c.Format == format.Name && c.Matches(r.Patterns) }
		switch {
		case r.offers(suite) || !slices.ContainsFunc(r.Vectors, chosen):
		case slices.ContainsFunc(r.Vectors, func(c *vectors.Case) bool { return c.Recorded && chosen(c) }):
			const problem = "the port does not offer %s, of which there are recorded streams; %s leaves a format out"
			r.report.Problems = append(r.report.Problems, fmt.Sprintf(problem, format.Name, optFormat))
		default:
			r.report.Notes = append(r.report.Notes, fmt.Sprintf("The vectors of %s were not judged, as the port does not offer it.", format.Name))
		}
	}
}

func (r *run) planSuite(suite *Suite, matched []bool) error {
	cases, err := suite.CasesAmong(r.Vectors)
	if err != nil {
		return err
	}
	if len(cases) == 0 {
		if r.Named {
			return fmt.Errorf("there are no vectors for %s", suite.Format.Name)
		}
		return nil
	}
	subject := r.Subject(suite)
	if r.Vectors == nil {
		cases = slices.Concat(cases, subject.casesOfClaims())
	}
	before := len(r.tasks) + len(r.lateTasks)
	for _, c := range cases {
		early, late := task{subject: subject, c: c}, task{subject: subject, c: c, late: true}
		checks, err := subject.Checks(c)
		if err != nil {
			return err
		}
		for _, check := range checks {
			switch {
			case !r.selects(c.CheckID(check.Name), matched):
				r.unselected = append(r.unselected, subject.passingResult(c, check))
			case check.levelFor(c) == spec.Hardened && r.Vectors == nil:
				late.checks = append(late.checks, check)
			default:
				early.checks = append(early.checks, check)
			}
		}
		if len(early.checks) > 0 {
			r.tasks = append(r.tasks, early)
		}
		if len(late.checks) > 0 {
			r.lateTasks = append(r.lateTasks, late)
		}
	}
	if len(r.tasks)+len(r.lateTasks) > before {
		r.subjects = append(r.subjects, subject)
	}
	return nil
}

func (r *run) selects(id string, matched []bool) bool {
	selected := len(r.Patterns) == 0
	for i, pattern := range r.Patterns {
		if vectors.Match(pattern, id) {
			selected, matched[i] = true, true
		}
	}
	return selected
}

// outOfScope reports whether a pattern matches nothing only because the user left its cases or its format out.
func (r *run) outOfScope(pattern string) bool {
	if slices.ContainsFunc(r.unselected, func(c Result) bool { return vectors.Match(pattern, c.ID) }) {
		return true
	}
	name, _, _ := strings.Cut(pattern, "/")
	suite, err := r.Catalog.Find(name)
	return err == nil && r.Named && !slices.Contains(r.Suites, suite)
}
