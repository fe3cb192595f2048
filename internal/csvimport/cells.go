package csvimport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec"
)

// readField returns a field of the current row, as the 64 bits of the wire form.
func (r *Reader) readField(f *field) (uint64, error) {
	switch cell := r.cells[f.column]; {
	case cell == "":
		return r.emptyCell(f)
	case f.isTime:
		return r.readTime(f)
	case f.holds.Float == nil:
		return r.readInt(f)
	default:
		return r.readFloat(f.column, cell, f.holds.Bits)
	}
}

// isNull reports whether a field that allows nulls has one in the current row. It has
// none if the user has said that an empty cell stands for something else.
func (r *Reader) isNull(f *field) bool {
	if f.dateColumn >= 0 && r.cells[f.dateColumn] != "" { // a null would lose the date, or hide a row of totals
		return false
	}
	return r.cells[f.column] == "" && (f.isTime || r.empty == emptyIsFault || r.empty == emptyIsUnchanged)
}

func (r *Reader) readFloat(column int, cell string, width int) (uint64, error) {
	if cell[len(cell)-1]-'0' > 9 {
		if bits, ok := specialFloat(cell, width); ok {
			return bits, nil
		}
	}
	plain, err := r.number(column)
	if err != nil {
		return 0, err
	}
	name := "double"
	if width == 32 {
		name = "32-bit float"
	}
	v, err := strconv.ParseFloat(plain, width)
	if err != nil {
		return 0, r.cellFault(column, "is too large for a %s", name)
	}
	if r.lost&LoseDigits == 0 && !keepsDigits(v, plain, width) {
		refusal := r.cellFault(column, "has more digits than a %s keeps; %s takes the nearest %s, %s",
			name, roundDigitsOption, name, codec.FormatFloat(v))
		r.lose(LoseDigits, refusal, "numbers with more digits than a "+name+" keeps are rounded")
	}
	if width == 32 {
		return uint64(math.Float32bits(float32(v))), nil
	}
	return math.Float64bits(v), nil
}

func (r *Reader) readInt(f *field) (uint64, error) {
	plain, err := r.number(f.column)
	if err != nil {
		return 0, err
	}
	scale, hint := 0, "a format for floats can take this column"
	if f.isPrice {
		scale, hint = r.priceScale, fmt.Sprintf("%s, now %d, is the number of decimals that it keeps", priceScaleOption, r.priceScale)
	}
	word, fits := wholeNumber(plain, scale, f.holds)
	if least, greatest := f.holds.Ends(); !fits && f.holds != codec.Int64 {
		return 0, r.cellFault(f.column, "does not fit %s, whose %s holds whole numbers from %s to %s; %s",
			r.target, f.holds.Name, f.holds.Show(least), f.holds.Show(greatest), hint).asMisfit()
	} else if !fits {
		return 0, r.cellFault(f.column, "does not fit %s, which holds 64-bit whole numbers; %s", r.target, hint).asMisfit()
	}
	return word, nil
}

func (r *Reader) emptyCell(f *field) (uint64, error) {
	repeats := r.empty == emptyIsUnchanged || r.empty == emptyIsPreviousOrNaN
	switch {
	case f.isTime:
		return 0, r.columnFault(f.column, "the time is empty")
	case repeats && r.rows > 0:
		return f.previous, nil
	case r.empty == emptyIsFault:
		return 0, r.columnFault(f.column, "the cell is empty; %s repeats the value above, and %s stores NaN",
			emptyOption.With("previous"), emptyOption.With("nan"))
	case f.holds.Float == nil:
		return 0, r.columnFault(f.column, "the cell is empty, and %s has no NaN to put there", r.target).asMisfit()
	case r.empty == emptyIsUnchanged:
		return 0, r.columnFault(f.column, "the cell is empty, which means unchanged, but no earlier row has a value; "+
			"%s stores NaN until the first one", emptyOption.With("previous"))
	}
	nan, _ := specialFloat("nan", f.holds.Bits)
	return nan, nil
}

// number returns a cell of the current row as a plain number, under its column's decimal mark.
func (r *Reader) number(column int) (string, error) {
	c, cell := &r.layout[column], r.cells[column]
	if c.mark == 0 {
		if err := r.findMark(column); err != nil {
			return "", err
		}
	}
	if plain, ok := plainNumber(cell, cmp.Or(c.mark, '.')); ok {
		return plain, nil
	}
	if isNumber(cell) {
		return "", r.cellFault(column, "is not a number in a column whose decimal mark is %q; %s sets the mark",
			c.mark, decimalOption)
	}
	return "", r.cellFault(column, "is not a number")
}

// findMark sets a column's decimal mark, if its current cell has one. Only the column's own
// numbers prove it: a file may have its times from one program and its prices from another.
func (r *Reader) findMark(index int) error {
	c, cell := &r.layout[index], r.cells[index]
	shown, ambiguous := markShown(cell)
	switch {
	case r.mark != 0 && (ambiguous || !c.isTime()):
		c.mark = r.mark
		return nil
	case !ambiguous:
		c.mark = shown
		return nil
	}
	point := strings.Contains(cell, ".")
	pointIsUsual := point && (r.separator == ',' || r.isMetaTrader())
	commaElsewhere := false
	err := r.lookAhead(func(cells []string) bool {
		for i, other := range cells {
			if i == index || point && strings.Contains(other, ",") {
				mark, _ := markShown(other)
				if commaElsewhere = commaElsewhere || mark == ','; i == index {
					c.mark = mark
				}
			}
		}
		return c.mark != 0 || pointIsUsual && !commaElsewhere
	})
	if err != nil || c.mark != 0 {
		return err
	}
	// Semicolons, or a decimal comma in another column, put the point in doubt.
	commaElsewhere = commaElsewhere || slices.ContainsFunc(r.layout, func(c column) bool { return c.mark == ',' })
	if point && r.separator != ';' && !commaElsewhere {
		c.mark = '.'
		return nil
	}
	return r.cellFault(index, "may have a decimal mark or a thousands separator, and no other number in its "+
		"column shows which; give %s or %s", decimalOption.With("point"), decimalOption.With("comma"))
}
