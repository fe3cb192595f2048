//go:build !purego

package tkzmodel

import "golang.org/x/sys/cpu"

// HasVector reports whether the AVX2 path is in use.
var HasVector = cpu.X86.HasAVX2 && cpu.X86.HasBMI2

// segmentVector is findBlocks, if the table is dense, and decide without an observer. Only the
// final mixer learns at once. The rest waits in m.walk for the next call, or for learnVector.
//
//go:noescape
func segmentVector(m *model, own, hashed *row, key, inner, path uint32) uint32

// learnVector brings the counters and rows up to date.
//
//go:noescape
func learnVector(m *model)
