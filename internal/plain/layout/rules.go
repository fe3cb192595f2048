package layout

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/internal/plain"
)

// A part of a layout that is the same as in one of the project's own formats has that format's rule.
// Any other has a general one.

func (f HeadField) isPrometheusCount() bool { return f == HeadField{Field: Count, Bits: 16} }

func (f HeadField) isGorillaFirstDelta() bool { return f == HeadField{Field: FirstDelta, Bits: 14} }

func (b Bucket) isTwos32() bool { return b.Bits == 32 && b.Sign == TwosComplement }

var ownFieldRules = map[HeadField]string{
	{Field: Count, Bits: 16}:                 "PROM-COUNT",
	{Field: Count, Coding: Varint}:           "COUNT-VARINT",
	{Field: Start, Bits: 64}:                 "GORILLA-HEADER",
	{Field: Start, Bits: 32}:                 "TSZ-HEADER",
	{Field: FirstTime, Coding: ZigzagVarint}: "PROM-FIRST-TIME",
	{Field: FirstDelta, Bits: 14}:            "GORILLA-FIRST-DELTA",
	{Field: FirstValue, Bits: 64}:            "XOR-FIRST",
	{Field: SecondDelta, Coding: Varint}:     "PROM-SECOND-TIME",
}

var generalFieldRules = map[Field]string{
	Constant: "HEAD-CONSTANT", Count: "HEAD-COUNT", Start: "HEAD-START",
	FirstTime: "HEAD-FIRST-TIME", FirstDelta: "HEAD-FIRST-TIME", FirstValue: "HEAD-FIRST-VALUE",
	SecondTime: "HEAD-SECOND-TIME", SecondDelta: "HEAD-SECOND-TIME",
}

// FieldRule returns the rule that says how a field of the head is written.
func (c *Codec) FieldRule(f HeadField) string {
	isCodedSecond := f == HeadField{Field: SecondTime, Coding: LikeLaterRows}
	switch rule, own := ownFieldRules[f]; {
	case own && c.layout.BitOrder == HighBitFirst && (f.Field != Count || f == c.preamble[0]):
		return rule
	case isCodedSecond && slices.ContainsFunc(c.opening, HeadField.isGorillaFirstDelta):
		return "GORILLA-SECOND-TIME"
	}
	return generalFieldRules[f.Field]
}

// rangeRule returns the rule by which a number that does not fit a field of the head is refused.
func (c *Codec) rangeRule(f HeadField) string {
	switch {
	case f.isPrometheusCount():
		return "PROM-COUNT-RANGE"
	case f.isGorillaFirstDelta():
		return "GORILLA-FIRST-DELTA-RANGE"
	case f == HeadField{Field: Start, Bits: 32} && c.times.WrapAt32Bits:
		return "TSZ-TIME-RANGE"
	}
	return "HEAD-RANGE"
}

// RangeRule returns the rule by which a delta of delta that fits no bucket is refused.
func (t *Times) RangeRule() string {
	if last := t.Buckets[len(t.Buckets)-1]; last.isTwos32() && last.Range == nil {
		return "GORILLA-DOD-RANGE"
	}
	return "DOD-RANGE"
}

// BucketRule returns the rule that says how a bucket is written.
func (t *Times) BucketRule(index int) string {
	b := t.Buckets[index]
	if rule, own := ownBucketRules[bucketCode{t.Prefix(index), b.Bits, b.Sign}]; own {
		return rule
	}
	return strings.TrimSuffix("DOD-BUCKET-OF-N", "N") + strconv.Itoa(b.Bits)
}

type bucketCode struct {
	prefix Bits
	bits   int
	sign   Sign
}

var ownBucketRules = map[bucketCode]string{
	{"10", 7, LowBits}: "DOD-BUCKET-7", {"110", 9, LowBits}: "DOD-BUCKET-9", {"1110", 12, LowBits}: "DOD-BUCKET-12",
	{"1111", 32, TwosComplement}: "DOD-BUCKET-32",
	{"10", 14, LowBits}:          "PROM-BUCKET-14", {"110", 17, LowBits}: "PROM-BUCKET-17", {"1110", 20, LowBits}: "PROM-BUCKET-20",
	{"1111", 64, TwosComplement}: "PROM-BUCKET-64",
}

func (s Sign) negativeRule() string {
	switch s {
	case LowBits:
		return "DOD-NEGATIVE"
	case TwosComplement:
		return "DOD-WIDE-NEGATIVE"
	}
	return "DOD-SIGN"
}

// manyZerosRule returns the rule for an XOR with 32 or more leading zeros.
func (z LeadingZeros) manyZerosRule() string {
	switch z {
	case Lead5Capped:
		return "XOR-LEAD-CLAMP"
	case Lead5Modulo:
		return "XOR-LEAD-MODULO"
	}
	return "XOR-LEAD-WIDE"
}

// fullRule returns the rule for a new window of all 64 bits.
func (n Length) fullRule() string {
	if n == Length6Modulo {
		return "XOR-LENGTH-64"
	}
	return "XOR-LENGTH-FULL"
}

// markerRules are the rules of an end marker, and of the bits at its tail that a decoder does not need.
type markerRules struct{ marker, tailChoice, tailLenient string }

func (c *Codec) markerRules() markerRules {
	if c.marker.all == tszMarker && len(c.marker.needed) == len(tszMarker)-1 {
		return markerRules{"TSZ-END-MARKER", "TSZ-END-ZERO", "TSZ-END-LAST-BIT"}
	}
	return markerRules{"END-MARKER", "END-TAIL", "END-TAIL-IGNORED"}
}

// ruleSet collects the ids of rules.
type ruleSet []string

// add adds ids, which spaces separate, if they apply.
func (s *ruleSet) add(apply bool, ids ...string) {
	if apply {
		*s = append(*s, strings.Fields(strings.Join(ids, " "))...)
	}
}

// Rules returns the sorted ids of the rules that apply to the layout: all that its reader and writer can name.
func (c *Codec) Rules() []string {
	var s ruleSet
	s.add(true, "STREAM-CUT STREAM-LIMIT STREAM-END STREAM-TRAILING SERIES-EMPTY SERIES-SINGLE SERIES-LONG")
	s.add(c.layout.NeedsCount(), "GORILLA-COUNT")
	for _, f := range c.layout.FullHead() {
		c.addFieldRules(&s, f)
	}
	if c.times != nil {
		c.addTimeRules(&s)
	}
	if c.values != nil {
		c.addValueRules(&s)
	}
	c.addEndRules(&s)
	slices.Sort(s)
	return slices.Compact(s)
}

func (c *Codec) addFieldRules(s *ruleSet, f HeadField) {
	_, greatest := f.Limits()
	s.add(true, c.FieldRule(f))
	s.add(greatest < math.MaxInt64, c.rangeRule(f))
	s.add(f.Max > 0, "HEAD-ABOVE-MAX")
	s.add(f.Field == Constant && !c.unknown(OptionOtherConstants), "HEAD-CONSTANT-WRONG")
	s.add(f.Field == Start && f.Source == StartGiven, "GORILLA-START-GIVEN GORILLA-START-DEFAULT")
	s.add(f.Source != StartGiven, "HEAD-START-OWN")
	s.add(f.isPrometheusCount(), "PROM-COUNT-UNSIGNED")
	s.add(f.isGorillaFirstDelta(), "GORILLA-FIRST-DELTA-UNSIGNED GORILLA-FIRST-DELTA-MAX")
	s.add(f.isVarint(), "VARINT-GROUPS VARINT-TEN-BYTES VARINT-LONG-SPELLING VARINT-SHORTEST VARINT-OVERFLOW")
	s.add(f.Coding == ZigzagVarint, "ZIGZAG-NEGATIVE ZIGZAG-WIDE")
}

func (c *Codec) addTimeRules(s *ruleSet) {
	t := c.times
	s.add(true, "DOD-ZERO DOD-LOOSE-BUCKET DOD-SMALLEST-BUCKET TIME-ZERO TIME-REPEATED TIME-BACKWARDS")
	s.add(t.WrapAt32Bits, "TSZ-TIME-RANGE TSZ-TIME-UNSIGNED TSZ-TIME-WRAP")
	s.add(!t.WrapAt32Bits, "TIME-NEGATIVE TIME-BEYOND-32 TIME-WIDE-DELTA TIME-WRAP")
	for i, b := range t.Buckets {
		least, greatest := b.Limits()
		s.add(true, c.buckets[i].rule, b.Sign.negativeRule())
		s.add(b.Sign == LowBits, "DOD-POSITIVE-EDGE")
		s.add(b.Sign == LowBits && i < len(t.Buckets)-1, "DOD-NEGATIVE-EDGE")
		s.add(b.Range != nil, "DOD-OUTSIDE-RANGE")
		s.add(b.isTwos32(), "DOD-32-EDGE")
		s.add(!plain.Fits32(least) || !plain.Fits32(greatest), "DOD-BEYOND-32")
		s.add(b.Bits > 56, "BITS-ALIGNMENT")
	}
	last := t.Buckets[len(t.Buckets)-1]
	holdsAll := last.Bits == 64 || t.WrapAt32Bits && last.Holds(math.MinInt32) && last.Holds(math.MaxInt32)
	s.add(!holdsAll || last.Range != nil, t.RangeRule())
}

func (c *Codec) addValueRules(s *ruleSet) {
	v := c.values
	s.add(true, "XOR-ZERO XOR-OLD-WINDOW XOR-NEW-WINDOW XOR-WINDOW-64 XOR-WINDOW-FIT XOR-WINDOW-LOOSE XOR-ZERO-BITS",
		"XOR-ZERO-SHORT XOR-WINDOW-TIGHT XOR-WINDOW-RANGE BITS-ALIGNMENT",
		"FLOAT-NAN FLOAT-NEGATIVE-ZERO FLOAT-ZERO FLOAT-EXTREME", v.LeadingZeros.manyZerosRule(), v.Length.fullRule())
	s.add(v.Slack == nil, "XOR-WINDOW-REUSE")
	s.add(v.Slack != nil, "XOR-WINDOW-SLACK")
	s.add(v.Window != WindowOfXOR, "XOR-WINDOW-KEPT")
	s.add(v.Window != WindowKept, "XOR-WINDOW-DERIVED")
	s.add(v.FirstWindow != NoWindow, "XOR-WINDOW-INITIAL")
	s.add(v.Length == Length7, "XOR-LENGTH-ZERO")
	canLackWindow := v.FirstWindow != FullWindow || v.Window == WindowOfXOR || v.Window == WindowOfValue
	s.add(canLackWindow && v.ImpliedWindow, "PROM-IMPLIED-WINDOW PROM-FIRST-WINDOW")
	s.add(canLackWindow && !v.ImpliedWindow, "XOR-NO-WINDOW")
}

func (c *Codec) addEndRules(s *ruleSet) {
	l, rules := c.layout, c.markerRules()
	s.add(c.marker.all != "", rules.marker)
	s.add(c.marker.all != c.marker.needed, rules.tailChoice, rules.tailLenient)
	s.add(l.End.Value != "", "END-VALUE")
	s.add(l.End.Value != "" && c.seeksEnd, "END-VALUE-REFUSE")
	s.add(c.seeksEnd && c.rowsCanLookLikeEnd(), "END-MARKER-REFUSE")
	s.add(!c.seeksEnd && (c.marker.all != "" || l.End.Value != "" || c.empty != ""), "END-UNCHECKED")
	s.add(l.Empty != "", "EMPTY-FORM")
	s.add(true, "PADDING-TO-BYTE PADDING-IGNORED")
	s.add(l.Padding == PadOnes, "PADDING-ONES")
	s.add(l.Padding != PadOnes, "PADDING-ZERO")
	s.add(l.Padding.extraByte(8), "PADDING-EXTRA-BYTE PADDING-BYTE-MISSING")
	s.add(l.AcceptsSpareByte, "PROM-ZERO-BYTE")
}

// rowsCanLookLikeEnd reports whether the writer may have to refuse rows that would read as the end.
func (c *Codec) rowsCanLookLikeEnd() bool {
	rowBits := 0
	for _, f := range c.opening {
		rowBits += f.leastBits()
	}
	looksEmpty := c.layout.Empty != "" && rowBits+len(c.marker.all) <= len(c.empty)+8
	if looksEmpty || c.times == nil {
		return looksEmpty
	}
	b := c.times.Buckets[c.marker.bucket]
	likeATime := len(c.marker.field) < b.Bits ||
		c.times.BucketFor(b.decode(c.layout.BitOrder, c.marker.field.word())) == c.marker.bucket
	// A field no longer than the padding leaves the length of the stream in doubt.
	return likeATime || rowBits <= 8 || c.second.Coding != LikeLaterRows && c.second.leastBits() <= 8
}
