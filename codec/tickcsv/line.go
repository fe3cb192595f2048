package tickcsv

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
)

const (
	everyByte = 0x0101010101010101
	lowBits   = 0x7F * everyByte
	zeros     = '0' * everyByte
)

// commas are the offsets of the seven commas of a line.
type commas [7]int

// find records the commas of text[start:end], and reports whether there are exactly seven.
// It tests eight bytes at a time, and gathers a mask with a bit for each comma.
func (c *commas) find(text []byte, start, end int) bool {
	length := end - start
	if length >= 64 || start+64 > len(text) {
		return c.findSlowly(text, start, end)
	}
	line := (*[64]byte)(text[start:])
	var mask uint64
	for at := 0; at < length; at += 8 {
		x := binary.LittleEndian.Uint64(line[at&56:]) ^ ','*everyByte
		tops := ^(x&lowBits + lowBits | x | lowBits)         // the top bit of each byte that is a comma
		mask |= tops * 0x0002040810204081 >> 56 << (at & 56) // the product gathers those eight bits in its top byte
	}
	mask &= 1<<(length&63) - 1
	if bits.OnesCount64(mask) != len(c) {
		return false
	}
	for i := range c {
		c[i] = start + bits.TrailingZeros64(mask)
		mask &= mask - 1
	}
	return true
}

func (c *commas) findSlowly(text []byte, start, end int) bool {
	for i := range c {
		n := bytes.IndexByte(text[start:end], ',')
		if n < 0 {
			return false
		}
		c[i] = start + n
		start += n + 1
	}
	return bytes.IndexByte(text[start:end], ',') < 0
}

// parseTime returns the time that text[start:end] spells, or a negative number
// unless the decoder would print it as the same bytes (CSV-LINE-RECORD).
func parseTime(text []byte, start, end int) int64 {
	length := end - start
	if length < 1 || length > 19 || text[start] == '0' && length > 1 {
		return -1
	}
	// Parse the first 1 to 8 digits, padded with leading zeros, so that whole groups of eight remain.
	head := (length-1)&7 + 1
	var word uint64
	if start+8 <= len(text) {
		word = binary.LittleEndian.Uint64(text[start:])
	} else {
		var padded [8]byte
		copy(padded[:], text[start:])
		word = binary.LittleEndian.Uint64(padded[:])
	}
	digits := (word ^ zeros) << ((64 - 8*head) & 63)
	value, wrong := eightDigits(digits), notDigits(digits)
	for start += head; start < end; start += 8 {
		digits = binary.LittleEndian.Uint64(text[start:]) ^ zeros
		value = value*1e8 + eightDigits(digits)
		wrong |= notDigits(digits)
	}
	if wrong != 0 || value > math.MaxInt64 {
		return -1
	}
	return int64(value)
}

// notDigits is not zero if any byte is above 9.
func notDigits(digits uint64) uint64 {
	return (digits | (digits + 6*everyByte)) & (0xF0 * everyByte)
}

// eightDigits joins bytes from 0 to 9, the lowest byte being the first digit.
func eightDigits(digits uint64) uint64 {
	pairs := digits * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	fours := pairs * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	return fours * (10000<<32 + 1) >> 32
}

// spreadDigits is the inverse of eightDigits.
func spreadDigits(value uint64) uint64 {
	high := value * 109951163 >> 40 // value / 10000
	fours := high | (value-high*10000)<<32
	hundreds := fours * 10486 >> 20 & 0x0000007F0000007F // each half / 100
	pairs := hundreds | (fours-hundreds*100)<<16
	tens := pairs * 103 >> 10 & 0x000F000F000F000F // each quarter / 10
	return tens | (pairs-tens*10)<<8
}

// timeRoom is the most bytes that putTime touches.
const timeRoom = 24

// putTime prints a time and a comma at out[at:], and returns where they end.
func putTime(out []byte, at int, time uint64) int {
	var tail [2]uint64 // groups of eight digits, the last first
	groups := 0
	for ; time >= 1e8; groups++ {
		tail[groups&1], time = time%1e8, time/1e8
	}
	digits := spreadDigits(time)
	blank := bits.TrailingZeros64(digits|1<<56) & 56 // 8 bits for each leading zero
	binary.LittleEndian.PutUint64(out[at:], (digits|zeros)>>blank)
	at += 8 - blank>>3
	for ; groups > 0; groups-- {
		binary.LittleEndian.PutUint64(out[at:], spreadDigits(tail[(groups-1)&1])|zeros)
		at += 8
	}
	out[at] = ','
	return at + 1
}
