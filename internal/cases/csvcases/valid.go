package csvcases

import (
	"fmt"
	"strings"

	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaincsv"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

func choices(b *cases.Builder) {
	text := []byte(ticks(0, 7, "\r\n") + "halt\nresume\n" + ticks(7, 17, "\n") + tick(17))
	for _, c := range []struct {
		name, note, rule, choice string
		option                   int
	}{
		{"all-kept", "Kept lines that could be records are rejected.", "CSV-KEPT", plaincsv.ChooseKeepLine, 1},
		{"cr-in-size", "An entry loses its final CR.", "CSV-TEXT-ENTRY", plaincsv.ChooseCRInSize, 1},
		{"base-zero", "The first delta is taken to be 0.", "CSV-SEND-FIRST", plaincsv.ChooseBaseTime, 1},
		{"base-greatest", "The first delta is taken to be 0.", "CSV-SEND-FIRST", plaincsv.ChooseBaseTime, 2},
		{"entries-as-they-occur", "The decoder sorts the entries, or wants them sorted.", "CSV-DICT-AS-WRITTEN", plaincsv.ChooseEntryOrder, 1},
		{"entries-descending", "The decoder sorts the entries, or wants them sorted.", "CSV-DICT-AS-WRITTEN", plaincsv.ChooseEntryOrder, 2},
		{"unused-entries", "An unused entry is rejected or skipped.", "CSV-DICT-AS-WRITTEN", plaincsv.ChooseSpareEntry, 1},
		{"repeated-entries", "The decoder puts the entries in a set.", "CSV-DICT-AS-WRITTEN", plaincsv.ChooseSpareEntry, 2},
		{"least-widths", "The decoder derives the widths from the counts.", "CSV-WIDTH-AS-WRITTEN", plaincsv.ChooseWidth, 1},
		{"one-bit-wider", "The decoder derives the widths from the counts.", "CSV-WIDTH-AS-WRITTEN", plaincsv.ChooseWidth, 2},
		{"widest", "A record of 128 bits is cut or rejected.", "CSV-RECORD-WIDE", plaincsv.ChooseWidth, 3},
		{"a-run-for-each-line", "Neighbouring runs with one tag are rejected.", "CSV-SEND-ACROSS-RUNS", plaincsv.ChooseSplitRun, 1},
		{"padding-of-ones", "Padding is checked, or leaks into the size.", "CSV-PADDING-IGNORED", plaincsv.ChoosePadding, 127},
	} {
		b.Case(c.name, c.note, c.rule).Valid(text, func(choice plain.Choice) int {
			if choice.Name == c.choice {
				return c.option
			}
			return 0
		})
	}
	b.Case("short-blocks", "A block has to be full, or to end with a line.", "CSV-BLOCK-ALONE").Valid(text, func(choice plain.Choice) int {
		if choice.Name == plaincsv.ChooseBlockLength {
			return choice.Options - 130
		}
		return 0
	})
	for seed := range uint64(10) {
		random := series.NewRand(seed)
		b.Case(fmt.Sprintf("mixed-%d", seed), "Two freedoms go wrong together.", "CSV-RUNS").Valid(text, func(choice plain.Choice) int {
			if random.Below(3) > 0 {
				return 0
			}
			return random.Below(choice.Options)
		})
	}
}

// everyIndex returns a block and its text. The records take turns in using the second
// entry of each dictionary whose indices are at least one bit wide.
func everyIndex(widths [6]int) (block, []byte) {
	b := sample(12, widths)
	b.runs = "L12\n"
	var text []byte
	send := 5000
	for row := range b.records {
		var n [6]uint64
		if field := row % 6; widths[field] > 0 {
			n[field] = 1
		}
		b.runs += b.record(n)
		send += int(n[2])
		e := b.entries
		text = fmt.Appendf(text, "%s,%s,%d,%d,%s,%s\n", e[0][n[0]], e[1][n[1]], send, send+2*int(n[3]), e[4][n[4]], e[5][n[5]])
	}
	return b, text
}

func handMade(b *cases.Builder) {
	accept := func(name, note, rule string, text string, blocks ...block) {
		size := 1
		for _, block := range blocks {
			size = max(size, block.length)
		}
		b.Case(name, note, rule).Accept(seal(draft(size, blocks...)), []byte(text))
	}
	withWidths := func(name, note, rule string, widths [6]int) {
		block, text := everyIndex(widths)
		accept(name, note, rule, string(text), block)
	}
	for i, name := range dictionaryNames {
		widths := [6]int{3, 3, 3, 3, 3, 3}
		widths[i] = 0
		withWidths(name+"-width-0", "An index of no bits is misread.", "CSV-WIDTH-AS-WRITTEN", widths)
		widths[i] = 32
		withWidths(name+"-width-32", "A mask of 32 bits overflows.", "CSV-WIDTH-AS-WRITTEN", widths)
	}
	for shift := range 8 {
		withWidths(fmt.Sprintf("width-32-after-%d-bits", shift), "An index that spans five bytes is misread.", "CSV-WIDTH-AS-WRITTEN", [6]int{shift, 32, 1, 1, 1, 1})
	}
	for _, bits := range []int{65, 66, 71, 72, 73, 80, 95, 96, 97, 104, 112, 119, 120, 121, 127, 128} {
		var widths [6]int
		for i := range widths {
			widths[i] = (bits + i) / 6
		}
		withWidths(fmt.Sprintf("record-of-%d-bits", bits), "A record is read into one 64-bit word.", "CSV-RECORD-WIDE", widths)
	}
	withWidths("128-bits-then-width-0", "An index of no bits is read past the record.", "CSV-RECORD-WIDE", [6]int{32, 32, 32, 32, 0, 0})
	withWidths("last-index-in-the-last-byte", "A word is read past the record.", "CSV-RECORD-WIDE", [6]int{32, 32, 32, 28, 2, 2})

	accept("records-of-no-bytes", "The decoder counts records by their bytes.", "CSV-WIDTH-AS-WRITTEN", strings.Repeat(sampleLine, 20), sample(20, [6]int{}))

	// The shortest line that the record count allows, with every bound met exactly.
	tight := block{length: 8, records: 1, base: "0", entries: [6][]string{{""}, {""}, {"0"}, {"0"}, {""}, {""}}, runs: "L1\n"}
	accept("eight-bytes-a-record", "The bound on records is one too tight.", "CSV-BLOCK-LINE", ",,0,0,,\n", tight)
	tight.length, tight.records, tight.runs = 8*9, 9, "L9\n"
	accept("eight-bytes-for-nine-records", "The bound on records is one too tight.", "CSV-BLOCK-LINE", strings.Repeat(",,0,0,,\n", 9), tight)
	for i, name := range dictionaryNames {
		if name != "send" && name != "recv" {
			accept(name+"-entries-fill-the-length", "The bound on entries is one too tight.", "CSV-TEXT-ENTRY", sampleLine+sampleLine, withLongEntry(i, 0))
		}
	}

	commas := sample(2, usualWidths)
	commas.entries[0][0], commas.entries[1][0] = "A,", "FAST0"
	accept("commas-in-entries", "The decoder checks an entry's commas.", "CSV-TEXT-ENTRY", strings.Repeat("A,,FAST0,5000,5000,1.5,10\n", 2), commas)

	extremes := sample(2, usualWidths)
	extremes.entries[2][1], extremes.entries[3][1] = "-"+maxTime, maxTime
	accept("unused-extreme-deltas", "The decoder judges a delta that no record uses.", "CSV-DELTA-ENTRY", sampleLine+sampleLine, extremes)

	open := sample(8, usualWidths)
	zeros := open.record([6]uint64{})
	open.runs = "N6\n" + strings.Repeat(zeros, 6) + "K1\n\rL1\n" + zeros + "C1\n" + zeros + "K2\nabK2\ncd"
	line := strings.TrimSuffix(sampleLine, "\n")
	text := strings.Repeat(line, 6) + "\r" + line + "\n" + line + "\r\nabcd"
	open.length = len(text)
	accept("no-end-in-the-middle", "An N run has to be one last line, or a K run whole lines.", "CSV-END-NONE", text, open)

	idle := keptBlock("note")
	idle.base, idle.widths = maxTime, [6]int{32, 32, 32, 31, 1, 0}
	accept("widths-without-records", "A block without records has to have zeros in its header.", "CSV-DICTIONARY", "note", idle)
	accept("same-block-twice", "Equal blocks are taken for a repeat.", "CSV-BLOCK-ALONE", strings.Repeat(sampleLine, 4), sample(2, usualWidths), sample(2, usualWidths))
}

// withLongEntry returns a block of two lines in which a long, unused entry makes the four
// dictionaries of text excess bytes longer than the block's own text.
func withLongEntry(field, excess int) block {
	b := sample(2, usualWidths)
	spare := b.length + excess
	for _, i := range []int{0, 1, 4, 5} {
		spare -= len(strings.Join(b.entries[i], "\n")) + 1
	}
	b.entries[field][1] += strings.Repeat("x", spare)
	return b
}
