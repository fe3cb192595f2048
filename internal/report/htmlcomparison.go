package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/comparison"
	"github.com/tickproof/tickproof/internal/plural"
)

// pageComparison takes the place of the overview of ports.
type pageComparison struct {
	Headings, FigureHeadings []string
	Groups                   []codecGroup
	// Changing are the ports that change data silently.
	Changing []portLink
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
	cellTones      = map[comparison.Tone]string{
		comparison.Good: tonePass, comparison.Caution: toneQualified, comparison.Bad: toneFail, comparison.Unknown: "unknown",
	}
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
	p.Comparison, p.Headline = shown, shown.headline()
	return p.write(w)
}

// headline also notes the ports that change data.
func (c *pageComparison) headline() string {
	tested := map[string]bool{}
	for _, group := range c.Groups {
		for _, row := range group.Codecs {
			if row.Kind != comparison.Tested {
				continue
			}
			tested[row.Port] = true
			if changesData(row.Row) && !slices.ContainsFunc(c.Changing, func(l portLink) bool { return l.Title == row.Port }) {
				c.Changing = append(c.Changing, portLink{row.Port, cmp.Or(row.Verdicts[0].Address, row.Address)})
			}
		}
	}
	title := plural.Count(len(tested), "port") + " compared"
	switch len(c.Changing) {
	case 0:
		return title
	case 1:
		return title + ": 1 changes data silently"
	}
	return fmt.Sprintf("%s: %d change data silently", title, len(c.Changing))
}

// Covers is the group's note on its totals, after the name with which it begins.
func (g codecGroup) Covers() string { return strings.TrimPrefix(g.TotalsNote(), g.Name) }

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
