package claims

import (
	"bytes"
	"fmt"
	"math"

	"github.com/tickproof/tickproof/codec"
)

// Outside returns a claim that excludes an input, or "" if none does.
func (l Limits) Outside(values []byte, p codec.Params) string {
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
		for row := 0; column.IsFloat() && l.Floats != "" && row < schema.Rows(values); row++ {
			if l.excludesFloat(column, schema.Word(values, row, i)) {
				return "floats=" + l.Floats
			}
		}
	}
	if schema.Has(codec.RoleTime) {
		return l.timesOutside(values, p)
	}
	return ""
}

func (l Limits) excludesFloat(column codec.Column, word uint64) bool {
	if l.Floats == "" || !column.IsFloat() {
		return false
	}
	v := column.Type.Float(word)
	return math.IsNaN(v) || l.Floats == "finite" && math.IsInf(v, 0)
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
	previous := start
	for row := range schema.Rows(values) {
		t := int64(schema.Word(values, row, timeColumn))
		gap := uint64(max(t, previous)) - uint64(min(t, previous))
		switch claim := l.timeOutside(t); {
		case claim != "":
			return claim
		case row == 0:
			if hasStart && l.FirstGapClaimed && (t < start || gap > l.MaxFirstGap) {
				return fmt.Sprint("max-first-gap=", l.MaxFirstGap)
			}
		case l.Order != "" && t < previous || l.Order == "increasing" && t == previous:
			return "order=" + l.Order
		case gap > l.MaxGap:
			return fmt.Sprint("max-gap=", l.MaxGap)
		}
		previous = t
	}
	return ""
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
