package columncases

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/plain/layout"
)

// atEachEnding calls add for rows that end at each bit of a byte, with the bits of their stream up to there.
func (h builder) atEachEnding(add func(align string, rows int, body layout.Bits)) {
	var seen [8]bool
	for pad := range 8 * len(seen) {
		values, rows := h.afterLeadIn(pad%32+pad/32*longLeadIn, nil)
		if body, err := h.Layout.Unfinished(values, h.Origin); err == nil && !seen[len(body)%8] {
			seen[len(body)%8] = true
			add(fmt.Sprintf("align-%d", len(body)%8), rows, body)
		}
	}
}

// ending adds a hand-made stream of that many rows as what the plain reader finds it to be.
func (h builder) ending(family, name, note string, rows int, stream layout.Bits) {
	h.withCount(h.Case(family, name, note), rows).
		Likely("END-UNCHECKED", "TSZ-END-LAST-BIT", "END-TAIL-IGNORED", "TSZ-END-MARKER", "PADDING-BYTE-MISSING").
		Stream(h.layout.BitOrder.Pack(stream))
}

const missingEndNote = "The end of the data is taken for the end of the rows."

func (h builder) markers() {
	marker := h.Layout.Marker()
	turn := 0
	h.atEachEnding(func(align string, rows int, body layout.Bits) {
		const note = "The marker is known by only some of its bits."
		h.ending("end-marker", "missing/"+align, missingEndNote, rows, body)
		h.ending("end-marker", "last-bit-wrong/"+align, note, rows, body+flipped(marker, len(marker)-1))
		h.ending("end-marker", "last-bit-missing/"+align, note, rows, body+marker[:len(marker)-1])
		h.ending("end-marker", "one-bit-wrong/"+align, note, rows, body+flipped(marker, turn*len(marker)/8))
		turn++
	})
	if !h.hasTimes() {
		return
	}
	h.rowsLikeTheMarker(marker)
	number, width, found := h.Layout.MarkerNumber()
	if !found {
		return
	}
	dods := []int64{number - 1, number, number + 1}
	for _, wrap := range []int{width, 32} {
		dods = append(dods, number+1<<wrap, number-1<<wrap)
	}
	slices.Sort(dods)
	for _, dod := range slices.Compact(dods) {
		const note = "A delta of delta lands on the end marker, perhaps after it is cut to the width of its field."
		add := func(place string, times ...int64) {
			h.Case("end-marker", "near-it/"+edges.Signed(dod)+"/"+place, note, "TSZ-END-MARKER").Canonical(h.Rows(h.asStored(times)))
		}
		add("second", h.Origin+step, h.Origin+2*step+dod)
		add("middle", edges.Clock(h.Origin+step, 0, dod, 0, 0)...)
	}
}

// rowsLikeTheMarker has first rows that begin with the bits of the marker.
func (h builder) rowsLikeTheMarker(marker layout.Bits) {
	const note = "A first row that begins like the end marker is taken for it."
	empty, err := h.Layout.Unfinished(nil, h.Origin)
	if err != nil {
		return
	}
	for _, fill := range []string{"0", "1"} {
		// The reader says which row those bits are.
		stream := h.layout.BitOrder.Pack(empty + marker + repeatBits(fill, 256))
		reading, _ := h.Fields(stream, h.WithCount(nil, h.steady(1, nil)), 2)
		if size := h.Schema.RowBytes(); len(reading.Values) >= size {
			first := reading.Values[:size]
			h.Case("end-marker", "first-row-like-it/then-"+fill+"s/alone", note, "TSZ-END-MARKER").Canonical(first)
			h.Case("end-marker", "first-row-like-it/then-"+fill+"s/twice", note, "TSZ-END-MARKER").Canonical(slices.Repeat(first, 2))
		}
	}
}

func (h builder) endValues() {
	end, _ := strconv.ParseUint(h.layout.End.Value, 16, 64)
	add := func(name string, parts ...[]uint64) {
		const note = "A value near the closing one is taken for it, or the closing one is coded unlike other values."
		h.Case("end-value", name, note, "END-VALUE").Canonical(h.Floats(slices.Concat(parts...)))
	}
	prices := edges.Prices()
	add("itself/alone", []uint64{end})
	add("itself/first", []uint64{end}, prices)
	add("itself/middle", prices, []uint64{end}, prices)
	add("itself/last", prices, []uint64{end})
	for bit := range 64 {
		near := []uint64{end ^ 1<<bit}
		add(fmt.Sprintf("but-for-bit-%d", bit), near, prices[:2], near)
	}
	add("in-an-old-window", []uint64{end ^ 0x81<<20, end ^ 0x42<<20 ^ 1<<27, end ^ 0x18<<20})
	add("in-a-whole-word", []uint64{end ^ math.MaxUint64})
	h.atEachEnding(func(align string, rows int, body layout.Bits) {
		h.ending("end-value", "missing/"+align, missingEndNote, rows, body)
	})
}

// lastBytes has streams that end with a byte, each as it is and with a zero byte more and less.
func (h builder) lastBytes() {
	const note = "The byte after a last field that ends with a byte is written, or demanded, in the wrong cases."
	add := func(name string, values []byte) {
		stream := h.Case("last-byte", name, note).Likely("PADDING-EXTRA-BYTE", "EMPTY-FORM", "SERIES-EMPTY").Canonical(values)
		if len(stream) == 0 {
			return
		}
		rows := h.Schema.Rows(values)
		h.withCount(h.Case("last-byte", name+"/one-more", note, "PROM-ZERO-BYTE", "STREAM-TRAILING"), rows).
			Stream(append(slices.Clip(stream), 0))
		if last := len(stream) - 1; stream[last] == 0 {
			h.withCount(h.Case("last-byte", name+"/one-less", note, "PADDING-BYTE-MISSING"), rows).Stream(stream[:last])
		}
	}
	for rows := range 3 {
		add(fmt.Sprintf("%d-rows", rows), h.sample(rows))
	}
	lengths := []int{7, 8, 16, 64}
	if !h.HasFloats() {
		lengths = h.bucketWidths()
	}
	for _, length := range lengths {
		for pad := range 16 {
			values, _ := h.afterLeadIn(pad, []int64{1<<(length-1) - 1})
			if h.HasFloats() {
				values = h.Floats(leadIn(pad%8*2+pad/8*longLeadIn+pad/8).Window(0, length).Values)
			}
			add(fmt.Sprintf("field-of-%d-bits/pad-%d", length, pad), values)
		}
	}
}
