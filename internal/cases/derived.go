package cases

import (
	"errors"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
)

// Derivation lets families of cases serve a layout that is known only at run time. The plain reader and
// writer then decide what a draft becomes: an input that the format cannot hold expects a refusal, and a
// hand-made stream is dropped if it is valid where it was meant to be invalid, or the reverse.
// It is still an error if the plain reader and writer disagree with each other.
type Derivation struct {
	// StandIns lists, for a rule that a draft names, those that other formats have in its place.
	StandIns map[string][]string
	// Usual are rules for a case that exercises none of its own.
	Usual []string
}

// NewDerived returns an empty corpus whose drafts are decided by a [Derivation].
func NewDerived(f *codec.Format, derivation Derivation) *Corpus {
	c := New(f)
	c.derivation = &derivation
	return c
}

// Derived reports whether the corpus came from [NewDerived].
func (c *Corpus) Derived() bool { return c.derivation != nil }

// rules returns those of the wanted rules or their stand-ins that were seen, and at least one.
func (v *Derivation) rules(wanted, seen []string) (rules []string) {
	for _, rule := range wanted {
		for _, candidate := range append([]string{rule}, v.StandIns[rule]...) {
			if slices.Contains(seen, candidate) && !slices.Contains(rules, candidate) {
				rules = append(rules, candidate)
			}
		}
	}
	if len(rules) > 0 {
		return rules
	}
	usual := slices.IndexFunc(v.Usual, func(rule string) bool { return slices.Contains(seen, rule) })
	if usual < 0 {
		return seen[:min(1, len(seen))]
	}
	return v.Usual[usual : usual+1]
}

// taken reports whether the family has been given a name before. Two edges of a narrow field can be the same number.
func (b *Builder) taken(name string) bool {
	if b.names == nil {
		b.names = map[string]bool{}
	}
	before := b.names[name]
	b.names[name] = true
	return before
}

// misfit records an error for a draft whose expectation is wrong. In a derived corpus that only
// means that the draft does not apply to the layout, so there is no error.
func (d Draft) misfit(format string, args ...any) {
	if !d.b.corpus.Derived() {
		d.fail(format, args...)
	}
}

// unwritten finishes a draft whose values the plain writer did not take.
func (d Draft) unwritten(values []byte, err error) {
	refusal, refused := errors.AsType[*codecerr.Error](err)
	if !refused || !d.b.corpus.Derived() {
		d.misfit("the plain writer refuses it: %v", err)
		return
	}
	d.c.Rules, d.c.Note = []string{refusal.Rule}, "An input that the format cannot hold is wrapped or cut, not refused."
	d.Refuse(values)
}

// Stream adds a hand-made stream as what the plain reader finds it to be, valid or invalid.
func (d Draft) Stream(stream []byte) {
	if reading := d.read(stream); reading.Err == nil {
		d.Accept(stream, reading.Values)
	} else {
		d.c.Rules = []string{reading.Err.Rule}
		d.Reject(stream)
	}
}
