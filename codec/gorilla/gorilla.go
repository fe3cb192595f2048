// Package gorilla implements the time-series compression of Pelkonen et al.
// (VLDB 2015) in four layouts: the paper's block, go-tsz's block, Prometheus's
// XOR chunk and a bare column of floats. Each has functions for whole slices,
// and an appender and an iterator for one row at a time.
//
// Every function for slices appends to dst and allocates only if dst lacks the
// room. It may use all of dst's spare capacity as scratch space. On an error it
// returns dst at its old length and a [*codecerr.Error]. A decoder or iterator
// gives at most limit values; a limit of 0 means [codecerr.DefaultLimit].
//
// An appender writes the same bytes as the function for slices, and refuses the
// same rows. An iterator rejects the same streams with the same errors. Their
// zero values are ready to use. Neither may be copied once in use, or used by
// two goroutines at once.
package gorilla

import (
	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/frame"
	"github.com/tickproof/tickproof/codec/internal/xor"
)

// Point is a time, in any unit, and a value.
type Point struct {
	Time  int64
	Value float64
}

// AppendXOR appends values in the format gorilla-xor.
func AppendXOR(dst []byte, values []float64) []byte {
	w := bitio.NewWriter(dst)
	w.Varint(uint64(len(values)))
	var state xor.State
	state.WriteAll(&w, values)
	return w.Finish()
}

// DecodeXOR appends the values of a gorilla-xor stream.
func DecodeXOR(dst []float64, stream []byte, limit int) ([]float64, error) {
	d := openXOR(stream, limit)
	all, values := bitio.Extend(dst, d.r.Affordable(d.count, 1))
	d.readValues(values)
	return finish(&d, dst, all)
}

func openXOR(stream []byte, limit int) decoder {
	r := bitio.NewReader(stream)
	count := frame.Count(&r, limit)
	return decoder{r: r, series: series{layout: &xorLayout}, count: count}
}
