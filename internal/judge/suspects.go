package judge

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/spec"
)

// suspects are the rules that a failure may break, each weighted by how near to
// the fault it is exercised.
type suspects map[string]float64

const (
	atTheField = 1.0
	inTheRow   = 0.85
	// atTheEnd is the last row, where a failure shows no place. It counts for
	// little until the case has been shrunk.
	atTheEnd = 0.41
	earlier  = 0.4
	// targetBonus favours the rule that the case was made for.
	targetBonus = 1.15
)

func (s suspects) add(weight float64, rules ...string) {
	for _, id := range rules {
		s[id] = max(s[id], weight)
	}
}

// keepLossless drops the rules that a loss of data cannot break.
func (s suspects) keepLossless(rules map[string]spec.Rule) {
	maps.DeleteFunc(s, func(id string, _ float64) bool { return rules[id].Level != spec.Lossless || !rules[id].Mandatory() })
}

func (s suspects) addField(weight float64, field plain.Field) {
	s.add(weight, field.Rule)
	s.add(min(weight, inTheRow*0.99), field.Also...)
}

func (s suspects) favour(target string) suspects {
	if s[target] > 0 {
		s[target] *= targetBonus
	}
	return s
}

func (s suspects) likeliest() (rule string) {
	for _, id := range slices.Sorted(maps.Keys(s)) {
		if s[id] > s[rule] {
			rule = id
		}
	}
	return rule
}

// suspects returns the rules of a valid stream up to its first wrong row; all
// of them if that is noRow.
func (d dissection) suspects(row int) suspects {
	s := suspects{}
	last := d.fieldOfRow(row, true)
	lastRow := noRow
	for _, field := range d.fields {
		lastRow = max(lastRow, field.Row)
	}
	for i, field := range d.fields {
		switch {
		case row == noRow && (field.Row == lastRow || field.Row == noRow):
			s.addField(atTheEnd, field)
		case row != noRow && field.Row > row:
		case row != noRow && (field.Row == row || i == last):
			s.addField(inTheRow, field)
		default:
			s.addField(earlier, field)
		}
	}
	// A rule that no field carries, as inside a payload, could be anywhere.
	carried := map[string]bool{}
	for _, field := range d.fields {
		carried[field.Rule] = true
		for _, rule := range field.Also {
			carried[rule] = true
		}
	}
	for _, rule := range d.reading.Rules {
		if !carried[rule] {
			s.add(earlier, rule)
		}
	}
	return s
}

func (d streamDiff) suspects(row int) suspects {
	s := d.want.suspects(row)
	if d.wantAt < len(d.want.fields) {
		first := d.want.fields[d.wantAt]
		for _, field := range d.want.fields {
			if field.Row == first.Row && field.Row != noRow {
				s.addField(inTheRow, field)
			}
		}
		s.addField(atTheField, first)
	}
	return s
}

// suspectsOf returns every rule of the case, for a failure that shows no place.
func (t *Trial) suspectsOf(stream []byte) suspects {
	if !t.Format.KnownBytes() {
		return t.valueSuspects(nil, noRow)
	}
	return t.dissect(stream).suspects(noRow)
}

// Rules of spec/any.md that can be seen in the values.
const (
	ruleEmpty        = "ANY-EMPTY"
	ruleSingle       = "ANY-SINGLE"
	ruleLong         = "ANY-LONG"
	ruleNaN          = "ANY-NAN"
	ruleNegativeZero = "ANY-NEGATIVE-ZERO"
	ruleExtremeFloat = "ANY-EXTREME-FLOAT"
	ruleNearFloats   = "ANY-NEAR-FLOATS"
	ruleFarFloats    = "ANY-FAR-FLOATS"
	ruleStep         = "ANY-STEP"
	ruleWideStep     = "ANY-WIDE-STEP"
	ruleFirstTime    = "ANY-FIRST-TIME"
	ruleOrder        = "ANY-ORDER"
	ruleExtremeInt   = "ANY-EXTREME-INT"
	ruleNull         = "ANY-NULL"
	ruleTextLines    = "ANY-TEXT-LINES"
)

// longInput is where an input begins to outgrow small buffers, in bytes.
const longInput = 2000

// valueSuspects is [dissection.suspects] where only the values can be seen.
func (t *Trial) valueSuspects(got []byte, row int) suspects {
	if t.Format.KnownBytes() {
		return nil
	}
	schema, values := t.Format.Schema, t.c.Values
	s := exercisedByValues(schema, values, row, t.c.Rules)
	for column := range schema.Columns() {
		if row != noRow && row < schema.Rows(values) && !sameCell(schema, values, got, row, column) {
			wordRules(schema, values, row, column, func(rule string) { s.add(atTheField, rule) })
		}
	}
	return s
}

// sameCell reports whether got has the cell that want has.
func sameCell(schema *codec.Schema, want, got []byte, row, column int) bool {
	return row < schema.Rows(got) && schema.Word(got, row, column) == schema.Word(want, row, column) &&
		schema.IsNull(got, row, column) == schema.IsNull(want, row, column)
}

// exercisedByValues returns the rules of an input up to a row, or of all of it for noRow.
func exercisedByValues(schema *codec.Schema, values []byte, upTo int, targets []string) suspects {
	s := suspects{}
	s.add(earlier, ruleRoundTrip)
	s.add(earlier, targets...)
	rows := schema.Rows(values)
	switch {
	case rows == 0:
		s.add(atTheField, ruleEmpty)
	case rows == 1:
		s.add(inTheRow, ruleSingle)
	case len(values) >= longInput:
		s.add(earlier, ruleLong)
	}
	if upTo != noRow {
		rows = min(rows, upTo+1)
	}
	for column := range schema.Columns() {
		for row := range rows {
			wordRules(schema, values, row, column, func(rule string) { s.add(earlier, rule) })
		}
	}
	return s
}

func wordRules(schema *codec.Schema, values []byte, row, column int, exercise func(rule string)) {
	word, before := schema.Word(values, row, column), schema.Word(values, max(row-1, 0), column)
	when := func(holds bool, rule string) {
		if holds {
			exercise(rule)
		}
	}
	null := schema.IsNull(values, row, column)
	if when(null || schema.IsNull(values, max(row-1, 0), column), ruleNull); null {
		return
	}
	t := schema.Columns()[column].Type
	top := uint64(1) << ((t.Bits + 63) % 64)
	if t.Float != nil {
		largest, leastNormal := math.MaxFloat64, 0x1p-1022
		if t == codec.Float32 {
			largest, leastNormal = math.MaxFloat32, 0x1p-126
		}
		size, xor := math.Abs(t.Float(word)), word^before
		when(math.IsNaN(size), ruleNaN)
		when(size == 0 && (word != 0 || xor == top), ruleNegativeZero)
		when(size >= largest || size != 0 && size < leastNormal, ruleExtremeFloat)
		when(xor != 0 && bits.Len64(xor) <= t.Bits/2, ruleNearFloats)
		when(xor&top != 0 && xor&1 == 1, ruleFarFloats)
		return
	}
	step := int64(word - before)
	change := step - int64(before-schema.Word(values, max(row-2, 0), column))
	when(t == codec.Time && row == 0, ruleFirstTime)
	when(t == codec.Time && row > 0 && int64(word) <= int64(before), ruleOrder)
	when(change != 0, ruleStep)
	when(step != int64(int32(step)) || change != int64(int32(change)), ruleWideStep)
	when(word == 0 || word >= top/2, ruleExtremeInt) // as a word, a negative number is large too
}
