package ticktablecases

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/plain"
)

const lacksCheck = "A check is missing. The checksums are right, so only that check finds the fault."

func (b builder) badHeaders() {
	reject := func(name, rule string, stream []byte) {
		b.draft("bad-headers/"+name, lacksCheck, rule).Reject(sealed(stream))
	}
	// header returns a stream of no rows. Each column is a type, a length and a name.
	header := func(count byte, columns string) []byte {
		return fmt.Appendf(nil, "TKTB\x01\x00%c%s\x00\x00\x00\x00TEND", count, columns)
	}
	one := header(1, "\x06\x01n")
	reject("magic", "TABLE-MAGIC", cases.Patched(one, 3, 1, 'C'))
	for _, version := range []int64{0, 2, 129} {
		reject(fmt.Sprint("version-", version), "TABLE-MAGIC", cases.Patched(one, 4, 1, version))
	}
	for _, unit := range []int64{5, 255} {
		reject(fmt.Sprint("unit-", unit), "TABLE-UNIT-RANGE", cases.Patched(one, 5, 1, unit))
	}
	for _, code := range []int64{11, 64, 127, 139, 255} {
		reject(fmt.Sprint("type-", code), "TABLE-TYPE-RANGE", cases.Patched(one, 7, 1, code))
	}
	var columns string
	for i := range 65 {
		columns += fmt.Sprintf("\x06\x02%02d", i)
	}
	reject("0-columns", "TABLE-COLUMNS-RANGE", header(0, ""))
	reject("65-columns", "TABLE-COLUMNS-RANGE", header(65, columns))
	for _, c := range [][2]string{
		{"empty", ""}, {"of-65-bytes", string(bytes.Repeat([]byte("n"), 65))}, {"with-a-space", "a b"}, {"with-a-comma", "a,b"},
		{"with-a-line-feed", "a\n"}, {"with-a-zero-byte", "a\x00"}, {"outside-ascii", "é"}, {"after-a-dot", ".a"},
		{"after-a-minus", "-a"}, {"twice", "bid"}, {"twice-in-another-case", "Bid"},
	} {
		reject("name-"+c[0], "TABLE-NAME-INVALID", header(2, fmt.Sprintf("\x06\x03bid\x06%c%s", len(c[1]), c[1])))
	}

	zeros := words + constant(0)
	for _, rows := range []uint32{0, 65537, 1 << 31} {
		reject(fmt.Sprint("rows-", rows), "TABLE-ROWS-RANGE", b.framed("n:i64", rows, block(zeros)))
	}
	reject("too-many-cells", "TABLE-CELLS-RANGE",
		b.framed(wide(9, 0, "u8").ColumnList(), 1<<19/9+1, block(slices.Repeat([]cases.Bits{zeros}, 9)...)))

	t := newTable("at:time", ints(5, 9, 7))
	timed := b.write(t, t.params(), nil)
	at := bytes.Index(timed, []byte("TBLK"))
	reject("block-mark", "TABLE-BLOCK-MARK", cases.Patched(timed, at+3, 1, 'X'))
	reject("unfinished-append", "TABLE-BLOCK-MARK", cases.Patched(timed, at, 4, 0x77656eff))
	reject("end-mark", "TABLE-BLOCK-MARK", cases.Patched(timed, len(timed)-1, 1, 'X'))
	for _, length := range []int64{1<<25 + 1, 1<<32 - 1} {
		reject(fmt.Sprint("length-", length), "TABLE-LENGTH-RANGE", cases.Patched(timed, at+8, 4, length))
	}
	reject("least-time-too-low", "TABLE-TIME-MISMATCH", cases.Patched(timed, at+12, 8, 4))
	reject("least-time-too-high", "TABLE-TIME-MISMATCH", cases.Patched(timed, at+12, 8, 6))
	reject("greatest-time-too-low", "TABLE-TIME-MISMATCH", cases.Patched(timed, at+20, 8, 7))
	reject("greatest-time-too-high", "TABLE-TIME-MISMATCH", cases.Patched(timed, at+20, 8, 10))
	reject("times-without-their-column", "TABLE-TIME-MISMATCH", cases.Patched(timed, 7, 1, 6))
	reject("byte-after-the-end", "TABLE-TRAILING", append(slices.Clone(timed), 0))
	b.draft("bad-headers/two-streams", lacksCheck, "TABLE-TRAILING").Reject(slices.Concat(timed, timed))

	other := b.write(t, codec.Params{codec.ParamColumns: "on:time"}, nil)
	b.draft("bad-headers/block-of-another-table", "The header checksum does not continue the file checksum.", "TABLE-CHECKSUM-MISMATCH").
		Reject(slices.Concat(other[:at], timed[at:]))
}

func (b builder) badColumns() {
	reject := func(name, rule, list string, data []byte) {
		b.draft("bad-columns/"+name, lacksCheck, rule).Reject(b.framed(list, 2, data))
	}
	fives := words + constant(5)
	whole := block(fives)
	reject("no-column", "STREAM-CUT", "n:i64", nil)
	reject("one-column-of-two", "STREAM-CUT", "a:i64,b:i64", whole)
	reject("column-past-its-block", "STREAM-CUT", "n:i64", whole[:len(whole)-1])
	for _, excess := range []uint64{5, 40, 200, 5000} {
		reject(fmt.Sprintf("column-%d-bytes-past-its-block", excess), "STREAM-CUT", "n:i64",
			slices.Concat(cases.Varint(uint64(whole[0])+excess).Bytes(), whole[1:]))
	}
	// Its offsets run on into the checksum and past the stream, by a small part of its length.
	const longRows = 1000
	long := block(words + flat(0, 1, [2]int64{0, 8}) + withLength(cases.Bits("1").Times(8*longRows)))
	for _, excess := range []int{1, 20, 100} {
		b.draft(fmt.Sprintf("bad-columns/long-column-%d-bytes-past-its-block", excess), lacksCheck, "STREAM-CUT").
			Reject(b.framed("n:i64", longRows, long[:len(long)-excess]))
	}
	reject("column-cut-by-its-length", "STREAM-CUT", "a:i64,b:i64", slices.Concat([]byte{whole[0] - 1}, whole[1:len(whole)-1], whole))
	reject("length-of-64-bits", "STREAM-CUT", "n:i64", slices.Concat(cases.Varint(1<<63+uint64(whole[0])).Bytes(), whole[1:]))
	reject("length-of-65-bits", "VARINT-OVERFLOW", "n:i64",
		slices.Concat([]byte{whole[0] | 0x80}, bytes.Repeat([]byte{0x80}, 8), []byte{2}, whole[1:]))
	reject("byte-after-a-column", "TABLE-COLUMN-END", "n:i64", block(fives+"00000000"))
	reject("byte-after-the-columns", "TABLE-BLOCK-END", "n:i64", append(block(fives), 0))
	for form := uint64(5); form < 8; form++ {
		reject(fmt.Sprint("form-", form), "TABLE-FORM-RANGE", "x:f64", block(grid(form, 2)+constant(5)))
	}
	reject("integers-as-xor", "TABLE-FORM-RANGE", "n:i64", block(xorForm+cases.Uint(5, 64)+"0"))
	reject("integers-on-a-grid", "TABLE-FORM-RANGE", "n:u64", block(grid(2, 0)+constant(5)))
	for _, scale := range []uint64{23, 31} {
		reject(fmt.Sprint("scale-", scale), "TABLE-SCALE-RANGE", "x:f64", block(grid(2, scale)+constant(5)))
	}
	reject("reference-in-the-first", "TABLE-REFERENCE-RANGE", "n:i64", block("000 01 0"+constant(5)))
	for _, back := range []uint64{2, 1<<32 + 1, 1<<64 - 1} {
		reject(fmt.Sprint("reference-", back), "TABLE-REFERENCE-RANGE", "a:i64,b:i64", block(fives, "000"+small(back)+"0"+constant(5)))
	}
	nulls := markedWords + constant(8) + small(0) + constant(5)
	reject("forbidden-null", "TABLE-NULL-FORBIDDEN", "n:i64", block(nulls))
	reject("forbidden-null-with-exceptions", "TABLE-NULL-FORBIDDEN", "n:i64", block(markedWords+constant(8)+small(2)+constant(7)+constant(5)))
	reject("null-allowed-elsewhere", "TABLE-NULL-FORBIDDEN", "a:i64?,b:i64", block(fives, nulls))
	reject("no-exceptions", "TABLE-EXCEPTION-COUNT", "n:i64", block(markedWords+constant(9)+small(0)+constant(5)))
	for _, count := range []uint64{1, 3, 1<<32 + 2} {
		reject(fmt.Sprintf("%d-exceptions-for-2", count), "TABLE-EXCEPTION-COUNT", "n:i64",
			block(markedWords+constant(9)+small(count)+constant(7)+constant(5)))
	}
	reject("unused-exception", "TABLE-EXCEPTION-COUNT", "n:i64", block(markedWords+constant(0)+small(1)+constant(7)+constant(5)))
	reject("xor-without-a-window", "XOR-NO-WINDOW", "x:f64", block(xorForm+cases.Uint(5, 64)+"10"))
	reject("xor-window-of-65", "XOR-WINDOW-RANGE", "x:f64", block(xorForm+cases.Uint(5, 64)+"11 11111 100010"+cases.Uint(1, 34)))
}

func (b builder) badSequences() {
	reject := func(name, rule string, sequence cases.Bits) {
		b.draft("bad-sequences/"+name, lacksCheck, rule).Reject(b.framed("n:i64", 2, block(words+sequence)))
		if rule == "STREAM-CUT" {
			return // the fields after it would fill the gap
		}
		b.draft("bad-sequences/as-marks/"+name, lacksCheck, rule).
			Reject(b.framed("n:i64", 2, block(markedWords+sequence+small(0)+constant(5))))
		b.draft("bad-sequences/as-exceptions/"+name, lacksCheck, rule).
			Reject(b.framed("n:i64", 2, block(markedWords+constant(9)+small(2)+sequence+constant(5))))
		// Only this fault is found after the last row, where each form may have code of its own.
		for form := uint64(2); form <= 4 && rule == "TABLE-OFFSETS-LENGTH"; form++ {
			b.draft(fmt.Sprintf("bad-sequences/in-form-%d/%s", form, name), lacksCheck, rule).
				Reject(b.framed("x:f64", 2, block(grid(form, 2)+sequence)))
		}
	}
	none, code := withLength(""), withLength(firstStates)
	reject("sized-of-65-bits", "TABLE-NUMBER-WIDTH", "0"+cases.Uint(65, 7)+"0"+cases.Uint(5, 64)+sized(1)+"00000000 1 1"+none)
	reject("small-of-65-bits", "TABLE-NUMBER-WIDTH", "0"+sized(0)+sized(1)+"00000000 0"+cases.Uint(0, 64)+"1"+cases.Uint(0, 64)+"1"+none)
	for _, c := range [][2]string{{"65", "01"}, {"66", "00"}} {
		// It has the length of a field of 64 bits, so the rest is sound for a decoder that stops counting there.
		reject("small-that-starts-with-"+c[0]+"-zeros", "TABLE-NUMBER-WIDTH",
			"0"+sized(0)+sized(1)+"00000000"+cases.Uint(0, 64)+cases.Bits(c[1])+cases.Uint(1, 62)+"1"+none)
	}
	reject("sized-of-65-bits-with-none-following", "TABLE-NUMBER-WIDTH", "0"+cases.Uint(65, 7)+sized(1)+"00000000 1 1"+none)
	reject("width-64", "TABLE-BIN-WIDTH", flat(0, 1, [2]int64{0, 64})+withLength(cases.Bits("0").Times(128)))
	reject("width-below-0", "TABLE-BIN-WIDTH", flat(0, 1, [2]int64{0, -1})+none)
	reject("width-256", "TABLE-BIN-WIDTH", flat(0, 1, [2]int64{0, 256})+none)
	reject("width-of-an-unused-bin", "TABLE-BIN-WIDTH", flat(0, 1, [2]int64{}, [2]int64{0, 64})+onlyZeros+code+none)
	reject("offsets-too-short", "TABLE-OFFSETS-LENGTH", flat(0, 1, [2]int64{0, 2})+withLength("01 1"))
	reject("offsets-too-long", "TABLE-OFFSETS-LENGTH", flat(0, 1, [2]int64{0, 2})+withLength("01 11 0"))
	reject("offsets-past-the-column", "STREAM-CUT", flat(0, 1, [2]int64{0, 60})+small(120))
	reject("unneeded-offsets-past-the-column", "STREAM-CUT", flat(0, 1, [2]int64{})+small(120))
	for _, length := range []uint64{200, 100_000, 1<<64 - 8} {
		reject(fmt.Sprintf("code-of-%d-bits-past-the-column", length), "STREAM-CUT", twoBins+onlyZeros+small(length)+firstStates+none)
	}
	reject("group-3", "TABLE-GROUP-RANGE", twoBins+"11 0100 0"+small(16)+code+none)
	reject("17-bins-in-pairs", "TABLE-GROUP-RANGE", flat(0, 1, make([][2]int64, 17)...)+"01 0100 0"+small(16)+code+none)
	reject("5-bins-in-fours", "TABLE-GROUP-RANGE", flat(0, 1, make([][2]int64, 5)...)+"10 0100 0"+small(16)+code+none)
	for _, log := range []uint64{0, 3, 13, 15} {
		reject(fmt.Sprint("table-log-", log), "TABLE-LOG-RANGE",
			twoBins+"00"+cases.Uint(log, 4)+"0"+small(1<<log)+withLength(cases.Bits("0").Times(8*int(log)))+none)
	}
	reject("table-log-15-without-weights", "TABLE-LOG-RANGE", twoBins+"00 1111"+none+none)
	reject("group-3-without-a-code", "TABLE-GROUP-RANGE", twoBins+"11"+none)
	for _, weight := range []uint64{17, 1<<32 + 16} {
		reject(fmt.Sprint("weight-", weight), "TABLE-WEIGHT-SUM", twoBins+"00 0100 0"+small(weight)+code+none)
	}
	reject("weight-in-an-unused-table", "TABLE-WEIGHT-SUM", twoBins+"00 0100 1"+small(9)+small(9)+small(16)+small(16)+small(17)+code+none)
	reject("code-too-long", "TABLE-CODE-LENGTH", twoBins+onlyZeros+withLength(firstStates+"0")+none)
	reject("code-too-short", "TABLE-CODE-LENGTH", twoBins+onlyZeros+withLength(firstStates[1:])+none)
	reject("no-bits-after-the-last-symbols", "TABLE-CODE-LENGTH", twoBins+"00 0100 0"+small(8)+code+none)
}

func (b builder) damage() {
	t := newTable("at:time,price:f64?", steadyTimes(5), floats(101.3, 101.35, 0, 101.3, 101.25)).withNulls(1, 2)
	p := t.params().With(codec.ParamBlock, 3)
	stream := b.write(t, p, nil)
	b.draft("cuts/two-blocks", "A cut stream is taken for a whole one, perhaps at the edge of a block.", "STREAM-CUT").
		Params(t.params()).Cuts(stream)
	for at := range stream {
		flipped := cases.Patched(stream, at, 1, int64(stream[at]^1<<(at%8)))
		rule := b.Read(flipped, nil, plain.Options{}).Err.Rule
		b.draft(fmt.Sprint("flips/in-byte-", at), "A checksum is not compared, or does not cover this byte.", rule).Reject(flipped)
	}
}
