//go:build !purego

package simd

import (
	"golang.org/x/sys/cpu"

	"github.com/tickproof/tickproof/codec/internal/bitio"
)

// vector says whether the assembly runs.
var vector = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && hasLZCNT()

// hasLZCNT asks the processor, since package cpu does not report this feature.
func hasLZCNT() bool

// These work in groups of eight, and return at the first group that they cannot
// finish. Those without a count in their results take whole groups only.

//go:noescape
func fittingAVX2(values []float64, window uint64) (n, moves int)

//go:noescape
func differencesAVX2(diffs []int32, values []float64, power float64) (n int)

//go:noescape
func summarizeAVX2(diffs []int32, moved []byte) (least, most int32)

//go:noescape
func multiplesAVX2(diffs []int32, d *Divisor) (n int)

//go:noescape
func packAVX2(buf []byte, tail *bitio.Tail, diffs []int32, c *Code)

//go:noescape
func unpackAVX2(steps []int32, buf []byte, pos, width uint64, least int32)

//go:noescape
func pricesAVX2(prices []float64, steps []int32, base, tick, power float64) (sum int32)

// unpackFlaggedAVX2 returns early only near the end of buf.
//
//go:noescape
func unpackFlaggedAVX2(steps []int32, buf []byte, pos, width uint64, least int32) (n int, end uint64)
