package columncases

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/plain/plaincolumns"
)

// bucketRules returns the rules about one delta of delta, the most specific first.
func (h builder) bucketRules() []string {
	rules := []string{"DOD-POSITIVE-EDGE", "DOD-NEGATIVE-EDGE", "DOD-32-EDGE", "DOD-BEYOND-32"}
	for _, b := range slices.Backward(plaincolumns.TickpackBuckets()) {
		rules = append(rules, b.Rule)
	}
	if times := h.layout.Times; times != nil {
		for index := range slices.Backward(times.Buckets) {
			rules = append(rules, times.BucketRule(index))
		}
	}
	return rules
}

func (h builder) bucketWidths() (widths []int) {
	if h.layout.Times == nil {
		for _, b := range plaincolumns.TickpackBuckets() {
			widths = append(widths, b.Width)
		}
		return widths
	}
	for _, b := range h.layout.Times.Buckets {
		widths = append(widths, b.Bits)
	}
	return widths
}

// holdsDod reports whether a delta of delta fits in some bucket.
func (h builder) holdsDod(dod int64) bool {
	return h.layout.Times == nil || dod == 0 || h.layout.Times.BucketFor(dod) >= 0
}

// isEndMarker reports whether a delta of delta in the bucket with that index would end the stream.
func (h builder) isEndMarker(index int, dod int64) bool {
	return h.Count == CountEndMarker && index == len(h.bucketWidths())-1 && dod == -1
}

// asStored returns times as the format holds them.
func (h builder) asStored(times []int64) []int64 {
	if h.Times32 {
		for i, time := range times {
			times[i] = int64(uint32(time))
		}
	}
	return times
}

func (h builder) buckets() {
	const note = "A bucket has the wrong width, prefix, sign or end."
	add := func(name string, times []int64) {
		h.Case("buckets", name, note).Likely(h.bucketRules()...).Likely("DOD-SMALLEST-BUCKET").Canonical(h.Rows(h.asStored(times)))
	}
	var ends []int
	for _, width := range h.bucketWidths() {
		ends = append(ends, width-1)
	}
	ownEnds := edges.Around(append(ends, 0)...)
	for _, dod := range edges.Around(edges.UpTo(63)...) {
		name := edges.Signed(dod)
		if !h.holdsDod(dod) {
			h.refuseDod(dod)
			continue
		}
		add(name+"/middle", edges.Clock(h.Origin+step, append(edges.Rising(dod), 0, 0)...))
		if !slices.Contains(ownEnds, dod) {
			continue
		}
		add(name+"/last", edges.Clock(h.Origin+step, edges.Rising(dod)...))
		add(name+"/twice", edges.Clock(h.Origin+step, dod, dod, 0))
		switch h.First {
		case FirstAsDescribed:
			add(name+"/second", []int64{h.Origin + step, h.Origin + 2*step + dod, h.Origin + 3*step + 2*dod})
			fallthrough
		case FirstAsVarints:
			add(name+"/first", edges.Clock(h.Origin+step, dod, 0))
		case FirstAsWord:
			add(name+"/first", []int64{h.Origin, h.Origin + dod, h.Origin + 2*dod})
		default:
			add(name+"/first", []int64{h.Origin + step, h.Origin + 2*step + dod, h.Origin + 3*step + 2*dod})
		}
	}

	var dods []int64
	for dod := range int64(2100) {
		dods = append(dods, dod, -dod)
	}
	add("each-from-minus-2099-to-2099", edges.Clock(h.Origin+step, dods...))
}

func (h builder) refuseDod(dod int64) {
	if h.Times32 || !slices.Contains(edges.Around(31, 32, 33, 53, 63), dod) {
		return
	}
	refuse := func(place string, times ...int64) {
		const note = "A delta of delta is cut to 32 bits, where times have 64."
		h.Case("buckets", edges.Signed(dod)+"/"+place, note, h.layout.Times.RangeRule()).Refuse(h.Rows(times))
	}
	refuse("first", h.Origin+step, h.Origin+2*step+dod)
	refuse("middle", edges.Clock(h.Origin+step, 0, dod, 0, 0)...)
	refuse("last", edges.Clock(h.Origin+step, append(make([]int64, 20), dod)...)...)
}

// refusal returns the rule by which the format refuses times that begin at its start, if any.
func (h builder) refusal(times []int64) string {
	_, err := h.Write(h.Rows(times), h.ParamsFor(codec.Encode, codec.Params{}.With(codec.ParamStart, times[0])), nil)
	if refused, ok := errors.AsType[*codecerr.Error](err); ok {
		return refused.Rule
	}
	return ""
}

// addTimes finishes a draft with times that begin at its start. If refusal names a rule,
// the case expects the encoder to refuse them by that rule.
func (h builder) addTimes(d cases.Draft, times []int64, refusal string) {
	if d = d.Start(times[0]); refusal != "" {
		d.Refuse(h.Rows(times))
	} else {
		d.Canonical(h.Rows(times))
	}
}

func (h builder) oddTimes() {
	for _, e := range edges.OddTimes(h.Origin) {
		refusal := h.refusal(e.Values)
		d := h.Case(e.Family, e.Name, e.Note).Likely(e.Rule, "TSZ-TIME-UNSIGNED", "TSZ-TIME-WRAP", "DOD-SMALLEST-BUCKET", "PROM-SECOND-TIME")
		if refusal != "" {
			d = h.Case(e.Family, e.Name, "Times that the format cannot hold are wrapped or cut, not refused.", refusal)
		}
		h.addTimes(d, e.Values, refusal)
	}
}

// afterLeadIn returns rows that have some deltas of deltas after a lead-in, and the row of the first.
func (h builder) afterLeadIn(pad int, dods []int64) ([]byte, int) {
	floats := leadIn(pad).Values
	row := len(floats)
	times := h.asStored(edges.Clock(h.Origin+step, append(make([]int64, row-2), dods...)...))
	return h.Rows(times, append(floats, edges.Repeat(floats[row-1], len(dods))...)), row
}

func (h builder) timeAlignments() {
	var every []int64
	widest := int64(0)
	for _, width := range h.bucketWidths() {
		// Both ends of the field are set, and the clock never goes back.
		widest = 0x5a5a5a5a5a5a5a5b>>(64-width) | 1
		if width == 32 {
			widest >>= 2
		}
		every = append(every, widest, -widest)
	}
	for _, s := range []struct {
		name string
		dods []int64
	}{{"every-bucket", append(every, 0, 1)}, {"widest-last", []int64{widest}}, {"zero-last", []int64{0}}} {
		draft := func(suffix string) cases.Draft {
			const note = "A field is lost only where it straddles a byte or a word in one way."
			return h.Case("time-alignments", s.name+suffix, note).Likely("BITS-ALIGNMENT").Likely(h.bucketRules()...).Likely("DOD-ZERO")
		}
		if s.name != "zero-last" || !h.HasFloats() { // points end in a value
			h.sweep(draft, h.params(), func(pad int) ([]byte, int) { return h.afterLeadIn(pad, s.dods) })
		}
	}
}

// inBucket spells a delta of delta in the bucket with that index.
func (h builder) inBucket(index int, dod int64) cases.Bits {
	if times := h.layout.Times; times != nil {
		return cases.Bits(times.Prefix(index) + times.Buckets[index].Spell(h.layout.BitOrder, dod))
	}
	b := plaincolumns.TickpackBuckets()[index]
	return cases.Uint(b.Prefix, b.PrefixWidth) + cases.Uint(uint64(dod+b.Bias), b.Width)
}

func (h builder) looseBuckets() {
	dods := []int64{0, 1, -1, -2}
	for index, width := range h.bucketWidths() {
		for _, dod := range dods {
			if index == 0 && dod != 0 || h.isEndMarker(index, dod) {
				continue // the canonical spelling, and the end marker
			}
			rows := []rowBits{{value: cases.Uint(offGrid, 64)}, {value: "0"}, {h.inBucket(index, dod), "0"}, {value: "0"}, {value: "0"}}
			const note = "A decoder counts on a delta of delta being in its smallest bucket, or takes it for a marker."
			h.Case("loose-buckets", fmt.Sprintf("%d-bits/%s", width, edges.Signed(dod)), note, "DOD-LOOSE-BUCKET").
				Accept(h.handMade(rows, nil), h.Rows(h.asStored(edges.Clock(h.Origin+step, dod, 0, 0))))
		}
		if half := int64(1) << (width - 1); width < 32 {
			dods = append(dods, half, 1-half)
		} else {
			dods = append(dods, half-1, -half)
		}
	}
}
