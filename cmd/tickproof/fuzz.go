package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/fuzz"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/progress"
	"github.com/tickproof/tickproof/internal/report"
	"github.com/tickproof/tickproof/internal/safetext"
)

type fuzzFlags struct {
	port    portFlags
	verdict verdictFlags
	reports reportFlags
	known   string
	options fuzz.Options
}

func newFuzzCommand() *cobra.Command {
	var f fuzzFlags
	cmd := &cobra.Command{
		Use:   "fuzz [flags] -- ADAPTER ARGS...",
		Short: "Judge a port on generated inputs and streams",
		Long: "Judge a port on generated inputs, valid streams and damaged streams. Each distinct failure\n" +
			"is shrunk and saved as a vector. Ctrl-C ends the search and still gives the report.",
		Example: `  tickproof fuzz --time 10s -- ./my-adapter
  tickproof run --vectors findings -- ./my-adapter`,
		Args: onlyAdapterArgs,
		RunE: f.run,
	}
	f.port.register(cmd)
	f.verdict.register(cmd)
	flags := cmd.Flags()
	flags.Lookup("outputs").Hidden = true
	flags.StringVar(&f.reports.json, "json", "", "write the report as JSON to this `file`; - is standard output")
	flags.Uint64Var(&f.options.Seed, "seed", 0, "draw the cases of this `number` (default: a random one, which the report prints)")
	flags.DurationVar(&f.options.Time, "time", time.Minute, "how long to search; shrinking may take 10s more")
	flags.StringVar(&f.known, "known-failures", "", "allow the faults listed in this `file`, which run writes, and no others")
	flags.IntVar(&f.options.Cases, "cases", 0, "search so many cases, instead of for a time")
	flags.StringVar(&f.options.Folder, "save", "findings", "`folder` for the shrunk failures")
	return cmd
}

func (f *fuzzFlags) parse(cmd *cobra.Command) (err error) {
	flags, o := cmd.Flags(), &f.options
	switch {
	case flags.Changed("outputs"):
		return errors.New("a port that works through files cannot be fuzzed; `tickproof gen --seed` makes vectors for it")
	case o.Time <= 0 || flags.Changed("cases") && o.Cases <= 0:
		return errors.New("--time and --cases must be above 0")
	case o.Folder == "":
		return errors.New("--save is empty")
	case flags.Changed("cases") && !flags.Changed("time"):
		o.Time = 0
	}
	if !flags.Changed("seed") {
		o.Seed = rand.Uint64N(1e9)
	}
	o.AllowSkips = f.verdict.allowSkips
	o.Require, err = f.verdict.levels()
	return err
}

func (f *fuzzFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.parse(cmd); err != nil {
		return err
	}
	tested, _, err := f.port.parse(cmd, args)
	if err != nil {
		return err
	}
	outputs, err := f.reports.create(cmd)
	defer outputs.discard()
	if err != nil {
		return err
	}
	known, err := readKnownFailures(cmd, f.known)
	if err != nil {
		return err
	}
	target, prepared, err := conformance.Prepare(cmd.Context(), tested, conformance.Options{Require: f.options.Require, KnownFailures: known})
	if err != nil {
		return err
	}
	f.options.Known = prepared.Known
	defer target.Port.Close()

	var bar *progress.Bar
	if !f.port.trace {
		bar = progress.Steps("fuzzing", -1)
	}
	shown := 0
	f.options.Progress = func(findings int) {
		if bar.Add(1); findings != shown {
			shown = findings
			bar.Title(fmt.Sprintf("fuzzing, %d found", findings))
		}
	}
	result, err := fuzz.Run(cmd.Context(), target, f.options)
	bar.Close()
	if result == nil {
		return err
	}
	result.Notes = append(result.Notes, fmt.Sprintf("To repeat this run, give --seed %d --cases %d.", result.Fuzz.Seed, result.Fuzz.Cases))
	f.port.recordRerun(cmd, args, result, "fuzz", "--seed", fmt.Sprint(result.Fuzz.Seed), "--cases", fmt.Sprint(result.Fuzz.Cases))
	for i, finding := range result.Findings {
		result.Findings[i].Rerun = result.Rerun
		if path := finding.Smallest.Vector; path != "" {
			result.Findings[i].Rerun = f.port.rerunWords(cmd, args, finding.Format, "--vectors", path)
		}
	}
	rerun := func(failure *judge.Result) string {
		if failure.Vector == "" {
			return "not saved"
		}
		return safetext.Command(f.port.rerunWords(cmd, args, failure.Format, "--vectors", failure.Vector)...)
	}
	if err := errors.Join(err, f.reports.write(cmd, outputs, result, report.Style{Examples: 2, Rerun: rerun})); err != nil {
		return err
	}
	return verdictError(result)
}
