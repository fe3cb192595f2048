//go:build !purego

package tkzmodel

import "golang.org/x/sys/cpu"

// HasVector reports whether the AVX2 path is in use.
var HasVector = cpu.X86.HasAVX2 && cpu.X86.HasBMI2

// segment is codeSegment for the usual case: AVX2, the dense table, and rows
// that are set up. It passes any other case on.
//
//go:noescape
func segment(m *model, class, key, inner, path uint32) uint32

var _ = codeSegment // which only the assembly calls

// decideVector is decide without an observer. Only the final mixer learns at once.
// The rest waits in m.walk for the next segment, or for learnVector.
//
//go:noescape
func decideVector(m *model, own, hashed *row, inner, path uint32) uint32

// learnVector brings the counters and rows up to date.
//
//go:noescape
func learnVector(m *model)
