package gorilla

import (
	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/xor"
)

// The sizes of the longest points. A first point is shorter.
const (
	maxBlockPointBits = widestPrefixBits + 32 + xor.MaxBits
	maxChunkPointBits = widestPrefixBits + 64 + xor.MaxBits
)

// BlockBound returns a size in bytes that no output of [AppendBlock] for count points
// exceeds. A dst with that much spare capacity is never grown.
func BlockBound(count int) int { return bitio.Bound(64, count, maxBlockPointBits) }

// TSZBound is [BlockBound] for [AppendTSZ].
func TSZBound(count int) int { return bitio.Bound(32+endMarkerBits+1, count, maxBlockPointBits) }

// PrometheusBound is [BlockBound] for [AppendPrometheus].
func PrometheusBound(count int) int {
	// The second time is a varint, which can be longer than any delta of delta (PROM-SECOND-TIME).
	const excess = bitio.MaxVarintBits - (widestPrefixBits + 64)
	return bitio.Bound(16+excess, count, maxChunkPointBits)
}

// XORBound is [BlockBound] for [AppendXOR].
func XORBound(count int) int { return bitio.Bound(bitio.MaxVarintBits, count, xor.MaxBits) }
