package judge

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// Options steer a run. The zero value judges every case of the suites, and requires all levels.
type Options struct {
	// Vectors, if any, replace the suites' cases. Those of a format run in their order, until one times out.
	Vectors    []*vectors.Case
	Patterns   vectors.Patterns
	Require    []spec.Level
	AllowSkips bool
	Known      *KnownFailures
	// Jobs is the number of instances of the port that run side by side.
	Jobs int
	// Patience is how long failing cases may take before the run starts to give
	// up on the rest; 0 means for ever.
	Patience time.Duration
	// FailFast gives up at the first failure, without settling its rule.
	FailFast bool
	// Progress, if set, is told of the number of tasks, and returns a function
	// that is called after each.
	Progress func(tasks int) (step func())
}

// task is those checks of a case that run together.
type task struct {
	subject *Subject
	c       *vectors.Case
	checks  []*Check
	results []Result
	// late tasks hand the port invalid streams. They run last, so that the time
	// lost on them cannot keep the other levels from being judged.
	late bool
}

type run struct {
	*Target
	Options
	subjects  []*Subject
	tasks     []task
	lateTasks []task // until they are put at the end of tasks
	// unselected are the cases that Patterns left out.
	unselected []Result
	report     *Report
}

// Run judges a port. An error means that no verdict could be reached.
func Run(ctx context.Context, target *Target, options Options) (*Report, error) {
	r, err := plan(target, options)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(r.tasks, r.isRequired) {
		return nil, fmt.Errorf("nothing to judge: none of the chosen cases is at a required level (%s)", JoinLevels(r.report.Required))
	}
	if err := r.execute(ctx); err != nil {
		return nil, err
	}
	if err := r.repeatPasses(ctx, r.Port); err != nil {
		return nil, err
	}
	report := r.report
	for _, t := range r.tasks {
		for _, result := range t.results {
			result.ofSuite = r.Vectors == nil && result.input == t.c
			report.Cases = append(report.Cases, result)
		}
	}
	slices.SortFunc(report.Cases, func(a, b Result) int { return strings.Compare(a.ID, b.ID) })
	if !r.FailFast {
		if err := r.groupFailures(ctx); err != nil {
			return nil, err
		}
		if err := r.placeEdges(ctx); err != nil {
			return nil, err
		}
		if err := r.traceDependence(ctx); err != nil {
			return nil, err
		}
	}
	if r.Known != nil {
		report.Problems = append(report.Problems, r.Known.apply(report, r.outOfScope)...)
		report.Problems = append(report.Problems, r.Known.applyFindings(report, len(r.unselected) > 0, r.outOfScope)...)
	}
	for _, subject := range r.subjects {
		verdict, err := r.judgeFormat(ctx, subject)
		if err != nil {
			return nil, err
		}
		report.Formats = append(report.Formats, verdict)
	}
	unanswered := map[Cause]int{}
	for _, c := range report.Cases {
		if c.Cause == Unsupported || c.Cause == Missing && report.Requires(c.Level) {
			unanswered[c.Cause]++
		}
	}
	report.Conclude(r.Catalog, unanswered, r.AllowSkips)
	report.trimEvidence()
	return report, nil
}

func (r *run) isRequired(t task) bool {
	return slices.ContainsFunc(t.checks, func(check *Check) bool { return r.report.Requires(check.levelFor(t.c)) })
}

func (r *run) execute(parent context.Context) error {
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	step := r.startProgress()
	jobs := min(max(r.Jobs, 1), len(r.tasks))
	patience := newPatience(r.tasks, r.Patience*time.Duration(jobs), r.FailFast, r.Known)
	work := func(p port.Port) (err error) {
		for t := patience.next(); t != nil && err == nil; t = patience.next() {
			err = t.run(ctx, p, patience)
			step()
		}
		return err
	}

	var workers sync.WaitGroup
	for range jobs - 1 {
		workers.Go(func() {
			p, err := r.open(ctx)
			if err == nil {
				defer p.Close()
				err = work(p)
			}
			if err != nil {
				cancel(err)
			}
		})
	}
	if err := work(r.Port); err != nil {
		cancel(err)
	}
	workers.Wait()
	if interrupted := parent.Err(); interrupted != nil {
		return interrupted
	}
	return context.Cause(ctx)
}

func (r *run) startProgress() (step func()) {
	if r.Progress == nil {
		return func() {}
	}
	return r.Progress(len(r.tasks))
}

func (t *task) run(ctx context.Context, p port.Port, patience *patience) (err error) {
	if reason := patience.reasonToStop(t); reason != "" {
		for _, check := range t.checks {
			t.results = append(t.results, t.subject.passingResult(t.c, check).skip(GaveUp, reason))
		}
		return ctx.Err()
	}
	began := time.Now()
	t.results, err = t.subject.Judge(ctx, p, t.c, t.checks)
	patience.charge(t, time.Since(began))
	return err
}
