package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/table"
)

// markdownGroups keeps a summary within what CI systems display.
const markdownGroups = 50

// Markdown writes a summary for a CI page or a pull request.
func Markdown(w io.Writer, r *judge.Report, style Style) error {
	fmt.Fprintf(w, "## %s\n\n", table.EscapeMarkdown(verdictLine(r)))
	for _, format := range r.Formats {
		if format.Layout != nil {
			codeBlock(w, layoutLines(r, format))
		}
	}
	paragraphs(w, headingLines(r))
	if err := verdictTable(r).Markdown(w); err != nil {
		return err
	}
	fmt.Fprintln(w)
	paragraphs(w, remarks(r))
	groups := shownGroups(r)
	for _, group := range groups[:min(len(groups), markdownGroups)] {
		fmt.Fprintf(w, "### %s\n\n", table.EscapeMarkdown(groupTitle(r, group)))
		codeBlock(w, groupLines(r, group, style))
	}
	if len(groups) > markdownGroups {
		fmt.Fprintf(w, "%d more rules are broken; the JSON report has them all.\n", len(groups)-markdownGroups)
	}
	return nil
}

func paragraphs(w io.Writer, lines []string) {
	for _, line := range lines {
		fmt.Fprintf(w, "%s\n\n", table.EscapeMarkdown(line))
	}
}

// codeBlock has a fence longer than any in the lines, which therefore cannot end it.
func codeBlock(w io.Writer, lines []string) {
	fence := "```"
	for slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, fence) }) {
		fence += "`"
	}
	printLines(w, "", slices.Concat([]string{fence + "text"}, lines, []string{fence, ""}))
}
