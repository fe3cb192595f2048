package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/spec"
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

func (r *Report) noteLevelsAndClaims() {
	if optional := slices.DeleteFunc(spec.Levels(), r.Requires); len(optional) > 0 {
		r.narrow("require", "the verdict leaves out %s", JoinLevels(optional))
	}
	if len(r.Port.Claims) > 0 {
		r.narrow("claims", "the port is held only to %s", claims.Set(r.Port.Claims))
	}
}

// NoteFormats records which of the formats that could have been judged were not chosen.
func (r *Report) NoteFormats(available []string, chosen []*codec.Format) {
	leftOut := slices.DeleteFunc(codec.All(), func(f *codec.Format) bool {
		return !slices.Contains(available, f.Name) || slices.Contains(chosen, f)
	})
	if len(leftOut) > 0 {
		r.narrow("format", "%s did not run", strings.Join(codec.Names(leftOut), ", "))
	}
}

// NoteUnanswered fails the run for cases that the port left without an answer,
// or narrows it if that is allowed.
func (r *Report) NoteUnanswered(what string, allowed bool) {
	if allowed {
		r.narrow("allow-skips", "%s", what)
	} else {
		r.Problems = append(r.Problems, what+"; --allow-skips accepts that")
	}
}

// noteSelection records what the choice of vectors, formats and cases left out.
func (r *run) noteSelection(info port.Info, formats []*codec.Format) {
	available := info.Formats
	if r.Vectors != nil {
		r.report.narrow("vectors", "the given vectors stand in for the corpus")
		available = r.formatsOfVectors()
	}
	if len(r.Formats) > 0 {
		r.report.NoteFormats(available, formats)
	}
	if len(r.unselected) > 0 {
		r.report.narrow("case", "only %s ran, which leaves out %d cases", strings.Join(r.Patterns, ", "), len(r.unselected))
	}
}

func (r *run) formatsOfVectors() (names []string) {
	for _, c := range r.Vectors {
		if !slices.Contains(names, c.Format) {
			names = append(names, c.Format)
		}
	}
	return names
}
