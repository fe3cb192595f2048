package layout

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
)

// Limits on a description, far beyond any real one.
const (
	maxBuckets  = 32
	maxRunBits  = 1024
	maxHeadSize = 64
)

// OptionError says what is wrong with one option of a layout.
type OptionError struct {
	// Option is the option's path in the JSON form, such as "times.buckets[1].bits".
	Option  string
	Problem string
}

func (e *OptionError) Error() string { return "layout: " + e.Option + ": " + e.Problem }

func wrong(option, format string, args ...any) error {
	return &OptionError{option, fmt.Sprintf(format, args...)}
}

func oneOf[T ~string](option string, value T, allowed []T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return wrong(option, "is %q, and has to be one of %q", value, allowed)
}

// Validate returns an [OptionError] if the layout is malformed, or cannot be decoded without ambiguity.
func (l Layout) Validate() error {
	if l.Times == nil && l.Values == nil {
		return wrong("times", "a layout needs times, values or both")
	}
	err := cmp.Or(oneOf("bit_order", l.BitOrder, BitOrders), l.checkHead(), l.Times.check(), l.Values.check(),
		oneOf("padding", l.Padding, Paddings), l.checkEmpty(), l.checkUnknown())
	if err != nil {
		return err
	}
	return l.checkEnd()
}

func (l Layout) checkHead() error {
	if len(l.Head) > maxHeadSize {
		return wrong("head", "has %d fields, and may have at most %d", len(l.Head), maxHeadSize)
	}
	for i, f := range l.Head {
		option := "head[" + strconv.Itoa(i) + "]"
		if err := cmp.Or(f.check(option), l.checkPlace(option, f, l.Head[:i])); err != nil {
			return err
		}
	}
	return nil
}

func (f HeadField) check(option string) error {
	err := cmp.Or(oneOf(option+".field", f.Field, Fields), oneOf(option+".coding", f.Coding, Codings),
		oneOf(option+".source", f.Source, StartSources))
	if err != nil {
		return err
	}
	if f.Field == Constant {
		return f.checkConstant(option)
	}
	hasWidth := f.Coding == Fixed || f.Coding == LittleEndian
	switch {
	case f.Hex != "":
		return wrong(option+".hex", "only a constant has it")
	case f.Pattern != "":
		return wrong(option+".pattern", "only a constant has it")
	case f.KeepsInitialDelta && f.Field != FirstDelta:
		return wrong(option+".keeps_initial_delta", "only %s has it", FirstDelta)
	case f.Source != StartGiven && f.Field != Start:
		return wrong(option+".source", "only the start has it")
	case hasWidth && (f.Bits < 1 || f.Bits > 64):
		return wrong(option+".bits", "is %d, and has to be 1 to 64", f.Bits)
	case !hasWidth && f.Bits != 0:
		return wrong(option+".bits", "the coding %q has no fixed width", f.Coding)
	case f.Coding == LittleEndian && f.Bits%8 != 0:
		return wrong(option+".bits", "is %d, and little-endian needs whole bytes", f.Bits)
	case f.Field == FirstValue && hasWidth && f.Bits != 64:
		return wrong(option+".bits", "is %d, and a value has 64", f.Bits)
	case f.Signed && (!hasWidth || f.Field == Count || f.Field == FirstValue):
		return wrong(option+".signed", "only a time or a delta of fixed width has it")
	case f.Max < 0 || f.Max > 0 && (f.Field == FirstValue || f.Coding == LikeLaterRows):
		return wrong(option+".max", "has to be positive, and only a stored count, time or delta has it")
	case f.Coding == LikeLaterRows && f.Field != FirstTime && f.Field != FirstValue && f.Field != SecondTime:
		return wrong(option+".coding", "only %s, %s and %s can be coded like later rows", FirstTime, FirstValue, SecondTime)
	}
	return nil
}

func (f HeadField) checkConstant(option string) error {
	constant, err := hex.DecodeString(f.Hex)
	pattern, isBits := parseBits(f.Pattern)
	switch {
	case f != HeadField{Field: Constant, Hex: f.Hex} && f != HeadField{Field: Constant, Pattern: f.Pattern}:
		return wrong(option, "a constant has hex or a pattern, and no other option")
	case f.Pattern != "" && (!isBits || len(pattern) > maxRunBits):
		return wrong(option+".pattern", "has to be up to %d ones and zeros", maxRunBits)
	case f.Pattern == "" && (err != nil || len(constant) == 0 || 8*len(constant) > maxRunBits):
		return wrong(option+".hex", "has to be 1 to %d bytes, as two hex digits each", maxRunBits/8)
	}
	return nil
}

func (l Layout) checkPlace(option string, f HeadField, before []HeadField) error {
	isTime := f.Field == Start || f.Field.Row() >= 0 && f.Field != FirstValue
	switch {
	case isTime && l.Times == nil:
		return wrong(option, "%s needs times, and the layout has none", f.Field)
	case f.Field == FirstValue && l.Values == nil:
		return wrong(option, "%s needs values, and the layout has none", f.Field)
	case f.Field == FirstDelta && !l.Has(Start):
		return wrong(option, "%s cannot be decoded unless the head has the start", f.Field)
	}
	for _, earlier := range before {
		sameTime := earlier.Field.isFirstTime() && f.Field.isFirstTime() || earlier.Field.Row() == 1 && f.Field.Row() == 1
		switch {
		case sameTime || earlier.Field == f.Field && f.Field != Constant:
			return wrong(option, "%s repeats %s", f.Field, earlier.Field)
		case f.Field.Row() < 0 && earlier.Field.Row() >= 0, f.Field.isFirstTime() && earlier.Field.Row() == 1:
			return wrong(option, "%s has to come before %s", f.Field, earlier.Field)
		case f.Field == FirstValue && earlier.Field.Row() == 1 && l.seeksEnd():
			return wrong(option, "without a count, a decoder cannot tell whether %s stands before %s", earlier.Field, f.Field)
		}
	}
	return nil
}

func (t *Times) check() error {
	if t == nil {
		return nil
	}
	if len(t.Buckets) == 0 || len(t.Buckets) > maxBuckets {
		return wrong("times.buckets", "there are %d, and there have to be 1 to %d", len(t.Buckets), maxBuckets)
	}
	narrower := 0
	for i, b := range t.Buckets {
		if b.Bits <= narrower || b.Bits > 64 {
			return wrong(OptionBucket(i)+".bits", "is %d, and has to be more than %d and at most 64", b.Bits, narrower)
		}
		if !slices.Contains(Signs, b.Sign) {
			return oneOf(OptionBucketSign(i), b.Sign, Signs)
		}
		least, greatest := b.Limits()
		if r := b.Range; r != nil && (r.Min > r.Max || r.Min < least || r.Max > greatest) {
			return wrong(OptionBucket(i)+".encoder_range", "is %d to %d, and has to lie within the field's %d to %d",
				r.Min, r.Max, least, greatest)
		}
		narrower = b.Bits
	}
	return nil
}

func (v *Values) check() error {
	if v == nil {
		return nil
	}
	if v.Slack != nil && (*v.Slack < 0 || *v.Slack > 63) {
		return wrong("values.slack", "is %d, and has to be 0 to 63", *v.Slack)
	}
	return cmp.Or(oneOf("values.control", v.Control, Controls), oneOf(OptionLeadingZeros, v.LeadingZeros, Leads),
		oneOf(OptionLength, v.Length, Lengths), oneOf("values.first_window", v.FirstWindow, FirstWindows),
		oneOf("values.window", v.Window, Windows))
}

func (l Layout) checkEmpty() error {
	run, isBits := parseBits(l.Empty)
	if l.Empty == "" || l.Empty == EmptyNoBytes || l.Empty == EmptyHeadOnly || isBits && len(run) <= maxRunBits {
		return nil
	}
	return wrong(OptionEmpty, "has to be %q, %q, or up to %d ones and zeros", EmptyNoBytes, EmptyHeadOnly, maxRunBits)
}

func (l Layout) checkUnknown() error {
	if len(l.Unknown) == 0 {
		return nil
	}
	allowed := []string{OptionEmpty, OptionOtherConstants}
	if l.Values != nil {
		allowed = append(allowed, OptionLeadingZeros, OptionLength)
	}
	for i := 0; l.Times != nil && i < len(l.Times.Buckets); i++ {
		allowed = append(allowed, OptionBucket(i), OptionBucketSign(i))
	}
	for i, option := range l.Unknown {
		if err := oneOf(fmt.Sprintf("unknown[%d]", i), option, allowed); err != nil {
			return err
		}
	}
	return nil
}

func (l Layout) checkEnd() error {
	switch end := l.End; {
	case end.Marker != "" && end.Value != "":
		return wrong("end", "has a marker or a value, not both")
	case end.CountOutside && l.Has(Count):
		return wrong("end.count_outside", "the count is in the head")
	case end.Marker != "":
		return l.checkMarker()
	case end.Value == "":
		return nil
	}
	switch _, err := strconv.ParseUint(l.End.Value, 16, 64); {
	case err != nil || len(l.End.Value) != 16:
		return wrong("end.value", "has to be the 16 hex digits of a float's bits")
	case l.Values == nil:
		return wrong("end.value", "the layout has no values")
	case l.Times != nil && l.seeksEnd():
		return wrong("end.value", "without a count, a decoder cannot tell it from the next point's time")
	}
	return nil
}

func (l Layout) checkMarker() error {
	const option = "end.marker"
	run, ok := parseBits(l.End.Marker)
	switch {
	case !ok || len(run) > maxRunBits:
		return wrong(option, "has to be up to %d ones and zeros", maxRunBits)
	case !l.seeksEnd():
		return nil
	case l.Times == nil:
		return wrong(option, "without a count, a decoder cannot tell it from the next value")
	}
	m := l.Times.parseMarker(run)
	if m.field == "" {
		return wrong(option, "a decoder cannot tell it from a time unless it has a bucket's prefix and some of its field")
	}
	// The encoder refuses the few numbers of the last bucket that look like the marker.
	if m.bucket == len(l.Times.Buckets)-1 {
		return nil
	}
	b := l.Times.Buckets[m.bucket]
	if len(m.field) < b.Bits {
		return wrong(option, "a decoder cannot tell it from the times in the bucket of %d bits that begin with it", b.Bits)
	}
	if dod := b.decode(l.BitOrder, m.field.word()); l.Times.BucketFor(dod) == m.bucket {
		return wrong(option, "a decoder cannot tell it from a delta of delta of %d", dod)
	}
	return nil
}
