package csvimport

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/tickproof/tickproof/codec"
)

// readNumber returns the i-th number of the current row, as a word.
func (r *Reader) readNumber(i, column int) (uint64, error) {
	cell := r.scanner.cells[column]
	switch {
	case len(cell) == 0:
		return r.emptyCell(i, column)
	case r.plan.whole[i]:
		return r.readInt(column, cell)
	}
	if v, ok := quickFloat(cell, r.layout[column].mark); ok {
		return math.Float64bits(v), nil
	}
	if bits, ok := specialFloat(cell); ok {
		return bits, nil
	}
	plain, err := r.plain(column, cell)
	if err != nil {
		return 0, err
	}
	v := parseFloat(plain)
	if math.IsInf(v, 0) {
		return 0, r.cellFault(column, "%s is too large for a double", show(cell))
	}
	if r.isNew(LoseDigits) && !keeps(v, plain) {
		r.lose(LoseDigits, r.cellMisfit(column, "a double cannot keep all of %s and would hold %s; --round-digits takes the nearest double", show(cell), codec.FormatFloat(v)),
			"numbers with more digits than a double keeps are rounded")
	}
	return math.Float64bits(v), nil
}

// parseFloat reads the output of plainNumber; what is too large is infinite.
func parseFloat(plain []byte) float64 {
	v, _ := strconv.ParseFloat(string(plain), 64)
	return v
}

func (r *Reader) readInt(column int, cell []byte) (uint64, error) {
	if n, ok := quickInt(cell); ok {
		return uint64(n), nil
	}
	plain, err := r.plain(column, cell)
	if err != nil {
		return 0, err
	}
	var scratch [40]byte
	value, fits := toDecimal(scratch[:], plain).fixed()
	if !fits || value.billionths != 0 || value.inexact {
		return 0, r.cellMisfit(column, "%s holds 64-bit whole numbers, and %s is none; a format for floats can take this column", r.format.Name, show(cell))
	}
	return uint64(value.whole), nil
}

func (r *Reader) emptyCell(i, column int) (uint64, error) {
	repeats := r.empty == emptyIsUnchanged || r.empty == emptyIsPreviousOrNaN
	switch {
	case repeats && r.previous[i].known:
		return r.previous[i].bits, nil
	case r.plan.whole[i] && r.empty != emptyIsFault:
		return 0, r.cellMisfit(column, "the cell is empty, and %s has no NaN to put there", r.format.Name)
	case r.empty == emptyIsUnchanged:
		return 0, r.cellFault(column, "the cell is empty, which means unchanged, but no earlier row has a value; --empty previous stores NaN until the first one")
	case r.empty == emptyIsFault:
		return 0, r.cellFault(column, "the cell is empty; --empty previous repeats the value above, and --empty nan stores NaN")
	}
	return quietNaN, nil
}

// plain returns a cell as plainNumber spells it, under its column's decimal mark.
func (r *Reader) plain(column int, cell []byte) ([]byte, error) {
	c := &r.layout[column]
	if c.mark == 0 {
		if err := r.settleMark(column, cell); err != nil {
			return nil, err
		}
	}
	var ok bool
	if r.scratch, ok = plainNumber(r.scratch[:0], cell, cmp.Or(c.mark, '.')); ok {
		return r.scratch, nil
	}
	if shown, _ := markShown(cell); shown != 0 {
		return nil, r.cellFault(column, "%s is not a number in a column whose decimal mark is %q; --decimal sets the mark", show(cell), c.mark)
	}
	return nil, r.cellFault(column, "%s is not a number", show(cell))
}

// settleMark finds a column's decimal mark, if the cell has one. Only the column's own
// numbers prove it: a file may have its times from one program and its prices from another.
func (r *Reader) settleMark(column int, cell []byte) error {
	c := &r.layout[column]
	shown, ambiguous := markShown(cell)
	switch isTime := column == r.plan.time || column == r.plan.date; {
	case r.mark != 0 && (ambiguous || !isTime):
		c.mark = r.mark
		return nil
	case !ambiguous:
		c.mark = shown
		return nil
	}
	point := bytes.ContainsRune(cell, '.')
	pointIsUsual := point && (r.scanner.separator == ',' || r.isMetaTrader())
	if !r.marksSearched {
		enough := false
		err := r.scanner.lookAhead(func(cells [][]byte) bool {
			for i, other := range cells[:min(len(cells), len(r.layout))] {
				if r.layout[i].mark == 0 {
					r.layout[i].mark, _ = markShown(other)
				}
			}
			enough = c.mark != 0 || pointIsUsual
			return enough
		})
		if r.marksSearched = !enough; err != nil || c.mark != 0 {
			return err
		}
	}
	// Semicolons, or a decimal comma in another column, put the point in doubt.
	if point && r.scanner.separator != ';' && !r.layout.hasDecimalComma() {
		c.mark = '.'
		return nil
	}
	return r.cellFault(column, "%s may have a decimal mark or a thousands separator, and no other number in its column settles it; give --decimal point or --decimal comma", show(cell))
}

func (l layout) hasDecimalComma() bool {
	return slices.ContainsFunc(l, func(c column) bool { return c.mark == ',' })
}
