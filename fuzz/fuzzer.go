// Package fuzz is the fuzzer that `tickproof fuzz` runs. It draws cases (draw.go), has
// internal/judge give the verdict on each, and shrinks every distinct failure to a
// small vector (finding.go). Its tests are also the native fuzz targets of our codecs.
package fuzz

import (
	"context"
	"time"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// Options steer the fuzzer. On the same target, the same Seed and Cases repeat a run exactly.
type Options struct {
	Require    []spec.Level
	AllowSkips bool
	Seed       uint64
	// Known are the faults that do not fail the run.
	Known *judge.KnownFailures
	// The search ends after Time or after so many Cases; 0 is no limit. Past Time, it goes on for at most
	// [shrinkingAllowance], to shrink a failure or to reach a first verdict. A case that has begun is finished.
	Time  time.Duration
	Cases int
	// Folder, if set, receives a vector file for each distinct failure.
	Folder string
	// Progress, if set, is called after each case.
	Progress func(findings int)
}

// shrinkingAllowance is the most time that one failure gets, in a search that is limited by time.
const shrinkingAllowance = 10 * time.Second

type campaign struct {
	Options
	port     port.Port
	catalog  judge.Catalog
	subjects []*subject
	// next is the number of the case to judge, and fresh that of the first case
	// since the port was last restarted.
	next, fresh int
	began       time.Time
	// detours says which cases were replaced, and by which [campaign.detour].
	detours     map[int]int
	findings    []*finding
	unsupported int
	report      *judge.Report
}

// subject is a format under test, with what the fuzzer has seen of it so far.
type subject struct {
	*judge.Subject
	tally judge.Tally
	// skips counts the skipped checks by their message.
	skips map[string]int
	// investigated counts the shrunk failures by their symptom.
	investigated map[string]int
	inquiry      *judge.Inquiry
	// known are the listed failures on the corpus.
	known []*judge.Result
	// repeated counts the failures that only showed a fault once more.
	repeated int
	// kept counts by status the results that were offered to the inquiry.
	kept    map[judge.Status]int
	repeats []judge.Repeat
}

// Run fuzzes a port. If ctx ends, the report covers what was judged until then.
// A report comes with an error if its failures could not be saved.
func Run(ctx context.Context, target *judge.Target, options Options) (*judge.Report, error) {
	c := &campaign{Options: options, port: target.Port, catalog: target.Catalog, detours: map[int]int{}}
	c.report = judge.NewReport(target, options.Require)
	c.report.NoteFormats(target)
	for _, suite := range target.Suites {
		s := &subject{Subject: target.Subject(suite), skips: map[string]int{}, kept: map[judge.Status]int{}}
		s.inquiry, s.investigated = judge.NewInquiry(s.Subject), map[string]int{}
		c.subjects = append(c.subjects, s)
	}
	if err := c.learnKnown(ctx, target); err != nil {
		return nil, err
	}
	c.began = time.Now()
	err := c.search(ctx)
	if err == nil {
		err = c.decodeAfresh(ctx)
	}
	if err != nil && (ctx.Err() == nil || c.next == 0) {
		return nil, err
	}
	c.report.Fuzz = &judge.FuzzRun{Seed: c.Seed, Cases: c.next, Seconds: time.Since(c.began).Seconds(), Interrupted: ctx.Err() != nil}
	findings := c.distinct()
	c.excuseKnown(findings)
	err = c.list(findings)
	c.conclude()
	return c.report, err
}

func (c *campaign) search(ctx context.Context) error {
	for drawn := range c.drawAhead() {
		s := c.subjectOf(c.next)
		drawn = c.steer(c.next, drawn)
		checks, err := s.ChecksFor(drawn, c.report.Required)
		if err != nil {
			return err
		}
		results, err := s.Judge(ctx, c.port, drawn, checks)
		if err != nil {
			return err
		}
		c.next++
		if len(checks) > 0 {
			s.keepForRestart(drawn, checks[0], results[0])
		}
		for i := range results {
			if results[i].Status == judge.Fail && results[i].SameAs == "" && err == nil {
				err = c.follow(ctx, failure{s, drawn, checks[i], &results[i]})
			}
			// follow turns a time-out that does not recur into a skip, and so must the failure that followed from it.
			if i > 0 && results[i].SameAs != "" && results[i-1].Status == judge.Skip {
				results[i].Status, results[i].Message = judge.Skip, results[i-1].Message
			}
			if c.count(s, results[i]); results[i].Status == judge.Pass {
				s.keepAsEvidence(results[i])
			}
		}
		if c.Progress != nil {
			c.Progress(len(c.findings))
		}
		if err != nil || c.next == c.Cases || c.isPast(shrinkingAllowance) || c.isPast(0) && !c.tooEarly() {
			return err
		}
	}
	return nil
}

// isPast reports whether the search's time and so much more have gone by.
func (c *campaign) isPast(more time.Duration) bool {
	return c.Time > 0 && time.Since(c.began) >= c.Time+more
}

// failure is one failed check of a case.
type failure struct {
	subject *subject
	c       *vectors.Case
	check   *judge.Check
	result  *judge.Result
}
