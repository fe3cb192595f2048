package fuzz

import (
	"encoding/binary"
	"math"
	"slices"

	gofuzz "github.com/google/gofuzz"

	"github.com/tickproof/tickproof/codec"
)

// fill makes a structured value from a fuzzer's bytes. Gofuzz's own floats lie
// in [0, 1), so numbers come from our functions.
func fill(data []byte, into any) {
	gofuzz.NewFromGoFuzz(data).NilChance(0).NumElements(0, 6).Funcs(
		func(n *number, c gofuzz.Continue) { *n = number(int64(c.Uint64()) >> c.Intn(64)) },
		func(b *floatBits, c gofuzz.Continue) {
			special := []float64{0, math.Copysign(0, -1), math.Inf(1), math.MaxFloat64, 0x1p-1074, 0x1p63, 0x1p53}
			*b = floatBits([]uint64{c.Uint64(), c.Uint64() >> c.Intn(64) << c.Intn(64), math.Float64bits(special[c.Intn(len(special))]), 0x7ff<<52 | c.Uint64()}[c.Intn(4)])
		},
		func(s *steps, c gofuzz.Continue) {
			// Long stretches reach the vector code, and cost few of the fuzzer's bytes.
			pattern, shift, length := c.Uint64(), 56+c.Intn(8), c.Intn(1<<c.Intn(9))
			for *s = make(steps, length); length > 0; length-- {
				pattern = pattern*6364136223846793005 + 1442695040888963407
				(*s)[length-1] = int64(pattern) >> shift * int64(pattern>>40&1)
			}
		},
	).Fuzz(into)
}

type (
	number    int64 // of any size
	floatBits uint64
	steps     []int64 // small, and often zero
)

// stretch is some rows that move on one grid, and then some that are off it.
type stretch struct {
	First, Tick, Spread, TimeStep number
	Scale                         uint8
	Steps                         steps
	Odd                           []floatBits
}

// input is rows for any format but text, and what to do with them.
type input struct {
	FirstTime number
	Stretches []stretch
	Gap       uint16  // between the start and the first time
	Options   []uint8 // a sample for each parameter
	Choices   []uint8 // the plain writer's, over and over
}

func (s *input) values(schema *codec.Schema) (values []byte) {
	time := int64(s.FirstTime)
	row := func(first, second uint64) {
		cells := make([]byte, schema.RowBytes())
		for i, column := range schema.Columns() {
			word := []uint64{first, first, second}[min(i, 2)]
			if !column.IsFloat() {
				word = uint64(time)
			} else if column.Type == codec.Float32 {
				word = uint64(math.Float32bits(float32(math.Float64frombits(word))))
			}
			schema.SetWord(cells, 0, i, column.Type.Wrap(word))
		}
		values = append(values, cells...)
	}
	for _, part := range s.Stretches {
		mantissa, power := int64(part.First), math.Pow10(int(part.Scale%14))
		for _, step := range part.Steps {
			row(math.Float64bits(float64(mantissa)/power), math.Float64bits(float64(mantissa+int64(part.Spread))/power))
			mantissa, time = mantissa+step*int64(part.Tick), time+int64(part.TimeStep)+step
		}
		for i, bits := range part.Odd {
			row(uint64(bits), uint64(part.Odd[i/2]))
		}
	}
	return values
}

func (s *input) params(f *codec.Format, values []byte) codec.Params {
	p := codec.Params{}
	for i, param := range f.Params {
		if i < len(s.Options) && len(param.Samples) > 0 {
			p[param.Name] = param.Samples[int(s.Options[i])%len(param.Samples)]
		}
	}
	if len(s.Options) > 0 && len(values) >= 8 {
		p = p.With(codec.ParamStart, int64(binary.LittleEndian.Uint64(values))-int64(s.Gap>>1))
	}
	return f.ParamsFor(codec.Encode, p)
}

// wholeRows returns as much of some bytes as makes whole rows, with the bits that the columns allow.
func wholeRows(schema *codec.Schema, raw []byte) []byte {
	if schema.IsText() {
		return slices.Clone(raw)
	}
	values := make([]byte, schema.Rows(raw)*schema.RowBytes())
	for row := range schema.Rows(raw) {
		for i, column := range schema.Columns() {
			schema.SetWord(values, row, i, column.Type.Wrap(schema.Word(raw, row, i)))
			if column.Nullable && schema.IsNull(raw, row, i) {
				schema.SetNull(values, row, i)
			}
		}
	}
	return values
}
