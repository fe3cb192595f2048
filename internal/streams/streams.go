// Package streams has two helpers for messages about bytes: where two streams first
// differ, and their bits as text.
package streams

import "bytes"

// CommonPrefix returns the number of bytes with which a and b begin alike.
func CommonPrefix(a, b []byte) (n int) {
	if bytes.Equal(a, b) {
		return len(a)
	}
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// BitText returns some bits of a stream as zeros and ones, top bit first.
func BitText(stream []byte, from, width int64) string {
	text := make([]byte, width)
	for i := range text {
		at := from + int64(i)
		text[i] = '0' + stream[at/8]>>(7-at%8)&1
	}
	return string(text)
}
