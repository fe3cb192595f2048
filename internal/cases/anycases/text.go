package anycases

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
)

var ordinaryLines = []string{
	"6AH8,F,B,0,60306043,60306043,90.51,10",
	"GEM8-GEU8,F,A,0,60306050,60306051,-0.14,115",
	"6AH8,F,A,0,60306050,60306050,90.52,3",
}

// strictText has eight fields on every line, and CRLF after it.
func strictText(lines ...string) string { return strings.Join(lines, "\r\n") + "\r\n" }

func text(corpus *cases.Corpus) {
	textFields(corpus.Family("fields"))
	textLines(corpus.Family("lines"))
	textLengths(corpus.Family("lengths"))

	b := corpus.Family("damage")
	add := func(name string, text []byte) {
		b.Case(name, "Cut and damaged copies of the codec's own output are decoded too.", "ANY-ROUND-TRIP").Damage().RoundTrip(text)
	}
	for _, lines := range []int{1, 2, 3, 5, 9, 20} {
		add(fmt.Sprintf("futures/%d-lines", lines), b.Series("futures-text", uint64(lines), lines))
	}
	for _, lines := range []int{2, 8, 30} {
		add(fmt.Sprintf("repeated/%d-lines", lines), b.Series("repeated-text", 0, lines))
		add(fmt.Sprintf("distinct/%d-lines", lines), b.Series("distinct-text", 0, lines))
	}
	add("lf", []byte(strings.Join(ordinaryLines, "\n")+"\n"))
	add("no-final-line-end", []byte(strings.Join(ordinaryLines, "\r\n")))
	add("noise", b.Series("noise-bytes", 1, 40))
}

type spelling struct{ name, text string }

func textFields(b *cases.Builder) {
	words := []spelling{
		{"empty", ""}, {"lower-case", "b"}, {"two-letters", "AB"}, {"space", " "}, {"inner-space", "GE:BF Z8-H9-M9"},
		{"leading-space", " A"}, {"trailing-space", "A "}, {"tab", "A\tB"}, {"at-sign", "A@B"}, {"bar", "A|B"}, {"semicolon", "A;B"},
		{"quoted", `"A"`}, {"lone-quote", `A"`}, {"backslash", `A\`}, {"percent", "%s%n"}, {"hash", "#A"}, {"digits", "007"},
		{"utf-8", "\u00c9\u20ac\U0001f4c8"}, {"latin-1", "\xc9\xff"}, {"zero-byte", "A\x00B"}, {"control-z", "\x1a"},
		{"unicode-line-ends", "A\u0085B\u2028C\vD\fE"},
	}
	integers := []spelling{
		{"zero", "0"}, {"leading-zeros", "007"}, {"two-zeros", "00"}, {"plus", "+7"}, {"negative", "-7"}, {"negative-zero", "-0"},
		{"empty", ""}, {"spaced", " 7 "}, {"fraction", "7.5"}, {"point-zero", "7.0"}, {"exponent", "1e3"}, {"hex", "0x1F"}, {"word", "N/A"},
		{"2-to-the-16", "65536"}, {"2-to-the-31", "2147483648"}, {"2-to-the-32", "4294967296"}, {"milliseconds", "1767002400123"},
		{"past-2-to-the-53", "9007199254740993"}, {"largest-int64", "9223372036854775807"}, {"2-to-the-63", "9223372036854775808"},
		{"least-int64", "-9223372036854775808"}, {"2-to-the-64", "18446744073709551616"}, {"forty-digits", strings.Repeat("1234567890", 4)},
		{"underscore", "1_000"}, {"other-digits", "\u0667"}, {"end-of-day", "24:00:00"}, {"leap-second", "23:59:60"},
	}
	prices := []spelling{
		{"whole", "-13"}, {"one-decimal", "89.5"}, {"trailing-zero", "90.510"}, {"point-zero", "90.0"}, {"bare-point", "90."},
		{"no-leading-zero", ".51"}, {"leading-zero", "090.51"}, {"plus", "+90.51"}, {"zero", "0"}, {"negative-zero", "-0.00"},
		{"six-decimals", "145.124535"}, {"one-ulp-off", "0.30000000000000004"}, {"beyond-a-double", "90.5100000000000000000001"},
		{"tiny", "0.000000001"}, {"exponent", "9.051E1"}, {"nan", "NaN"}, {"infinity", "-inf"}, {"thirty-seconds", "120'16"}, {"empty", ""},
	}
	for field, column := range []struct {
		name      string
		spellings []spelling
	}{
		{"symbol", words}, {"exchange", words}, {"side", words}, {"condition", words},
		{"send-time", integers}, {"receive-time", integers}, {"price", prices}, {"size", integers},
	} {
		for _, s := range column.spellings {
			fields := strings.Split(ordinaryLines[0], ",")
			fields[field] = s.text
			line := strings.Join(fields, ",")
			const note = "A field is parsed and printed again, trimmed, or split at a byte that the codec keeps for itself."
			b.Case(column.name+"/"+s.name+"/first", note, "ANY-TEXT-FIELDS").RoundTrip([]byte(strictText(line, ordinaryLines[1])))
			b.Case(column.name+"/"+s.name+"/middle", note, "ANY-TEXT-FIELDS").RoundTrip([]byte(strictText(ordinaryLines[0], line, ordinaryLines[2])))
		}
	}

	times := func(name, rule string, pairs ...int64) {
		var lines []string
		for pair := range slices.Chunk(pairs, 2) {
			lines = append(lines, fmt.Sprintf("6AH8,F,B,0,%d,%d,90.51,10", pair[0], pair[1]))
		}
		b.Case("times/"+name, "A difference of times is held in too few bits, or without its sign.", rule).RoundTrip([]byte(strictText(lines...)))
	}
	const now = 60306043
	times("go-back", "ANY-ORDER", now, now, now-1, now-1, now+5, now+5)
	times("past-midnight", "ANY-ORDER", 86399999, 86399999, 0, 1)
	times("received-before-sent", "ANY-ORDER", now, now-3, now+1, now+1)
	for _, power := range []int{7, 8, 15, 16, 31, 32, 53} {
		times(fmt.Sprintf("gap-of-2-to-the-%d", power), edges.StepRule(1<<power), now, now, now+1<<power, now+1<<power)
		times(fmt.Sprintf("delay-of-2-to-the-%d", power), edges.StepRule(1<<power), now, now+1<<power, now+1, now+1)
	}
	b.Case("price/equal-in-three-spellings", "Prices that are equal as numbers share an entry.", "ANY-TEXT-FIELDS").
		RoundTrip([]byte(strictText("A,F,B,0,1,1,1.5,1", "A,F,B,0,1,1,1.50,1", "A,F,B,0,1,1,01.5,1")))
	b.Case("symbol/prefixes-and-cases", "Symbols that begin alike, or differ in case, share an entry.", "ANY-TEXT-FIELDS").
		RoundTrip([]byte(strictText("GE,F,B,0,1,1,1,1", "GEM8,F,B,0,1,1,1,1", "ge,F,B,0,1,1,1,1", "G,F,B,0,1,1,1,1")))
	b.Case("side/joined-fields-collide", "Exchange, side and condition are joined with nothing between them.", "ANY-TEXT-FIELDS").
		RoundTrip([]byte(strictText("A,FB,,0,1,1,1,1", "A,F,B,0,1,1,1,1", "A,F,,B0,1,1,1,1")))
}

func textLines(b *cases.Builder) {
	add := func(name, text string) {
		const note = "A line end is changed, added or dropped, or a line that does not parse is skipped."
		b.Case(name, note, "ANY-TEXT-LINES").RoundTrip([]byte(text))
	}
	for _, end := range []spelling{{"crlf", "\r\n"}, {"lf", "\n"}, {"cr", "\r"}, {"cr-crlf", "\r\r\n"}, {"lf-cr", "\n\r"}} {
		body := strings.Join(ordinaryLines, end.text)
		add(end.name+"/after-every-line", body+end.text)
		add(end.name+"/no-final-one", body)
		add(end.name+"/two-final-ones", body+end.text+end.text)
		add(end.name+"/alone", end.text)
		add(end.name+"/once-among-crlf", ordinaryLines[0]+"\r\n"+ordinaryLines[1]+end.text+ordinaryLines[2]+"\r\n")
	}
	for _, odd := range []spelling{
		{"header", "symbol,exchange,side,condition,sendtime,recvtime,price,size"},
		{"blank", ""}, {"spaces", "  "}, {"comment", "# open"}, {"only-commas", ",,,,,,,"},
		{"seven-fields", "6AH8,F,B,0,60306043,60306043,90.51"}, {"nine-fields", ordinaryLines[0] + ",1"}, {"final-comma", ordinaryLines[0] + ","},
		{"semicolons", strings.ReplaceAll(ordinaryLines[0], ",", ";")}, {"tabs", strings.ReplaceAll(ordinaryLines[0], ",", "\t")},
		{"quoted-comma", `"6A,H8",F,B,0,60306043,60306043,90.51,10`}, {"quoted-line-end", "\"6A\r\nH8\",F,B,0,60306043,60306043,90.51,10"},
		{"byte-order-mark", "\ufeff" + ordinaryLines[0]}, {"nuls", "\x00\x00"}, {"control-z", "\x1a"}, {"not-utf-8", "\xff\xfe\xc3"},
	} {
		add(odd.name+"/alone", strictText(odd.text))
		for at, place := range []string{"first", "middle", "last"} {
			add(odd.name+"/"+place, strictText(slices.Insert(slices.Clone(ordinaryLines[:2]), at, odd.text)...))
		}
	}
	whole := strictText(ordinaryLines[:2]...)
	for _, lost := range []int{1, 3, 6, 20} {
		add(fmt.Sprintf("last-line-lacks-%d-bytes", lost), whole[:len(whole)-lost])
	}
	add("utf-16", "\xff\xfe"+strings.Join(strings.Split(whole, ""), "\x00")+"\x00")
	var every []byte
	for value := range 256 {
		every = append(every, byte(value))
	}
	add("every-byte", string(every))
}

func textLengths(b *cases.Builder) {
	b.Case("empty", "No text comes back as a line, or not at all.", "ANY-EMPTY").RoundTrip(nil)
	for _, one := range []spelling{{"letter", "A"}, {"zero-byte", "\x00"}, {"comma", ","}, {"ff", "\xff"}} {
		b.Case("one-byte/"+one.name, "A text shorter than any record is lost.", "ANY-SINGLE").RoundTrip([]byte(one.text))
	}
	add := func(name, note, series string, counts ...int) {
		for _, count := range counts {
			rule := "ANY-ROUND-TRIP"
			if count >= 100 {
				rule = "ANY-LONG"
			}
			b.Case(fmt.Sprintf(name, count), note, rule).RoundTrip(b.Series(series, uint64(count), count))
		}
	}
	add("futures/%d-lines", "A count or a buffer goes wrong at one length.", "futures-text", 1, 2, 3, 7, 8, 9, 127, 128, 255, 256, 257, 1024, 1025, 5000, 20000)
	add("repeated/%d-lines", "A dictionary of one entry gives records of no bits, or a count of repeats overflows.", "repeated-text", 1, 2, 9, 256, 257, 4097, 32769)
	add("distinct/%d-lines", "An index is a bit too narrow, or a record passes 64 bits.", "distinct-text",
		2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 255, 256, 257, 1024, 1025, 4096, 4097, 8193, 16385)
	add("long-symbol/%d-bytes", "A field or a line outgrows its length byte or its buffer.", "long-field-text", 15, 16, 31, 32, 127, 128, 255, 256, 1024, 4096, 65536, 70000)
	add("noise/%d-bytes", "A buffer is sized for text that compresses.", "noise-bytes", 2, 100, 4096, 70000)
	longest, text := b.Longest("short-lines", "ANY-LONG")
	longest.RoundTrip(text)
}
