//go:build !purego

package simd

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/internal/words"
)

// input is what a fuzzer varies. A kernel's arguments are drawn from the seed,
// and data then overwrites the start of its largest one.
type input struct {
	*rand.Rand
	data []byte
	n    int
}

// Each of these runs one kernel and returns all that it gave.
var kernels = []func(input) []any{
	runFitting, runDifferences, runSummarize, runMultiples, runPack, runPrices,
	func(in input) []any { return runUnpack(in, Unpack) },
	func(in input) []any { return runUnpack(in, UnpackFlagged) },
}

// FuzzTwins checks that each kernel gives the same with and without the assembly.
func FuzzTwins(f *testing.F) {
	if !vector {
		f.Skip("this processor does not run the assembly")
	}
	for kernel := range kernels {
		for seed := range uint64(200) {
			f.Add(uint8(kernel), seed, uint16(seed*seed), []byte(nil))
		}
	}
	f.Fuzz(func(t *testing.T, kernel uint8, seed uint64, n uint16, data []byte) {
		defer func() { vector = true }()
		var results [2][]any
		for i := range results {
			vector = i == 0
			results[i] = kernels[int(kernel)%len(kernels)](input{rand.New(rand.NewPCG(seed, 0)), data, int(n) % (MaxSteps + 1)})
		}
		if !reflect.DeepEqual(results[0], results[1]) {
			t.Errorf("kernel %d: assembly gives\n%v\nand its twin\n%v", int(kernel)%len(kernels), results[0], results[1])
		}
	})
}

// steps returns numbers of the given bits, of which a random share is zero.
func (in input) steps(bits int) []int32 {
	steps, move := make([]int32, in.n), in.Float64()*1.2
	for i := range steps {
		if i < len(in.data) {
			steps[i] = int32(in.data[i]) << 24 >> (32 - bits)
		} else if in.Float64() < move {
			steps[i] = int32(in.Uint32()) >> (32 - bits)
		}
	}
	return steps
}

// prices returns n+1 prices on a grid, perhaps with one that is not.
func (in input) prices(power float64) []float64 {
	m := int64(in.Uint64()) >> (12 + in.IntN(52))
	prices := []float64{float64(m) / power}
	for _, step := range in.steps(1 + in.IntN(32)) {
		m += int64(step)
		prices = append(prices, float64(m)/power)
	}
	odd := &prices[in.IntN(len(prices))]
	*odd = []float64{*odd, *odd, math.NaN(), math.Inf(1), math.Copysign(0, -1), *odd + 1<<31/power, *odd - 1<<31/power, math.Nextafter(*odd, 0)}[in.IntN(8)]
	copy(prices[in.IntN(len(prices)):], words.Rows[float64](in.data))
	return prices
}

// stream returns bytes with a random share of ones, and a bit in or just after them.
func (in input) stream() ([]byte, uint64) {
	stream, thinning := make([]byte, in.IntN(3*in.n+20)), in.IntN(8)
	for i := range stream {
		stream[i] = byte(in.Uint32())
		for range thinning {
			stream[i] &= byte(in.Uint32())
		}
	}
	copy(stream, in.data)
	return stream, in.Uint64N(uint64(min(len(stream), 20))*8 + 1)
}

func runFitting(in input) []any {
	n, moves := Fitting(in.prices(100), math.MaxUint64>>in.IntN(30)<<in.IntN(2))
	return []any{n, moves}
}

func runDifferences(in input) []any {
	diffs, power := make([]int32, in.n), math.Pow10(in.IntN(13))
	return []any{diffs[:Differences(diffs, in.prices(power), power)]}
}

func runSummarize(in input) []any {
	moved := slices.Repeat([]byte{0xa5}, MaxSteps/8+1)
	least, most := Summarize(in.steps(1+in.IntN(32)), moved)
	return []any{least, most, moved}
}

func runMultiples(in input) []any {
	tick, diffs := 1+in.Int32N(1<<in.IntN(20)), in.steps(11)
	for i := range diffs {
		if diffs[i] *= tick; in.IntN(in.n) == 0 {
			diffs[i] += 1 << in.IntN(20)
		}
	}
	return []any{Multiples(diffs, NewDivisor(uint32(tick)))}
}

func runPack(in input) []any {
	width, tick := 1+in.Uint32N(16), 1+in.Int32N(1000)
	diffs := in.steps(int(width))
	for i := range diffs {
		diffs[i] *= tick
	}
	code := Code{Tick: NewDivisor(uint32(tick)), Bias: 1 << (width - 1), Width: width, ZeroWidth: 1 + in.Uint32N(width)}
	code.Zero = in.Uint32N(1 << code.ZeroWidth)
	memory := slices.Repeat([]byte{0xa5}, 32+in.IntN(3*in.n+1))
	w := bitio.NewWriter(memory[: 0 : len(memory)-32])
	w.Write(1, 1+in.UintN(16))
	Pack(&w, diffs, &code)
	w.Write(1, 1)
	return []any{w.Finish(), memory[len(memory)-32:]}
}

func runUnpack(in input, unpack func([]int32, []byte, uint64, uint, int32) uint64) []any {
	stream, pos := in.stream()
	steps := slices.Repeat([]int32{-1}, in.n+16)
	return []any{unpack(steps[8:][:in.n], stream, pos, in.UintN(MaxWidth+1), in.Int32N(1<<21)-1<<20), steps}
}

func runPrices(in input) []any {
	prices := make([]float64, in.n+8)
	base, tick := int64(in.Uint64())>>(11+in.IntN(53)), in.IntN(1<<in.IntN(22)+1)
	sum := Prices(prices, in.steps(1+in.IntN(21)), float64(base), float64(tick), math.Pow10(in.IntN(13)))
	return []any{sum, words.Wire(prices)}
}
