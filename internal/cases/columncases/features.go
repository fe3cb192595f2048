package columncases

import (
	"github.com/tickproof/tickproof/codec"
)

// Features say how a format lays out its bits. Together with the format's columns and
// parameters they choose the families of cases, and spell the streams that are made by hand.
type Features struct {
	Count Count
	First FirstTimes
	// Times32 says that the start and the times are unsigned 32-bit numbers, whose sums wrap.
	Times32 bool
	// ImpliedWindow says that `10` before any window is valid, and means all 64 bits.
	ImpliedWindow bool
	// SpareByte says that a zero byte may follow a last field of whole bytes.
	SpareByte bool
}

// Count is how a decoder learns the number of rows.
type Count int

// The ways to count rows.
const (
	CountVarint    Count = iota // the stream begins with a varint
	CountUint16                 // the stream begins with 16 bits
	CountByCaller               // the decoder is told
	CountEndMarker              // -1 in the widest bucket ends the stream
)

// FirstTimes is how the times before the first delta of delta are written.
type FirstTimes int

// The ways to write the first times.
const (
	NoTimes          FirstTimes = iota // the rows are floats or sizes
	FirstAfterStart                    // a start in the header, then a first delta of 14 bits
	FirstAsVarints                     // the first time and the first delta as varints
	FirstAsWord                        // the first time in 64 bits, and a first delta in a bucket
	FirstAsDescribed                   // as the format's layout has it
)

// TableFeatures has the features of the formats in [codec.All] that this package serves, by name.
var TableFeatures = map[string]Features{
	"gorilla":     {Count: CountByCaller, First: FirstAfterStart},
	"gorilla-tsz": {Count: CountEndMarker, First: FirstAfterStart, Times32: true},
	"gorilla-prometheus": {
		Count: CountUint16, First: FirstAsVarints, ImpliedWindow: true, SpareByte: true,
	},
	"gorilla-xor":    {Count: CountVarint},
	"tickpack-price": {Count: CountVarint},
	"tickpack-time":  {Count: CountVarint, First: FirstAsWord},
	"tickpack-size":  {Count: CountVarint},
}

func (h builder) hasTimes() bool { return h.First != NoTimes }

// isSizes reports whether the rows are integers that are written as offsets from a minimum.
func (h builder) isSizes() bool { return h.HasInts() && !h.hasTimes() }

func (h builder) hasBlocks() bool { return h.Takes(codec.Encode, codec.ParamBlock) }
