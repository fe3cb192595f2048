package judge

import (
	"math"
	"slices"
)

// tally counts the observations that meet a condition. Each specimen gives hundreds of
// conditions and a run has thousands of cases, so it gathers each measure's numbers only once.
type tally struct {
	among  []*observation
	ranges map[measure][]numberRange
	counts map[condition]int
}

// numberRange is the sorted numbers of one measure in one input. Its ends settle most questions.
type numberRange struct {
	least, most int64
	numbers     []int64
}

func newTally(among []*observation) *tally {
	return &tally{among, map[measure][]numberRange{}, map[condition]int{}}
}

func (t *tally) rangesOf(m measure) []numberRange {
	ranges, gathered := t.ranges[m]
	if !gathered {
		for _, o := range t.among {
			if list := o.traits.numbers[m]; len(list) > 0 {
				ranges = append(ranges, numberRange{list[0], list[len(list)-1], list})
			}
		}
		t.ranges[m] = ranges
	}
	return ranges
}

func (t *tally) count(c condition) int {
	n, counted := t.counts[c]
	switch {
	case counted:
		return n
	case c.rule != "":
		n = c.count(t.among)
	default:
		for _, r := range t.rangesOf(c.measure) {
			if r.most >= c.least && r.least <= c.most && (r.least >= c.least || r.most <= c.most || c.admitsAny(r.numbers)) {
				n++
			}
		}
	}
	t.counts[c] = n
	return n
}

// rangeAround returns the widest range around a value that no observation reaches
// into, or the value alone if one has it too.
func (t *tally) rangeAround(m measure, value int64) condition {
	c := condition{measure: m, least: math.MinInt64, most: math.MaxInt64}
	for _, r := range t.rangesOf(m) {
		if r.most < c.least || r.least > c.most {
			continue
		}
		at, found := slices.BinarySearch(r.numbers, value)
		if found {
			return condition{measure: m, least: value, most: value}
		}
		if at > 0 {
			c.least = max(c.least, r.numbers[at-1]+1)
		}
		if at < len(r.numbers) {
			c.most = min(c.most, r.numbers[at]-1)
		}
	}
	t.counts[c] = 0
	return c
}
