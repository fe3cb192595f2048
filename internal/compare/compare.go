// Package compare judges several ports and measures them on the same data, beside our
// own codecs and zstd. The verdicts come from the judge's findings, and the figures from bench.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/bench"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/comparison"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/probe"
	"github.com/tickproof/tickproof/internal/progress"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/version"
)

// Entrant is a port to compare.
type Entrant struct {
	conformance.Port
	// Name, if set, stands in for the one that the port gives itself.
	Name string
	// Command is how the user gave the port.
	Command string
	// Annotate, if set, is called with the port's report and the claims that probing added.
	Annotate func(report *judge.Report, probedClaims []string)
}

// Options say what to measure the ports on.
type Options struct {
	// Paths are tick files, which Load reads.
	Paths []string
	Load  func(path string) (*csvimport.File, error)
	// Rows is the length of the synthetic data that stands in for files, and Scenarios narrow that.
	Rows      int
	Scenarios []string
	// Rounds is the number of timed samples; 0 gives sizes alone.
	Rounds int
}

// contestant is an entrant while it is compared.
type contestant struct {
	Entrant
	result *comparison.Port
	isOurs bool
	// target is nil if the port did not start.
	target *judge.Target
	// subjects are its formats that were judged.
	subjects []subject
}

// subject is one format of a port.
type subject struct {
	*contestant
	suite *judge.Suite
}

func (s subject) declared() string { return cmp.Or(s.suite.DeclaredAs, s.suite.Format).Name }

func (s subject) rival() bench.Rival {
	return bench.Rival{Port: s.target.Port, Format: cmp.Or(s.suite.DeclaredAs, s.suite.Format), Claims: s.target.Claims}
}

// Run compares the entrants. One that does not start is recorded as such; an error means
// that the comparison could not go on.
func Run(ctx context.Context, entrants []Entrant, o Options) (*comparison.Comparison, error) {
	c := &comparison.Comparison{
		Schema: comparison.Schema, Version: version.Number, Machine: bench.ThisMachine().String(),
		Synthetic: len(o.Paths) == 0, Groups: []*comparison.Group{},
	}
	var all []*contestant
	defer func() {
		for _, one := range all {
			one.stop()
		}
	}()
	for _, e := range entrants {
		all = append(all, enter(ctx, c, e))
	}
	// The files are read before the long work, since they may need a flag.
	inputs, notes, err := bench.RivalInputs(rivalsOf(subjectsOf(all)), o.Paths, o.Load, o.Rows)
	if err == nil && c.Synthetic {
		inputs, err = bench.OnlyScenarios(inputs, o.Scenarios)
	}
	if err != nil {
		return nil, err
	}
	c.Notes = notes
	for _, one := range all {
		one.judge(ctx)
	}
	subjects := subjectsOf(all)
	standings, err := bench.MeasureRivals(ctx, rivalsOf(subjects), inputs, o.Rounds)
	if err != nil {
		return nil, err
	}

	var own *contestant
	if formats := ownFormats(standings); len(formats) > 0 {
		own = enter(ctx, c, Entrant{Port: conformance.Port{Adapter: new(adapter.Builtin()), Formats: formats}})
		all, own.isOurs = append(all, own), true
		own.judge(ctx)
	}
	c.Groups = groupsOf(standings, subjects, own)
	return c, ctx.Err()
}

// enter starts a port, and adds it to the comparison under a name of its own.
func enter(ctx context.Context, c *comparison.Comparison, e Entrant) *contestant {
	one := &contestant{Entrant: e, result: &comparison.Port{Command: e.Command}}
	name := e.Command
	if _, err := one.start(ctx); err != nil {
		one.fail("did not start", err)
	} else if info := one.target.Port.Info(); len(e.EncodeCommand)+len(e.DecodeCommand) == 0 {
		name = cmp.Or(info.Name, name)
	}
	name = safetext.Clip(cmp.Or(e.Name, name), 60)
	one.result.Name = name
	for n := 2; c.Port(one.result.Name) != nil; n++ {
		one.result.Name = fmt.Sprintf("%s (%d)", name, n)
	}
	c.Ports = append(c.Ports, one.result)
	return one
}

func (one *contestant) start(ctx context.Context) (options judge.Options, err error) {
	one.stop()
	if one.target, options, err = conformance.Prepare(ctx, one.Port, conformance.Options{}); err != nil {
		return options, err
	}
	one.rest()
	for _, suite := range one.target.Suites {
		one.subjects = append(one.subjects, subject{one, suite})
	}
	return options, nil
}

// rest ends a port's process until its next call, since watching the memory of many idle ones takes time.
func (one *contestant) rest() { one.target.Port.Restart() }

func (one *contestant) stop() {
	if one.target != nil {
		one.target.Port.Close()
	}
	one.target, one.subjects = nil, nil
}

func (one *contestant) fail(what string, err error) {
	one.stop()
	one.result.Failure = what + ": " + safetext.Clip(strings.Join(strings.Fields(err.Error()), " "), 400)
}

// judge gives a port its report. Without a profile it probes first, so that a limit
// that the port enforces shows as a refusal and not as a failure.
func (one *contestant) judge(ctx context.Context) {
	if one.target == nil {
		return
	}
	probedClaims, err := one.probe(ctx)
	if err != nil {
		one.fail("could not be probed", err)
		return
	}
	one.Claims = slices.Concat(one.Claims, probedClaims)
	options, err := one.start(ctx)
	if err == nil {
		var bar *progress.Bar
		options.Progress = func(steps int) func() {
			bar = progress.Steps("judging "+safetext.Line(one.result.Name), int64(steps))
			return func() { bar.Add(1) }
		}
		one.result.Report, err = judge.Run(ctx, one.target, options)
		bar.Close()
		one.rest()
	}
	if err != nil {
		one.result.Report = nil
		one.fail("could not be judged", err)
	} else if one.Annotate != nil {
		one.Annotate(one.result.Report, probedClaims)
	}
}

// ownProbeBound spares our own codecs the longest inputs of a probe. Their formats say how many rows they hold.
const ownProbeBound = "max-count=20000" + claims.Unchecked

// probe returns the claims that a port without a profile earns. It leaves out the layout,
// since a finding that needs one could not be rerun without a file.
func (one *contestant) probe(ctx context.Context) ([]string, error) {
	if one.Profile != nil {
		return nil, nil
	}
	target, given := *one.target, one.Claims
	target.Named = true // every format gets a row, and not only the any- ones
	if one.isOurs {
		given = []string{ownProbeBound}
		target.Claims, _ = claims.New(nil, given, nil)
	}
	found, err := probe.Run(ctx, &target, given)
	if err != nil || !found.Learned() {
		return nil, err
	}
	one.result.Probed = true
	return slices.DeleteFunc(found.Profile().Claims.List(), func(claim string) bool { return slices.Contains(given, claim) }), nil
}

func subjectsOf(all []*contestant) (subjects []subject) {
	for _, one := range all {
		subjects = append(subjects, one.subjects...)
	}
	return subjects
}

func rivalsOf(subjects []subject) (rivals []bench.Rival) {
	for _, s := range subjects {
		rivals = append(rivals, s.rival())
	}
	return rivals
}

// ownFormats returns our formats that hold some of the data.
func ownFormats(standings []bench.Standing) (names []string) {
	for _, standing := range standings {
		for _, result := range standing.Others {
			if result.Role == bench.Builtin && result.Skipped == "" && result.Mishap != bench.Refused &&
				!slices.Contains(names, result.Format) {
				names = append(names, result.Format)
			}
		}
	}
	return names
}
