// Package randomcase draws test cases for any format: inputs built to
// hit windows, buckets, cost ties, alignments and block boundaries; valid streams
// with choices that our encoder never makes; and damaged streams.
//
// [Case] is the whole job in one call. It is a pure function of the format, a
// seed and an index, on every processor, so a run can be split between workers
// and any case drawn again on its own. [Generator] offers the steps one by one,
// and [FromInput] and [FromStream] say what a port must do with what they give.
package randomcase

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/vectors"
)

// MaxRows is the most rows that a case of [Case] holds or claims.
const MaxRows = 1 << 16

// Generator draws inputs and streams for one format. It is not safe for
// concurrent use.
type Generator struct {
	format *codec.Format
	random
	// stalls puts a long run into the input. Few cases have one, as it takes time.
	stalls bool
	// swings puts a step that wraps into the times.
	swings bool
	// packs puts in a column for word-packed and block-packed codecs, which is long too.
	packs bool
}

// New returns the generator of one case of a run.
func New(f *codec.Format, seed, index uint64) *Generator {
	start := series.NewRand(series.NewRand(seed).Word() + index).Word()
	return &Generator{f, random{series.NewRand(start)}, index%128 == 127, index%32 == 21, index%16 == 11 && !f.SlowToCode}
}

// Case returns one case of a run, named fuzz/seed-SEED-INDEX. Most are a few
// dozen rows. For an any- format all are of the kind RoundTrip. Otherwise about
// half are inputs (Canonical, or now and then Refuse), a quarter valid streams,
// and a quarter damaged streams (Reject, or Valid where the damage left them so).
func Case(f *codec.Format, seed, index uint64) *vectors.Case { return Hints{}.Case(f, seed, index) }

// Hints are what a suite knows about its format's edges, beyond the format's schema
// and the samples of its parameters.
type Hints struct {
	// Input, if set, draws the values and the encoder's parameters for half of the cases.
	Input func(random *series.Rand) ([]byte, codec.Params)
}

// Case is the function [Case] with hints.
func (h Hints) Case(f *codec.Format, seed, index uint64) *vectors.Case {
	g := New(f, seed, index)
	c := g.draw(h)
	for c == nil {
		c = g.draw(h)
	}
	c.Name = caseName(seed, index)
	return c
}

func caseName(seed, index uint64) string { return fmt.Sprintf("fuzz/seed-%d-%d", seed, index) }

func (g *Generator) draw(hints Hints) *vectors.Case {
	values, p := g.Input()
	if hints.Input != nil && g.oneIn(2) {
		values, p = hints.Input(g.Rand)
		p = g.useColumns(p)
	}
	if g.packs {
		values = g.withPacking(values)
	}
	if g.stalls {
		values = g.withRun(values)
	}
	if g.swings {
		g.swing(values)
	}
	if !g.format.KnownBytes() {
		c := FromInput(g.format, values, p)
		c.Damage = len(values) < 256 && g.oneIn(16)
		return c
	}
	way := g.Below(4)
	if way < 2 {
		c := FromInput(g.format, values, p)
		if c != nil && c.Kind == vectors.Refuse && !g.oneIn(8) {
			return nil
		}
		return c
	}
	stream, err := g.format.Write(values, p, g.Chooser())
	if err != nil {
		return nil
	}
	p = g.format.WithCount(nil, values)
	switch {
	case way == 2:
		return FromStream(g.format, stream, p)
	case g.oneIn(3):
		return FromCut(g.format, stream, g.cutPoint(stream), values)
	}
	return FromStream(g.format, g.Damage(stream, p), p)
}

// FromInput returns the unnamed case that an input makes: Canonical, Refuse or,
// for an any- format, RoundTrip. It returns nil if the parameters are malformed.
func FromInput(f *codec.Format, values []byte, p codec.Params) *vectors.Case {
	f, err := f.For(p)
	if err != nil {
		return nil
	}
	p = f.PinChoices(f.ParamsFor(codec.Encode, p))
	c := &vectors.Case{Format: f.Name, Kind: vectors.RoundTrip, Params: f.WithCount(p, values), Values: values}
	if !f.KnownBytes() {
		return c
	}
	stream, err := f.Encode(nil, values, p)
	if refusal, ok := errors.AsType[*codecerr.Error](err); ok {
		c.Kind, c.Rules = vectors.Refuse, []string{refusal.Rule}
		return c
	} else if err != nil {
		return nil
	}
	c.Kind, c.Stream = vectors.Canonical, stream
	return c
}

// FromStream returns the unnamed case that any bytes make, by the plain reader:
// Valid or Reject. It returns nil where no verdict would be safe: the stream
// claims more than [MaxRows] rows, or is in a variant that we cannot decode.
func FromStream(f *codec.Format, stream []byte, p codec.Params) *vectors.Case {
	p = f.ParamsFor(codec.Decode, p)
	reading := f.Read(stream, p, plain.Options{Limit: MaxRows})
	c := &vectors.Case{Format: f.Name, Params: p, Stream: stream}
	switch {
	case reading.Opaque != "":
		return nil
	case reading.Err == nil:
		c.Kind, c.Values, c.Lenient = vectors.Valid, reading.Values, reading.Lenient
	case errors.Is(reading.Err, codecerr.ErrLimit), errors.Is(reading.Err, codecerr.ErrRefused):
		return nil
	default:
		c.Kind, c.Rules = vectors.Reject, []string{reading.Err.Rule}
		// Damage can leave the start of a valid stream, which a port that claims
		// cuts=prefix may answer with the rows before the cut.
		if c.Cut = errors.Is(reading.Err, codecerr.ErrTruncated); c.Cut {
			c.Values = reading.Values
		}
	}
	if f.IsTable() && (c.Kind == vectors.Valid || len(c.Values) > 0) { // the stream says what its rows are
		f, _ = f.For(f.StreamParams(stream))
		c.Params = f.WithColumns(p)
	}
	return c
}

// FromCut is [FromStream] for the first length bytes of a valid stream of values.
func FromCut(f *codec.Format, stream []byte, length int, values []byte) *vectors.Case {
	c := FromStream(f, bytes.Clone(stream[:length]), f.WithCount(nil, values))
	if c != nil && c.Kind == vectors.Reject {
		c.Cut, c.Values, c.Params = true, values, f.WithColumns(c.Params)
	}
	return c
}
