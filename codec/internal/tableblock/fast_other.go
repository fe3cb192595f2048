//go:build !amd64 || purego

package tableblock

import (
	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/tableblock/tans"
)

// Without assembly, the portable loops at the call sites do all the rows.

func roundFast(_, _ []uint64, _ float64) int                                { return 0 }
func rebuildFast(_, _ []uint64, _ form, _ float64) int                      { return 0 }
func interleaveFast([]byte, [][]uint64) int                                 { return 0 }
func deinterleaveFast([][]uint64, []byte) int                               { return 0 }
func splitFast(_, _ []byte, _ uint) int                                     { return 0 }
func joinFast(_, _ []byte, _ byte) int                                      { return 0 }
func correctFast(_, _ []uint64) int                                         { return 0 }
func ascendingFast([]uint64) int                                            { return 0 }
func deviationsFast([]uint64, *prediction) int                              { return 0 }
func grainsFast([]uint16, []uint64) (int, uint64)                           { return 0, 0 }
func keysFast([]uint16, []byte, *tans.Cuts) int                             { return 0 }
func packFast(*bitio.Writer, []uint64, []byte, *[tans.MaxSymbols]uint8) int { return 0 }

type (
	fastExpansion struct{}
	termStrip     struct{}
)

func (*fastExpansion) prepare(*sequenceReader, int, *termStrip) {}

func (*fastExpansion) expand(_ *sequenceReader, d *destination, row int) (done, slow int) {
	return 0, len(d.integers) - row
}
