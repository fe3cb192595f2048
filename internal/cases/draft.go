package cases

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/vectors"
)

// Draft is a case that has a name but no data yet. Canonical, Valid, Accept,
// Reject, Refuse, RoundTrip and Cuts each finish it.
type Draft struct {
	b *Builder
	c vectors.Case
	// likely are rules to name if the plain reader sees them.
	likely []string
}

// Case starts a case. The note says which fault it is meant to catch. The plain reader
// or writer must see each of the rules in it; the main one comes first.
func (b *Builder) Case(name, note string, rules ...string) Draft {
	return Draft{b: b, c: vectors.Case{Format: b.Format.Name, Name: b.family + "/" + name, Note: note, Rules: rules}}
}

// Params sets all parameters. The count is added where the format needs one.
func (d Draft) Params(p codec.Params) Draft {
	d.c.Params = p
	return d
}

// With sets one integer parameter.
func (d Draft) With(name string, value int64) Draft { return d.Params(d.c.Params.With(name, value)) }

// Start sets the start, if the format's encoder takes one.
func (d Draft) Start(time int64) Draft {
	if !d.b.Format.Takes(codec.Encode, codec.ParamStart) {
		return d
	}
	return d.With(codec.ParamStart, time)
}

// Likely names, ahead of the case's own rules, those of these that the plain
// reader sees. It serves sweeps, in which the rule depends on the data.
func (d Draft) Likely(rules ...string) Draft {
	d.likely = slices.Concat(d.likely, rules)
	return d
}

// Damage asks for cut and damaged copies of the port's own stream too.
func (d Draft) Damage() Draft {
	d.c.Damage = true
	return d
}

// Canonical adds values with their exact bytes, as the plain writer gives them, and returns the stream.
// The tests of package vectors hold the tuned encoders to these bytes.
func (d Draft) Canonical(values []byte) []byte {
	stream, err := d.b.Format.Write(values, d.encodeParams(), nil)
	if err != nil {
		d.unwritten(values, err)
		return nil
	}
	d.addValid(vectors.Canonical, stream, values, d.fail)
	return stream
}

// Valid adds the stream that the plain writer gives with other choices than the
// encoder's, and returns it.
func (d Draft) Valid(values []byte, choose plain.Chooser) []byte {
	stream, err := d.b.Format.Write(values, d.encodeParams(), choose)
	if err != nil {
		d.misfit("the plain writer refuses it: %v", err)
		return nil
	}
	if canonical, _ := d.b.Format.Write(values, d.encodeParams(), nil); bytes.Equal(stream, canonical) {
		d.misfit("its choices give the canonical stream")
		return stream
	}
	d.addValid(vectors.Valid, stream, values, d.fail)
	return stream
}

// Accept adds a hand-made stream that must decode to values, unless the plain
// reader finds a rule that also lets a decoder reject it.
func (d Draft) Accept(stream, values []byte) { d.addValid(vectors.Valid, stream, values, d.misfit) }

// Reject adds a hand-made stream that breaks the case's first rule, and no other before it.
func (d Draft) Reject(stream []byte) {
	reading := d.read(stream)
	if reading.Err != nil && reading.Err.Kind == codecerr.ErrLimit && !slices.Contains(d.c.Rules, reading.Err.Rule) {
		// The stream claims too many rows, and should be invalid even without a limit.
		reading = d.b.Format.Read(stream, d.b.Format.ParamsFor(codec.Decode, d.c.Params), plain.Options{Limit: math.MaxInt})
	}
	if reading.Err == nil {
		d.misfit("the plain reader accepts it")
		return
	}
	d.c.Kind, d.c.Stream = vectors.Reject, stream
	d.addFaulty(reading.Err, reading.Rules)
}

// Refuse adds an input that the format cannot hold, by the case's first rule.
func (d Draft) Refuse(values []byte) {
	_, err := d.b.Format.Write(values, d.encodeParams(), nil)
	refusal, ok := errors.AsType[*codecerr.Error](err)
	if !ok {
		d.misfit("the plain writer does not refuse it by a rule (error: %v)", err)
		return
	}
	d.c.Kind, d.c.Values = vectors.Refuse, values
	d.addFaulty(refusal, nil)
}

// RoundTrip adds values whose bytes are unknown, or left to the encoder.
func (d Draft) RoundTrip(values []byte) {
	d.c.Kind, d.c.Values = vectors.RoundTrip, values
	d.c.Params = d.b.Format.WithCount(d.c.Params, values)
	d.add(d.c.Rules)
}

// Cuts adds a valid stream cut to each of the lengths, or to every length if
// none is given, as NAME/at-LENGTH. The plain reader decides what each cut is.
// An invalid one gets the rule that it breaks, a valid one the draft's rules.
func (d Draft) Cuts(stream []byte, lengths ...int) {
	whole := d.read(stream)
	if whole.Err != nil {
		d.fail("the uncut stream is invalid: %v", whole.Err)
		return
	}
	if len(lengths) == 0 {
		for length := range stream {
			lengths = append(lengths, length)
		}
	}
	for _, length := range lengths {
		cut := d
		cut.c.Name = fmt.Sprintf("%s/at-%d", d.c.Name, length)
		cut.c.Stream = stream[:length]
		reading := d.read(cut.c.Stream)
		if reading.Err != nil {
			cut.c.Kind, cut.c.Cut, cut.c.Values, cut.c.Rules = vectors.Reject, true, whole.Values, []string{reading.Err.Rule}
			cut.addFaulty(reading.Err, reading.Rules)
			continue
		}
		cut.c.Note = "The cut leaves another valid stream."
		cut.c.Rules = slices.DeleteFunc(slices.Clone(d.c.Rules), func(rule string) bool { return !slices.Contains(reading.Rules, rule) })
		if reading.Lenient != "" {
			cut.c.Rules = []string{reading.Lenient}
		}
		cut.Accept(cut.c.Stream, reading.Values)
	}
}

func (d Draft) encodeParams() codec.Params { return d.b.Format.ParamsFor(codec.Encode, d.c.Params) }

func (d Draft) read(stream []byte) *plain.Reading {
	return d.b.Format.Read(stream, d.b.Format.ParamsFor(codec.Decode, d.c.Params), plain.Options{Limit: vectors.MaxRows})
}

func (d Draft) addValid(kind vectors.Kind, stream, values []byte, fail func(format string, args ...any)) {
	d.c.Kind, d.c.Stream, d.c.Values = kind, stream, values
	d.c.Params = d.b.Format.WithCount(d.c.Params, values)
	reading := d.read(stream)
	switch {
	case reading.Err != nil:
		fail("the plain reader rejects %.200x: %v", stream, reading.Err)
	case reading.Opaque != "":
		fail("the plain reader cannot read it: %s", reading.Opaque)
	case !bytes.Equal(reading.Values, values):
		fail("the plain reader gives %.200x, not %.200x", reading.Values, values)
	default:
		d.c.Lenient = reading.Lenient
		d.add(reading.Rules)
	}
}

func (d Draft) addFaulty(err *codecerr.Error, seen []string) {
	if len(d.c.Rules) > 0 && d.c.Rules[0] != err.Rule {
		d.misfit("it should break %s, but: %v", d.c.Rules[0], err)
		return
	}
	d.likely = nil
	d.add(append(seen, err.Rule))
}

func (d Draft) add(seen []string) {
	if derivation := d.b.corpus.derivation; derivation != nil {
		if d.b.taken(d.c.Name) {
			return
		}
		d.c.Rules, d.likely = derivation.rules(slices.Concat(d.likely, d.c.Rules), seen), nil
	}
	var named []string
	for _, rule := range d.likely {
		if slices.Contains(seen, rule) && !slices.Contains(named, rule) && !slices.Contains(d.c.Rules, rule) {
			named = append(named, rule)
		}
	}
	d.c.Rules = append(named, d.c.Rules...)
	if len(d.c.Rules) == 0 || d.c.Note == "" {
		d.fail("a case needs a note and a rule; it exercises %v", seen)
	}
	for _, rule := range d.c.Rules {
		if !slices.Contains(seen, rule) {
			d.fail("it does not exercise %s, only %v", rule, seen)
		}
	}
	if err := d.c.Validate(d.b.Format); err != nil {
		d.fail("%v", err)
	}
	for _, rule := range seen {
		d.b.corpus.Exercised[rule] = true
	}
	// Families reuse their buffers.
	d.c.Values, d.c.Stream = sharedCopy(d.c.Values), slices.Clone(d.c.Stream)
	d.b.cases = append(d.b.cases, &d.c)
}

func (d Draft) fail(format string, args ...any) {
	d.b.corpus.errs = append(d.b.corpus.errs, fmt.Errorf("%s %s: %s", d.c.Format, d.c.Name, fmt.Sprintf(format, args...)))
}
