package tickpack

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/simd"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
)

func TestPublishedSizes(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a million prices of each scenario")
	}
	published := []struct {
		xor, price float64
		gridBlocks int
	}{{19.76, 2.54, 977}, {4.40, 2.15, 977}, {40.30, 5.11, 977}, {22.03, 2.66, 977}, {52.70, 52.70, 0}, {25.81, 6.43, 817}}
	for i, s := range scenario.All() {
		prices, got := s.Generate(1_000_000).Price, published[i]
		perValue := func(stream []byte) float64 { return math.Round(float64(len(stream))*8/1e4) / 100 }
		var written, read []Block
		stream, _ := AppendPricesFunc(nil, prices, DefaultBlockSize, func(b Block) { written = append(written, b) })
		if _, err := DecodePricesFunc(nil, stream, 0, func(b Block) { read = append(read, b) }); err != nil || !slices.Equal(written, read) {
			t.Errorf("%s: the decoder describes other blocks than the encoder (%v)", s.Name, err)
		}
		got.xor, got.price = perValue(gorilla.AppendXOR(nil, prices)), perValue(stream)
		got.gridBlocks = len(slices.DeleteFunc(written, func(b Block) bool { return b.Path != Grid }))
		if got != published[i] {
			t.Errorf("%s: got %v, want %v", s.Name, got, published[i])
		}
	}
}

func TestReasons(t *testing.T) {
	for want, prices := range map[Reason][]float64{
		NoFallback: {101.30, 101.31, 101.29},
		NoScale:    {1, math.Copysign(0, -1)},
		Overflow:   {-(1 << 62), 1 << 62},
		NotSmaller: {1 << 40},
	} {
		var got []Reason
		note := func(b Block) { got = append(got, b.Reason) }
		stream, _ := AppendPricesFunc(nil, prices, DefaultBlockSize, note)
		if _, err := DecodePricesFunc(nil, stream, 0, note); err != nil || !slices.Equal(got, []Reason{want, want}) {
			t.Errorf("%v: got %v, %v; want %v", prices, got, err, want)
		}
	}

	w := header(1, 1)
	w.Write(uint64(Gorilla), tagBits)
	w.Write(math.Float64bits(1), 64)
	var got Block
	if _, err := DecodePricesFunc(nil, w.Finish(), 0, func(b Block) { got = b }); err != nil || got.Reason != NotCanonical {
		t.Errorf("1.0 in an XOR block: got %+v, %v", got, err)
	}
}

func header(count, blockSize uint64) bitio.Writer {
	return bitio.NewWriter(binary.AppendUvarint(binary.AppendUvarint(nil, count), blockSize))
}

func TestAHeaderAloneAllocatesLittle(t *testing.T) {
	for _, g := range []grid{{mode: Packed, width: 1}, {mode: ZeroFlag}, {mode: ZeroRuns, runWidth: 1}, {mode: Packed, width: 64}} {
		w := header(codecerr.DefaultLimit, codecerr.DefaultLimit)
		w.Write(uint64(Grid), tagBits)
		g.writeHeader(&w)
		stream := w.Finish()
		counts := stream[:8]

		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, pricesErr := DecodePrices(nil, stream, 0)
		_, timesErr := DecodeTimes(nil, counts, 0)
		_, sizesErr := DecodeSizes(nil, counts, 0)
		_, xorErr := gorilla.DecodeXOR(nil, counts, 0)
		runtime.ReadMemStats(&after)
		for _, err := range []error{pricesErr, timesErr, sizesErr, xorErr} {
			if !errors.Is(err, codecerr.ErrTruncated) {
				t.Errorf("%+v: got %v, want a cut stream", g, err)
			}
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20 {
			t.Errorf("%+v: allocated %d bytes", g, allocated)
		}
	}
}

func TestDecodePricesAppends(t *testing.T) {
	// The XOR block must continue from the grid block, not from what dst held.
	old, prices := []float64{math.Pi}, []float64{1, 2, 3, math.E}
	stream, _ := AppendPrices(nil, prices, 3)
	if got, err := DecodePrices(old, stream, 4); err != nil || !slices.Equal(got, slices.Concat(old, prices)) {
		t.Errorf("got %v, %v", got, err)
	}
	if got, err := DecodePrices(old, stream[:len(stream)-1], 0); err == nil || !slices.Equal(got, old) {
		t.Errorf("a cut stream gave %v, %v", got, err)
	}
}

// The narrow survey rounds ties to even and works in floats. Wherever it accepts
// a block, it must find what the wide one finds with the format's own arithmetic.
func TestNarrowSurveyEqualsWide(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	var scratch [simd.MaxSteps]int32
	for range 4000 {
		power, m := powersOfTen[random.IntN(maxScale+1)], int64(random.Uint64())>>(10+random.IntN(8))
		values, move, tick := make([]float64, 1+random.IntN(300)), random.Float64()*random.Float64(), 1+random.Int64N(30)
		for i := range values {
			if values[i] = float64(m) / power; random.Float64() < move {
				m += tick * (random.Int64N(7) - 3)
			}
		}
		var narrow, wide survey
		if !exact(values[0], power) || narrow.takeNarrow(values, power, &scratch) < len(values) {
			continue
		}
		accepted++
		n := wide.takeWide(values, power)
		for _, s := range []*survey{&narrow, &wide} {
			s.longestRun = bits.Len(uint(max(s.longestRun, s.run)))
		}
		if n < len(values) || narrow != wide {
			t.Fatalf("%v at %g: narrow %+v, wide %+v up to %d", values, power, narrow, wide, n)
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d blocks were narrow", accepted)
	}
}

func TestRoundIsHalfAwayFromZero(t *testing.T) {
	for exponent := range 63 {
		for offset := -3.0; offset <= 3; offset += 0.5 {
			at := float64(uint64(1)<<exponent) + offset
			for _, x := range []float64{at, math.Nextafter(at, 0), math.Nextafter(at, math.Inf(1))} {
				if want := int64(math.Round(x)); round(x) != want || round(-x) != -want {
					t.Errorf("±%v: got %d and %d, want ±%d", x, round(x), round(-x), want)
				}
			}
		}
	}
}
