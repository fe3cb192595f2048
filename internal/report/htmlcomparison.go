package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/tickproof/tickproof/internal/comparison"
)

// pageComparison takes the place of the overview of ports.
type pageComparison struct {
	Headings, FigureHeadings []string
	Groups                   []codecGroup
	// Failures are about the ports that could not be judged.
	Failures, Notes []string
}

type codecGroup struct {
	*comparison.Group
	Codecs []codecRow
	Plots  []plot
}

type codecRow struct {
	*comparison.Row
	Address           string
	Verdicts, Figures []codecCell
}

type codecCell struct{ Label, Text, Tone, Address string }

var (
	figureHeadings = []string{"bytes a row", "encode MB/s", "decode MB/s"}
	cellTones      = map[comparison.Tone]string{comparison.Good: tonePass, comparison.Caution: toneQualified, comparison.Bad: toneFail}
)

// ComparisonHTML writes the page of [HTML] on a comparison's ports, led by its table and plots.
func ComparisonHTML(w io.Writer, c *comparison.Comparison) error {
	shown := &pageComparison{Headings: comparison.Headings(), FigureHeadings: figureHeadings}
	var reports []Named
	for _, port := range c.Ports {
		if port.Report == nil {
			shown.Failures = append(shown.Failures, port.Name+" "+port.Failure)
			continue
		}
		reports = append(reports, Named{port.Name, port.Report})
	}
	p, err := newPage(reports, func(r Named) (title, address string) { return r.Name, r.Name })
	if err != nil {
		return err
	}
	said := slices.Clone(shown.Failures)
	for _, group := range c.Groups {
		shown.Groups = append(shown.Groups, newCodecGroup(group, p.Ports))
		said = append(said, group.TotalsNote())
	}
	shown.Notes = slices.DeleteFunc(slices.Concat(c.Legend(), c.Notes), func(line string) bool { return slices.Contains(said, line) })
	p.Comparison = shown
	p.Headline, p.Summary = comparisonHeadline(c)
	return p.write(w)
}

func comparisonHeadline(c *comparison.Comparison) (title, summary string) {
	tested, changing := 0, 0
	for _, port := range c.Ports {
		var rows []*comparison.Row
		for _, group := range c.Groups {
			rows = append(rows, group.Rows...)
		}
		rows = slices.DeleteFunc(rows, func(row *comparison.Row) bool { return row.Kind != comparison.Tested || row.Port != port.Name })
		if len(rows) > 0 {
			tested++
		}
		if slices.ContainsFunc(rows, changesData) {
			changing++
		}
	}
	title = counted(tested, "port") + " compared"
	switch changing {
	case 0:
	case 1:
		title += ": 1 changes data silently"
	default:
		title += fmt.Sprintf(": %d change data silently", changing)
	}
	return title, "Tickproof's own codecs and zstd stand beside them, in plain type. The smallest comes first."
}

func changesData(row *comparison.Row) bool {
	return row.Changes.Tone == comparison.Bad || changesThisData(row)
}

func changesThisData(row *comparison.Row) bool {
	return slices.ContainsFunc(row.Results, func(r comparison.Result) bool { return r.Fate == comparison.Changed })
}

func newCodecGroup(group *comparison.Group, ports []*pagePort) codecGroup {
	g := codecGroup{Group: group, Plots: plotsOf(group.Rows)}
	for _, row := range group.Rows {
		port := new(pagePort)
		if at := slices.IndexFunc(ports, func(p *pagePort) bool { return p.Name == row.Port }); at >= 0 {
			port = ports[at]
		}
		g.Codecs = append(g.Codecs, newCodecRow(row, port))
	}
	return g
}

func newCodecRow(row *comparison.Row, port *pagePort) codecRow {
	shown := codecRow{Row: row, Address: port.Address}
	// Of the bad verdicts, only those on lost data are red.
	lost := []bool{true, false, false, changesThisData(row)}
	for i, cell := range row.Cells() {
		verdict := codecCell{Label: comparison.Headings()[i], Text: cell.Text, Tone: cellTones[cell.Tone]}
		if len(cell.Findings) > 0 {
			verdict.Address = port.Address
			if f := port.findings[cell.Findings[0]]; f != nil {
				verdict.Address, verdict.Tone = f.Address, string(f.Gravity)
			}
		}
		if cell.Tone == comparison.Bad && lost[i] {
			verdict.Tone = toneLost
		}
		shown.Verdicts = append(shown.Verdicts, verdict)
	}
	for i, text := range row.Total.Cells() {
		shown.Figures = append(shown.Figures, codecCell{Label: figureHeadings[i], Text: text})
	}
	return shown
}
