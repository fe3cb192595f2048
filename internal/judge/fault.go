package judge

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/spec"
)

// fault is the failures that have one cause, at any level.
type fault struct {
	rule      string
	failures  []*observation
	specimens []*specimen
	// cause is the condition that gathered the failures, unless their check saw the rule.
	cause *condition
	// explained is how many failures meet the cause, and spared how many passing cases do.
	explained, spared int
}

func (f *fault) absorb(other *fault) {
	f.failures, f.specimens = append(f.failures, other.failures...), append(f.specimens, other.specimens...)
}

func compareObservations(a, b *observation) int { return compareExamples(a.Result, b.Result) }

// compareSpecimens puts first those that experiments were made on.
func compareSpecimens(a, b *specimen) int {
	untested := map[bool]int{true: 1}
	return cmp.Or(untested[a.untested]-untested[b.untested], compareExamples(a.Result, b.Result))
}

// faults returns the distinct faults behind all failures, each with a rule of its own.
func (q *Inquiry) faults() []*fault {
	named := slices.Clone(q.named)
	var found [2][]*fault
	for i, op := range []codec.Op{codec.Encode, codec.Decode} {
		var dependent []*observation
		found[i], dependent = q.sides[op].cover()
		named, found[i] = append(named, dependent...), mergeWhere(found[i], q.sides[op].isLeftover)
		for _, f := range found[i] {
			f.rule = cmp.Or(q.divergedRule(f, q.sides[op].failures), q.ruleOf(f, q.sides[op].passes))
		}
	}
	inferred := mergeWhere(slices.Concat(found[0], found[1]), q.failOnSameCases)
	seen := groupByRule(named)
	for _, s := range q.shrunk {
		if at := slices.IndexFunc(seen, func(f *fault) bool { return f.rule == lastRule(s.origin.Result) }); at >= 0 {
			seen[at].specimens = append(seen[at].specimens, s)
		}
	}
	return mergeWhere(q.mergeConsequences(inferred, seen), func(a, b *fault) bool { return a.rule == b.rule && !areDistinct(a, b) })
}

// areDistinct reports whether two faults that no rule but the general one fits each have a cause and symptoms of their own.
func areDistinct(a, b *fault) bool {
	if a.rule != ruleRoundTrip || a.cause == nil || b.cause == nil || a.isVague() || b.isVague() {
		return false
	}
	return !slices.ContainsFunc(a.specimens, func(s *specimen) bool {
		return slices.ContainsFunc(b.specimens, func(other *specimen) bool { return sameSymptom(s.Result, other.Result) })
	})
}

// mergeWhere lets each fault absorb the later ones that are the same.
func mergeWhere(faults []*fault, same func(kept, later *fault) bool) (kept []*fault) {
	for _, f := range faults {
		if at := slices.IndexFunc(kept, func(k *fault) bool { return same(k, f) }); at >= 0 {
			kept[at].absorb(f)
		} else {
			kept = append(kept, f)
		}
	}
	return kept
}

func lastRule(r *Result) string {
	if len(r.Rules) == 0 {
		return ruleRoundTrip
	}
	return r.Rules[len(r.Rules)-1]
}

// groupByRule returns the largest group first.
func groupByRule(failures []*observation) []*fault {
	var single []*fault
	for _, o := range failures {
		single = append(single, &fault{rule: lastRule(o.Result), failures: []*observation{o}})
	}
	groups := mergeWhere(single, func(a, b *fault) bool { return a.rule == b.rule })
	return largestFirst(groups)
}

func largestFirst(faults []*fault) []*fault {
	slices.SortStableFunc(faults, func(a, b *fault) int { return len(b.failures) - len(a.failures) })
	return faults
}

// cover takes the condition that best tells the failures from the passes, sets aside the
// failures that meet it, and repeats. Only a condition that a specimen needs can be taken.
// It also returns the failures that depend on earlier requests.
func (d *side) cover() (faults []*fault, dependent []*observation) {
	var open []*observation
	for _, o := range d.failures {
		if o.unexplained {
			open = append(open, o)
		} else {
			dependent = append(dependent, o)
		}
	}
	waiting, amongPasses := slices.Clone(d.specimens), newTally(d.passes)
	if len(dependent) == 0 {
		waiting = append(waiting, d.overlooked(open)...)
	}
	for len(open) > 0 || len(waiting) > 0 {
		if len(waiting) == 0 && len(dependent) > 0 {
			// All that were tried of these passed alone.
			for _, o := range open {
				o.Rules = rulesOf(o.Cause, RuleStateless)
			}
			return faults, append(dependent, open...)
		}
		if len(waiting) == 0 {
			smallest := slices.MinFunc(open, compareObservations)
			waiting = []*specimen{{observation: smallest, origin: smallest, untested: true}}
		}
		f := d.likeliestFault(waiting, open, amongPasses)
		waiting = slices.DeleteFunc(waiting, func(s *specimen) bool { return slices.Contains(f.specimens, s) })
		open = slices.DeleteFunc(open, func(o *observation) bool {
			// A failure that shrank to one of the specimens belongs with it, unless it also shrank to another.
			shrankFrom := func(s *specimen) bool { return s.origin.Result == o.Result }
			taken := f.cause.holds(o.traits) || slices.ContainsFunc(f.specimens, shrankFrom) && !slices.ContainsFunc(waiting, shrankFrom)
			if taken {
				f.failures = append(f.failures, o)
			}
			return taken
		})
		if f.explained = f.cause.count(f.failures); len(f.failures) > 0 {
			faults = append(faults, f)
		}
	}
	return faults, dependent
}

// overlooked returns a failure, as it is, for each rule that no specimen exercises and nearly no case
// survives. Otherwise a fault that the budget left no time for would vanish in a vaguer one.
func (d *side) overlooked(failures []*observation) (specimens []*specimen) {
	considered := map[string]bool{}
	for _, s := range d.specimens {
		maps.Copy(considered, s.traits.rules)
	}
	for _, o := range slices.SortedStableFunc(slices.Values(failures), compareObservations) {
		fatal := false
		for rule := range o.traits.rules {
			if c := (condition{rule: rule}); !considered[rule] {
				considered[rule], fatal = true, fatal || c.count(failures) >= 9*max(1, c.count(d.passes))
			}
		}
		if fatal {
			specimens = append(specimens, &specimen{observation: o, origin: o, untested: true})
		}
	}
	return specimens
}

func (d *side) likeliestFault(specimens []*specimen, open []*observation, amongPasses *tally) *fault {
	failures := slices.Clone(open)
	for _, s := range specimens {
		failures = append(failures, s.observation)
	}
	f, best, amongFailures := &fault{}, -1.0, newTally(failures)
	for _, s := range specimens {
		for _, c := range s.conditions(amongPasses) {
			passing := amongPasses.count(c)
			if told := information(amongFailures.count(c), len(failures), passing, len(d.passes)); told > best {
				f.cause, f.spared, best = &c, passing, told
			}
		}
	}
	if f.cause == nil { // the variations leave nothing, so any input will do
		f.cause = &condition{measure: measure{quantity: rowCount}, most: 1 << 62}
		f.spared = len(d.passes)
	}
	f.specimens = slices.DeleteFunc(slices.Clone(specimens), func(s *specimen) bool { return !f.cause.holds(s.traits) })
	return f
}

// ruleOf names a fault by the rule that best tells its failures from the passes, among
// those that its smallest input needs and most of its failures exercise.
func (q *Inquiry) ruleOf(f *fault, passes []*observation) string {
	s := slices.MinFunc(f.specimens, compareSpecimens)
	knownBytes := q.subject.readsStreams()
	if !knownBytes && f.cause.rule == "" && f.cause.measure.quantity == rowCount && f.cause.least > 2 {
		return ruleLong
	}
	failures := append(slices.Clip(f.failures), s.observation)
	rule, best := ruleRoundTrip, -1.0
	if !knownBytes && f.cause.rule == "" {
		rule = cmp.Or(f.cause.measure.rule, rule)
		if q := f.cause.measure.quantity; (q == cellValue || q == cellSize) && f.cause.most == math.MaxInt64 && f.cause.least > 1 {
			rule = ruleExtremeInt
		}
	}
	choose := func(ids []string) {
		for _, id := range ids {
			c, known := condition{rule: id}, q.subject.Rules[id]
			if nameable := known.Level == spec.Lossless && known.Mandatory(); !nameable && id != s.input.Lenient {
				continue
			}
			failing, passing := c.count(failures), c.count(passes)
			told := information(failing, len(failures), passing, len(passes))
			if (knownBytes || q.fitsValues(id, f, s, failing, passing)) && told > best {
				rule, best = id, told
			}
		}
	}
	// Of rules that tell equally well, the first is taken: that of the field that differs, if it is known.
	exercised := slices.Concat(s.nearby, s.input.Rules, slices.Sorted(maps.Keys(s.traits.rules)))
	if f.cause.rule == "" && f.cause.measure.quantity == rowCount && len(s.nearby) > 0 && f.cause.least < longInput {
		exercised = slices.Clone(s.nearby) // the rows before the wrong one are only there to reach it
	}
	choose(slices.DeleteFunc(exercised, func(id string) bool {
		return !s.traits.rules[id] || !condition{rule: id}.holdsForAll(s.variations)
	}))
	// A rule that most passing cases exercise says little. The failing cases may have been made for a better one.
	if knownBytes && f.cause.rule == "" && 2*(condition{rule: rule}).count(passes) > len(passes) {
		var targets []string
		for _, o := range f.failures {
			targets = append(targets, o.input.Rules...)
		}
		slices.Sort(targets)
		choose(slices.DeleteFunc(slices.Compact(targets), func(id string) bool {
			return 2*condition{rule: id}.count(failures) < len(failures)
		}))
	}
	if own := miswrittenRule(rule, failures, passes); own != "" {
		return own
	}
	// A rule is no explanation if many failures lack it, or if nearly every case has it and most pass.
	failing, passing := condition{rule: rule}.count(failures), condition{rule: rule}.count(passes)
	if knownBytes && (2*failing < len(failures) || 10*passing > 9*len(passes) && passing > failing) {
		return ruleRoundTrip
	}
	return rule
}

// fitsValues reports whether a rule of spec/any.md may name a fault. Those rules leave gaps,
// so one that merely coincides with the fault must give way to the general rule.
func (q *Inquiry) fitsValues(rule string, f *fault, s *specimen, failing, passing int) bool {
	if f.cause.rule != "" {
		return rule == f.cause.rule
	}
	// A rule that no case survives is broken for certain, even if a range has swept up some other failures too.
	fatal := passing == 0 && 2*failing > len(f.failures)
	if rule == ruleRoundTrip || !fatal && 10*failing < 9*len(f.failures) {
		return false
	}
	schema := q.subject.For(s.input).Format.Schema
	inColumn := schema.IsText() || f.cause.measure.column == ""
	for i, column := range schema.Columns() {
		for row := 0; column.Name == f.cause.measure.column && row < min(schema.Rows(s.input.Values), measuredRows); row++ {
			cellRules(schema, s.input.Values, row, i, func(id string) { inColumn = inColumn || id == rule })
		}
	}
	return inColumn && (failing >= passing || f.cause.measure.rule == "")
}

// divergedRule names a fault in an entropy-coded payload. A wrong probability shows only some decisions
// later, and so in any field. Those fields' own rules would send a porter astray.
func (q *Inquiry) divergedRule(f *fault, all []*observation) string {
	const scattered = 4
	fields := func(failures []*observation) (commonest string, distinct int) {
		counts := map[string]int{}
		for _, o := range failures {
			if o.diverged {
				if counts[o.nearby[0]]++; counts[o.nearby[0]] > counts[commonest] {
					commonest = o.nearby[0]
				}
			}
		}
		return commonest, len(counts)
	}
	rule, _ := fields(f.failures)
	if _, distinct := fields(all); rule != "" && distinct >= scattered {
		return q.subject.Format.ModelRule
	}
	return rule
}
