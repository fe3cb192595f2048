package bench

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/table"
)

// WriteTerminal prints the report as plain tables.
func (r *Report) WriteTerminal(w io.Writer) error { return table.WriteTerminal(w, r.sections()) }

// WriteMarkdown prints the report as Markdown.
func (r *Report) WriteMarkdown(w io.Writer) error { return table.WriteMarkdown(w, r.sections()) }

func (r *Report) sections() []table.Section {
	var sections []table.Section
	for _, format := range codec.Implemented() {
		for _, role := range []Role{Builtin, Port} {
			if s := r.summary(format, role); len(s.Table.Rows) > 0 {
				sections = append(sections, s)
			}
		}
	}
	sections = append(sections, r.overviews()...)
	for _, t := range r.Tables {
		sections = append(sections, t.section(r.timed()))
	}
	if r.timed() {
		sections = append(sections, r.comparisonSections()...)
	}
	sections = append(sections, table.Section{Lines: slices.Concat(r.Notes, r.legend())})
	if failures := r.failures(); len(failures) > 0 {
		sections = append(sections, table.Section{Lines: failures})
	}
	for _, gate := range r.Gates {
		sections = append(sections, gate.section())
	}
	return sections
}

// summary compares a format that has a price grid with its fallback, on every input.
func (r *Report) summary(format *codec.Format, role Role) table.Section {
	s := table.Section{Table: table.Table{Header: []string{
		"data", "seed", format.Fallback, format.Name, "ratio", "extra bits/block", "grid blocks",
	}}}
	if r.timed() {
		s.Table.Header = append(s.Table.Header, "encode MB/s", "decode MB/s")
	}
	for _, t := range r.Tables {
		result, fallback := t.find(role, format.Name), t.find(Builtin, format.Fallback)
		if own := t.find(role, format.Fallback); own.measured() && own.Size > 0 {
			fallback = own
		}
		if !result.measured() || !fallback.measured() || result.Blocks == 0 {
			continue
		}
		s.Title = fmt.Sprintf("%s beside %s, in bits a value", result.label(), fallback.label())
		if r.timed() {
			s.Title += "; speeds are of " + format.Fallback + ", then of " + format.Name
		}
		name, seed := t.title(), "-"
		if t.Seed != 0 {
			name, seed = t.Data, strconv.FormatUint(t.Seed, 10)
		}
		row := []string{
			name, seed, fmt.Sprintf("%.2f", t.bitsPerRow(fallback)), fmt.Sprintf("%.2f", t.bitsPerRow(result)),
			fmt.Sprintf("%.2fx", float64(fallback.Size)/float64(result.Size)),
			fmt.Sprintf("%+.2f", 8*float64(result.Size-fallback.Size)/float64(result.Blocks)),
			fmt.Sprintf("%d/%d", result.GridBlocks, result.Blocks),
			fallback.Encode.median() + ", " + result.Encode.median(),
			fallback.Decode.median() + ", " + result.Decode.median(),
		}
		s.Table.Rows = append(s.Table.Rows, row[:len(s.Table.Header)])
	}
	return s
}

// overviews lists the sizes of several data sets in one table, where they have the same codecs.
func (r *Report) overviews() []table.Section {
	var sections []table.Section
	for i, first := range r.Tables {
		alike := func(t *Table) bool {
			return slices.EqualFunc(t.Results, first.Results, func(a, b *Result) bool { return a.label() == b.label() })
		}
		otherData := func(t *Table) bool { return alike(t) && t.Data != first.Data }
		if slices.IndexFunc(r.Tables, alike) < i || !slices.ContainsFunc(r.Tables, otherData) {
			continue
		}
		s := table.Section{Title: "Bytes a row", Table: table.Table{Header: []string{"data"}}}
		for _, result := range first.Results {
			s.Table.Header = append(s.Table.Header, result.label())
		}
		for _, t := range r.Tables {
			if !alike(t) {
				continue
			}
			row := []string{t.title()}
			for _, result := range t.Results {
				row = append(row, t.bytesCell(result))
			}
			s.Table.Rows = append(s.Table.Rows, row)
		}
		sections = append(sections, s)
	}
	return sections
}

func (t *Table) bytesCell(r *Result) string {
	if r.Size == 0 {
		return "-"
	}
	return fmt.Sprintf("%.3f", t.bitsPerRow(r)/8)
}

// timed reports whether the report has more than sizes.
func (r *Report) timed() bool {
	return r.has(func(result *Result) bool { return result.Encode != nil || result.Decode != nil })
}

func (t *Table) section(timed bool) table.Section {
	s := table.Section{
		Title: fmt.Sprintf("%s: %d rows", t.title(), t.Rows),
		Table: table.Table{Header: []string{
			"codec", "bytes", "bits/row", "bytes/row", "encode MB/s", "decode MB/s", "peak MiB",
		}},
	}
	if !timed {
		s.Table.Header = s.Table.Header[:4]
	}
	if t.Cases > 0 {
		s.Title += fmt.Sprintf(" in %d cases", t.Cases)
	} else if at := slices.IndexFunc(t.Results, func(r *Result) bool { return r.Streams > 1 }); at >= 0 {
		s.Title += fmt.Sprintf(" in %d streams", t.Results[at].Streams)
	}
	if t.Entropy != nil {
		s.Title += fmt.Sprintf(", step entropy %.2f bits/row", *t.Entropy)
	}
	for _, result := range t.Results {
		row := []string{result.label(), "-", "-", "-", "-", "-", "-"}
		switch {
		case result.Failure != "":
			row[1] = "FAILED"
		case result.Skipped != "":
			row[1] = "skipped"
			s.Lines = append(s.Lines, result.label()+": skipped: "+result.Skipped)
		default:
			if bits := t.bitsPerRow(result); result.Size > 0 {
				copy(row[1:], []string{strconv.FormatInt(result.Size, 10), fmt.Sprintf("%.2f", bits), t.bytesCell(result)})
			}
			copy(row[4:], []string{result.Encode.cell(), result.Decode.cell(), result.memoryCell()})
		}
		if result.Note != "" {
			s.Lines = append(s.Lines, result.label()+": "+result.Note)
		}
		s.Table.Rows = append(s.Table.Rows, row[:len(s.Table.Header)])
	}
	return s
}

func (s *Speed) median() string {
	if s == nil {
		return "-"
	}
	return table.Rate(s.MBPerSecond.Median)
}

func (s *Speed) cell() string {
	switch {
	case s == nil:
		return "not measured"
	case s.MBPerSecond.Confidence < confidence:
		return s.median() + " (too few rounds)"
	}
	return fmt.Sprintf("%s (%s to %s)", s.median(), table.Rate(s.MBPerSecond.Low), table.Rate(s.MBPerSecond.High))
}

func (r *Result) memoryCell() string {
	const mebibyte = 1 << 20
	switch {
	case r.PeakResident > 0:
		return fmt.Sprintf("%.1f rss", float64(r.PeakResident)/mebibyte)
	case r.PeakHeap > 0:
		return fmt.Sprintf("%.1f", float64(r.PeakHeap)/mebibyte)
	}
	return "-"
}

// comparisonSections gives a table to each pair of codecs.
func (r *Report) comparisonSections() []table.Section {
	var sections []table.Section
	for _, c := range r.Comparisons {
		title := c.Codec + " over " + c.Versus
		at := slices.IndexFunc(sections, func(s table.Section) bool { return s.Title == title })
		if at < 0 {
			at = len(sections)
			header := []string{"data", "size", "encode speed", "decode speed"}
			sections = append(sections, table.Section{Title: title, Table: table.Table{Header: header}})
		}
		size := "-"
		if c.Size > 0 {
			size = fmt.Sprintf("%.3fx", c.Size)
		}
		rows := &sections[at].Table.Rows
		*rows = append(*rows, []string{c.Data + " " + c.Column, size, c.Encode.cell(), c.Decode.cell()})
	}
	return sections
}

func (r *Ratio) cell() string {
	switch {
	case r == nil:
		return "not measured"
	case r.Verdict == tie:
		return fmt.Sprintf("tie (%.3g to %.3g)", r.Low, r.High)
	case r.Verdict == unsure:
		return fmt.Sprintf("%.3gx (too few rounds)", r.Median)
	}
	return fmt.Sprintf("%.3gx (%.3g to %.3g)", r.Median, r.Low, r.High)
}

func (m Machine) String() string {
	return strings.TrimPrefix(fmt.Sprintf("%s, %s/%s, %s", m.CPU, m.OS, m.Arch, m.Go), ", ")
}

func (r *Report) legend() []string {
	const checked = "Every figure follows a bit-exact round trip."
	if !r.timed() {
		return []string{checked}
	}
	lines := []string{
		checked + " " + r.Machine.String() + ".",
		"MB/s count the input, at 8 bytes a number: the median and its 95% interval.",
		"Peak MiB is the heap of a first call, result included; rss is a port's whole process.",
	}
	if r.noisy() {
		lines = append(lines,
			"Most intervals are wide: the machine was busy, and these speeds are too low. A gate allows for that.")
	}
	return lines
}

// noisy reports whether most speeds have an interval of more than half their lower end.
func (r *Report) noisy() bool {
	speeds, wide := 0, 0
	for _, result := range r.results {
		for _, op := range ops {
			if s := result.speed(op); s != nil {
				speeds++
				if s.MBPerSecond.High > 1.5*s.MBPerSecond.Low {
					wide++
				}
			}
		}
	}
	return 2*wide > speeds
}

func (r *Report) failures() []string {
	var lines []string
	for t, result := range r.results {
		if result.Failure != "" {
			lines = append(lines, fmt.Sprintf("FAILED %s, %s: %s", t.title(), result.label(), result.Failure))
		}
	}
	if r.measuredNothing() {
		lines = append(lines, "FAILED: nothing under test was measured")
	}
	return lines
}

func (g *Gate) section() table.Section {
	var s table.Section
	for _, f := range g.Failures {
		place := ""
		if f.Format != "" {
			place = fmt.Sprintf("%s %s, %s: ", f.Data, f.Column, f.Format)
		}
		s.Lines = append(s.Lines, fmt.Sprintf("FAIL %s%s: %s", place, f.What, f.Message))
	}
	for _, note := range g.Notes {
		s.Lines = append(s.Lines, "note: "+note)
	}
	verdict := "FAILED"
	if g.Held {
		verdict = "held"
	}
	s.Lines = append(s.Lines, fmt.Sprintf(
		"Gate against the %s: %s; compared %d sizes, and %d speeds at a threshold of %.4g%%",
		g.Against, verdict, g.Sizes, g.Speeds, 100*g.Threshold))
	return s
}

// WriteGo prints the report in Go's benchmark format, a line for each round.
func (r *Report) WriteGo(w io.Writer) error {
	var out bytes.Buffer
	fmt.Fprintf(&out, "goos: %s\ngoarch: %s\n", r.Machine.OS, r.Machine.Arch)
	if r.Machine.CPU != "" {
		fmt.Fprintf(&out, "cpu: %s\n", safetext.Line(r.Machine.CPU))
	}
	word := strings.NewReplacer(" ", "_", "/", "_")
	for t, result := range r.results {
		name := fmt.Sprintf("/data=%s/column=%s/format=%s/by=%s",
			word.Replace(safetext.Line(t.Data)), word.Replace(safetext.Line(t.Column)), result.Format, result.Role)
		if result.Size > 0 {
			fmt.Fprintf(&out, "BenchmarkSize%s 1 %d bytes %.4f bits/row\n", name, result.Size, t.bitsPerRow(result))
		}
		for i, title := range []string{"Encode", "Decode"} {
			if speed := result.speed(ops[i]); speed != nil {
				for _, ns := range speed.Nanoseconds {
					fmt.Fprintf(&out, "Benchmark%s%s 1 %.1f ns/op %.3f MB/s\n", title, name, ns, float64(t.Bytes)/ns*1e3)
				}
			}
		}
	}
	// Readers of the format skip lines that are neither results nor settings.
	lines := r.failures()
	for _, gate := range r.Gates {
		lines = append(lines, gate.section().Lines...)
	}
	for _, line := range lines {
		fmt.Fprintln(&out, "#", safetext.Line(line))
	}
	_, err := out.WriteTo(w)
	return err
}
