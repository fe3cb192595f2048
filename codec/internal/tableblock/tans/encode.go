package tans

import (
	"encoding/binary"
	"math/bits"
)

// Key returns what [Encoder.Encode] takes for a symbol after one of that class.
func Key(class int, symbol byte) uint16 { return uint16(class*MaxSymbols + int(symbol)) }

// Keys is a power of two above every [Key].
const Keys = 4 * MaxSymbols

// step says how one symbol in one table changes a state.
type step struct {
	widthBias uint32 // (state + widthBias) >> 16 is the number of bits to write
	nextBias  int32  // the state without those bits, plus nextBias, indexes Encoder.next
}

// Encoder holds the tables and buffers of encoding. Its states are those of the
// format plus 2^Log.
type Encoder struct {
	states [Lanes]uint32
	steps  [Keys]step
	next   [Classes << MaxLog]uint16
	// code is filled from its end, and has padding in front, since a store writes a whole word.
	code   [16 + maxCodeBytes]byte
	spread spread
}

// front is the beginning of a code that grows towards the start of its buffer.
type front struct {
	end     uint64 // the bytes from here on are complete
	pending uint64 // the bits before them
	count   uint64 // how many bits are pending
}

// prepend adds width bits, for which pending must have room.
func (f front) prepend(value, width uint64) front {
	return front{f.end, f.pending | value<<(f.count&63), f.count + width}
}

// flush stores the pending bits and leaves fewer than eight.
func (f front) flush(code []byte) front {
	binary.BigEndian.PutUint64(code[f.end-8:f.end], f.pending)
	return front{f.end - f.count/8, f.pending >> (f.count & 56), f.count % 8}
}

// Encode codes the symbols' keys, which fill whole lanes. The code runs from bit
// start to the end of the bytes, which are valid until the next call.
func (e *Encoder) Encode(m *Model, keys []uint16) (code []byte, start uint64) {
	e.buildTables(m)
	size := uint32(1) << m.Log
	for lane := range e.states {
		e.states[lane] = size // TABLE-LAST-STATE
	}
	f := encodeRounds(e, keys, front{end: uint64(len(e.code))})
	for lane := Lanes - 1; lane >= 0; lane-- {
		f = f.prepend(uint64(e.states[lane]-size), uint64(m.Log)).flush(e.code[:])
	}
	return e.code[:], f.end*8 - f.count
}

// buildTables inverts the decoder's tables.
func (e *Encoder) buildTables(m *Model) {
	size := 1 << m.Log
	var places [MaxSymbols]uint16
	for table := range m.Tables {
		weights := m.Weights[table][:m.Symbols]
		place := table * size
		for symbol, weight := range weights {
			widest := m.Log + 1 - uint(bits.Len16(weight))
			e.steps[Key(table, byte(symbol))] = step{
				widthBias: uint32(widest)<<16 - uint32(weight)<<widest,
				nextBias:  int32(place - int(weight)),
			}
			places[symbol] = uint16(place)
			place += int(weight)
		}
		e.spread.set(weights, m.Log)
		stride, mask, at := e.spread.stride, e.spread.mask%(1<<MaxLog), uint32(0)
		for state := size; state < 2*size; state++ {
			symbol := e.spread.list[at&mask]
			e.next[places[symbol]] = uint16(state)
			places[symbol]++
			at += stride
		}
	}
	for class := m.Tables; class < Classes; class++ {
		copy(e.steps[Key(class, 0):][:m.Symbols], e.steps[:])
	}
}

// encodeRoundsPortable codes the keys from the last round to the first.
func encodeRoundsPortable(e *Encoder, keys []uint16, f front) front {
	rounds := len(keys) / Lanes
	for round := rounds - 1; round >= 0; round-- {
		for lane := Lanes - 1; lane >= 0; lane-- {
			state, step := e.states[lane], e.steps[keys[lane*rounds+round]%Keys]
			width := (state + step.widthBias) >> 16 & 31
			kept := state >> width
			e.states[lane] = uint32(e.next[int32(kept)+step.nextBias])
			f = f.prepend(uint64(state-kept<<width), uint64(width))
			if lane%4 == 0 {
				f = f.flush(e.code[:])
			}
		}
	}
	return f
}
