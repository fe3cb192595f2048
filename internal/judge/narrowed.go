package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/plural"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// Narrowing is one way in which a run asked less of a port than a full one does.
type Narrowing struct {
	// By is "case", "format", "vectors", "require", "claims" or "allow-skips".
	By     string `json:"by"`
	Detail string `json:"detail"`
}

func (n Narrowing) String() string { return "Narrowed by " + n.By + ": " + n.Detail }

func (r *Report) narrow(by, format string, args ...any) {
	r.Narrowed = append(r.Narrowed, Narrowing{by, fmt.Sprintf(format, args...)})
}

func (r *Report) noteLevelsAndClaims(target *Target) {
	if optional := slices.DeleteFunc(spec.Levels(), r.Requires); len(optional) > 0 {
		r.narrow("require", "the verdict leaves out %s", JoinLevels(optional))
	}
	var judged []string
	for _, suite := range target.Suites {
		judged = append(judged, suite.Format.Name, suite.portFormat().Name)
	}
	if limits := target.Claims.Binding(judged).WithoutColumns(); len(limits) > 0 {
		r.narrow("claims", "the port is held only to %s", limits)
	}
}

// NoteFormats records that the user left out some of the formats that the port offers.
func (r *Report) NoteFormats(target *Target) { r.noteFormats(target, target.offers) }

func (r *Report) noteFormats(target *Target, available func(*Suite) bool) {
	leftOut := target.Catalog.Where(func(s *Suite) bool { return available(s) && !slices.Contains(target.Suites, s) })
	if target.Named && len(leftOut) > 0 {
		r.narrow("format", "%s did not run", leftOut)
	}
}

// noteUnanswered fails the run for cases that the port left without an answer,
// or narrows it if that is allowed.
func (r *Report) noteUnanswered(what string, allowed bool) {
	if allowed {
		r.narrow("allow-skips", "%s", what)
	} else {
		r.Problems = append(r.Problems, fmt.Sprintf("%s; %s accepts that", what, optAllowSkips))
	}
}

// noteSelection records what the choice of vectors, formats and cases left out.
func (r *run) noteSelection() {
	available := r.offers
	if r.Vectors != nil {
		r.report.narrow("vectors", "the given vectors stand in for the corpus")
		available = func(s *Suite) bool {
			return slices.ContainsFunc(r.Vectors, func(c *vectors.Case) bool { return c.Format == s.Format.Name })
		}
	}
	r.report.noteFormats(r.Target, available)
	if len(r.unselected) > 0 {
		r.report.narrow("case", "only %s ran, which leaves out %s", strings.Join(r.Patterns, ", "), plural.Count(len(r.unselected), "case"))
	}
}
