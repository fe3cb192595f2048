package codec_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/codec/tickpack"
	"github.com/tickproof/tickproof/internal/words"
)

var columnBounds = map[string]func(count int) int{
	"gorilla": gorilla.BlockBound, "gorilla-tsz": gorilla.TSZBound,
	"gorilla-prometheus": gorilla.PrometheusBound, "gorilla-xor": gorilla.XORBound,
	"tickpack-price": tickpack.PricesBound, "tickpack-time": tickpack.TimesBound, "tickpack-size": tickpack.SizesBound,
}

// encodeWithinBound returns how many bytes of the bound were left over.
func encodeWithinBound(f *codec.Format, values []byte, p codec.Params) (spare int, err error) {
	buf := make([]byte, 0, columnBounds[f.Name](f.Schema.Rows(values)))
	stream, err := f.Encode(buf, values, p)
	if err == nil && &stream[0] != &buf[:1][0] {
		err = fmt.Errorf("a buffer of %d bytes was grown for a stream of %d", cap(buf), len(stream))
	}
	return cap(buf) - len(stream), err
}

// worstColumn returns n rows that each take the widest time bucket and open a window of 63 bits.
// No longer window can be opened twice.
func worstColumn(f *codec.Format, n int) []byte {
	jump := int64(math.MinInt64 / 3) // ten bytes as a varint, with or without zigzag
	first := 2 * jump
	if f.Name == "gorilla" || f.Name == "gorilla-tsz" {
		first, jump = 0, 1<<20
	}
	points, times, values := make([]gorilla.Point, n), make([]int64, n), make([]float64, n)
	bits := uint64(0x1234_5678_9abc_def0)
	for i := range n {
		bits ^= (1<<62 | 1) << (i % 2)
		times[i], values[i] = first+int64(i%2)*jump, math.Float64frombits(bits)
		points[i] = gorilla.Point{Time: times[i], Value: values[i]}
	}
	switch f.Schema {
	case codec.PointSchema:
		return words.Wire(points)
	case codec.FloatSchema:
		return words.Wire(values)
	}
	return words.Wire(times)
}

func TestBoundsHoldAndAreCloseOnWorstCases(t *testing.T) {
	for name, bound := range columnBounds {
		f := formatNamed(t, name)
		for _, n := range []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 127, 128, 5000} {
			spare, err := encodeWithinBound(f, worstColumn(f, n), codec.Params{}.With(codec.ParamBlock, 1))
			if err != nil || spare > 24+n/8 {
				t.Errorf("%s, %d rows: %d bytes to spare, %v", name, n, spare, err)
			}
		}
		if bound(math.MaxInt) != math.MaxInt || bound(-1) != bound(0) {
			t.Errorf("%s: the bounds at the extremes are %d and %d", name, bound(math.MaxInt), bound(-1))
		}
	}
}

func TestBoundsHoldOnRandomSeries(t *testing.T) {
	eachColumnInput(t, func(_ columnSource, f *codec.Format, values []byte, p codec.Params) error {
		if _, err := encodeWithinBound(f, values, p); !errors.Is(err, codecerr.ErrRefused) {
			return err
		}
		return nil
	})
}
