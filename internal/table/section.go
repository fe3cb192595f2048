package table

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/tickproof/tickproof/internal/safetext"
)

// Section is a title, a table and lines below it; each may be missing.
type Section struct {
	Title string
	Table Table
	Lines []string
}

// WriteTerminal prints sections as plain text.
func WriteTerminal(w io.Writer, sections []Section) error {
	return write(w, sections, "%s\n", "%s\n", safetext.Line, Table.Terminal)
}

// WriteMarkdown prints sections as Markdown.
func WriteMarkdown(w io.Writer, sections []Section) error {
	withGap := func(t Table, w io.Writer) error {
		defer fmt.Fprintln(w)
		return t.Markdown(w)
	}
	return write(w, sections, "### %s\n\n", "- %s\n", EscapeMarkdown, withGap)
}

func write(w io.Writer, sections []Section, title, line string, escape func(string) string, draw func(Table, io.Writer) error) error {
	var parts []string
	for _, s := range sections {
		var out bytes.Buffer
		if s.Title != "" {
			fmt.Fprintf(&out, title, escape(s.Title))
		}
		if len(s.Table.Rows) > 0 {
			if err := draw(s.Table, &out); err != nil {
				return err
			}
		}
		for _, text := range s.Lines {
			fmt.Fprintf(&out, line, escape(text))
		}
		parts = append(parts, strings.TrimRight(out.String(), "\n"))
	}
	_, err := fmt.Fprintln(w, strings.Join(parts, "\n\n"))
	return err
}

// Rate writes a speed with at least three digits, and no exponent.
func Rate(speed float64) string {
	if speed < 100 {
		return fmt.Sprintf("%.3g", speed)
	}
	return fmt.Sprintf("%.0f", speed)
}
