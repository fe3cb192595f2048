package testport

import (
	"bytes"
	"math"
	"regexp"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
)

// Faults that [Distort] plants in the encoder of any format.
const (
	NaNMadeQuiet     Fault = "nan-made-quiet"
	NaNRefused       Fault = "nan-refused"
	DenormalsFlushed Fault = "denormals-flushed"
	InfinityClamped  Fault = "infinity-clamped"
	FloatsNarrowed   Fault = "floats-narrowed"
	TimesMadeToRise  Fault = "times-made-to-rise"
	StepCutTo32      Fault = "step-cut-to-32"
	StepOf128Lost    Fault = "step-of-128-lost"
	NegativeRefused  Fault = "negative-refused"
	RowsPast255Lost  Fault = "rows-past-255-lost"
	LineEndsMadeCRLF Fault = "line-ends-made-crlf"
	ZerosTrimmed     Fault = "zeros-trimmed"
)

var (
	lineEnd       = regexp.MustCompile(`\r?\n`)
	trailingZeros = regexp.MustCompile(`(,[0-9]+\.[0-9]*[1-9])0+,`)
)

// Distort returns a codec whose encoder changes or refuses some rows before it passes them on.
func Distort(name string, sound adapter.Codec, fault Fault) adapter.Codec {
	format, _ := codec.Lookup(name)
	schema := format.Schema
	return adapter.Codec{Decode: sound.Decode, Encode: func(buf, values []byte, p codec.Params) ([]byte, error) {
		values = bytes.Clone(values)
		if fault.has(RowsPast255Lost) {
			values = values[:min(len(values), 255*schema.RowBytes())]
		}
		if fault.has(LineEndsMadeCRLF) {
			values = lineEnd.ReplaceAll(values, []byte("\r\n"))
		}
		if fault.has(ZerosTrimmed) {
			values = trailingZeros.ReplaceAll(values, []byte("$1,"))
		}
		for i, column := range schema.Columns() {
			for row := range schema.Rows(values) {
				word, refused := schema.Word(values, row, i), false
				if column.IsFloat() {
					word, refused = distortFloat(fault, word)
				} else {
					word, refused = distortInt(fault, int64(word), int64(schema.Word(values, max(row-1, 0), i)))
				}
				if refused {
					return nil, errInvalid
				}
				schema.SetWord(values, row, i, word)
			}
		}
		return sound.Encode(buf, values, p)
	}}
}

func distortFloat(fault Fault, word uint64) (changed uint64, refused bool) {
	switch value := math.Float64frombits(word); {
	case math.IsNaN(value) && fault.has(NaNMadeQuiet):
		return word | 1<<51, false
	case math.IsNaN(value) && fault.has(NaNRefused):
		return word, true
	case math.Abs(value) < 0x1p-1022 && fault.has(DenormalsFlushed):
		return word & (1 << 63), false
	case math.IsInf(value, 0) && fault.has(InfinityClamped):
		return word - 1, false
	case fault.has(FloatsNarrowed):
		return word &^ (1<<29 - 1), false
	}
	return word, false
}

func distortInt(fault Fault, value, before int64) (changed uint64, refused bool) {
	switch step := value - before; {
	case fault.has(TimesMadeToRise):
		value = max(value, before)
	case fault.has(StepCutTo32):
		value = before + int64(int32(step))
	case fault.has(StepOf128Lost) && step == 128:
		value++
	}
	return uint64(value), value < 0 && fault.has(NegativeRefused)
}
