// Package tans is the entropy coder of ticktable: tabled asymmetric numeral
// systems in eight lanes, with one table or three. See "The code" in
// spec/ticktable.md.
//
// A lane is a run of consecutive symbols. Each lane has its own state, so the
// processor works on eight symbols at once, and a symbol's table can still
// depend on the symbol before it.
package tans

import "encoding/binary"

// Limits of the format.
const (
	Lanes      = 8
	MaxCount   = 1 << 16
	MaxSymbols = 256
	MinLog     = 4
	MaxLog     = 12

	// Classes is the number of groups that symbols fall into as contexts.
	Classes = 3

	// maxCodeBytes holds the first states and the widest code of every symbol.
	maxCodeBytes = (Lanes + MaxCount) * MaxLog / 8
)

// Cuts are the first symbols of the classes after class 0 (TABLE-CLASS).
type Cuts [Classes - 1]uint16

// Class returns a symbol's class.
func (c Cuts) Class(symbol byte) int {
	// Each difference is negative from its cut on.
	return -((int(c[0])-1-int(symbol))>>16 + (int(c[1])-1-int(symbol))>>16)
}

// Model is what an encoder and a decoder must agree on.
type Model struct {
	Symbols int
	Log     uint // every table has 2^Log slots
	Tables  int  // 1, or one for each class of the previous symbol
	Cuts    Cuts // unused with one table
	// Weights gives each symbol its slots in each table. A table's weights add up to 2^Log.
	Weights [Classes][MaxSymbols]uint16
}

// Padded rounds a number of symbols up to whole lanes.
func Padded(count int) int { return (count + Lanes - 1) / Lanes * Lanes }

// spread deals the slots of a table to the symbols (TABLE-SPREAD): slot x goes
// to list[x×stride mod 2^Log]. The list needs padding, since a store writes a whole word.
type spread struct {
	list         [1<<MaxLog + 8]byte
	stride, mask uint32
}

func (s *spread) set(weights []uint16, log uint) {
	s.stride, s.mask = 633<<log>>10|1, 1<<log-1
	at := 0
	for symbol, weight := range weights {
		end := at + int(weight)
		for ; at < end; at += 8 {
			binary.LittleEndian.PutUint64(s.list[at:], uint64(symbol)*0x0101010101010101)
		}
		at = end
	}
}
