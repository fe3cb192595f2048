package tkz

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/appending"
	"github.com/tickproof/tickproof/internal/tkzmodel"
)

// Magic begins every archive.
const Magic = "TKZF"

// The model versions.
const (
	ModelVersion         = 129
	OriginalModelVersion = 1
)

// ErrOriginalModel matches, with [errors.Is], the error for a chunk in the MQL5
// original's model, whose constants are not published with its format.
var ErrOriginalModel = fmt.Errorf("%w", errors.ErrUnsupported)

const (
	chunkMagic      = "TKZ1"
	fileHeaderSize  = 64
	chunkHeaderSize = 88
	symbolSize      = 32
	maxModulus      = 16
	// maxTicksPerByte follows from probabilities stopping at 4095/4096.
	maxTicksPerByte = 3800
	// maxEmptyPayload is what the coder reads before its first decision.
	maxEmptyPayload = 4
	// payloadBytesPerTick turns a limit on ticks into one on a payload. Random ticks take under half of it.
	payloadBytesPerTick = 64
)

var le = binary.LittleEndian

// Header is an archive's file header. Both fields are informational.
type Header struct {
	Symbol string
	Digits int32 // -1 if unknown
}

// Chunk is a chunk's header, and where it is.
type Chunk struct {
	Offset      int64 // of the header, in the archive
	Model       int   // the model version
	TableBits   int   // log2 of the counter table's size
	Digits      int   // prices are counted in units of 10^-Digits
	Modulus     int   // a price in steps is coded as its quotient and remainder by this
	Escapes     bool  // some prices are stored as raw bits
	Ticks       int64
	PayloadSize int64
	Checksum    uint32 // of the ticks; it does not cover the header

	FirstTime, LastTime int64
	MinTime, MaxTime    int64
	TimeStep            uint64 // divides every difference between times
	PriceStep           int64  // in units; divides every move of a price
	BidBase, AskBase    int64  // in units; where each side starts
}

// End returns the offset just past the chunk's payload.
func (c *Chunk) End() int64 { return c.Offset + chunkHeaderSize + c.PayloadSize }

func appendFileHeader(dst []byte, o Options) []byte {
	var header [fileHeaderSize]byte
	copy(header[:], Magic)
	le.PutUint16(header[4:], 1)
	le.PutUint16(header[6:], fileHeaderSize)
	end := min(len(o.Symbol), symbolSize)
	for end > 0 && end < len(o.Symbol) && !utf8.RuneStart(o.Symbol[end]) {
		end--
	}
	copy(header[8:], o.Symbol[:end])
	digits := int32(-1)
	if o.Digits != nil {
		digits = *o.Digits
	}
	le.PutUint32(header[40:], uint32(digits))
	return append(dst, header[:]...)
}

func (c *Chunk) put(header []byte) {
	flags := byte(0)
	if c.Escapes {
		flags = 1
	}
	header = append(header[:0], chunkMagic...)
	header = append(header, 1, byte(c.Model), byte(c.TableBits), byte(c.Digits), byte(c.Modulus), flags, 0, 0)
	for _, word := range [...]uint32{uint32(c.Ticks), uint32(c.PayloadSize), c.Checksum} {
		header = le.AppendUint32(header, word)
	}
	for _, word := range [...]int64{
		c.FirstTime, c.LastTime, int64(c.TimeStep), c.PriceStep, c.BidBase, c.AskBase, c.MinTime, c.MaxTime,
	} {
		header = le.AppendUint64(header, uint64(word))
	}
}

// fieldChecks finds the first invalid field of a header that may be incomplete. It checks
// every field that is present, so that garbage is never taken for a header that was cut short.
type fieldChecks struct {
	offset int64
	have   int
	err    error
}

func (f *fieldChecks) check(at, size int, ok bool, rule, format string, args ...any) {
	if f.err == nil && !ok && at+size <= f.have {
		f.err = codecerr.Corrupt(rule, 8*(f.offset+int64(at)), format, args...)
	}
}

func (f *fieldChecks) magic(data []byte, magic, rule, what string) {
	have := min(len(data), len(magic))
	f.check(0, have, string(data[:have]) == magic[:have], rule,
		"%s begins with %q, not %q", what, string(data[:have]), magic)
}

// parseFileHeader takes as much of the header as the archive holds.
func parseFileHeader(data []byte) (Header, error) {
	var h [fileHeaderSize]byte
	f := fieldChecks{have: copy(h[:], data)}
	f.magic(data, Magic, "TKZ-FILE-MAGIC", "the file")
	f.check(4, 2, le.Uint16(h[4:]) == 1, "TKZ-FILE-VERSION", "file format version %d is unknown", le.Uint16(h[4:]))
	f.check(6, 2, le.Uint16(h[6:]) == fileHeaderSize, "TKZ-FILE-HEADER-SIZE",
		"the header size is %d, not 64", le.Uint16(h[6:]))
	f.check(44, 20, [20]byte(h[44:]) == [20]byte{}, "TKZ-FILE-RESERVED", "the file header's reserved bytes are not zero")
	if f.err == nil && f.have < fileHeaderSize {
		f.err = codecerr.Truncated("TKZ-CUT", 0, "the file ends after %d of its header's 64 bytes", f.have)
	}
	symbol, _, _ := bytes.Cut(h[8:40], []byte{0})
	return Header{string(symbol), int32(le.Uint32(h[40:]))}, f.err
}

// parseChunkHeader takes as much of the header as the archive holds.
func parseChunkHeader(data []byte, offset int64) (Chunk, error) {
	var h [chunkHeaderSize]byte
	f := fieldChecks{offset: offset, have: copy(h[:], data)}
	word := func(at int) int64 { return int64(le.Uint64(h[at:])) }
	c := Chunk{
		Offset: offset, Model: int(h[5]), TableBits: int(h[6]), Digits: int(h[7]), Modulus: int(h[8]), Escapes: h[9] == 1,
		Ticks: int64(le.Uint32(h[12:])), PayloadSize: int64(le.Uint32(h[16:])), Checksum: le.Uint32(h[20:]),
		FirstTime: word(24), LastTime: word(32), TimeStep: uint64(word(40)), PriceStep: word(48),
		BidBase: word(56), AskBase: word(64), MinTime: word(72), MaxTime: word(80),
	}
	within := func(v, low, high int64) bool { return low <= v && v <= high }
	const most = tkzmodel.MaxUnits

	f.check(0, 1, !appending.IsMark(data), "TKZ-CHUNK-MAGIC", "the append that began at byte %d has not finished", offset)
	f.magic(data, chunkMagic, "TKZ-CHUNK-MAGIC", "a chunk")
	f.check(4, 1, h[4] == 1, "TKZ-CHUNK-VERSION", "chunk format version %d is unknown", h[4])
	f.check(5, 1, c.Model == ModelVersion || c.Model == OriginalModelVersion, "TKZ-MODEL-VERSION",
		"model version %d is unknown", h[5])
	f.check(6, 1, within(int64(h[6]), MinTableBits, MaxTableBits), "TKZ-TABLE-BITS-RANGE",
		"table_bits is %d, not 16 to 26", h[6])
	f.check(7, 1, c.Digits <= tkzmodel.MaxDigits, "TKZ-DIGITS-RANGE", "digits is %d, above 12", h[7])
	f.check(8, 1, within(int64(h[8]), 1, maxModulus), "TKZ-MODULUS-RANGE", "the modulus is %d, not 1 to 16", h[8])
	f.check(9, 1, h[9] <= 1, "TKZ-FLAGS-UNKNOWN", "the flags %#02x have unknown bits", h[9])
	f.check(10, 2, h[10]|h[11] == 0, "TKZ-CHUNK-RESERVED", "the chunk header's reserved bytes are not zero")
	f.check(16, 4, c.Ticks <= maxTicksPerByte*c.PayloadSize, "TKZ-COUNT-BOUND",
		"%d ticks cannot fit a payload of %d bytes", c.Ticks, c.PayloadSize)
	f.check(40, 8, c.TimeStep-1 < 1<<63, "TKZ-TIME-STEP-RANGE", "the time step is %d, not 1 to 2^63", c.TimeStep)
	f.check(48, 8, within(c.PriceStep, 1, 2*most), "TKZ-PRICE-STEP-RANGE",
		"the price step is %d, not 1 to 8e15", c.PriceStep)
	f.check(56, 8, within(c.BidBase, -most, most), "TKZ-BASE-RANGE", "the bid base %d is beyond 4e15", c.BidBase)
	f.check(64, 8, within(c.AskBase, -most, most), "TKZ-BASE-RANGE", "the ask base %d is beyond 4e15", c.AskBase)
	// A time range skips chunks by these fields, so they are checked before decoding too.
	f.check(72, 8, c.MinTime <= min(c.FirstTime, c.LastTime), "TKZ-TIME-BOUNDS",
		"the least time is above the first or the last")
	f.check(80, 8, c.MaxTime >= max(c.FirstTime, c.LastTime), "TKZ-TIME-BOUNDS",
		"the greatest time is below the first or the last")
	if f.err == nil && f.have < chunkHeaderSize {
		f.err = torn(offset, int64(f.have))
	}
	return c, f.err
}

func torn(offset, have int64) error {
	return codecerr.Truncated("TKZ-CUT", 8*offset,
		"the chunk at byte %d is torn: the archive ends %d bytes into it", offset, have)
}

// checkDecodable returns an error for a chunk in the original's model, or of more than room ticks.
func (c *Chunk) checkDecodable(room int) error {
	if c.Model == OriginalModelVersion {
		return &codecerr.Error{Kind: ErrOriginalModel, Rule: "TKZ-MODEL-VERSION", Bit: 8 * (c.Offset + 5), Row: -1,
			Detail: "model version 1 is the MQL5 original's, whose constants its format document leaves out; " +
				"only 129 can be decoded here"}
	}
	if c.Ticks > int64(room) {
		return codecerr.Limit("TKZ-LIMIT", 8*(c.Offset+12),
			"the chunk at byte %d has %d ticks and the limit leaves room for %d", c.Offset, c.Ticks, room)
	}
	return nil
}

// checkPayloadSize refuses a payload too large to hold: above 1 GiB, unless the limit has been raised.
func (c *Chunk) checkPayloadSize(limit int) error {
	if most := maxPayload(limit); c.PayloadSize > most {
		return codecerr.Limit("TKZ-LIMIT", 8*(c.Offset+16),
			"the chunk at byte %d has a payload of %d bytes and the limit leaves room for %d", c.Offset, c.PayloadSize, most)
	}
	return nil
}

func maxPayload(limit int) int64 {
	return payloadBytesPerTick * min(max(int64(limit), codecerr.DefaultLimit), math.MaxUint32)
}

// inconsistent reports whether the header's fields disagree with each other. No checksum
// covers a header, so such a chunk is decoded before anything relies on it.
func (c *Chunk) inconsistent() bool {
	switch c.Ticks {
	case 0: // TKZ-EMPTY-CHUNK
		return c.PayloadSize > maxEmptyPayload || c.Checksum != 0 || c.MinTime != 0 || c.MaxTime != 0
	case 1:
		return c.MinTime != c.MaxTime
	}
	// Valid times are whole time steps apart, unless their differences wrap around.
	offStep := func(time int64) bool { return uint64(time-c.MinTime)%c.TimeStep != 0 }
	return offStep(c.FirstTime) || offStep(c.LastTime) || offStep(c.MaxTime)
}
