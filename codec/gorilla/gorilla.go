// Package gorilla implements the time-series compression of Pelkonen et al.
// (VLDB 2015) in four layouts: the paper's block, go-tsz's block, Prometheus's
// XOR chunk and a bare column of floats. It works on whole buffers; there is no
// streaming encoder.
//
// Every call appends to dst and allocates only if dst lacks the room. It may
// use all of dst's spare capacity as scratch space. On an error it returns dst
// at its old length and a [*codecerr.Error]. A decoder gives at most limit
// values; a limit of 0 means [codecerr.DefaultLimit].
package gorilla

import (
	"github.com/tickproof/tickproof/codec/codecerr"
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
	r := bitio.NewReader(stream)
	count := frame.Count(&r, limit)
	all, values := bitio.Extend(dst, r.Affordable(count, 1))
	var state xor.State
	state.ReadAll(&r, values)
	return finish(&r, dst, all)
}

func finish[T any](r *bitio.Reader, dst, all []T) ([]T, error) {
	if err := frame.End(r, "STREAM-TRAILING"); err != nil {
		return dst, err
	}
	return all, nil
}

func refuse(dst []byte, rule string, row int, format string, args ...any) ([]byte, error) {
	return dst, codecerr.Refused(rule, row, format, args...)
}
