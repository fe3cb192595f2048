package comparison

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/table"
)

// WriteTerminal prints the comparison as plain tables.
func (c *Comparison) WriteTerminal(w io.Writer, details bool) error {
	return table.WriteTerminal(w, c.sections(details))
}

// WriteMarkdown prints the comparison as Markdown.
func (c *Comparison) WriteMarkdown(w io.Writer, details bool) error {
	return table.WriteMarkdown(w, c.sections(details))
}

// sections are the table and its legend, and with details also the findings and the figures on each file.
func (c *Comparison) sections(details bool) []table.Section {
	sections := []table.Section{{Table: c.table(), Lines: c.Legend()}}
	if !details {
		return sections
	}
	if lines := c.findingLines(); len(lines) > 0 {
		sections = append(sections, table.Section{Title: "Findings", Lines: lines})
	}
	for _, g := range c.Groups {
		if len(g.Data) > 0 {
			sections = append(sections, g.section())
		}
	}
	if len(c.Notes) > 0 {
		sections = append(sections, table.Section{Title: "How the files were read", Lines: c.Notes})
	}
	return sections
}

func (c *Comparison) table() table.Table {
	t := table.Table{Header: slices.Concat([]string{"rows", "codec"}, Headings(), []string{"bytes/row", "encode MB/s", "decode MB/s"})}
	if !c.timed() {
		t.Header = t.Header[:len(t.Header)-2]
	}
	add := func(cells ...string) {
		t.Rows = append(t.Rows, append(cells, make([]string, len(t.Header))...)[:len(t.Header)])
	}
	for _, g := range c.Groups {
		name := g.Name
		for _, row := range g.Rows {
			cells := []string{name, row.Name}
			for _, cell := range row.Cells() {
				cells = append(cells, cell.Text)
			}
			add(append(cells, row.Total.Cells()...)...)
			name = ""
		}
	}
	for _, p := range c.Ports {
		if what, _, _ := strings.Cut(p.Failure, ":"); p.Failure != "" {
			add("-", p.Name, what)
		}
	}
	return t
}

func (c *Comparison) timed() bool {
	return slices.ContainsFunc(c.Groups, func(g *Group) bool {
		return slices.ContainsFunc(g.Rows, func(r *Row) bool { return r.Total != nil && r.Total.Encode+r.Total.Decode > 0 })
	})
}

// Cells returns the bytes a row and the two speeds as text, with a dash for what was not measured.
func (f *Figures) Cells() []string {
	cells := []string{"-", "-", "-"}
	if f == nil {
		return cells
	}
	if f.Bytes > 0 {
		cells[0] = fmt.Sprintf("%.3f", f.BytesPerRow)
	}
	for i, speed := range []float64{f.Encode, f.Decode} {
		if speed > 0 {
			cells[1+i] = table.Rate(speed)
		}
	}
	return cells
}

// Legend returns the sentences that go below the table.
func (c *Comparison) Legend() (lines []string) {
	for _, p := range c.Ports {
		if p.Failure != "" {
			lines = append(lines, p.Name+" "+p.Failure)
		}
	}
	for _, g := range c.Groups {
		lines = append(lines, g.TotalsNote())
	}
	data := "the tick files"
	if c.Synthetic {
		data = "synthetic data"
	}
	lines = append(lines, "The first three verdicts are on the test corpus; the last, and the figures, on "+data+
		". Figures compare only within one kind of rows.")
	if c.timed() {
		lines = append(lines, "MB/s count the input, at 8 bytes a number. "+c.Machine+".")
	}
	return lines
}

// TotalsNote says in a sentence which data the totals cover.
func (g *Group) TotalsNote() string {
	if len(g.Data) == 0 {
		return g.Name + ": the data has no such rows."
	}
	rows, inputs := 0, 0
	for _, d := range g.Data {
		if d.InTotals {
			rows, inputs = rows+d.Rows, inputs+1
		}
	}
	note := fmt.Sprintf("%s: %d rows", g.Name, rows)
	if inputs < len(g.Data) {
		note += fmt.Sprintf(" from the %d of %d inputs that every codec with figures keeps", inputs, len(g.Data))
	} else if inputs > 1 {
		note += fmt.Sprintf(" from %d inputs", inputs)
	}
	if g.PieceRows > 0 {
		note += fmt.Sprintf(", in streams of at most %d", g.PieceRows)
	}
	return note + "."
}

// findingLines has a line for each finding behind a cell.
func (c *Comparison) findingLines() (lines []string) {
	cited := map[[2]string]bool{}
	for _, g := range c.Groups {
		for _, row := range g.Rows {
			for _, cell := range row.Cells() {
				for _, id := range cell.Findings {
					cited[[2]string{row.Port, id}] = true
				}
			}
		}
	}
	for _, gravity := range judge.Gravities() {
		for _, p := range c.Ports {
			if p.Report == nil {
				continue
			}
			for _, f := range p.Report.Findings {
				if f.Gravity == gravity && cited[[2]string{p.Name, f.ID}] {
					lines = append(lines, fmt.Sprintf("%s: %s (%s): %s", p.Name, gravity.Phrase(), f.ID, safetext.Clip(f.Message, 160)))
				}
			}
		}
	}
	return lines
}

// section lists the sizes on each input, and says once for each codec why it has none on some.
func (g *Group) section() table.Section {
	s := table.Section{Title: "Bytes a row: " + g.Name, Table: table.Table{Header: []string{"data"}}}
	for _, d := range g.Data {
		s.Table.Rows = append(s.Table.Rows, []string{d.Name})
	}
	for _, row := range g.Rows {
		s.Table.Header = append(s.Table.Header, row.Name)
		told := map[Fate]bool{}
		for i, result := range row.Results {
			cell := string(result.Fate)
			if result.Fate == Kept {
				cell = result.Figures.Cells()[0]
			}
			s.Table.Rows[i] = append(s.Table.Rows[i], cell)
			if result.Message != "" && !told[result.Fate] {
				s.Lines = append(s.Lines, fmt.Sprintf("%s on %s: %s", row.Name, g.Data[i].Name, result.Message))
				told[result.Fate] = true
			}
		}
	}
	return s
}
