package layout

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaincolumns"
)

const (
	maxVarintBytes = 10
	twoHours       = 7200
)

// Row returns the row that a field belongs to, or [plain.NoRow].
func (f Field) Row() int {
	switch f {
	case FirstTime, FirstDelta, FirstValue:
		return 0
	case SecondTime, SecondDelta:
		return 1
	}
	return plain.NoRow
}

func (f Field) isFirstTime() bool { return f == FirstTime || f == FirstDelta }

// Name is what a reader calls the field.
func (f Field) Name() string {
	switch f {
	case FirstTime:
		return "first time"
	case FirstDelta, SecondDelta:
		return "first delta"
	case FirstValue:
		return "first value"
	case SecondTime:
		return "second time"
	}
	return string(f)
}

// FullHead returns the head with the fields that it leaves out put in their places.
func (l Layout) FullHead() []HeadField {
	head := slices.Clone(l.Head)
	add := func(field Field, before func(HeadField) bool) {
		at := slices.IndexFunc(head, before)
		if at < 0 {
			at = len(head)
		}
		head = slices.Insert(head, at, HeadField{Field: field, Coding: LikeLaterRows})
	}
	if l.Times != nil && !l.Has(FirstTime) && !l.Has(FirstDelta) {
		add(FirstTime, func(f HeadField) bool { return f.Field.Row() >= 0 })
	}
	if l.Values != nil && !l.Has(FirstValue) {
		add(FirstValue, func(f HeadField) bool { return f.Field.Row() == 1 })
	}
	if l.Times != nil && !l.Has(SecondTime) && !l.Has(SecondDelta) {
		add(SecondTime, func(HeadField) bool { return false })
	}
	return head
}

// Pick returns the start that an encoder writes, for a series that has rows.
func (s StartSource) Pick(given, firstTime int64) int64 {
	switch s {
	case StartAtTwoHours:
		return firstTime - (firstTime%twoHours+twoHours)%twoHours
	case StartAtFirstTime:
		return firstTime
	case StartAtZero:
		return 0
	}
	return given
}

// DefaultStart returns the start for rows in wire form whose encoder is given none.
func DefaultStart(values []byte) int64 {
	if len(values) < 8 {
		return 0
	}
	return StartAtTwoHours.Pick(0, int64(binary.LittleEndian.Uint64(values)))
}

// StartOf returns the start in a stream's head, if the stream reaches that far.
func (c *Codec) StartOf(stream []byte) (start int64, found bool) {
	r := c.newReader(stream, plain.Options{NoRules: true})
	for _, f := range c.preamble {
		if f.Field == Constant {
			r.constant(f)
		} else if number := r.field(f); f.Field == Start {
			return number, r.OK()
		}
	}
	return 0, false
}

func (f HeadField) isVarint() bool { return f.Coding == Varint || f.Coding == ZigzagVarint }

// Limits returns the least and the greatest number that the field holds.
func (f HeadField) Limits() (least, greatest int64) {
	switch {
	case f.Bits == 0 || f.Bits == 64:
		least, greatest = math.MinInt64, math.MaxInt64
	case f.Signed:
		least, greatest = -1<<(f.Bits-1), 1<<(f.Bits-1)-1
	default:
		greatest = int64(plain.Ones(f.Bits))
	}
	if f.Max > 0 {
		greatest = min(greatest, f.Max)
	}
	return least, greatest
}

// leastBits returns the fewest bits that the field can take.
func (f HeadField) leastBits() int {
	if f.isVarint() {
		return 8
	}
	return max(1, f.Bits)
}

// swapped turns a number into what a field of fixed width holds, or back.
func (f HeadField) swapped(order BitOrder, number uint64) uint64 {
	if f.Coding == LittleEndian && order == HighBitFirst {
		return bits.ReverseBytes64(number) >> (64 - f.Bits)
	}
	return number
}

// Spell returns the bits that a field has for a number. Of a number that is too wide, it has the low bits.
// A field that is coded like later rows has no spelling of its own.
func (f HeadField) Spell(order BitOrder, number int64) Bits {
	w := writer{bitWriter: bitWriter{order: order}}
	w.spell(f, number)
	return w.text()
}

func (w *writer) spell(f HeadField, number int64) {
	switch {
	case f.Pattern != "":
		pattern, _ := parseBits(f.Pattern)
		w.run(pattern)
	case w.hand.Head[f.Field] != "":
		w.run(w.hand.Head[f.Field])
	case f.Field == Constant:
		constant, _ := hex.DecodeString(f.Hex)
		for _, b := range constant {
			w.number(uint64(b), 8)
		}
	case f.Coding == Varint:
		w.varint(uint64(number))
	case f.Coding == ZigzagVarint:
		w.varint(plain.Zigzag(number))
	default:
		w.number(f.swapped(w.order, uint64(number)), f.Bits)
	}
}

func (w *writer) varint(value uint64) {
	length := max(1, (bits.Len64(value)+6)/7)
	length += w.pick(plaincolumns.ChoiceVarintLength, maxVarintBytes-length+1)
	for ; length > 1; length-- {
		w.number(0x80|value&0x7f, 8)
		value >>= 7
	}
	w.number(value, 8)
}

// peekField returns the number in the next field, and the field's width.
func (r *reader) peekField(f HeadField) (number int64, width int) {
	if !f.isVarint() {
		field := f.swapped(r.order, r.peekNumber(0, f.Bits))
		if f.Signed {
			return signExtend(field, f.Bits), f.Bits
		}
		return int64(field), f.Bits
	}
	var value uint64
	for more := true; more && width < 8*maxVarintBytes; width += 8 {
		group := r.peekNumber(width, 8)
		value |= group & 0x7f << (width / 8 * 7)
		more = group >= 0x80
	}
	if f.Coding == ZigzagVarint {
		return plain.Unzigzag(value), width
	}
	return int64(value), width
}

// field reads a field of the head that holds a number.
func (r *reader) field(f HeadField) int64 {
	number, width := r.peekField(f)
	lastByte := r.peekNumber(max(0, width-8), 8)
	if !r.Skip(f.Field.Name(), int64(width), r.FieldRule(f)) {
		return 0
	}
	if f.isVarint() {
		r.varintRules(f, number, width/8, lastByte)
	}
	if f.Field == Count {
		r.Means("%d", uint64(number))
	} else {
		r.Means("%d", number)
	}
	if f.Max > 0 && number > f.Max {
		r.Invalid("HEAD-ABOVE-MAX", "the %s is %d, and may be at most %d", f.Field.Name(), number, f.Max)
	}
	return number
}

func (r *reader) varintRules(f HeadField, number int64, length int, lastByte uint64) {
	if length == maxVarintBytes && lastByte > 1 {
		r.Means("more than 64 bits")
		r.Invalid("VARINT-OVERFLOW", "the tenth byte of the %s is 0x%02x", f.Field.Name(), lastByte)
	}
	r.AlsoIf(length > 1, "VARINT-GROUPS")
	r.AlsoIf(length == maxVarintBytes, "VARINT-TEN-BYTES")
	r.RefineIf(length > 1 && lastByte == 0, "VARINT-LONG-SPELLING")
	r.Choice("VARINT-SHORTEST")
	if f.Coding == ZigzagVarint {
		r.AlsoIf(number < 0, "ZIGZAG-NEGATIVE")
		r.AlsoIf(plain.Zigzag(number) >= 1<<63, "ZIGZAG-WIDE")
	}
}

func (r *reader) constant(f HeadField) {
	want := f.Spell(r.order, 0)
	matches := r.comesNext(want)
	r.Skip("constant", int64(len(want)), r.FieldRule(f))
	if !matches && r.unknown(OptionOtherConstants) {
		r.dependsOn(OptionOtherConstants)
	} else if !matches {
		r.Invalid("HEAD-CONSTANT-WRONG", "these are not %s", f.ConstantWords())
	}
	r.Means("%s", f.ConstantWords())
}

// ConstantWords describes a [Constant], such as "the bytes 0x10".
func (f HeadField) ConstantWords() string {
	if f.Pattern != "" {
		return "the bits " + f.Pattern
	}
	return "the bytes 0x" + strings.ToLower(f.Hex)
}
