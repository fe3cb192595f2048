package main

// These tests call the library alone, and assert what it does today. docs/peers.md explains each.

import (
	"math"
	"slices"
	"testing"

	"github.com/VictoriaMetrics/VictoriaMetrics/lib/decimal"
	"github.com/VictoriaMetrics/VictoriaMetrics/lib/encoding"
)

func TestDecimalsChange(t *testing.T) {
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	for _, c := range []struct {
		name      string
		in, gives []float64
	}{
		{"a large value takes its neighbour's digits", []float64{101.3, 1e20}, []float64{100, 1e20}},
		{"a tiny value becomes zero", []float64{1.23456789012e-298}, []float64{0}},
		{"one digit with a large exponent", []float64{3e23}, []float64{2.9999999999999997e23}},
		{"a small value beside an ordinary one", []float64{1, 1e-20}, []float64{1, 0}},
		{"only 12 digits", []float64{8.19323198485}, []float64{8.193231984849}},
		{"negative zero", []float64{math.Copysign(0, -1)}, []float64{0}},
		{"13 digits, as documented", []float64{1.234567890123}, []float64{1.234567890122}},
	} {
		scaled, exponent := decimal.AppendFloatToDecimal(nil, c.in)
		if got := decimal.AppendDecimalToFloat(nil, scaled, exponent); !slices.EqualFunc(got, c.gives, sameBits) {
			t.Errorf("%s: %v gives %v", c.name, c.in, got)
		}
	}
}

func TestEmptyBlockIsRefused(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	encoding.MarshalValues(nil, nil, 64)
}
