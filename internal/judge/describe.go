package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/safetext"
)

// Describe returns a failure in full, as lines of text: what went wrong, the
// input, and the first field that differs.
func (r *Result) Describe() []string {
	e := r.Evidence
	if e == nil {
		return []string{r.Message}
	}
	// The difference gets lines of its own below.
	message := r.Message
	if e.Difference != nil {
		message = strings.TrimSuffix(message, "; "+e.Difference.String())
	}
	lines := []string{message}
	if len(e.Params) > 0 {
		lines = append(lines, "parameters: "+e.Params.String())
	}
	if e.Op == codec.Encode {
		lines = append(lines, e.Rows.lines("input")...)
		lines = append(lines, e.Stream.lines("expected")...)
		lines = append(lines, e.GotStream.lines("port wrote")...)
	} else {
		lines = append(lines, e.Stream.lines("input")...)
		lines = append(lines, fieldLines(e.Fields)...)
		label := "expected"
		if r.Cause == Accepted {
			label = "original"
		}
		lines = append(lines, e.Rows.lines(label)...)
	}
	lines = append(lines, e.GotRows.lines("port gave")...)
	if d := e.Difference; d != nil && d.Field != "" {
		where := fmt.Sprintf("first difference: %q at bit %d", d.Field, d.Bit)
		if d.Row != noRow {
			where += fmt.Sprintf(", row %d", d.Row)
		}
		lines = append(lines, where, "    expected  "+d.Want, "    got       "+d.Got)
	}
	return append(lines, requestLines(r.Requests)...)
}

const requestsShown = 8

func requestLines(requests []string) []string {
	if len(requests) == 0 {
		return nil
	}
	lines := []string{fmt.Sprintf("requests to a fresh port (%d in all):", len(requests))}
	for _, request := range requests[max(0, len(requests)-requestsShown):] {
		lines = append(lines, "    "+safetext.Clip(request, 160))
	}
	return lines
}

const hexShown = 96

func (b *Bytes) lines(label string) []string {
	if b == nil {
		return nil
	}
	text := b.Hex[:min(len(b.Hex), hexShown)]
	if len(text) < 2*b.Length {
		text += "..."
	}
	return []string{strings.TrimSpace(fmt.Sprintf("%s (%d bytes): %s", label, b.Length, text))}
}

func marker(marked bool) string {
	if marked {
		return ">"
	}
	return " "
}

func (r *Rows) lines(label string) []string {
	if r == nil {
		return nil
	}
	if r.Total == 0 {
		return []string{label + ": nothing"}
	}
	lines := []string{fmt.Sprintf("%s (%d in all):", label, r.Total)}
	for i, row := range r.Shown {
		lines = append(lines, fmt.Sprintf("  %s %4d  %s", marker(r.First+i == r.Marked), r.First+i, row))
	}
	return lines
}

// fieldLines shows the few fields before the marked one and the rest of its row, or else all.
func fieldLines(fields []Field) (lines []string) {
	if at := slices.IndexFunc(fields, func(f Field) bool { return f.Marked }); at >= 0 {
		end := at + 1
		for end < len(fields) && fields[end].Row == fields[at].Row && fields[at].Row != noRow {
			end++
		}
		fields = fields[max(0, at-4):end]
	}
	for _, f := range fields {
		bits := f.Bits
		if f.Width > int64(len(bits)) {
			bits += "..."
		}
		lines = append(lines, strings.TrimRight(fmt.Sprintf("  %s bit %-5d %-18s %s  %s", marker(f.Marked), f.Bit, f.Name, bits, f.Value), " "))
	}
	return lines
}
