// Package layout describes the bytes of a Gorilla codec as data. One [Layout] gives a plain reader, a plain
// writer, the ids of its rules and an account in words. Codecs that split a series into several streams, or
// that code 32-bit floats, cannot be described.
package layout

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// Layout is the `layout` member of a profile. A stream is its head, the rows, the end and the padding.
// Rows are points if it has both Times and Values, and otherwise times alone or floats alone.
type Layout struct {
	BitOrder BitOrder `json:"bit_order"`
	// Head lists the first fields in stream order. The fields of a row are there only if the row is.
	// Those that it leaves out are coded like later rows, in the order first time, first value, second time.
	Head   []HeadField `json:"head,omitempty"`
	Times  *Times      `json:"times,omitempty"`
	Values *Values     `json:"values,omitempty"`
	// End is what follows the last row. Without one, the count is in the head or the caller keeps it.
	End     End     `json:"end,omitzero"`
	Padding Padding `json:"padding"`
	// AcceptsSpareByte makes decoders take the byte that [PadSpareByte] adds, though the encoder writes none.
	AcceptsSpareByte bool `json:"accepts_spare_byte,omitempty"`
	// Empty is the stream of no rows, if that is not the head and the end: [EmptyNoBytes],
	// [EmptyHeadOnly], or the bits that follow the head in place of the end.
	Empty string `json:"empty,omitempty"`
	// Unknown names the options whose values are only placeholders. The writer makes no stream
	// that depends on one, and the reader calls such a stream opaque.
	Unknown []string `json:"unknown,omitempty"`
}

// BitOrder says from which end bytes fill up, and which bit of a number comes first.
// Prefixes, control codes and markers are always given in stream order.
type BitOrder string

// The bit orders.
const (
	HighBitFirst BitOrder = "high-bit-first"
	LowBitFirst  BitOrder = "low-bit-first"
)

// HeadField is one field of the head.
type HeadField struct {
	Field Field `json:"field"`
	// Hex holds the bytes of a [Constant].
	Hex string `json:"hex,omitempty"`
	// Pattern holds a [Constant] that is not whole bytes, as ones and zeros in stream order.
	Pattern string `json:"pattern,omitempty"`
	// Bits is the width of a [Fixed] or [LittleEndian] field.
	Bits   int    `json:"bits,omitempty"`
	Coding Coding `json:"coding,omitempty"`
	// Signed makes a field of fewer than 64 bits two's complement.
	Signed bool `json:"signed,omitempty"`
	// Max, if positive, is the largest number allowed, where that is less than the field holds.
	Max int64 `json:"max,omitempty"`
	// Source says where the encoder gets a [Start].
	Source StartSource `json:"source,omitempty"`
	// KeepsInitialDelta says that a [FirstDelta] does not take the place of [Times.InitialDelta].
	KeepsInitialDelta bool `json:"keeps_initial_delta,omitempty"`
}

// Field says what a field of the head holds.
type Field string

// The first three come before the others, in any order.
const (
	Constant    Field = "constant"
	Count       Field = "count"
	Start       Field = "start"
	FirstTime   Field = "first-time"
	FirstDelta  Field = "first-time-less-start"
	FirstValue  Field = "first-value"
	SecondTime  Field = "second-time"
	SecondDelta Field = "second-time-less-first"
)

// Coding says how a field of the head spells its number.
type Coding string

// The codings.
const (
	Fixed        Coding = ""
	LittleEndian Coding = "little-endian"
	Varint       Coding = "varint"
	ZigzagVarint Coding = "zigzag-varint"
	// LikeLaterRows codes a time as a delta of delta, the first one against the start or 0,
	// and the first value as its XOR with 0. It serves to give such a field another place.
	LikeLaterRows Coding = "like-later-rows"
)

// StartSource says where an encoder gets the start.
type StartSource string

// The sources. With no rows, all but the first give 0.
const (
	StartGiven       StartSource = ""
	StartAtTwoHours  StartSource = "first-time-rounded-to-two-hours"
	StartAtFirstTime StartSource = "first-time"
	StartAtZero      StartSource = "zero"
)

// Times says how a time is coded: by its delta of delta, as `0` for 0 or else in a bucket.
type Times struct {
	// InitialDelta is the delta before the first delta of delta, unless the head stores one.
	InitialDelta int64 `json:"initial_delta,omitempty"`
	// Buckets follow the prefixes 10, 110 and so on; the last prefix has no closing 0.
	Buckets []Bucket `json:"buckets"`
	// WrapAt32Bits makes times unsigned 32-bit numbers, with deltas that wrap. Otherwise all wrap at 64 bits.
	WrapAt32Bits bool `json:"wrap_at_32_bits,omitempty"`
}

// Bucket is one way to write a delta of delta.
type Bucket struct {
	Bits int  `json:"bits"`
	Sign Sign `json:"sign"`
	// Range is what the encoder puts here, where that is less than the field holds. It does not bind decoders.
	Range *Range `json:"encoder_range,omitempty"`
}

// Range holds the numbers from Min to Max, but for some.
type Range struct {
	Min    int64   `json:"min"`
	Max    int64   `json:"max"`
	Except []int64 `json:"except,omitempty"`
}

// Sign says how a bucket of n bits spells a delta of delta.
type Sign string

// The last four cannot spell 0.
const (
	LowBits        Sign = "low-bits" // as two's complement, but 2^(n-1) is positive
	TwosComplement Sign = "twos-complement"
	Zigzag         Sign = "zigzag"
	ZigzagLessOne  Sign = "zigzag-less-1"
	Biased         Sign = "biased"         // 1 off a positive number, then plus 2^(n-1)
	SignThenSize   Sign = "sign-then-size" // 1 for negative, then the size less 1
	SizeThenSign   Sign = "size-then-sign"
)

// Values says how a float is coded: by its XOR with the one before, as `0` for a repeat,
// or else inside a window that is reused or new.
type Values struct {
	Control      Control      `json:"control"`
	LeadingZeros LeadingZeros `json:"leading_zeros"`
	Length       Length       `json:"length"`
	FirstWindow  FirstWindow  `json:"first_window"`
	Window       Window       `json:"window"`
	// Slack is the most bits that the encoder wastes to reuse a window; nil means any number.
	Slack *int `json:"slack,omitempty"`
	// ReuseByTrueZeros makes the encoder decide on reuse by an XOR's true leading zeros, and not by
	// the number that it would write in five bits.
	ReuseByTrueZeros bool `json:"reuse_by_true_zeros,omitempty"`
	// DerivedWindowsCapped gives a window that comes from an earlier XOR or value
	// only the leading zeros that the encoder would write in five bits.
	DerivedWindowsCapped bool `json:"derived_windows_capped,omitempty"`
	// ImpliedWindow makes decoders take the reuse of a window, where there is none, as one of all 64 bits.
	ImpliedWindow bool `json:"implied_window,omitempty"`
}

// Control gives the codes that reuse a window and open one.
type Control string

// The control codes.
const (
	Reuse10 Control = "10-reuses-11-opens"
	Reuse11 Control = "11-reuses-10-opens"
)

// LeadingZeros says how a new window's leading zeros are written.
type LeadingZeros string

// With five bits, the length takes in the zeros that the field leaves out.
const (
	Lead5Capped LeadingZeros = "5-bits-at-most-31"
	Lead5Modulo LeadingZeros = "5-bits-modulo-32"
	Lead6       LeadingZeros = "6-bits"
	Lead7       LeadingZeros = "7-bits"
)

// Length says how a new window's length is written.
type Length string

// The codings of the length.
const (
	Length6Modulo  Length = "6-bits-64-as-0"
	Length6LessOne Length = "6-bits-less-1"
	Length7        Length = "7-bits"
)

// FirstWindow is the window that the first XOR finds.
type FirstWindow string

// The first windows.
const (
	NoWindow           FirstWindow = "none"
	FullWindow         FirstWindow = "all-64-bits"
	WindowOfFirstValue FirstWindow = "of-first-value"
)

// Window is the window that each later XOR finds.
type Window string

// The kinds of window.
const (
	WindowKept         Window = "kept-until-replaced"
	WindowOfXOR        Window = "of-previous-xor" // none after a repeat
	WindowOfNonzeroXOR Window = "of-previous-nonzero-xor"
	WindowOfValue      Window = "of-previous-value"
)

// End is what follows the last row: a marker or a value.
type End struct {
	// Marker is bits, such as "1111 0000", that stand where a time's prefix would. A decoder
	// needs no more of them than the code of a time has there.
	Marker string `json:"marker,omitempty"`
	// Value is a float, as 16 hex digits, that is coded as one more value.
	Value string `json:"value,omitempty"`
	// CountOutside says that decoders do not look for the end, because their caller keeps the count.
	CountOutside bool `json:"count_outside,omitempty"`
}

// Padding says how the last byte is filled.
type Padding string

// The paddings.
const (
	PadZeros      Padding = "0-to-7-zeros"
	PadOnes       Padding = "0-to-7-ones"
	PadAtLeastOne Padding = "1-to-8-zeros"
	// PadSpareByte is PadZeros, and a zero byte if the last field is whole bytes and ends with a byte.
	PadSpareByte Padding = "0-to-7-zeros-or-spare-byte"
)

// The words that [Layout.Empty] can be.
const (
	EmptyNoBytes  = "no-bytes"
	EmptyHeadOnly = "head-only"
)

// Options that can be listed in [Layout.Unknown], besides [OptionBucket] and [OptionBucketSign].
const (
	OptionLeadingZeros = "values.leading_zeros"
	OptionLength       = "values.length"
	OptionEmpty        = "empty"
	// OptionOtherConstants leaves open what a stream with other constants is: they may select another mode of the codec.
	OptionOtherConstants = "head.other_constants"
)

// OptionBucket names a bucket, counting from 0.
func OptionBucket(index int) string { return fmt.Sprintf("times.buckets[%d]", index) }

// OptionBucketSign names a bucket's sign. Marked unknown, it leaves open whether the
// field 2^(n-1) is positive, as in [LowBits], or negative, as in [TwosComplement].
func OptionBucketSign(index int) string { return OptionBucket(index) + ".sign" }

// The values of each option, the most usual first.
var (
	BitOrders    = []BitOrder{HighBitFirst, LowBitFirst}
	Fields       = []Field{Constant, Count, Start, FirstTime, FirstDelta, FirstValue, SecondTime, SecondDelta}
	Codings      = []Coding{Fixed, LittleEndian, Varint, ZigzagVarint, LikeLaterRows}
	StartSources = []StartSource{StartGiven, StartAtTwoHours, StartAtFirstTime, StartAtZero}
	Signs        = []Sign{LowBits, TwosComplement, Zigzag, ZigzagLessOne, Biased, SignThenSize, SizeThenSign}
	Controls     = []Control{Reuse10, Reuse11}
	Leads        = []LeadingZeros{Lead5Capped, Lead5Modulo, Lead6, Lead7}
	Lengths      = []Length{Length6Modulo, Length6LessOne, Length7}
	FirstWindows = []FirstWindow{NoWindow, FullWindow, WindowOfFirstValue}
	Windows      = []Window{WindowKept, WindowOfXOR, WindowOfNonzeroXOR, WindowOfValue}
	Paddings     = []Padding{PadZeros, PadOnes, PadAtLeastOne, PadSpareByte}
)

// UnmarshalJSON reads a layout. An unknown key is an error, and so is a layout that is not valid.
func (l *Layout) UnmarshalJSON(text []byte) error {
	type keys Layout
	var read Layout
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode((*keys)(&read)); err != nil {
		return fmt.Errorf("layout: %w", err)
	}
	if err := read.Validate(); err != nil {
		return err
	}
	*l = read
	return nil
}

// Clone returns a copy that shares nothing with l.
func (l Layout) Clone() Layout {
	l.Head, l.Unknown = slices.Clone(l.Head), slices.Clone(l.Unknown)
	if l.Times != nil {
		l.Times = new(*l.Times)
		l.Times.Buckets = slices.Clone(l.Times.Buckets)
		for i, b := range l.Times.Buckets {
			if b.Range != nil {
				l.Times.Buckets[i].Range = &Range{b.Range.Min, b.Range.Max, slices.Clone(b.Range.Except)}
			}
		}
	}
	if l.Values != nil {
		l.Values = new(*l.Values)
		if l.Values.Slack != nil {
			l.Values.Slack = new(*l.Values.Slack)
		}
	}
	return l
}

// Columns returns the number of words in a row: 2 for points, and otherwise 1.
func (l Layout) Columns() int {
	if l.Times != nil && l.Values != nil {
		return 2
	}
	return 1
}

// Field returns a field of the head, if the head lists it.
func (l Layout) Field(field Field) (f HeadField, listed bool) {
	for _, f := range l.Head {
		if f.Field == field {
			return f, true
		}
	}
	return HeadField{}, false
}

// Has reports whether the head lists a field.
func (l Layout) Has(field Field) bool {
	_, listed := l.Field(field)
	return listed
}

// TakesStart reports whether the encoder writes a start that its caller gives.
func (l Layout) TakesStart() bool {
	start, listed := l.Field(Start)
	return listed && start.Source == StartGiven
}

// NeedsCount reports whether a decoder has to be told the number of rows.
func (l Layout) NeedsCount() bool { return !l.Has(Count) && !l.seeksEnd() }

// seeksEnd reports whether a decoder learns the number of rows from the end alone.
func (l Layout) seeksEnd() bool {
	return (l.End.Marker != "" || l.End.Value != "") && !l.End.CountOutside && !l.Has(Count)
}
