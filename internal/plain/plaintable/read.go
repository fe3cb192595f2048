package plaintable

import (
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
)

// reader is a cursor that cannot pass the end of the current column or block.
type reader struct {
	*plain.Cursor
	end      int64 // the bit after the column or the block
	firstRow int
}

// ReadBlock reads a block of that many rows from the cursor's next length bytes.
// It emits the rows only if the whole block is valid. FirstRow is the number
// that its fields give to the block's first row.
func ReadBlock(c *plain.Cursor, columns []Column, firstRow, rows int, length int64) {
	if rows < 1 || rows > MaxRows {
		c.Fail(codecerr.Corrupt("TABLE-ROWS-RANGE", c.Offset(), "a block has %d rows", rows))
		return
	}
	blockEnd := c.Offset() + 8*min(length, c.Left()/8)
	r := &reader{Cursor: c, firstRow: firstRow}
	var integers, cells [][]uint64
	nulls := make([]uint64, rows)
	for _, column := range columns {
		r.Row, r.end = firstRow, blockEnd
		r.enterColumn()
		columnIntegers, columnCells := r.column(column, integers, nulls)
		if !r.OK() {
			return
		}
		integers, cells = append(integers, columnIntegers), append(cells, columnCells)
	}
	r.end = blockEnd
	r.nothingLeft("TABLE-BLOCK-END")
	for row := range rows {
		if anyNullable(columns) {
			r.Emit(nulls[row])
		}
		for _, column := range cells {
			r.Emit(column[row])
		}
	}
}

// have reports whether there are that many more bits, and ends the reading if not.
func (r *reader) have(name string, count uint64) bool {
	if left := r.end - r.Offset(); count > uint64(left) {
		r.Fail(codecerr.Truncated("STREAM-CUT", r.Offset(), "%s needs %d bits and %d are left", name, count, left))
	}
	return r.OK()
}

// field reads a field of fixed width. Choice is the canonical rule behind its value, if there is one.
func (r *reader) field(name string, width int, rule, choice string) uint64 {
	if !r.have(name, uint64(width)) {
		return 0
	}
	defer r.Choice(choice)
	return r.Bits(name, width, rule)
}

// prefixed reads a field whose number is in the count bits after a prefix.
func (r *reader) prefixed(name string, prefix, count int, rule, choice string) uint64 {
	value := r.PeekAt(int64(prefix), count)
	if !r.have(name, uint64(prefix+count)) {
		return 0
	}
	r.Skip(name, int64(prefix+count), rule)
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
	r.Means("%d", unzigzag(value))
	return unzigzag(value)
}

// enterColumn reads a column's length, and stops the reader at the column's end.
func (r *reader) enterColumn() {
	var length, last uint64
	size := 0
	for more := true; more && size < 10; size++ {
		last = r.PeekAt(int64(8*size), 8)
		length |= last & 0x7f << (7 * size)
		more = last >= 0x80
	}
	r.prefixed("column length", 8*size, 0, "TABLE-COLUMN-LENGTH", "VARINT-SHORTEST")
	r.Means("%d bytes", length)
	if size == 10 && last > 1 {
		r.Invalid("VARINT-OVERFLOW", "the column length does not fit in 64 bits")
	}
	if r.have("the column", 8*min(length, 1<<60)) {
		r.end = r.Offset() + 8*int64(length)
	}
}

func (r *reader) nothingLeft(rule string) {
	if left := r.end - r.Offset(); left > 0 {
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
	marks, exceptions := r.marks(column, rows)
	if s.form == formXOR {
		integers = r.xorValues(rows)
	} else {
		integers = r.sequence(rows, true)
	}
	if padding := (r.end - r.Offset()) % 8; padding > 0 {
		r.field("padding", int(padding), "PADDING-IGNORED", "PADDING-ZERO")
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
	if s.grid() {
		r.Choice("TABLE-FORM-MOST-EXACT")
		if s.scale = int(r.field("scale", 5, "TABLE-MANTISSA", "TABLE-SCALE-CHEAPEST")); s.scale > maxScale {
			r.Invalid("TABLE-SCALE-RANGE", "the scale is %d", s.scale)
		}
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

func (r *reader) xorValues(rows int) []uint64 {
	values := []uint64{r.field("first value", 64, "XOR-FIRST", "")}
	var lead, length int
	for row := 1; row < rows && r.OK(); row++ {
		r.Row = r.firstRow + row
		var xor uint64
		switch r.Peek(2) {
		case 0b10:
			if r.field("XOR control", 2, "XOR-OLD-WINDOW", "XOR-WINDOW-REUSE"); length == 0 {
				r.Invalid("XOR-NO-WINDOW", "a value reuses the window before there is one")
			}
			xor = r.field("XOR bits", length, "XOR-OLD-WINDOW", "")
		case 0b11:
			r.field("XOR control", 2, "XOR-NEW-WINDOW", "")
			lead = int(r.field("leading zeros", 5, "XOR-NEW-WINDOW", "XOR-WINDOW-TIGHT"))
			length = int(r.field("length", 6, "XOR-NEW-WINDOW", "XOR-WINDOW-TIGHT")+63)%64 + 1
			if lead+length > 64 {
				r.Invalid("XOR-WINDOW-RANGE", "a window has %d leading zeros and %d bits", lead, length)
				return nil
			}
			xor = r.field("XOR bits", length, "XOR-NEW-WINDOW", "")
		default:
			r.field("XOR control", 1, "XOR-ZERO", "XOR-ZERO-SHORT")
		}
		values = append(values, values[row-1]^xor<<(64-lead-length))
	}
	r.Row = r.firstRow
	return values
}
