package layout

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// ErrUnknown is what the writer's error wraps if the stream would depend on an option that is marked unknown.
var ErrUnknown = errors.New("the stream depends on an option that is marked unknown")

// Codec is the plain reader and writer of a valid layout. It is safe for concurrent use.
type Codec struct {
	layout Layout
	times  *Times
	values *Values

	preamble []HeadField // the fields that belong to no row
	// opening runs to the end of the first row. It has the second time, if that comes before the first value.
	opening []HeadField
	// second is the second time, and its Field is empty if opening has it.
	second HeadField

	seeksEnd bool
	marker   marker
	endValue uint64
	empty    Bits // what follows the head of an empty stream, if Empty gives bits

	buckets       []bucketFacts
	unknownWindow string // an unknown option that a new window depends on
}

// bucketFacts is what need not be worked out again for each row.
type bucketFacts struct {
	rule                 string
	unknown, unknownEdge bool
}

// marker is an end marker, taken apart as a decoder meets it.
type marker struct {
	all    Bits
	bucket int  // the bucket whose prefix it begins with, or -1
	field  Bits // its part of that bucket's field
	needed Bits // the prefix and field, by which a decoder knows it
}

func (t *Times) parseMarker(all Bits) marker {
	for i := 0; t != nil && i < len(t.Buckets); i++ {
		if prefix := t.Prefix(i); strings.HasPrefix(string(all), string(prefix)) {
			needed := all[:min(len(all), len(prefix)+t.Buckets[i].Bits)]
			return marker{all, i, needed[len(prefix):], needed}
		}
	}
	return marker{all: all, bucket: -1, needed: all}
}

// Compile checks a layout and returns its codec.
func (l Layout) Compile() (*Codec, error) {
	if err := l.Validate(); err != nil {
		return nil, err
	}
	l = l.Clone()
	c := &Codec{layout: l, times: l.Times, values: l.Values, seeksEnd: l.seeksEnd()}
	head := l.FullHead()
	firstOfRows := slices.IndexFunc(head, func(f HeadField) bool { return f.Field.Row() >= 0 })
	c.preamble, c.opening = head[:firstOfRows], head[firstOfRows:]
	if last := len(c.opening) - 1; c.opening[last].Field.Row() == 1 {
		c.opening, c.second = c.opening[:last], c.opening[last]
	}
	markerBits, _ := parseBits(l.End.Marker)
	c.marker = l.Times.parseMarker(markerBits)
	if l.End.Value != "" {
		c.endValue, _ = strconv.ParseUint(l.End.Value, 16, 64)
	}
	if run, ok := parseBits(l.Empty); ok {
		c.empty = run
	}
	for i := 0; l.Times != nil && i < len(l.Times.Buckets); i++ {
		c.buckets = append(c.buckets, bucketFacts{l.Times.BucketRule(i), c.unknown(OptionBucket(i)), c.unknown(OptionBucketSign(i))})
	}
	for _, option := range []string{OptionLength, OptionLeadingZeros} {
		if c.unknown(option) {
			c.unknownWindow = option
		}
	}
	return c, nil
}

// Layout returns the codec's description.
func (c *Codec) Layout() Layout { return c.layout.Clone() }

// BitOrder returns the layout's order of bits.
func (c *Codec) BitOrder() BitOrder { return c.layout.BitOrder }

// Marker returns the bits of the end marker, if there is one.
func (c *Codec) Marker() Bits { return c.marker.all }

// MarkerNumber returns the delta of delta that the end marker spells, and the width of its bucket.
func (c *Codec) MarkerNumber() (dod int64, width int, found bool) {
	if c.marker.bucket < 0 {
		return 0, 0, false
	}
	b := c.times.Buckets[c.marker.bucket]
	return b.decode(c.layout.BitOrder, c.marker.field.word()<<(b.Bits-len(c.marker.field))), b.Bits, true
}

func (c *Codec) unknown(option string) bool { return slices.Contains(c.layout.Unknown, option) }

// unknownIn returns the unknown option, if any, on which a delta of delta in a bucket depends.
func (c *Codec) unknownIn(index int, dod int64) string {
	switch facts := &c.buckets[index]; {
	case facts.unknown:
		return OptionBucket(index)
	case facts.unknownEdge && c.times.Buckets[index].atEdge(dod):
		return OptionBucketSign(index)
	}
	return ""
}

// storesFirstValue reports whether the first value is a number in the head, and not an XOR.
func (c *Codec) storesFirstValue() (HeadField, bool) {
	at := slices.IndexFunc(c.opening, func(f HeadField) bool { return f.Field == FirstValue })
	return c.opening[at], c.opening[at].Coding != LikeLaterRows
}

// extraByte reports whether a padding adds a whole byte after a last field that ends with a byte.
func (p Padding) extraByte(lastFieldBits int) bool {
	return p == PadAtLeastOne || p == PadSpareByte && lastFieldBits > 0 && lastFieldBits%8 == 0
}
