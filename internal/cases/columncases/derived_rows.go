package columncases

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/plain/layout"
)

// bucketEnds returns the deltas of deltas on either side of each end of each bucket and of its encoder's range.
func bucketEnds(times *layout.Times) (ends []int64) {
	for _, b := range times.Buckets {
		least, greatest := b.Limits()
		limits := []int64{least, greatest}
		if b.Range != nil {
			limits = slices.Concat(limits, []int64{b.Range.Min, b.Range.Max}, b.Range.Except)
		}
		for _, limit := range limits {
			ends = append(ends, limit-1, limit, limit+1)
		}
	}
	slices.Sort(ends)
	return slices.Compact(ends)
}

// bucketLimits has each end of a bucket as the encoder writes it, and in each other bucket that holds it.
func (h builder) bucketLimits() {
	times := h.layout.Times
	for _, dod := range bucketEnds(times) {
		values := h.Rows(h.asStored(edges.Clock(h.Origin+step, dod, 0, 0)))
		const note = "The encoder leaves a bucket one number early or late."
		h.Case("bucket-limits", edges.Signed(dod), note).Likely(h.bucketRules()...).Canonical(values)
		for index, b := range times.Buckets {
			if dod != 0 && b.Holds(dod) && index != times.BucketFor(dod) {
				const note = "A decoder counts on a delta of delta being in the bucket that the encoder picks."
				rows := []rowBits{{}, {}, {time: h.inBucket(index, dod)}, {}, {}}
				h.Case("bucket-limits", fmt.Sprintf("%s/in-%d-bits", edges.Signed(dod), b.Bits), note).
					Likely("DOD-OUTSIDE-RANGE", "DOD-LOOSE-BUCKET").Accept(h.handMade(rows, nil), values)
			}
		}
	}
}

// window returns an XOR with exactly that many leading zeros and that length, and the bits of fill between its ends.
func window(lead, length int, fill uint64) uint64 {
	top, bottom := uint64(1)<<(63-lead), uint64(1)<<(64-lead-length)
	return top | bottom | fill&(top-bottom)
}

// windowChoices covers which window an XOR finds, and whether the encoder reuses it.
func (h builder) windowChoices() {
	const fill = 0x5a5a5a5a5a5a5a5a
	add := func(name, note string, first uint64, xors ...uint64) {
		h.Case("window-choices", name, note).
			Likely("XOR-WINDOW-SLACK", "XOR-WINDOW-INITIAL", "XOR-WINDOW-DERIVED", "XOR-WINDOW-REUSE", "XOR-WINDOW-FIT").
			Canonical(h.Floats(edges.NewChain(first, 0).XOR(xors...).Values))
	}
	if slack := h.layout.Values.Slack; slack != nil {
		const note = "The encoder's limit on the bits that it wastes to reuse a window is off by one."
		for waste := max(0, *slack-1); waste <= min(*slack+1, 63); waste++ {
			for _, lead := range []int{0, 12, 28} {
				for _, above := range slices.Compact([]int{0, waste / 2, waste}) {
					if length := min(64-lead, waste+20); length > waste {
						add(fmt.Sprintf("waste-%d/lead-%d/%d-above", waste, lead, above), note,
							offGrid, window(lead, length, fill), window(lead+above, length-waste, fill), window(lead, length, 0))
					}
				}
			}
			add(fmt.Sprintf("waste-%d/first", waste), note, offGrid, window(waste/2, 64-waste, fill), 0)
		}
	}
	const note = "The window comes from the wrong XOR or value, or is lost or kept across a repeat."
	for _, first := range []uint64{0, 0x4028000000000000, 0x0000100100000000, 0x10010} {
		for repeats := range 2 {
			for _, lead := range []int{1, 12, 19, 31, 32, 47} {
				var xors []uint64
				for _, xor := range []uint64{window(lead, 13, fill), window(lead+2, 8, fill), window(lead+1, 10, fill)} {
					xors = append(append(xors, make([]uint64, repeats)...), xor)
				}
				add(fmt.Sprintf("after-%x/%d-repeats/lead-%d", first, repeats, lead), note,
					first, append(xors, window(lead+1, 10, 0))...)
			}
		}
	}
}

// otherWindows covers the invalid and unusual windows that the paper's layout cannot have.
func (h builder) otherWindows() {
	v := h.layout.Values
	const past = "A window that passes the end of the word gives a negative shift. All its bits are there."
	for lead := 32; lead < 1<<v.LeadingZeros.Bits(); lead += 1 + lead/64*8 {
		h.rejectWindows(fmt.Sprintf("past-the-word/lead-%d", lead), past, "XOR-WINDOW-RANGE",
			h.spell().open(lead, max(1, 65-lead), 1).repeat(2))
		if lead < 63 {
			h.acceptWindows(fmt.Sprintf("lead-%d", lead), "A decoder caps the leading zeros, or drops their top bit.",
				"XOR-WINDOW-LOOSE", h.spell().open(lead, 64-lead, 1).reuse(3))
		}
	}
	for _, width := range []int{0, 1, 64} {
		// In some layouts every first value but 0 leaves a window.
		h.rejectWindows(fmt.Sprintf("no-window/after-zeros/%d-bits", width), "A window is reused where there is none.",
			"XOR-NO-WINDOW", h.spellFrom(0).repeat(1).reuseWith(width).repeat(1))
	}
	if v.Length != layout.Length7 {
		return
	}
	for _, length := range []int{65, 96, 127} {
		h.rejectWindows(fmt.Sprintf("length-%d", length), past, "XOR-WINDOW-RANGE", h.spell().open(0, length, 1).repeat(2))
	}
	for _, lead := range []int{0, 12} {
		// Enough repeats follow for a decoder that takes the length for 64.
		h.rejectWindows(fmt.Sprintf("length-0/lead-%d", lead), "A length of 0 is taken for 64, or for a repeat.",
			"XOR-LENGTH-ZERO", h.spell().open(lead, 0, 0).repeat(70))
	}
}
