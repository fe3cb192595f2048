package tableblock

import (
	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/frame"
	"github.com/tickproof/tickproof/codec/internal/xor"
)

// columnReader decodes one column of a block, a strip of [stripRows] rows at a time.
type columnReader struct {
	Column
	nullBit uint64

	r         bitio.Reader // ends where the column does
	predicts  bool         // it is the reference of a column that is needed
	needed    bool         // it is such a reference, or the caller wants it
	grid      grid
	reference *columnReader

	marked         bool
	marksAt        uint64
	exceptionsLeft uint64

	numbers           sequenceReader
	marks, exceptions *sequenceReader // made when first needed
	xor               xor.State

	integers []uint64 // of the current strip
	strip    []uint64 // holds them, unless the cells can
}

// readHead reads the column's fields up to the one that picks its reference from the earlier columns.
func (c *columnReader) readHead(earlier []columnReader) {
	r := &c.r
	c.grid, c.reference = grid{form: form(r.Read(formBits, "form")), single: c.Type == F32}, nil
	if c.grid.form > formSplit || c.grid.form != formWords && !c.Type.float() {
		r.Invalid("TABLE-FORM-RANGE", formBits, "column %d cannot have the form %d", len(earlier), c.grid.form)
	}
	if c.grid.form.grid() {
		if c.grid.scale = uint8(r.Read(scaleBits, "scale")); c.grid.scale > maxScale {
			r.Invalid("TABLE-SCALE-RANGE", scaleBits, "the scale is %d", c.grid.scale)
		}
	}
	at := r.Pos
	if back := readSmall(r, "reference"); back > uint64(len(earlier)) {
		r.Fail(bitio.Invalid, "TABLE-REFERENCE-RANGE", at, "column %d refers %d columns back", len(earlier), back)
	} else if back > 0 {
		c.reference = &earlier[len(earlier)-int(back)]
	}
}

// open reads the rest of the column's fields.
func (c *columnReader) open(block []byte, rows int, shared *symbolDecoder) {
	r := &c.r
	if c.marked = r.Read(1, "marked") == 1; c.marked {
		c.openMarks(block, rows, shared)
	}
	if c.grid.form == formXOR {
		c.xor = xor.State{}
	} else {
		c.numbers.open(r, block, rows, shared)
	}
}

func (c *columnReader) openMarks(block []byte, rows int, shared *symbolDecoder) {
	r := &c.r
	if c.marks == nil {
		c.marks, c.exceptions = new(sequenceReader), new(sequenceReader)
	}
	c.marksAt = r.Pos
	c.marks.open(r, block, rows, shared)
	at := r.Pos
	c.exceptionsLeft, c.exceptions.pos, c.exceptions.end = readSmall(r, "exception count"), 0, 0
	if c.exceptionsLeft > uint64(rows) {
		r.Fail(bitio.Invalid, "TABLE-EXCEPTION-COUNT", at, "%d rows have %d exceptions", rows, c.exceptionsLeft)
	} else if c.exceptionsLeft > 0 {
		c.exceptions.open(r, block, int(c.exceptionsLeft), shared)
	}
}

// readIntegers decodes the next count integers, after the reference has decoded
// its own. Cells is where the same rows' cells will go, or nil; on a grid, it
// gets their float64 values. Ahead is as in a [destination].
func (c *columnReader) readIntegers(count int, cells []uint64, ahead *byte) {
	c.integers = c.strip[:count]
	same := !c.grid.form.grid() && !c.marked && typeBits[c.Type] == 64
	if cells != nil && (same || !c.predicts) {
		c.integers = cells // which saves a copy, and room in the cache
	}
	d := destination{integers: c.integers, grid: c.grid, ahead: ahead}
	if c.reference != nil {
		d.reference = c.reference.integers
	}
	if c.grid.form.grid() {
		d.doubles = cells
	}
	if c.grid.form == formXOR {
		c.xor.ReadAll(&c.r, view[float64](c.integers))
		for i, term := range d.references()[:count] {
			c.integers[i] += term
		}
	} else {
		c.numbers.read(&d)
	}
}

// makeCells finishes the cells that readIntegers began, and adds the column's bit to nulls. Marks is scratch space.
func (c *columnReader) makeCells(cells, nulls, marks []uint64) {
	if c.grid.form.grid() {
		c.grid.roundToType(cells)
	} else if &cells[0] != &c.integers[0] {
		copy(cells, c.integers)
	}
	if c.marked && c.marks.below(markNull) { // all are corrections, so they can be added as they are read
		c.marks.read(&destination{integers: cells, reference: cells})
	} else if c.marked {
		c.marks.read(&destination{integers: marks[:len(cells)]})
		c.applyMarks(cells, nulls, marks[:len(cells)])
	}
	if typeBits[c.Type] < 64 { // TABLE-NARROW
		mask, sign := c.Type.narrowing()
		for i, cell := range cells {
			cells[i] = cell&mask ^ sign - sign
		}
	}
}

func (c *columnReader) applyMarks(cells, nulls, marks []uint64) {
	for i := correctFast(cells, marks); i < len(marks); i++ {
		switch mark := marks[i]; {
		case mark != markNull && mark != markException:
			cells[i] += mark
		case mark == markNull && c.Nullable:
			cells[i] = 0
			nulls[i] |= c.nullBit
		case mark == markNull:
			c.r.Fail(bitio.Invalid, "TABLE-NULL-FORBIDDEN", c.marksAt, "a column without nulls has one")
			return
		case c.exceptionsLeft > 0:
			c.exceptionsLeft--
			c.exceptions.read(&destination{integers: cells[i : i+1]})
		default:
			c.r.Fail(bitio.Invalid, "TABLE-EXCEPTION-COUNT", c.marksAt, "more rows are marked than there are exceptions")
			return
		}
	}
}

// finish checks that decoding used up the column's data. madeCells says whether that includes
// the marks, which are not read for a column that is only a reference.
func (c *columnReader) finish(madeCells bool) error {
	r := &c.r
	if c.marked && madeCells {
		if c.exceptionsLeft > 0 {
			r.Fail(bitio.Invalid, "TABLE-EXCEPTION-COUNT", c.marksAt, "%d exceptions have no row", c.exceptionsLeft)
		}
		c.marks.finish(r)
		c.exceptions.finish(r)
	}
	if c.grid.form != formXOR {
		c.numbers.finish(r)
	}
	return c.end()
}

// end returns the column's first fault, which may be that it has bytes left.
func (c *columnReader) end() error { return frame.End(&c.r, "TABLE-COLUMN-END") }
