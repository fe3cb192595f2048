package csvcases

import (
	"fmt"
	"math"
	"strings"

	"github.com/tickproof/tickproof/internal/cases"
)

func lines(b *cases.Builder) {
	b.Case("empty", "The empty text gets a block, or no stream at all.", "CSV-EMPTY-TEXT", "CSV-FIRST-LINE", "CSV-BLOCK-SIZE", "CSV-CHECKSUM").Canonical(nil)
	for _, c := range []struct{ name, note, rule, text string }{
		{"one-record", "A block of one record is laid out wrongly.", "CSV-RECORD", ticks(0, 1, "\r\n")},
		{"crlf", "The CR is lost, or left in the size.", "CSV-END-CRLF", ticks(0, 6, "\r\n")},
		{"lf", "LF lines are kept whole, or come back with a CR.", "CSV-END-LF", ticks(0, 6, "\n")},
		{"no-final-end", "A last line without an end is dropped or gets one.", "CSV-END-NONE", ticks(0, 5, "\r\n") + tick(5)},
		{"no-end-at-all", "A text without an LF is dropped or gets one.", "CSV-END-NONE", tick(0)},
		{"shortest-records", "Lines of nine and ten bytes are not taken as records.", "CSV-VALUE-EMPTY", strings.Repeat(",,,,0,0,,\n", 30) + ",,,,0,0,,"},
		{"one-lf-among-crlf", "The first line's end is used for all.", "CSV-SEND-ACROSS-RUNS", ticks(0, 4, "\r\n") + ticks(4, 5, "\n") + ticks(5, 9, "\r\n")},
		{"alternating-ends", "Runs of one line are merged or lose their end.", "CSV-RUN-KIND", ticks(0, 1, "\n") + ticks(1, 2, "\r\n") + ticks(2, 3, "\n") + ticks(3, 4, "\r\n") + tick(4)},
		{"cr-at-the-end", "A final CR is taken for a line end.", "CSV-END-NONE", ticks(0, 2, "\r\n") + ticks(2, 3, "\r")},
		{"cr-cr-lf", "More than one CR is stripped.", "CSV-VALUE-BYTES", ticks(0, 3, "\r\r\n")},
		{"cr-ends", "A lone CR splits lines.", "CSV-KEPT", ticks(0, 3, "\r")},
		{"lf-cr", "A CR after the LF joins the line end.", "CSV-VALUE-BYTES", ticks(0, 3, "\n\r")},
		{"header-row", "A line that does not parse is skipped.", "CSV-KEPT", "symbol,exchange,side,condition,sendtime,recvtime,price,size\r\n" + ticks(0, 4, "\r\n")},
		{"byte-order-mark", "A byte-order mark is stripped.", "CSV-VALUE-BYTES", "\xef\xbb\xbf" + ticks(0, 4, "\r\n")},
		{"utf-16", "Text is decoded as characters.", "CSV-KEPT", "\xff\xfe" + strings.Join(strings.Split(ticks(0, 2, "\r\n"), ""), "\x00") + "\x00"},
		{"blank-lines", "Blank lines are dropped, or get a run each.", "CSV-RUN-LONGEST", string(everywhere("\n\r\n\n"))},
		{"kept-between-records", "A kept line resets the previous send time.", "CSV-SEND-ACROSS-RUNS", ticks(1, 3, "\n") + "halt\n" + ticks(3, 5, "\n")},
		{"kept-last-without-end", "A kept last line gets a line end.", "CSV-KEPT", ticks(0, 3, "\n") + "ESH8,F,B,0,603"},
		{"only-lf", "A block without records lacks its dictionaries.", "CSV-DICTIONARY", "\n"},
		{"only-cr", "A lone CR is lost.", "CSV-KEPT", "\r"},
		{"only-crlf", "A blank line loses its CR.", "CSV-KEPT", "\r\n"},
		{"looks-like-a-stream", "The decoder searches for markers instead of counting.", "CSV-KEPT", string(seal(draft(100, sample(2, usualWidths))))},
		{"quoted-comma", "CSV quoting is applied.", "CSV-LINE-RECORD", string(everywhere("\"A,B\",F,B,0,5,6,1.5,1\n\"A,B\",F,0,5,6,1.5,1\n"))},
		{"other-separators", "A semicolon or tab divides fields.", "CSV-LINE-RECORD", string(everywhere("A;F;B;0;5;6;1.5;1\nA\tF\tB\t0\t5\t6\t1.5\t1\n"))},
	} {
		b.Case(c.name, c.note, c.rule).Canonical([]byte(c.text))
	}
	b.Case("noise", "Binary input is refused or altered.", "CSV-KEPT").Canonical(b.Series("noise-bytes", 1, 5000))
	b.Case("noise-without-records", "A kept run's count is cut to 16 bits.", "CSV-KEPT").Canonical(b.Series("noise-bytes", 2, 70000))

	for _, cell := range []string{"1", "1234567890"} {
		for fields := 1; fields <= 10; fields++ {
			b.Case(fmt.Sprintf("fields-%d-of-%d-bytes", fields, len(cell)), "A line with other than eight fields becomes a record.", "CSV-LINE-RECORD").
				Canonical(everywhere(strings.Repeat(cell+",", fields-1) + cell + "\n"))
		}
	}
	b.Case("trailing-comma", "An empty ninth field is ignored.", "CSV-LINE-RECORD").Canonical(everywhere(tick(0) + ",\n"))

	var sweep, nine string
	for length := range 60 {
		sweep += strings.Repeat("-", length) + ",,,,1,2,,\n"
		nine += ",,,,1,2,," + strings.Repeat("-", 45+length/4) + []string{",\n", "\n", ",-\n", "\r\n"}[length%4]
	}
	b.Case("empty-size-and-ninth-field", "A comma right after the seventh is missed.", "CSV-LINE-RECORD").
		Canonical(everywhere("A,F,B,0,5,6,1.5,,1\n"))
	b.Case("commas-at-every-offset", "A search by words misses a comma at some offset.", "CSV-LINE-RECORD").Canonical([]byte(sweep + ticks(0, 2, "\n")))
	b.Case("ninth-field-near-64-bytes", "A search by words misses a last comma.", "CSV-LINE-RECORD").Canonical([]byte(nine + strings.Repeat(",,,,1,2,,"+strings.Repeat("-", 55)+",\n", 2)))
}

func values(b *cases.Builder) {
	// Each value goes into every text field in turn, with ordinary lines around it.
	inFields := func(values ...string) []byte {
		var text strings.Builder
		for _, v := range values {
			fmt.Fprintf(&text, "%s,F,B,0,5,6,1.5,1\nA,%[1]s,B,0,5,6,1.5,1\nA,F,B,%[1]s,5,6,1.5,1\nA,F,B,0,5,6,%[1]s,1\nA,F,B,0,5,6,1.5,%[1]s\r\n", v)
		}
		return everywhere(text.String())
	}
	for _, c := range []struct {
		name, note, rule string
		values           []string
	}{
		{"empty", "Empty fields are dropped by splitting.", "CSV-VALUE-EMPTY", []string{""}},
		{"at-sign", "The original's delimiter splits an entry.", "CSV-VALUE-BYTES", []string{"@ES", "A@B", "@"}},
		{"spaces", "Entries are split at spaces, or trimmed.", "CSV-VALUE-BYTES", []string{"GE:BF Z8-H9-M9", " A", "A ", " ", "\tA\t"}},
		{"quotes", "Quotation marks or escapes are interpreted.", "CSV-VALUE-BYTES", []string{`"A"`, `"`, `\`, `\n`, "%s"}},
		{"line-breaks-of-unicode", "Lines are split at other breaks than LF.", "CSV-VALUE-BYTES", []string{"A\rB", "\r", "A\vB\f", "\x1c", "\x85", "\u0085", "\u2028"}},
		{"zero-bytes", "Entries are C strings, or padded with zeros.", "CSV-VALUE-BYTES", []string{"A", "A\x00", "A\x00\x00", "\x00", "", "A\x00B"}},
		{"not-utf-8", "Entries are decoded as characters.", "CSV-VALUE-BYTES", []string{"\xff", "\xfe", "\xc3", "\xed\xa0\x80", "\xac", "\x8a"}},
		{"letter-case", "Letter case is folded.", "CSV-DICT-DISTINCT", []string{"b", "B", "a", "A"}},
		{"trailing-zeros", "Prices pass through a number.", "CSV-VALUE-SPELLING", []string{"1.5", "1.50", "1.500", "1.", "1", "1.0"}},
		{"leading-zeros", "Sizes pass through a number.", "CSV-VALUE-SPELLING", []string{"7", "007", "0", "00", "-0", "+7", ".5", "-0.0"}},
		{"numbers-that-overflow", "Long numbers wrap or round.", "CSV-VALUE-SPELLING", []string{"4294967296", "9007199254740993", "18446744073709551616", "0.10000000000000000001"}},
		{"not-numbers", "A price or size has to be a number.", "CSV-VALUE-SPELLING", []string{"NaN", "1e5", "0x10", "n/a"}},
		{"keywords", "The decoder searches for markers instead of counting.", "CSV-TEXT-ENTRY", []string{"end", "esc 1 1", "=00000000", "K1", "block 1 0 0"}},
		{"names-of-properties", "A dictionary is an object with inherited keys.", "CSV-DICT-DISTINCT", []string{"__proto__", "constructor", "toString"}},
		{"sort-numbers-as-text", "Prices or sizes are sorted by value.", "CSV-SORT-TEXT", []string{"9", "10", "100", "-13", "-2", "89.5"}},
		{"sort-unsigned", "Bytes are compared as signed.", "CSV-SORT-TEXT", []string{"\x80", "\x7f", "\xff", "\x01"}},
		{"sort-prefix-first", "The LF or a comma takes part in sorting, or esc is sorted as three fields.", "CSV-SORT-TEXT", []string{"A\t", "A!", "A", "A-", "A\x0b"}},
		{"sort-not-by-utf-16", "Entries are sorted as characters, or by a locale.", "CSV-SORT-TEXT", []string{"\U00010000", "\uffee", "é", "z", "Z", "e\u0301"}},
	} {
		b.Case(c.name, c.note, c.rule).Canonical(inFields(c.values...))
	}

	var every, lengths, places strings.Builder
	for c := 255; c >= 0; c-- {
		fmt.Fprintf(&every, "%s,,,,0,0,,\n", []byte{byte(c)})
	}
	b.Case("every-byte", "One byte value is special.", "CSV-VALUE-BYTES").Canonical([]byte(every.String()))
	for length := range 35 {
		fmt.Fprintf(&lengths, "%sa,,,,0,0,%s,%[1]sb\n%[1]sb,,,,0,0,%[2]s,%[1]sa\n", strings.Repeat("x", length), strings.Repeat("\x00", length))
	}
	b.Case("every-length", "Values are told apart by their first bytes only.", "CSV-DICT-DISTINCT").Canonical([]byte(lengths.String() + lengths.String()))
	for _, length := range []int{8, 15, 16, 17} {
		for at := range length {
			for _, c := range []string{"\x01", "\x10", "\x80"} {
				fmt.Fprintf(&places, "%s,,,,0,0,,\n", strings.Repeat("\x00", at)+c+strings.Repeat("\x00", length-at-1))
			}
		}
	}
	b.Case("differ-in-one-bit", "A key made of words drops a bit.", "CSV-DICT-DISTINCT").Canonical([]byte(places.String()))
	for _, length := range []int{0, 1, 7, 8, 9, 14, 15, 16} {
		line := "A,F,B,0,5,6,1.5," + "0123456789abcdef"[:length]
		b.Case(fmt.Sprintf("last-value-of-%d-bytes", length), "A value at the very end of the text gets an entry of its own.", "CSV-DICT-DISTINCT").
			Canonical([]byte(strings.Repeat(line+"\n", 6) + line))
	}
	b.Case("esc-split-differently", "Exchange, side and condition are joined without commas.", "CSV-DICT-DISTINCT").
		Canonical([]byte("A,FB,,0,5,6,1,1\nA,F,B,0,5,6,1,1\nA,,FB,0,5,6,1,1\nA,CME,Bid,Open,5,6,1,1\n"))
	b.Case("symbol-of-66000-bytes", "A line or an entry has to fit 64 KiB.", "CSV-TEXT-ENTRY").
		Canonical([]byte(ticks(0, 3, "\n") + strings.Repeat(strings.Repeat("LONG", 16500)+tick(3)+"\n", 2) + ticks(4, 7, "\n")))
}

func times(b *cases.Builder) {
	at := func(send, recv any) string { return fmt.Sprintf("A,F,B,0,%v,%v,1.5,1\n", send, recv) }
	series := func(times ...int64) []byte {
		var text string
		for i, time := range times {
			text += at(time, times[(i+1)%len(times)])
		}
		return everywhere(text)
	}
	b.Case("steady", "The first delta is left out, or taken from zero.", "CSV-SEND-FIRST", "CSV-BASE-FIRST").Canonical([]byte(at(500, 500) + at(510, 510) + at(520, 520)))
	b.Case("receive-after-send", "The receive delta is taken from the line before.", "CSV-RECV-TIME").Canonical([]byte(at(500, 503) + at(510, 519) + at(511, 514) + at(600, 600)))
	b.Case("receive-before-send", "A negative receive delta wraps.", "CSV-TIME-BACK").Canonical([]byte(at(500, 499) + at(510, 0)))
	b.Case("send-goes-back", "A negative send delta wraps.", "CSV-TIME-BACK").Canonical([]byte(at(500, 500) + at(499, 499) + at(0, 0) + at(7, 7)))
	b.Case("zero", "Time 0 means that there is no previous time.", "CSV-SEND-TIME").Canonical(everywhere(at(0, 0) + at(9, 9) + at(0, 1)))
	b.Case("base-after-kept-line", "The base time is taken from a kept line.", "CSV-BASE-FIRST").Canonical([]byte(at(400, "x") + at(500, 500) + at(900, "x") + at(501, 501)))
	b.Case("sort-deltas", "Deltas are sorted as text, or unsigned.", "CSV-SORT-DELTA").Canonical(series(1000, 1009, 1019, 1119, 1117, 1104, 1103, 1003))
	b.Case("far-deltas", "Deltas are compared by subtracting.", "CSV-SORT-DELTA").Canonical(series(0, math.MaxInt64, 1, 1<<62+5, 3, 1<<32+3, 2))
	b.Case("greatest", "The extreme times or deltas overflow.", "CSV-TIME-WIDE").Canonical(series(math.MaxInt64, 0, math.MaxInt64, math.MaxInt64, math.MaxInt64-1))
	b.Case("nanoseconds", "Times pass through a double.", "CSV-TIME-WIDE").Canonical(series(1767000000123456789, 1767000000123456790, 1767000000987654321))
	for _, bit := range []int{31, 32, 53} {
		edge := int64(1) << bit
		b.Case(fmt.Sprintf("around-bit-%d", bit), "Times or deltas are held in too narrow a type.", "CSV-TIME-WIDE").Canonical(series(edge-1, edge, edge+1, 0, edge+1, 1, edge))
	}
	var powers, digits []int64
	for n, power := 1, int64(1); n <= 19; n, power = n+1, power*10 {
		powers = append(powers, power-1, power)
		digits = append(digits, 1234567890987654321/power, 8976543201928374650/power)
	}
	b.Case("powers-of-ten", "A time is read or printed wrongly where it gains a digit.", "CSV-TIME-WIDE").Canonical(series(powers...))
	b.Case("every-length", "A time of some length is read or printed wrongly.", "CSV-TIME-WIDE").Canonical(series(digits...))
	b.Case("groups-of-digits", "Division by multiplying is off by one.", "CSV-SEND-TIME").
		Canonical(series(99990000, 99989999, 90000000, 89999999, 99009900, 98999899, 90909090, 89898989, 69697979, 10000100, 19991999))
	for _, text := range []string{",,,,1,2,,", ",,,,1,234,,", ",,,,12,34567,,", ",,,,12,345678,,", ",,,,12,3x,,"} {
		b.Case(fmt.Sprintf("last-line-of-%d-bytes-%s", len(text), strings.Trim(text[6:], ",")), "A time near the end of the text is misread.", "CSV-LINE-RECORD").
			Canonical([]byte(ticks(0, 1, "\n") + text))
	}

	for _, c := range []struct{ name, time string }{
		{"empty", ""}, {"leading-zero", "007"}, {"two-zeros", "00"}, {"zero-first-of-nine", "093000123"}, {"negative", "-1"},
		{"minus-zero", "-0"}, {"plus", "+1"}, {"fraction", "1.0"}, {"exponent", "1e3"}, {"hexadecimal", "0x10"},
		{"underscore", "1_000"}, {"space-before", " 1"}, {"space-after", "1 "}, {"cr-after", "1\r"}, {"arabic-digit", "\u0663"}, {"superscript", "\xb2"},
		{"just-too-large", "9223372036854775808"}, {"nineteen-nines", strings.Repeat("9", 19)}, {"wraps-to-one", "18446744073709551617"},
		{"twenty-digits", "20000000000000000000"}, {"five-thousand-digits", strings.Repeat("1", 5000)},
	} {
		text := at(c.time, 5) + at(5, c.time)
		if len(c.time) < 100 {
			text = string(everywhere(text))
		}
		b.Case("no-time/"+c.name, "A field that is no time makes a record, or a failure.", "CSV-LINE-RECORD", "CSV-KEPT").Canonical([]byte(text))
	}
	for _, stray := range []byte{'/', ':', '?', '@', ' ', 0x10, 'q', 0xb1, 0xca, 0xcf} {
		var text string
		for i := range 19 {
			time := []byte("1111111111111111111")
			time[i] = stray
			text += at(string(time), 5)
		}
		b.Case(fmt.Sprintf("no-time/byte-%02x-at-every-place", stray), "A test for digits passes another byte.", "CSV-LINE-RECORD", "CSV-KEPT").Canonical([]byte(text))
	}
}
