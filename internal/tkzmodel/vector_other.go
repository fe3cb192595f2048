//go:build !amd64 || purego

package tkzmodel

// HasVector reports whether the AVX2 path is in use.
const HasVector = false

func segment(m *model, class, key, inner, path uint32) uint32 {
	return codeSegment(m, class, key, inner, path)
}

func decideVector(*model, *row, *row, uint32, uint32) uint32 { panic("tkzmodel: no vector path") }

func learnVector(*model) { panic("tkzmodel: no vector path") }
