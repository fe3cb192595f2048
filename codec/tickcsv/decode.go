package tickcsv

import (
	"slices"

	"github.com/tickproof/tickproof/codec/codecerr"
)

type decoder struct {
	in        input
	limit     int64 // on the whole text; 0 for none
	blockSize int   // 0 until the first line is read
	ended     bool
	records   recordDecoder
	block     Stats // of the block last read
	stats     Stats
}

// next appends one block's text to dst, or reads the end of the stream.
func (d *decoder) next(dst []byte) ([]byte, error) {
	in := &d.in
	if d.blockSize == 0 {
		d.readStart()
	}
	if in.err != nil {
		return dst, in.err
	}
	if head := in.peek(1); len(head) > 0 && head[0] == 'e' {
		d.readEnd()
		return dst, in.err
	}

	start := in.offset()
	in.literal("block ", "CSV-KEYWORD")
	lengthAt := in.offset()
	length := in.bounded("the text length", ' ', 1, d.blockSize, "CSV-LENGTH-RANGE")
	if in.err == nil && d.limit > 0 && int64(length) > d.limit-d.stats.TextBytes {
		in.err = codecerr.Limit("CSV-LIMIT", 8*lengthAt, "the text is longer than the limit of %d bytes", d.limit)
	}
	records := in.bounded("the record count", ' ', 0, length/shortestLine, "CSV-RECORDS-RANGE")
	d.records.send = in.number("the base time", '\n', false)
	d.block = Stats{Blocks: 1, TextBytes: int64(length), Records: int64(records)}
	d.readDictionaries(length, records)
	if in.err != nil {
		return dst, in.err
	}
	text := slices.Grow(dst, length)[:len(dst)+length]
	d.readRuns(text[len(dst):], records)
	if in.checksum(); in.err != nil {
		return dst, in.err
	}
	d.block.RecordBytes = int64(records * d.records.size)
	d.block.StreamBytes = in.offset() - start
	d.stats.add(&d.block)
	return text, nil
}

func (d *decoder) readStart() {
	in := &d.in
	in.literal(Magic, "CSV-MAGIC")
	start := in.offset()
	if got := in.number("the version", ' ', false); got != version {
		in.corrupt("CSV-VERSION", start, "the version is %d, and only %d is known", got, version)
	}
	d.blockSize = in.bounded("the block size", '\n', 1, MaxBlockSize, "CSV-BLOCK-SIZE-RANGE")
	d.stats.StreamBytes = in.offset()
}

func (d *decoder) readEnd() {
	in := &d.in
	in.literal("end\n=", "CSV-KEYWORD")
	if in.checksum(); in.err != nil {
		return
	}
	if len(in.peek(1)) > 0 {
		in.corrupt("CSV-TRAILING", in.offset(), "bytes follow the end of the stream")
	}
	if !in.sourceFailed() {
		d.ended, d.stats.StreamBytes = true, in.offset()
	}
}

func (d *decoder) readDictionaries(length, records int) {
	in, r := &d.in, &d.records
	r.pool, r.room = r.pool[:0], 2*timeRoom+copyStep
	bit := 0
	for i := range r.fields {
		in.literal(keywords[i], "CSV-KEYWORD")
		entries := in.bounded("the entry count", ' ', 0, records, "CSV-COUNT-RANGE")
		widthAt := in.offset()
		width := in.bounded("the width", '\n', 0, maxWidth, "CSV-WIDTH-RANGE")
		if bit+width > maxRecordBits {
			in.corrupt("CSV-WIDTH-SUM", widthAt, "the widths come to %d bits, above %d", bit+width, maxRecordBits)
		}
		if in.err != nil {
			return
		}
		d.block.Dictionaries[i] = Dictionary{entries, width}
		f := &r.fields[i]
		f.place(bit, width)
		bit += width
		if holdsDeltas(i) {
			f.deltas = slices.Grow(f.deltas[:0], entries)
			for len(f.deltas) < entries && in.err == nil {
				f.deltas = append(f.deltas, in.number("a delta", '\n', true))
			}
			continue
		}
		f.bounds = append(slices.Grow(f.bounds[:0], entries+1), uint32(len(r.pool)))
		longest := 0
		for len(f.bounds) <= entries && in.err == nil {
			before := len(r.pool)
			r.pool = in.appendEntry(r.pool, length)
			f.bounds = append(f.bounds, uint32(len(r.pool)))
			longest = max(longest, len(r.pool)-before)
		}
		r.room += longest
	}
	r.size = (bit + 7) / 8
	r.pool = append(r.pool, make([]byte, copyStep)...)
}

// readRuns fills text, and reads the equals sign after the last run.
func (d *decoder) readRuns(text []byte, records int) {
	in := &d.in
	for in.err == nil {
		head, start := in.peek(1), in.offset()
		if len(head) == 0 {
			in.cut(start, "a block")
			return
		}
		tag := head[0]
		in.at++
		switch tag {
		case tagChecksum:
			if records > 0 {
				in.corrupt("CSV-RECORDS-MISMATCH", start,
					"the runs hold %d fewer records than the block's header says", records)
			}
			if len(text) > 0 {
				in.corrupt("CSV-LENGTH-MISMATCH", start,
					"the runs hold %d fewer bytes than the block's header says", len(text))
			}
			return
		case tagKept:
			count := d.runCount(len(text), "CSV-LENGTH-MISMATCH")
			in.read(text[:count])
			text = text[count:]
			d.block.KeptBytes += int64(count)
		case tagCRLF, tagLF, tagNoEnd:
			count := d.runCount(records, "CSV-RECORDS-MISMATCH")
			text = d.records.readRun(in, text, count, lineEnd(tag))
			records -= count
		default:
			in.corrupt("CSV-RUN-TAG", start, "no run begins with the byte 0x%02x", tag)
		}
	}
}

// runCount reads a run's count of records or bytes. A count above left breaks rule.
func (d *decoder) runCount(left int, rule string) int {
	start := d.in.offset()
	count := d.in.number("a run's count", '\n', false)
	switch {
	case count == 0:
		d.in.corrupt("CSV-RUN-EMPTY", start, "a run's count is 0")
	case count > int64(left):
		d.in.corrupt(rule, start, "a run of %d where the block has %d left", count, left)
	default:
		return int(count)
	}
	return 0
}

func lineEnd(tag byte) string {
	switch tag {
	case tagCRLF:
		return "\r\n"
	case tagLF:
		return "\n"
	}
	return ""
}
