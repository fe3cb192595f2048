package tickcsv

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
)

// key is a delta, or a text of at most keyBytes with its length in the top byte.
type key struct{ low, high uint64 }

const keyBytes = 15

// keyMasks[n] keeps the first n bytes of a key.
var keyMasks = func() (masks [keyBytes + 1]key) {
	for n := range masks {
		masks[n] = key{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// hashSeed is random so that a crafted text cannot make all its keys collide. The stream
// does not depend on it, since entries are sorted before they are written.
var hashSeed = key{rand.Uint64(), rand.Uint64()}

// span is a part of a block's text.
type span struct{ start, end uint32 }

// collector gathers the distinct values of one field of a block. It gives each
// an id in order of arrival, and later its index in sorted order.
type collector struct {
	slots   []uint32          // open addressing; an id plus one, or 0
	keys    []key             // by id
	spans   []span            // by id, for texts
	long    map[string]uint32 // serial numbers of the texts that are too long for a key
	indices []uint32          // by id, after appendSorted
	order   []uint32          // the ids in sorted order
}

func (c *collector) reset() {
	c.keys, c.spans, c.long = c.keys[:0], c.spans[:0], nil
	c.resize(64)
}

func (c *collector) resize(slots int) {
	c.slots = slices.Grow(c.slots[:0], slots)[:slots]
	clear(c.slots)
}

// find returns the slot that holds k, or the empty one where it belongs.
func (c *collector) find(k key) *uint32 {
	high, low := bits.Mul64(k.low^hashSeed.low, k.high^hashSeed.high)
	for at := uint((high ^ low) * 0x9E3779B97F4A7C15 >> 32); ; at++ {
		slot := &c.slots[at&uint(len(c.slots)-1)]
		if *slot == 0 || c.keys[*slot-1] == k {
			return slot
		}
	}
}

// insert fills an empty slot. The table stays at most a quarter full, so that
// nearly every lookup ends at its first slot.
func (c *collector) insert(slot *uint32, k key) uint32 {
	c.keys = append(c.keys, k)
	*slot = uint32(len(c.keys))
	if 4*len(c.keys) > len(c.slots) {
		c.resize(2 * len(c.slots))
		for id, k := range c.keys {
			*c.find(k) = uint32(id + 1)
		}
	}
	return uint32(len(c.keys) - 1)
}

func (c *collector) deltaID(delta int64) uint32 {
	k := key{low: uint64(delta)}
	slot := c.find(k)
	if *slot == 0 {
		return c.insert(slot, k)
	}
	return *slot - 1
}

// textID returns the id of text[start:end].
func (c *collector) textID(text []byte, start, end int) uint32 {
	var k key
	if length := uint(end - start); length <= keyBytes && start+16 <= len(text) {
		word, mask := text[start:start+16], &keyMasks[length]
		k.low = binary.LittleEndian.Uint64(word) & mask.low
		k.high = binary.LittleEndian.Uint64(word[8:])&mask.high | uint64(length)<<56
	} else {
		k = c.slowKey(text[start:end])
	}
	slot := c.find(k)
	if *slot == 0 {
		c.spans = append(c.spans, span{uint32(start), uint32(end)})
		return c.insert(slot, k)
	}
	return *slot - 1
}

// slowKey makes the key of a value that is too near the end of the text for a 16-byte load,
// or too long for a key. A long value's key is its serial number.
func (c *collector) slowKey(value []byte) key {
	if len(value) <= keyBytes {
		word := [16]byte{keyBytes: byte(len(value))}
		copy(word[:], value)
		return key{binary.LittleEndian.Uint64(word[:]), binary.LittleEndian.Uint64(word[8:])}
	}
	serial, known := c.long[string(value)]
	if !known {
		if c.long == nil {
			c.long = map[string]uint32{}
		}
		serial = uint32(len(c.long))
		c.long[string(value)] = serial
	}
	return key{uint64(serial), (keyBytes + 1) << 56}
}

// appendSorted writes the entries (CSV-SORT-TEXT, CSV-SORT-DELTA) and sets c.indices.
func (c *collector) appendSorted(dst, text []byte, deltas bool) []byte {
	c.order = c.order[:0]
	for id := range c.keys {
		c.order = append(c.order, uint32(id))
	}
	delta := func(id uint32) int64 { return int64(c.keys[id].low) }
	value := func(id uint32) []byte { return text[c.spans[id].start:c.spans[id].end] }
	if deltas {
		slices.SortFunc(c.order, func(a, b uint32) int { return cmp.Compare(delta(a), delta(b)) })
	} else {
		slices.SortFunc(c.order, func(a, b uint32) int { return bytes.Compare(value(a), value(b)) })
	}
	c.indices = slices.Grow(c.indices[:0], len(c.order))[:len(c.order)]
	for index, id := range c.order {
		c.indices[id] = uint32(index)
		if deltas {
			dst = strconv.AppendInt(dst, delta(id), 10)
		} else {
			dst = append(dst, value(id)...)
		}
		dst = append(dst, '\n')
	}
	return dst
}
