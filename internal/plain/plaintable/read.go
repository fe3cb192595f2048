package plaintable

import (
	"math"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaincolumns"
)

// reader adds the fields of a block to a cursor.
type reader struct {
	*plain.Cursor
	firstRow int
}

// block is a block's rows.
type block struct {
	cells [][]uint64 // by column
	nulls []uint64   // by row
}

// ReadBlock reads a block of that many rows from the cursor's next length bytes.
// It emits the rows only if the whole block is valid. FirstRow is the number
// that its fields give to the block's first row.
func ReadBlock(c *plain.Cursor, columns []Column, firstRow, rows int, length int64) {
	if rows < 1 || rows > MaxRows {
		c.Fail(codecerr.Corrupt("TABLE-ROWS-RANGE", c.Offset(), "a block has %d rows", rows))
		return
	}
	r := &reader{Cursor: c, firstRow: firstRow}
	r.emit(columns, r.block(columns, rows, length))
}

func (r *reader) block(columns []Column, rows int, length int64) block {
	b := block{nulls: make([]uint64, rows)}
	var earlier [][]uint64
	r.Within(min(8*length, r.Left()), func() {
		for i := 0; i < len(columns) && r.OK(); i++ {
			r.Row = r.firstRow
			r.Within(r.columnLength(), func() {
				integers, cells := r.column(columns[i], earlier, b.nulls)
				earlier, b.cells = append(earlier, integers), append(b.cells, cells)
			})
		}
		r.nothingLeft("TABLE-BLOCK-END")
	})
	return b
}

func (r *reader) emit(columns []Column, b block) {
	nullable := anyNullable(columns)
	for row := 0; row < len(b.nulls) && r.KeepsValues(); row++ {
		if nullable {
			r.Emit(b.nulls[row])
		}
		for _, column := range b.cells {
			r.Emit(column[row])
		}
	}
}

// have reports whether there are that many more bits, and ends the reading if not.
func (r *reader) have(name string, count uint64) bool {
	if left := r.Left(); count > uint64(left) {
		r.Fail(codecerr.Truncated("STREAM-CUT", r.Offset(), "%s needs %d bits and %d are left", name, count, left))
	}
	return r.OK()
}

// field reads a field of fixed width. Choice is the canonical rule behind its value, if there is one.
func (r *reader) field(name string, width int, rule, choice string) uint64 {
	value := r.Bits(name, width, rule)
	r.Choice(choice)
	r.AlsoIf(width > 56, "BITS-ALIGNMENT")
	return value
}

// prefixed reads a field whose number is in the count bits after a prefix.
func (r *reader) prefixed(name string, prefix, count int, rule, choice string) uint64 {
	value := r.PeekAt(int64(prefix), count)
	if !r.Skip(name, int64(prefix+count), rule) {
		return 0
	}
	r.AlsoIf(count > 56, "BITS-ALIGNMENT")
	r.Choice(choice)
	r.Means("%d", value)
	return value
}

func (r *reader) small(name, rule, choice string) uint64 {
	zeros := 0
	for zeros <= 64 && r.PeekAt(int64(zeros), 1) == 0 {
		zeros++
	}
	defer r.Also("TABLE-SMALL")
	if zeros == 0 {
		return r.prefixed(name, 1, 0, rule, choice)
	}
	value := r.prefixed(name, zeros, min(zeros, 64), rule, choice)
	if zeros > 64 {
		r.Invalid("TABLE-NUMBER-WIDTH", "%s is wider than 64 bits", name)
	}
	return value
}

func (r *reader) sized(name, rule, choice string) uint64 {
	count := int(r.Peek(7))
	if count > 64 {
		r.field(name, 7, rule, "")
		r.Invalid("TABLE-NUMBER-WIDTH", "%s is %d bits wide", name, count)
		return 0
	}
	value := r.prefixed(name, 7, count, rule, choice)
	r.Also("TABLE-SIZED")
	if count > width(value) {
		r.Choice("TABLE-SIZED-SHORTEST")
	}
	return value
}

// signed undoes the zigzag form of the field that was just read.
func (r *reader) signed(value uint64) int64 {
	r.Means("%d", plain.Unzigzag(value))
	r.AlsoIf(plain.Unzigzag(value) < 0, "ZIGZAG-NEGATIVE")
	r.AlsoIf(value >= 1<<63, "ZIGZAG-WIDE")
	return plain.Unzigzag(value)
}

// columnLength returns the bits of the next column, which are all there, or 0 after an error.
func (r *reader) columnLength() int64 {
	length := plaincolumns.ReadVarint(r.Cursor, "column length", "TABLE-COLUMN-LENGTH")
	r.Derived(plain.Length)
	r.Means("%d bytes", length)
	if !r.have("the column", 8*min(length, 1<<60)) {
		return 0
	}
	return 8 * int64(length)
}

func (r *reader) nothingLeft(rule string) {
	if left := r.Left(); left > 0 {
		r.Skip("trailing bytes", left, rule)
		r.Invalid(rule, "%d bytes follow the last field", left/8)
	}
}

// column reads the column after the earlier ones, of which it is given the integers, and adds its bit to nulls.
func (r *reader) column(column Column, earlier [][]uint64, nulls []uint64) (integers, cells []uint64) {
	rows := len(nulls)
	s := r.shape(column)
	back := r.small("reference", "TABLE-REFERENCE", "TABLE-PREDICTION-CHEAPEST")
	if back > uint64(len(earlier)) {
		r.Invalid("TABLE-REFERENCE-RANGE", "column %d refers %d columns back", len(earlier), back)
	}
	r.AlsoIf(back > 0, "TABLE-CANDIDATES")
	marks, exceptions := r.marks(column, rows)
	if s.form == formXOR {
		integers = plaincolumns.ReadXORValues(r.Cursor, rows)
	} else {
		integers = r.sequence(rows, true)
	}
	if padding := r.Left() % 8; padding > 0 {
		r.field("padding", int(padding), "PADDING-IGNORED", "PADDING-ZERO")
		r.Also("PADDING-TO-BYTE")
	}
	if r.nothingLeft("TABLE-COLUMN-END"); !r.OK() {
		return nil, nil
	}
	cells = make([]uint64, rows)
	for row, mark := range marks {
		if back > 0 {
			integers[row] += earlier[len(earlier)-int(back)][row]
		}
		switch mark {
		case markNull:
			nulls[row] |= 1 << len(earlier)
		case markException:
			cells[row], exceptions = column.narrow(exceptions[0]), exceptions[1:]
		default:
			cells[row] = column.narrow(s.word(integers[row]) + mark)
		}
		if column.float() && mark != markNull && r.Annotating() {
			value := math.Float64bits(column.value(cells[row]))
			r.FloatRules(value, value)
		}
	}
	return integers, cells
}

var forms = [formCount]struct{ name, rule string }{
	{"words", "TABLE-FORM-WORDS"},
	{"XOR", "TABLE-FORM-XOR"},
	{"divided", "TABLE-FORM-DIVIDED"},
	{"multiplied", "TABLE-FORM-MULTIPLIED"},
	{"split", "TABLE-FORM-SPLIT"},
}

func (r *reader) shape(column Column) shape {
	s := shape{Column: column, form: int(r.field("form", 3, "TABLE-FORM", "TABLE-FORM-SHORTEST"))}
	if s.form >= formCount || s.form != formWords && !column.float() {
		r.Invalid("TABLE-FORM-RANGE", "a column of type %s cannot have the form %d", column.Type, s.form)
		return s
	}
	r.Refine(forms[s.form].rule)
	r.Means("%s", forms[s.form].name)
	if column.bits() < 64 {
		r.Also("TABLE-NARROW")
	}
	r.AlsoIf(column.float() && !s.grid(), "TABLE-GRID-NONE")
	if s.grid() {
		r.Also("TABLE-GRID-GOOD")
		r.Choice("TABLE-FORM-MOST-EXACT")
		if s.scale = int(r.field("scale", 5, "TABLE-MANTISSA", "TABLE-SCALE-CHEAPEST")); s.scale > maxScale {
			r.Invalid("TABLE-SCALE-RANGE", "the scale is %d", s.scale)
		}
		r.Also("TABLE-ROUND")
	}
	return s
}

// marks reads the fields from `marked` to the exceptions.
func (r *reader) marks(column Column, rows int) (marks, exceptions []uint64) {
	if r.field("marked", 1, "TABLE-MARKED", "TABLE-MARKED-NEEDED") == 0 {
		return make([]uint64, rows), nil
	}
	marks = r.sequence(rows, true)
	count := r.small("exception count", "TABLE-MARKED", "TABLE-MARK-NEAR")
	var marked uint64
	for _, mark := range marks {
		r.AlsoIf(isGap(mark), "TABLE-GAP-FILLED")
		switch {
		case mark == markException:
			r.Also("TABLE-MARK-EXCEPTION")
			marked++
		case mark == markNull && !column.Nullable:
			r.Invalid("TABLE-NULL-FORBIDDEN", "a column without nulls has one")
		case mark == markNull:
			r.Also("TABLE-MARK-NULL")
		case mark != 0:
			r.Also("TABLE-MARK-CORRECTION")
		}
	}
	if count != marked {
		r.Invalid("TABLE-EXCEPTION-COUNT", "%d rows are marked for %d exceptions", marked, count)
	} else if count > 0 {
		exceptions = r.sequence(int(count), false)
	}
	return marks, exceptions
}
