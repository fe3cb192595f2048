package probe

import (
	"fmt"
	"io"
	"strings"

	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/probe/limits"
	"github.com/tickproof/tickproof/internal/safetext"
)

// Print writes the result for people, the faults first.
func (r *Result) Print(w io.Writer) {
	for _, f := range r.Formats {
		fmt.Fprintln(w, safetext.Line(r.Port+" as "+f.Declared.Name))
		lines := append(f.limitLines(), f.layoutLines()...)
		if first := r.withLayout(); f.Layout != nil && f != first {
			lines = append(lines, "A profile holds one layout, here that of "+first.Declared.Name+". Probe this format alone for its own.")
		}
		for _, line := range lines {
			fmt.Fprintln(w, "  "+safetext.Line(line))
		}
		fmt.Fprintln(w)
	}
}

func (f *Format) limitLines() (lines []string) {
	if f.Limits == nil {
		return []string{"Its limits were not searched: " + f.Unprobed}
	}
	section := func(title string, items []string) {
		if len(items) > 0 {
			lines = append(lines, title)
		}
		for _, item := range items {
			lines = append(lines, "  "+item)
		}
	}
	var refusals []string
	for _, edge := range f.Limits.Narrowest(limits.Edge.IsRefusal) {
		refusals = append(refusals, fmt.Sprintf("%-31s %s", edge.Claim, edge.WithMessage()))
	}
	section("Faults, which no claim in the profile excuses:", f.faults())
	section("Limits, which the profile claims:", refusals)
	if len(f.Limits.Unlimited) > 0 {
		lines = append(lines, "No limit of their own: "+strings.Join(f.Limits.Unlimited, ", ")+".")
	}
	if f.Limits.Incomplete != "" {
		lines = append(lines, "Not complete: "+f.Limits.Incomplete+".")
	}
	return lines
}

func (f *Format) faults() (faults []string) {
	for _, edge := range f.Limits.Narrowest(limits.Edge.IsFault) {
		faults = append(faults, fmt.Sprintf("%s; to accept that, claim %s%s", edge.WithMessage(), edge.Claim, claims.Unchecked))
	}
	return append(faults, f.Limits.Holes...)
}
