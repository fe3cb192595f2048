package tickpack

import "strconv"

// Block describes one block of a price column.
type Block struct {
	Start, Len int   // in values
	Bits       int64 // in the stream, the tag included
	Path       Path

	// On the grid path, prices are multiples of Tick / 10^Scale apart.
	Scale int
	Tick  uint64
	Mode  Mode

	// Reason says why the block is not on the grid path.
	Reason Reason
}

// Path is how a block is written.
type Path uint8

// The paths, numbered as their tags.
const (
	Grid    Path = iota // steps on a decimal grid
	Gorilla             // XOR values
)

func (p Path) String() string { return name(uint8(p), "grid", "gorilla") }

// Mode is the layout of a grid block's steps.
type Mode uint8

// The modes, numbered as in the stream.
const (
	Packed   Mode = iota // every step at one width
	ZeroFlag             // a bit for each step, then the step if it is not zero
	ZeroRuns             // a count of zero steps, then the step after them
)

func (m Mode) String() string { return name(uint8(m), "Packed", "ZeroFlag", "ZeroRuns") }

// Reason is why a block fell back to XOR values.
type Reason uint8

// The reasons.
const (
	NoFallback   Reason = iota // the block is on the grid path
	NoScale                    // at no scale are all values exact
	Overflow                   // a difference of mantissas does not fit in int64
	NotSmaller                 // the grid block would be no shorter
	NotCanonical               // the stream's writer passed over a shorter grid block
)

func (r Reason) String() string {
	return name(uint8(r), "none", "no-scale", "overflow", "not-smaller", "not-canonical")
}

func name(index uint8, names ...string) string {
	if int(index) < len(names) {
		return names[index]
	}
	return strconv.Itoa(int(index))
}
