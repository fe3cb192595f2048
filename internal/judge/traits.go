package judge

import (
	"bytes"
	"math"
	"math/bits"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/vectors"
)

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
	ruleDecimal      = "ANY-DECIMAL"
	ruleNeighbours   = "ANY-NEIGHBOURS"
	ruleRun          = "ANY-RUN"
	ruleStep         = "ANY-STEP"
	ruleWideStep     = "ANY-WIDE-STEP"
	ruleFirstTime    = "ANY-FIRST-TIME"
	ruleOrder        = "ANY-ORDER"
	ruleExtremeInt   = "ANY-EXTREME-INT"
	ruleNull         = "ANY-NULL"
	ruleTextLines    = "ANY-TEXT-LINES"
	ruleTextFields   = "ANY-TEXT-FIELDS"
)

// longInput is the number of rows at which an input begins to outgrow an 8-bit counter or a small buffer.
const longInput = 100

// traits are what can be said of an input without asking the port. Failures are
// grouped by the traits that tell them from the cases that pass.
type traits struct {
	// rules are those that the input or its stream exercises.
	rules map[string]bool
	// numbers are the values that each measure takes in the input, sorted.
	numbers map[measure][]int64
}

// readsStreams reports whether we can look into the streams that the port writes.
func (s *Subject) readsStreams() bool { return s.Format.KnownBytes() && s.variant == nil }

func (s *Subject) traitsOf(c *vectors.Case) *traits { return s.traitsFor(c, nil) }

// traitsFor works out at least the traits that some conditions look at, or all if there are no conditions.
func (s *Subject) traitsFor(c *vectors.Case, conditions []condition) *traits {
	s = s.For(c)
	needs := func(looks func(condition) bool) bool {
		return conditions == nil || slices.ContainsFunc(conditions, looks)
	}
	needsRules := needs(func(c condition) bool { return c.rule != "" })
	t := &traits{rules: map[string]bool{}}
	exercise := func(rule string) { t.rules[rule] = true }
	values, stream := c.Values, c.Stream
	if s.readsStreams() && c.Kind == vectors.RoundTrip && stream == nil {
		stream, _ = s.Format.Encode(nil, c.Values, s.passable(c)) // without a stream, the measures remain
	}
	if s.readsStreams() && (needsRules || c.Kind == vectors.Reject) {
		params := c.Params
		if c.Kind != vectors.Reject {
			params = s.Format.WithCount(params, values)
		}
		reading := s.Format.Read(stream, params, plain.Options{Limit: vectors.MaxRows})
		if c.Kind == vectors.Reject {
			values = reading.Values
		}
		for _, rule := range append(reading.Rules, reading.Lenient) {
			exercise(rule)
		}
	} else if needsRules {
		valueRules(s.Format.Schema, values, exercise)
	}
	delete(t.rules, "")
	t.numbers = measureInput(s.Format, values, c.Params, func(column string) bool {
		return needs(func(c condition) bool { return c.measure.column == column })
	})
	if s.readsStreams() {
		t.numbers[measure{quantity: streamBytes}] = []int64{int64(len(stream))}
		t.numbers[measure{quantity: lastWord}] = []int64{int64(len(stream) % 8)}
	}
	return t
}

// valueRules finds the rules of an input whose bytes are unknown.
func valueRules(schema *codec.Schema, values []byte, exercise func(rule string)) {
	rows := schema.Rows(values)
	if schema.IsText() {
		rows = textRules(values, exercise)
	}
	exercise(ruleRoundTrip)
	switch {
	case rows == 0:
		exercise(ruleEmpty)
	case rows == 1:
		exercise(ruleSingle)
	case rows >= longInput:
		exercise(ruleLong)
	}
	for column := range schema.Columns() {
		for row := range min(rows, measuredRows) {
			cellRules(schema, values, row, column, exercise)
		}
	}
}

func cellRules(schema *codec.Schema, values []byte, row, column int, exercise func(rule string)) {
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
		when(size == 0 && word != 0, ruleNegativeZero)
		when(size >= largest || size != 0 && size < leastNormal, ruleExtremeFloat)
		when(xor != 0 && bits.Len64(xor) <= t.Bits/2, ruleNearFloats)
		when(xor&top != 0 && xor&1 == 1, ruleFarFloats)
		when(nearDecimal(size), ruleDecimal)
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

// nearDecimal reports whether a positive float is, to within its last bit or so, a decimal that
// needs 1 to 12 places.
func nearDecimal(size float64) bool {
	scaled := size * 1e12
	if size >= 1e3 {
		scaled = size * math.Pow10(14-int(math.Log10(size)))
	}
	return size != math.Trunc(size) && size >= 1e-12 && math.Abs(scaled-math.Round(scaled)) <= scaled*0x1p-51
}

// textRules finds the rules of a text, and returns its number of lines.
func textRules(text []byte, exercise func(rule string)) (lines int) {
	for line := range bytes.Lines(text) {
		lines++
		body, ended := bytes.CutSuffix(line, []byte("\r\n"))
		fields := bytes.Split(bytes.TrimRight(body, "\r\n"), []byte(","))
		if !ended || len(fields) != 8 || bytes.HasPrefix(line, []byte("\ufeff")) {
			exercise(ruleTextLines)
		}
		if slices.ContainsFunc(fields, oddlySpelled) {
			exercise(ruleTextFields)
		}
	}
	return lines
}

// oddlySpelled reports whether a codec that parses a field and prints it again might change it.
func oddlySpelled(field []byte) bool {
	leadingZero := len(field) > 1 && field[0] == '0' && field[1] != '.'
	trailingZero := bytes.Contains(field, []byte(".")) && bytes.HasSuffix(field, []byte("0"))
	return leadingZero || trailingZero || bytes.ContainsFunc(field, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '+' })
}
