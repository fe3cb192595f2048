package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/conformance"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/exportguide"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/port/files"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/vectors"
)

func newVectorsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "vectors",
		Short: "List or export the corpus",
		Args:  cobra.NoArgs, // so that a mistyped subcommand is an error
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newVectorsListCommand(), newVectorsExportCommand())
	return cmd
}

// corpusSelection is the flags that pick cases from the corpus.
type corpusSelection struct {
	formats, patterns []string
	claims            []string
	vectors           string
	starter           bool
	profile           profileFlag
}

func (s *corpusSelection) catalog() judge.Catalog {
	return conformance.Port{Formats: s.formats, Profile: s.profile.profile}.Catalog()
}

func (s *corpusSelection) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&s.formats, "format", nil, "only this `FORMAT` (repeatable)")
	s.profile.register(cmd)
	cmd.Flags().StringArrayVar(&s.claims, "claim", nil, "the columns of any-table, as `columns=LIST`")
	cmd.Flags().StringArrayVar(&s.patterns, "case", nil, "only ids that match `PATTERN`: an id, a folder of ids, or either with * (repeatable)")
	cmd.Flags().StringVar(&s.vectors, "vectors", "", "take the vectors in this `folder` or file instead of the corpus")
	cmd.Flags().BoolVar(&s.starter, "starter", false, "only about a hundred small cases a format, which still touch every rule")
}

func (s *corpusSelection) cases(cmd *cobra.Command) ([]*vectors.Case, error) {
	if err := refuseEmpty(cmd, "vectors"); err != nil {
		return nil, err
	}
	if given, err := claims.New(nil, s.claims, s.catalog().Names()); err == nil && len(given.WithoutColumns()) > 0 {
		return nil, errors.New("here --claim gives only the columns of any-table")
	}
	catalog, err := suites.WithColumns(s.catalog(), s.profile.profile.ClaimsWith(s.claims))
	if err != nil {
		return nil, err
	}
	cases, err := suites.Select(catalog, s.vectors, s.profile.profile.FormatsOr(s.formats), s.patterns)
	if s.starter {
		cases = suites.StarterSet(cases)
	}
	return cases, err
}

func newVectorsListCommand() *cobra.Command {
	var selection corpusSelection
	var notes bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "Print each case's id, kind, rows and rules, separated by tabs",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cases, err := selection.cases(cmd)
			if err != nil {
				return err
			}
			catalog := selection.catalog()
			var out strings.Builder
			for _, c := range cases {
				f, _ := catalog.Format(c.Format)
				f, _ = f.For(c.Params)
				cells := []string{c.ID(), string(c.Kind), strconv.Itoa(f.Schema.Rows(c.Values)), strings.Join(c.Rules, ",")}
				if notes {
					cells = append(cells, c.Note)
				}
				fmt.Fprintln(&out, strings.Join(cells, "\t"))
			}
			fmt.Fprint(cmd.OutOrStdout(), out.String())
			return nil
		},
	}
	selection.addFlags(cmd)
	cmd.Flags().BoolVar(&notes, "notes", false, "also print which fault each case is after")
	return cmd
}

func newVectorsExportCommand() *cobra.Command {
	var selection corpusSelection
	cmd := &cobra.Command{
		Use:   "export DIR",
		Short: "Write the corpus as plain JSON, and each input as a raw file",
		Long: "Write the corpus as plain JSON, a file for each format, and each input as a raw file.\n" +
			"A README and the formats' documents come with them. Begin a new port with --starter.\n" +
			"manifest.csv lists the calls for a port that works through files; `tickproof run --outputs DIR` judges its results.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cases, err := selection.cases(cmd)
			if err != nil {
				return err
			}
			catalog := selection.catalog()
			if err := files.ExportWithVectors(args[0], suites.EasiestFirst(cases), catalog); err != nil {
				return err
			}
			printWritten(cmd, args[0], cases)
			exported, err := catalog.Named(files.FormatsAmong(cases))
			if err != nil {
				return err
			}
			kept, err := exportguide.Write(cmd.Context(), args[0], exported)
			for _, path := range kept {
				fmt.Fprintf(cmd.OutOrStdout(), "note: %s was there already, and is left as it is\n", safetext.Line(path))
			}
			return err
		},
	}
	selection.addFlags(cmd)
	return cmd
}

func printWritten(cmd *cobra.Command, dir string, cases []*vectors.Case) {
	noun := "vectors"
	if len(cases) == 1 {
		noun = "vector"
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Wrote %d %s to %s: %s\n", len(cases), noun, safetext.Line(dir), strings.Join(files.FormatsAmong(cases), ", "))
}
