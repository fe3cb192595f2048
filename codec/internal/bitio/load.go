package bitio

import "encoding/binary"

// Load returns the bits from pos on. Only the top [WordBits] are sure to come from
// the stream. It needs eight bytes there.
func Load(buf []byte, pos uint64) uint64 {
	at := pos >> 3
	return binary.BigEndian.Uint64(buf[at:at+8:at+8]) << (pos & 7)
}

// Load64 returns the 64 bits from pos on. It needs nine bytes there.
func Load64(buf []byte, pos uint64) uint64 {
	at := pos >> 3
	nine := buf[at : at+9 : at+9]
	return binary.BigEndian.Uint64(nine)<<(pos&7) | uint64(nine[8])<<(pos&7)>>8
}

// Peek is [Load64] for any pos, with zeros past the end.
func Peek(buf []byte, pos uint64) uint64 {
	if pos>>3+9 <= uint64(len(buf)) {
		return Load64(buf, pos)
	}
	var padded [9]byte
	copy(padded[:], buf[min(pos>>3, uint64(len(buf))):])
	return Load64(padded[:], pos&7)
}

// SafeEnd returns the bit position at which a fast loop must stop starting rows. The 32 bytes
// after it hold the longest row of any format, and whatever its loads read beyond the row.
// The rest of the stream is left to a [Reader], which can report that it is truncated.
func SafeEnd(buf []byte) uint64 { return uint64(max(len(buf)-32, 0)) * 8 }
