package series

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/tickproof/tickproof/internal/synthetic/futures"
)

// In a series named "-text", rows counts lines unless its comment says otherwise. In one named "-lines" it counts bytes.

func futuresText(r *Rand, rows int) []byte {
	preset, _ := futures.Lookup("futures-small")
	preset.Seed = r.Word()
	return preset.Generate(rows)
}

func repeatedText(_ *Rand, rows int) []byte { return bytes.Repeat([]byte("A,F,B,0,1,1,1,1\r\n"), rows) }

// distinctText has a new symbol, price, size and pair of time deltas on every line.
func distinctText(_ *Rand, rows int) (text []byte) {
	for i := range int64(rows) {
		sent := i * (i + 1) / 2
		text = fmt.Appendf(text, "S%d,F,B,0,%d,%d,%d.5,%d\r\n", i, sent, sent+i, i, i+1)
	}
	return text
}

// oneLongField has a symbol of that many bytes.
func oneLongField(_ *Rand, length int) []byte {
	return append(bytes.Repeat([]byte("Z"), length), ",F,B,0,60306043,60306043,90.51,10\r\n"...)
}

// distinctLines is tick text in lines of 15 bytes, no two of the first 2^20
// with the same symbol.
func distinctLines(r *Rand, rows int) []byte {
	var text []byte
	for symbol := r.Word(); len(text) < rows; symbol += 0x9e377 {
		text = fmt.Appendf(text, "%05x,,,,0,0,,\n", symbol&0xfffff)
	}
	return text[:rows]
}

// shortLines is tick text of the given number of bytes, with as many lines as fit.
// The last line's symbol takes up what is left over.
func shortLines(_ *Rand, size int) []byte {
	const line = "A,,,,1,1,1,1\r\n"
	return []byte(strings.Repeat(line, size/len(line)-1) + strings.Repeat("Z", size%len(line)) + line)
}
