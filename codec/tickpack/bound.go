package tickpack

import (
	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/xor"
)

// maxHeaderBits is the size of the longest count and block size.
const maxHeaderBits = 2 * bitio.MaxVarintBits

// PricesBound returns a size in bytes that no output of [AppendPrices] for count prices
// exceeds, at any block size. A dst with that much spare capacity is never grown.
func PricesBound(count int) int {
	// At worst each price is an XOR block of its own: a grid block is shorter (PRICE-GRID-SHORTER).
	return bitio.Bound(maxHeaderBits, count, tagBits+xor.MaxBits)
}

// TimesBound is [PricesBound] for [AppendTimes].
func TimesBound(count int) int {
	return bitio.Bound(bitio.MaxVarintBits, count, 5+64) // TIME-BUCKET-64
}

// SizesBound is [PricesBound] for [AppendSizes].
func SizesBound(count int) int {
	// At worst each size is a block of its own: a minimum, and one byte for the offset 0 (SIZE-OFFSET).
	return bitio.Bound(maxHeaderBits, count, bitio.MaxVarintBits+8)
}
