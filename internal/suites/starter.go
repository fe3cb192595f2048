package suites

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/vectors"
)

const (
	starterCases = 100
	// smallCaseBytes of values and stream together can still be followed by hand.
	smallCaseBytes = 1024
)

// stages is the order in which a port is usually written. Any other kind comes last.
var stages = []vectors.Kind{vectors.Canonical, vectors.RoundTrip, vectors.Valid, vectors.Refuse, vectors.Reject}

func stageOf(c *vectors.Case) int {
	if stage := slices.Index(stages, c.Kind); stage >= 0 {
		return stage
	}
	return len(stages)
}

func sizeOf(c *vectors.Case) int { return len(c.Values) + len(c.Stream) }

func bySize(a, b *vectors.Case) int { return cmp.Compare(sizeOf(a), sizeOf(b)) }

// EasiestFirst sorts each format's cases: valid ones before those to turn down, and small before large.
func EasiestFirst(cases []*vectors.Case) (sorted []*vectors.Case) {
	for _, group := range byFormat(cases) {
		slices.SortStableFunc(group, func(a, b *vectors.Case) int { return cmp.Or(stageOf(a)-stageOf(b), bySize(a, b)) })
		sorted = append(sorted, group...)
	}
	return sorted
}

// StarterSet returns about a hundred small cases of each format, easiest first.
// Together they cite every rule that the given cases cite.
func StarterSet(cases []*vectors.Case) (set []*vectors.Case) {
	for _, group := range byFormat(cases) {
		set = append(set, starterSetOf(group)...)
	}
	return EasiestFirst(set)
}

// starterSetOf takes the smallest case of each rule, however large that is. It fills the room
// that is left with small cases, in rounds that tell the cases apart ever more finely.
func starterSetOf(cases []*vectors.Case) (set []*vectors.Case) {
	slices.SortStableFunc(cases, bySize)
	mainRule := func(c *vectors.Case) []string { return c.Rules[:min(1, len(c.Rules))] }
	anyRule := func(c *vectors.Case) []string { return append([]string{c.Lenient}, c.Rules...) }
	set = append(set, firstWithNewKeys(cases, set, mainRule)...)
	set = append(set, firstWithNewKeys(cases, set, anyRule)...)

	small := slices.DeleteFunc(cases, func(c *vectors.Case) bool { return sizeOf(c) > smallCaseBytes })
	for _, detail := range []func(*vectors.Case) string{
		(*vectors.Case).Family,
		func(c *vectors.Case) string { return c.Family() + " " + strings.Join(c.Rules, " ") },
		(*vectors.Case).ID,
	} {
		candidates := firstWithNewKeys(small, set, func(c *vectors.Case) []string {
			return []string{string(c.Kind) + " " + detail(c)}
		})
		room := min(starterCases-len(set), len(candidates))
		for i := range room {
			set = append(set, candidates[i*len(candidates)/room])
		}
	}
	return set
}

// firstWithNewKeys returns each case that has a key which neither the taken cases nor an earlier one has.
func firstWithNewKeys(cases, taken []*vectors.Case, keys func(*vectors.Case) []string) (firsts []*vectors.Case) {
	seen := map[string]bool{}
	for i, c := range slices.Concat(taken, cases) {
		known := len(seen)
		for _, key := range keys(c) {
			seen[key] = true
		}
		if i >= len(taken) && len(seen) > known {
			firsts = append(firsts, c)
		}
	}
	return firsts
}

// byFormat groups cases in new slices, in the order in which their formats first appear.
func byFormat(cases []*vectors.Case) (groups [][]*vectors.Case) {
	at := map[string]int{}
	for _, c := range cases {
		if _, known := at[c.Format]; !known {
			at[c.Format], groups = len(groups), append(groups, nil)
		}
		groups[at[c.Format]] = append(groups[at[c.Format]], c)
	}
	return groups
}
