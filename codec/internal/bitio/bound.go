package bitio

import (
	"encoding/binary"
	"math"
)

// MaxVarintBits is the size of the longest varint.
const MaxVarintBits = 8 * binary.MaxVarintLen64

// Bound returns the bytes that hold fixedBits and count rows of rowBits each, or
// [math.MaxInt] if that is too many to count. A negative count is taken as 0.
func Bound(fixedBits uint64, count int, rowBits uint64) int {
	rows := uint64(max(count, 0))
	if rows > (math.MaxUint64-7-fixedBits)/rowBits {
		return math.MaxInt
	}
	return int(min((fixedBits+rows*rowBits+7)/8, math.MaxInt))
}
