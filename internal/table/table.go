// Package table prints tables of text for a terminal or in Markdown, and escapes the cells.
// It has nothing to do with tables of ticks.
package table

import (
	"io"
	"regexp"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/tickproof/tickproof/internal/safetext"
)

// Table is a header and rows of the same length.
type Table struct {
	Header []string
	Rows   [][]string
}

// Terminal prints the table with plain rules.
func (t Table) Terminal(w io.Writer) error {
	ascii := tw.Rendition{Symbols: tw.NewSymbols(tw.StyleASCII)}
	return t.render(w, renderer.NewBlueprint(ascii), safetext.Line)
}

// Markdown prints the table as Markdown.
func (t Table) Markdown(w io.Writer) error {
	return t.render(w, renderer.NewMarkdown(), EscapeMarkdown)
}

var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "~", `\~`, "#", `\#`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "&#64;", "://", "&#58;//",
)

// EscapeMarkdown makes text show as itself inside a line of Markdown.
func EscapeMarkdown(text string) string { return markdownEscaper.Replace(safetext.Line(text)) }

func (t Table) render(w io.Writer, style tw.Renderer, escape func(string) string) error {
	alignment := tw.CellAlignment{PerColumn: t.alignments()}
	writer := tablewriter.NewTable(w,
		tablewriter.WithRenderer(style),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignmentConfig(alignment),
		tablewriter.WithRowAlignmentConfig(alignment),
	)
	escaped := func(cells []string) []string {
		out := make([]string, len(cells))
		for i, cell := range cells {
			out[i] = escape(cell)
		}
		return out
	}
	writer.Header(escaped(t.Header))
	for _, row := range t.Rows {
		if err := writer.Append(escaped(row)); err != nil {
			return err
		}
	}
	return writer.Render()
}

var figure = regexp.MustCompile(`^[-+]?\d`)

// alignments puts a column to the right if most of its cells are figures.
func (t Table) alignments() []tw.Align {
	alignments := make([]tw.Align, len(t.Header))
	for column := range alignments {
		balance := 0
		for _, row := range t.Rows {
			switch cell := row[column]; {
			case figure.MatchString(cell):
				balance++
			case cell != "" && cell != "-":
				balance--
			}
		}
		alignments[column] = tw.AlignLeft
		if balance > 0 {
			alignments[column] = tw.AlignRight
		}
	}
	return alignments
}
