package bench

import (
	"math"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/words"
)

// The ranks are those of the sign test's tables.
func TestIntervalOfTheMedian(t *testing.T) {
	for n, want := range map[int]Estimate{
		1:  {1, 1, 1, 0},
		5:  {3, 1, 5, 1 - 2.0/32},
		6:  {3.5, 1, 6, 1 - 2.0/64},
		9:  {5, 2, 8, 1 - 20.0/512},
		21: {11, 6, 16, 0.973396},
	} {
		var samples []float64
		for rank := n; rank > 0; rank-- {
			samples = append(samples, float64(rank))
		}
		got := estimate(samples)
		if got.Median != want.Median || got.Low != want.Low || got.High != want.High || math.Abs(got.Confidence-want.Confidence) > 1e-6 {
			t.Errorf("%d samples: %+v, want %+v", n, got, want)
		}
	}
}

func TestDifferenceInsideTheNoiseIsATie(t *testing.T) {
	times := func(ns ...float64) *Speed { return &Speed{Nanoseconds: ns} }
	drifting := times(10, 20, 30, 40, 50, 60)
	for want, pair := range map[string][2]*Speed{
		faster: {times(9, 19, 29, 39, 49, 59), drifting},
		slower: {drifting, times(9, 19, 29, 39, 49, 59)},
		tie:    {times(5, 10, 15, 20, 25, 61), drifting},
		unsure: {times(1, 1), times(9, 9)},
	} {
		if got := speedRatio(pair[0], pair[1]); got.Verdict != want {
			t.Errorf("want %s, got %+v", want, got)
		}
	}
}

func TestStepEntropy(t *testing.T) {
	nan := math.NaN()
	for name, c := range map[string]struct {
		schema *codec.Schema
		values []byte
		want   float64
	}{
		"regular times":         {codec.IntSchema, words.Wire([]int64{5, 10, 15, 20}), 0},
		"four steps":            {codec.IntSchema, words.Wire([]int64{0, 1, 3, 6, 10}), 2},
		"equal decimal steps":   {codec.FloatSchema, words.Wire([]float64{99.98, 99.99, 100, 100.01, 100.02}), 0},
		"up, down, flat, flat":  {codec.FloatSchema, words.Wire([]float64{101.30, 101.31, 101.30, 101.30, 101.30000000000001}), 1.5},
		"into and out of a gap": {codec.FloatSchema, words.Wire([]float64{1, nan, nan, nan, 1}), 1},
		"columns add up":        {codec.PointSchema, words.Wire([]uint64{0, 0, 1, 0, 3, math.Float64bits(1)}), 2},
	} {
		if got := *stepEntropy(c.schema, c.values); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: %v bits, want %v", name, got, c.want)
		}
	}
}
