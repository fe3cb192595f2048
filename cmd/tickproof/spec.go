package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/table"
	"github.com/tickproof/tickproof/spec"
)

func newSpecCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "spec [FORMAT|RULE]",
		Short: "Print a format's specification, or one rule",
		Long:  "Print a format's specification as Markdown, or one rule. With no argument, list the documents.",
		Example: "  tickproof spec tickpack-price\n" +
			"  tickproof spec adapter\n" +
			"  tickproof spec XOR-LEAD-CLAMP",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listDocuments(cmd.OutOrStdout())
			}
			return printSpec(cmd.OutOrStdout(), args[0])
		},
	}
}

func listDocuments(w io.Writer) error {
	list := table.Table{Header: []string{"document"}}
	for _, level := range spec.Levels() {
		list.Header = append(list.Header, string(level)+" rules")
	}
	for _, document := range spec.Documents() {
		counts := map[spec.Level]int{}
		for _, rule := range document.Rules {
			counts[rule.Level]++
		}
		row := []string{document.Name}
		for _, level := range spec.Levels() {
			row = append(row, strconv.Itoa(counts[level]))
		}
		list.Rows = append(list.Rows, row)
	}
	err := list.Terminal(w)
	fmt.Fprintln(w, "tickproof spec DOCUMENT prints one, and tickproof spec RULE a single rule.")
	return err
}

func printSpec(w io.Writer, asked string) error {
	name := strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(asked, "_", "-")), ".md")
	if document, ok := spec.Find(name); ok {
		fmt.Fprint(w, document.Text)
		return nil
	}
	rule, ok := spec.FindRule(name)
	if !ok {
		return fmt.Errorf("no document or rule is named %q; %s", asked, specHint(name))
	}
	var documents []string
	for _, document := range spec.Documents() {
		if slices.Contains(document.Rules, rule) {
			documents = append(documents, document.Name)
		}
	}
	fmt.Fprintf(w, "%s (%s): %s\nStated in: %s\n", rule.ID, rule.Level, rule.Sentence, strings.Join(documents, ", "))
	return nil
}

// specHint offers the names that are spelled nearly like name, or contain it.
func specHint(name string) string {
	const mostOffered = 12
	var documents, ids []string
	for _, document := range spec.Documents() {
		documents = append(documents, document.Name)
		for _, rule := range document.Rules {
			ids = append(ids, rule.ID)
		}
	}
	speller := &cobra.Command{SuggestionsMinimumDistance: 2}
	for _, known := range slices.Concat(documents, slices.Compact(slices.Sorted(slices.Values(ids)))) {
		candidate := &cobra.Command{Use: known, Run: func(*cobra.Command, []string) {}}
		if strings.Contains(strings.ToLower(known), name) && !strings.HasPrefix(strings.ToLower(known), name) {
			candidate.SuggestFor = []string{name}
		}
		speller.AddCommand(candidate)
	}
	near := slices.Compact(speller.SuggestionsFor(name))
	switch {
	case name == "" || len(near) == 0:
		return "the documents are " + strings.Join(documents, ", ")
	case len(near) > mostOffered:
		near = append(near[:mostOffered], fmt.Sprintf("or one of %d more", len(near)-mostOffered))
	}
	return "did you mean " + strings.Join(near, ", ") + "?"
}
