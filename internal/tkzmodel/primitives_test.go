package tkzmodel

import (
	"math/rand/v2"
	"testing"
)

func TestCounterDividesAsTheDocumentDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	const top = 1<<22 - 1
	for n := range uint32(maxCount + 1) {
		for i := range uint32(1200) {
			// A reciprocal is furthest off at the longest distances.
			for _, q := range []uint32{i, top - i, random.Uint32N(top)} {
				next := min(n+1, maxCount)
				if UpdateCounter(q<<10|n, 1) != (q+2*(top-q)/(2*n+3))<<10|next || UpdateCounter(q<<10|n, 0) != (q-2*q/(2*n+3))<<10|next {
					t.Fatalf("q %d, n %d", q, n)
				}
			}
		}
	}
}

// The assembly divides in float32, and relies on the quotient never rounding up to a whole number.
func TestFloatDivisionOfACounterIsExact(t *testing.T) {
	for divisor := uint32(3); divisor <= 2*maxCount+3; divisor += 2 {
		for multiple := 1 << 23 / divisor * divisor; multiple > 1<<23-1<<16; multiple -= divisor {
			if uint32(float32(multiple-1)/float32(divisor)) != (multiple-1)/divisor {
				t.Fatalf("%d / %d", multiple-1, divisor)
			}
		}
	}
}

func TestDotProductFitsIn32Bits(t *testing.T) {
	largest := int64(max(Stretch(4095), -Stretch(0)))
	if sum := (maxContexts*largest + biasInput) * maxWeight; sum >= 1<<31 {
		t.Errorf("it reaches %d", sum)
	}
}
