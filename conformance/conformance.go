// Package conformance judges a port, which is any implementation of a codec, with
// one call:
//
//	report, err := conformance.Judge(ctx, conformance.Port{Program: []string{"./my-adapter"}}, conformance.Options{})
//
// It only turns names and paths into a running port and the cases to give it. The verdicts
// are made in internal/judge. To test a Go codec inside its own go test, use the package
// codectest.
package conformance

import (
	"context"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// Report is the outcome of a run. Passed is the verdict, Formats has the verdict on
// each level, and Cases that on each case. It marshals to the JSON report.
type Report = judge.Report

// Options say what a port must do to pass. The zero value asks for every case at every level.
type Options struct {
	// Require are the levels that must hold; all three if empty.
	Require []spec.Level
	// AllowSkips lets the port pass although it leaves cases unanswered.
	AllowSkips bool
	// Cases, if any, are patterns of the only case ids to run.
	Cases []string
	// Vectors is a folder or file of vectors to judge instead of the corpus.
	Vectors string
	// KnownFailures is the text of a list of the cases that may fail.
	KnownFailures string
	// KeepGoing judges every case, however long the failures take.
	KeepGoing bool
	// Jobs is the number of instances of the port that run side by side; 1 if zero.
	Jobs int
	// Progress, if set, is told the number of steps. It returns a function that is called after each.
	Progress func(steps int) (step func())
}

// Judge starts a port, judges it and stops it. An error means that no verdict was reached.
func Judge(ctx context.Context, p Port, o Options) (*Report, error) {
	target, options, err := Prepare(ctx, p, o)
	if err != nil {
		return nil, err
	}
	defer target.Port.Close()
	return judge.Run(ctx, target, options)
}

// Prepare is the first half of [Judge], for the commands that fuzz or record a port.
// It starts the port, chooses its suites and reads the vectors and the known
// failures. The caller closes the target's Port.
func Prepare(ctx context.Context, p Port, o Options) (target *judge.Target, options judge.Options, err error) {
	options = judge.Options{Patterns: o.Cases, Require: o.Require, AllowSkips: o.AllowSkips, Jobs: o.Jobs, Progress: o.Progress}
	for _, level := range o.Require {
		if !slices.Contains(spec.Levels(), level) {
			return nil, options, fmt.Errorf("unknown level %q; the levels are %s", level, judge.JoinLevels(spec.Levels()))
		}
	}
	if !o.KeepGoing {
		options.Patience = judge.PatienceFor(p.timeout())
	}
	if options.Known, err = judge.ParseKnownFailures(o.KnownFailures); err != nil {
		return nil, options, fmt.Errorf("in the list of known failures, %w", err)
	}
	open, err := p.Opener()
	if err != nil {
		return nil, options, err
	}
	if target, err = judge.Connect(ctx, open, p.Catalog(), p.formats(), p.AllClaims()); err != nil || o.Vectors == "" {
		return target, options, err
	}
	// The vectors are read last, since the port's claims can decide a format's rows.
	if options.Vectors, err = vectors.ReadDir(o.Vectors, target.Catalog); err != nil {
		target.Port.Close()
		return nil, options, err
	}
	return target, options, nil
}
