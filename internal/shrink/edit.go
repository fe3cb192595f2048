package shrink

import (
	"slices"
	"strconv"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/randomcase"
)

// The fields, as the documents name them, that must change when rows go.
const (
	fieldCount   = "count"
	fieldBlock   = "block size"
	fieldPadding = "padding"
)

// Fields and bytes are tried one by one only in a stream of at most this length.
const readableBytes = 400

// edit changes the stream itself, and lets the plain reader say what it then is.
func (st *stream) edit() {
	for st.improved = true; st.improved; {
		st.improved = false
		st.cutTail()
		st.deleteRows()
		if len(st.best.Stream) <= readableBytes {
			st.deleteBytes()
			st.clearFields()
		}
	}
}

func (st *stream) tryBytes(stream []byte, p codec.Params) bool {
	if st.spent() {
		return false
	}
	st.charge(4 * (len(stream) + st.decoded))
	if st.format.Repair != nil {
		repaired := slices.Clone(stream)
		if st.format.Repair(repaired); st.try(randomcase.FromStream(st.format, repaired, p)) {
			return true
		}
	}
	return st.try(randomcase.FromStream(st.format, stream, p))
}

func (st *stream) fields() []plain.Field {
	reading, fields := st.format.Fields(st.best.Stream, st.best.Params, randomcase.MaxRows)
	st.decoded = len(reading.Values)
	return fields
}

func (st *stream) cutTail() {
	for lost := len(st.best.Stream) / 2; lost > 0; lost = min(lost, len(st.best.Stream)) / 2 {
		st.tryBytes(slices.Clip(st.best.Stream[:len(st.best.Stream)-lost]), st.best.Params)
	}
}

func (st *stream) deleteBytes() {
	for from, to := range st.spans(func() int { return len(st.best.Stream) }) {
		st.tryBytes(slices.Concat(st.best.Stream[:from], st.best.Stream[to:]), st.best.Params)
	}
}

func (st *stream) clearFields() {
	for _, field := range st.fields() {
		cleared := slices.Clone(st.best.Stream)
		for at := field.Bit; at < field.Bit+field.Width; at++ {
			cleared[at/8] &^= 0x80 >> (at % 8)
		}
		st.tryBytes(cleared, st.best.Params)
	}
}

// deleteRows takes out the fields of some rows, and mends the count and perhaps
// the block size. Every other choice of the writer stays as it was.
func (st *stream) deleteRows() {
	if st.format.Repair != nil { // lengths and checksums cover the rows
		return
	}
	fields := st.fields()
	rows := func() int {
		last := plain.NoRow
		for _, field := range fields {
			last = max(last, field.Row)
		}
		// The rows after an invalid field are only claimed, and go first.
		count, _ := st.best.Params.Int(codec.ParamCount, number(fields, fieldCount))
		return max(last+1, int(min(count, randomcase.MaxRows)))
	}
	for from, to := range st.spans(rows) {
		p, lost := st.best.Params, int64(to-from)
		if count, _ := p.Int(codec.ParamCount, 0); count >= lost {
			p = p.With(codec.ParamCount, count-lost)
		}
		if st.tryBytes(st.without(fields, from, to, 0), p) ||
			number(fields, fieldBlock) > lost && st.tryBytes(st.without(fields, from, to, lost), p) {
			fields = st.fields()
		}
	}
}

// number returns the value of a header's field, or 0.
func number(fields []plain.Field, name string) int64 {
	at := slices.IndexFunc(fields, func(f plain.Field) bool { return f.Name == name })
	if at < 0 {
		return 0
	}
	value, _ := strconv.ParseInt(fields[at].Value, 10, 64)
	return value
}

// without returns the stream less some rows, in blocks that are shorter by blockLoss.
func (st *stream) without(fields []plain.Field, from, to int, blockLoss int64) []byte {
	var out bitString
	header, headerFields := st.header(number(fields, fieldCount)-int64(to-from), number(fields, fieldBlock)-blockLoss)
	end := int64(0)
	for _, field := range fields {
		end = field.Bit + field.Width
		mended := slices.IndexFunc(headerFields, func(f plain.Field) bool { return f.Name == field.Name })
		switch {
		case field.Row >= from && field.Row < to:
		case field.Name == fieldPadding:
			out.copy(st.best.Stream, field.Bit, min(field.Width, -out.length&7))
			out.length += -out.length & 7
		case mended >= 0 && (field.Name == fieldCount || field.Name == fieldBlock && blockLoss > 0):
			out.copy(header, headerFields[mended].Bit, headerFields[mended].Width)
		default:
			out.copy(st.best.Stream, field.Bit, field.Width)
		}
	}
	out.copy(st.best.Stream, end, 8*int64(len(st.best.Stream))-end)
	return out.bytes
}

// header has the encoder spell a count and a block size.
func (st *stream) header(count, block int64) ([]byte, []plain.Field) {
	if count < 0 || count > randomcase.MaxRows {
		return nil, nil
	}
	zeros := make([]byte, int(count)*st.format.Schema.RowBytes())
	st.charge(len(zeros) / 4)
	written, _ := st.format.Encode(nil, zeros, st.format.ParamsFor(codec.Encode, codec.Params{}.With(codec.ParamBlock, max(block, 1))))
	// Two varints end within 20 bytes.
	_, fields := st.format.Fields(written[:min(len(written), 20)], nil, randomcase.MaxRows)
	return written, fields
}

type bitString struct {
	bytes  []byte
	length int64
}

func (s *bitString) copy(stream []byte, from, width int64) {
	for at := from; at < from+width; at++ {
		if s.length%8 == 0 {
			s.bytes = append(s.bytes, 0)
		}
		s.bytes[s.length/8] |= stream[at/8] >> (7 - at%8) & 1 << (7 - s.length%8)
		s.length++
	}
}
