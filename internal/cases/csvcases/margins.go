package csvcases

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/cases"
)

// omissions adds streams that each lack one word. Most numbers in them are 0, so that a
// parser which ignores its own errors and returns 0 would accept the stream.
func omissions(b *cases.Builder) {
	one := block{length: 9, records: 1, base: "0", entries: [6][]string{{"A"}, {""}, {"0"}, {"0"}, {""}, {""}}, runs: "L1\n"}
	whole := draft(100, one, keptBlock("x"))
	const note = "A missing word is passed over, or read as 0. The checksums are right."
	for i, word := range regexp.MustCompile(`=|[^ \n=]*[ \n]`).FindAllStringIndex(whole, -1) {
		asRead(b, fmt.Sprintf("word-%d", i), note, seal(whole[:word[0]]+whole[word[1]:]))
	}

	const skipped = "A fault is passed over, and what follows happens to fit."
	for _, run := range []struct{ name, text, rule string }{
		{"too-many-records", "L2\n", "CSV-RECORDS-MISMATCH"}, {"too-many-bytes", "K10\n", "CSV-LENGTH-MISMATCH"}, {"unknown-tag", "X", "CSV-RUN-TAG"},
	} {
		b.Case("skipped-run/"+run.name, skipped, run.rule).Reject(seal(swap(whole, "L1\n", run.text+"L1\n")))
	}
	for _, width := range []struct{ name, text, rule string }{
		{"leading-zero", "007", "CSV-NUMBER-FORM"}, {"letter", "A", "CSV-NUMBER-FORM"}, {"twenty-digits", plus("0", 64), "CSV-NUMBER-RANGE"},
	} {
		// A parser that neither fails nor advances at a bad width goes on to read it as the first entry.
		one.length, one.entries[0] = 8+len(width.text), []string{width.text}
		b.Case("skipped-width/"+width.name, skipped, width.rule).Reject(seal(swap(draft(100, one), "symbol 1 0\n", "symbol 1 ")))
	}
}

// margins adds blocks whose last line ends at the very end of the output. A decoder that
// copies eight or more bytes at a time may write past its buffer there.
func margins(b *cases.Builder) {
	for _, shape := range []struct{ name, line string }{
		{"widest-times", ",,,," + maxTime + "," + maxTime + ",,"},
		{"widest-times-long-size", "A,F,B,0," + maxTime + "," + maxTime + ",1.5," + strings.Repeat("7", 17)},
		{"widest-times-long-symbol", strings.Repeat("S", 40) + ",F,B,0," + maxTime + "," + maxTime + ",1.5,1"},
		{"shortest-times", strings.Repeat("S", 40) + ",F,B,0,1,1,1.5,1"},
	} {
		for _, end := range []struct{ name, text string }{{"crlf", "\r\n"}, {"lf", "\n"}, {"no-end", ""}} {
			const note = "The last line is printed with moves that pass the end of the text."
			text := strings.Repeat(shape.line+"\n", 3) + shape.line + end.text
			stream := b.Case(shape.name+"/"+end.name, note, "CSV-RECORD").Canonical([]byte(text))
			if end.text != "\n" {
				continue
			}
			blanked := regexp.MustCompile(`=[0-9a-f]{8}\n`).ReplaceAllString(string(stream), blank)
			for _, short := range []int{1, 2, 8, 16, 24, 40} {
				b.Case(fmt.Sprintf("%s/%d-bytes-short", shape.name, short), note, "CSV-LENGTH-MISMATCH").
					Reject(seal(swap(blanked, fmt.Sprintf("block %d ", len(text)), fmt.Sprintf("block %d ", len(text)-short))))
			}
		}
	}

	long := sample(40, usualWidths)
	long.entries[0][1] = strings.Repeat("S", 300)
	for _, kept := range []int{10, 100, 299} {
		stream := draft(2000, long)
		b.Case(fmt.Sprintf("long-entry/cut-after-%d", kept), "A cut entry that is longer than all before it moves the decoder out of its buffer.", "CSV-CUT").
			Reject([]byte(stream[:strings.Index(stream, "SS")+kept]))
	}

	// The block's stated length is used up before its last record, and that record is also invalid.
	const note = "On its way out after a fault, the decoder steps past the end of the text."
	full := func(indices [6]uint64) block {
		over := sample(3, usualWidths).with(2, indices)
		over.length -= len(sampleLine)
		over.entries[2][1] = "-5001"
		return over
	}
	b.Case("full-text/bad-index", note, "CSV-INDEX-RANGE").Reject(seal(draft(100, full([6]uint64{2}))))
	b.Case("full-text/bad-time", note, "CSV-TIME-RANGE").Reject(seal(draft(100, full([6]uint64{2: 1}))))
	cut, _, _ := strings.Cut(draft(100, full([6]uint64{})), blank)
	b.Case("full-text/cut-record", note, "CSV-CUT").Reject([]byte(cut[:len(cut)-1]))
}

// endless adds small, well-formed streams that decode to 3 GiB. Their lines are long, so that
// even a slow port soon reaches its limit on output.
func endless(b *cases.Builder) {
	const line, total = 256, 3 << 30
	add := func(name string, size int) {
		full := block{length: size, records: size / line, base: "0", runs: fmt.Sprintf("L%d\n", size/line)}
		full.entries = [6][]string{{strings.Repeat("S", line-len(",,0,0,,\n"))}, {""}, {"0"}, {"0"}, {""}, {""}}
		b.Case(name, "A few bytes claim more text than the memory limit holds. A decoder needs a limit on all blocks together.", "CSV-LIMIT").
			Reject(seal(draft(size, slices.Repeat([]block{full}, int(total/int64(size)))...)))
	}
	add("records-of-no-bytes", 1<<24)
	add("smaller-blocks", 1<<22) // no one or two of them pass a usual limit
}
