package series

import (
	"bytes"
	"fmt"

	"github.com/tickproof/tickproof/internal/synthetic/futures"
)

// In these series of text, a row is a line.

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
