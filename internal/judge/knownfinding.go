package judge

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/internal/plural"
	"github.com/tickproof/tickproof/spec"
)

// listedFinding is a line "finding ID GRAVITY CASES DIGEST" of a list of known failures. The
// digest pins the failing cases and how each fails, so no new fault can hide behind the line.
type listedFinding struct {
	id      string
	gravity Gravity
	caseSet
}

// caseSet stands for some failures. The sets of several findings add up to the set of all their failures.
type caseSet struct {
	cases  int
	digest uint32
}

func (s caseSet) plus(other caseSet) caseSet {
	return caseSet{s.cases + other.cases, s.digest + other.digest}
}

func caseSetOf(failures []*Result) (set caseSet) {
	for _, r := range failures {
		hash := sha256.Sum256([]byte(r.ID + " " + string(r.listedCause())))
		set = set.plus(caseSet{1, binary.BigEndian.Uint32(hash[:])})
	}
	return set
}

func (l listedFinding) String() string {
	return fmt.Sprintf("finding %s %s %d %08x", l.id, l.gravity, l.cases, l.digest)
}

func (r *Report) listing(f *Finding) listedFinding {
	return listedFinding{f.ID, f.Gravity, caseSetOf(r.CasesOf(f))}
}

// parseListedFinding reads the words after "finding". An id alone is understood, and matches
// nothing: the run then says what the whole line is.
func parseListedFinding(words []string) (l listedFinding, understood bool) {
	if len(words) != 1 && len(words) != 4 || strings.Count(words[0], "/") != 2 || !patternSyntax.MatchString(words[0]) {
		return l, false
	}
	if l.id = words[0]; len(words) == 1 {
		return l, true
	}
	cases, casesErr := strconv.ParseUint(words[2], 10, 31)
	digest, digestErr := strconv.ParseUint(words[3], 16, 32)
	l.gravity, l.caseSet = Gravity(strings.ToLower(words[1])), caseSet{int(cases), uint32(digest)}
	return l, casesErr == nil && digestErr == nil && l.gravity.rank() >= 0
}

// levelOfFinding returns FORMAT/LEVEL.
func levelOfFinding(id string) string { return id[:max(0, strings.LastIndexByte(id, '/'))] }

func levelOfResult(r *Result) string { return r.Format + "/" + string(r.Level) }

// listedAt adds up the findings that are listed for FORMAT/LEVEL.
func (k *KnownFailures) listedAt(level string) (set caseSet) {
	for i := 0; k != nil && i < len(k.findings); i++ {
		if levelOfFinding(k.findings[i].id) == level {
			set = set.plus(k.findings[i].caseSet)
		}
	}
	return set
}

// applyFindings marks the failures of the listed findings as known, and returns the lines that no longer fit.
// Where a partial run has only some of a finding's cases, its id and gravity have to do.
func (k *KnownFailures) applyFindings(report *Report, partial bool, outOfScope func(pattern string) bool) (problems []string) {
	failing := map[string][]*Result{}
	for i := range report.Cases {
		if c := &report.Cases[i]; c.Status == Fail && c.SameAs == "" {
			failing[levelOfResult(c)] = append(failing[levelOfResult(c)], c)
		}
	}
	// A slow port may leave less time for experiments, and have the same failures grouped in another way.
	unchanged := map[string]bool{}
	for level, failures := range failing {
		unchanged[level] = caseSetOf(failures) == k.listedAt(level)
	}
	known, now := map[string]bool{}, map[string]listedFinding{}
	for i := range report.Findings {
		f := &report.Findings[i]
		now[f.ID] = report.listing(f)
		known[f.ID] = unchanged[levelOfFinding(f.ID)] || slices.ContainsFunc(k.findings, func(l listedFinding) bool {
			return l == now[f.ID] || partial && l.id == f.ID && l.gravity.rank() <= f.Gravity.rank() && l.cases > f.Cases
		})
	}
	for i, c := range report.Cases {
		if leader := report.find(c.SameAs); c.Status == Fail && (known[c.Finding] || leader != nil && known[leader.Finding]) {
			report.Cases[i].Status = KnownFailure
		}
	}
	for _, l := range k.findings {
		parts := strings.Split(l.id, "/")
		current, found := now[l.id]
		switch {
		case known[l.id] || unchanged[levelOfFinding(l.id)] || outOfScope(parts[0]) || partial && !found:
		case !found:
			problems = append(problems, fmt.Sprintf("the known finding %s is gone; take it off the list", l.id))
		case report.Requires(spec.Level(parts[1])):
			problems = append(problems, fmt.Sprintf("the known finding %s is not the %s that its line stands for; "+
				"if it is no worse than before, make the line %q", l.id, plural.Count(l.cases, "case"), current))
		}
	}
	return problems
}
