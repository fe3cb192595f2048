package judge

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
)

// condition is something that an input may have: a rule that it exercises, or else a
// measure with a value from least to most.
type condition struct {
	rule        string
	measure     measure
	least, most int64
}

func (c condition) holds(t *traits) bool {
	if c.rule != "" {
		return t.rules[c.rule]
	}
	return c.admitsAny(t.numbers[c.measure])
}

func (c condition) admitsAny(sorted []int64) bool {
	at, _ := slices.BinarySearch(sorted, c.least)
	return at < len(sorted) && sorted[at] <= c.most
}

func (c condition) count(among []*observation) (n int) {
	for _, o := range among {
		if c.holds(o.traits) {
			n++
		}
	}
	return n
}

func (c condition) holdsForAll(among []*observation) bool {
	return !slices.ContainsFunc(among, func(o *observation) bool { return !c.holds(o.traits) })
}

// mostValuesTried keeps a long input, which could not be shrunk, from giving thousands of conditions.
const mostValuesTried = 12

// conditionsOf returns the conditions that an input meets, its rules first. Each of its
// numbers gives the widest range around it that no passing case reaches into.
func conditionsOf(t *traits, passes *tally) (conditions []condition) {
	for _, rule := range slices.Sorted(maps.Keys(t.rules)) {
		conditions = append(conditions, condition{rule: rule})
	}
	measures := slices.SortedFunc(maps.Keys(t.numbers), func(a, b measure) int {
		return cmp.Or(a.index-b.index, cmp.Compare(a.column, b.column))
	})
	for _, m := range measures {
		list := t.numbers[m]
		if len(list) > mostValuesTried {
			list = slices.Concat(list[:mostValuesTried/2], list[len(list)-mostValuesTried/2:])
		}
		for _, value := range list {
			conditions = append(conditions, condition{measure: m, least: value, most: value}, passes.rangeAround(m, value))
		}
		if len(list) > 0 {
			conditions = append(conditions, condition{measure: m, least: list[len(list)-1], most: math.MaxInt64})
		}
	}
	return slices.Compact(conditions)
}

// information measures how well a condition tells failures from passes. It is the log of the
// likelihood ratio of the two-by-two table, and 0 unless failures meet the condition more often.
func information(failing, failures, passing, passes int) float64 {
	passes++ // so that a port that passes nothing still has something to compare with
	if failing*passes <= passing*failures {
		return 0
	}
	entropy := func(a, b int) float64 {
		xLogX := func(x int) float64 { return float64(x) * math.Log(float64(max(x, 1))) }
		return xLogX(a+b) - xLogX(a) - xLogX(b)
	}
	return entropy(failures, passes) - entropy(failing, passing) - entropy(failures-failing, passes-passing)
}

// describe says what a range of a measure is in some failures, by the values that they really have.
func (c condition) describe(failures []*observation, severalColumns bool) string {
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	for _, o := range failures {
		list := o.traits.numbers[c.measure]
		for at, _ := slices.BinarySearch(list, c.least); at < len(list) && list[at] <= c.most; at++ {
			least, most = min(least, list[at]), max(most, list[at])
		}
	}
	span := c.measure.show(least)
	switch {
	case least == most:
	case c.most == math.MaxInt64 && !c.measure.isFloat:
		span += " or more"
	case c.least == math.MinInt64:
		span = c.measure.show(most) + " or less"
	default:
		span += " to " + c.measure.show(most)
	}
	text := fmt.Sprintf(c.measure.phrase, span)
	if severalColumns && c.measure.column != "" {
		text += fmt.Sprintf(" (column %s)", c.measure.column)
	}
	return text
}
