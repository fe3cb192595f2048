package plaintable

import (
	"hash/crc32"
	"strings"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
)

// streamReader reads the container.
type streamReader struct {
	reader
	stream       []byte
	columns      []Column
	fileChecksum uint32
}

// Read is the plain reader.
func Read(stream []byte, options plain.Options) *plain.Reading {
	r := streamReader{reader: reader{Cursor: plain.NewCursor(stream, "STREAM-CUT", options)}, stream: stream}
	r.fileHeader()
	for r.OK() && r.mark() == blockMark {
		r.blockWithHeader()
	}
	r.AlsoIf(r.firstRow == 0, "SERIES-EMPTY")
	r.AlsoIf(r.firstRow == 1, "SERIES-SINGLE")
	r.AlsoIf(r.firstRow >= 256, "SERIES-LONG")
	r.nothingLeft("TABLE-TRAILING")
	return r.Finish()
}

// number reads a little-endian field, and shows it as signed if it has 8 bytes.
func (r *streamReader) number(name string, size int64, rule string) (value int64) {
	for i, b := range r.Bytes(name, size, rule) {
		value |= int64(b) << (8 * i)
	}
	r.Means("%d", value)
	return value
}

// checksum reads a checksum, which must be that one.
func (r *streamReader) checksum(name, rule string, want uint32) {
	got := uint32(r.number(name, 4, rule))
	r.Derived(plain.Checksum)
	if r.Means("0x%08x", got); got != want {
		r.Invalid("TABLE-CHECKSUM-MISMATCH", "the %s is 0x%08x, not 0x%08x", name, got, want)
	}
}

func (r *streamReader) fileHeader() {
	const rule = "TABLE-FILE-HEADER"
	got := string(r.Bytes("magic", 4, rule))
	if r.Means("%q", got); got != magic {
		r.Invalid("TABLE-MAGIC", "the magic is %q, not %q", got, magic)
	}
	if version := r.number("version", 1, rule); version != 1 {
		r.Invalid("TABLE-MAGIC", "the version is %d", version)
	}
	if unit := r.number("time unit", 1, rule); unit >= int64(len(unitNames)) {
		r.Invalid("TABLE-UNIT-RANGE", "the time unit is %d", unit)
	} else if unit > 0 {
		r.Means("%s", unitNames[unit])
	}
	count := r.number("columns", 1, rule)
	if count < 1 || count > maxColumns {
		r.Invalid("TABLE-COLUMNS-RANGE", "the table has %d columns", count)
	}
	for ; count > 0 && r.OK(); count-- {
		r.columns = append(r.columns, r.columnHeader())
	}
	r.fileChecksum = crc32.ChecksumIEEE(r.stream[:r.Offset()/8])
	r.checksum("file checksum", "TABLE-FILE-CHECKSUM", r.fileChecksum)
}

func (r *streamReader) columnHeader() (column Column) {
	code := r.number("type", 1, "TABLE-TYPE")
	if code%128 >= int64(len(typeNames)) {
		r.Invalid("TABLE-TYPE-RANGE", "the type is %d", code)
		return column
	}
	column.Type, column.Nullable = typeNames[code%128], code >= 128
	r.Means("%s%s", column.Type, strings.Repeat("?", int(code/128)))
	column.Name = string(r.Bytes("name", r.number("name length", 1, "TABLE-NAME"), "TABLE-NAME"))
	if r.Means("%q", column.Name); !validName(column.Name, r.columns) {
		r.Invalid("TABLE-NAME-INVALID", "the name %q is not allowed, or is taken", column.Name)
	}
	return column
}

// mark reads the block mark or the end mark. Fewer than four bytes are a cut only if they begin one.
func (r *streamReader) mark() string {
	r.Row = plain.NoRow
	rest := r.stream[r.Offset()/8:]
	mark := string(rest[:min(len(rest), 4)])
	switch {
	case strings.HasPrefix(endMark, mark):
		r.Bytes("end mark", 4, "TABLE-END-MARK")
	case strings.HasPrefix(blockMark, mark):
		r.Bytes("block mark", 4, "TABLE-BLOCKS")
		r.Choice("TABLE-BLOCK-FULL")
	default:
		r.Bytes("block mark", int64(len(mark)), "TABLE-BLOCKS")
		r.Means("%q", mark)
		r.Invalid("TABLE-BLOCK-MARK", "%q is neither the block mark nor the end mark", mark)
	}
	r.Means("%q", mark)
	return mark
}

func (r *streamReader) blockWithHeader() {
	start := r.Offset() - 32
	rows := r.number("rows", 4, "TABLE-BLOCKS")
	r.Choice("TABLE-BLOCK-FULL")
	length := r.number("block length", 4, "TABLE-BLOCKS")
	r.Derived(plain.Length)
	least, greatest := r.number("least time", 8, "TABLE-TIME-RANGE"), r.number("greatest time", 8, "TABLE-TIME-RANGE")
	checksum := uint32(r.number("block checksum", 4, "TABLE-BLOCK-CHECKSUM"))
	r.Derived(plain.Checksum)
	r.Means("0x%08x", checksum)
	header := r.stream[start/8 : r.Offset()/8]
	r.checksum("header checksum", "TABLE-HEADER-CHECKSUM", crc32.Update(r.fileChecksum, crc32.IEEETable, header))

	// The header's numbers are judged only now that its checksum vouches for them.
	invalid := func(atByte int64, rule, format string, args ...any) {
		r.Fail(codecerr.Corrupt(rule, start+8*atByte, format, args...))
	}
	switch limit := r.Options().MaxRows(); {
	case rows < 1 || rows > MaxRows:
		invalid(4, "TABLE-ROWS-RANGE", "a block has %d rows", rows)
	case rows*int64(len(r.columns)) > maxCells:
		invalid(4, "TABLE-CELLS-RANGE", "a block has %d rows of %d columns", rows, len(r.columns))
	case length > maxLength:
		invalid(8, "TABLE-LENGTH-RANGE", "a block has %d bytes", length)
	case !r.have("the block", 8*uint64(length)):
	case int(rows) > limit-r.firstRow:
		r.Fail(codecerr.Limit("STREAM-LIMIT", start+32, "the stream has more than the limit of %d rows", limit))
	case crc32.ChecksumIEEE(r.stream[r.Offset()/8:][:length]) != checksum:
		invalid(28, "TABLE-CHECKSUM-MISMATCH", "the block checksum, 0x%08x, is not that of the block", checksum)
	}
	if !r.OK() {
		return
	}
	b := r.block(r.columns, int(rows), length)
	if !r.OK() {
		return
	}
	trueLeast, trueGreatest := timeRange(r.columns,
		func(column int) []uint64 { return b.cells[column] },
		func(column, row int) bool { return b.nulls[row]>>column&1 == 1 })
	if least != trueLeast || greatest != trueGreatest {
		invalid(12, "TABLE-TIME-MISMATCH", "the times are %d to %d, not %d to %d", trueLeast, trueGreatest, least, greatest)
	}
	r.emit(r.columns, b)
	r.firstRow += int(rows)
}
