package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/judge"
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

// A reason that begins so admits that its mutants can change a result.
const missedMark = "Missed:"

// leastPercent of the mutants that can change a result must be killed.
const leastPercent = 99

// tally counts mutants that compile. Survivors without a reason count as missed.
type tally struct{ killed, harmless, missed int }

func (t tally) percent() float64 { return 100 * float64(t.killed) / float64(t.killed+t.missed) }

type score struct {
	packages, formats map[string]*tally
	total             tally
	causes            map[judge.Cause]int
	findings          findingsScore
	invalid           int
	problems          []string
}

// newScore counts the results of the mutants that were tried. All are those of the whole program.
func newScore(all, tried []*mutant, latest map[string]result, reasons map[string]string) *score {
	s := &score{packages: map[string]*tally{}, formats: map[string]*tally{}, causes: map[judge.Cause]int{}}
	s.findings = findingsScore{}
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
			s.findings.add(r.Findings)
			s.count(m, func(t *tally) { t.killed++ })
		case !explained:
			s.problems = append(s.problems, "unexplained survivor: "+m.id)
			fallthrough
		case strings.HasPrefix(reasons[m.id], missedMark):
			s.count(m, func(t *tally) { t.missed++ })
		case len(r.Findings) > 0:
			s.problems = append(s.problems, fmt.Sprintf("not harmless (the fuzzer finds %s): %s", r.Findings[0], m.id))
			s.count(m, func(t *tally) { t.missed++ })
		default:
			s.count(m, func(t *tally) { t.harmless++ })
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
	const row = "%-20v %8v %8v %9v %7v\n"
	section := func(title string, tallies map[string]*tally) {
		fmt.Fprintf(w, "\n"+row, title, "mutants", "killed", "harmless", "missed")
		for _, name := range slices.Sorted(maps.Keys(tallies)) {
			t := tallies[name]
			fmt.Fprintf(w, row, name, t.killed+t.harmless+t.missed, t.killed, t.harmless, t.missed)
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
	fmt.Fprintf(w, "%d mutants compile and %d do not: %d killed, %d harmless, %d missed\n", t.killed+t.harmless+t.missed, s.invalid, t.killed, t.harmless, t.missed)
	s.findings.print(w)
	if t.killed+t.missed > 0 {
		fmt.Fprintf(w, "score: %.2f%% of those that can change a result; the whole draw needs %d%%\n", t.percent(), leastPercent)
	}
}
