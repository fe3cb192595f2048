// Package tkzmodel codes the payload of a TKZ chunk in model version 129:
// sections 5 to 7 of spec/tkz.md. Stored archives depend on every constant here.
//
// It is a context-mixing coder. A tick becomes a series of binary decisions (ticks.go). Each
// decision is predicted from counters that its contexts select (contexts.go, table.go), the
// predictions are mixed (model.go), and an arithmetic coder writes the bit (coder.go).
//
// The comments use the document's terms:
//
//   - A side is the bid or the ask.
//   - A price is regular if it is a whole number of units of 10^-digits. Its level is the
//     price counted in the chunk's price steps.
//   - An escape stores a price as its 64 bits, which are called its pattern.
//   - A segment is up to four decisions that walk down one small tree.
//   - A feature is a number computed from earlier data, and a context is a hash of features.
//   - A segment's class picks the weights of mixer 1. With one more context, the selector,
//     it picks those of mixer 2.
package tkzmodel

import "math/bits"

// Mix is the mixing function H, behind the checksum and every context hash.
func Mix(a, b uint32) uint32 {
	h := (a + 0x7F4A7C15) * 0x9E3779B1
	h = ((h ^ h>>15) + b) * 0x85EBCA6B
	h = (h ^ h>>13) * 0xC2B2AE35
	return h ^ h>>16
}

// maxLogit bounds a logit (log-odds), which is scaled so that adding 128 doubles the odds.
const maxLogit = 2047

var (
	knots        [33]uint16
	stretchTable [4096]int16
	squashTable  [4096]int16
	reciprocals  [maxCount + 1]uint32
)

func init() {
	for i := range knots {
		knots[i] = uint16(uint64(65536) << i / (1<<i + 65536))
	}
	for i := range uint32(4096) {
		stretchTable[i] = int16(linearLog(2*i+1) - linearLog(8191-2*i))
		squashTable[i] = int16(interpolate(&knots, i))
	}
	for n := range reciprocals {
		reciprocals[n] = uint32(2<<32/uint64(2*n+3)) + 1
	}
}

// Knots returns the 33 points of Squash's curve, which every adaptive curve also starts from.
func Knots() [33]uint16 { return knots }

// linearLog is 128 times log2, interpolated linearly between powers of two.
func linearLog(v uint32) int32 {
	whole := bits.Len32(v) - 1
	return int32(whole)*128 + int32(v<<7>>whole) - 128
}

// interpolate reads a 12-bit probability off a curve, at a logit plus 2048.
func interpolate(curve *[33]uint16, at uint32) int32 {
	i, part := at>>7&31, int32(at&127)
	return (int32(curve[i])*(128-part) + int32(curve[i+1])*part) >> 11
}

// Stretch turns a 12-bit probability into a logit.
func Stretch(p uint32) int32 { return int32(stretchTable[p&4095]) }

// Squash turns a logit within ±2047 into a 12-bit probability.
func Squash(logit int32) int32 { return int32(squashTable[(logit+2048)&4095]) }

// A counter is a 22-bit probability of a one above a 10-bit count.
const (
	NewCounter = 1 << 31
	maxCount   = 255
)

// UpdateCounter moves a counter towards bit.
func UpdateCounter(counter, bit uint32) uint32 {
	// Multiplying by the reciprocal gives exactly 2 × distance / (2n + 3) for every 22-bit distance.
	n, ones := counter&maxCount, -bit
	distance := (counter ^ ones) >> 10
	step := uint32(uint64(distance)*uint64(reciprocals[n])>>32) << 10
	return counter - step + 2*(step&ones) + min(n+1, maxCount) - n
}
