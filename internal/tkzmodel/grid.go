package tkzmodel

import "math"

// Tick is one quote.
type Tick struct {
	Time     int64
	Bid, Ask float64
}

// Checksum adds a tick to the checksum of those before it.
func Checksum(h uint32, t Tick) uint32 {
	for _, word := range [...]uint64{uint64(t.Time), math.Float64bits(t.Bid), math.Float64bits(t.Ask)} {
		h = Mix(h^uint32(word), uint32(word>>32))
	}
	return h
}

// The bounds of a regular price.
const (
	MaxDigits = 12
	MaxUnits  = 4_000_000_000_000_000
)

var powersOfTen = func() (powers [MaxDigits + 1]float64) {
	for digits := range powers {
		powers[digits] = math.Pow10(digits)
	}
	return powers
}()

// Units returns a price in units of 10^-digits, and whether it is regular.
func Units(price float64, digits int) (int64, bool) {
	scaled := float64(price * powersOfTen[digits])
	if !(math.Abs(scaled) <= MaxUnits) {
		return 0, false
	}
	// Adding the largest double below a half rounds halves away from zero.
	units := int64(scaled + math.Copysign(0.49999999999999994, scaled))
	return units, math.Float64bits(Price(units, digits)) == math.Float64bits(price)
}

// Price is the inverse of Units.
func Price(units int64, digits int) float64 { return float64(units) / powersOfTen[digits] }

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(a, b int64) (quotient, remainder int64) {
	if b == 1 {
		return a, 0
	}
	quotient, remainder = a/b, a%b
	if remainder < 0 {
		return quotient - 1, remainder + b
	}
	return quotient, remainder
}

// Grid is what a payload's coding takes from its chunk's header, whose fields
// must be within their ranges.
type Grid struct {
	TableBits int
	Digits    int
	Modulus   int
	Escapes   bool
	FirstTime int64
	TimeStep  uint64
	PriceStep int64
	Bases     [2]int64 // bid, ask
}
