// Package tablefile is the container of ticktable, as "The container" in
// spec/ticktable.md describes it, for cells that are 64-bit words. Package ticktable
// gives the cells Go's types, and the table of formats uses them in wire form.
package tablefile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/tableblock"
)

var le = binary.LittleEndian

const (
	// Magic begins a file, and EndMark ends it.
	Magic   = "TKTB"
	EndMark = "TEND"
	// MaxColumns is the most columns in a table.
	MaxColumns = 64

	version       = 1
	maxBlockCells = 1 << 19
	nullableFlag  = 128
	// The file header is fixedBytes, then the columns, then the checksum.
	fixedBytes    = 7
	checksumBytes = 4
)

// units are the units of time, by their numbers in the header.
var units = []time.Duration{0, time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}

// Header is a file header. It never changes, and goroutines may share it.
type Header struct {
	Unit    time.Duration // 0 if it is not stated
	Names   []string
	Columns []tableblock.Column
	Bytes   []byte // as it is stored

	checksum           uint32
	encoders, decoders sync.Pool // they are large, and made for these columns
}

// NewHeader returns the header of a new file, or refuses it by TABLE-PARAMETER-RANGE.
func NewHeader(names []string, columns []tableblock.Column, unit time.Duration) (*Header, error) {
	if !slices.Contains(units, unit) {
		return nil, refuse("the unit of time is a second, millisecond, microsecond or nanosecond, not %v", unit)
	}
	if len(columns) < 1 || len(columns) > MaxColumns {
		return nil, refuse("a table has 1 to %d columns, not %d", MaxColumns, len(columns))
	}
	data := append([]byte(Magic), version, byte(slices.Index(units, unit)), byte(len(columns)))
	for i, name := range names {
		if fault := nameFault(name, names[:i]); fault != "" {
			return nil, refuse("the name of column %d, %.80q, %s", i, name, fault)
		}
		if columns[i].Type > tableblock.U64 {
			return nil, refuse("column %s has the unknown type %d", name, columns[i].Type)
		}
		code := byte(columns[i].Type)
		if columns[i].Nullable {
			code += nullableFlag
		}
		data = append(append(data, code, byte(len(name))), name...)
	}
	return ParseHeader(le.AppendUint32(data, crc32.ChecksumIEEE(data)))
}

// validName is narrow enough that a name needs no escaping in the protocol, in CSV or in a file's name.
var validName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}$`)

// nameFault says what is wrong with a name (TABLE-NAME-INVALID), or returns "".
func nameFault(name string, earlier []string) string {
	switch {
	case !validName.MatchString(name):
		return "is not 1 to 64 ASCII letters, digits and underscores, with . and - after the first"
	case FindName(earlier, name) >= 0:
		return "is that of an earlier column"
	}
	return ""
}

// FindName returns the place of a name in any letter case, or -1.
func FindName(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

func refuse(format string, args ...any) error {
	return codecerr.Refused("TABLE-PARAMETER-RANGE", -1, format, args...)
}

// recent holds the last few headers, so that one call after another on tables
// with the same columns parses nothing and finds its coders ready.
var recent struct {
	sync.Mutex
	headers [16]*Header
	next    int
}

// ParseHeader returns the header with which data begins.
func ParseHeader(data []byte) (*Header, error) {
	recent.Lock()
	defer recent.Unlock()
	for _, h := range recent.headers {
		if h != nil && bytes.HasPrefix(data, h.Bytes) {
			return h, nil
		}
	}
	h, err := ReadHeader(bytes.NewReader(data))
	if err == nil {
		recent.headers[recent.next], recent.next = h, (recent.next+1)%len(recent.headers)
	}
	return h, err
}

// ReadHeader reads a header, and not a byte more.
func ReadHeader(src io.Reader) (*Header, error) {
	r := headerReader{src: src}
	r.check(0, string(r.take(len(Magic))) == Magic, "TABLE-MAGIC", "the stream does not begin with %q", Magic)
	fixed := r.take(fixedBytes - len(Magic))
	fileVersion, unit, count := fixed[0], int(fixed[1]), int(fixed[2])
	r.check(4, fileVersion == version, "TABLE-MAGIC", "version %d is unknown", fileVersion)
	r.check(5, unit < len(units), "TABLE-UNIT-RANGE", "the time unit %d is unknown", unit)
	r.check(6, 1 <= count && count <= MaxColumns, "TABLE-COLUMNS-RANGE", "the table has %d columns", count)
	h := new(Header)
	for i := 0; i < count && r.err == nil; i++ {
		at, code := len(r.read), r.take(1)[0]
		column := tableblock.Column{Type: tableblock.Type(code % nullableFlag), Nullable: code >= nullableFlag}
		r.check(at, column.Type <= tableblock.U64, "TABLE-TYPE-RANGE", "column %d has the unknown type %d", i, code)
		name := string(r.take(int(r.take(1)[0])))
		fault := nameFault(name, h.Names)
		r.check(at+1, fault == "", "TABLE-NAME-INVALID", "the name of column %d, %.80q, %s", i, name, fault)
		h.Names, h.Columns = append(h.Names, name), append(h.Columns, column)
	}
	at := len(r.read)
	h.checksum = crc32.ChecksumIEEE(r.read)
	r.check(at, le.Uint32(r.take(checksumBytes)) == h.checksum, "TABLE-CHECKSUM-MISMATCH", "the file header is damaged")
	if r.err != nil {
		return nil, r.err
	}
	h.Unit, h.Bytes = units[unit], r.read
	h.encoders.New = func() any { return tableblock.NewEncoder(h.Columns) }
	h.decoders.New = func() any { return tableblock.NewDecoder(h.Columns) }
	return h, nil
}

// headerReader keeps what it has read and its first error, after which it gives zeros.
type headerReader struct {
	src  io.Reader
	read []byte
	err  error
}

func (r *headerReader) take(count int) []byte {
	at := len(r.read)
	r.read = append(r.read, make([]byte, count)...)
	if r.err == nil {
		if _, r.err = io.ReadFull(r.src, r.read[at:]); ended(r.err) {
			r.err = codecerr.Truncated("STREAM-CUT", 8*int64(at), "the stream ends inside its file header")
		}
	}
	return r.read[at:]
}

func (r *headerReader) check(at int, ok bool, rule, format string, args ...any) {
	if !ok && r.err == nil {
		r.err = codecerr.Corrupt(rule, 8*int64(at), format, args...)
	}
}

// ended reports whether [io.ReadFull] met the end of its reader.
func ended(err error) bool { return err == io.EOF || err == io.ErrUnexpectedEOF }

// Size returns the offset of the first block.
func (h *Header) Size() int64 { return int64(len(h.Bytes)) }

// RowBytes returns the size of a row in wire form.
func (h *Header) RowBytes() int { return tableblock.RowBytes(h.Columns) }

// Nullable reports whether any column allows nulls.
func (h *Header) Nullable() bool { return h.RowBytes() > 8*len(h.Columns) }

// MaxBlockRows returns the most rows in a block (TABLE-CELLS-RANGE), which is also the default.
func (h *Header) MaxBlockRows() int { return min(tableblock.MaxRows, maxBlockCells/len(h.Columns)) }

// Find returns the places of the named columns, or of all if none is named.
func (h *Header) Find(names []string) ([]int, error) {
	if len(names) == 0 {
		names = h.Names
	}
	places := make([]int, len(names))
	for i, name := range names {
		switch places[i] = FindName(h.Names, name); {
		case places[i] < 0:
			return nil, fmt.Errorf("the table has no column %q, only %s", name, strings.Join(h.Names, ", "))
		case slices.Contains(places[:i], places[i]):
			return nil, fmt.Errorf("the column %s is asked for twice", name)
		}
	}
	return places, nil
}

// CheckBlockRows refuses a number of rows that a block cannot have.
func (h *Header) CheckBlockRows(rows int64) error {
	if rows < 1 || rows > int64(h.MaxBlockRows()) {
		return refuse("a block of %d columns has 1 to %d rows, not %d", len(h.Columns), h.MaxBlockRows(), rows)
	}
	return nil
}
