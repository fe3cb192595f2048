package claims

import (
	"bytes"
	"fmt"
	"math"

	"github.com/tickproof/tickproof/codec"
)

// forInput returns the limits for an input's own columns, in a format that takes any.
func (l Limits) forInput(p codec.Params) Limits {
	if !l.format.TakesClaimedColumns() {
		l.format, _ = l.format.For(p) // inputs are well formed
	}
	return l
}

// Outside returns a claim that excludes an input, or "" if none does.
func (l Limits) Outside(values []byte, p codec.Params) string {
	l = l.forInput(p)
	schema := l.format.Schema
	switch rows := schema.Rows(values); {
	case l.otherColumns():
		return "columns=" + l.Columns
	case rows > l.MaxCount:
		return fmt.Sprint("max-count=", l.MaxCount)
	case rows < l.MinCount:
		return fmt.Sprint("min-count=", l.MinCount)
	case l.StrictCSV && schema.IsText() && !strictCSV(values):
		return "csv=strict"
	}
	for i, column := range schema.Columns() {
		for row := 0; l.narrowsCells() && row < schema.Rows(values); row++ {
			if claim := l.cellOutside(column, schema.Word(values, row, i)); claim != "" && !schema.IsNull(values, row, i) {
				return claim
			}
		}
	}
	if schema.Has(codec.RoleTime) {
		return l.timesOutside(values, p)
	}
	return ""
}

func strictCSV(text []byte) bool {
	for line := range bytes.Lines(text) {
		if body, ended := bytes.CutSuffix(line, []byte("\r\n")); !ended || !strictRecord(body) {
			return false
		}
	}
	return true
}

func strictRecord(line []byte) bool {
	return bytes.Count(line, []byte(",")) == 7 && !bytes.ContainsAny(line, "\r\n")
}

// start returns the time in the block's header, if the format has one.
func (l Limits) start(values []byte, p codec.Params) (start int64, ok bool) {
	if !l.format.Takes(codec.Encode, codec.ParamStart) {
		return 0, false
	}
	if _, given := p[codec.ParamStart]; !given {
		p = l.format.Defaults(values)
	}
	start, err := p.Int(codec.ParamStart, 0)
	return start, err == nil
}

func (l Limits) timesOutside(values []byte, p codec.Params) string {
	schema, timeColumn := l.format.Schema, l.format.Schema.Find(codec.RoleTime)
	start, hasStart := l.start(values, p)
	if claim := l.timeOutside(start); hasStart && claim != "" {
		return claim
	}
	if !hasStart && len(values) > 0 {
		start = int64(schema.Word(values, 0, timeColumn))
	}
	previous, before := start, gap{}
	for row := range schema.Rows(values) {
		t := int64(schema.Word(values, row, timeColumn))
		step := gapBetween(previous, t)
		switch claim := l.timeOutside(t); {
		case claim != "":
			return claim
		case row == 0 && l.FirstGapClaimed && (step.back || step.size > l.MaxFirstGap):
			return fmt.Sprint("max-first-gap=", l.MaxFirstGap)
		case row > 0 && (l.Order != "" && step.back || l.Order == "increasing" && t == previous):
			return "order=" + l.Order
		case row > 0 && step.size > l.MaxGap:
			return fmt.Sprint("max-gap=", l.MaxGap)
		// Codecs differ in the gap that they assume before the second row: the one from the start, or 0.
		case row > 0 && step.change(before) > l.MaxStepChange || row == 1 && step.size > l.MaxStepChange:
			return fmt.Sprint("max-step-change=", l.MaxStepChange)
		case t > start && gapBetween(start, t).size > l.MaxSpan:
			return fmt.Sprint("max-span=", l.MaxSpan)
		}
		previous, before = t, step
	}
	return ""
}

// gap is the distance between two times, which can pass the range of an int64.
type gap struct {
	size uint64
	back bool
}

func gapBetween(from, to int64) gap {
	return gap{uint64(max(from, to)) - uint64(min(from, to)), to < from}
}

// change returns how far two gaps differ, or the largest uint64 if that is less.
func (g gap) change(other gap) uint64 {
	if g.back == other.back {
		return max(g.size, other.size) - min(g.size, other.size)
	}
	return g.size + min(other.size, math.MaxUint64-g.size)
}

func (l Limits) timeOutside(t int64) string {
	switch {
	case t < l.TimeMin:
		return fmt.Sprint("time-min=", l.TimeMin)
	case t > l.TimeMax:
		return fmt.Sprint("time-max=", l.TimeMax)
	}
	return ""
}
