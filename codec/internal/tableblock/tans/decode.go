package tans

import (
	"math/bits"

	"github.com/tickproof/tickproof/codec/internal/bitio"
)

// laneStride keeps the lanes of a round from sharing a cache set.
const laneStride = MaxCount/Lanes + 64

// Decoder holds the tables and buffers of decoding. They have fixed sizes, so
// that no stream can lead the inner loop out of them, and the assembly reaches
// them all from one register.
type Decoder struct {
	// states index table. The class of the lane's previous symbol is part of a
	// state, so that context costs nothing when decoding.
	states [Lanes]uint32
	// An entry of table has the bits to read in its low byte, the symbol's label in
	// the next, and in its top half the number that those bits are added to.
	table [Classes << MaxLog]uint32
	lanes [Lanes][laneStride]byte
	// code has a spare byte in front and padding behind, since a load takes a whole word.
	code   [1 + maxCodeBytes + 16]byte
	spread spread
}

// Decode decodes the length bits at bit start of stream, and reports whether the
// symbols took exactly those. It fills out, which has whole lanes, with their labels.
func (d *Decoder) Decode(out []byte, m *Model, labels *[MaxSymbols]byte, stream []byte, start, length uint64) bool {
	if length > maxCodeBytes*8 {
		return false
	}
	copy(d.code[1:], stream[start/8:(start+length+7)/8])
	first := 8 + start%8
	pos := first
	for lane := range d.states {
		d.states[lane] = uint32(bitio.Load(d.code[:], pos) >> (64 - m.Log))
		pos += uint64(m.Log)
	}
	d.buildTables(m, labels)
	rounds := len(out) / Lanes
	pos = decodeRounds(d, rounds, pos)
	for lane := range d.lanes {
		copy(out[lane*rounds:], d.lanes[lane][:rounds])
	}
	return pos-first == length
}

// owner is a symbol while its slots are filled in.
type owner struct {
	rank  uint32 // of its next slot
	fixed uint32 // the part of an entry that is the same in all its slots
}

// buildTables works out each state's symbol and the way to its next state (TABLE-STATE).
func (d *Decoder) buildTables(m *Model, labels *[MaxSymbols]byte) {
	size := uint32(1) << m.Log
	var owners [MaxSymbols]owner
	for symbol, label := range labels[:m.Symbols] {
		owners[symbol].fixed = uint32(label)<<8 - size<<16
		if m.Tables > 1 {
			owners[symbol].fixed += uint32(m.Cuts.Class(byte(symbol))) * size << 16
		}
	}
	for table := range m.Tables {
		weights := m.Weights[table][:m.Symbols]
		d.spread.set(weights, m.Log)
		for symbol, weight := range weights {
			owners[symbol].rank = uint32(weight)
		}
		fillTable(d.table[table<<m.Log:][:size], &d.spread, &owners)
	}
}

func fillTablePortable(table []uint32, s *spread, owners *[MaxSymbols]owner) {
	top := uint32(bits.Len(uint(len(table))))
	for slot := range table {
		owner := &owners[s.list[uint32(slot)*s.stride&s.mask]]
		width := top - uint32(bits.Len32(owner.rank))
		table[slot] = owner.fixed + owner.rank<<16<<(width&31) + width
		owner.rank++
	}
}

// decodeRoundsPortable decodes that many symbols in every lane, starting at bit
// pos of d.code, and returns the bit after them.
func decodeRoundsPortable(d *Decoder, rounds int, pos uint64) uint64 {
	states := d.states
	for round := range rounds {
		for lane := range states {
			entry := d.table[states[lane]]
			width := uint64(entry & 63)
			d.lanes[lane][round] = byte(entry >> 8)
			states[lane] = entry>>16 + uint32(bitio.Load(d.code[:], pos)>>1>>(63-width))
			pos += width
		}
	}
	return pos
}
