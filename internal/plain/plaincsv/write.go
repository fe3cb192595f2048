package plaincsv

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
)

// The plain writer's choices. Option 0 is always the canonical one.
const (
	ChooseBlockLength = "block length" // so many bytes shorter
	ChooseKeepLine    = "keep line"    // 1: keep a line that could be a record
	ChooseCRInSize    = "CR in size"   // 1: leave the CR of a CRLF in the size
	ChooseBaseTime    = "base time"    // 1: zero; 2: the greatest time
	ChooseEntryOrder  = "entry order"  // 1: as they first occur; 2: descending
	ChooseSpareEntry  = "spare entry"  // 1: an unused entry first; 2: the first entry twice
	ChooseWidth       = "width"        // 1: the least; 2: one more; 3: the most
	ChooseSplitRun    = "split run"    // 1: begin a new run at this line
	ChoosePadding     = "padding"      // the value of a record's padding
)

type writer struct {
	bytes.Buffer
	choose plain.Chooser
	crc    uint32
	summed int
}

// line is a kept line, or a record with its six values.
type line struct {
	row        int
	tag        byte
	text       string
	send, recv int64
	values     [6]entry
}

// Write is the plain writer.
func Write(text []byte, blockSize int64, choose plain.Chooser) ([]byte, error) {
	if blockSize < 1 || blockSize > maxBlockSize {
		return nil, codecerr.Refused("CSV-BLOCK-SIZE-REFUSE", -1, "a block size of %d", blockSize)
	}
	w := &writer{choose: choose}
	fmt.Fprintf(w, "%s1 %d\n", magic, blockSize)
	for row := 0; row < len(text); {
		block := text[row:]
		if int64(len(block)) > blockSize {
			block = block[:blockSize]
			if last := bytes.LastIndexByte(block, '\n'); last >= 0 {
				block = block[:last+1]
			}
		}
		block = block[:len(block)-choose.Pick(ChooseBlockLength, row, len(block))]
		w.block(string(block), row)
		row += len(block)
	}
	w.WriteString("end\n")
	w.checksum()
	return w.Bytes(), nil
}

func (w *writer) checksum() {
	w.WriteByte('=')
	w.crc, w.summed = crc32.Update(w.crc, crc32.IEEETable, w.Bytes()[w.summed:]), w.Len()
	fmt.Fprintf(w, "%08x\n", w.crc)
}

func (w *writer) parse(text string, row int) *line {
	kept := &line{row: row, tag: 'K', text: text}
	l := &line{row: row, tag: 'N'}
	switch {
	case strings.HasSuffix(text, "\r\n") && w.choose.Pick(ChooseCRInSize, row, 2) == 0:
		l.tag = 'C'
	case strings.HasSuffix(text, "\n"):
		l.tag = 'L'
	}
	cells := strings.SplitN(strings.TrimSuffix(text, lineEnds[l.tag]), ",", 9)
	if len(cells) != 8 {
		return kept
	}
	for i, time := range []*int64{&l.send, &l.recv} {
		var err error
		*time, err = strconv.ParseInt(cells[4+i], 10, 64)
		if err != nil || *time < 0 || strconv.FormatInt(*time, 10) != cells[4+i] {
			return kept
		}
	}
	if w.choose.Pick(ChooseKeepLine, row, 2) == 1 {
		return kept
	}
	l.values = [6]entry{
		0: {text: cells[0]}, 1: {text: strings.Join(cells[1:4], ",")}, 4: {text: cells[6]}, 5: {text: cells[7]},
	}
	return l
}

func (w *writer) block(text string, row int) {
	var lines, records []*line
	at := row
	for piece := range strings.Lines(text) {
		l := w.parse(piece, at)
		if lines = append(lines, l); l.tag != 'K' {
			records = append(records, l)
		}
		at += len(piece)
	}

	bases := []int64{0, 0, math.MaxInt64}
	if len(records) > 0 {
		bases[0] = records[0].send
	}
	previous := bases[w.choose.Pick(ChooseBaseTime, row, len(bases))]
	fmt.Fprintf(w, "block %d %d %d\n", len(text), len(records), previous)
	for _, l := range records {
		l.values[2].delta, l.values[3].delta = l.send-previous, l.recv-l.send
		previous = l.send
	}

	dictionaries := w.dictionaries(records, len(text), row)
	var indices [6]map[entry]int
	for i, d := range dictionaries {
		fmt.Fprintf(w, "%s %d %d\n", d.name, len(d.entries), d.width)
		indices[i] = map[entry]int{}
		for index, e := range d.entries {
			indices[i][e] = index
			if holdsDeltas(d.name) {
				fmt.Fprintf(w, "%d\n", e.delta)
			} else {
				fmt.Fprintf(w, "%s\n", e.text)
			}
		}
	}

	for len(lines) > 0 {
		n := 1
		for n < len(lines) && lines[n].tag == lines[0].tag && w.choose.Pick(ChooseSplitRun, lines[n].row, 2) == 0 {
			n++
		}
		if first, last := lines[0], lines[n-1]; first.tag == 'K' {
			kept := text[first.row-row : last.row-row+len(last.text)]
			fmt.Fprintf(w, "K%d\n%s", len(kept), kept)
		} else {
			fmt.Fprintf(w, "%c%d\n", first.tag, n)
			for _, l := range lines[:n] {
				w.record(l, &dictionaries, &indices)
			}
		}
		lines = lines[n:]
	}
	w.checksum()
}

func (w *writer) dictionaries(records []*line, length, row int) (dictionaries [6]dictionary) {
	spareBytes, spareBits := length, maxRecordBits
	for i, name := range dictionaryNames {
		d := &dictionaries[i]
		d.name = name
		seen := map[entry]bool{}
		for _, l := range records {
			if e := l.values[i]; !seen[e] {
				seen[e] = true
				d.entries = append(d.entries, e)
				if !holdsDeltas(name) {
					spareBytes -= len(e.text) + 1
				}
			}
		}
		d.width = int64(bits.Len(uint(len(d.entries))))
		spareBits -= int(d.width)
	}
	for i := range dictionaries {
		d := &dictionaries[i]
		order := w.choose.Pick(ChooseEntryOrder, row, 3)
		if order != 1 {
			slices.SortFunc(d.entries, func(a, b entry) int {
				return cmp.Or(strings.Compare(a.text, b.text), cmp.Compare(a.delta, b.delta))
			})
		}
		if order == 2 {
			slices.Reverse(d.entries)
		}
		// The canonical width always has room for one more entry.
		if len(d.entries) < len(records) && len(d.entries[0].text)+2 <= spareBytes {
			if spare := w.choose.Pick(ChooseSpareEntry, row, 3); spare > 0 {
				e := d.entries[0]
				if spare == 1 && holdsDeltas(d.name) {
					e.delta = -math.MaxInt64
				} else if spare == 1 {
					e.text += "?"
				}
				d.entries = slices.Insert(d.entries, 0, e)
				spareBytes -= len(e.text) + 1
			}
		}
		most := min(int(d.width)+spareBits, maxWidth)
		widths := []int{int(d.width), bits.Len(uint(max(len(d.entries)-1, 0))), min(int(d.width)+1, most), most}
		width := widths[w.choose.Pick(ChooseWidth, row, len(widths))]
		spareBits -= width - int(d.width)
		d.width = int64(width)
	}
	return dictionaries
}

func (w *writer) record(l *line, dictionaries *[6]dictionary, indices *[6]map[entry]int) {
	var digits []byte
	put := func(value, width int) {
		for width--; width >= 0; width-- {
			digits = append(digits, byte(value>>width&1))
		}
	}
	for i := range dictionaries {
		put(indices[i][l.values[i]], int(dictionaries[i].width))
	}
	padding := -len(digits) & 7
	put(w.choose.Pick(ChoosePadding, l.row, 1<<padding), padding)
	for eight := range slices.Chunk(digits, 8) {
		var b byte
		for _, digit := range eight {
			b = b<<1 | digit
		}
		w.WriteByte(b)
	}
}
