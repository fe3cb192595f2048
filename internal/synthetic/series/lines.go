package series

import "fmt"

func init() { generators["distinct-lines"] = distinctLines }

// distinctLines is tick text in lines of 15 bytes, no two of the first 2^20
// with the same symbol.
func distinctLines(r *Rand, rows int) []byte {
	var text []byte
	for symbol := r.Word(); len(text) < rows; symbol += 0x9e377 {
		text = fmt.Appendf(text, "%05x,,,,0,0,,\n", symbol&0xfffff)
	}
	return text[:rows]
}
