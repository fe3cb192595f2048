package plain

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"github.com/tickproof/tickproof/codec/codecerr"
)

// Cursor reads a stream one named field at a time and builds its [Reading].
// After the first error, reads give zero and nothing is recorded.
type Cursor struct {
	// Row is given to the fields that are read next.
	Row int

	stream  []byte
	bit     int64
	end     int64 // the bit after the last that may be read
	cutRule string
	options Options
	field   Field // the newest field, held back so that it can be annotated
	pending bool
	reading Reading
}

// NewCursor starts at the first bit. A stream that ends early breaks cutRule.
func NewCursor(stream []byte, cutRule string, options Options) *Cursor {
	return &Cursor{Row: NoRow, stream: stream, end: 8 * int64(len(stream)), cutRule: cutRule, options: options}
}

// OK reports whether no rule has been broken.
func (c *Cursor) OK() bool { return c.reading.Err == nil }

// Annotating reports whether the caller wants rules or fields. If not, a reader need not work them out.
func (c *Cursor) Annotating() bool { return !c.options.NoRules || c.options.OnField != nil }

// Describing reports whether the caller wants each field explained.
func (c *Cursor) Describing() bool { return c.options.OnField != nil }

// NewestWidth returns the width of the newest field, in bits.
func (c *Cursor) NewestWidth() int64 { return c.field.Width }

// Offset returns the offset of the next bit.
func (c *Cursor) Offset() int64 { return c.bit }

// Left returns the number of unread bits.
func (c *Cursor) Left() int64 { return c.end - c.bit }

// Within calls read as if the stream ended after the next count bits, which it must have.
func (c *Cursor) Within(count int64, read func()) {
	end := c.end
	c.end = c.bit + count
	read()
	c.end = end
}

// Options returns the options of the reading.
func (c *Cursor) Options() Options { return c.options }

// Peek returns the next width bits, at most 64, with zeros past the end.
func (c *Cursor) Peek(width int) uint64 { return c.PeekAt(0, width) }

// PeekAt is [Cursor.Peek] after skipping some bits.
func (c *Cursor) PeekAt(skip int64, width int) uint64 {
	// The bits lie within nine bytes: a word, and the top of one more byte.
	at := c.bit + skip
	nine, shift := c.stream[min(at>>3, int64(len(c.stream))):], uint(at&7)
	if len(nine) < 9 {
		var padded [9]byte
		copy(padded[:], nine)
		nine = padded[:]
	}
	word := binary.BigEndian.Uint64(nine)<<shift | uint64(nine[8])>>(8-shift)
	return word >> (64 - width)
}

// Bits reads a field of at most 64 bits, top bit first.
func (c *Cursor) Bits(name string, width int, rule string) uint64 {
	value := c.Peek(width)
	if !c.Skip(name, int64(width), rule) {
		return 0
	}
	if c.options.OnField != nil {
		c.field.Value = strconv.FormatUint(value, 10)
	}
	return value
}

// Bytes reads a field of whole bytes at a byte boundary. It returns a part of
// the stream, or nil after an error.
func (c *Cursor) Bytes(name string, length int64, rule string) []byte {
	start := c.bit / 8
	if !c.Skip(name, length*8, rule) {
		return nil
	}
	return c.stream[start : start+length]
}

// Skip passes over a field of any width and reports whether it was all there.
func (c *Cursor) Skip(name string, width int64, rule string) bool {
	if !c.OK() {
		return false
	}
	if c.Annotating() {
		c.flush()
		c.field, c.pending = Field{Name: name, Row: c.Row, Rule: rule}, true
	}
	c.field.Bit, c.field.Width = c.bit, width
	if left := c.Left(); width > left {
		c.field.Width, c.field.Value = left, "cut short"
		c.Fail(codecerr.Truncated(c.cutRule, c.bit, "%s needs %d bits and %d are left", name, width, left))
		return false
	}
	c.bit += width
	return true
}

// Means sets the text that explains the newest field's value.
func (c *Cursor) Means(format string, args ...any) {
	if c.OK() && c.options.OnField != nil {
		c.field.Value = fmt.Sprintf(format, args...)
	}
}

// Refine gives the newest field a more specific rule.
func (c *Cursor) Refine(rule string) {
	if c.OK() {
		c.Also(c.field.Rule)
		c.field.Rule = rule
	}
}

// Choice names the canonical rule behind the newest field's value.
func (c *Cursor) Choice(rule string) {
	if c.OK() {
		c.field.Choice = rule
	}
}

// Derived notes that the newest field only follows from others.
func (c *Cursor) Derived(how Derivation) {
	if c.OK() {
		c.field.Derived = how
	}
}

// Also notes that the newest field exercises a further rule.
func (c *Cursor) Also(rule string) {
	if !c.OK() {
		return
	}
	c.exercise(rule)
	if c.options.OnField != nil && !slices.Contains(c.field.Also, rule) {
		c.field.Also = append(c.field.Also, rule)
	}
}

// AlsoIf is [Cursor.Also] under a condition.
func (c *Cursor) AlsoIf(exercised bool, rule string) {
	if exercised {
		c.Also(rule)
	}
}

// RefineIf is [Cursor.Refine] under a condition.
func (c *Cursor) RefineIf(exercised bool, rule string) {
	if exercised {
		c.Refine(rule)
	}
}

// Lenient notes that, by rule, a decoder may accept or reject the stream.
func (c *Cursor) Lenient(rule string) {
	if c.OK() && c.reading.Lenient == "" {
		c.reading.Lenient = rule
		c.exercise(rule)
	}
}

// Invalid ends the reading: the newest field breaks rule.
func (c *Cursor) Invalid(rule, format string, args ...any) {
	c.Fail(codecerr.Corrupt(rule, c.field.Bit, format, args...))
}

// Fail ends the reading with err, unless it has ended already.
func (c *Cursor) Fail(err *codecerr.Error) {
	if c.OK() {
		c.reading.Err = err
		c.exercise(err.Rule)
	}
}

// KeepsValues reports whether rows that are emitted now become part of the reading.
func (c *Cursor) KeepsValues() bool { return c.OK() && !c.options.NoValues }

// Emit adds one decoded row of 64-bit words.
func (c *Cursor) Emit(row ...uint64) {
	if c.KeepsValues() {
		for _, word := range row {
			c.reading.Values = binary.LittleEndian.AppendUint64(c.reading.Values, word)
		}
	}
}

// EmitBytes adds decoded rows that are in wire form already.
func (c *Cursor) EmitBytes(rows []byte) {
	if c.KeepsValues() {
		c.reading.Values = append(c.reading.Values, rows...)
	}
}

// Finish returns the reading.
func (c *Cursor) Finish() *Reading {
	c.flush()
	slices.Sort(c.reading.Rules)
	return &c.reading
}

func (c *Cursor) flush() {
	if !c.pending {
		return
	}
	c.pending = false
	c.exercise(c.field.Rule)
	c.exercise(c.field.Choice)
	if c.options.OnField != nil {
		c.options.OnField(c.field)
	}
}

func (c *Cursor) exercise(rule string) {
	if !c.options.NoRules && rule != "" && !slices.Contains(c.reading.Rules, rule) {
		c.reading.Rules = append(c.reading.Rules, rule)
	}
}
