package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/conformance/judge"
)

// parseReasons reads survivors.txt: a reason at the margin, then the mutants
// that it explains, each after a tab.
func parseReasons(text string) (map[string]string, error) {
	reasons, reason := map[string]string{}, ""
	for i, line := range strings.Split(text, "\n") {
		id, indented := strings.CutPrefix(strings.TrimRight(line, "\r"), "\t")
		switch {
		case strings.HasPrefix(line, "#"):
		case !indented:
			reason = strings.TrimSpace(line)
		case reason == "":
			return nil, fmt.Errorf("survivors.txt:%d: a mutant needs a reason above it", i+1)
		case reasons[id] != "":
			return nil, fmt.Errorf("survivors.txt:%d: this mutant is listed twice", i+1)
		default:
			reasons[id] = reason
		}
	}
	return reasons, nil
}

type tally struct{ killed, explained, unexplained int }

type score struct {
	packages, formats map[string]*tally
	total             tally
	causes            map[judge.Cause]int
	invalid           int
	problems          []string
}

// newScore counts the results of the mutants that were tried. All are those of the whole program.
func newScore(all, tried []*mutant, latest map[string]result, reasons map[string]string) *score {
	s := &score{packages: map[string]*tally{}, formats: map[string]*tally{}, causes: map[judge.Cause]int{}}
	for _, m := range tried {
		r, explained := latest[m.id], reasons[m.id] != ""
		if explained && r.Fate != survived {
			s.problems = append(s.problems, fmt.Sprintf("stale explanation (%s): %s", strings.TrimSpace(string(r.Fate)+" "+r.Case), m.id))
		}
		switch {
		case r.Fate == invalid:
			s.invalid++
		case r.Fate == killed:
			s.causes[r.Cause]++
			s.count(m, func(t *tally) { t.killed++ })
		case explained:
			s.count(m, func(t *tally) { t.explained++ })
		default:
			s.count(m, func(t *tally) { t.unexplained++ })
			s.problems = append(s.problems, "unexplained survivor: "+m.id)
		}
	}
	gone := maps.Clone(reasons)
	for _, m := range all {
		delete(gone, m.id)
	}
	for _, id := range slices.Sorted(maps.Keys(gone)) {
		s.problems = append(s.problems, "stale explanation (no such mutant): "+id)
	}
	return s
}

func (s *score) count(m *mutant, add func(*tally)) {
	addTo := func(tallies map[string]*tally, name string) {
		if tallies[name] == nil {
			tallies[name] = &tally{}
		}
		add(tallies[name])
	}
	add(&s.total)
	addTo(s.packages, m.file.dir())
	for _, t := range m.targets {
		addTo(s.formats, t.format)
	}
}

func (s *score) print(w io.Writer) {
	for _, problem := range s.problems {
		fmt.Fprintln(w, problem)
	}
	const row = "%-20v %8v %8v %10v %12v\n"
	section := func(title string, tallies map[string]*tally) {
		fmt.Fprintf(w, "\n"+row, title, "mutants", "killed", "explained", "unexplained")
		for _, name := range slices.Sorted(maps.Keys(tallies)) {
			t := tallies[name]
			fmt.Fprintf(w, row, name, t.killed+t.explained+t.unexplained, t.killed, t.explained, t.unexplained)
		}
	}
	section("package", s.packages)
	section("reached by", s.formats)
	var causes []string
	for _, cause := range slices.Sorted(maps.Keys(s.causes)) {
		causes = append(causes, fmt.Sprint(cause, " ", s.causes[cause]))
	}
	t := s.total
	fmt.Fprintf(w, "\nkills by cause: %s\n", strings.Join(causes, ", "))
	fmt.Fprintf(w, "%d mutants compile and %d do not: %d killed, %d explained, %d unexplained\n", t.killed+t.explained+t.unexplained, s.invalid, t.killed, t.explained, t.unexplained)
}
