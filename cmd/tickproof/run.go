package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/report"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/vectors"
)

func init() { subcommands = append(subcommands, newRunCommand) }

type runFlags struct {
	port           portFlags
	verdict        verdictFlags
	cases          []string
	vectors        string
	known          string
	keepGoing      bool
	jobs, examples int
	reports        reportFlags
}

func newRunCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [flags] [-- ADAPTER ARGS...]",
		Short: "Judge a port against the corpus",
		Long:  "Judge a port against the corpus, and name each rule that it breaks.\nWith no port, it judges our own codecs.",
		Example: `  tickproof run -- ./my-adapter
  tickproof run --format any-csv --encode-cmd 'gzip -c' --decode-cmd 'gzip -dc'
  tickproof run --outputs exported/
  tickproof run --known-failures known.txt --junit junit.xml -- ./my-adapter`,
		Args: onlyAdapterArgs,
		RunE: f.run,
	}
	f.port.register(cmd)
	f.verdict.register(cmd)
	f.reports.register(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.cases, "case", nil, "only cases that match this `pattern`: an id, a folder of ids, or either with *")
	flags.StringVar(&f.vectors, "vectors", "", "judge the vectors in this `folder` or file instead of the corpus")
	flags.StringVar(&f.known, "known-failures", "", "let the cases listed in this `file` fail, and no others")
	flags.BoolVar(&f.keepGoing, "keep-going", false, "judge every case, however long the failures take")
	flags.IntVarP(&f.jobs, "jobs", "j", 1, "instances of the port to run side by side")
	flags.IntVar(&f.examples, "examples", 1, "failures to show in full for each rule")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	open, err := f.port.openerOrOwn(cmd, args)
	if err != nil {
		return err
	}
	options, err := f.options(cmd)
	if err != nil {
		return err
	}
	outputs, err := f.reports.create(cmd)
	defer outputs.discard()
	if err != nil {
		return err
	}

	closeBar := f.port.showProgress("judging", &options)
	result, err := judge.Run(cmd.Context(), open, options)
	closeBar()
	if err != nil {
		return err
	}
	if err := outputs.write(cmd, result, report.Style{Examples: f.examples, Rerun: f.rerunCommand(cmd, args)}); err != nil {
		return err
	}
	return verdictError(result)
}

const maxJobs = 256

func (f *runFlags) options(cmd *cobra.Command) (options judge.Options, err error) {
	options = judge.Options{Patterns: f.cases, Claims: f.port.claims, AllowSkips: f.verdict.allowSkips, Jobs: f.jobs}
	if f.jobs < 1 || f.jobs > maxJobs {
		return options, fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	}
	if !f.keepGoing && f.reports.knownFailures == "" {
		options.Patience = judge.PatienceFor(f.port.timeout)
	}
	if options.Formats, err = f.port.formats(); err != nil {
		return options, err
	}
	if options.Require, err = f.verdict.levels(); err != nil {
		return options, err
	}
	if cmd.Flags().Changed("vectors") {
		if options.Vectors, err = vectors.ReadDir(f.vectors); err != nil {
			return options, err
		}
	}
	if cmd.Flags().Changed("known-failures") {
		text, err := readText(f.known, judge.KnownFailuresLimit)
		if err != nil {
			return options, err
		}
		if options.Known, err = judge.ParseKnownFailures(string(text)); err != nil {
			return options, fmt.Errorf("%s: %w", f.known, err)
		}
	}
	return options, nil
}

// readText returns a file as UTF-8.
func readText(path string, limit infile.Limit) ([]byte, error) {
	data, err := limit.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return text, err
}

func (f *runFlags) rerunCommand(cmd *cobra.Command, args []string) func(*judge.Result) string {
	return func(failure *judge.Result) string {
		selection := []string{"--case", failure.ID}
		if f.vectors != "" {
			selection = append(selection, "--vectors", f.vectors)
		}
		return safetext.Command(f.port.rerunWords(cmd, args, failure.Format, selection...)...)
	}
}
