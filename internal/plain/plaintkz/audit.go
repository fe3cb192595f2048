package plaintkz

import (
	"cmp"
	"math"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/tkzmodel"
	"github.com/tickproof/tickproof/internal/words"
)

// Audit checks an archive's chunk headers against the ticks that it should hold.
// It checks only what the original's document determines (section 9). It reports a
// fault that loses data in preference to a choice that is only not canonical.
func Audit(stream, values []byte) *codecerr.Error {
	chunks, err := headers(stream)
	if err != nil {
		return err
	}
	ticks := words.Rows[tkzmodel.Tick](values)
	var total int64
	for _, h := range chunks {
		total += h.count
	}
	if total != int64(len(ticks)) {
		return codecerr.Corrupt("TKZ-COUNT", 8*min(fileHeaderSize+12, int64(len(stream))),
			"the chunks count %d ticks, not %d", total, len(ticks))
	}
	var wrongChoice *codecerr.Error
	for _, h := range chunks {
		if h.count == 0 {
			continue
		}
		own := ticks[:h.count]
		ticks = ticks[h.count:]
		want := describe(own)
		if err := h.compareTimes(&want, "TKZ-TIMES"); err != nil {
			return err
		}
		wrongChoice = cmp.Or(wrongChoice, h.auditChoices(own))
	}
	return wrongChoice
}

func (h *header) auditChoices(ticks []tkzmodel.Tick) *codecerr.Error {
	sides, irregular := regularPrices(ticks, h.Digits)
	var fields []expectation
	if digits, fewest := bestDigits(ticks); fewest == 0 || irregular > fewest {
		fields = append(fields, expectation{7, "digits", "TKZ-DIGITS-CHOICE", int64(h.Digits), int64(digits)})
	}
	step := int64(commonStep(sides[:]...))
	if modulus, settled := settledModulus(len(ticks), step, sides); settled || h.Modulus != 1 && h.Modulus != 10 {
		fields = append(fields, expectation{8, "modulus", "TKZ-MODULUS-CHOICE", int64(h.Modulus), modulus})
	}
	fields = append(fields, expectation{9, "flags", "TKZ-FLAGS-CHOICE", h.flags(), int64(min(irregular, 1))})
	if !overflows(ticks) {
		fields = append(fields,
			expectation{40, "time step", "TKZ-TIME-STEP-CHOICE", int64(h.TimeStep), int64(timeStep(ticks))})
	}
	fields = append(fields, expectation{48, "price step", "TKZ-PRICE-STEP-CHOICE", h.PriceStep, step})
	for side, name := range []string{"bid base", "ask base"} {
		if len(sides[side]) > 0 {
			fields = append(fields, expectation{56 + 8*int64(side), name, "TKZ-BASE-CHOICE", h.Bases[side], sides[side][0]})
		}
	}
	return h.firstWrong(fields...)
}

// settledModulus reports whether the entropy test has one answer whichever
// sides it counts, and however it rounds.
func settledModulus(count int, step int64, sides [2][]int64) (modulus int64, settled bool) {
	const twoBits, margin = 2 * 65536, 65536 / 16
	if count < 256 {
		return 1, true
	}
	bids, asks, both := entropy(step, sides[0]), entropy(step, sides[1]), entropy(step, sides[:]...)
	if max(bids, asks, both) < twoBits-margin {
		return 10, true
	}
	return 1, min(bids, asks, both) > twoBits+margin && max(bids, asks) != math.MaxUint64
}

// overflows reports whether the size of some time difference is beyond an int64.
func overflows(ticks []tkzmodel.Tick) bool {
	for i := 1; i < len(ticks); i++ {
		if a, b := ticks[i-1].Time, ticks[i].Time; max(a, b)-min(a, b) < 0 {
			return true
		}
	}
	return false
}
