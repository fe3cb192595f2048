package layoutprobe

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/plain/layout"
)

// widestSlack is the most that differs from no limit: a window has 64 bits, and an XOR at least one.
const widestSlack = 62

var usualValues = layout.Values{
	Control: layout.Reuse10, LeadingZeros: layout.Lead5Capped, Length: layout.Length6Modulo,
	FirstWindow: layout.NoWindow, Window: layout.WindowKept,
}

// gatherEvidence asks for short series whose values show the windows and whose ends fall on every bit of a byte.
func (a *attempt) gatherEvidence() {
	var all []series
	for range 80 {
		all = append(all, a.drawSeries(openingRows+a.random.Below(5), a.port.Values))
	}
	for wasted := 0; wasted < 64 && a.port.Values; wasted++ {
		// The first XOR opens the whole word under every kind of window, and the second leaves some of it unused.
		const whole = 1<<63 | 1
		first := math.Float64bits(2)
		all = append(all, a.withValues([]uint64{first, first ^ whole, first ^ whole ^ (1<<63 | 1<<wasted)}))
	}
	for _, s := range all {
		if sample, ok := a.ask(s); ok {
			a.evidence = append(a.evidence, sample)
		}
	}
}

// valueCodings returns every coding of values with that slack, the usual ones first.
func valueCodings(slack *int) []layout.Values {
	all := []layout.Values{{Slack: slack}}
	all = vary(all, layout.Controls, func(v *layout.Values, c layout.Control) { v.Control = c })
	all = vary(all, layout.Windows, func(v *layout.Values, w layout.Window) { v.Window = w })
	all = vary(all, layout.FirstWindows, func(v *layout.Values, w layout.FirstWindow) { v.FirstWindow = w })
	all = vary(all, layout.Leads, func(v *layout.Values, z layout.LeadingZeros) { v.LeadingZeros = z })
	all = vary(all, layout.Lengths, func(v *layout.Values, n layout.Length) { v.Length = n })
	all = vary(all, []bool{false, true}, func(v *layout.Values, on bool) { v.ReuseByTrueZeros = on })
	all = vary(all, []bool{false, true}, func(v *layout.Values, on bool) { v.DerivedWindowsCapped = on })
	// The last two options mean something only where five bits cannot hold the leading zeros.
	return slices.DeleteFunc(all, func(v layout.Values) bool {
		derives := v.Window != layout.WindowKept || v.FirstWindow == layout.WindowOfFirstValue
		return v.LeadingZeros.Bits() > 5 && (v.ReuseByTrueZeros || v.DerivedWindowsCapped) || v.DerivedWindowsCapped && !derives
	})
}

func vary[T any](all []layout.Values, options []T, set func(*layout.Values, T)) (varied []layout.Values) {
	for _, v := range all {
		for _, option := range options {
			set(&v, option)
			varied = append(varied, v)
		}
	}
	return varied
}

func everySlack(v layout.Values) []layout.Values {
	slacks := []*int{nil}
	for slack := range widestSlack + 1 {
		slacks = append(slacks, new(slack))
	}
	return vary([]layout.Values{v}, slacks, func(v *layout.Values, slack *int) { v.Slack = slack })
}

// findValues picks the coding of values that explains the most evidence. It need not explain
// all of it, since a port with a fault writes some series in no layout.
func (a *attempt) findValues() error {
	if !a.port.Values {
		return nil
	}
	// Trying each slack with each of the other options would take seconds, so the two are improved in turn.
	fewest := len(a.evidence)
	a.tied = a.bestValues(append(valueCodings(new(widestSlack)), valueCodings(new(0))...), &fewest)
	for before := fewest + 1; fewest < before; {
		before = fewest
		var withSlacks []layout.Values
		for _, v := range a.tied[:min(len(a.tied), 4)] {
			withSlacks = append(withSlacks, everySlack(v)...)
		}
		best := a.bestValues(withSlacks, &fewest)[0]
		a.tied = a.bestValues(append(valueCodings(best.Slack), everySlack(best)...), &fewest)
	}
	if fewest > len(a.evidence)*3/4 {
		return errors.New("changed values are not written as an XOR in a window, in any of the known ways")
	}
	a.separateTied()
	a.layout.Values = new(a.tied[0])
	a.settle("XOR control", "leading zeros", "length", "first window", "later windows", "reuse")
	return nil
}

// bestValues returns the candidates that miss the fewest samples, if that is at most fewest, and lowers fewest.
func (a *attempt) bestValues(candidates []layout.Values, fewest *int) (best []layout.Values) {
	for _, v := range candidates {
		codec, misses := a.codecWith(v), 0
		for i := 0; i < len(a.evidence) && misses <= *fewest; i++ {
			if !beginsWithRows(codec, a.evidence[i]) {
				misses++
			}
		}
		if misses < *fewest {
			best, *fewest = nil, misses
		}
		if misses == *fewest {
			best = append(best, v)
		}
	}
	return best
}

// codecWith returns the codec of the head and the times with a coding of values, and no end.
func (a *attempt) codecWith(v layout.Values) *layout.Codec {
	l := a.layout
	l.Values, l.End = &v, layout.End{}
	// The rest was valid with the usual coding, and no coding clashes with it.
	codec, _ := l.Compile()
	return codec
}

func beginsWithRows(codec *layout.Codec, s sample) bool {
	rows, err := codec.Unfinished(s.rows, s.start)
	return err == nil && strings.HasPrefix(string(s.bits), string(rows))
}

// separateTied looks for series that the tied codings write differently, and asks the encoder about those.
func (a *attempt) separateTied() {
	const draws = 400
	var codecs []*layout.Codec
	for _, v := range a.tied {
		codecs = append(codecs, a.codecWith(v))
	}
	for draw := 0; draw < draws && len(codecs) > 1; draw++ {
		s := a.drawSeries(12, true)
		first, _ := codecs[0].Unfinished(s.rows, s.start)
		disagrees := func(c *layout.Codec) bool { rows, _ := c.Unfinished(s.rows, s.start); return rows != first }
		if !slices.ContainsFunc(codecs[1:], disagrees) {
			continue
		}
		sample, ok := a.ask(s)
		right := func(c *layout.Codec) bool { return beginsWithRows(c, sample) }
		if ok && slices.ContainsFunc(codecs, right) {
			a.evidence = append(a.evidence, sample)
			codecs = slices.DeleteFunc(codecs, func(c *layout.Codec) bool { return !right(c) })
		}
	}
	a.tied = nil
	for _, codec := range codecs {
		a.tied = append(a.tied, *codec.Layout().Values)
	}
}
