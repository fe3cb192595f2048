package fuzz

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/codec/tickpack"
	"github.com/tickproof/tickproof/internal/words"
)

// FuzzPriceGrid checks what tickpack-price promises beyond a round trip.
func FuzzPriceGrid(f *testing.F) {
	for seed := range 100 {
		f.Add(recipe(seed, 400), uint16(seed*seed%1100))
	}
	f.Fuzz(func(t *testing.T, data []byte, block uint16) {
		var in input
		fill(data, &in)
		checkNeverLongerThanXOR(t, words.Rows[float64](in.values(codec.FloatSchema)), 1+uint64(block))
		for _, s := range in.Stretches {
			checkGridIsFound(t, s, 1+uint64(block))
		}
	})
}

func encodePrices(t *testing.T, prices []float64, block uint64) (stream []byte, blocks []tickpack.Block) {
	stream, err := tickpack.AppendPricesFunc(nil, prices, block, func(b tickpack.Block) { blocks = append(blocks, b) })
	if err != nil {
		t.Fatal(err)
	}
	return stream, blocks
}

func checkNeverLongerThanXOR(t *testing.T, prices []float64, block uint64) {
	stream, blocks := encodePrices(t, prices, block)
	xor := gorilla.AppendXOR(nil, prices)
	if most := len(xor) + len(binary.AppendUvarint(nil, block)) + (2*len(blocks)+7)/8; len(stream) > most {
		t.Errorf("%d blocks of %d take %d bytes, and their XOR stream %d", len(blocks), block, len(stream), len(xor))
	}
}

// checkGridIsFound keeps mantissas below 10^15, where a double tells all decimals apart.
func checkGridIsFound(t *testing.T, s stretch, block uint64) {
	scale, tick, mantissa := int(s.Scale%13), 1+int64(uint64(s.Tick)%1e9), int64(s.First)%5e14
	prices := make([]float64, len(s.Steps))
	for i, step := range s.Steps {
		mantissa += step * tick
		prices[i] = float64(mantissa) / math.Pow10(scale)
	}
	_, blocks := encodePrices(t, prices, block)
	for _, b := range blocks {
		if b.Path != tickpack.Grid {
			if b.Reason != tickpack.NotSmaller {
				t.Errorf("%v leaves the grid for %v", prices[b.Start:][:b.Len], b.Reason)
			}
			continue
		}
		digits := 0
		for _, price := range prices[b.Start:][:b.Len] {
			_, fraction, _ := strings.Cut(strconv.FormatFloat(price, 'f', -1, 64), ".")
			digits = max(digits, len(fraction))
		}
		if b.Scale != digits {
			t.Fatalf("%v has %d digits, and the scale %d", prices[b.Start:][:b.Len], digits, b.Scale)
		}
		moves := slices.DeleteFunc(slices.Clone(s.Steps[b.Start+1:b.Start+b.Len]), func(step int64) bool { return step == 0 })
		found := int64(b.Tick) * int64(math.Pow10(scale-b.Scale))
		if len(moves) > 0 && found%tick != 0 || (slices.Contains(moves, 1) || slices.Contains(moves, -1)) && found != tick {
			t.Errorf("the moves %v of a tick of %d give a tick of %d", moves, tick, found)
		}
	}
}
