package csvcases

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/plain"
)

func badChecksums(b *cases.Builder) {
	three := draft(10, keptBlock("one\n"), keptBlock("two\n"), keptBlock("six\n"))
	whole := string(seal(three))
	reject := func(name, note, rule, stream string) { b.Case(name, note, rule).Reject([]byte(stream)) }

	// Only one checksum is wrong in each case. The later ones are computed over the wrong one, so they match.
	pieces := strings.SplitAfter(three, blank)
	for i, place := range []string{"first", "second", "third", "end"} {
		head := string(seal(strings.Join(pieces[:i+1], "")))
		head, digits := head[:len(head)-9], head[len(head)-9:len(head)-1]
		with := func(name, note, checksum string) {
			reject(place+"/"+name, note, "CSV-CHECKSUM-MISMATCH", string(seal(head+checksum+strings.Join(pieces[i+1:], ""))))
		}
		sum := crc32.ChecksumIEEE([]byte(head))
		const unchecked, lax = "A checksum is not checked in full.", "A checksum may be spelled another way."
		with("top-bit", unchecked, fmt.Sprintf("%08x\n", sum^1<<31))
		with("low-bit", unchecked, fmt.Sprintf("%08x\n", sum^1))
		with("zeros", "Zero stands for no checksum.", "00000000\n")
		with("capitals", lax, strings.ToUpper(digits)+"\n")
		with("space-for-lf", lax, digits+" ")
		with("crlf", lax, digits+"\r\n")
		with("nine-digits", lax, "0"+digits+"\n")
	}

	// A checksum that begins with a zero, which printing without padding loses.
	for n := 0; ; n++ {
		text := fmt.Sprintf("note %d\n", n)
		stream := seal(draft(1<<23, keptBlock(text)))
		if bytes.Contains(stream, []byte("\n=00")) {
			b.Case("leading-zeros", "A checksum is not padded to eight digits.", "CSV-CHECKSUM").Canonical([]byte(text))
			break
		}
	}

	start, rest, _ := strings.Cut(whole, "\n")
	parts := make([]string, 4) // the three blocks and the end
	for i := range 3 {
		at := strings.Index(rest, "=") + len(blank)
		parts[i], rest = rest[:at], rest[at:]
	}
	parts[3] = rest
	for _, c := range []struct {
		name  string
		order []int
	}{
		{"first-dropped", []int{1, 2}}, {"second-dropped", []int{0, 2}}, {"last-dropped", []int{0, 1}}, {"all-dropped", nil},
		{"first-repeated", []int{0, 0, 1, 2}}, {"last-repeated", []int{0, 1, 2, 2}}, {"swapped", []int{0, 2, 1}},
	} {
		stream := start + "\n"
		for _, i := range append(c.order, 3) {
			stream += parts[i]
		}
		reject("blocks/"+c.name, "Blocks are checked only one by one.", "CSV-CHECKSUM-MISMATCH", stream)
	}

	const trailing = "The decoder stops at the end mark and looks no further."
	reject("trailing/lf", trailing, "CSV-TRAILING", whole+"\n")
	reject("trailing/zero-byte", trailing, "CSV-TRAILING", whole+"\x00")
	reject("trailing/second-stream", trailing, "CSV-TRAILING", whole+whole)
	reject("trailing/second-end", trailing, "CSV-TRAILING", string(seal(three+"end\n"+blank)))
	reject("trailing/after-the-empty-text", trailing, "CSV-TRAILING", string(seal(draft(10)))+"x")
}

func damage(b *cases.Builder) {
	const cut = "A cut stream gives text and no error."
	small := b.Case("uncut", "The stream that the other cases damage does not come back.", "CSV-RECORD").With("block", 99).
		Canonical([]byte("A,F,B,0,9,9,1,2\r\n#\nB,F,B,0,7,8,1,3"))
	b.Case("cut", cut, "CSV-CUT").Cuts(small)

	two := seal(draft(999, sample(16, [6]int{9, 9, 9, 9, 9, 9}), keptBlock("note\n")))
	second, end := bytes.LastIndex(two, []byte("block ")), bytes.LastIndex(two, []byte("end\n"))
	b.Case("cut-of-two-blocks", cut, "CSV-CUT").Cuts(two, second-60, second-17, second-11, second-10, second-1, second, second+1, end-12, end-1, end)

	// A flipped bit in a number or a keyword breaks a rule besides the checksum's. The copies
	// with recomputed checksums show whether the decoder checks that rule too.
	var checksums []int
	for at := range small {
		if small[at] == '=' && at+len(blank) <= len(small) && small[at+len(blank)-1] == '\n' {
			checksums = append(checksums, at+1)
		}
	}
	for at := range small {
		bit := 8*at + at%8
		flipped := bytes.Clone(small)
		flipped[at] ^= 0x80 >> (bit % 8)
		asRead(b, fmt.Sprintf("flip/bit-%d", bit), "A flipped bit goes unnoticed.", flipped)
		if at >= checksums[0] {
			continue
		}
		bit = 8*at + 7 - at%3
		flipped = bytes.Clone(small)
		flipped[at] ^= 0x80 >> (bit % 8)
		for _, digits := range checksums {
			copy(flipped[digits:], fmt.Sprintf("%08x", crc32.ChecksumIEEE(flipped[:digits])))
		}
		asRead(b, fmt.Sprintf("flip-and-mend/bit-%d", bit), "With its checksums mended, a changed stream is judged wrongly.", flipped)
	}
}

// asRead adds a case that expects what the plain reader does with the stream: reject it, or decode it.
func asRead(b *cases.Builder, name, note string, stream []byte) {
	if reading := b.Format.Read(stream, nil, plain.Options{}); reading.Err != nil {
		b.Case(name, note, reading.Err.Rule).Reject(stream)
	} else {
		b.Case(name, note, "CSV-RUNS").Accept(stream, reading.Values)
	}
}
