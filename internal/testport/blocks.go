package testport

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/words"
)

// BlockFaults are the faults that [Blocks] can have, with the rule that each breaks.
// No whole encode and decode shows any of them.
var BlockFaults = map[string]string{
	"a read of one row leaves its block unopened": "PORT-READS",
	"a short skip into a block underflows":        "PORT-READS",
	"a skip of a whole block passes one row more": "PORT-READS",
	"a skip to the very end is refused":           "PORT-READS",
	"a read of no rows opens the next block":      "PORT-READS",
	"a skip inside a long run passes a row more":  "PORT-READS",
	"the upper half of a word is left as it was":  "PORT-REUSE",
	"the encoder ORs into a dirty buffer":         "PORT-REUSE",
	"the decoder writes past an exact buffer":     "PORT-REUSE",
	"the decoder keeps the tail of a longer one":  "PORT-REUSE",
	"the encoder keeps its last row":              "PORT-REUSE",
	"the decoder keeps its error":                 "PORT-REUSE",
	"the encoder is not reset after a long input": "PORT-REUSE",
	"append forgets the last row":                 "PORT-APPEND",
	"append to no rows keeps the count":           "PORT-APPEND",
	"append goes on in a full block":              "PORT-APPEND",
	"append does not carry in the count":          "PORT-APPEND",
	"append takes the least integer for no row":   "PORT-APPEND",
	"append drops a row inside a run of 65,536":   "PORT-APPEND",
	"append needs what the last call left":        "PORT-APPEND",
}

const blockRows = 128

// Blocks returns a port with every use, for a format of one column, with one of
// [BlockFaults] or none. Its stream is a 32-bit count and then a word a row: the
// difference from the row before, or the row itself where a block of 128 begins.
func Blocks(format, fault string) adapter.Adapter {
	var lastWritten uint64
	fresh := func() *blockCodec { return &blockCodec{fault: fault, lastWritten: &lastWritten} }
	return Of(format, adapter.Codec{
		Encode: func(_, values []byte, p codec.Params) ([]byte, error) { return fresh().encode(nil, values, p) },
		Decode: func(_, stream []byte, p codec.Params) ([]byte, error) { return fresh().decode(nil, stream, p) },
		Append: func(stream []byte, count int, values []byte, _ codec.Params) ([]byte, error) {
			return fresh().append(stream, count, words.Rows[uint64](values))
		},
		Open: func(stream []byte, _ codec.Params) (codec.RowReader, error) {
			rows, err := blockValues(stream)
			return &blockReader{fault: fault, all: rows, rest: rows}, err
		},
		Reusable: func() (encode, decode adapter.Func) {
			c := fresh()
			return c.encode, c.decode
		},
	})
}

func blockValues(stream []byte) ([]uint64, error) {
	if len(stream) < 4 || int64(len(stream)) != 4+8*int64(binary.LittleEndian.Uint32(stream)) {
		return nil, io.ErrUnexpectedEOF
	}
	rows := slices.Clone(words.Rows[uint64](stream[4:]))
	for i := range rows {
		if i%blockRows > 0 {
			rows[i] += rows[i-1]
		}
	}
	return rows, nil
}

// liesInRun reports whether a row lies in a run of at least that many equal rows, with other rows before and after it.
func liesInRun(rows []uint64, at, length int) bool {
	from, to := at, at
	for to < len(rows) && rows[to] == rows[at] {
		to++
	}
	for to > at && from > 0 && rows[from-1] == rows[at] {
		from--
	}
	return from > 0 && to < len(rows) && to-from >= length
}

type blockCodec struct {
	fault       string
	previous    uint64
	wasLong     bool
	err         error
	lastWritten *uint64 // by any encoder of the port
}

func (c *blockCodec) encode(buf, values []byte, _ codec.Params) ([]byte, error) {
	old := slices.Clone(buf[:cap(buf)])
	keepsRow := c.fault == "the encoder keeps its last row" || c.fault == "the encoder is not reset after a long input" && c.wasLong
	c.wasLong = len(values)/8 > 4096
	stream := binary.LittleEndian.AppendUint32(buf, uint32(len(values)/8))
	for i, row := range words.Rows[uint64](values) {
		if i%blockRows == 0 && (i > 0 || !keepsRow) {
			c.previous = 0
		}
		stream, c.previous = binary.LittleEndian.AppendUint64(stream, row-c.previous), row
	}
	for i := 4; i < min(len(old), len(stream)) && c.fault == "the encoder ORs into a dirty buffer"; i++ {
		stream[i] |= old[i]
	}
	return stream, nil
}

func (c *blockCodec) decode(buf, stream []byte, _ codec.Params) ([]byte, error) {
	rows, err := blockValues(stream)
	if err != nil || c.fault != "the decoder keeps its error" {
		c.err = err
	}
	old := words.Rows[uint64](buf[:cap(buf)])
	switch {
	case c.fault == "the upper half of a word is left as it was":
		for i, row := range rows[:min(len(rows), len(old))] {
			if row>>32 == 0 {
				rows[i] |= old[i] >> 32 << 32
			}
		}
	case c.fault == "the decoder writes past an exact buffer" && len(old) > 0 && len(old) >= len(rows):
		old[len(rows)] = 0
	case c.fault == "the decoder keeps the tail of a longer one" && len(old) > len(rows)+blockRows:
		rows = append(rows, old[len(rows):]...)
	}
	return append(buf, words.Wire(rows)...), c.err
}

func (c *blockCodec) append(stream []byte, count int, added []uint64) ([]byte, error) {
	rows, err := blockValues(stream)
	if err != nil {
		return nil, err
	}
	if count > 0 && c.fault != "append forgets the last row" {
		c.previous = rows[count-1]
	}
	switch {
	case c.fault == "append needs what the last call left" && *c.lastWritten != 0:
		c.previous = *c.lastWritten
	case c.fault == "append takes the least integer for no row" && c.previous == 1<<63:
		c.previous = 0
	case c.fault == "append drops a row inside a run of 65,536" && liesInRun(slices.Concat(rows, added), count, 65536):
		added = added[1:]
	}
	for i, row := range added {
		if (count+i)%blockRows == 0 && (i > 0 || c.fault != "append goes on in a full block") {
			c.previous = 0
		}
		stream, c.previous = binary.LittleEndian.AppendUint64(stream, row-c.previous), row
	}
	*c.lastWritten = c.previous
	total := uint32(count + len(added))
	switch {
	case c.fault == "append to no rows keeps the count" && count == 0:
	case c.fault == "append does not carry in the count":
		binary.LittleEndian.PutUint16(stream, uint16(total))
	default:
		binary.LittleEndian.PutUint32(stream, total)
	}
	return stream, nil
}

type blockReader struct {
	fault string
	all   []uint64
	// block holds what is left of the open block, and rest the blocks after it.
	block, rest []uint64
}

func (r *blockReader) open() {
	n := min(blockRows, len(r.rest))
	r.block, r.rest = r.rest[:n], r.rest[n:]
}

func (r *blockReader) Read(dst []byte, n int) ([]byte, error) {
	switch {
	case r.fault == "a read of one row leaves its block unopened" && n == 1 && len(r.block) == 0 && len(r.rest) > 1:
		return append(dst, words.Wire(r.rest[:1])...), nil
	case r.fault == "a read of no rows opens the next block" && n == 0:
		r.open()
	}
	for n > 0 {
		if len(r.block) == 0 {
			if r.open(); len(r.block) == 0 {
				return nil, io.ErrUnexpectedEOF
			}
		}
		taken := min(n, len(r.block))
		dst, r.block, n = append(dst, words.Wire(r.block[:taken])...), r.block[taken:], n-taken
	}
	return dst, nil
}

func (r *blockReader) Skip(n int) error {
	switch {
	case r.fault == "a short skip into a block underflows" && n > len(r.block) && len(r.block) > 0 && n < blockRows:
		r.rest = r.rest[n-blockRows:]
	case r.fault == "a skip of a whole block passes one row more" && n == blockRows && len(r.block) == 0:
		n++
	case r.fault == "a skip inside a long run passes a row more" && n > 0 && liesInRun(r.all, len(r.all)-len(r.block)-len(r.rest)+n, 2048):
		n++
	case r.fault == "a skip to the very end is refused" && n > 0 && n == len(r.block)+len(r.rest):
		return io.EOF
	}
	_, err := r.Read(nil, n)
	return err
}
