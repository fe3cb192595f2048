package judge

import (
	"regexp"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// mergeConsequences merges into another fault each of those that only follow from it, among the faults whose
// rule a check saw and those that show on no ordinary valid input.
func (q *Inquiry) mergeConsequences(inferred, seen []*fault) []*fault {
	inferred = slices.DeleteFunc(inferred, func(f *fault) bool {
		unusual := !slices.ContainsFunc(f.failures, func(o *observation) bool { return o.Level != spec.Hardened })
		if unusual {
			seen = append(seen, f)
		}
		return unusual
	})
	seen = slices.DeleteFunc(seen, func(f *fault) bool {
		at := slices.IndexFunc(inferred, func(cause *fault) bool { return q.misreadsFirst(cause, f) || breakDownAlike(cause, f) })
		if at < 0 && !slices.ContainsFunc(f.failures, func(o *observation) bool { return !o.failsWithoutUse }) {
			at = slices.IndexFunc(inferred, losesData)
		}
		if at >= 0 {
			inferred[at].absorb(f)
		}
		return at >= 0
	})
	same := func(a, b *fault) bool {
		return breakDownAlike(a, b) || writeSameFieldWrongly(a, b) || q.breakUsesAlike(a, b)
	}
	return append(inferred, mergeWhere(largestFirst(seen), same)...)
}

func losesData(f *fault) bool {
	return slices.ContainsFunc(f.failures, func(o *observation) bool { return o.Level == spec.Lossless })
}

// writeSameFieldWrongly reports whether, in the second fault, the encoder's stream
// always goes wrong first in a field in which it does so in the first.
func writeSameFieldWrongly(first, second *fault) bool {
	return sharesAll(first, second, func(o *observation) string {
		if o.op != codec.Encode || o.Evidence == nil || o.Evidence.Difference == nil {
			return ""
		}
		return string(o.Level) + " " + o.Evidence.Difference.Field
	})
}

// breakUsesAlike reports whether two further uses, such as appending and reading in parts, fail on the same cases and
// pass on the same, as they do for a fault in the reader that they share. Two that fail on nearly all cases show nothing.
func (q *Inquiry) breakUsesAlike(first, second *fault) bool {
	firstFails, firstPasses := q.casesOfUse(first)
	secondFails, secondPasses := q.casesOfUse(second)
	unlike := overlap(firstFails, secondPasses) + overlap(firstPasses, secondFails)
	return min(overlap(firstFails, secondFails), overlap(firstPasses, secondPasses)) > unlike
}

// casesOfUse returns the names of the cases that fail by a fault of a use, and of those that pass its checks.
func (q *Inquiry) casesOfUse(f *fault) (failing, passing map[string]bool) {
	failing, passing = map[string]bool{}, map[string]bool{}
	checks := map[*Check]bool{}
	for _, o := range f.failures {
		if o.check.isOfUse() && o.Cause != InputChanged { // writing into the input is no fault of a use
			failing[o.input.Name], checks[o.check] = true, true
		}
	}
	for _, pass := range q.usePasses {
		if checks[pass.check] && !failing[pass.input.Name] {
			passing[pass.input.Name] = true
		}
	}
	return failing, passing
}

// sharesAll reports whether each failure of the second fault has a mark, and one that a failure of the first has.
func sharesAll(first, second *fault, mark func(*observation) string) bool {
	known := map[string]bool{}
	for _, o := range first.failures {
		known[mark(o)] = true
	}
	delete(known, "")
	return !slices.ContainsFunc(second.failures, func(o *observation) bool { return !known[mark(o)] })
}

// misreadsFirst reports whether all of some invalid streams or inputs have something that the same half of the codec
// mostly gets wrong in valid ones. Then it may never see the invalid part as it was meant.
func (q *Inquiry) misreadsFirst(misreading, invalid *fault) bool {
	op := invalid.failures[0].op
	sameHalf := slices.ContainsFunc(misreading.failures, func(o *observation) bool { return o.op == op })
	return sameHalf && !misreading.isVague() && !slices.ContainsFunc(invalid.failures, func(o *observation) bool {
		isInvalid := o.input.Kind == vectors.Reject || o.input.Kind == vectors.Refuse
		return !isInvalid || o.check.Rule != "" || !misreading.cause.holds(q.observe(o.Result).traits)
	})
}

var numbers = regexp.MustCompile(`[0-9]+`)

// breakDownAlike reports whether the port breaks down with the same words in the first fault and, always, in the second.
func breakDownAlike(first, second *fault) bool {
	return sharesAll(first, second, func(o *observation) string {
		if !o.Cause.Faulted() || o.portWords == "" {
			return ""
		}
		return string(o.Cause) + numbers.ReplaceAllString(o.portWords, "")
	})
}
