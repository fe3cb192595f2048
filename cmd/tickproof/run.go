package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/report"
	"github.com/tickproof/tickproof/internal/safetext"
)

type runFlags struct {
	port     portFlags
	verdict  verdictFlags
	options  conformance.Options
	known    string
	examples int
	reports  reportFlags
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
	flags.StringArrayVar(&f.options.Cases, "case", nil, "only cases that match this `pattern`: an id, a folder of ids, or either with *")
	flags.StringVar(&f.options.Vectors, "vectors", "", "judge the vectors in this `folder` or file instead of the corpus")
	flags.StringVar(&f.known, "known-failures", "", "let the cases listed in this `file` fail, and no others")
	flags.BoolVar(&f.options.KeepGoing, "keep-going", false, "judge every case, however long the failures take")
	flags.IntVarP(&f.options.Jobs, "jobs", "j", 1, "instances of the port to run side by side")
	flags.IntVar(&f.examples, "examples", 1, "failures to show in full for each finding")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	tested, _, err := f.port.parse(cmd, args)
	if err != nil {
		return err
	}
	if err := f.parse(cmd); err != nil {
		return err
	}
	outputs, err := f.reports.create(cmd)
	defer outputs.discard()
	if err != nil {
		return err
	}

	closeBar := f.port.showProgress("judging", &f.options)
	result, err := conformance.Judge(cmd.Context(), tested, f.options)
	closeBar()
	if err != nil {
		return err
	}
	f.port.recordRerun(cmd, args, result, "run")
	for i, finding := range result.Findings {
		result.Findings[i].Rerun = f.rerunWords(cmd, args, &finding.Smallest)
	}
	if formats := result.WorthProbing(); len(formats) > 0 && tested.Profile == nil && tested.Outputs == "" {
		result.Probe = f.port.probeWords(cmd, args, formats)
	}
	rerun := func(failure *judge.Result) string { return safetext.Command(f.rerunWords(cmd, args, failure)...) }
	if err := f.reports.write(cmd, outputs, result, report.Style{Examples: f.examples, Rerun: rerun}); err != nil {
		return err
	}
	return verdictError(result)
}

const maxJobs = 256

// parse completes the options.
func (f *runFlags) parse(cmd *cobra.Command) (err error) {
	o := &f.options
	if o.Jobs < 1 || o.Jobs > maxJobs {
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	}
	if err := refuseEmpty(cmd, "vectors"); err != nil {
		return err
	}
	o.AllowSkips, o.KeepGoing = f.verdict.allowSkips, o.KeepGoing || f.reports.knownFailures != ""
	if o.Require, err = f.verdict.levels(); err != nil {
		return err
	}
	o.KnownFailures, err = readKnownFailures(cmd, f.known)
	return err
}

// readKnownFailures returns the text of the file that --known-failures names, if it was given.
func readKnownFailures(cmd *cobra.Command, path string) (string, error) {
	if err := refuseEmpty(cmd, "known-failures"); err != nil || path == "" {
		return "", err
	}
	text, err := readText(path, judge.KnownFailuresLimit)
	return string(text), err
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

func (f *runFlags) rerunWords(cmd *cobra.Command, args []string, failure *judge.Result) []string {
	selection := []string{"--case", failure.ID}
	if f.options.Vectors != "" {
		selection = append(selection, "--vectors", f.options.Vectors)
	}
	return f.port.rerunWords(cmd, args, failure.Format, selection...)
}
