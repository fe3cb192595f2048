package columncases

import (
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
)

// bucketRules are the rules about one delta of delta, the most telling first.
var bucketRules = []string{
	"DOD-POSITIVE-EDGE", "DOD-NEGATIVE-EDGE", "DOD-32-EDGE", "DOD-BEYOND-32",
	"TIME-BUCKET-64", "TIME-BUCKET-32", "TIME-BUCKET-12", "TIME-BUCKET-9", "TIME-BUCKET-7",
	"PROM-BUCKET-64", "PROM-BUCKET-20", "PROM-BUCKET-17", "PROM-BUCKET-14",
	"DOD-BUCKET-32", "DOD-BUCKET-12", "DOD-BUCKET-9", "DOD-BUCKET-7",
}

// bucketWidths are those of the buckets after `0`.
func (h host) bucketWidths() []int {
	switch h.Name {
	case prometheus:
		return []int{14, 17, 20, 64}
	case timeColumn:
		return []int{7, 9, 12, 32, 64}
	}
	return []int{7, 9, 12, 32}
}

func (h host) holdsDod(dod int64) bool { return slices.Contains(h.bucketWidths(), 64) || fits32(dod) }

func fits32(n int64) bool { return n == int64(int32(n)) }

// wrapped returns times as the format holds them.
func (h host) wrapped(times []int64) []int64 {
	if h.Name == tsz {
		for i, time := range times {
			times[i] = int64(uint32(time))
		}
	}
	return times
}

func (h host) buckets() {
	const note = "A bucket has the wrong width, prefix, sign or end."
	add := func(name string, times []int64) {
		h.draft("buckets", name, note).Likely(bucketRules...).Likely("DOD-SMALLEST-BUCKET").Canonical(h.rows(h.wrapped(times), nil))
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
		add(name+"/middle", edges.Clock(start+step, append(edges.Rising(dod), 0, 0)...))
		if !slices.Contains(ownEnds, dod) {
			continue
		}
		add(name+"/last", edges.Clock(start+step, edges.Rising(dod)...))
		add(name+"/twice", edges.Clock(start+step, dod, dod, 0))
		switch h.Name {
		case prometheus:
			add(name+"/first", edges.Clock(start+step, dod, 0))
		case timeColumn:
			add(name+"/first", []int64{start, start + dod, start + 2*dod})
		default:
			add(name+"/first", []int64{start + step, start + 2*step + dod, start + 3*step + 2*dod})
		}
	}

	var dods []int64
	for dod := range int64(2100) {
		dods = append(dods, dod, -dod)
	}
	add("each-from-minus-2099-to-2099", edges.Clock(start+step, dods...))
}

func (h host) refuseDod(dod int64) {
	if h.Name != gorilla || !slices.Contains(edges.Around(31, 32, 33, 53, 63), dod) {
		return
	}
	refuse := func(place string, times ...int64) {
		const note = "A delta of delta is cut to 32 bits, where times have 64."
		h.draft("buckets", edges.Signed(dod)+"/"+place, note, "GORILLA-DOD-RANGE").Refuse(h.rows(times, nil))
	}
	refuse("first", start+step, start+2*step+dod)
	refuse("middle", edges.Clock(start+step, 0, dod, 0, 0)...)
	refuse("last", edges.Clock(start+step, append(make([]int64, 20), dod)...)...)
}

// refusal returns the rule by which the format refuses times that begin at its start, if any.
func (h host) refusal(times []int64) string {
	delta := int64(0)
	for i, time := range times {
		if h.Name == tsz && uint64(time) > math.MaxUint32 {
			return "TSZ-TIME-RANGE"
		}
		next := time - times[max(0, i-1)]
		if h.Name == gorilla && !fits32(next-delta) {
			return "GORILLA-DOD-RANGE"
		}
		delta = next
	}
	return ""
}

func (h host) oddTimes() {
	for _, e := range edges.OddTimes(start) {
		refusal := h.refusal(e.Values)
		d := h.draft(e.Family, e.Name, e.Note).Likely(e.Rule, "TSZ-TIME-UNSIGNED", "TSZ-TIME-WRAP", "DOD-SMALLEST-BUCKET", "PROM-SECOND-TIME")
		if refusal != "" {
			d = h.draft(e.Family, e.Name, "Times that the format cannot hold are wrapped or cut, not refused.", refusal)
		}
		if h.Takes(codec.Encode, codec.ParamStart) {
			d = d.With(codec.ParamStart, e.Values[0])
		}
		if refusal != "" {
			d.Refuse(h.rows(e.Values, nil))
		} else {
			d.Canonical(h.rows(e.Values, nil))
		}
	}
}

// afterLeadIn returns rows that have some deltas of deltas after a lead-in, and the row of the first.
func (h host) afterLeadIn(pad int, dods []int64) ([]byte, int) {
	floats := leadIn(pad).Values
	row := len(floats)
	times := h.wrapped(edges.Clock(start+step, append(make([]int64, row-2), dods...)...))
	return h.rows(times, append(floats, edges.Repeat(floats[row-1], len(dods))...)), row
}

func (h host) timeAlignments() {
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
			return h.draft("time-alignments", s.name+suffix, note).Likely("BITS-ALIGNMENT").Likely(bucketRules...).Likely("DOD-ZERO")
		}
		if s.name != "zero-last" || !h.Schema.HasFloats() { // points end in a value
			h.sweep(draft, h.params(), func(pad int) ([]byte, int) { return h.afterLeadIn(pad, s.dods) })
		}
	}
}

// inBucket spells a delta of delta in the bucket with that index.
func (h host) inBucket(index int, dod int64) cases.Bits {
	widths := h.bucketWidths()
	prefix := cases.Bits("1").Times(index + 1)
	if index < len(widths)-1 {
		prefix += "0"
	}
	if h.Name == timeColumn && widths[index] < 32 {
		dod += 1<<(widths[index]-1) - 1
	}
	return prefix + cases.Uint(uint64(dod), widths[index])
}

func (h host) looseBuckets() {
	dods := []int64{0, 1, -1, -2}
	for index, width := range h.bucketWidths() {
		for _, dod := range dods {
			if index == 0 && dod != 0 || h.Name == tsz && width == 32 && dod == -1 {
				continue // the canonical spelling, and the end marker
			}
			rows := []code{{value: cases.Uint(offGrid, 64)}, {value: "0"}, {h.inBucket(index, dod), "0"}, {value: "0"}, {value: "0"}}
			const note = "A decoder counts on a delta of delta being in its smallest bucket, or takes it for a marker."
			h.draft("loose-buckets", fmt.Sprintf("%d-bits/%s", width, edges.Signed(dod)), note, "DOD-LOOSE-BUCKET").
				Accept(h.stream(rows).Bytes(), h.rows(h.wrapped(edges.Clock(start+step, dod, 0, 0)), nil))
		}
		if half := int64(1) << (width - 1); width < 32 {
			dods = append(dods, half, 1-half)
		} else {
			dods = append(dods, half-1, -half)
		}
	}
}
