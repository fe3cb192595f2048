package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/table"
)

// markdownFindings keeps a summary within what CI systems display.
const markdownFindings = 50

// Markdown writes a summary for a CI page or a pull request.
func Markdown(w io.Writer, r *judge.Report, style Style) error {
	fmt.Fprintf(w, "## %s\n\n", table.EscapeMarkdown(verdictLine(r)))
	for _, format := range r.Formats {
		if format.Layout != nil {
			codeBlock(w, layoutLines(r, format))
		}
	}
	paragraphs(w, headingLines(r))
	deciding, others := shownFindings(r)
	if len(deciding) > 0 {
		if err := findingsTable(deciding).Markdown(w); err != nil {
			return err
		}
		fmt.Fprintln(w)
	}
	if err := verdictTable(r).Markdown(w); err != nil {
		return err
	}
	fmt.Fprintln(w)
	paragraphs(w, remarks(r))
	for _, f := range others[:min(len(others), markdownFindings)] {
		paragraphs(w, []string{briefLine(r, f)})
	}
	for i, f := range deciding[:min(len(deciding), markdownFindings)] {
		fmt.Fprintf(w, "### %d. %s\n\n", i+1, table.EscapeMarkdown(findingTitle(r, f)))
		codeBlock(w, findingLines(r, f, style))
	}
	if max(len(deciding), len(others)) > markdownFindings {
		fmt.Fprintln(w, "There are more findings; the JSON report has them all.")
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
