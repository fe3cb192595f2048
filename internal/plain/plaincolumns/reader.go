package plaincolumns

import (
	"math"
	"strconv"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
)

// longSeries is the first count that a byte cannot hold.
const longSeries = 256

// reader adds the fields that several formats share to a cursor.
type reader struct {
	*plain.Cursor
	stream  []byte
	options plain.Options
	count   int // rows in the stream, where that is known
}

func newReader(stream []byte, options plain.Options) *reader {
	return &reader{Cursor: plain.NewCursor(stream, "STREAM-CUT", options), stream: stream, options: options}
}

// scout returns a reader at the same place that reports nothing, to see what
// lies ahead.
func (r *reader) scout() *reader {
	scout := newReader(r.stream, plain.Options{})
	scout.Skip("", r.Offset(), "")
	return scout
}

// describing reports whether the caller wants each field explained.
func (r *reader) describing() bool { return r.options.OnField != nil }

func (r *reader) alsoIf(exercised bool, rule string) {
	if exercised {
		r.Also(rule)
	}
}

func (r *reader) refineIf(exercised bool, rule string) {
	if exercised {
		r.Refine(rule)
	}
}

// floating reads a field that can start at any bit.
func (r *reader) floating(name string, width int, rule string) uint64 {
	value := r.Bits(name, width, rule)
	r.alsoIf(width > 56, "BITS-ALIGNMENT")
	return value
}

// varint reads a varint. Its choice is that of the shortest spelling unless the
// value itself is the encoder's choice, which the caller then names.
func (r *reader) varint(name, rule, choice string) uint64 {
	var value, last uint64
	length := 0
	for more := true; more && length < 10; length++ {
		last = r.PeekAt(int64(8*length), 8)
		value |= last & 0x7f << (7 * length)
		more = last >= 0x80
	}
	if !r.Skip(name, int64(8*length), rule) {
		return 0
	}
	if length == 10 && last > 1 {
		r.Means("more than 64 bits")
		r.Invalid("VARINT-OVERFLOW", "the tenth byte of the %s is 0x%02x", name, last)
		return 0
	}
	if r.describing() {
		r.Means("%d", value)
	}
	r.alsoIf(length > 1, "VARINT-GROUPS")
	r.alsoIf(length == 10, "VARINT-TEN-BYTES")
	needless := length > 1 && last == 0
	r.refineIf(needless, "VARINT-LONG-SPELLING")
	if needless || choice == "" {
		choice = "VARINT-SHORTEST"
	}
	r.Choice(choice)
	return value
}

// signed undoes the zigzag of the newest field.
func (r *reader) signed(zigzagged uint64) int64 {
	value := unzigzag(zigzagged)
	r.alsoIf(value < 0, "ZIGZAG-NEGATIVE")
	r.alsoIf(zigzagged >= 1<<63, "ZIGZAG-WIDE")
	return value
}

// claim checks the stream's count of rows against the limit, and notes the rules that the count exercises.
func (r *reader) claim(count uint64, bit int64) {
	if limit := r.options.MaxRows(); count > uint64(limit) {
		r.Fail(codecerr.Limit("STREAM-LIMIT", bit, "the count is %d and the limit is %d", count, limit))
		return
	}
	r.count = int(count)
	r.alsoIf(count == 0, "SERIES-EMPTY")
	r.alsoIf(count == 1, "SERIES-SINGLE")
	r.alsoIf(count >= longSeries, "SERIES-LONG")
}

func (r *reader) readCount() {
	r.claim(r.varint("count", "COUNT-VARINT", ""), 0)
}

// readBlockSize returns the rows to a block, or to the stream if those are fewer.
func (r *reader) readBlockSize() int {
	choice := "BLOCK-SIZE-GIVEN"
	if r.scout().varint("", "", "") == DefaultBlock {
		choice = "BLOCK-SIZE-DEFAULT"
	}
	size := r.varint("block size", "BLOCK-SPLIT", choice)
	if size == 0 && r.count > 0 {
		r.Invalid("BLOCK-SIZE-ZERO", "the block size is 0 and the count is %d", r.count)
	}
	r.refineIf(size == 0, "BLOCK-SIZE-UNUSED")
	r.refineIf(size > math.MaxInt32, "BLOCK-SIZE-HUGE")
	return int(min(size, uint64(r.count)))
}

// emit adds the row that the newest field completes.
func (r *reader) emit(row ...uint64) {
	r.Emit(row...)
	r.endRow()
}

func (r *reader) endRow() {
	r.alsoIf(r.count == 1, "SERIES-SINGLE")
	r.alsoIf(r.Row >= longSeries, "SERIES-LONG")
	r.Row++
}

// floatRules gives the newest field the rules of a value that ports tend to lose.
func (r *reader) floatRules(value, previous uint64) {
	const sign = 1 << 63
	switch size := math.Abs(math.Float64frombits(value)); {
	case math.IsNaN(size):
		r.Also("FLOAT-NAN")
	case value == sign, value == 0 && previous == sign:
		r.Also("FLOAT-NEGATIVE-ZERO")
	case value == 0:
		r.Also("FLOAT-ZERO")
	case size >= math.MaxFloat64, size < 0x1p-1022:
		r.Also("FLOAT-EXTREME")
	}
}

// finish reads the padding and whatever follows it.
func (r *reader) finish() *plain.Reading {
	r.readPadding()
	r.readTrailing()
	return r.Finish()
}

func (r *reader) readPadding() {
	r.Row = plain.NoRow
	if width := int(r.Left() % 8); width > 0 {
		padding := r.Bits("padding", width, "PADDING-TO-BYTE")
		r.Means("ignored")
		r.refineIf(padding != 0, "PADDING-IGNORED")
		r.Choice("PADDING-ZERO")
	}
}

func (r *reader) readTrailing() {
	if left := r.Left(); left > 0 {
		r.Skip("trailing bytes", left, "STREAM-TRAILING")
		r.Means("%d after the end", left/8)
		r.Choice("STREAM-END")
		r.Lenient("STREAM-TRAILING")
	}
}

// floatText shows a value as a number, or as bits where a number would hide them.
func floatText(value uint64) string {
	v := math.Float64frombits(value)
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return "NaN 0x" + strconv.FormatUint(value, 16)
	case size >= 1e-9 && size < 1e18:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}
