package csvimport

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// quietNaN is what "NaN" stands for nearly everywhere; math.NaN has other bits.
const quietNaN = 0x7ff8000000000000

// safeDigits is how many decimal digits any double of ordinary size keeps.
const safeDigits = 15

var powersOfTen = [safeDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

func isDigit(c byte) bool { return c-'0' <= 9 }

// quickFloat reads the usual price. The mantissa and the power of ten are both
// exact as doubles, so their quotient is rounded correctly.
func quickFloat(cell []byte, mark rune) (float64, bool) {
	if len(cell) == 0 || len(cell) > safeDigits || !isDigit(cell[0]) {
		return 0, false
	}
	mantissa, markAt := int64(0), 0
	for i, c := range cell {
		switch {
		case isDigit(c):
			mantissa = mantissa*10 + int64(c-'0')
		case markAt == 0 && mark != 0 && rune(c) == mark:
			markAt = i
		default:
			return 0, false
		}
	}
	if markAt == 0 {
		return float64(mantissa), true
	}
	return float64(mantissa) / powersOfTen[len(cell)-1-markAt], true
}

// quickInt reads a cell of digits alone.
func quickInt(cell []byte) (int64, bool) {
	if len(cell) == 0 || len(cell) > 19 {
		return 0, false
	}
	var n uint64
	for _, c := range cell {
		if !isDigit(c) {
			return 0, false
		}
		n = n*10 + uint64(c-'0')
	}
	return int64(n), n <= math.MaxInt64
}

// plainNumber appends a cell to dst as strconv would take it, given its decimal
// mark. Thousands separators must stand where they belong.
func plainNumber(dst, cell []byte, mark rune) ([]byte, bool) {
	cell = withoutCurrency(cell)
	if first, size := utf8.DecodeRune(cell); first == '-' || first == '−' {
		dst, cell = append(dst, '-'), withoutCurrency(cell[size:])
	} else if first == '+' {
		cell = cell[size:]
	}
	whole := leadingDigits(cell)
	dst, cell = append(dst, whole...), cell[len(whole):]
	grouped := false
	if separator, size := utf8.DecodeRune(cell); len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' &&
		separator != mark && strings.ContainsRune(".,' ’\u00a0\u202f\u2009", separator) {
		for lead := cell[:size]; bytes.HasPrefix(cell, lead) && len(leadingDigits(cell[size:])) == 3; cell = cell[size+3:] {
			dst, grouped = append(dst, cell[size:size+3]...), true
		}
	}
	digits := len(whole)
	if len(cell) > 0 && rune(cell[0]) == mark {
		fraction := leadingDigits(cell[1:])
		dst, cell = append(append(dst, '.'), fraction...), cell[1+len(fraction):]
		digits += len(fraction)
	}
	if len(cell) > 1 && cell[0]|0x20 == 'e' && !grouped {
		exponent := cell[1:]
		if exponent[0] == '-' || exponent[0] == '+' {
			exponent = exponent[1:]
		}
		if n := len(leadingDigits(exponent)); n == len(exponent) && n >= 1 && n <= 4 {
			dst, cell = append(append(dst, 'e'), cell[1:]...), nil
		}
	}
	return dst, digits > 0 && len(cell) == 0
}

// withoutCurrency removes the sign that a spreadsheet's currency format adds.
func withoutCurrency(cell []byte) []byte {
	if len(cell) == 0 || isDigit(cell[0]) && isDigit(cell[len(cell)-1]) {
		return cell
	}
	return bytes.Trim(cell, "$€£¥ \u00a0")
}

func leadingDigits(text []byte) []byte {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return text[:n]
}

// markShown returns the decimal mark that a cell proves, or 0. It also reports
// whether the cell is a different number under each mark, as 1,234 is.
func markShown(cell []byte) (mark rune, ambiguous bool) {
	if !bytes.ContainsAny(cell, ".,") {
		return 0, false
	}
	var scratch [40]byte
	_, point := plainNumber(scratch[:0], cell, '.')
	_, comma := plainNumber(scratch[:0], cell, ',')
	switch {
	case point && !comma:
		return '.', false
	case comma && !point:
		return ',', false
	}
	return 0, point
}

// decimal is 0.digits × 10^point, without zeros at either end of digits.
type decimal struct {
	negative bool
	digits   []byte
	point    int
}

// toDecimal takes the output of plainNumber apart, using scratch's memory.
func toDecimal(scratch, plain []byte) decimal {
	plain, negative := bytes.CutPrefix(plain, []byte("-"))
	mantissa, exponent, scaled := bytes.Cut(plain, []byte("e"))
	whole, fraction, _ := bytes.Cut(mantissa, []byte("."))
	all := append(append(scratch[:0], whole...), fraction...)
	digits := bytes.TrimLeft(all, "0")
	d := decimal{negative, bytes.TrimRight(digits, "0"), len(whole) - (len(all) - len(digits))}
	if scaled {
		shift, _ := strconv.Atoi(string(exponent))
		d.point += shift
	}
	if len(d.digits) == 0 {
		d.point = 0
	}
	return d
}

// keeps reports whether printing v can give the number back: in its shortest
// form, or to as many digits as the number has, as %.17g and %.18e do.
func keeps(v float64, plain []byte) bool {
	var a, b, c [40]byte
	want := toDecimal(a[:], plain)
	if len(want.digits) == 0 || len(want.digits) <= safeDigits && math.Abs(v) > 1e-300 {
		return true
	}
	for _, precision := range []int{-1, len(want.digits) - 1} {
		got := toDecimal(b[:], strconv.AppendFloat(c[:0], v, 'e', precision, 64))
		if got.point == want.point && bytes.Equal(got.digits, want.digits) {
			return true
		}
	}
	return false
}

// fixed is a number rounded down to nine decimals.
type fixed struct {
	whole      int64
	billionths int64
	inexact    bool
}

func (d decimal) fixed() (f fixed, fits bool) {
	if d.point > 19 {
		return f, false
	}
	digit := func(i int) uint64 {
		if i < 0 || i >= len(d.digits) {
			return 0
		}
		return uint64(d.digits[i] - '0')
	}
	var whole uint64
	for i := range d.point {
		whole = whole*10 + digit(i)
	}
	for i := range 9 {
		f.billionths = f.billionths*10 + int64(digit(d.point+i))
	}
	f.inexact = len(d.digits) > d.point+9
	if !d.negative {
		f.whole = int64(whole)
		return f, whole <= math.MaxInt64
	}
	if f.inexact {
		f.billionths++
	}
	if f.billionths > 0 {
		whole, f.billionths = whole+1, 1e9-f.billionths
	}
	f.whole = int64(-whole)
	return f, whole <= 1<<63
}

// specialFloat reads the infinities, NaN, and NaN(0x...) with all 64 bits.
func specialFloat(cell []byte) (bits uint64, ok bool) {
	if len(cell) == 0 || isDigit(cell[len(cell)-1]) {
		return 0, false
	}
	text := strings.ToLower(string(cell))
	if hex, ok := strings.CutPrefix(text, "nan(0x"); ok && strings.HasSuffix(hex, ")") {
		bits, err := strconv.ParseUint(hex[:len(hex)-1], 16, 64)
		return bits, err == nil && isNaN(bits)
	}
	if text[0] == '-' {
		bits = 1 << 63
	}
	if text[0] == '-' || text[0] == '+' {
		text = text[1:]
	}
	switch text {
	case "nan":
		return bits | quietNaN, true
	case "inf", "infinity":
		return bits | infinity, true
	}
	return 0, false
}

const infinity = 0x7ff0000000000000

func isNaN(bits uint64) bool { return bits&^(1<<63) > infinity }
