// Package layoutdoc writes the complete document of a Gorilla layout that is described as data.
package layoutdoc

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/streamcheck"
	"github.com/tickproof/tickproof/spec"
)

//go:embed layout.tmpl
var outline string

// page is what the outline is executed on.
type page struct {
	layout.Layout
	Format  *codec.Format
	Example string
}

// Document returns the document of a format that has a [codec.Format.Layout].
func Document(ctx context.Context, f *codec.Format) (spec.Document, error) {
	p := page{Layout: f.Layout.Layout(), Format: f}
	values, params := example(f)
	var err error
	if p.Example, err = Trace(ctx, f, values, params); err != nil {
		return spec.Document{}, err
	}
	return spec.Assemble(f.Name, outline, p)
}

// Documents returns the embedded documents and those of the table's described layouts, sorted by name.
func Documents(ctx context.Context) ([]spec.Document, error) {
	described, err := Among(ctx, codec.Described())
	byName := func(a, b spec.Document) int { return strings.Compare(a.Name, b.Name) }
	return slices.SortedFunc(slices.Values(slices.Concat(spec.Documents(), described)), byName), err
}

// Among returns the documents of those formats that are known by their layout alone.
func Among(ctx context.Context, formats []*codec.Format) (documents []spec.Document, err error) {
	for _, f := range formats {
		if !f.Untuned || f.Layout == nil {
			continue
		}
		document, err := Document(ctx, f)
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	return documents, nil
}

// example returns the rows of the worked example: the Gorilla paper's Figure 2, and two more that
// reuse a window and have a negative delta of delta. A layout that cannot hold them gets as many as it can.
func example(f *codec.Format) ([]byte, codec.Params) {
	floats := []uint64{0x4028 << 48, 0x4028 << 48, 0x4038 << 48, 0x4028 << 48, 0x402f << 48}
	for rows := len(floats); rows > 0; rows-- {
		for _, start := range []uint64{1427162400, 0} {
			columns := [][]uint64{[]uint64{start + 62, start + 122, start + 182, start + 306, start + 366}[:rows], floats[:rows]}
			if f.Schema.Columns()[0].IsFloat() {
				columns = columns[1:]
			}
			values := f.Schema.Join(columns[:len(f.Schema.Columns())]...)
			params := f.ParamsFor(codec.Encode, codec.Params{}.With(codec.ParamStart, int64(start)))
			if _, err := f.Write(values, params, nil); err == nil {
				return values, params
			}
		}
	}
	return nil, nil
}

// Trace returns a worked example: the rows, their stream, and each of its fields.
func Trace(ctx context.Context, f *codec.Format, values []byte, p codec.Params) (string, error) {
	stream, err := f.Write(values, p, nil)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	if p != nil {
		fmt.Fprintf(&out, "params  %v\n", p)
	}
	for row := range f.Schema.Rows(values) {
		fmt.Fprintf(&out, "row %d   %s\n", row, f.Schema.FormatRow(values, row))
	}
	fmt.Fprintf(&out, "stream  %x\n\n", stream)
	options := streamcheck.Options{Format: f, Params: f.WithCount(nil, values)}
	file, err := streamcheck.Open(ctx, "-", bytes.NewReader(stream), options)
	if err != nil {
		return "", err
	}
	defer file.Close()
	valid, err := file.Explain(&out, 0)
	if err == nil && valid.Status != streamcheck.Yes {
		err = fmt.Errorf("the stream of the worked example is not valid: %s", valid.Detail)
	}
	return out.String(), err
}

// sections gives each rule its section, by how its id begins. The first match counts.
// The shared parts state their own rules.
var sections = []struct{ name, prefixes string }{
	{"shared", "STREAM-CUT STREAM-LIMIT SERIES- VARINT- ZIGZAG- TIME-NEGATIVE TIME-BEYOND-32 TIME-WIDE-DELTA TIME-WRAP"},
	{"values", "XOR- FLOAT- PROM-IMPLIED-WINDOW PROM-FIRST-WINDOW"},
	{"times", "DOD- TIME- PROM-BUCKET GORILLA-DOD-RANGE TSZ-TIME-"},
	{"end", "END- EMPTY- TSZ-END- GORILLA-COUNT"},
	{"bits", "BITS- PADDING- STREAM- PROM-ZERO-BYTE"},
}

func sectionOf(rule string) string {
	for _, section := range sections {
		if slices.ContainsFunc(strings.Fields(section.prefixes), func(p string) bool { return strings.HasPrefix(rule, p) }) {
			return section.name
		}
	}
	return "head"
}

// Rules returns the list of a section's rules, level by level.
func (p page) Rules(section string) string {
	var items []string
	for _, level := range spec.Levels() {
		for _, id := range p.Format.Layout.Rules() {
			if rule, _ := spec.FindRule(id); rule.Level == level && sectionOf(id) == section {
				items = append(items, wrapped(fmt.Sprintf("- **%s** (%s): %s", id, level, rule.Sentence)))
			}
		}
	}
	return strings.Join(items, "\n")
}

// HasRule reports whether a rule applies to the layout.
func (p page) HasRule(id string) bool { return slices.Contains(p.Format.Layout.Rules(), id) }

// wrapped breaks a list item that is too long for a line.
func wrapped(item string) string {
	const columns = 120
	if len(item) <= columns {
		return item
	}
	at := strings.LastIndex(item[:columns], " ")
	return item[:at] + "\n" + wrapped(" "+item[at:])
}
