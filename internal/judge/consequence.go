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
		if at >= 0 {
			inferred[at].absorb(f)
		}
		return at >= 0
	})
	same := func(a, b *fault) bool { return breakDownAlike(a, b) || writeSameFieldWrongly(a, b) }
	return append(inferred, mergeWhere(largestFirst(seen), same)...)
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

// sharesAll reports whether each failure of the second fault has a mark, and one that a failure of the first has.
func sharesAll(first, second *fault, mark func(*observation) string) bool {
	known := map[string]bool{}
	for _, o := range first.failures {
		known[mark(o)] = true
	}
	delete(known, "")
	return !slices.ContainsFunc(second.failures, func(o *observation) bool { return !known[mark(o)] })
}

// misreadsFirst reports whether all of some invalid streams have, before their invalid field, something
// that the decoder mostly misreads in valid ones. Then it never reaches that field as it was written.
func (q *Inquiry) misreadsFirst(misreading, invalid *fault) bool {
	decodes := slices.ContainsFunc(misreading.failures, func(o *observation) bool { return o.op == codec.Decode })
	return decodes && misreading.spared < misreading.explained && !slices.ContainsFunc(invalid.failures, func(o *observation) bool {
		return o.input.Kind != vectors.Reject || !misreading.cause.holds(q.observe(o.Result).traits)
	})
}

var numbers = regexp.MustCompile(`[0-9]+`)

// breakDownAlike reports whether the port breaks down with the same words in the first fault and, always, in the second.
func breakDownAlike(first, second *fault) bool {
	return sharesAll(first, second, func(o *observation) string {
		if !o.Cause.Faulted() {
			return ""
		}
		return string(o.op) + string(o.Cause) + numbers.ReplaceAllString(o.portWords, "")
	})
}
