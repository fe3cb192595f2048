package columncases

import (
	"fmt"
	"math"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/plain"
)

func (h builder) figure2() {
	const header = 1427162400
	d := h.Family("examples").Case("figure-2", "Figure 2 of the Gorilla paper.").Likely("XOR-NEW-WINDOW", "DOD-ZERO", "DOD-SMALLEST-BUCKET")
	d.Start(header).Canonical(h.Rows([]int64{header + 62, header + 122, header + 182}, edges.Bits(12, 12, 24)))
}

// firstTimes covers the header and the first delta that follows it.
func (h builder) firstTimes() {
	from := func(first int64) []byte { return h.Rows(edges.Clock(first, 0, 1)) }
	for _, delta := range []int64{0, 1, 2, 63, 64, 255, 256, 4095, 4096, 7199, 7200, 8191, 8192, 8193, 0x2aaa, 16382, 16383} {
		const note = "The first delta is signed, too narrow, taken for a marker, or not the delta that the second time builds on."
		draft := func(name string) cases.Draft {
			return h.Case("first-delta", fmt.Sprintf("%d/%s", delta, name), note, "GORILLA-FIRST-DELTA").
				Likely("GORILLA-FIRST-DELTA-MAX", "GORILLA-FIRST-DELTA-UNSIGNED", "GORILLA-SECOND-TIME")
		}
		draft("alone").Canonical(h.Rows([]int64{start + delta}))
		draft("same-again").Canonical(h.Rows([]int64{start + delta, start + 2*delta, start + 3*delta}))
		draft("then-others").Canonical(from(start + delta))
	}
	for _, delta := range []int64{16384, 16385, 32768, 65536 + 5, 1<<31 + 5, 1<<32 + 5, -1, -2, -16384, 5 - 1<<32, 1<<14 + 16383, 1<<16 + 16383, 1<<32 + 16383} {
		if h.Times32 && uint64(start+delta) > math.MaxUint32 {
			continue
		}
		const note = "A first delta outside 14 bits wraps instead of being refused."
		h.Case("first-delta", edges.Signed(delta)+"/alone", note, "GORILLA-FIRST-DELTA-RANGE").Refuse(h.Rows([]int64{start + delta}))
		h.Case("first-delta", edges.Signed(delta)+"/then-others", note, "GORILLA-FIRST-DELTA-RANGE").Refuse(from(start + delta))
	}

	starts := []int64{0, 1, 7199, start + 1, math.MaxInt32 - 5, 1 << 31, math.MaxUint32 - 99}
	firsts := []int64{0, 1, 7199, 7200, 7201, start - 1, start, start + 3600, start + 7199, 1<<31 + 1, math.MaxUint32 - 99}
	if !h.Times32 {
		starts = append(starts, -1, -start, 1<<32, 1<<53+1, 0x0123456789abcdef, math.MaxInt64-99, math.MinInt64)
		firsts = append(firsts, -1, -7199, -7200, -7201, 1<<32+1, 1<<53+1, 1_767_002_400_123_456_789, -1<<62-1, math.MaxInt64-99)
	}
	for _, given := range starts {
		draft := func(name string) cases.Draft {
			const note = "The start is rounded, cut to fewer bits, or taken for absent when it is 0."
			return h.Case("start", "given/"+edges.Signed(given)+name, note).With(codec.ParamStart, given).
				Likely("GORILLA-START-GIVEN", "GORILLA-HEADER", "TSZ-HEADER")
		}
		draft("/empty").Canonical(nil)
		draft("/points").Canonical(from(given + 7))
	}
	h.Case("start", "given/zero-before-a-later-period", "A start of 0 is taken for absent.", "GORILLA-START-GIVEN").
		With(codec.ParamStart, 0).Canonical(from(9000))
	if !h.Times32 {
		const note = "The first delta and the default start are computed modulo 2^64."
		h.Case("start", "given/first-delta-wraps", note, "TIME-WRAP").With(codec.ParamStart, math.MaxInt64).Canonical(from(math.MinInt64))
		h.Family("start").Case("default/wraps", note, "TIME-WRAP").Canonical(from(math.MinInt64))
	}
	const byDefault = "Without a start, the first time is rounded toward minus infinity to two hours."
	h.Family("start").Case("default/empty", byDefault, "GORILLA-START-DEFAULT").Canonical(nil)
	for _, first := range firsts {
		h.Family("start").Case("default/"+edges.Signed(first), byDefault, "GORILLA-START-DEFAULT").Canonical(from(first))
	}
}

// callerCounts covers a count that is not in the stream.
func (h builder) callerCounts() {
	for count := 1; count <= 5; count++ {
		values := h.Floats(edges.Repeat[uint64](offGrid, count))
		stream := h.encode(values, h.params())
		fit := count + (8*len(stream)-64-78-2*(count-1))/2
		for asked := count; asked <= fit; asked++ {
			const note = "Padding reads as repeated points, so the count alone says where the block ends."
			h.Case("count", fmt.Sprintf("%d-written-%d-asked", count, asked), note).Likely("GORILLA-COUNT", "DOD-ZERO").
				Accept(stream, h.Floats(edges.Repeat[uint64](offGrid, asked)))
		}
		h.withCount(h.Case("count", fmt.Sprintf("%d-written-%d-asked", count, fit+1), overclaimNote, "STREAM-CUT"), fit+1).Reject(stream)
	}
	stream := h.encode(h.Floats(edges.Prices()), h.params())
	for _, count := range []int64{1000, 1<<16 + 8, 1 << 20, math.MaxInt32} {
		h.Case("count", fmt.Sprintf("8-written-%d-asked", count), overclaimNote, "STREAM-CUT").With(codec.ParamCount, count).Reject(stream)
	}
	h.withCount(h.Case("count", "0-written-1-asked", overclaimNote, "STREAM-CUT"), 1).Reject(stream[:8])
}

// timeRange covers times that are held in 32 bits.
func (h builder) timeRange() {
	refuse := func(name string, given int64, times ...int64) {
		const note = "A start or a time outside 32 bits is cut, not refused."
		h.Case("time-range", name, note, "TSZ-TIME-RANGE").With(codec.ParamStart, given).Refuse(h.Rows(times))
	}
	const top = math.MaxUint32
	refuse("start-minus-1", -1, 5, 15)
	refuse("start-minus-1-empty", -1)
	refuse("start-2-to-the-32-empty", top+1)
	refuse("start-far-above", 1<<32+start, start+5)
	refuse("first-time-2-to-the-32", top-5, top+1)
	refuse("second-time-2-to-the-32", top-5, top, top+1)
	refuse("last-time-minus-1", 0, 19, 9, -1)
	refuse("middle-time-above", start, start+10, 1<<32+start+20, start+30)
	refuse("middle-time-below", start, start+10, start+20-1<<32, start+30)
	refuse("late-time-above", start, edges.Clock(start, append(make([]int64, 30), 1<<32)...)...)
	h.Case("time-range", "first-delta-fits-only-modulo-2-to-the-32", "The first delta alone does not wrap.", "GORILLA-FIRST-DELTA-RANGE").
		With(codec.ParamStart, top-5).Refuse(h.Rows([]int64{4}))

	accept := func(name string, given int64, times ...int64) {
		const note = "Times are unsigned and deltas wrap at 2^32, so any time may follow any other."
		h.Case("time-range", name, note).Likely("TSZ-TIME-WRAP", "TSZ-TIME-UNSIGNED", "TSZ-HEADER").
			With(codec.ParamStart, given).Canonical(h.Rows(times))
	}
	accept("largest-start-empty", top)
	accept("largest-start-and-time", top, top, top)
	accept("up-through-the-wrap", top-20, top-10, top, 9, 19)
	accept("down-through-the-wrap", 0, 19, 9, top, top-10)
	accept("between-the-ends", 0, 0, top, 0, top, 1<<31, 0, 1<<31-1)
	accept("deltas-of-2-to-the-31", 0, 0, 1<<31, 0, 1<<31, 0)
	accept("delta-wraps-into-a-small-bucket", 0, 0, 1<<31-1, 0, 1<<31+5)
	h.Family("time-range").Case("first-time-wraps", "A decoder adds the first delta modulo 2^32 too.", "TSZ-TIME-WRAP").
		Accept((cases.Uint(top-5, 32) + cases.Uint(10, 14) + cases.Uint(offGrid, 64) + "0 0" + endMarker + "0").Bytes(), h.Rows([]int64{4, 14}))
}

func (h builder) endMarkers() {
	const ones = "A first delta of 16383, or a run of ones elsewhere, is taken for the end marker."
	for _, value := range []struct {
		name string
		bits uint64
	}{{"all-ones", math.MaxUint64}, {"22-ones", 0xfffffc0000000000}, {"23-ones", 0xfffffe0000000000}} {
		draft := func(name string) cases.Draft {
			return h.Case("end-marker", "first-point-like-it/"+value.name+name, ones, "GORILLA-FIRST-DELTA-MAX", "TSZ-END-MARKER")
		}
		draft("/alone").Canonical(h.Rows([]int64{start + 16383}, []uint64{value.bits}))
		draft("/then-others").Canonical(h.Rows(edges.Clock(start+16383), []uint64{value.bits, offGrid}))
	}

	for pad := range 8 {
		s := h.spell().open(20, 1+pad, 1<<pad|1)
		whole := h.stream(s.rows)
		body, values := whole[:len(whole)-37], h.Floats(s.chain.Values)
		name := func(what string) string { return fmt.Sprintf("%s/align-%d", what, body.Len()%8) }
		h.Case("end-marker", name("last-bit-set"), "go-tsz never reads the marker's last bit.", "TSZ-END-LAST-BIT").
			Accept((body + endMarker + "1").Bytes(), values)
		if (body.Len()+36)%8 == 0 {
			h.Case("end-marker", "last-bit-missing", "go-tsz never reads the marker's last bit.", "TSZ-END-LAST-BIT").
				Accept((body + endMarker).Bytes(), values)
		}
		const lacks = "The end of the data is taken for the end of the block."
		h.Case("end-marker", name("missing"), lacks, "STREAM-CUT").Reject(body.Bytes())
		h.Case("end-marker", name("one-bit-wrong"), "The marker is known by only some of its bits.", "STREAM-CUT").
			Reject((body + endMarker[:35-4*pad] + "0" + endMarker[:4*pad] + "0").Bytes())
	}
	h.Case("end-marker", "empty-with-last-bit-set", "go-tsz never reads the marker's last bit.", "TSZ-END-LAST-BIT").
		Accept((cases.Uint(start, 32) + endMarker + "1").Bytes(), nil)
	for _, other := range []struct {
		name string
		bits cases.Bits
	}{{"first-bit-wrong", "0" + endMarker[1:]}, {"last-bit-wrong", endMarker[:35] + "0"}, {"zeros", cases.Uint(0, 36)}} {
		h.Case("end-marker", "empty/"+other.name, "A block that is too short for a point is taken for an empty one.", "STREAM-CUT").
			Reject((cases.Uint(start, 32) + other.bits + "0").Bytes())
	}
}

// varintFirstTimes covers the varints that hold the first time and the first delta.
func (h builder) varintFirstTimes() {
	for _, n := range edges.Around(0, 6, 7, 13, 14, 20, 21, 27, 28, 31, 32, 34, 35, 41, 42, 48, 49, 55, 56, 62, 63) {
		const note = "A varint of one length is wrong, or the wrong one of the two is zigzagged."
		h.Case("first-times", "time/"+edges.Signed(n), note, "PROM-FIRST-TIME").Canonical(h.Rows(edges.Clock(n)))
		if n > -100 || n == math.MinInt64 {
			h.Case("first-times", "delta/"+edges.Signed(n), note, "PROM-SECOND-TIME").Canonical(h.Rows([]int64{start, start + n, start + 2*n}))
		}
	}

	first, second := plain.Zigzag(start+step), uint64(step)
	chunk := func(first, second cases.Bits) []byte {
		return h.stream([]rowBits{{first, cases.Uint(offGrid, 64)}, {second, "0"}, {value: "0"}}).Bytes()
	}
	values := h.Floats(edges.Repeat[uint64](offGrid, 3))
	h.varintSpellings("first-time", first, values, func(varint cases.Bits) []byte { return chunk(varint, "") })
	h.varintSpellings("first-delta", second, values, func(varint cases.Bits) []byte { return chunk("", varint) })
}

func (h builder) uint16Counts() {
	stream := h.encode(h.Floats(edges.Prices()), nil)
	for _, count := range []uint64{12, 8 << 8, 1<<8 + 8, 1<<15 + 8, math.MaxUint16} {
		h.Case("count", fmt.Sprintf("8-written-%d-claimed", count), overclaimNote, "STREAM-CUT").Reject(append(cases.Uint(count, 16).Bytes(), stream[2:]...))
	}
	h.Case("count", "0-written-1-claimed", overclaimNote, "STREAM-CUT").Reject([]byte{0, 1})
}
