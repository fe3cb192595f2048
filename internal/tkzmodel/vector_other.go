//go:build !amd64 || purego

package tkzmodel

// HasVector reports whether the AVX2 path is in use.
const HasVector = false

func segmentVector(*model, *row, *row, uint32, uint32, uint32) uint32 {
	panic("tkzmodel: no vector path")
}

func learnVector(*model) { panic("tkzmodel: no vector path") }
