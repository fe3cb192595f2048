// Package plaintkz follows spec/tkz.md field by field, as a second opinion on
// package tkz. The two share only the payload's model.
package plaintkz

import (
	"bytes"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/tkzmodel"
)

const (
	ourModel        = 129
	originalModel   = 1
	fileHeaderSize  = 64
	chunkHeaderSize = 88
	maxTicksPerByte = 3800

	// OpaqueReason says why a payload of model version 1 cannot be decoded.
	OpaqueReason = "model version 1 is the MQL5 original's, whose constants are in its code " +
		"and not in its format document; its payloads are not interchangeable with those of model version 129"
)

// header is a chunk's header.
type header struct {
	tkzmodel.Grid
	bit                   int64 // where it starts
	model                 int
	count, size           int64
	checksum              uint32
	last, least, greatest int64
}

type reader struct {
	*plain.Cursor
	limit  int64
	rows   int64
	chunks []header
}

// Read is the plain reader.
func Read(stream []byte, options plain.Options) *plain.Reading {
	r := reader{Cursor: plain.NewCursor(stream, "TKZ-CUT", options), limit: int64(options.MaxRows())}
	r.archive(r.payload)
	reading := r.Finish()
	if reading.Err == nil && slices.ContainsFunc(r.chunks, func(h header) bool { return h.model == originalModel }) {
		reading.Values, reading.Opaque = nil, OpaqueReason
	}
	return reading
}

// headers returns the chunk headers up to the first that is invalid or torn.
func headers(stream []byte) ([]header, *codecerr.Error) {
	r := reader{Cursor: plain.NewCursor(stream, "TKZ-CUT", plain.Options{})}
	r.archive(func(*header, []byte) {})
	return r.chunks, r.Finish().Err
}

func (h *header) payloadIn(stream []byte) []byte { return stream[h.bit/8+chunkHeaderSize:][:h.size] }

func (r *reader) archive(decode func(*header, []byte)) {
	r.fileHeader()
	if r.Left() == 0 {
		r.Also("TKZ-EMPTY-ARCHIVE")
	}
	for r.OK() && r.Left() > 0 {
		h := r.chunkHeader()
		r.Row = int(min(r.rows, math.MaxInt32))
		payload := r.Bytes("payload", h.size, "TKZ-CODER")
		if !r.OK() {
			return
		}
		r.chunks = append(r.chunks, h)
		decode(&h, payload)
		r.Row, r.rows = plain.NoRow, r.rows+h.count
	}
}

// number reads a little-endian field and shows it as signed if it has 8 bytes.
func (r *reader) number(name string, size int64, rule string) int64 {
	var value int64
	for i, b := range r.Bytes(name, size, rule) {
		value |= int64(b) << (8 * i)
	}
	r.Means("%d", value)
	return value
}

// within reads a field that must lie in a range.
func (r *reader) within(name string, size int64, rule string, low, high int64, rangeRule string) int64 {
	value := r.number(name, size, rule)
	switch {
	case low == high && value != low:
		r.Invalid(rangeRule, "%s is %d, not %d", name, value, low)
	case value < low || value > high:
		r.Invalid(rangeRule, "%s is %d, not %d to %d", name, value, low, high)
	}
	return value
}

func (r *reader) magic(want, rule, wrongRule string) {
	// If the magic is cut short, the bytes that are present must still match.
	size := min(r.Left()/8, 4)
	for i := range size {
		if r.PeekAt(8*i, 8) != uint64(want[i]) {
			got := string(r.Bytes("magic", size, rule))
			r.Means("%q", got)
			r.Invalid(wrongRule, "the magic is %q, not %q", got, want)
			return
		}
	}
	r.Bytes("magic", 4, rule)
	r.Means("%q", want)
}

func (r *reader) fileHeader() {
	const rule = "TKZ-FILE-HEADER"
	r.magic("TKZF", rule, "TKZ-FILE-MAGIC")
	r.within("file version", 2, rule, 1, 1, "TKZ-FILE-VERSION")
	r.within("header size", 2, rule, fileHeaderSize, fileHeaderSize, "TKZ-FILE-HEADER-SIZE")
	r.Means("%q", string(bytes.TrimRight(r.Bytes("symbol", 32, "TKZ-INFORMATIONAL"), "\x00")))
	r.Choice("TKZ-SYMBOL")
	r.Means("%d", int32(r.number("symbol digits", 4, "TKZ-INFORMATIONAL")))
	r.Choice("TKZ-SYMBOL")
	if len(bytes.Trim(r.Bytes("reserved", 20, rule), "\x00")) > 0 {
		r.Invalid("TKZ-FILE-RESERVED", "the file header's reserved bytes are not zero")
	}
	r.Means("0")
}

func (r *reader) chunkHeader() header {
	const rule, most = "TKZ-CHUNK-HEADER", tkzmodel.MaxUnits
	h := header{bit: r.Offset()}
	r.magic("TKZ1", rule, "TKZ-CHUNK-MAGIC")
	if len(r.chunks) > 0 {
		r.Also("TKZ-CHUNKS")
	}
	r.within("format version", 1, rule, 1, 1, "TKZ-CHUNK-VERSION")
	if h.model = int(r.number("model version", 1, rule)); h.model != ourModel && h.model != originalModel {
		r.Invalid("TKZ-MODEL-VERSION", "model version %d is unknown", h.model)
	}
	h.TableBits = int(r.within("table_bits", 1, "TKZ-TABLE", 16, 26, "TKZ-TABLE-BITS-RANGE"))
	r.Choice("TKZ-TABLE-BITS-CHOICE")
	h.Digits = int(r.within("digits", 1, "TKZ-PRICE", 0, 12, "TKZ-DIGITS-RANGE"))
	r.Choice("TKZ-DIGITS-CHOICE")
	h.Modulus = int(r.within("modulus", 1, rule, 1, 16, "TKZ-MODULUS-RANGE"))
	r.Choice("TKZ-MODULUS-CHOICE")
	h.Escapes = r.within("flags", 1, rule, 0, 1, "TKZ-FLAGS-UNKNOWN") == 1
	r.Choice("TKZ-FLAGS-CHOICE")
	r.within("reserved", 2, rule, 0, 0, "TKZ-CHUNK-RESERVED")
	if h.count = r.number("tick count", 4, "TKZ-COUNT"); h.count == 0 {
		r.Also("TKZ-EMPTY-CHUNK")
	}
	r.Choice("TKZ-CHUNK-CHOICE")
	h.size = r.number("payload size", 4, rule)
	if r.Derived(plain.Length); h.count > maxTicksPerByte*h.size {
		r.Invalid("TKZ-COUNT-BOUND", "%d ticks cannot fit a payload of %d bytes", h.count, h.size)
	}
	h.checksum = uint32(r.number("checksum", 4, "TKZ-CHECKSUM"))
	r.Derived(plain.Checksum)
	r.Means("%#08x", h.checksum)
	h.FirstTime = r.number("first time", 8, "TKZ-TIMES")
	h.last = r.number("last time", 8, "TKZ-TIMES")
	if h.TimeStep = uint64(r.number("time step", 8, rule)); h.TimeStep == 0 || h.TimeStep > 1<<63 {
		r.Invalid("TKZ-TIME-STEP-RANGE", "time step is %d, not 1 to 2^63", h.TimeStep)
	}
	r.Means("%d", h.TimeStep)
	r.Choice("TKZ-TIME-STEP-CHOICE")
	h.PriceStep = r.within("price step", 8, "TKZ-PRICE", 1, 2*most, "TKZ-PRICE-STEP-RANGE")
	r.Choice("TKZ-PRICE-STEP-CHOICE")
	for side, name := range []string{"bid base", "ask base"} {
		h.Bases[side] = r.within(name, 8, "TKZ-PRICE", -most, most, "TKZ-BASE-RANGE")
		r.Choice("TKZ-BASE-CHOICE")
	}
	h.least = r.within("least time", 8, "TKZ-TIMES", math.MinInt64, min(h.FirstTime, h.last), "TKZ-TIME-BOUNDS")
	h.greatest = r.within("greatest time", 8, "TKZ-TIMES", max(h.FirstTime, h.last), math.MaxInt64, "TKZ-TIME-BOUNDS")
	return h
}

func (r *reader) payload(h *header, payload []byte) {
	r.Means("%d ticks in %d bytes", h.count, h.size)
	if h.model == originalModel {
		return
	}
	if r.rows+h.count > r.limit {
		r.Fail(codecerr.Limit("TKZ-LIMIT", h.bit+8*12, "%d ticks are more than the limit of %d", r.rows+h.count, r.limit))
		return
	}
	r.Choice("TKZ-PAYLOAD-CHOICE")
	p := tkzmodel.Get()
	defer p.Release()
	var want header
	var ticks []tkzmodel.Tick
	fault := decode(p, h, payload, func(t tkzmodel.Tick) {
		if want.add(t); r.KeepsValues() {
			ticks = append(ticks, t)
		}
	})
	for _, rule := range p.Rules() {
		r.Also(rule)
	}
	if want.count > 0 {
		r.Also("TKZ-MODEL")
	}
	if fault != tkzmodel.NoFault {
		r.Invalid(fault.Rule(), "at tick %d of the chunk, %v", want.count, fault)
	} else if p.Unread() > 0 {
		r.Invalid("TKZ-PAYLOAD-EXTRA", "%d bytes of the payload are left over", p.Unread())
	} else if p.Unread() < 0 {
		r.Also("TKZ-PAYLOAD-ZEROS")
	}
	if want.checksum != h.checksum {
		r.Fail(codecerr.Corrupt("TKZ-CHECKSUM-MISMATCH", h.bit+8*20,
			"the ticks' checksum is %#08x, not %#08x", want.checksum, h.checksum))
	}
	if err := h.compareTimes(&want, "TKZ-TIME-BOUNDS"); err != nil {
		r.Fail(err)
	}
	for _, t := range ticks {
		r.Emit(uint64(t.Time), math.Float64bits(t.Bid), math.Float64bits(t.Ask))
	}
}

func decode(p *tkzmodel.Payload, h *header, payload []byte, take func(tkzmodel.Tick)) tkzmodel.Fault {
	p.StartDecoding(payload, h.Grid, int(h.count))
	p.Observe(nil)
	for range h.count {
		t, fault := p.Decode()
		if fault != tkzmodel.NoFault {
			return fault
		}
		take(t)
	}
	return tkzmodel.NoFault
}

func (h *header) compareTimes(want *header, rule string) *codecerr.Error {
	return h.firstWrong(
		expectation{24, "first time", rule, h.FirstTime, want.FirstTime},
		expectation{32, "last time", rule, h.last, want.last},
		expectation{72, "least time", rule, h.least, want.least},
		expectation{80, "greatest time", rule, h.greatest, want.greatest})
}

// expectation is a header field beside what the ticks say that it should be.
type expectation struct {
	at         int64
	name, rule string
	got, want  int64
}

func (h *header) firstWrong(fields ...expectation) *codecerr.Error {
	for _, f := range fields {
		if f.got != f.want {
			return codecerr.Corrupt(f.rule, h.bit+8*f.at, "%s is %d where the ticks give %d", f.name, f.got, f.want)
		}
	}
	return nil
}
