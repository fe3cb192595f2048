package layoutprobe

import (
	"bytes"
	"slices"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/plain/plaincolumns"
)

// askDecoder settles the options that the encoder never showed, by trying on the decoder the streams
// that each value of them would give. What the decoder does not settle is marked unknown.
func (a *attempt) askDecoder(l layout.Layout) layout.Layout {
	a.understood = nil
	if l.Times != nil {
		a.askUnseenBucket(&l)
		a.askEdges(&l)
	}
	if l.Values != nil {
		a.askWindows(&l)
	}
	if !a.rejectsOtherConstants(l) {
		l.Unknown = append(l.Unknown, layout.OptionOtherConstants)
	}
	if l.End != (layout.End{}) && !l.Has(layout.Count) && a.goesByCount() {
		l.End.CountOutside = true
	}
	return l
}

// understands reports whether the decoder gets a series from what a layout writes for it.
func (a *attempt) understands(l layout.Layout, s series, choose plain.Chooser) bool {
	codec, err := l.Compile()
	if err != nil {
		return false
	}
	stream, err := codec.Write(s.rows, s.start, choose)
	if err != nil || !a.decodesTo(stream, s) {
		return false
	}
	a.understood = append(a.understood, sample{series: s, stream: stream})
	return true
}

// understandsIn reports whether the decoder reads a delta of delta from a bucket that is spelled like b.
func (a *attempt) understandsIn(l layout.Layout, index int, b layout.Bucket, dod int64) bool {
	l = l.Clone()
	l.Unknown = slices.DeleteFunc(l.Unknown, func(option string) bool { return option == layout.OptionBucket(index) })
	l.Times.Buckets[index] = b
	// Keeping the number out of the narrower buckets makes the writer use this one.
	for i := range index {
		narrower := &l.Times.Buckets[i]
		if narrower.Range == nil {
			least, greatest := narrower.Limits()
			narrower.Range = &layout.Range{Min: least, Max: greatest}
		}
		narrower.Range.Except = append(narrower.Range.Except, dod)
	}
	return slices.ContainsFunc(a.ramps(dod), func(changes []int64) bool {
		return a.understands(l, a.build(a.steady, changes), nil)
	})
}

// askUnseenBucket looks for a last bucket that lies past the encoder's limits.
func (a *attempt) askUnseenBucket(l *layout.Layout) {
	last := len(l.Times.Buckets) - 1
	at := slices.Index(l.Unknown, layout.OptionBucket(last))
	if at < 0 || a.port.Decode == nil {
		return
	}
	widths := []int{32, 64}
	for width := 63; width > l.Times.Buckets[last-1].Bits; width-- {
		widths = append(widths, width)
	}
	for _, width := range widths {
		// The last number has the field's top bits set, which a closing 0 before a still wider bucket would not allow.
		dods := []int64{5, -6, 3 << (width - 3)}
		for _, sign := range layout.Signs[1:] {
			b := layout.Bucket{Bits: width, Sign: sign}
			if !slices.ContainsFunc(dods, func(dod int64) bool { return !a.understandsIn(*l, last, b, dod) }) {
				l.Times.Buckets[last], l.Unknown = b, slices.Delete(l.Unknown, at, at+1)
				if sign == layout.TwosComplement && width < 64 {
					a.askEdge(l, last)
				}
				return
			}
		}
	}
}

func (a *attempt) askEdges(l *layout.Layout) {
	for i, s := range a.spans {
		if s.edgeOpen {
			a.askEdge(l, i)
		}
	}
	a.applySpans(l.Times)
}

// askEdge asks whether the field 2^(n-1) of a bucket is positive or negative.
func (a *attempt) askEdge(l *layout.Layout, index int) {
	width := l.Times.Buckets[index].Bits
	half := int64(1) << (width - 1)
	switch {
	case a.understandsIn(*l, index, layout.Bucket{Bits: width, Sign: layout.TwosComplement}, -half):
		l.Times.Buckets[index].Sign = layout.TwosComplement
	case a.understandsIn(*l, index, layout.Bucket{Bits: width, Sign: layout.LowBits}, half):
		l.Times.Buckets[index].Sign = layout.LowBits
	default:
		l.Unknown = append(l.Unknown, layout.OptionBucketSign(index))
	}
}

// askWindows chooses among the codings of values that the encoder writes alike. They differ on
// valid streams that it would not write: new windows where it reuses one, and windows with room to spare.
func (a *attempt) askWindows(l *layout.Layout) {
	if len(a.tied) == 1 {
		return
	}
	const questions = 12
	var all []series
	for range questions {
		if s := a.drawSeries(10, true); a.keeps(s) {
			all = append(all, s)
		}
	}
	anyWindow := func(c plain.Choice) int {
		if c.Name == plaincolumns.ChoiceXORForm || c.Name == plaincolumns.ChoiceWindowLead || c.Name == plaincolumns.ChoiceWindowTrail {
			return a.random.Below(c.Options)
		}
		return 0
	}
	before := a.understood
	understood := map[layout.Values][]sample{}
	best, right := mostOften(a.tied, func(v layout.Values) int {
		// These options bind only the encoder, so the decoder has been asked already if another coding had the rest.
		reading := v
		reading.Slack, reading.ReuseByTrueZeros = nil, false
		if _, asked := understood[reading]; !asked {
			candidate := *l
			candidate.Values, a.understood = &v, nil
			countIf(all, func(s series) bool { return a.understands(candidate, s, anyWindow) })
			understood[reading] = a.understood
		}
		return len(understood[reading])
	})
	a.understood = before
	if 2*right > len(all) {
		l.Values = new(best)
		best.Slack, best.ReuseByTrueZeros = nil, false
		a.understood = append(before, understood[best]...)
		return
	}
	if slices.ContainsFunc(a.tied, func(v layout.Values) bool { return v.Length != l.Values.Length }) {
		l.Unknown = append(l.Unknown, layout.OptionLeadingZeros, layout.OptionLength)
	}
}

// rejectsOtherConstants reports whether the decoder turns down every change of one bit in the head's constants.
// One that it takes may be a mode that this encoder does not use, so it cannot be called a fault.
func (a *attempt) rejectsOtherConstants(l layout.Layout) bool {
	codec, err := l.Compile()
	s, ok := a.ask(a.build(a.steady, make([]int64, a.columns())))
	if !l.Has(layout.Constant) || err != nil || !ok || a.port.Decode == nil {
		return !l.Has(layout.Constant)
	}
	rejects := true
	codec.Read(s.stream, uint64(a.count(s.series)), plain.Options{OnField: func(f plain.Field) {
		for at := f.Bit; f.Rule == "HEAD-CONSTANT" && rejects && at < f.Bit+f.Width; at++ {
			changed := []byte(s.bits)
			changed[at] ^= 1
			_, accepted := a.port.Decode(l.BitOrder.Pack(layout.Bits(changed)), a.count(s.series))
			rejects = !accepted
		}
	}})
	return rejects
}

// goesByCount reports whether the decoder reads as many rows as it is told to, and so does not look for the end.
func (a *attempt) goesByCount() bool {
	s := a.build(a.steady, make([]int64, 4*a.columns()))
	stream, _ := a.encode(s)
	if !a.decodesTo(stream, series{rows: s.rows[:len(s.rows)-8*a.columns()]}) {
		return false
	}
	// An adapter may also decode to the end, and then cut the rows to the count.
	rows, ok := a.port.Decode(stream, a.count(s)+1)
	return !ok || !bytes.Equal(rows, s.rows)
}
