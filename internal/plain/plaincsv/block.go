package plaincsv

import (
	"bytes"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/internal/plain"
)

// block is the state of reading one block.
type block struct {
	*reader
	length       int64
	end          int64 // of its text in the whole text
	records      int64
	read         int64 // records so far
	send         int64 // the previous send time
	dictionaries [6]dictionary
	entryBytes   int64
	recordBits   int64
}

type dictionary struct {
	name     string
	width    int64
	entries  []entry
	unsorted bool // the entries are out of order, or one occurs twice
}

type entry struct {
	text  string
	delta int64
	rule  string // the most specific one for a text
}

func (b *block) dictionary(name string) dictionary {
	d := dictionary{name: name}
	b.keyword(name+" keyword", name+" ", "CSV-KEYWORD")
	count := b.number(name+" count", ' ', "CSV-DICTIONARY")
	b.Choice("CSV-DICT-DISTINCT")
	if count > b.records {
		b.Invalid("CSV-COUNT-RANGE", "%d entries for %d records", count, b.records)
	}
	d.width = b.number(name+" width", '\n', "CSV-DICTIONARY")
	b.Choice("CSV-WIDTH-FORMULA")
	if d.width > maxWidth {
		b.Invalid("CSV-WIDTH-RANGE", "a width of %d", d.width)
	}
	if b.recordBits += d.width; b.recordBits > maxRecordBits {
		b.Invalid("CSV-WIDTH-SUM", "a record of at least %d bits", b.recordBits)
	}
	for i := int64(0); i < count && b.OK(); i++ {
		var e entry
		if holdsDeltas(name) {
			e.delta = b.delta(name + " entry")
			b.Choice("CSV-SORT-DELTA")
		} else {
			e.text = b.textEntry(name + " entry")
			e.rule = textRule(name, e.text)
			b.Choice("CSV-SORT-TEXT")
		}
		if i > 0 && e.text <= d.entries[i-1].text && e.delta <= d.entries[i-1].delta {
			d.unsorted = true
		}
		d.entries = append(d.entries, e)
	}
	return d
}

func (b *block) textEntry(name string) string {
	text, _, _ := bytes.Cut(b.rest(), []byte("\n"))
	if b.entryBytes += int64(len(text)) + 1; b.entryBytes > b.length {
		b.Bytes(name, int64(min(len(text)+1, len(b.rest()))), "CSV-TEXT-ENTRY")
		b.Invalid("CSV-ENTRIES-SIZE", "text entries of %d bytes for %d bytes of text", b.entryBytes, b.length)
	}
	b.Bytes(name, int64(len(text))+1, "CSV-TEXT-ENTRY")
	b.Means("%+.60q", text)
	return string(text)
}

// usualNumber matches what parsing a number and printing it again leaves alone.
var usualNumber = regexp.MustCompile(`^(0|-?[1-9][0-9]{0,8}(\.[0-9]{0,5}[1-9])?|-?0\.[0-9]{0,3}[1-9])$`)

// textRule names what is special about a text entry.
func textRule(name, text string) string {
	unusual := func(r rune) bool { return r <= ' ' || r > '~' || r == '@' || r == '"' }
	switch {
	case text == "":
		return "CSV-VALUE-EMPTY"
	case strings.ContainsFunc(text, unusual):
		return "CSV-VALUE-BYTES"
	case (name == "price" || name == "size") && !usualNumber.MatchString(text):
		return "CSV-VALUE-SPELLING"
	}
	return ""
}

func (b *block) run() {
	b.Row = int(b.given)
	defer func() { b.Row = plain.NoRow }()
	tag := byte(b.Bits("run tag", 8, "CSV-RUNS"))
	b.Means("%+q", tag)
	b.Choice("CSV-RUN-KIND")
	if _, holdsRecords := lineEnds[tag]; !holdsRecords && tag != 'K' {
		b.Invalid("CSV-RUN-TAG", "no run has the tag 0x%02x", tag)
	}
	count := b.number("run count", '\n', "CSV-RUNS")
	b.Choice("CSV-RUN-LONGEST")
	if count == 0 {
		b.Invalid("CSV-RUN-EMPTY", "an empty run")
	}
	if tag == 'K' {
		if count > b.end-b.given {
			b.Invalid("CSV-LENGTH-MISMATCH", "%d kept bytes where %d are left", count, b.end-b.given)
		}
		kept := b.Bytes("kept bytes", count, "CSV-KEPT")
		b.Means("%+.60q", kept)
		b.give(string(kept))
		return
	}
	if count > b.records-b.read {
		b.Invalid("CSV-RECORDS-MISMATCH", "a run of %d records where %d are left", count, b.records-b.read)
	}
	for i := int64(0); i < count && b.OK(); i++ {
		b.record(tag, i == 0)
	}
}

func (b *block) give(text string) {
	b.EmitBytes([]byte(text))
	b.given += int64(len(text))
}

var endRules = map[byte]string{'C': "CSV-END-CRLF", 'L': "CSV-END-LF", 'N': "CSV-END-NONE"}

func (b *block) record(tag byte, opensRun bool) {
	padding := -b.recordBits & 7
	b.Row = int(b.given)
	if b.Left() < b.recordBits+padding {
		b.Skip("record", b.recordBits+padding, "CSV-RECORD")
		return
	}
	line := ""
	for i := range b.dictionaries {
		if i > 0 {
			line += ","
		}
		b.Row = int(b.given) + len(line)
		line += b.value(&b.dictionaries[i], opensRun)
	}
	b.Row = int(b.given) + len(line)
	if padding > 0 {
		value := b.Bits("padding", int(padding), "CSV-RECORD")
		b.Choice("CSV-PADDING-ZERO")
		if value != 0 {
			b.Refine("CSV-PADDING-IGNORED")
		}
	}
	// The run's tag stands for this field, which gives the line end its own rule.
	b.Skip("line end", 0, endRules[tag])
	b.Means("%q", lineEnds[tag])
	line += lineEnds[tag]
	if int64(len(line)) > b.end-b.given {
		b.Invalid("CSV-LENGTH-MISMATCH", "a line of %d bytes where %d are left", len(line), b.end-b.given)
	}
	b.give(line)
	b.read++
}

// value reads one index and returns the text that it gives. Each later rule is
// more specific than those before it.
func (b *block) value(d *dictionary, opensRun bool) string {
	index := b.Bits(d.name+" index", int(d.width), "CSV-RECORD")
	if index >= uint64(len(d.entries)) {
		b.Invalid("CSV-INDEX-RANGE", "index %d among %d entries", index, len(d.entries))
	}
	if !b.OK() {
		return ""
	}
	if b.blocks > 1 {
		b.Also("CSV-BLOCK-ALONE")
	}
	e := d.entries[index]
	text := e.text
	switch {
	case holdsDeltas(d.name):
		text = b.time(d.name, e.delta, opensRun)
		b.Means("%d: %+d gives %s", index, e.delta, text)
	case e.rule != "":
		b.Refine(e.rule)
		fallthrough
	default:
		b.Means("%d: %+.60q", index, text)
	}
	if d.unsorted {
		b.Refine("CSV-DICT-AS-WRITTEN")
	}
	if d.width != int64(bits.Len(uint(len(d.entries)))) {
		b.Refine("CSV-WIDTH-AS-WRITTEN")
	}
	if b.recordBits > 64 {
		b.Refine("CSV-RECORD-WIDE")
	}
	return text
}

func (b *block) time(name string, delta int64, opensRun bool) string {
	time, ok := addTime(b.send, delta)
	if !ok {
		b.Invalid("CSV-TIME-RANGE", "%d plus %d is no time", b.send, delta)
	}
	if name == "recv" {
		b.Refine("CSV-RECV-TIME")
	} else {
		b.send = time
		b.Refine("CSV-SEND-TIME")
		if b.read == 0 {
			b.Refine("CSV-SEND-FIRST")
		} else if opensRun {
			b.Refine("CSV-SEND-ACROSS-RUNS")
		}
	}
	if delta < 0 {
		b.Refine("CSV-TIME-BACK")
	}
	if time > math.MaxInt32 || delta < math.MinInt32 {
		b.Refine("CSV-TIME-WIDE")
	}
	return strconv.FormatInt(time, 10)
}
