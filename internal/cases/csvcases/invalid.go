package csvcases

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/vectors"
)

// validStream returns a valid stream, with blank checksums, that has each kind of numeric field.
func validStream() string {
	b := sample(2, usualWidths)
	b.entries[2][1] = "-3"
	b.runs += "K3\nabc"
	b.length += 3
	return draft(100, b)
}

// numbers lists the numeric fields of [validStream], each with the text around it.
var numbers = []struct{ name, before, value, after string }{
	{"version", "csv ", "1", " "}, {"block-size", "csv 1 ", "100", "\n"},
	{"text-length", "block ", "55", " "}, {"record-count", "block 55 ", "2", " "}, {"base-time", "55 2 ", "5000", "\n"},
	{"count", "price ", "2", " "}, {"width", "price 2 ", "2", "\n"}, {"zero-delta", "send 2 2\n", "0", "\n"}, {"delta", "recv 2 2\n0\n", "2", "\n"},
	{"run-count", "L", "2", "\n"}, {"kept-count", "K", "3", "\n"},
}

func plus(value string, power uint) string {
	sum, _ := new(big.Int).SetString(value, 10)
	return sum.Add(sum, new(big.Int).Lsh(big.NewInt(1), power)).String()
}

func badSyntax(b *cases.Builder) {
	reject := func(name, note, rule, old, replacement string) {
		b.Case(name, note, rule).Reject(seal(swap(validStream(), old, replacement)))
	}
	const magic = "The magic is not checked in full."
	reject("magic/first-letter", magic, "CSV-MAGIC", "tickpack", "Tickpack")
	reject("magic/last-letter", magic, "CSV-MAGIC", "csv", "csw")
	reject("magic/tab", magic, "CSV-MAGIC", "csv ", "csv\t")
	reject("magic/byte-order-mark", magic, "CSV-MAGIC", "tickpack", "\xef\xbb\xbftickpack")
	b.Case("magic/plain-text", "Text that is no stream is passed through.", "CSV-MAGIC").Reject([]byte(ticks(0, 2, "\r\n")))
	for _, version := range []string{"0", "2", "10", "257", plus("1", 32)} {
		reject("version/"+version, "The version is not checked in full.", "CSV-VERSION", "csv 1", "csv "+version)
	}

	const keyword = "A keyword is skipped, not checked."
	for _, name := range append(dictionaryNames[:], "block") {
		reject("keyword/"+name+"-misspelled", keyword, "CSV-KEYWORD", "\n"+name+" ", "\n"+name[:len(name)-1]+"x ")
		reject("keyword/"+name+"-then-tab", keyword, "CSV-KEYWORD", "\n"+name+" ", "\n"+name+"\t")
	}
	reject("keyword/block-in-capitals", keyword, "CSV-KEYWORD", "block", "Block")
	reject("keyword/end-misspelled", keyword, "CSV-KEYWORD", "\nend\n", "\nenx\n")
	reject("keyword/end-in-capitals", keyword, "CSV-KEYWORD", "\nend\n", "\nEnd\n")
	reject("keyword/end-then-space", keyword, "CSV-KEYWORD", "\nend\n", "\nend ")
	reject("keyword/end-without-equals", keyword, "CSV-KEYWORD", "\nend\n=", "\nend\n:")
	reject("keyword/blank-line-before-end", keyword, "CSV-KEYWORD", "\nend\n", "\n\nend\n")
	reject("keyword/dictionaries-swapped", keyword, "CSV-KEYWORD", "price 2 2\n1.5\n2.5\nsize 2 2\n10\n20\n", "size 2 2\n10\n20\nprice 2 2\n1.5\n2.5\n")

	for _, n := range numbers {
		spell := func(name, note, rule, spelled string) {
			reject(n.name+"/"+name, note, rule, n.before+n.value+n.after, n.before+spelled)
		}
		const lax = "A library's number parser takes more spellings than the format has."
		spell("leading-zero", lax, "CSV-NUMBER-FORM", "0"+n.value+n.after)
		spell("plus", lax, "CSV-NUMBER-FORM", "+"+n.value+n.after)
		spell("space-before", lax, "CSV-NUMBER-FORM", " "+n.value+n.after)
		spell("cr-after", lax, "CSV-NUMBER-FORM", n.value+"\r"+n.after)
		spell("no-digits", lax, "CSV-NUMBER-FORM", n.after)
		spell("other-separator", lax, "CSV-NUMBER-FORM", n.value+map[string]string{" ": "\n", "\n": " "}[n.after])
		if n.name != "delta" {
			spell("minus", lax, "CSV-NUMBER-FORM", "-"+n.value+n.after)
		}
		spell("wraps-at-64-bits", "A number overflows to a right one.", "CSV-NUMBER-RANGE", plus(n.value, 64)+n.after)
	}
	const unused = "A delta that no record uses is not checked."
	for _, c := range []struct{ name, spelled, rule string }{
		{"minus-alone", "-", "CSV-NUMBER-FORM"}, {"two-minuses", "--3", "CSV-NUMBER-FORM"}, {"minus-leading-zero", "-03", "CSV-NUMBER-FORM"},
		{"underscore", "1_0", "CSV-NUMBER-FORM"}, {"fraction", "3.0", "CSV-NUMBER-FORM"}, {"exponent", "1e1", "CSV-NUMBER-FORM"},
		{"slash", "1/", "CSV-NUMBER-FORM"}, {"colon", "1:", "CSV-NUMBER-FORM"}, {"arabic-digit", "\u0663", "CSV-NUMBER-FORM"},
		{"two-to-the-63", plus("0", 63), "CSV-NUMBER-RANGE"}, {"minus-two-to-the-63", "-" + plus("0", 63), "CSV-NUMBER-RANGE"},
		{"minus-twenty-digits", "-" + plus("3", 64), "CSV-NUMBER-RANGE"}, {"five-thousand-digits", strings.Repeat("1", 5000), "CSV-NUMBER-RANGE"},
	} {
		reject("unused-delta/"+c.name, unused, c.rule, "\n-3\n", "\n"+c.spelled+"\n")
	}
	idle := keptBlock("note")
	idle.base = plus("0", 63)
	b.Case("base-time/unused-two-to-the-63", "A base time that no record uses is not checked.", "CSV-NUMBER-RANGE").Reject(seal(draft(100, idle)))
	idle.base = "-1"
	b.Case("base-time/unused-negative", "A base time that no record uses is not checked.", "CSV-NUMBER-FORM").Reject(seal(draft(100, idle)))

	const tag = "An unknown tag is taken for a known one."
	for _, c := range []byte{'l', 'M', 0, 'L' | 0x80} {
		reject(fmt.Sprintf("tag/%02x-for-records", c), tag, "CSV-RUN-TAG", "L2\n", string([]byte{c})+"2\n")
	}
	reject("tag/for-kept-bytes", tag, "CSV-RUN-TAG", "K3\n", "k3\n")
	reject("tag/for-the-checksum", tag, "CSV-RUN-TAG", "abc=", "abc:")
	reject("tag/stray-lf", "An unknown tag is skipped.", "CSV-RUN-TAG", "K3\n", "\nK3\n")
	open := sample(2, usualWidths)
	open.length, open.runs = open.length-2, "X"+open.runs[1:]
	b.Case("tag/for-records-without-ends", tag, "CSV-RUN-TAG").Reject(seal(draft(100, open)))
}

func badBounds(b *cases.Builder) {
	reject := func(name, note, rule string, stream string) { b.Case(name, note, rule).Reject(seal(stream)) }
	usual := sample(2, usualWidths)

	const size = "The block size is not checked."
	reject("block-size/zero", size, "CSV-BLOCK-SIZE-RANGE", draft(0))
	reject("block-size/one-too-many", size, "CSV-BLOCK-SIZE-RANGE", draft(maxBlockSize+1, usual))
	reject("text-length/above-the-block-size", "The text length is not checked.", "CSV-LENGTH-RANGE", draft(usual.length-1, usual))
	reject("text-length/above-in-the-second-block", "The text length is not checked.", "CSV-LENGTH-RANGE", draft(usual.length-1, keptBlock("a"), usual))
	reject("text-length/zero", "An empty block is accepted.", "CSV-LENGTH-RANGE", draft(100, block{base: "0"}))

	rules := map[string]string{
		"block-size": "CSV-BLOCK-SIZE-RANGE", "text-length": "CSV-LENGTH-RANGE", "record-count": "CSV-RECORDS-RANGE", "count": "CSV-COUNT-RANGE",
		"width": "CSV-WIDTH-RANGE", "run-count": "CSV-RECORDS-MISMATCH", "kept-count": "CSV-LENGTH-MISMATCH",
	}
	for _, n := range numbers {
		if rule, bounded := rules[n.name]; bounded {
			to := func(value string) string {
				return swap(validStream(), n.before+n.value+n.after, n.before+value+n.after)
			}
			reject(n.name+"/wraps-at-32-bits", "A number is cut to 32 bits before it is checked.", rule, to(plus(n.value, 32)))
			reject(n.name+"/two-billion", "The decoder allocates what a number claims.", rule, to("2147483647"))
			reject(n.name+"/greatest", "A check overflows.", rule, to(maxTime))
		}
	}

	tight := block{length: 7, records: 1, base: "0", entries: [6][]string{{""}, {""}, {"0"}, {"0"}, {""}, {""}}, runs: "N1\n"}
	reject("record-count/seven-bytes-a-record", "The bound on records is not checked.", "CSV-RECORDS-RANGE", draft(100, tight))
	tight.length, tight.records, tight.runs = 8*9-1, 9, "L8\nN1\n"
	reject("record-count/one-byte-short-for-nine", "The bound on records is not checked.", "CSV-RECORDS-RANGE", draft(100, tight))

	for i, name := range dictionaryNames {
		extra := sample(2, usualWidths)
		extra.entries[i] = append(extra.entries[i], "7")
		reject("count/"+name+"-above-the-records", "The count is not checked.", "CSV-COUNT-RANGE", draft(100, extra))
		widths := usualWidths
		widths[i] = 33
		reject("width/"+name+"-33", "The width is not checked.", "CSV-WIDTH-RANGE", draft(100, sample(2, widths)))
		if name != "send" && name != "recv" {
			reject("entries/"+name+"-one-byte-too-long", "The size of the entries is not checked, or for each dictionary alone.", "CSV-ENTRIES-SIZE", draft(100, withLongEntry(i, 1)))
		}
	}
	idle := keptBlock("a long note")
	idle.entries[0] = []string{"A"}
	reject("count/entry-without-records", "The count is not checked.", "CSV-COUNT-RANGE", draft(100, idle))

	const sum = "The sum of the widths is not checked."
	reject("width/sum-129", sum, "CSV-WIDTH-SUM", draft(100, sample(2, [6]int{22, 22, 22, 21, 21, 21})))
	reject("width/sum-192", sum, "CSV-WIDTH-SUM", draft(100, sample(2, [6]int{32, 32, 32, 32, 32, 32})))
	idle.entries[0], idle.widths = nil, [6]int{32, 32, 32, 32, 0, 1}
	reject("width/sum-129-without-records", sum, "CSV-WIDTH-SUM", draft(100, idle))

	for _, tag := range []string{"C", "L", "N", "K"} {
		reject("run/empty-"+strings.ToLower(tag), "A run of nothing is accepted.", "CSV-RUN-EMPTY", swap(validStream(), "K3\n", tag+"0\nK3\n"))
	}
	reject("run/empty-after-the-text", "A run of nothing is accepted.", "CSV-RUN-EMPTY", swap(validStream(), "abc", "abcK0\n"))

	const records, length = "The record count is not compared with the runs.", "The text length is not compared with the runs."
	for _, c := range []struct {
		name            string
		records, length int
		note, rule      string
	}{
		{"record-count/one-too-many", 1, 0, records, "CSV-RECORDS-MISMATCH"}, {"record-count/one-too-few", -1, 0, records, "CSV-RECORDS-MISMATCH"},
		{"text-length/one-too-many", 0, 1, length, "CSV-LENGTH-MISMATCH"}, {"text-length/one-too-few", 0, -1, length, "CSV-LENGTH-MISMATCH"},
		{"text-length/a-line-too-few", 0, -len(sampleLine), length, "CSV-LENGTH-MISMATCH"},
	} {
		off := sample(12, usualWidths)
		off.records, off.length = off.records+c.records, off.length+c.length
		reject(c.name, c.note, c.rule, draft(1000, off))
	}
	split := sample(3, usualWidths)
	zeros := split.record([6]uint64{})
	split.length, split.runs = 4*len(sampleLine), strings.Repeat("L2\n"+zeros+zeros, 2)
	reject("record-count/passed-in-the-second-run", records, "CSV-RECORDS-MISMATCH", draft(1000, split))
	reject("text-length/passed-by-kept-bytes", length, "CSV-LENGTH-MISMATCH", swap(validStream(), "K3\nabc", "K4\nabcd"))
	reject("text-length/missed-by-kept-bytes", length, "CSV-LENGTH-MISMATCH", swap(validStream(), "K3\nabc", "K2\nab"))
	reject("text-length/run-after-the-text", length, "CSV-LENGTH-MISMATCH", swap(validStream(), "abc", "abcK1\nd"))
	reject("text-length/no-runs", length, "CSV-LENGTH-MISMATCH", draft(100, block{length: 5, base: "0"}))
	more, fewer := keptBlock("ab"), keptBlock("cd")
	more.length, fewer.length = 3, 1
	reject("text-length/right-only-in-sum", length, "CSV-LENGTH-MISMATCH", draft(100, more, fewer))

	bomb := block{length: vectors.MaxRows, records: vectors.MaxRows / 8, base: "0", entries: tight.entries}
	bomb.entries[0], bomb.runs = []string{strings.Repeat("S", 8192)}, fmt.Sprintf("L%d\n", bomb.records)
	reject("text-length/gigabyte-from-no-bytes", "The text length is compared only after the block.", "CSV-LENGTH-MISMATCH", draft(vectors.MaxRows, bomb))
}

func badRecords(b *cases.Builder) {
	// Fast decoders take the last records of a block by another path than the first.
	const records = 16
	places := []struct {
		name     string
		position int
	}{{"first", 0}, {"last", records - 1}}

	for i, name := range dictionaryNames {
		for _, place := range places {
			var indices [6]uint64
			indices[i] = 2
			b.Case(fmt.Sprintf("index/%s-at-the-count-%s", name, place.name), "An index is clamped, wrapped or not checked.", "CSV-INDEX-RANGE").
				Reject(seal(draft(1000, sample(records, usualWidths).with(place.position, indices))))
		}
		for _, bit := range []int{8, 16, 31} {
			widths, indices := usualWidths, [6]uint64{}
			widths[i], indices[i] = bit+1, 1<<bit
			b.Case(fmt.Sprintf("index/%s-bit-%d", name, bit), "The top bit of an index is lost, or read as a sign.", "CSV-INDEX-RANGE").
				Reject(seal(draft(1000, sample(records, widths).with(1, indices))))
		}
		empty := sample(records, usualWidths)
		if empty.widths[i] = 0; name != "send" && name != "recv" {
			empty.length -= records * len(empty.entries[i][0])
		}
		empty.entries[i] = nil
		b.Case("index/"+name+"-has-no-entries", "A missing entry reads as empty, or as 0.", "CSV-INDEX-RANGE").Reject(seal(draft(1000, empty.with(0, [6]uint64{}))))

		fewer := sample(records, usualWidths)
		var second [6]uint64
		second[i], fewer.entries[i] = 1, fewer.entries[i][:1]
		b.Case("index/"+name+"-of-the-block-before", "An entry of the block before is still there.", "CSV-INDEX-RANGE").
			Reject(seal(draft(1000, sample(2, usualWidths), fewer.with(1, second))))
	}

	// There is a case for each way in which a decoder may print a time that is out of range. The block's
	// length matches that text, so that only a check of the range rejects the block.
	for _, c := range []struct{ name, base, delta, back, printed string }{
		{"minus-one", "5000", "-5001", "5001", "-1"},
		{"minus-one-unsigned", "5000", "-5001", "5001", "18446744073709551615"},
		{"two-to-the-63", maxTime, "1", "-1", plus("0", 63)},
		{"two-to-the-63-wrapped", maxTime, "1", "-1", "-" + plus("0", 63)},
	} {
		for _, place := range places {
			for _, field := range []string{"send", "recv"} {
				bad := sample(records, usualWidths)
				bad.base, bad.length = c.base, bad.length+2*records*(len(c.base)-len(bad.base))+len(c.printed)-len(c.base)
				if field == "recv" {
					bad.entries[3][1] = c.delta
					bad = bad.with(place.position, [6]uint64{3: 1})
				} else {
					// The receive time and the next send time are back in range.
					bad.entries[2], bad.entries[3][1] = []string{"0", c.delta, c.back}, c.back
					zeros := bad.record([6]uint64{})
					run := strings.Repeat(zeros, place.position) + bad.record([6]uint64{2: 1, 3: 1}) + bad.record([6]uint64{2: 2}) + strings.Repeat(zeros, records)
					bad.runs = fmt.Sprintf("L%d\n", records) + run[:records*len(zeros)]
				}
				b.Case(fmt.Sprintf("time/%s-%s-%s", field, c.name, place.name), "A time out of range is printed.", "CSV-TIME-RANGE").Reject(seal(draft(1000, bad)))
			}
		}
	}
}
