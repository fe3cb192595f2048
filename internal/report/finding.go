package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/plural"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/table"
)

// shownFindings returns the findings that fail the run, which are shown in full, and the others,
// which get a line each. A foreign layout is described once, in place of all that it breaks.
func shownFindings(r *judge.Report) (deciding, others []*judge.Finding) {
	decides := r.Deciding()
	for i := range r.Findings {
		f := &r.Findings[i]
		foreign := slices.ContainsFunc(r.Formats, func(v judge.FormatVerdict) bool { return v.Format == f.Format && v.Layout != nil })
		switch {
		case foreign:
		case decides[f.ID]:
			deciding = append(deciding, f)
		default:
			others = append(others, f)
		}
	}
	return deciding, others
}

var halfPhrases = map[judge.Half]string{
	judge.Encoder: " in the encoder", judge.Decoder: " in the decoder", judge.Both: " in both encoder and decoder",
}

func findingTitle(r *judge.Report, f *judge.Finding) string {
	phrase := f.Gravity.Phrase()
	if f.Gravity == judge.DataChanged && f.Cause == judge.Rejected {
		phrase = "data taken without an error, and then unreadable"
	}
	title := fmt.Sprintf("%s%s%s: %s breaks %s (%s)",
		strings.ToUpper(phrase[:min(1, len(phrase))]), phrase[min(1, len(phrase)):], halfPhrases[f.Half], f.Format, f.Rule, f.Level)
	if r.Fuzz != nil {
		return title // its report holds only the shrunk example
	}
	return title + " in " + cases(f.Cases)
}

func cases(n int) string { return plural.Count(n, "case") }

func findingLines(r *judge.Report, f *judge.Finding, style Style) (lines []string) {
	for _, rule := range f.Smallest.Rules {
		if rule != f.Rule && f.Smallest.Cause.Faulted() {
			lines = append(lines, r.Sentence(rule))
		}
	}
	lines = append(lines, r.Sentence(f.Rule))
	if f.Message != f.Smallest.Message {
		lines = append(lines, f.Message)
	}
	if f.Common != "" {
		lines = append(lines, f.Common)
	}
	if f.Claim != "" {
		lines = append(lines, "The claim that would accept this: "+f.Claim)
	}
	if style.Examples == 0 {
		return lines
	}
	heading := f.Smallest.ID
	if f.Shrunk {
		heading = "Shrunk from " + heading
	}
	lines = append(lines, exampleLines(heading, &f.Smallest, f.Observed, style)...)
	further := slices.DeleteFunc(r.CasesOf(f), func(c *judge.Result) bool { return c.ID == f.Smallest.ID })
	for _, failure := range further[:min(len(further), style.Examples-1)] {
		lines = append(lines, exampleLines(failure.ID, failure, nil, style)...)
	}
	return lines
}

func exampleLines(heading string, failure *judge.Result, observed []string, style Style) []string {
	lines := []string{"", heading}
	for _, line := range slices.Concat(failure.Describe(), observed) {
		lines = append(lines, "  "+line)
	}
	if style.Rerun != nil {
		lines = append(lines, "  rerun: "+style.Rerun(failure))
	}
	return lines
}

// briefLine is all that is shown of a finding that does not fail the run.
func briefLine(r *judge.Report, f *judge.Finding) string {
	why := "Not required"
	if f.Known {
		why = "Known"
	}
	if r.Fuzz != nil {
		return fmt.Sprintf("%s: %s, %s: %s", why, f.ID, f.Gravity.Phrase(), safetext.Clip(f.Message, 160))
	}
	return fmt.Sprintf("%s: %s, %s in %s: %s", why, f.ID, f.Gravity.Phrase(), cases(f.Cases), safetext.Clip(f.Message, 160))
}

func findingsTable(findings []*judge.Finding) table.Table {
	t := table.Table{Header: []string{"", "what happens", "finding", "where", "cases"}}
	for i, f := range findings {
		t.Rows = append(t.Rows, []string{fmt.Sprint(i + 1), f.Gravity.Phrase(), f.ID, string(f.Half), fmt.Sprint(f.Cases)})
	}
	return t
}

// findingsSummary counts the findings that fail the run by their gravity.
func findingsSummary(r *judge.Report) string {
	findings, _ := shownFindings(r)
	var counts []string
	for _, gravity := range judge.Gravities() {
		n := len(slices.DeleteFunc(slices.Clone(findings), func(f *judge.Finding) bool { return f.Gravity != gravity }))
		if n > 0 {
			counts = append(counts, fmt.Sprintf("%s (%d)", gravity.Phrase(), n))
		}
	}
	if len(counts) == 0 {
		return ""
	}
	return "; " + plural.Count(len(findings), "finding") + ": " + strings.Join(counts, ", ")
}
