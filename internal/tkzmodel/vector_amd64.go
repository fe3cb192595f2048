//go:build !purego

package tkzmodel

import "golang.org/x/sys/cpu"

// HasVector reports whether the AVX2 path is in use.
var HasVector = cpu.X86.HasAVX2

// findVector is findBlocks for the dense table.
//
//go:noescape
func findVector(m *model, key uint32)

// decideVector is decide without an observer.
//
//go:noescape
func decideVector(m *model, own, hashed *row, inner, path uint32) uint32
