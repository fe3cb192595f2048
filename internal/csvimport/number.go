package csvimport

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec"
)

// QuietNaN is the bits that "NaN" stands for nearly everywhere; math.NaN has others.
const QuietNaN = 0x7ff8000000000000

// QuietNaN32 is the same for 32 bits.
const QuietNaN32 = 0x7fc00000

// countDigits returns how many digits text begins with.
func countDigits(text string) (n int) {
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// numberPattern matches a number with a decimal mark, and gives its sign, whole part,
// fraction and exponent. Thousands separators must be alike and stand where they belong.
func numberPattern(mark, otherMark string) *regexp.Regexp {
	const currency = `[$€£¥ \x{a0}]*`
	whole := `\d*`
	for _, separator := range otherMark + "' ’\u00a0\u202f\u2009" {
		whole += `|[1-9]\d{0,2}(?:[` + string(separator) + `]\d{3})+`
	}
	return regexp.MustCompile(`^` + currency + `([-+−]?)` + currency + `(` + whole + `)` +
		`(?:[` + mark + `](\d*))?([eE][-+]?\d{1,4})?` + currency + `$`)
}

var numberPatterns = map[byte]*regexp.Regexp{'.': numberPattern(".", ","), ',': numberPattern(",", ".")}

// plainNumber spells a cell as strconv takes it, given the decimal mark.
func plainNumber(cell string, mark byte) (plain string, ok bool) {
	// Nearly all cells are digits around at most one mark, and need no pattern.
	if n := countDigits(cell); n > 0 && (n == len(cell) || cell[n] == mark && n+1+countDigits(cell[n+1:]) == len(cell)) {
		if mark == ',' {
			cell = strings.Replace(cell, ",", ".", 1)
		}
		return cell, true
	}
	match := numberPatterns[mark].FindStringSubmatch(cell)
	if match == nil {
		return "", false
	}
	sign, whole, fraction, exponent := match[1], match[2], match[3], match[4]
	whole = strings.Join(strings.FieldsFunc(whole, func(c rune) bool { return c < '0' || c > '9' }), "")
	if sign = strings.TrimPrefix(sign, "+"); sign != "" {
		sign = "-"
	}
	return sign + whole + "." + fraction + strings.ToLower(exponent), whole+fraction != ""
}

func isNumber(cell string) bool {
	_, point := plainNumber(cell, '.')
	_, comma := plainNumber(cell, ',')
	return point || comma
}

// markShown returns the decimal mark that a cell proves, or 0. It also reports
// whether the cell is a different number under each mark, as 1,234 is.
func markShown(cell string) (mark byte, ambiguous bool) {
	if !strings.ContainsAny(cell, ".,") {
		return 0, false
	}
	_, point := plainNumber(cell, '.')
	_, comma := plainNumber(cell, ',')
	switch {
	case point && !comma:
		return '.', false
	case comma && !point:
		return ',', false
	}
	return 0, point
}

// significant takes a plain number apart: without its sign it is 0.digits × 10^point,
// and digits has no zeros at either end.
func significant(plain string) (digits string, point int) {
	mantissa, exponent, hasExponent := strings.Cut(strings.TrimPrefix(plain, "-"), "e")
	if hasExponent {
		point, _ = strconv.Atoi(exponent)
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	if digits = strings.TrimLeft(whole+fraction, "0"); digits == "" {
		return "", 0
	}
	return strings.TrimRight(digits, "0"), point + len(digits) - len(fraction)
}

// keepsDigits reports whether printing v can give the number back: in its shortest
// form, or to as many digits as the number has, as %.17g and %.18e do.
func keepsDigits(v float64, plain string, width int) bool {
	const safeDigits = 15 // any double of ordinary size keeps this many
	if width == 64 && len(plain) <= safeDigits && math.Abs(v) > 1e-300 {
		return true
	}
	digits, point := significant(plain)
	for _, precision := range []int{-1, len(digits) - 1} {
		if got, gotPoint := significant(strconv.FormatFloat(v, 'e', precision, width)); got == digits && gotPoint == point {
			return true
		}
	}
	return false
}

// scaled returns a plain number times 10^shift, rounded down. It works on the digits, so it loses none.
func scaled(plain string, shift int) (n int64, exact, fits bool) {
	if shift == 0 && countDigits(plain) == len(plain) {
		n, err := strconv.ParseInt(plain, 10, 64)
		return n, true, err == nil
	}
	digits, point := significant(plain)
	point = min(max(point+shift, 0), 20) // 20 digits are too many already
	whole, exact := "0"+(digits + "00000000000000000000")[:point], len(digits) <= point
	if plain[0] == '-' {
		whole = "-" + whole
	}
	n, err := strconv.ParseInt(whole, 10, 64)
	if plain[0] == '-' && !exact {
		return n - 1, false, n != math.MinInt64
	}
	return n, exact, err == nil
}

// wholeNumber returns a plain number times 10^shift, if that is a value of an integer type.
func wholeNumber(plain string, shift int, t *codec.ColumnType) (word uint64, fits bool) {
	n, exact, fits := scaled(plain, shift)
	if t == codec.Uint64 && !fits && plain[0] != '-' {
		digits, point := significant(plain)
		zeros := point + shift - len(digits)
		word, err := strconv.ParseUint(digits+strings.Repeat("0", min(max(zeros, 0), 20)), 10, 64)
		return word, zeros >= 0 && err == nil
	}
	return uint64(n), exact && fits && (t.Signed || n >= 0) && t.Wrap(uint64(n)) == uint64(n)
}

// specialFloat reads the infinities, NaN, and NaN(0x...) with all the bits of a float of the given width.
func specialFloat(cell string, width int) (bits uint64, ok bool) {
	sign, infinity, nan := uint64(1)<<(width-1), uint64(0x7ff<<52), uint64(QuietNaN)
	if width == 32 {
		infinity, nan = 0xff<<23, QuietNaN32
	}
	text := strings.ToLower(cell)
	if hex, ok := strings.CutPrefix(text, "nan(0x"); ok && strings.HasSuffix(hex, ")") {
		bits, err := strconv.ParseUint(hex[:len(hex)-1], 16, width)
		return bits, err == nil && bits&^sign > infinity
	}
	text, negative := strings.CutPrefix(text, "-")
	if !negative {
		text, sign = strings.TrimPrefix(text, "+"), 0
	}
	if text == "nan" {
		return sign | nan, true
	}
	return sign | infinity, text == "inf" || text == "infinity"
}
