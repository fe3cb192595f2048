package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/report"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/suites"
)

func newReportCommand() *cobra.Command {
	var path string
	var force bool
	cmd := &cobra.Command{
		Use:   "report REPORT.json... -o PAGE.html",
		Short: "Show JSON reports side by side on one page",
		Long: "Show the reports of `tickproof run --json` or `fuzz --json`, a row a port and the gravest findings first,\n" +
			"or the comparison of `tickproof compare --json`.\n" +
			"The page needs no network. The status is 0 once it is written, whatever the verdicts.",
		Example: "  tickproof report old.json new.json -o report.html",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if path == "" {
				return errors.New("name the page with -o FILE, or -o - for standard output")
			}
			write, err := readPage(args, path)
			if err != nil {
				return err
			}
			files, err := createOutputs(cmd, force, path)
			if err != nil {
				return err
			}
			defer files.discard()
			err = files.fill(path, write)
			if err == nil && !files[path].IsStdout {
				fmt.Fprintln(cmd.OutOrStdout(), "wrote", safetext.Line(path))
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&path, "output", "o", "", "the `file` to write; - is standard output")
	cmd.Flags().BoolVar(&force, "force", false, "replace an existing file")
	return cmd
}

// reportLimit is some ten times the report on a port that fails the whole corpus.
var reportLimit = infile.Limit{Bytes: 256 << 20, What: "a report"}

// readPage reads reports, or one comparison, and returns the function that writes their page.
func readPage(paths []string, output string) (func(io.Writer) error, error) {
	var reports []report.Named
	page, _ := os.Stat(output) // there need be none yet
	for _, path := range paths {
		if input, err := os.Stat(path); err == nil && os.SameFile(input, page) {
			return nil, fmt.Errorf("the page would replace %s, which it is made from", path)
		}
		text, err := readText(path, reportLimit)
		if err != nil {
			return nil, err
		}
		switch compared, err := report.ParseComparison(text); {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, err)
		case compared != nil && len(paths) > 1:
			return nil, fmt.Errorf("%s is a comparison, which takes a page of its own", path)
		case compared != nil:
			return func(w io.Writer) error { return report.ComparisonHTML(w, compared) }, nil
		}
		parsed, err := report.ParseJSON(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		parsed.AddRules(suites.Builtin()) // a report of 0.1.0 holds only their ids
		reports = append(reports, report.Named{Name: path, Report: parsed})
	}
	return func(w io.Writer) error { return report.HTML(w, reports) }, nil
}
