package columncases

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/vectors"
)

// headFields covers each field of the head at the ends of its range, beyond them, and in other spellings.
func (h builder) headFields() {
	for _, f := range h.layout.FullHead() {
		switch f.Field {
		case layout.Constant:
		case layout.Count:
			h.storedCounts(f)
		case layout.FirstValue:
			h.firstValues(f)
		default:
			h.headTimes(f)
		}
		h.headSpellings(f)
	}
	h.constants()
	if h.layout.TakesStart() {
		h.defaultStarts()
	}
}

// headNumbers returns numbers at each end of a field and of its bytes, and some that fit only if they are cut.
func headNumbers(f layout.HeadField) []int64 {
	powers := []int{0, 7, 8, 15, 16, 31, 32, 53, 63}
	if f.Bits == 0 {
		powers = []int{0, 6, 7, 13, 14, 20, 21, 27, 28, 31, 32, 34, 35, 41, 42, 48, 49, 55, 56, 62, 63}
	}
	least, greatest := f.Limits()
	numbers := append(edges.Around(append(powers, max(f.Bits-1, 0))...), 0, 0x0123456789abcdef&greatest)
	// Of the many numbers outside a narrow field, those below are enough.
	numbers = slices.DeleteFunc(numbers, func(n int64) bool { return n < least || n > greatest })
	numbers = append(numbers, least-1, least, least+1, greatest-1, greatest, greatest+1, -1)
	for _, width := range []int{bits.Len64(uint64(greatest)), f.Bits, 16, 32} {
		if width > 0 && width < 63 {
			numbers = append(numbers, 1<<width+5, 1<<width+greatest, 5-1<<width)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// headTimes puts numbers in the start, the first time or the second.
func (h builder) headTimes(f layout.HeadField) {
	if f.Field == layout.Start && !h.layout.TakesStart() || f.Field == layout.SecondTime && f.Coding == layout.LikeLaterRows {
		return // the first time gives such a start, and the family of buckets has such a second time
	}
	const note = "A field of the head is too narrow, has the wrong sign or order, or is taken for a marker."
	for _, n := range headNumbers(f) {
		given, first := h.Origin, []int64{n}
		switch f.Field {
		case layout.Start:
			given, first = n, []int64{n + 7}
		case layout.FirstTime:
			given = 0
		case layout.FirstDelta:
			first = []int64{given + n}
		case layout.SecondTime:
			first = []int64{given + step, n}
		case layout.SecondDelta:
			first = []int64{given + step, given + step + n}
		}
		draft := func(name string) cases.Draft {
			return h.Case("head", fmt.Sprintf("%s/%s/%s", f.Field, edges.Signed(n), name), note, h.Layout.FieldRule(f)).
				Likely("GORILLA-FIRST-DELTA-MAX", "GORILLA-FIRST-DELTA-UNSIGNED").Start(given)
		}
		last, delta := first[len(first)-1], int64(step)
		if f.Field == layout.FirstDelta || len(first) == 2 {
			delta = last - slices.Concat([]int64{given}, first)[len(first)-1]
		}
		draft("last").Canonical(h.Rows(first))
		draft("then-others").Canonical(h.Rows(append(first, last+delta, last+2*delta+1)))
		if f.Field == layout.Start {
			draft("empty").Canonical(nil)
		}
	}
}

func (h builder) defaultStarts() {
	const note = "Without a start, the first time is rounded toward minus infinity to two hours."
	h.Family("start").Case("default/empty", note, "GORILLA-START-DEFAULT").Canonical(nil)
	for _, first := range []int64{0, 7199, 7200, 7201, start - 1, start + 3600, 1<<31 + 1, -1, -7201, 1<<53 + 1} {
		h.Family("start").Case("default/"+edges.Signed(first), note, "GORILLA-START-DEFAULT").
			Canonical(h.Rows(edges.Clock(first, 0, 1)))
	}
}

func (h builder) firstValues(f layout.HeadField) {
	const note = "The first value has its bytes in the wrong order, or sets the wrong window."
	for _, value := range []uint64{0x0123456789abcdef, 1 << 62, 1 << 31, 1<<32 | 1<<8, edges.FullMask} {
		h.Case("head", fmt.Sprintf("first-value/%016x", value), note, h.Layout.FieldRule(f)).
			Canonical(h.Floats([]uint64{value, value ^ value&-value, value, offGrid}))
	}
}

// storedCounts covers a count in the head that is too large for the data, and data too long for the count.
func (h builder) storedCounts(f layout.HeadField) {
	_, most := f.Limits()
	for _, rows := range []int{0, 8} {
		claims := []int64{1, 20, 8 << 8, 1<<8 + 8, 1<<15 + 8, 1<<16 + 8, 1 << 20, 1<<31 - 1, 1<<32 + 8, most, math.MinInt64 + 8}
		slices.Sort(claims)
		for _, count := range slices.Compact(claims) {
			if count > most || count < 0 && most < math.MaxInt64 || count == 1 && rows > 0 {
				continue
			}
			claim := layout.Hand{Head: map[layout.Field]layout.Bits{layout.Count: f.Spell(h.layout.BitOrder, count)}}
			h.Case("count", fmt.Sprintf("%d-written-%d-claimed", rows, uint64(count)), overclaimNote).
				Stream(h.byHand(h.sample(rows), claim))
		}
	}
	for rows := most; most < vectors.MaxRows && rows <= most+1; rows++ {
		h.Case("count", fmt.Sprintf("limit/%d-rows", rows), "The largest count is refused.", h.Layout.FieldRule(f)).
			Canonical(h.steady(int(rows), nil))
	}
}

// otherCounts covers a count that is not in the stream.
func (h builder) otherCounts() {
	const note = "Padding reads as more rows, so the count alone says where the stream ends."
	for written := range 9 {
		stream := h.encode(h.steady(written, nil), h.params())
		for _, asked := range []int{written, written + 1, written + 2, written + 8, 1000, 1<<16 + written, math.MaxInt32} {
			if asked < 1000 || written == 8 {
				h.withCount(h.Case("count", fmt.Sprintf("%d-written-%d-asked", written, asked), note, "GORILLA-COUNT"), asked).
					Stream(stream)
			}
		}
	}
}

// headSpellings covers varints that are longer than need be, and numbers above a field's greatest.
func (h builder) headSpellings(f layout.HeadField) {
	values := h.steady(3, nil)
	with := func(field layout.Bits) []byte {
		return h.byHand(values, layout.Hand{Head: map[layout.Field]layout.Bits{f.Field: field}})
	}
	if above := f.Max + 1; f.Max > 0 && (f.Bits == 0 || bits.Len64(uint64(above)) <= f.Bits) {
		const note = "A number above the greatest that the field may hold is taken."
		h.withCount(h.Case("head", string(f.Field)+"/above-the-greatest", note, "HEAD-ABOVE-MAX"), 3).
			Reject(with(f.Spell(h.layout.BitOrder, above)))
	}
	if f.Coding != layout.Varint && f.Coding != layout.ZigzagVarint {
		return
	}
	number := map[layout.Field]int64{
		layout.Count: 3, layout.Start: h.Origin, layout.FirstTime: h.Origin + step, layout.FirstDelta: step,
		layout.FirstValue: offGrid, layout.SecondTime: h.Origin + 2*step, layout.SecondDelta: step,
	}[f.Field]
	if f.Coding == layout.ZigzagVarint {
		number = int64(plain.Zigzag(number))
	}
	h.varintSpellings(string(f.Field), uint64(number), values, func(varint cases.Bits) []byte {
		return with(h.layout.BitOrder.Unpack(varint.Bytes()))
	})
}

// constants flips each bit of the head's constant bytes in turn.
func (h builder) constants() {
	const note, mostBits = "A decoder does not look at all of the constant bytes.", 32
	values, order := h.sample(3), h.layout.BitOrder
	stream := h.encode(values, h.params())
	_, fields := h.Fields(stream, codec.Params{}.With(codec.ParamCount, 3), 0)
	for _, field := range fields {
		for at := field.Bit; field.Name == "constant" && at < field.Bit+min(field.Width, mostBits); at++ {
			h.withCount(h.Case("head", fmt.Sprintf("constant/bit-%d-wrong", at), note, "HEAD-CONSTANT-WRONG"), 3).
				Reject(order.Pack(flipped(order.Unpack(stream), int(at))))
		}
	}
}
