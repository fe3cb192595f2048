package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/report"
)

// reportFlags name the files that a run writes.
type reportFlags struct{ json, junit, markdown, knownFailures string }

func (r *reportFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&r.json, "json", "", "write the report as JSON to this `file`; - is standard output")
	flags.StringVar(&r.junit, "junit", "", "write JUnit XML to this `file`")
	flags.StringVar(&r.markdown, "markdown", "", "write a Markdown summary to this `file`")
	flags.StringVar(&r.knownFailures, "write-known-failures", "", "write this run's failures and skips to this `file`")
}

func (r *reportFlags) create(cmd *cobra.Command) (outputFiles, error) {
	return createOutputs(cmd, true, r.json, r.junit, r.markdown, r.knownFailures)
}

// write fills the files, and prints the text report unless one of them takes its place.
func (r *reportFlags) write(cmd *cobra.Command, files outputFiles, result *judge.Report, style report.Style) error {
	err := errors.Join(
		files.fill(r.json, func(w io.Writer) error { return report.JSON(w, result, style) }),
		files.fill(r.junit, func(w io.Writer) error { return report.JUnit(w, result, style) }),
		files.fill(r.markdown, func(w io.Writer) error { return report.Markdown(w, result, style) }),
		files.fill(r.knownFailures, func(w io.Writer) error {
			_, err := w.Write(result.KnownFailuresText())
			return err
		}),
	)
	if files["-"] != nil {
		return err
	}
	printText := func(w io.Writer) error { return report.Text(w, result, style) }
	return errors.Join(err, writeBuffered(cmd.OutOrStdout(), printText))
}
