package codec_test

import (
	"math"
	"math/rand/v2"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/internal/words"
)

var columnFormats = []string{
	"gorilla", "gorilla-tsz", "gorilla-prometheus", "gorilla-xor", "tickpack-price", "tickpack-time", "tickpack-size",
}

// columnSource draws inputs that sit on the borders between the tuned codecs'
// fast and careful paths.
type columnSource struct{ *rand.Rand }

func newColumnSource(seed int) columnSource {
	return columnSource{rand.New(rand.NewPCG(uint64(seed), 0))}
}

func oneOf[T any](s columnSource, options ...T) T { return options[s.IntN(len(options))] }

// signed returns a number of at most the given bits.
func (s columnSource) signed(bits int) int64 { return int64(s.Uint64()) >> (63 - bits) }

// edge returns a number next to a power of two, of either sign.
func (s columnSource) edge(exponents ...int) int64 {
	return oneOf[int64](s, -1, 1)<<oneOf(s, exponents...) + s.Int64N(5) - 2
}

func (s columnSource) input(f *codec.Format) ([]byte, codec.Params) {
	n := s.IntN(oneOf(s, 4, 20, 20, 100, 100, 300, 300, 3000))
	var p codec.Params
	if f.Takes(codec.Encode, codec.ParamBlock) {
		p = p.With(codec.ParamBlock, oneOf[int64](s, 1, 2, 3, 9, 17, 65, 100, 1024, 1024, 1025, 1026, 2049, 1<<40))
	}
	switch {
	case f.Schema == codec.FloatSchema:
		return words.Wire(s.floats(n)), p
	case f.Schema == codec.PointSchema:
		points, values := make([]gorilla.Point, n), s.floats(n)
		wrap := f.Name == "gorilla-tsz" && s.IntN(10) > 0
		for i, time := range s.times(n) {
			if wrap {
				time = int64(uint32(time))
			}
			points[i] = gorilla.Point{Time: time, Value: values[i]}
		}
		if n > 0 && s.IntN(3) == 0 {
			p = p.With(codec.ParamStart, points[0].Time-oneOf[int64](s, 0, 1, 16383, 16383, 16384, -1))
		}
		return words.Wire(points), p
	case f.Name == "tickpack-time":
		return words.Wire(s.times(n)), p
	}
	return words.Wire(s.sizes(n)), p
}

func (s columnSource) floats(n int) []float64 {
	var values []float64
	for len(values) < n {
		length := oneOf(s, n, n, 1+s.IntN(n), 1+s.IntN(20))
		values = append(values, oneOf(s, s.walk, s.walk, s.walk, s.windows)(length)...)
	}
	for range min(n, oneOf(s, 0, 0, 0, 1, 3)) {
		v := &values[s.IntN(n)]
		*v = oneOf(s, math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0, 5e-324, 1<<63, -(1 << 63), 1<<63-1024,
			math.Nextafter(*v, 0), *v+0.5, *v+0.001, -*v)
	}
	return values[:n]
}

// walk returns prices on a grid. Large mantissas are exact at some scales and
// not at the next, and short walks make the costs of modes and paths tie.
func (s columnSource) walk(n int) []float64 {
	power := math.Pow10(oneOf(s, 0, 0, 2, 5, s.IntN(14)))
	m := oneOf(s, 0, 10130, s.signed(30), s.signed(s.IntN(64)), s.edge(31, 49, 50, 51, 52, 53, 62, 63), s.signed(48+s.IntN(16)))
	tick := oneOf(s, 1, 1, 1, 5, 25, 64, 390625, s.edge(21, 30, 31, 32), s.signed(s.IntN(64)))
	drift := oneOf(s, 0, 0, 0, 0, 1, -3, s.edge(20))
	width := oneOf(s, 0, 1, 2, 3, s.IntN(22), s.IntN(34), s.IntN(64))
	move := oneOf(s, 0, 0.01, 0.1, 0.2, 0.4, 0.8, 1)
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(m) / power
		if s.Float64() < move {
			m += (drift + s.signed(width)) * tick
		}
		if s.IntN(500) == 0 {
			tick = oneOf(s, 1, tick/5, tick*2)
		}
	}
	return values
}

// windows returns floats whose XORs lie in a window that sometimes changes.
func (s columnSource) windows(n int) []float64 {
	value, window := s.Uint64(), uint64(0)
	move, change := oneOf(s, 0.05, 0.5, 0.95, 1), oneOf(s, 2, 50, 1000)
	values := make([]float64, n)
	for i := range values {
		if window == 0 || s.IntN(change) == 0 {
			length := oneOf(s, 1+s.IntN(64), 52+s.IntN(13))
			window = uint64(math.MaxUint64) >> (64 - length) << s.IntN(65-length)
		}
		if s.Float64() < move {
			value ^= s.Uint64() & window
		}
		values[i] = math.Float64frombits(value)
	}
	return values
}

func (s columnSource) times(n int) []int64 {
	time, delta := oneOf(s, 0, 1427162462, s.edge(31, 32, 63)), int64(60)
	jitter, widest := oneOf(s, 0, 0.05, 0.5, 1), oneOf(s, 7, 13, 21, 30, 64)
	times := make([]int64, n)
	for i := range times {
		times[i] = time
		if s.Float64() < jitter {
			bits := s.IntN(widest)
			delta += oneOf(s, s.signed(bits), s.edge(bits))
		}
		time += delta
	}
	return times
}

func (s columnSource) sizes(n int) []int64 {
	least, widest := oneOf(s, 0, 1, s.edge(63), s.signed(40)), oneOf(s, 7, 9, 15, 16, 64)
	sizes := make([]int64, n)
	for i := range sizes {
		bits := s.IntN(widest)
		sizes[i] = least + oneOf(s, 0, 1<<bits-1, 1<<bits, int64(s.Uint64()>>(64-bits)))
	}
	return sizes
}

// damage returns a changed copy of a stream that is not empty.
func (s columnSource) damage(stream []byte) []byte {
	out := append([]byte(nil), stream...)
	at := s.IntN(oneOf(s, len(out), min(len(out), 16)))
	switch s.IntN(6) {
	case 0:
		return out[:at]
	case 1:
		return out[:max(0, len(out)-1-s.IntN(9))]
	case 2:
		return append(out, make([]byte, 1+s.IntN(2))...)
	case 3:
		for i := at; i < min(len(out), at+s.IntN(12)); i++ {
			out[i] = 0xff
		}
	default:
		out[at] ^= 1 << s.IntN(8)
	}
	return out
}
