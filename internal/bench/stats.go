package bench

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tickproof/tickproof/codec"
)

const confidence = 0.95

// Estimate is a median with its confidence interval.
type Estimate struct {
	Median float64 `json:"median"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	// Confidence is at least 0.95, unless there were under six samples.
	Confidence float64 `json:"confidence"`
}

// estimate takes the interval from order statistics. They assume nothing about
// the distribution, and that of timings has a long tail.
func estimate(samples []float64) Estimate {
	sorted := slices.Sorted(slices.Values(samples))
	n := len(sorted)
	below := distuv.Binomial{N: float64(n), P: 0.5}
	coverage := func(dropped int) float64 { return 1 - 2*below.CDF(float64(dropped)) }
	dropped := 0
	for coverage(dropped+1) >= confidence {
		dropped++
	}
	return Estimate{
		Median:     stat.Mean(sorted[(n-1)/2:n/2+1], nil),
		Low:        sorted[dropped],
		High:       sorted[n-1-dropped],
		Confidence: max(0, coverage(dropped)),
	}
}

// newSpeed turns the time of each round into a speed.
func newSpeed(bytes int64, nanoseconds []float64) *Speed {
	rates := make([]float64, len(nanoseconds))
	for i, ns := range nanoseconds {
		rates[i] = float64(bytes) / ns * 1e3
	}
	return &Speed{MBPerSecond: estimate(rates), Nanoseconds: nanoseconds}
}

// Ratio is one speed over another.
type Ratio struct {
	Estimate
	// Verdict is faster, slower, tie, or unsure when there were too few rounds.
	Verdict string `json:"verdict"`
}

const (
	faster = "faster"
	slower = "slower"
	tie    = "tie"
	unsure = "unsure"
)

// speedRatio pairs the samples by round, so that a slow spell of the machine
// falls on both sides. It returns nil unless both were timed.
func speedRatio(a, b *Speed) *Ratio {
	if a == nil || b == nil {
		return nil
	}
	ratios := make([]float64, len(a.Nanoseconds))
	for round := range ratios {
		ratios[round] = b.Nanoseconds[round] / a.Nanoseconds[round]
	}
	ratio := &Ratio{Estimate: estimate(ratios), Verdict: tie}
	switch {
	case ratio.Confidence < confidence:
		ratio.Verdict = unsure
	case ratio.Low > 1:
		ratio.Verdict = faster
	case ratio.High < 1:
		ratio.Verdict = slower
	}
	return ratio
}

// stepEntropy returns the order-0 entropy of the steps from row to row, in bits
// a row and summed over the columns. Text has no steps.
func stepEntropy(schema *codec.Schema, values []byte) *float64 {
	columns, rows := schema.Columns(), schema.Rows(values)
	if len(columns) == 0 || rows < 2 {
		return nil
	}
	bits := 0.0
	for c, column := range columns {
		counts := map[uint64]float64{}
		for row := 1; row < rows; row++ {
			from, to := schema.Word(values, row-1, c), schema.Word(values, row, c)
			step := to - from
			if column.IsFloat() && step != 0 {
				step = priceStep(column.Type.Float(from), column.Type.Float(to))
			}
			counts[step] += 1 / float64(rows-1)
		}
		bits += max(0, stat.Entropy(slices.Sorted(maps.Values(counts)))/math.Ln2)
	}
	return &bits
}

// priceStep rounds a difference at the twelfth significant digit of the price,
// since equal decimal steps differ in their last bits.
func priceStep(from, to float64) uint64 {
	size := max(math.Abs(from), math.Abs(to))
	if size == 0 {
		return 0
	}
	scale := math.Pow10(11 - int(math.Floor(math.Log10(size))))
	step := math.Round((to-from)*scale) / scale
	switch {
	case math.IsNaN(to - from), math.IsInf(size, 0), math.IsNaN(step):
		return math.Float64bits(math.NaN())
	case step == 0:
		return 0
	}
	return math.Float64bits(step)
}
