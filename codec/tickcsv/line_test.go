package tickcsv

import "testing"

// Each half of the word is split on its own, so two sweeps cover all values.
func TestDigitsSpreadAndJoin(t *testing.T) {
	for n := range uint64(10000) {
		for _, value := range []uint64{n * 10000, n*10000 + 9999, n * 10001} {
			if digits := spreadDigits(value); notDigits(digits) != 0 || eightDigits(digits) != value {
				t.Fatalf("%d spreads to %016x", value, digits)
			}
		}
	}
}
