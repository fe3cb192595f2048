package tickcsv

import (
	"bytes"
	"hash/crc32"
	"io"
	"math"

	"github.com/tickproof/tickproof/codec/codecerr"
)

// input is a buffered view of a stream; if src is nil, the window is the whole stream.
// It keeps its first error, and reads after that give zero.
type input struct {
	src    io.Reader
	srcErr error
	window []byte
	at     int   // the next byte of the window
	passed int64 // bytes before the window
	summed int   // bytes of the window that crc covers
	crc    uint32
	mend   bool // overwrite checksums instead of comparing them, for Repair
	err    error
}

func (in *input) offset() int64 { return in.passed + int64(in.at) }

// peek returns the unread part of the window: at least n bytes, unless the
// stream ends first.
func (in *input) peek(n int) []byte {
	if len(in.window)-in.at < n && in.src != nil && in.srcErr == nil {
		in.refill(n)
	}
	return in.window[in.at:]
}

func (in *input) refill(n int) {
	in.sum()
	in.passed += int64(in.at)
	in.window = append(in.window[:0], in.window[in.at:]...)
	in.at, in.summed = 0, 0
	for len(in.window) < n && in.srcErr == nil {
		var got int
		got, in.srcErr = in.src.Read(in.window[len(in.window):cap(in.window)])
		in.window = in.window[:len(in.window)+got]
	}
}

func (in *input) sum() {
	in.crc = crc32.Update(in.crc, crc32.IEEETable, in.window[in.summed:in.at])
	in.summed = in.at
}

// corrupt rejects the field that starts at a byte offset.
func (in *input) corrupt(rule string, offset int64, format string, args ...any) {
	if in.err == nil {
		in.err = codecerr.Corrupt(rule, 8*offset, format, args...)
	}
}

// sourceFailed reports whether the bytes ran out for another reason than the
// end of the stream, and makes that the error.
func (in *input) sourceFailed() bool {
	if in.err == nil && in.srcErr != io.EOF {
		in.err = in.srcErr
	}
	return in.err != nil
}

func (in *input) cut(offset int64, what string) {
	if !in.sourceFailed() {
		in.err = codecerr.Truncated("CSV-CUT", 8*offset, "the stream ends before the end of %s", what)
	}
}

// literal reads fixed text.
func (in *input) literal(want, rule string) {
	if in.err != nil {
		return
	}
	got := in.peek(len(want))
	got = got[:min(len(got), len(want))]
	switch {
	case string(got) != want[:len(got)]:
		in.corrupt(rule, in.offset(), "found %+q instead of %q", got, want)
	case len(got) < len(want):
		in.cut(in.offset(), "a keyword")
	default:
		in.at += len(want)
	}
}

// number reads a decimal number and the separator after it.
func (in *input) number(what string, separator byte, signed bool) int64 {
	const mostDigits = 19
	if in.err != nil {
		return 0
	}
	text, start := in.peek(mostDigits+2), in.offset()
	first := 0
	if signed && len(text) > 0 && text[0] == '-' {
		first = 1
	}
	var value uint64
	end := first
	for ; end < len(text) && end-first <= mostDigits && text[end]-'0' <= 9; end++ {
		value = value*10 + uint64(text[end]-'0')
	}
	switch {
	case end > 1 && text[first] == '0':
		in.corrupt("CSV-NUMBER-FORM", start, "%s has a needless zero or sign", what)
	case end-first > mostDigits || value > math.MaxInt64:
		in.corrupt("CSV-NUMBER-RANGE", start, "%s is beyond 2^63 - 1", what)
	case end == len(text):
		in.cut(start, what)
	case end == first || text[end] != separator:
		in.corrupt("CSV-NUMBER-FORM", start, "%s is not a number followed by %q", what, separator)
	default:
		in.at += end + 1
		if first == 1 {
			return -int64(value)
		}
		return int64(value)
	}
	return 0
}

// bounded reads a number that breaks rule unless it lies from least to most.
func (in *input) bounded(what string, separator byte, least, most int, rule string) int {
	start := in.offset()
	value := in.number(what, separator, false)
	if value < int64(least) || value > int64(most) {
		in.corrupt(rule, start, "%s is %d, outside %d to %d", what, value, least, most)
		return 0
	}
	return int(value)
}

// appendEntry appends a text entry to pool, with a comma in place of its LF.
// The pool may grow to most bytes.
func (in *input) appendEntry(pool []byte, most int) []byte {
	for start := in.offset(); in.err == nil; {
		part := in.peek(1)
		n := bytes.IndexByte(part, '\n')
		if n >= 0 {
			part = part[:n]
		}
		switch {
		case len(pool)+len(part) >= most:
			in.corrupt("CSV-ENTRIES-SIZE", start, "the text entries take more than the block's %d bytes", most)
		case n >= 0:
			in.at += n + 1
			return append(append(pool, part...), ',')
		case len(part) == 0:
			in.cut(start, "an entry")
		default:
			in.at += len(part)
			pool = append(pool, part...)
		}
	}
	return pool
}

// read fills dst with kept bytes.
func (in *input) read(dst []byte) {
	for start := in.offset(); len(dst) > 0 && in.err == nil; {
		n := copy(dst, in.peek(1))
		if n == 0 {
			in.cut(start, "the kept bytes")
		}
		in.at += n
		dst = dst[n:]
	}
}

// checksum reads the digits that follow an equals sign.
func (in *input) checksum() {
	if in.err != nil {
		return
	}
	in.sum()
	var buffer [checksumLine]byte
	want, got := appendChecksum(buffer[:0], in.crc), in.peek(checksumLine)
	if in.mend {
		copy(got, want)
	}
	switch {
	case len(got) < checksumLine:
		in.cut(in.offset(), "a checksum")
	case !bytes.Equal(got[:checksumLine], want):
		in.corrupt("CSV-CHECKSUM-MISMATCH", in.offset(),
			"the checksum is %+q, and the bytes before it give %08x", got[:checksumLine], in.crc)
	default:
		in.at += checksumLine
	}
}
