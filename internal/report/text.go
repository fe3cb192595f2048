// Package report writes a run's report for people and for CI systems.
package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/plural"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/table"
	"github.com/tickproof/tickproof/spec"
)

// Style says how much of a report to show.
type Style struct {
	// Examples is the number of failures shown in full for each finding.
	Examples int
	// Rerun returns the command that judges one case again.
	Rerun func(failure *judge.Result) string
}

// Text writes the report for a terminal.
func Text(w io.Writer, r *judge.Report, style Style) error {
	for _, format := range r.Formats {
		if format.Layout != nil {
			printLines(w, "", append(layoutLines(r, format), ""))
		}
	}
	printLines(w, "", headingLines(r))
	deciding, others := shownFindings(r)
	for i, f := range deciding {
		printLines(w, "", []string{"", fmt.Sprint(i+1, ". ", findingTitle(r, f))})
		printLines(w, "  ", findingLines(r, f, style))
	}
	fmt.Fprintln(w)
	for _, f := range others {
		printLines(w, "", []string{briefLine(r, f)})
	}
	if len(deciding) > 1 {
		if err := findingsTable(deciding).Terminal(w); err != nil {
			return err
		}
	}
	if len(deciding) > 1 || len(others) > 0 {
		fmt.Fprintln(w)
	}
	if err := verdictTable(r).Terminal(w); err != nil {
		return err
	}
	printLines(w, "", append(remarks(r), verdictLine(r)))
	return nil
}

func printLines(w io.Writer, indent string, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(w, strings.TrimRight(indent+safetext.Line(line), " "))
	}
}

func portTitle(r *judge.Report) string { return strings.TrimSpace(r.Port.Name + " " + r.Port.Version) }

func headingLines(r *judge.Report) []string {
	against := "the given vectors"
	if r.Corpus != "" {
		against = "corpus " + r.Corpus
	}
	if run := r.Fuzz; run != nil {
		against = fmt.Sprintf("%s of seed %d, in %.1f s", cases(run.Cases), run.Seed, run.Seconds)
	}
	lines := []string{fmt.Sprintf("Port %s, judged by tickproof %s against %s", portTitle(r), r.Version, against)}
	if len(r.Port.Claims) > 0 {
		lines = append(lines, "Claims: "+codec.Params(r.Port.Claims).String())
	}
	if r.Narrowed == nil {
		lines = append(lines, "That release did not record whether a run was narrowed.")
	}
	return append(lines, limitLines(r)...)
}

// limitLines tell a port that has no profile how to get one.
func limitLines(r *judge.Report) []string {
	limits := 0
	for _, f := range r.Findings {
		if f.Claim != "" && !f.Known {
			limits++
		}
	}
	if limits == 0 || r.Probe == nil {
		return nil
	}
	lead := fmt.Sprintf("%d findings look like limits of the port.", limits)
	if limits == 1 {
		lead = "One finding looks like a limit of the port."
	}
	return []string{lead + " To claim those that it refuses, and judge the rest with --profile:", "  " + safetext.Command(r.Probe...)}
}

// layoutLines stand in for the wall of broken rules that a foreign layout causes.
func layoutLines(r *judge.Report, format judge.FormatVerdict) []string {
	layout := format.Layout
	lines := []string{
		fmt.Sprintf("%s has a layout of its own, not that of %s.", portTitle(r), format.Format),
		fmt.Sprintf("It round-trips %d of %d samples through its own streams, of which %d can be read as %s.",
			layout.RoundTrips, layout.Samples, layout.Readable, format.Format),
		fmt.Sprintf("The format that fits is %s: name that in the adapter's hello, or in --format for a command.", layout.Fits),
	}
	if r.Probe != nil {
		lines = append(lines, "Then this finds its limits and, for a Gorilla codec, its layout:", "  "+safetext.Command(r.Probe...))
	}
	lines = append(lines, "", "  "+layout.Example.ID)
	for _, line := range layout.Example.Describe()[1:] {
		lines = append(lines, "    "+line)
	}
	return lines
}

func verdictTable(r *judge.Report) table.Table {
	t := table.Table{Header: []string{"format"}}
	for _, level := range spec.Levels() {
		title := string(level)
		if !r.Requires(level) {
			title += " (not required)"
		}
		t.Header = append(t.Header, title)
	}
	for _, format := range r.Formats {
		row := []string{format.Format}
		for _, v := range format.Levels {
			row = append(row, levelCell(v))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func levelCell(v judge.LevelVerdict) string {
	var cell string
	switch v.State {
	case judge.NotApplicable:
		if v.LeftOut > 0 {
			return "not run"
		}
		return "-"
	case judge.Holds:
		cell = fmt.Sprintf("holds: %d passed", v.Passed)
	case judge.HoldsButKnown:
		if cell = "known failures"; v.Known > 0 {
			cell += fmt.Sprintf(": %d of %d", v.Known, v.Judged())
		}
	case judge.NotJudged:
		cell = "NOT JUDGED"
	case judge.Fails:
		if cell = "FAILS"; v.Failed > 0 {
			cell += fmt.Sprintf(": %d of %d", v.Failed, v.Judged())
		}
	}
	if v.Skipped > 0 {
		cell += fmt.Sprintf(", %d skipped", v.Skipped)
	}
	if v.LeftOut > 0 {
		cell += fmt.Sprintf(", %d not run", v.LeftOut)
	}
	return cell
}

// levelReasons explain each level whose state its own failures do not.
func levelReasons(r *judge.Report, include func(judge.LevelVerdict) bool) (lines []string) {
	for _, format := range r.Formats {
		for _, v := range format.Levels {
			if v.Reason != "" && include(v) {
				lines = append(lines, fmt.Sprintf("%s, %s: %s.", format.Format, v.Level, v.Reason))
			}
		}
	}
	return lines
}

const (
	skipReasonsShown  = 8
	environmentRemark = "The commands here leave out the environment variables that the port was given. Set them first."
)

// remarks are what the table cannot show.
func remarks(r *judge.Report) []string {
	lines := append(slices.Clone(r.Notes), levelReasons(r, func(judge.LevelVerdict) bool { return true })...)
	skips := map[string]int{}
	for _, c := range r.Cases {
		if c.Status == judge.Skip {
			skips[safetext.Clip(c.Message, 200)]++
		}
	}
	reasons := slices.Sorted(maps.Keys(skips))
	slices.SortStableFunc(reasons, func(a, b string) int { return skips[b] - skips[a] })
	for _, reason := range reasons[:min(len(reasons), skipReasonsShown)] {
		lines = append(lines, fmt.Sprintf("Skipped %s: %s", cases(skips[reason]), reason))
	}
	if r.EnvironmentLeftOut && len(r.Findings) > 0 {
		lines = append(lines, environmentRemark)
	}
	for _, narrowing := range r.Narrowed {
		lines = append(lines, narrowing.String())
	}
	for _, problem := range r.Problems {
		lines = append(lines, "Problem: "+problem)
	}
	return lines
}

func verdictLine(r *judge.Report) string {
	line := fmt.Sprintf("%s: %d passed, %d failed", map[bool]string{true: "PASS", false: "FAIL"}[r.Passed], r.Totals.Passed, r.Totals.Failed)
	if r.Totals.Known > 0 {
		line += ", " + plural.Count(r.Totals.Known, "known failure")
	}
	line += fmt.Sprintf(", %d skipped (required: %s)", r.Totals.Skipped, judge.JoinLevels(r.Required))
	line += findingsSummary(r)
	var narrowedBy []string
	for _, narrowing := range r.Narrowed {
		narrowedBy = append(narrowedBy, narrowing.By)
	}
	if narrowedBy = slices.Compact(narrowedBy); len(narrowedBy) > 0 {
		line += "; NARROWED by " + strings.Join(narrowedBy, ", ")
	}
	return line
}
