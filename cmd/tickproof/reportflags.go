package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/outfile"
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

type reportWriter func(io.Writer, *judge.Report, report.Style) error

type reportOutput struct {
	path  string
	write reportWriter
	file  *outfile.File
}

type reportOutputs []reportOutput

// create opens the files before the run, so that a bad path does not waste it.
func (r *reportFlags) create(cmd *cobra.Command) (outputs reportOutputs, err error) {
	knownFailures := func(w io.Writer, result *judge.Report, _ report.Style) error {
		_, err := w.Write(result.KnownFailuresText())
		return err
	}
	taken := map[string]bool{}
	for _, output := range []reportOutput{
		{path: r.json, write: report.JSON},
		{path: r.junit, write: report.JUnit},
		{path: r.markdown, write: report.Markdown},
		{path: r.knownFailures, write: knownFailures},
	} {
		if output.path == "" {
			continue
		}
		if taken[output.path] {
			return outputs, fmt.Errorf("two reports cannot both go to %s", output.path)
		}
		taken[output.path] = true
		if output.file, err = outfile.Create(output.path, outfile.Options{Force: true, Stdout: cmd.OutOrStdout()}); err != nil {
			return outputs, err
		}
		outputs = append(outputs, output)
	}
	return outputs, nil
}

// write fills the files, and prints the text report unless one of them takes its place.
func (outputs reportOutputs) write(cmd *cobra.Command, result *judge.Report, style report.Style) (err error) {
	buffered := func(w io.Writer, write reportWriter) error {
		buffer := bufio.NewWriter(w)
		return errors.Join(write(buffer, result, style), buffer.Flush())
	}
	showText := true
	for _, output := range outputs {
		showText = showText && output.path != "-"
		failed := buffered(output.file, output.write)
		if failed == nil {
			failed = output.file.Commit()
		}
		err = errors.Join(err, failed)
	}
	if showText {
		err = errors.Join(err, buffered(cmd.OutOrStdout(), report.Text))
	}
	return err
}

func (outputs reportOutputs) discard() {
	for _, output := range outputs {
		output.file.Discard()
	}
}
