// Package csvcases builds the cases of tickpack-csv. Each family of cases is one function, which [Build] lists.
//
// A stream has blocks, and a block has six dictionaries and then runs. An L run holds records, which are lines packed as
// indices into the dictionaries. A K run keeps other text as it is. See spec/tickpack-csv.md.
package csvcases

import (
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/tickproof/tickproof/internal/cases"
)

// Build adds every family.
func Build(c *cases.Corpus) {
	lines(c.Family("lines"))
	values(c.Family("values"))
	times(c.Family("times"))
	dictionaries(c.Family("dictionaries"))
	blocks(c.Family("blocks"))
	sessions(c.Family("sessions"))
	choices(c.Family("choices"))
	handMade(c.Family("hand-made"))
	badSyntax(c.Family("syntax"))
	badBounds(c.Family("bounds"))
	badRecords(c.Family("records"))
	badChecksums(c.Family("checksums"))
	damage(c.Family("damage"))
	omissions(c.Family("omissions"))
	margins(c.Family("margins"))
	endless(c.Family("endless"))
	longest, text := c.Family("lengths").Longest("short-lines", "CSV-RECORD")
	longest.Canonical(text)
}

const (
	maxTime      = "9223372036854775807"
	maxBlockSize = 1 << 25
)

var dictionaryNames = [6]string{"symbol", "esc", "send", "recv", "price", "size"}

// tick returns the nth of a series of ordinary lines, without a line end.
func tick(n int) string {
	send := 60300000 + 7*n*n
	return fmt.Sprintf("%s,F,%c,0,%d,%d,%d.25,%d", []string{"ESH8", "CLM8", "GEM8-GEU8"}[n%3], "BA"[n%2], send, send+n%3, 90+n%4, 1+n%5)
}

// ticks returns the ordinary lines from first to before last.
func ticks(first, last int, end string) string {
	var text strings.Builder
	for n := first; n < last; n++ {
		text.WriteString(tick(n) + end)
	}
	return text.String()
}

// everywhere returns a text that has the given lines at its start, in its middle and at its end,
// since fast codecs have separate code for the end of a buffer.
func everywhere(lines string) []byte {
	return []byte(lines + ticks(0, 2, "\r\n") + lines + ticks(2, 5, "\r\n") + lines)
}

// blank is the placeholder for a checksum, which [seal] replaces.
const blank = "=########\n"

// block holds the fields of a block as they will be written. They need not be valid.
type block struct {
	length, records int
	base            string
	widths          [6]int
	entries         [6][]string
	runs            string
}

func (b block) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "block %d %d %s\n", b.length, b.records, b.base)
	for i, name := range dictionaryNames {
		fmt.Fprintf(&out, "%s %d %d\n", name, len(b.entries[i]), b.widths[i])
		for _, entry := range b.entries[i] {
			out.WriteString(entry + "\n")
		}
	}
	return out.String() + b.runs + blank
}

func (b block) record(indices [6]uint64) string {
	var bits cases.Bits
	for i, index := range indices {
		bits += cases.Uint(index, b.widths[i])
	}
	return string(bits.Bytes())
}

// sampleLine is what a record of a [sample] block decodes to if all its indices are 0.
const sampleLine = "AA,F,A,0,5000,5000,1.5,10\n"

// sample returns a valid block of identical lines. Each dictionary has a second
// entry that prints as many bytes as the first. So if a decoder takes a wrong
// entry, its check of the text's length does not hide that by rejecting the block.
func sample(records int, widths [6]int) block {
	b := block{
		length: records * len(sampleLine), records: records, base: "5000", widths: widths,
		entries: [6][]string{{"AA", "BB"}, {"F,A,0", "F,B,0"}, {"0", "1"}, {"0", "2"}, {"1.5", "2.5"}, {"10", "20"}},
	}
	return b.with(0, [6]uint64{})
}

var usualWidths = [6]int{2, 2, 2, 2, 2, 2}

// with returns the block with a single run of records. The record at position has
// the given indices, and those of all other records are 0.
func (b block) with(position int, indices [6]uint64) block {
	zeros := b.record([6]uint64{})
	b.runs = fmt.Sprintf("L%d\n", b.records) + strings.Repeat(zeros, position) + b.record(indices) + strings.Repeat(zeros, b.records-position-1)
	return b
}

// keptBlock returns a valid block that keeps the text as it is, in one K run.
func keptBlock(text string) block {
	return block{length: len(text), base: "0", runs: fmt.Sprintf("K%d\n%s", len(text), text)}
}

// draft returns a stream with blank checksums.
func draft(blockSize int, blocks ...block) string {
	stream := fmt.Sprintf("tickpack-csv 1 %d\n", blockSize)
	for _, b := range blocks {
		stream += b.String()
	}
	return stream + "end\n" + blank
}

// seal fills in the blank checksums with right ones, so that a decoder has to find
// a case's fault by checking the faulty field itself.
func seal(stream string) []byte {
	for {
		before, after, found := strings.Cut(stream, blank[1:9])
		if !found {
			return []byte(stream)
		}
		stream = fmt.Sprintf("%s%08x%s", before, crc32.ChecksumIEEE([]byte(before)), after)
	}
}

// swap replaces the first occurrence of old, and panics if there is none.
func swap(stream, old, replacement string) string {
	if !strings.Contains(stream, old) {
		panic(fmt.Sprintf("%q is not in %q", old, stream))
	}
	return strings.Replace(stream, old, replacement, 1)
}
