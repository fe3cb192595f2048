package tickcsv

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec/codecerr"
)

// copyStep is the size of the single move that copies a short entry.
const copyStep = 16

// recordWindow holds the longest record, and a word from its last byte on.
type recordWindow [maxRecordBits/8 + 8]byte

// field is a dictionary, and the place of its index in a record.
type field struct {
	bit    int   // where the index starts in a record
	offset uint8 // in bytes, of a word that holds the whole index
	shift  uint8
	mask   uint64
	bounds []uint32 // text entry i is pool[bounds[i]:bounds[i+1]]
	deltas []int64
}

func (f *field) place(bit, width int) {
	f.bit, f.offset, f.shift, f.mask = bit, uint8(bit/8), uint8(64-bit%8-width), 1<<width-1
}

// index extracts the field's index from a record. The masks 15 and 63 let the compiler
// drop its range checks, and change an operand only at width 0.
func (f *field) index(record *recordWindow) uint64 {
	return binary.BigEndian.Uint64(record[f.offset&15:]) >> (f.shift & 63) & f.mask
}

// recordDecoder turns the records of one block into lines.
type recordDecoder struct {
	fields [fieldCount]field
	pool   []byte // the text entries, each with a comma after it, then copyStep spare bytes
	size   int    // bytes in a record
	room   int    // the most bytes that printFast touches for one line
	send   int64  // the previous send time
	line   []byte
}

// readRun prints count records at the start of text, and returns the rest of text.
func (r *recordDecoder) readRun(in *input, text []byte, count int, end string) []byte {
	for count > 0 && in.err == nil {
		done, printed := r.printFast(text, in.peek(r.size), count, end)
		if done == 0 {
			done, printed = 1, r.printOne(in, text, end)
		}
		if in.err == nil {
			in.at += done * r.size
		}
		count, text = count-done, text[printed:]
	}
	return text
}

// printFast prints records with moves of whole words. It stops before a faulty
// record and near the end of either buffer, which it leaves to printOne.
func (r *recordDecoder) printFast(text, records []byte, count int, end string) (done, at int) {
	var endBytes [2]byte
	copy(endBytes[:], end)
	f, pool, previous := &r.fields, r.pool, r.send
	for ; done < count && len(records) >= len(recordWindow{}) && len(text)-at >= r.room; done++ {
		record := (*recordWindow)(records)
		symbol, esc := f[symbolField].index(record), f[escField].index(record)
		sendIndex, recvIndex := f[sendField].index(record), f[recvField].index(record)
		price, size := f[priceField].index(record), f[sizeField].index(record)
		if !f[symbolField].hasText(symbol) || !f[escField].hasText(esc) ||
			!f[priceField].hasText(price) || !f[sizeField].hasText(size) ||
			sendIndex >= uint64(len(f[sendField].deltas)) || recvIndex >= uint64(len(f[recvField].deltas)) {
			break
		}
		// A sum above 2^63 - 1 wraps to a negative one, so this is all of CSV-TIME-RANGE.
		send := previous + f[sendField].deltas[sendIndex]
		recv := send + f[recvField].deltas[recvIndex]
		if send|recv < 0 {
			break
		}
		at = f[symbolField].put(text, at, pool, symbol)
		at = f[escField].put(text, at, pool, esc)
		at = putTime(text, at, uint64(send))
		at = putTime(text, at, uint64(recv))
		at = f[priceField].put(text, at, pool, price)
		at = f[sizeField].put(text, at, pool, size) - 1
		*(*[2]byte)(text[at:]) = endBytes
		at += len(end)
		previous, records = send, records[r.size:]
	}
	r.send = previous
	return done, at
}

func (f *field) hasText(index uint64) bool { return index+1 < uint64(len(f.bounds)) }

// put copies an entry and its comma to text[at:], and returns where they end.
func (f *field) put(text []byte, at int, pool []byte, index uint64) int {
	start, end := int(f.bounds[index]), int(f.bounds[index+1])
	if end-start > copyStep {
		return at + copy(text[at:], pool[start:end])
	}
	*(*[copyStep]byte)(text[at : at+copyStep]) = [copyStep]byte(pool[start : start+copyStep])
	return at + end - start
}

// printOne prints the next record and returns the line's length, or says what
// is wrong with it.
func (r *recordDecoder) printOne(in *input, text []byte, end string) int {
	var record recordWindow
	if copy(record[:], in.peek(r.size)) < r.size {
		in.cut(in.offset(), "a record")
		return 0
	}
	line, time := r.line[:0], r.send
	for i := range r.fields {
		f := &r.fields[i]
		index, bit := f.index(&record), 8*in.offset()+int64(f.bit)
		switch {
		case f.hasText(index):
			line = append(line, r.pool[f.bounds[index]:f.bounds[index+1]]...)
		case index < uint64(len(f.deltas)):
			if time += f.deltas[index]; time < 0 {
				in.err = codecerr.Corrupt("CSV-TIME-RANGE", bit,
					"a delta of %d takes a time outside 0 to 2^63 - 1", f.deltas[index])
				return 0
			}
			if i == sendField {
				r.send = time
			}
			line = append(strconv.AppendInt(line, time, 10), ',')
		default:
			in.err = codecerr.Corrupt("CSV-INDEX-RANGE", bit,
				"the %s dictionary has no entry %d", strings.TrimSpace(keywords[i]), index)
			return 0
		}
	}
	r.line = append(line[:len(line)-1], end...)
	if len(r.line) > len(text) {
		in.corrupt("CSV-LENGTH-MISMATCH", in.offset()+int64(r.size),
			"a line of %d bytes where the block has %d left", len(r.line), len(text))
		return 0
	}
	return copy(text, r.line)
}
