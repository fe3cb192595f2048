package claims

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec"
)

// mostDigits are enough for every float.
const mostDigits = 17

func setDigits(l *Limits, text string) (err error) {
	if l.Digits, err = count(text); err != nil || l.Digits < 1 || l.Digits > mostDigits {
		return fmt.Errorf("it takes a number from 1 to %d", mostDigits)
	}
	return nil
}

// FloatWord returns the cell of a column of floats that is nearest to a number.
func FloatWord(column codec.Column, number float64) uint64 {
	if column.Type.Bits == 32 {
		return uint64(math.Float32bits(float32(number)))
	}
	return math.Float64bits(number)
}

// rounded returns the float nearest to a decimal of the claimed digits. Other claims cover NaNs and infinities.
func (l Limits) rounded(column codec.Column, word uint64) uint64 {
	number := column.Type.Float(word)
	if l.Digits == 0 || math.IsNaN(number) || math.IsInf(number, 0) {
		return word
	}
	// The shortest form decides, since next to a power of two the nearest decimal may belong to another float.
	shortest, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(number), 'e', -1, column.Type.Bits), "e")
	if len(shortest) <= l.Digits+len(".") {
		return word
	}
	near, err := strconv.ParseFloat(strconv.FormatFloat(number, 'e', l.Digits-1, 64), column.Type.Bits)
	if err != nil { // it was rounded up past the largest float
		return l.rounded(column, FloatWord(column, number/2))
	}
	return FloatWord(column, near)
}

// The claims on one column of a table are written as int-max:COLUMN=N.
const intMin, intMax = "int-min", "int-max"

// intBound is one such claim.
type intBound struct {
	key, column string
	value       *big.Int
}

func (l *Limits) setIntBound(key, column, text string) error {
	value, ok := new(big.Int).SetString(text, 10)
	if !ok || !value.IsInt64() && !value.IsUint64() {
		return errors.New("it takes a 64-bit integer")
	}
	same := func(b intBound) bool { return b.key == key && b.column == column }
	l.intBounds = append(slices.DeleteFunc(slices.Clone(l.intBounds), same), intBound{key, column, value})
	return nil
}

// brokenBound returns the claim, if any, that excludes a cell of integers.
func (l Limits) brokenBound(column codec.Column, word uint64) *intBound {
	for i, bound := range l.intBounds {
		if !strings.EqualFold(bound.column, column.Name) || column.IsFloat() {
			continue
		}
		number := new(big.Int).SetUint64(word)
		if column.Type.Signed {
			number.SetInt64(int64(word))
		}
		if order := number.Cmp(bound.value); bound.key == intMin && order < 0 || bound.key == intMax && order > 0 {
			return &l.intBounds[i]
		}
	}
	return nil
}

// FitInteger returns the cell nearest to word that the claims on its column allow.
func (l Limits) FitInteger(column codec.Column, word uint64) uint64 {
	bound := l.brokenBound(column, word)
	switch {
	case bound == nil:
		return word
	case bound.value.IsInt64():
		return column.Type.Wrap(uint64(bound.value.Int64()))
	}
	return column.Type.Wrap(bound.value.Uint64())
}

// cellOutside returns a claim that excludes a cell, or "".
func (l Limits) cellOutside(column codec.Column, word uint64) string {
	if bound := l.brokenBound(column, word); bound != nil {
		return fmt.Sprintf("%s:%s=%s", bound.key, bound.column, bound.value)
	}
	switch {
	case !column.IsFloat():
	case l.excludesFloat(column, word):
		return "floats=" + l.Floats
	case l.rounded(column, word) != word:
		return fmt.Sprint("digits=", l.Digits)
	}
	return ""
}

func (l Limits) excludesFloat(column codec.Column, word uint64) bool {
	v := column.Type.Float(word)
	return l.Floats != "" && math.IsNaN(v) || l.Floats == "finite" && math.IsInf(v, 0)
}

// fitCells replaces each excluded number by an allowed one that is near it, or has nearly the same bits.
func (l Limits) fitCells(values []byte) {
	schema := l.format.Schema
	for i, column := range schema.Columns() {
		for row := 0; l.narrowsCells() && row < schema.Rows(values); row++ {
			word := l.FitInteger(column, schema.Word(values, row, i))
			if column.IsFloat() {
				if l.excludesFloat(column, word) {
					word = column.Type.Finite(word)
				}
				word = l.rounded(column, word)
			}
			schema.SetWord(values, row, i, word)
		}
	}
}

func (l Limits) narrowsCells() bool { return l.Floats != "" || l.Digits > 0 || len(l.intBounds) > 0 }
