package csvcases

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/synthetic/futures"
	"github.com/tickproof/tickproof/vectors"
)

// withCounts returns lines whose six dictionaries have exactly these sizes.
// Each field cycles through its values with a different step, so no two fields are correlated.
func withCounts(counts [6]int) []byte {
	rows := 12
	for _, count := range counts {
		rows = max(rows, count)
	}
	var text []byte
	send := 0
	for row := range rows {
		var n [6]int
		for i, stride := range [6]int{37, 41, 43, 47, 53, 59} {
			n[i] = row * stride % counts[i]
		}
		word := func(i int) string { return strconv.FormatInt(int64(n[i]), 36) }
		send += n[2]
		text = fmt.Appendf(text, "%s,,%s,,%d,%d,%s,%s\n", word(0), word(1), send, send+n[3], word(4), word(5))
	}
	return text
}

func dictionaries(b *cases.Builder) {
	const formula = "A width is one off where the count is a power of two, or one less."
	for _, count := range []int{1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 63, 64, 127, 128, 255, 256, 257} {
		b.Case(fmt.Sprintf("all-of-%d", count), formula, "CSV-WIDTH-FORMULA", "CSV-RECORD").Canonical(withCounts([6]int{count, count, count, count, count, count}))
	}
	for i, name := range dictionaryNames {
		for _, count := range []int{2, 3, 4, 7, 8, 15, 16} {
			counts := [6]int{1, 1, 1, 1, 1, 1}
			counts[i] = count
			b.Case(fmt.Sprintf("%s-of-%d", name, count), formula, "CSV-WIDTH-FORMULA", "CSV-RECORD").Canonical(withCounts(counts))
		}
	}
	const padded = "A record is padded wrongly for some number of bits."
	for bits := 14; bits <= 25; bits++ {
		var counts [6]int
		for i := range counts {
			counts[i] = 1<<((bits+i)/6) - 1
		}
		b.Case(fmt.Sprintf("record-of-%d-bits", bits), padded, "CSV-RECORD").Canonical(withCounts(counts))
	}
	b.Case("record-of-64-bits", "A shift by 64 goes wrong.", "CSV-RECORD").Canonical(withCounts([6]int{1024, 1024, 1023, 1023, 1024, 1024}))
	const wide = "Indices are shifted in a 64-bit word, as the original once did."
	b.Case("record-of-65-bits", wide, "CSV-RECORD-WIDE").Canonical(withCounts([6]int{1025, 1024, 1023, 1024, 1024, 1024}))
	b.Case("record-of-67-bits", wide, "CSV-RECORD-WIDE").Canonical(withCounts([6]int{2048, 1024, 1024, 1024, 1024, 1024}))
	b.Case("symbol-of-65537", "An index or a count is held in 16 bits.", "CSV-RECORD", "CSV-WIDTH-FORMULA").Canonical(b.Series("distinct-lines", 1, 15*65537))
}

func blocks(b *cases.Builder) {
	sized := func(name, note string, size int, rules ...string) cases.Draft {
		return b.Case(name, note, rules...).With(codec.ParamBlock, int64(size))
	}
	const short = "A,F,B,0,50,51,1.5,1\r\nB,F,A,0,70,70,2.5,2\r\nA,F,A,0,60,62,1.5,3\r\n" // lines of 21 bytes
	for _, size := range []int{1, 7, 19, 20, 21, 22, 41, 42, 43, 62, 63, 64} {
		text := short
		if size == 1 {
			text = "a,\r\n\n"
		}
		sized(fmt.Sprintf("size-%d", size), "A block ends a byte or a line off.", size, "CSV-BLOCK-CUT").Canonical([]byte(text))
	}
	for size := 60; size <= 62; size++ {
		sized(fmt.Sprintf("open-last-line-size-%d", size), "A rest that just fits is cut at its last LF.", size, "CSV-BLOCK-CUT").Canonical([]byte(short[:61]))
	}
	sized("lf-first", "An LF in a block's first byte is not found.", 30, "CSV-BLOCK-CUT").Canonical([]byte("\n" + strings.Repeat("x", 40) + "\n"))
	sized("line-over-many-blocks", "A line has to fit a block.", 50, "CSV-BLOCK-CUT", "CSV-KEPT").Canonical([]byte(short + strings.Repeat("0123456789", 23) + "\n" + short))
	sized("rest-of-a-cut-line", "The rest of a cut line is not parsed as a line.", 50, "CSV-LINE-RECORD").Canonical([]byte(strings.Repeat("x,", 25) + short))
	sized("dictionaries-start-anew", "Entries or the previous time carry over.", 300, "CSV-BLOCK-ALONE").Canonical([]byte(ticks(0, 30, "\r\n")))
	sized("records-then-none", "A block without records keeps the earlier base time.", 63, "CSV-BASE-FIRST").Canonical([]byte(short + strings.Repeat("note\n", 13) + short))
	long := func(from, to int) (text string) {
		for n := from; n < to; n++ {
			text += fmt.Sprintf("OPTION 180316C0%04d000,,,,0,0,,\n", n)
		}
		return text
	}
	sized("long-values-start-anew", "Long entries carry over.", 4*len(long(0, 1)), "CSV-BLOCK-ALONE").Canonical([]byte(long(0, 4) + long(2, 6) + long(0, 2)))
	sized("greatest-size", "The greatest block size is refused.", maxBlockSize, "CSV-BLOCK-SIZE").Canonical([]byte(short))
	sized("empty-text", "The block size is not written for the empty text.", 5, "CSV-BLOCK-SIZE", "CSV-END-MARK").Canonical(nil)
	b.Case("longest-text", "The default block is shorter than 2^20 bytes.", "CSV-BLOCK-CUT").
		Canonical([]byte(strings.Repeat(strings.Repeat("S", 1024-10)+",,,,0,0,,\n", vectors.MaxRows/1024)))

	const refuse = "A block size out of range is used, or wraps into range."
	for _, size := range []int64{0, -1, maxBlockSize + 1, 1<<32 + 64} {
		name := strings.Replace(fmt.Sprintf("refuse-size-%d", size), "--", "-minus-", 1)
		b.Case(name, refuse, "CSV-BLOCK-SIZE-REFUSE").With(codec.ParamBlock, size).Refuse([]byte(short))
	}
	sized("refuse-size-0-for-empty-text", refuse, 0, "CSV-BLOCK-SIZE-REFUSE").Refuse(nil)
}

func sessions(b *cases.Builder) {
	const note = "A synthetic trading session does not come back."
	small, exchange := futures.All()[0], futures.All()[1]
	b.Case(small.Name, note, "CSV-RECORD").Canonical(small.Generate(small.Rows))
	b.Case(exchange.Name+"-in-blocks", note, "CSV-BLOCK-ALONE").With(codec.ParamBlock, 16384).Canonical(exchange.Generate(1000))
}
