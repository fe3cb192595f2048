package claims

import (
	"bytes"
	"math"
	"math/big"

	"github.com/tickproof/tickproof/codec"
)

// maxPadding is the most rows that Fit makes up to reach min-count.
const maxPadding = 1 << 16

// Fit moves an input inside the limits and changes as little as it can, so that
// an edge case stays one. It reports whether that was possible. The parameters
// that it returns have the new count and start.
func (l Limits) Fit(values []byte, p codec.Params) ([]byte, codec.Params, bool) {
	if l.Outside(values, p) == "" {
		return values, p, true
	}
	if l = l.forInput(p); l.MinCount > maxPadding {
		return nil, nil, false
	}
	if l.format.Schema.IsText() {
		values = l.fitText(values)
	} else {
		values = l.fitCount(values)
		l.fitCells(values)
	}
	if l.format.Schema.Has(codec.RoleTime) && l.timesOutside(values, p) != "" {
		p = l.fitTimes(values, p)
	}
	return values, l.format.WithCount(p, values), l.Outside(values, p) == ""
}

func (l Limits) fitText(text []byte) []byte {
	if !l.StrictCSV {
		return text[:min(len(text), l.MaxCount)]
	}
	var fitted []byte
	for line := range bytes.Lines(text) {
		if line = bytes.TrimRight(line, "\r\n"); strictRecord(line) && len(fitted)+len(line)+2 <= l.MaxCount {
			fitted = append(append(fitted, line...), "\r\n"...)
		}
	}
	return fitted
}

// fitCount returns a copy that is cut to max-count, or filled up to min-count with its last row.
func (l Limits) fitCount(values []byte) []byte {
	size := l.format.Schema.RowBytes()
	rows := min(max(len(values)/size, l.MinCount), l.MaxCount)
	fitted := make([]byte, rows*size)
	for at := max(copy(fitted, values), size); at < len(fitted); at += size {
		copy(fitted[at:at+size], fitted[at-size:])
	}
	return fitted
}

// fitTimes rewrites the times in place. It computes with big numbers, as the
// cases that need it are those at the ends of 64 bits.
func (l Limits) fitTimes(values []byte, p codec.Params) codec.Params {
	schema, timeColumn := l.format.Schema, l.format.Schema.Find(codec.RoleTime)
	low, high := big.NewInt(l.TimeMin), big.NewInt(l.TimeMax)
	start, hasStart := l.start(values, p)
	times := make([]*big.Int, schema.Rows(values))
	for row := range times {
		times[row] = big.NewInt(int64(schema.Word(values, row, timeColumn)))
	}
	if len(times) == 0 {
		return p.With(codec.ParamStart, min(max(start, l.TimeMin), l.TimeMax))
	}

	offsets, least, most := l.fitSteps(times, sub(high, low))
	firstGap := new(big.Int)
	if hasStart {
		firstGap = sub(times[0], big.NewInt(start))
		if l.FirstGapClaimed {
			firstGap = clamp(firstGap, new(big.Int), new(big.Int).SetUint64(l.MaxFirstGap))
		}
		if len(offsets) > 1 {
			firstGap = l.nearStep(firstGap, offsets[1])
		}
		if l.MaxSpan < math.MaxUint64 {
			firstGap = smaller(firstGap, sub(new(big.Int).SetUint64(l.MaxSpan), most))
		}
	}
	// Move the times to leave room for the first gap. If there is no room, shorten the gap.
	first := clamp(times[0], add(low, firstGap), add(high, firstGap))
	first = clamp(first, sub(low, least), sub(high, most))
	for row, offset := range offsets {
		schema.SetWord(values, row, timeColumn, uint64(add(first, offset).Int64()))
	}
	if hasStart {
		p = p.With(codec.ParamStart, clamp(sub(first, firstGap), low, high).Int64())
	}
	return p
}

// nearStep returns the step nearest to the given one that may stand next to another.
func (l Limits) nearStep(step, other *big.Int) *big.Int {
	if l.MaxStepChange == math.MaxUint64 {
		return step
	}
	change := new(big.Int).SetUint64(l.MaxStepChange)
	return clamp(step, sub(other, change), add(other, change))
}

// fitSteps returns each time's offset from the first, and the least and the
// greatest, such that the steps are within the limits and span at most room.
func (l Limits) fitSteps(times []*big.Int, room *big.Int) (offsets []*big.Int, least, most *big.Int) {
	widest, span := new(big.Int).SetUint64(l.MaxGap), new(big.Int).SetUint64(l.MaxSpan)
	var smallest *big.Int
	lift := new(big.Int) // added to every step, so that the times are in order and each change of step is kept
	if l.Order != "" {
		if smallest = new(big.Int); l.Order == "increasing" {
			smallest.SetInt64(1)
		}
		for row := 1; row < len(times); row++ {
			lift = larger(lift, sub(smallest, sub(times[row], times[row-1])))
		}
	}
	for {
		floor := smallest
		if floor == nil {
			floor = new(big.Int).Neg(widest)
		}
		offsets = []*big.Int{new(big.Int)}
		least, most = offsets[0], offsets[0]
		step, widestTaken := new(big.Int), new(big.Int)
		for row := 1; row < len(times); row++ {
			step = clamp(l.nearStep(add(sub(times[row], times[row-1]), lift), step), floor, widest)
			if step.CmpAbs(widestTaken) > 0 {
				widestTaken.Abs(step)
			}
			offset := add(offsets[row-1], step)
			offsets, least, most = append(offsets, offset), smaller(least, offset), larger(most, offset)
		}
		switch {
		case sub(most, least).Cmp(room) <= 0 && most.Cmp(span) <= 0 || widest.Sign() == 0:
			return offsets, least, most
		case lift.Sign() > 0:
			lift = new(big.Int)
		case widestTaken.Cmp(smaller(room, span)) > 0:
			widest = smaller(room, span)
		default:
			widest = new(big.Int).Rsh(widestTaken, 1)
		}
	}
}

func add(a, b *big.Int) *big.Int { return new(big.Int).Add(a, b) }
func sub(a, b *big.Int) *big.Int { return new(big.Int).Sub(a, b) }

func larger(a, b *big.Int) *big.Int {
	if a.Cmp(b) >= 0 {
		return a
	}
	return b
}

func smaller(a, b *big.Int) *big.Int {
	if a.Cmp(b) <= 0 {
		return a
	}
	return b
}

func clamp(x, low, high *big.Int) *big.Int { return smaller(larger(x, low), high) }
