package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/layoutdoc"
	"github.com/tickproof/tickproof/internal/table"
	"github.com/tickproof/tickproof/spec"
)

func newSpecCommand() *cobra.Command {
	var profile profileFlag
	cmd := &cobra.Command{
		Use:   "spec [FORMAT|RULE]",
		Short: "Print a format's specification, or one rule",
		Long:  "Print a format's specification as Markdown, or one rule. With no argument, list the documents.",
		Example: "  tickproof spec tickpack-price\n" +
			"  tickproof spec adapter\n" +
			"  tickproof spec --profile my-port.json\n" +
			"  tickproof spec XOR-LEAD-CLAMP",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			documents, err := layoutdoc.Documents(cmd.Context())
			if err == nil && profile.profile != nil {
				documents, err = withProfileDocument(cmd.Context(), documents, &profile)
				args = append(args, profile.profile.LayoutName())
			}
			switch {
			case err != nil:
				return err
			case len(args) == 0:
				return listDocuments(cmd.OutOrStdout(), documents)
			}
			return printSpec(cmd.OutOrStdout(), documents, args[0])
		},
	}
	profile.register(cmd)
	return cmd
}

// withProfileDocument puts the document of a profile's layout before the others.
func withProfileDocument(ctx context.Context, others []spec.Document, profile *profileFlag) ([]spec.Document, error) {
	format, err := profile.described()
	if err != nil {
		return nil, err
	}
	document, err := layoutdoc.Document(ctx, format)
	return append([]spec.Document{document}, others...), err
}

func listDocuments(w io.Writer, all []spec.Document) error {
	list := table.Table{Header: []string{"document"}}
	for _, level := range spec.Levels() {
		list.Header = append(list.Header, string(level)+" rules")
	}
	for _, document := range all {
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

func printSpec(w io.Writer, all []spec.Document, asked string) error {
	name := strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(asked, "_", "-")), ".md")
	if at := slices.IndexFunc(all, func(d spec.Document) bool { return d.Name == name }); at >= 0 {
		fmt.Fprint(w, all[at].Text)
		return nil
	}
	if document, ok := spec.Find(name); ok { // the any- formats share one
		fmt.Fprint(w, document.Text)
		return nil
	}
	rule, ok := spec.FindRule(name)
	if !ok {
		return fmt.Errorf("no document or rule is named %q; %s", asked, specHint(all, name))
	}
	var documents []string
	for _, document := range all {
		if slices.Contains(document.Rules, rule) {
			documents = append(documents, document.Name)
		}
	}
	fmt.Fprintf(w, "%s (%s): %s\nStated in: %s\n", rule.ID, rule.Level, rule.Sentence, strings.Join(documents, ", "))
	return nil
}

// specHint offers the names that are spelled nearly like name, or contain it.
func specHint(all []spec.Document, name string) string {
	const mostOffered = 12
	var documents, ids []string
	for _, document := range all {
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
