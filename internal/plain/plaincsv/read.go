// Package plaincsv is the plain reader and the plain writer of tickpack-csv.
// They follow spec/tickpack-csv.md step by step and share no code with package
// tickcsv. A row is one byte of text.
package plaincsv

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
)

const (
	magic         = "tickpack-csv "
	maxBlockSize  = 1 << 25
	maxWidth      = 32
	maxRecordBits = 128
)

var dictionaryNames = [6]string{"symbol", "esc", "send", "recv", "price", "size"}

func holdsDeltas(name string) bool { return name == "send" || name == "recv" }

var lineEnds = map[byte]string{'C': "\r\n", 'L': "\n", 'N': ""}

type reader struct {
	*plain.Cursor
	stream    []byte
	limit     int64
	blockSize int64
	blocks    int
	given     int64 // bytes of text so far
	crc       uint32
	summed    int64 // bytes of the stream that crc covers
}

// Read is the plain reader.
func Read(stream []byte, options plain.Options) *plain.Reading {
	r := &reader{Cursor: plain.NewCursor(stream, "CSV-CUT", options), stream: stream, limit: int64(options.MaxRows())}
	r.keyword("magic", magic, "CSV-MAGIC")
	if version := r.number("version", ' ', "CSV-FIRST-LINE"); version != 1 {
		r.Invalid("CSV-VERSION", "version %d is unknown", version)
	}
	r.blockSize = r.number("block size", '\n', "CSV-FIRST-LINE")
	r.Choice("CSV-BLOCK-SIZE")
	if r.blockSize < 1 || r.blockSize > maxBlockSize {
		r.Invalid("CSV-BLOCK-SIZE-RANGE", "the block size is %d", r.blockSize)
	}
	for r.OK() && !bytes.HasPrefix(r.rest(), []byte("e")) {
		r.block()
	}
	r.keyword("end", "end\n=", "CSV-KEYWORD")
	r.Refine("CSV-END-MARK")
	if r.blocks == 0 {
		r.Refine("CSV-EMPTY-TEXT")
	}
	r.checksum()
	if left := r.Left(); left > 0 && r.Skip("trailing bytes", left, "CSV-TRAILING") {
		r.Invalid("CSV-TRAILING", "%d bytes follow the end", left/8)
	}
	return r.Finish()
}

func (r *reader) rest() []byte { return r.stream[r.Offset()/8:] }

// keyword reads fixed text; other text breaks rule.
func (r *reader) keyword(name, want, rule string) {
	got := string(r.rest()[:min(len(want), len(r.rest()))])
	if strings.HasPrefix(want, got) {
		r.Bytes(name, int64(len(want)), rule)
		r.Means("%q", want)
		return
	}
	r.Bytes(name, int64(len(got)), rule)
	r.Means("%+q", got)
	r.Invalid(rule, "%+q is not %q", got, want)
}

func (r *reader) number(name string, separator byte, rule string) int64 {
	return r.decimal(name, "", separator, rule)
}

func (r *reader) delta(name string) int64 {
	if bytes.HasPrefix(r.rest(), []byte("-")) {
		return r.decimal(name, "-", '\n', "CSV-DELTA-ENTRY")
	}
	return r.decimal(name, "", '\n', "CSV-DELTA-ENTRY")
}

// decimal reads sign, digits and separator as one field.
func (r *reader) decimal(name, sign string, separator byte, rule string) int64 {
	after := r.rest()[len(sign):]
	after = after[:min(len(after), 20)] // twenty digits are too many, whatever follows
	digits := string(after[:len(after)-len(bytes.TrimLeft(after, "0123456789"))])
	spelled := sign + digits
	size, err := strconv.ParseUint(digits, 10, 63)

	broken := ""
	switch {
	case strings.HasPrefix(digits, "0") && spelled != "0":
		broken = "CSV-NUMBER-FORM"
	case digits != "" && err != nil:
		broken = "CSV-NUMBER-RANGE"
	}
	if broken != "" {
		r.Bytes(name, int64(len(spelled)), rule)
		r.Means("%s", spelled)
		r.Invalid(broken, "%s is spelled %s", name, spelled)
		return 0
	}
	field := r.Bytes(name, int64(len(spelled)+1), rule)
	if !r.OK() {
		return 0
	}
	if digits == "" || field[len(spelled)] != separator {
		r.Means("%+q", field)
		r.Invalid("CSV-NUMBER-FORM", "%s is %+q, not digits and %q", name, field, separator)
		return 0
	}
	r.Means("%s", spelled)
	if sign == "-" {
		return -int64(size)
	}
	return int64(size)
}

// checksum reads the digits after an equals sign.
func (r *reader) checksum() {
	if !r.OK() {
		return
	}
	here := r.Offset() / 8
	r.crc, r.summed = crc32.Update(r.crc, crc32.IEEETable, r.stream[r.summed:here]), here
	got := string(r.Bytes("checksum", 9, "CSV-CHECKSUM"))
	r.Means("%+q", got)
	if want := fmt.Sprintf("%08x\n", r.crc); got != want {
		r.Invalid("CSV-CHECKSUM-MISMATCH", "the checksum is %+q, not %q", got, want)
	}
}

func (r *reader) block() {
	r.blocks++
	b := &block{reader: r}
	r.keyword("block", "block ", "CSV-KEYWORD")
	r.Choice("CSV-BLOCK-CUT")

	lengthAt := r.Offset()
	b.length = r.number("text length", ' ', "CSV-BLOCK-LINE")
	r.Choice("CSV-BLOCK-CUT")
	if b.length < 1 || b.length > r.blockSize {
		r.Invalid("CSV-LENGTH-RANGE", "a text length of %d with a block size of %d", b.length, r.blockSize)
	}
	if b.length > r.limit-r.given {
		r.Fail(codecerr.Limit("CSV-LIMIT", lengthAt, "more than %d bytes of text", r.limit))
	}
	b.end = r.given + b.length

	b.records = r.number("record count", ' ', "CSV-BLOCK-LINE")
	r.Choice("CSV-LINE-RECORD")
	if b.records > b.length/8 {
		r.Invalid("CSV-RECORDS-RANGE", "%d records in %d bytes of text", b.records, b.length)
	}
	b.send = r.number("base time", '\n', "CSV-BLOCK-LINE")
	r.Choice("CSV-BASE-FIRST")

	for i, name := range dictionaryNames {
		b.dictionaries[i] = b.dictionary(name)
	}
	for r.OK() && !bytes.HasPrefix(r.rest(), []byte("=")) {
		b.run()
	}
	r.keyword("end of runs", "=", "CSV-RUNS")
	if b.read != b.records {
		r.Invalid("CSV-RECORDS-MISMATCH", "the runs hold %d records, not %d", b.read, b.records)
	}
	if r.given != b.end {
		r.Invalid("CSV-LENGTH-MISMATCH", "the runs give %d bytes too few", b.end-r.given)
	}
	r.checksum()
}

// addTime returns time + delta, and whether the sum is within 0 to 2^63 - 1.
func addTime(time, delta int64) (int64, bool) {
	if delta > math.MaxInt64-time || delta < -time {
		return 0, false
	}
	return time + delta, true
}
