package judge

import (
	"regexp"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/vectors"
)

// mergeConsequences takes the faults whose rule a check saw, and merges those that only follow from
// another fault into that one. It returns the rest.
func (q *Inquiry) mergeConsequences(inferred, seen []*fault) []*fault {
	seen = slices.DeleteFunc(seen, func(f *fault) bool {
		at := slices.IndexFunc(inferred, func(cause *fault) bool { return q.misreadsFirst(cause, f) || breakDownAlike(cause, f) })
		if at >= 0 {
			inferred[at].absorb(f)
		}
		return at >= 0
	})
	return mergeWhere(seen, breakDownAlike)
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
	words := func(o *observation) string {
		return string(o.op) + string(o.Cause) + numbers.ReplaceAllString(o.portWords, "")
	}
	known := map[string]bool{}
	for _, o := range first.failures {
		if o.Cause.Faulted() {
			known[words(o)] = true
		}
	}
	return !slices.ContainsFunc(second.failures, func(o *observation) bool { return !known[words(o)] })
}
