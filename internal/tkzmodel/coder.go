package tkzmodel

import "slices"

// Coder is the carry-less binary arithmetic coder, in either direction.
type Coder struct {
	low, high uint32
	window    uint32 // the decoder's four bytes of the payload
	decoding  bool
	buf       []byte
	pos       int // bytes written or read; a decoder may pass the end
}

// flushBytes is how many bytes end a payload, and how many a decoder reads ahead.
const flushBytes = 4

// StartEncoding makes c append to dst.
func (c *Coder) StartEncoding(dst []byte) {
	*c = Coder{high: 1<<32 - 1, buf: dst, pos: len(dst)}
}

func (c *Coder) startDecoding(payload []byte) {
	*c = Coder{high: 1<<32 - 1, decoding: true, buf: payload}
	for range flushBytes {
		c.readByte()
	}
}

// Reserve makes room for the output of some decisions, and for the flush.
func (c *Coder) Reserve(decisions int) {
	if need := 4*decisions + flushBytes; len(c.buf)-c.pos < need {
		c.buf = slices.Grow(c.buf[:c.pos], need)
		c.buf = c.buf[:cap(c.buf)]
	}
}

// Code writes bit, or reads a bit and ignores the argument. The probability of
// a one is p/4096.
func (c *Coder) Code(p int32, bit uint32) uint32 {
	mid := c.low + uint32(uint64(c.high-c.low)*uint64(p)>>12)
	if c.decoding {
		bit = 0
		if c.window <= mid {
			bit = 1
		}
	}
	if bit == 1 {
		c.high = mid
	} else {
		c.low = mid + 1
	}
	for (c.low^c.high)>>24 == 0 {
		if c.decoding {
			c.readByte()
		} else {
			c.buf[c.pos] = byte(c.low >> 24)
			c.pos++
		}
		c.low, c.high = c.low<<8, c.high<<8|0xFF
	}
	return bit
}

func (c *Coder) readByte() {
	c.window <<= 8
	if c.pos < len(c.buf) {
		c.window |= uint32(c.buf[c.pos])
	}
	c.pos++
}

// Range returns the coder's interval, both ends included.
func (c *Coder) Range() (low, high uint32) { return c.low, c.high }

// Flush ends the output and returns it.
func (c *Coder) Flush() []byte {
	return append(c.buf[:c.pos], byte(c.low>>24), byte(c.low>>16), byte(c.low>>8), byte(c.low))
}
