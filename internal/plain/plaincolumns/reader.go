package plaincolumns

import (
	"math"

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

// floating reads a field that can start at any bit.
func (r *reader) floating(name string, width int, rule string) uint64 {
	value := r.Bits(name, width, rule)
	r.AlsoIf(width > 56, "BITS-ALIGNMENT")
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
	if r.Describing() {
		r.Means("%d", value)
	}
	r.AlsoIf(length > 1, "VARINT-GROUPS")
	r.AlsoIf(length == 10, "VARINT-TEN-BYTES")
	needless := length > 1 && last == 0
	r.RefineIf(needless, "VARINT-LONG-SPELLING")
	if needless || choice == "" {
		choice = "VARINT-SHORTEST"
	}
	r.Choice(choice)
	return value
}

// signed undoes the zigzag of the newest field.
func (r *reader) signed(zigzagged uint64) int64 {
	value := plain.Unzigzag(zigzagged)
	r.AlsoIf(value < 0, "ZIGZAG-NEGATIVE")
	r.AlsoIf(zigzagged >= 1<<63, "ZIGZAG-WIDE")
	return value
}

// claim checks the stream's count of rows against the limit, and notes the rules that the count exercises.
func (r *reader) claim(count uint64, bit int64) {
	if limit := r.options.MaxRows(); count > uint64(limit) {
		r.Fail(codecerr.Limit("STREAM-LIMIT", bit, "the count is %d and the limit is %d", count, limit))
		return
	}
	r.count = int(count)
	r.AlsoIf(count == 0, "SERIES-EMPTY")
	r.AlsoIf(count == 1, "SERIES-SINGLE")
	r.AlsoIf(count >= longSeries, "SERIES-LONG")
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
	r.RefineIf(size == 0, "BLOCK-SIZE-UNUSED")
	r.RefineIf(size > math.MaxInt32, "BLOCK-SIZE-HUGE")
	return int(min(size, uint64(r.count)))
}

// emit adds the row that the newest field completes.
func (r *reader) emit(row ...uint64) {
	r.Emit(row...)
	r.endRow()
}

func (r *reader) endRow() {
	r.AlsoIf(r.count == 1, "SERIES-SINGLE")
	r.AlsoIf(r.Row >= longSeries, "SERIES-LONG")
	r.Row++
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
		r.RefineIf(padding != 0, "PADDING-IGNORED")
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
