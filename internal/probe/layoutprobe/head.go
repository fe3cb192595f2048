package layoutprobe

import (
	"encoding/hex"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/streams"
	"github.com/tickproof/tickproof/internal/words"
)

// headSearch tries every list of fields that spells the beginnings of the samples.
type headSearch struct {
	*attempt
	samples  []headSample // the ordinary ones come first
	ordinary int
	// valueCodings are those to try for the first value.
	valueCodings []layout.HeadField
	// valueOffset is the result of [headSearch.firstValueAt].
	valueOffset int
	// constantStep is the number of bits by which a constant grows.
	constantStep int
	steps        int

	best     *partialHead
	bestLost int
}

// partialHead is some first fields of a head.
type partialHead struct {
	fields       []layout.HeadField
	initialDelta int64
	// at is the bit where these fields end in each sample, or lost if the sample has other bits.
	at []int
}

const lost = -1

// maxHeadSteps ends a search through a stream with so many zeros that almost any fields fit.
const maxHeadSteps = 20_000

var likeLaterRows = layout.HeadField{Coding: layout.LikeLaterRows}

func (a *attempt) findHead() error {
	// Constants that are not whole bytes fit too much to be tried first.
	const wholeBytes, singleBits = 8, 1
	search := a.searchHeads(wholeBytes)
	if !search.explainsAllKept() {
		if finer := a.searchHeads(singleBits); search.best == nil || finer.explainsAllKept() {
			search = finer
		}
	}
	if search.best == nil {
		return errors.New("the bits before the third row are no list of constants, count, start, first times and first value")
	}
	a.layout.Head = shortestHead(a.withPlaceholders(), search.best.fields)
	if a.port.Times {
		a.layout.Times.InitialDelta = search.best.initialDelta
		a.findSignedFields(search.samples)
		a.findWrapping()
	}
	a.settle("head", "times", "initial delta")
	return nil
}

// searchHeads looks for a head with a stored first value, and then for one without.
func (a *attempt) searchHeads(constantStep int) *headSearch {
	values := []uint64{a.steady.value, math.Float64bits(-7.25e-9), math.Float64bits(3), math.Float64bits(9.87654321e40)}
	stored := numberCodings(a.layout.BitOrder)
	// An XOR in a window of 64 bits looks like a stored value, except for 0.
	search := a.searchHead(append(values, 0), stored, constantStep)
	if search.best == nil && a.port.Values {
		// The coding of values is not known yet, but a first value of 0 that is coded like later ones is a repeat.
		search = a.searchHead([]uint64{0}, []layout.HeadField{likeLaterRows}, constantStep)
	}
	if search.best == nil && a.port.Values {
		// A port can have a fault at 0.
		search = a.searchHead(values, stored, constantStep)
	}
	return search
}

func (a *attempt) searchHead(values []uint64, valueCodings []layout.HeadField, constantStep int) *headSearch {
	s := &headSearch{attempt: a, samples: a.ordinaryHeads(values), valueCodings: valueCodings, constantStep: constantStep}
	if s.ordinary = len(s.samples); s.ordinary > 0 {
		s.samples = append(s.samples, a.extremeHeads(values[0])...)
		s.valueOffset = s.firstValueAt()
		s.extend(partialHead{at: make([]int, len(s.samples))})
	}
	return s
}

// explainsAllKept reports whether the best head misses only samples that the port itself does not get back.
func (s *headSearch) explainsAllKept() bool {
	for i, sample := range s.samples {
		if s.best == nil || s.best.at[i] == lost && s.keeps(sample.series) {
			return false
		}
	}
	return s.best != nil
}

// numberCodings returns every way to spell a number, the usual ones first.
func numberCodings(order layout.BitOrder) (codings []layout.HeadField) {
	for _, wholeBytes := range []bool{true, false} {
		for width := 64; width > 0; width-- {
			if (width%8 == 0) == wholeBytes {
				codings = append(codings, layout.HeadField{Bits: width})
			}
			if wholeBytes && width%8 == 0 && width > 8 && order == layout.HighBitFirst {
				codings = append(codings, layout.HeadField{Bits: width, Coding: layout.LittleEndian})
			}
		}
	}
	return append(codings, layout.HeadField{Coding: layout.Varint}, layout.HeadField{Coding: layout.ZigzagVarint})
}

func (h partialHead) has(fields ...layout.Field) bool {
	return slices.ContainsFunc(h.fields, func(f layout.HeadField) bool { return slices.Contains(fields, f.Field) })
}

func (h partialHead) lostSamples() int { return countIf(h.at, func(at int) bool { return at == lost }) }

// oddness is low for the heads that people design: few fields, with widths that machines have.
func (h partialHead) oddness() int {
	return len(h.fields) + countIf(h.fields, func(f layout.HeadField) bool { return f.Bits&(f.Bits-1) != 0 })
}

func (s *headSearch) extend(h partialHead) {
	if s.steps++; s.steps > maxHeadSteps || s.best != nil && h.lostSamples() > s.bestLost {
		return
	}
	next := s.nextFields(h)
	if len(next) == 0 {
		s.finish(h)
	}
	for _, f := range next {
		if longer, ok := s.with(h, f); ok {
			s.extend(longer)
		}
	}
}

// finish keeps a whole head if it ends where the third row begins, and explains more than the best so far.
func (s *headSearch) finish(h partialHead) {
	for i, sample := range s.samples {
		// The second value is a repeat, and takes one bit.
		if s.port.Values && h.at[i] != lost {
			h.at[i]++
		}
		if h.at[i] != sample.end {
			h.at[i] = lost
		}
	}
	if slices.Contains(h.at[:s.ordinary], lost) {
		return
	}
	if lostNow := h.lostSamples(); s.best == nil || lostNow < s.bestLost || lostNow == s.bestLost && h.oddness() < s.best.oddness() {
		s.best, s.bestLost = &h, lostNow
	}
}

// nextFields returns the fields that can follow, or none if the head is whole.
func (s *headSearch) nextFields(h partialHead) (next []layout.HeadField) {
	numbers := numberCodings(s.layout.BitOrder)
	offer := func(when bool, field layout.Field, source layout.StartSource, codings ...layout.HeadField) {
		for i := 0; when && i < len(codings); i++ {
			next = append(next, layout.HeadField{Field: field, Bits: codings[i].Bits, Coding: codings[i].Coding, Source: source})
		}
	}
	hasFirstTime := h.has(layout.FirstTime, layout.FirstDelta)
	needsFirstTime := s.port.Times && !hasFirstTime
	needsSecondTime := hasFirstTime && !h.has(layout.SecondTime, layout.SecondDelta)
	beforeRows := !hasFirstTime && !h.has(layout.FirstValue)

	offer(beforeRows && !h.has(layout.Count), layout.Count, "", numbers...)
	for _, source := range []layout.StartSource{layout.StartGiven, layout.StartAtTwoHours, layout.StartAtFirstTime} {
		offer(beforeRows && s.port.Times && !h.has(layout.Start), layout.Start, source, numbers...)
	}
	offer(needsFirstTime, layout.FirstTime, "", append(numbers, likeLaterRows)...)
	offer(needsFirstTime && h.has(layout.Start), layout.FirstDelta, "", numbers...)
	offer(s.port.Values && !h.has(layout.FirstValue), layout.FirstValue, "", s.valueCodings...)
	offer(needsSecondTime, layout.SecondDelta, "", numbers...)
	offer(needsSecondTime, layout.SecondTime, "", append(numbers, likeLaterRows)...)
	for _, f := range next {
		if f.KeepsInitialDelta = true; f.Field == layout.FirstDelta {
			next = append(next, f)
		}
	}
	if rest := s.samples[0].bits[h.at[0]:]; beforeRows && len(rest) >= s.constantStep {
		next = append(next, layout.HeadField{Field: layout.Constant, Pattern: string(rest[:s.constantStep])})
	}
	return next
}

// with returns the head with one more field, if every ordinary sample has that field next.
func (s *headSearch) with(h partialHead, f layout.HeadField) (longer partialHead, ok bool) {
	if f.Field == layout.FirstValue && (f.Bits%64 != 0 || f.Coding == layout.LikeLaterRows && h.at[0] != s.valueOffset) {
		return h, false
	}
	if f.Coding == layout.LikeLaterRows && f.Field != layout.FirstValue && !h.setsDelta() {
		first := s.samples[0]
		h.initialDelta = 0
		h.initialDelta = h.number(f, first) - s.readDod(first.bits[h.at[0]:])
	}
	at := make([]int, 0, len(h.at))
	for i, sample := range s.samples {
		end := lost
		if h.at[i] != lost {
			spelled, fits := s.spell(f, h.number(f, sample))
			if (fits || i >= s.ordinary) && spelled != "" && strings.HasPrefix(string(sample.bits[h.at[i]:]), string(spelled)) {
				end = h.at[i] + len(spelled)
			}
		}
		if end == lost && i < s.ordinary {
			return h, false
		}
		at = append(at, end)
	}
	fields := append(slices.Clone(h.fields), f)
	if last := len(h.fields) - 1; f.Field == layout.Constant && last >= 0 && h.fields[last].Field == layout.Constant {
		fields = fields[:last+1]
		fields[last].Pattern += f.Pattern
	}
	return partialHead{fields, h.initialDelta, at}, true
}

// firstValueAt returns the bit at which the first sample changes with its first value.
// The one zero bit of a repeat could otherwise be taken from the top of any number.
func (s *headSearch) firstValueAt() int {
	first := s.samples[0]
	first.value = s.steady.value
	other, _ := s.ask(s.build(first.steady, make([]int64, (first.count-openingRows)*s.columns())))
	return streams.CommonPrefix([]byte(first.bits), []byte(other.bits))
}

// setsDelta reports whether the first row leaves a delta behind, in place of the initial one.
func (h partialHead) setsDelta() bool {
	return slices.ContainsFunc(h.fields, func(f layout.HeadField) bool {
		return f.Field == layout.FirstDelta && !f.KeepsInitialDelta || f.Field == layout.FirstTime && f.Coding == layout.LikeLaterRows
	})
}

// number returns what a field that follows these would hold for a sample.
func (h partialHead) number(f layout.HeadField, s headSample) int64 {
	var start int64
	if i := slices.IndexFunc(h.fields, func(f layout.HeadField) bool { return f.Field == layout.Start }); i >= 0 {
		start = h.fields[i].Source.Pick(s.start, s.firstTime)
	}
	asDod := f.Coding == layout.LikeLaterRows
	switch {
	case f.Field == layout.Count:
		return int64(s.count)
	case f.Field == layout.Start:
		return f.Source.Pick(s.start, s.firstTime)
	case f.Field == layout.FirstValue:
		return int64(s.value)
	case f.Field == layout.FirstDelta:
		return s.firstTime - start
	case f.Field == layout.FirstTime && asDod:
		return s.firstTime - start - h.initialDelta
	case f.Field == layout.FirstTime:
		return s.firstTime
	case f.Field == layout.SecondDelta:
		return s.gap
	case asDod && h.setsDelta():
		return s.gap - (s.firstTime - start)
	case asDod:
		return s.gap - h.initialDelta
	}
	return s.firstTime + s.gap
}

// spell returns a field's bits for a number, and whether the field holds all of the number.
func (s *headSearch) spell(f layout.HeadField, number int64) (spelled layout.Bits, fits bool) {
	order, times := s.layout.BitOrder, s.layout.Times
	switch {
	case f.Coding != layout.LikeLaterRows:
		least, greatest := f.Limits()
		return f.Spell(order, number), f.Field == layout.Constant || least <= number && number <= greatest
	case number == 0:
		return "0", true
	case f.Field == layout.FirstValue || times.BucketFor(number) < 0:
		return "", false
	}
	index := times.BucketFor(number)
	return times.Prefix(index) + times.Buckets[index].Spell(order, number), true
}

// readDod returns the delta of delta whose code the bits begin with.
func (s *headSearch) readDod(bits layout.Bits) int64 {
	times := layout.Layout{BitOrder: s.layout.BitOrder, Times: s.layout.Times, Padding: layout.PadZeros}
	codec, err := times.Compile()
	if err != nil {
		return 0
	}
	// With no head, the first time is a delta of delta against 0.
	if read := codec.Read(times.BitOrder.Pack(bits), 1, plain.Options{NoRules: true}).Values; len(read) > 0 {
		return words.Rows[int64](read)[0]
	}
	return 0
}

// shortestHead writes whole bytes in hex, and leaves out the fields that a layout has in their places anyway.
func shortestHead(l layout.Layout, full []layout.HeadField) []layout.HeadField {
	for i, f := range full {
		if f.Field == layout.Constant && len(f.Pattern)%8 == 0 {
			full[i] = layout.HeadField{Field: layout.Constant, Hex: hex.EncodeToString(l.BitOrder.Pack(layout.Bits(f.Pattern)))}
		}
	}
	l.Head = slices.DeleteFunc(slices.Clone(full), func(f layout.HeadField) bool { return f.Coding == layout.LikeLaterRows })
	if slices.Equal(l.FullHead(), full) {
		return l.Head
	}
	return full
}
