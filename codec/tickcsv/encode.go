package tickcsv

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"math/bits"
	"slices"
	"strconv"
)

// row is a record before the dictionaries are sorted: the ids of its values.
type row [fieldCount]uint32

// run counts consecutive records with the same line end, or bytes that are stored unchanged.
type run struct {
	tag   byte
	count uint32
	start uint32 // in the block's text
}

type encoder struct {
	collectors [fieldCount]collector
	rows       []row
	runs       []run
	baseTime   int64
	crc        uint32
	stats      Stats
}

// blockLength returns how much of a full window the block takes when more text
// follows (CSV-BLOCK-CUT).
func blockLength(window []byte) int {
	if bytes.IndexByte(window, '\n') < 0 { // much faster than searching backwards
		return len(window)
	}
	return bytes.LastIndexByte(window, '\n') + 1
}

func appendNumber(dst []byte, number int64, separator byte) []byte {
	return append(strconv.AppendInt(dst, number, 10), separator)
}

func appendChecksum(dst []byte, crc uint32) []byte {
	var raw [4]byte
	binary.BigEndian.PutUint32(raw[:], crc)
	return append(hex.AppendEncode(dst, raw[:]), '\n')
}

// appendChecksumLine ends dst[start:], which e.crc does not cover yet, with a checksum.
func (e *encoder) appendChecksumLine(dst []byte, start int) []byte {
	dst = append(dst, tagChecksum)
	e.crc = crc32.Update(e.crc, crc32.IEEETable, dst[start:])
	dst = appendChecksum(dst, e.crc)
	e.crc = crc32.Update(e.crc, crc32.IEEETable, dst[len(dst)-checksumLine:])
	return dst
}

func (e *encoder) appendStart(dst []byte, blockSize int) []byte {
	start := len(dst)
	dst = appendNumber(append(dst, Magic...), version, ' ')
	dst = appendNumber(dst, int64(blockSize), '\n')
	e.crc = crc32.ChecksumIEEE(dst[start:])
	e.stats.StreamBytes = int64(len(dst) - start)
	return dst
}

func (e *encoder) appendEnd(dst []byte) []byte {
	start := len(dst)
	dst = e.appendChecksumLine(append(dst, "end\n"...), start)
	e.stats.StreamBytes += int64(len(dst) - start)
	return dst
}

func (e *encoder) appendBlock(dst, text []byte) []byte {
	e.scan(text)
	start := len(dst)
	block := Stats{TextBytes: int64(len(text)), Records: int64(len(e.rows))}
	dst = appendNumber(append(dst, "block "...), block.TextBytes, ' ')
	dst = appendNumber(dst, block.Records, ' ')
	dst = appendNumber(dst, e.baseTime, '\n')
	for field := range e.collectors {
		c := &e.collectors[field]
		entries := len(c.keys)
		width := bits.Len(uint(entries))
		block.Dictionaries[field] = Dictionary{entries, width}
		dst = appendNumber(append(dst, keywords[field]...), int64(entries), ' ')
		dst = appendNumber(dst, int64(width), '\n')
		dst = c.appendSorted(dst, text, holdsDeltas(field))
	}
	recordBits := block.RecordBits()
	rows := e.rows
	for _, r := range e.runs {
		dst = appendNumber(append(dst, r.tag), int64(r.count), '\n')
		if r.tag == tagKept {
			dst = append(dst, text[r.start:r.start+r.count]...)
			block.KeptBytes += int64(r.count)
		} else {
			dst = e.appendRecords(dst, rows[:r.count], &block.Dictionaries, recordBits)
			rows = rows[r.count:]
		}
	}
	dst = e.appendChecksumLine(dst, start)
	block.RecordBytes = block.Records * int64((recordBits+7)/8)
	block.StreamBytes = int64(len(dst) - start)
	e.stats.add(&block)
	return dst
}

// scan splits a block into runs and rows, and collects its dictionaries.
func (e *encoder) scan(text []byte) {
	for field := range e.collectors {
		e.collectors[field].reset()
	}
	e.rows, e.runs, e.baseTime = e.rows[:0], e.runs[:0], 0
	var comma commas
	var previous int64
	for start := 0; start < len(text); {
		end, next, tag := len(text), len(text), byte(tagNoEnd)
		if n := bytes.IndexByte(text[start:], '\n'); n >= 0 {
			end, next, tag = start+n, start+n+1, tagLF
			if n > 0 && text[end-1] == '\r' {
				end, tag = end-1, tagCRLF
			}
		}
		send, recv := int64(-1), int64(-1)
		if comma.find(text, start, end) {
			send, recv = parseTime(text, comma[3]+1, comma[4]), parseTime(text, comma[4]+1, comma[5])
		}
		if send|recv < 0 { // the line does not parse, so it is stored unchanged
			e.extend(tagKept, start, next-start)
			start = next
			continue
		}
		if len(e.rows) == 0 {
			e.baseTime, previous = send, send
			// Counting commas sizes the rows at once. Appending would copy them many times.
			e.rows = slices.Grow(e.rows, bytes.Count(text[start:], []byte{','})/len(comma))
		}
		c := &e.collectors
		e.rows = append(e.rows, row{
			symbolField: c[symbolField].textID(text, start, comma[0]),
			escField:    c[escField].textID(text, comma[0]+1, comma[3]),
			sendField:   c[sendField].deltaID(send - previous),
			recvField:   c[recvField].deltaID(recv - send),
			priceField:  c[priceField].textID(text, comma[5]+1, comma[6]),
			sizeField:   c[sizeField].textID(text, comma[6]+1, end),
		})
		e.extend(tag, start, 1)
		previous, start = send, next
	}
}

// extend adds to the last run, or begins another (CSV-RUN-LONGEST).
func (e *encoder) extend(tag byte, start, count int) {
	if n := len(e.runs); n > 0 && e.runs[n-1].tag == tag {
		e.runs[n-1].count += uint32(count)
	} else {
		e.runs = append(e.runs, run{tag, uint32(count), uint32(start)})
	}
}

func (e *encoder) appendRecords(dst []byte, rows []row, dictionaries *[fieldCount]Dictionary, recordBits int) []byte {
	size := (recordBits + 7) / 8
	at := len(dst)
	end := at + len(rows)*size
	dst = slices.Grow(dst, end-at)[:end]
	c := &e.collectors

	// Store each record as a whole word while one fits. The next record overwrites the excess bytes.
	if recordBits <= 64 {
		var scale [fieldCount]uint64
		shift := 64
		for field := range scale {
			shift -= dictionaries[field].Width
			scale[field] = 1 << shift
		}
		for ; at+8 <= end; at, rows = at+size, rows[1:] {
			r := &rows[0]
			binary.BigEndian.PutUint64(dst[at:],
				uint64(c[0].indices[r[0]])*scale[0]|uint64(c[1].indices[r[1]])*scale[1]|
					uint64(c[2].indices[r[2]])*scale[2]|uint64(c[3].indices[r[3]])*scale[3]|
					uint64(c[4].indices[r[4]])*scale[4]|uint64(c[5].indices[r[5]])*scale[5])
		}
	}
	for i := range rows {
		var pending uint64
		held := 0
		for field, id := range &rows[i] {
			width := dictionaries[field].Width
			pending = pending<<width | uint64(c[field].indices[id])
			for held += width; held >= 8; at++ {
				held -= 8
				dst[at] = byte(pending >> held)
			}
		}
		if held > 0 {
			dst[at] = byte(pending << (8 - held))
			at++
		}
	}
	return dst
}
