package columncases

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/plain/layout"
)

const overclaimNote = "The count is larger than the data. It is trusted, cut to fewer bits, or used to allocate."

// longVarint spells value in that many bytes, with more bits set in the last.
func longVarint(value uint64, length int, last byte) (varint cases.Bits) {
	for range length - 1 {
		varint += cases.Raw(0x80 | byte(value))
		value >>= 7
	}
	return varint + cases.Raw(last|byte(value))
}

// varintSpellings tries the needless and the overflowing spellings of one field of a stream.
func (h builder) varintSpellings(field string, value uint64, values []byte, stream func(varint cases.Bits) []byte) {
	for length := cases.Varint(value).Len()/8 + 1; length <= 10; length++ {
		const note = "A varint spelled longer than it needs is valid."
		h.Case("varints", fmt.Sprintf("%s/in-%d-bytes", field, length), note, "VARINT-LONG-SPELLING").
			Accept(stream(longVarint(value, length, 0)), values)
	}
	reject := func(name string, varint cases.Bits) {
		const note = "A varint passes 64 bits. Its low bits are right, so a decoder that drops the rest accepts it."
		h.withCount(h.Case("varints", field+"/"+name, note, "VARINT-OVERFLOW"), h.Schema.Rows(values)).Reject(stream(varint))
	}
	for _, last := range []byte{2, 4, 0x40, 0x7e} {
		reject(fmt.Sprintf("tenth-byte-%d", last), longVarint(value, 10, last))
	}
	reject("in-11-bytes", longVarint(value, 11, 0))
	reject("in-30-bytes", longVarint(value, 30, 0))
}

// sample returns a few ordinary rows.
func (h builder) sample(rows int) []byte {
	times := edges.Clock(h.Origin+step, 0, 1, -1, 0, 300, -300)
	if h.isSizes() {
		times = []int64{100, 200, 100, 37, 500, 100, 1000, 200}
	}
	return h.Rows(times[:rows], edges.Prices()[:rows])
}

// countVarints covers the count with which a column begins.
func (h builder) countVarints() {
	values := h.sample(8)
	body := h.encode(values, nil)[1:]
	with := func(count cases.Bits) []byte { return append(count.Bytes(), body...) }
	h.varintSpellings("count", 8, values, with)
	empty := h.encode(nil, nil)[1:]
	h.varintSpellings("count-of-0", 0, nil, func(count cases.Bits) []byte { return append(count.Bytes(), empty...) })

	for _, count := range []uint64{20, 1<<8 + 8, 1<<16 + 8, 1 << 20, 1 << 28, 1<<31 - 1, 1<<31 + 8, 1<<32 + 8, 1 << 40, 1<<61 + 8, math.MaxInt64} {
		h.Case("count", fmt.Sprintf("8-written-%d-claimed", count), overclaimNote, "STREAM-CUT").Reject(with(cases.Varint(count)))
	}
	for _, count := range []uint64{1 << 63, 1<<63 + 8, math.MaxUint64} {
		const note = "The count is larger than the data, and negative if it is read as signed."
		h.Case("count", fmt.Sprintf("8-written-%d-claimed", count), note, "STREAM-LIMIT").Reject(with(cases.Varint(count)))
	}
	for _, count := range []uint64{1, 1 << 32, 1 << 40} {
		h.Case("count", fmt.Sprintf("0-written-%d-claimed", count), overclaimNote, "STREAM-CUT").Reject(append(cases.Varint(count).Bytes(), empty...))
	}
}

func (h builder) blockSizes() {
	name, _, _ := h.seriesNames()
	b := h.Family("block-size")
	add := func(block int64, rows int) {
		const note = "The block size is ignored, cut to fewer bits or to the count, or a block ends a row early or late."
		b.Case(fmt.Sprintf("%d/%d-rows", block, rows), note, "BLOCK-SPLIT").Likely("BLOCK-SIZE-HUGE", "BLOCK-SIZE-GIVEN").
			With(codec.ParamBlock, block).Canonical(b.Series(name, uint64(rows), rows))
	}
	for _, block := range []int{1, 2, 3, 7, 8, 9, 16, 127, 128, 129, 1000, 1023, 1024, 1025, 4096} {
		for _, rows := range slices.Compact([]int{block - 1, block, block + 1, 2 * block, 2*block + 1, 3*block + 2}) {
			add(int64(block), rows)
		}
	}
	for _, block := range []int64{16383, 16384, 65535, 65536, 65536 + 2, math.MaxInt32, 1 << 31, 1 << 32, 1<<32 + 2, 1<<53 + 1, math.MaxInt64} {
		add(block, 9)
	}
	add(1, 300)
	add(66000, 66003)

	values := h.sample(8)
	body := h.encode(values, nil)[3:]
	with := func(block cases.Bits) []byte { return slices.Concat([]byte{8}, block.Bytes(), body) }
	h.varintSpellings("block-size", defaultBlock, values, with)
	for _, block := range []uint64{1 << 63, 1<<63 + 2, math.MaxUint64} {
		b.Case(fmt.Sprintf("%d/8-rows", block), "The block size is negative if it is read as signed.", "BLOCK-SIZE-HUGE").
			Accept(with(cases.Varint(block)), values)
	}

	const zero = "A block size of 0 is taken for the default, divided by, or looped on for ever."
	b.Case("zero/8-rows-in-a-stream", zero, "BLOCK-SIZE-ZERO").Reject(with(cases.Varint(0)))
	b.Case("zero/spelled-long", zero, "BLOCK-SIZE-ZERO").Reject(with(longVarint(0, 2, 0)))
	b.Case("zero/1-row-in-a-stream", zero, "BLOCK-SIZE-ZERO").Reject(append([]byte{1, 0}, h.encode(h.sample(1), nil)[3:]...))
	b.Case("zero/1-row-and-no-block", zero, "BLOCK-SIZE-ZERO").Reject([]byte{1, 0})
	b.Case("zero/1-row", zero, "BLOCK-SIZE-REFUSE").With(codec.ParamBlock, 0).Refuse(h.sample(1))
	b.Case("zero/8-rows", zero, "BLOCK-SIZE-REFUSE").With(codec.ParamBlock, 0).Refuse(values)
	b.Case("zero/no-rows-in-a-stream", "With no values, a block size of 0 is valid.", "BLOCK-SIZE-UNUSED").Accept([]byte{0, 0}, nil)
}

// endings covers the padding, and bytes after the end.
func (h builder) endings() {
	for _, rows := range []int{0, 1, 2, 8} {
		values := h.sample(rows)
		stream := h.encode(values, h.params())
		for _, tail := range []struct {
			name  string
			bytes []byte
		}{
			{"zero-byte", []byte{0}}, {"byte-of-ones", []byte{0xff}}, {"two-zero-bytes", []byte{0, 0}}, {"second-stream", stream},
			{"80-zero-bytes", make([]byte, 80)}, // a fast loop may count on the bytes to end it
		} {
			if h.Count == CountEndMarker && rows == 0 && len(tail.bytes) > 2 {
				continue // that is long enough for a first point
			}
			name, longer := fmt.Sprintf("%s/after-%d-rows", tail.name, rows), slices.Concat(stream, tail.bytes)
			if h.isSizes() {
				h.Case("trailing", name, "Bytes after the last value go unnoticed.", "SIZE-TRAILING").Reject(longer)
			} else {
				h.Case("trailing", name, "Bytes after the end are read as more values.").Likely("PROM-ZERO-BYTE", "STREAM-TRAILING").Accept(longer, values)
			}
		}
	}
	if h.isSizes() {
		return
	}
	for pad, seen := 0, 0; seen != 0xfe && pad < 2*longLeadIn; pad++ {
		values, _ := h.afterLeadIn(pad, nil)
		stream := h.encode(values, h.params())
		if stream == nil || pad%longLeadIn > 32 {
			continue
		}
		_, fields := h.Fields(stream, h.WithCount(nil, values), 0)
		last := fields[len(fields)-1]
		if last.Name != "padding" || last.Width == 8 || seen&(1<<last.Width) != 0 {
			continue
		}
		seen |= 1 << last.Width
		fill, mask := "ones", byte(1<<last.Width-1)
		if h.layout.BitOrder == layout.LowBitFirst {
			mask = bits.Reverse8(mask)
		}
		if h.layout.Padding == layout.PadOnes {
			fill = "zeros"
		}
		stream[len(stream)-1] ^= mask
		h.Case("padding", fmt.Sprintf("%d-%s", last.Width, fill), "A decoder looks at the padding.", "PADDING-IGNORED").Accept(stream, values)
	}
}
