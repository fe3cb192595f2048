package judge

import (
	"slices"

	"github.com/tickproof/tickproof/codec"
)

// The conditions are a guess at what a fault needs, so the first one may leave some of the fault's
// failures to later ones. The tests here tell such leftovers from a second fault.

// isVague reports whether most inputs that meet the fault's cause pass all the same.
func (f *fault) isVague() bool { return f.spared > f.explained }

// isSharp reports whether nine in ten of the inputs that meet the fault's cause fail.
func (f *fault) isSharp() bool { return f.explained >= 9*f.spared }

// isLeftover reports whether nothing shows a later fault of one half of the codec to be distinct from an earlier one.
func (d *side) isLeftover(earlier, later *fault) bool {
	const fewFailures = 5
	words := func(o *observation) string { return numbers.ReplaceAllString(o.portWords, "") }
	switch {
	case needOtherColumns(earlier, later):
		return false
	case !earlier.isSharp() && (!later.isSharp() || len(later.failures) < fewFailures):
		return true
	case (earlier.isVague() || later.isVague()) && sharesAll(earlier, later, words) && sharesAll(later, earlier, words):
		return true
	}
	return d.goWrongInSameField(earlier, later) || d.haveWiderCause(earlier, later)
}

// needOtherColumns reports whether experiments showed that each fault fails whatever a column holds that the other always needs.
func needOtherColumns(a, b *fault) bool {
	idle := func(f *fault) (columns []string) {
		for _, s := range f.specimens {
			columns = append(columns, s.idleColumns...)
		}
		return columns
	}
	onlyIn := func(these, those []string) bool {
		return slices.ContainsFunc(these, func(column string) bool { return !slices.Contains(those, column) })
	}
	return onlyIn(idle(a), idle(b)) && onlyIn(idle(b), idle(a))
}

// goWrongInSameField reports whether the encoder's streams differ first in the same field. That says nothing
// where the later fault is sharply about a kind of value, such as NaN, as all values share their fields.
func (d *side) goWrongInSameField(earlier, later *fault) bool {
	ofField := slices.ContainsFunc(later.failures, func(o *observation) bool { return len(o.nearby) > 0 && o.nearby[0] == later.cause.rule })
	return (ofField || !later.isSharp() || later.cause.rule == "") && writeSameFieldWrongly(earlier, later)
}

// haveWiderCause reports whether both faults need one rule, which also fails a good part of the cases that
// the earlier fault's cause leaves. Beside a fault of its own, those would nearly all pass.
func (d *side) haveWiderCause(earlier, later *fault) bool {
	for rule := range later.specimens[0].traits.rules {
		c := condition{rule: rule}
		if !c.holdsForAll(earlier.failures) || !c.holdsForAll(later.failures) {
			continue
		}
		left := 0
		for _, pass := range d.passes {
			if c.holds(pass.traits) && !earlier.cause.holds(pass.traits) {
				left++
			}
		}
		if 3*len(later.failures) >= left && 2*c.count(d.passes) < len(d.passes) {
			return true
		}
	}
	return false
}

// failOnSameCases reports whether an encoder's fault and a decoder's show on the same cases, as they do where
// both halves misread the document alike: on mostly the same, or one on a part of the other's, which are not most cases.
func (q *Inquiry) failOnSameCases(encoder, decoder *fault) bool {
	if encoder.failures[0].op == decoder.failures[0].op {
		return false
	}
	encoded, decoded := casesOf(encoder, codec.Encode), casesOf(decoder, codec.Decode)
	both := overlap(encoded, decoded)
	fewer, more := min(len(encoded), len(decoded)), max(len(encoded), len(decoded))
	passes := min(len(q.sides[codec.Encode].passes), len(q.sides[codec.Decode].passes))
	return 2*both > fewer+more-both || both > 0 && 10*both >= 9*fewer && more < passes
}

// casesOf returns the names of the cases that fail in one half and are put to the encoder too.
func casesOf(f *fault, op codec.Op) map[string]bool {
	names := map[string]bool{}
	for _, o := range f.failures {
		if o.op == op && slices.Contains(o.input.Checks(), encodeCheck.Name) {
			names[o.input.Name] = true
		}
	}
	return names
}

func overlap(a, b map[string]bool) (both int) {
	for name := range a {
		if b[name] {
			both++
		}
	}
	return both
}
