// Package fuzz fuzzes a port: it judges generated cases until its time is
// up, and shrinks each distinct failure to a small vector.
package fuzz

import (
	"context"
	"slices"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// Options steer a campaign. The same Seed, Cases, Formats and Claims repeat it exactly.
type Options struct {
	Formats []*codec.Format
	// Claims are KEY=VALUE, and override those of the port.
	Claims     []string
	Require    []spec.Level
	AllowSkips bool
	Seed       uint64
	// The search ends after Time or after so many Cases; 0 is no limit. A failure
	// that was found in time is still shrunk, and a search that has no verdict
	// yet goes on for a little.
	Time  time.Duration
	Cases int
	// Folder, if set, receives a vector file for each distinct failure.
	Folder string
	// Progress, if set, is called after each case.
	Progress func(findings int)
}

type campaign struct {
	Options
	port     port.Port
	subjects []*subject
	// next is the number of the case to judge, and fresh that of the first case
	// since the port was last restarted.
	next, fresh int
	findings    []*finding
	report      *judge.Report
}

// subject is a format under test, with what the campaign has seen of it.
type subject struct {
	*judge.Subject
	tally
	investigated int
	background   judge.Background
	repeats      []judge.Repeat
}

// Run fuzzes a port. If ctx ends, the report covers what was judged until then.
// A report comes with an error if its failures could not be saved.
func Run(ctx context.Context, open port.Opener, options Options) (*judge.Report, error) {
	p, err := open(ctx)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	c := &campaign{Options: options, port: p}
	if err := c.prepare(); err != nil {
		return nil, err
	}
	began := time.Now()
	if err = c.search(ctx, began); err == nil {
		err = c.decodeAfresh(ctx)
	}
	if err != nil && (ctx.Err() == nil || c.next == 0) {
		return nil, err
	}
	c.report.Fuzz = &judge.FuzzRun{Seed: c.Seed, Cases: c.next, Seconds: time.Since(began).Seconds(), Interrupted: ctx.Err() != nil}
	err = c.list(c.distinct())
	c.conclude()
	return c.report, err
}

func (c *campaign) prepare() error {
	info := c.port.Info()
	claimed, err := claims.New(info.Claims, c.Claims)
	if err != nil {
		return err
	}
	formats, notes, err := judge.ChooseFormats(info, c.Formats)
	if err != nil {
		return err
	}
	c.report = judge.NewReport(info, claimed, c.Require)
	c.report.Notes = notes
	c.report.NoteFormats(info.Formats, formats)
	for _, format := range formats {
		c.subjects = append(c.subjects, &subject{Subject: judge.NewSubject(info, format, claimed), tally: newTally()})
	}
	return nil
}

func (c *campaign) search(ctx context.Context, began time.Time) error {
	for drawn := range c.drawAhead() {
		s := c.subjectOf(c.next)
		checks := s.Checks(drawn)
		results, err := s.Judge(ctx, c.port, drawn, checks)
		if err != nil {
			return err
		}
		c.next++
		s.keepForRestart(drawn, checks[0], results[0])
		for i := range results {
			if results[i].Status == judge.Fail && results[i].SameAs == "" && err == nil {
				err = c.follow(ctx, failure{s, drawn, checks[i], &results[i]})
			}
			if i > 0 && results[i].SameAs != "" && results[i-1].Status == judge.Skip {
				results[i].Status, results[i].Message = judge.Skip, results[i-1].Message
			}
			s.count(results[i])
		}
		if c.Progress != nil {
			c.Progress(len(c.findings))
		}
		if err != nil || c.next == c.Cases || c.Time > 0 && time.Since(began) >= c.Time && !c.tooEarly() {
			return err
		}
	}
	return nil
}

// failure is one failed check of a case.
type failure struct {
	subject *subject
	c       *vectors.Case
	check   vectors.Check
	result  *judge.Result
}

// again judges another case as this one was judged, and returns its failure if
// that is of the same sort. All checks run, since one may prepare the fault of the next.
func (f failure) again(ctx context.Context, p port.Port, c *vectors.Case) (*failure, error) {
	checks := f.subject.Checks(c)
	at := slices.Index(checks, f.check)
	if at < 0 {
		return nil, nil
	}
	results, err := f.subject.Judge(ctx, p, c, checks[:at+1])
	if err != nil {
		return nil, err
	}
	if r := &results[at]; r.Status == judge.Fail && r.SameAs == "" && r.Cause == f.result.Cause {
		return &failure{f.subject, c, f.check, r}, nil
	}
	return nil, nil
}
