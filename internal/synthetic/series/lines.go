package series

import (
	"fmt"
	"strings"
)

func init() {
	generators["distinct-lines"] = distinctLines
	generators["short-lines"] = shortLines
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
