package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/safetext"
)

const oldFinding = "prometheus/gorilla-prometheus/hardened/XOR-WINDOW-RANGE"

func TestPageInABrowser(t *testing.T) {
	faulty, fuzzed, old := faultyReport(), fuzzReport(t), oldReport(t)
	pages := map[string]string{
		"/mixed": pageOf(t, Named{"sound.json", soundReport()}, Named{"old.json", old},
			Named{markup, faulty}, Named{"fuzz.json", fuzzed}),
		"/twenty":   pageOf(t, twentyPorts()...),
		"/compared": comparisonPage(t),
	}
	findings := slices.Concat(faulty.Findings, fuzzed.Findings, old.Findings)
	views := []view{
		{"/mixed#" + oldFinding, 390, "dark", "ACCEPTED prometheus", len(findings)},
		{"/mixed#" + oldFinding, 1280, "light", "ACCEPTED prometheus", len(findings)},
		{"/twenty", 1280, "dark", "port-7", 0},
		{"/compared", 390, "light", "", 0},
		{"/compared", 1280, "dark", "", 0},
	}
	for i, seen := range inBrowser(t, pages, views) {
		v := views[i]
		path, _, _ := strings.Cut(v.Path[1:], "#")
		t.Run(fmt.Sprint(path, " at ", v.Width), func(t *testing.T) {
			checkLegible(t, v, seen)
			switch path {
			case "mixed":
				checkOverview(t, seen)
				checkFindings(t, seen.Findings, findings)
			case "compared":
				// In each plot the codecs grow in size. They encode faster and faster, and decode slower and slower.
				d := seen.Dots
				if len(d) != 6 || !(d[0].X < d[2].X && d[0].Y < d[2].Y && d[3].X > d[5].X && d[3].Y < d[5].Y) || seen.Overlaps > 0 {
					t.Errorf("the dots are at %v, and %d names overlap", d, seen.Overlaps)
				}
			case "twenty":
				if len(seen.Rows) != 20 || seen.Rows[17].Bottom > 800 || len(seen.Filtered) != len(faulty.Findings) {
					t.Errorf("the rows are %v, and the filter leaves %v", seen.Rows, seen.Filtered)
				}
			}
		})
	}
}

func checkLegible(t *testing.T, v view, seen sight) {
	if seen.Error != "" {
		t.Fatal(seen.Error)
	}
	if len(seen.Broken)+len(seen.CutOff) > 0 || seen.ScrollsSideways {
		t.Errorf("broken: %q; cut off: %q; the page scrolls sideways: %v", seen.Broken, seen.CutOff, seen.ScrollsSideways)
	}
	if seen.Dark != (v.Scheme == "dark") || seen.Contrast < 4.5 {
		t.Errorf("dark: %v, with a least contrast of %.1f", seen.Dark, seen.Contrast)
	}
	if seen.Planted+seen.BuiltAtFirst+len(seen.DeadLinks) > 0 {
		t.Errorf("%d elements of a port's, %d closed findings built, and dead links %q", seen.Planted, seen.BuiltAtFirst, seen.DeadLinks)
	}
}

func checkOverview(t *testing.T, seen sight) {
	var verdicts []string
	for _, row := range seen.Rows {
		verdicts = append(verdicts, fmt.Sprint(row.Verdict, map[bool]string{true: " in red"}[row.Red]))
		if row.Bottom > 800 {
			t.Errorf("%s is not on the first screen", row.Port)
		}
	}
	if want := []string{"Fails in red", "Fails (narrowed)", "Fails", "Passes"}; !slices.Equal(verdicts, want) {
		t.Fatalf("the verdicts are %q, want %q", verdicts, want)
	}
	name := safetext.Line(markup)
	if first := seen.Rows[0]; seen.Headline != "3 of 4 ports fail" || first.Port != name+" "+name ||
		first.LeadsTo != seen.Findings[0].Address {
		t.Errorf("the page begins %q, %+v", seen.Headline, first)
	}
	if want := []string{oldFinding}; !slices.Equal(seen.OpenAtFirst, want) || !slices.Equal(seen.Filtered, want) {
		t.Errorf("the address opens %q, and the filter leaves %q", seen.OpenAtFirst, seen.Filtered)
	}
}

func checkFindings(t *testing.T, seen []seenFinding, findings []judge.Finding) {
	if len(seen) != len(findings) {
		t.Fatalf("%d findings, want %d", len(seen), len(findings))
	}
	met := map[string]bool{}
	for i, f := range findings {
		shown := seen[i]
		if !strings.HasSuffix(shown.Address, "/"+f.ID) || !shown.Reached {
			t.Errorf("%s is at %s; reached: %v", f.ID, shown.Address, shown.Reached)
		}
		if strings.Contains(f.Message, markup) != strings.Contains(shown.Text, `<img id="planted" src=x>]]>&amp;`) ||
			strings.ContainsAny(shown.Text, "\x1b\u202e\u009b") {
			t.Errorf("%s: the message is not plain text: %q", f.ID, shown.Text)
		}

		commands := []string{safetext.Command(f.Rerun...)}
		if f.Rerun == nil {
			commands = []string{"tickproof run --case " + f.Smallest.ID + " -- ADAPTER"}
		} else if f.Smallest.Vector != "" {
			commands = append(commands, "tickproof fuzz --seed 1 -- ./sticky")
		}
		if !slices.Equal(shown.Copied, commands) || !slices.Equal(shown.Requests, f.Smallest.Requests) {
			t.Errorf("%s: copied %q, want %q; requests %q, want %q", f.ID, shown.Copied, commands, shown.Requests, f.Smallest.Requests)
		}
		if f.Cases >= casesListed && (shown.Listed != casesListed || !slices.Equal(shown.FocusAfterMore, []int{20, 40})) {
			t.Errorf("%s: %d cases are listed, and the keyboard went to %v", f.ID, shown.Listed, shown.FocusAfterMore)
		}
		met["requests"] = met["requests"] || len(shown.Requests) > 0
		met["many cases"] = met["many cases"] || f.Cases >= casesListed

		e := f.Smallest.Evidence
		for _, field := range slices.Concat(e.Fields, e.GotFields) {
			met["64 bits"] = met["64 bits"] || field.Width == 64
			if !slices.Contains(shown.Bits, field.Bits) || field.Marked && !slices.Contains(shown.MarkedBits, field.Bits) {
				t.Errorf("%s: %+v is not among %q, or not marked", f.ID, field, shown.Bits)
			}
		}
		if e.Fields != nil && e.GotFields != nil {
			if met["two streams"] = true; len(shown.Marks) != 2 || shown.Marks[0] == shown.Marks[1] {
				t.Errorf("%s: the marked bits are %q", f.ID, shown.Marks)
			}
		}
	}
	for _, kind := range []string{"requests", "many cases", "64 bits", "two streams"} {
		if !met[kind] {
			t.Errorf("no finding has %s", kind)
		}
	}
}
