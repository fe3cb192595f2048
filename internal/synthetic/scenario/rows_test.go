package scenario

import (
	"math"
	"testing"
)

func TestAsksLieOneOrTwoTicksAboveTheBids(t *testing.T) {
	for i, tick := range []float64{0.01, 0.25, 0.00001, 0.05} {
		s := All()[i]
		for _, q := range s.Quotes(s.Generate(1000)) {
			if ticks := (q.Ask - q.Bid) / tick; math.Abs(math.Abs(ticks-1.5)-0.5) > 1e-6 {
				t.Fatalf("%s: %+v", s.Name, q)
			}
		}
	}
}
