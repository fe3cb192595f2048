package tableblock

import (
	"bytes"
	"slices"
	"unsafe"

	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/xor"
)

// maxCandidates is how many earlier columns are tried as a column's reference.
const maxCandidates = 3

// columnInput is one column of the block that is being encoded.
type columnInput struct {
	Type
	cells, nulls []uint64
	nullBit      uint64 // the column's bit in nulls; 0 if it has no null
	earlier      []*codedColumn
}

func (in *columnInput) null(row int) bool { return in.nullBit != 0 && in.nulls[row]&in.nullBit != 0 }

// codedColumn is what is kept of an encoded column, so that a later one can use it as its reference.
type codedColumn struct {
	grid     grid
	float    bool
	integers []uint64 // the caller's cells, or buffer
	buffer   []uint64
}

// predicts reports whether c may be tried as the reference of a later column (TABLE-CANDIDATES).
func (c *codedColumn) predicts(later *codedColumn) bool {
	alike := c.float == later.float && c.grid.single == later.grid.single && c.grid.scale == later.grid.scale
	return alike && c.grid.form != formXOR && c.grid.form.grid() == later.grid.form.grid()
}

// columnWriter encodes columns, one at a time.
type columnWriter struct {
	sequences sequenceWriter
	grids     gridFinder

	marks, exceptions []uint64 // marks is empty if all of them are 0
	present           []uint64 // the cells that are not null
	rebuilt           [stripRows]uint64

	body, trialBody []byte
	trial           codedColumn
}

// write returns the column's bytes, which are valid until the next call.
func (w *columnWriter) write(c *codedColumn, in *columnInput) []byte {
	if !in.float() {
		w.body = w.writeAs(w.body, c, in, grid{form: formWords})
		return w.body
	}
	present, single := w.withoutNulls(in), in.Type == F32
	g, found := w.grids.find(present, single)
	w.body = w.body[:0]
	goodGrid := false // TABLE-GRID-GOOD
	if found {
		w.body = w.writeAs(w.body, c, in, g)
		small := 64*len(w.body) <= 3*int(typeBits[in.Type])*len(present)
		goodGrid = small && 32*len(w.exceptions) <= len(present)
	}
	if !goodGrid {
		w.try(c, in, grid{form: formWords, single: single})
	}
	if !xorTakes(present, len(w.body)) {
		w.try(c, in, grid{form: formXOR, single: single})
	}
	return w.body
}

// try writes the column in another form, and keeps that if it is the first or shorter (TABLE-FORM-SHORTEST).
func (w *columnWriter) try(c *codedColumn, in *columnInput, g grid) {
	w.trialBody = w.writeAs(w.trialBody, &w.trial, in, g)
	if len(w.body) == 0 || len(w.trialBody) < len(w.body) {
		w.body, w.trialBody = w.trialBody, w.body
		*c, w.trial = w.trial, *c
	}
}

// xorTakes reports whether the cells' XOR values take at least that many bytes.
// It stops as soon as they do, which is early if size comes from a good grid.
func xorTakes(cells []uint64, size int) bool {
	var state xor.State
	var bits int64
	for strip := range slices.Chunk(view[float64](cells), stripRows) {
		if bits += state.Advance(strip); bits >= 8*int64(size) {
			return true
		}
	}
	return false
}

func (w *columnWriter) withoutNulls(in *columnInput) []uint64 {
	if in.nullBit == 0 {
		return in.cells
	}
	w.present = w.present[:0]
	for row, cell := range in.cells {
		if !in.null(row) {
			w.present = append(w.present, cell)
		}
	}
	return w.present
}

// writeAs encodes the column in one form, reusing body's memory.
func (w *columnWriter) writeAs(body []byte, c *codedColumn, in *columnInput, g grid) []byte {
	c.grid, c.float = g, in.float()
	w.findIntegers(c, in)
	var best prediction
	var back int
	if g.form != formXOR {
		best, back = w.choosePrediction(c, in.earlier)
	}

	out := bitio.NewWriter(body[:0])
	out.Write(uint64(g.form), formBits)
	if g.form.grid() {
		out.Write(uint64(g.scale), scaleBits)
	}
	writeSmall(&out, uint64(back))
	writeFlag(&out, len(w.marks) > 0)
	if len(w.marks) > 0 {
		w.writeMarks(&out)
	}
	if g.form == formXOR {
		var state xor.State
		state.WriteAll(&out, view[float64](c.integers))
	} else {
		w.sequences.write(&out, best)
	}
	return out.Finish()
}

// choosePrediction picks the reference, and whether to step (TABLE-PREDICTION-CHEAPEST).
// back is the value of the field `reference`.
func (w *columnWriter) choosePrediction(c *codedColumn, earlier []*codedColumn) (best prediction, back int) {
	best = w.sequences.predict(c.integers, nil)
	for distance, tried := 1, 0; distance <= len(earlier) && tried < maxCandidates; distance++ {
		if candidate := earlier[len(earlier)-distance]; candidate.predicts(c) {
			tried++
			if p := w.sequences.predict(c.integers, candidate.integers); p.cost < best.cost {
				best, back = p, distance
			}
		}
	}
	return best, back
}

func (w *columnWriter) writeMarks(out *bitio.Writer) {
	w.sequences.write(out, w.sequences.assess(prediction{integers: w.marks}))
	writeSmall(out, uint64(len(w.exceptions)))
	if len(w.exceptions) > 0 {
		w.sequences.write(out, w.sequences.predict(w.exceptions, nil))
	}
}

// findIntegers sets c.integers, w.marks and w.exceptions.
func (w *columnWriter) findIntegers(c *codedColumn, in *columnInput) {
	w.marks, w.exceptions = w.marks[:0], w.exceptions[:0]
	if c.integers = in.cells; !c.grid.form.grid() && in.nullBit == 0 {
		return
	}
	c.buffer = resized(c.buffer, len(in.cells))
	c.integers = c.buffer
	if c.grid.form.grid() {
		w.roundToGrid(c, in)
	} else {
		copy(c.integers, in.cells)
	}
	if in.nullBit != 0 {
		w.needMarks(len(in.cells))
		for row := range in.cells {
			if in.null(row) {
				w.marks[row] = markNull
			}
		}
	}
	if in.nullBit != 0 || len(w.exceptions) > 0 {
		fillGaps(c.integers, w.marks)
	}
}

func (w *columnWriter) needMarks(rows int) {
	if len(w.marks) == 0 {
		w.marks = resized(w.marks, rows)
		clear(w.marks)
	}
}

// roundToGrid gives each cell its nearest integer and its mark (TABLE-MARK-NEAR).
// A null cell is 0, which is on every grid.
func (w *columnWriter) roundToGrid(c *codedColumn, in *columnInput) {
	for from := 0; from < len(in.cells); from += stripRows {
		to := min(from+stripRows, len(in.cells))
		cells, mantissas, rebuilt := in.cells[from:to], c.integers[from:to], w.rebuilt[:to-from]
		c.grid.round(mantissas, cells)
		c.grid.rebuild(rebuilt, mantissas)
		if equalWords(cells, rebuilt) {
			continue
		}
		w.needMarks(len(in.cells))
		marks := w.marks[from:to]
		for i := findCorrections(marks, cells, rebuilt); i < len(cells); i++ {
			marks[i], w.exceptions = markException, append(w.exceptions, cells[i])
			i += findCorrections(marks[i+1:], cells[i+1:], rebuilt[i+1:])
		}
	}
}

// findCorrections stores the cells' corrections up to the first exception, and returns how many.
// Inlined, its loop would run out of registers.
//
//go:noinline
func findCorrections(marks, cells, rebuilt []uint64) int {
	marks, rebuilt = marks[:len(cells)], rebuilt[:len(cells)]
	for i, cell := range cells {
		difference := cell - rebuilt[i]
		if !correctable(difference) {
			return i
		}
		marks[i] = difference
	}
	return len(cells)
}

// equalWords is [slices.Equal] at the speed of the runtime's vectorised comparison of bytes.
func equalWords(a, b []uint64) bool {
	asBytes := func(words []uint64) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 8*len(words)) }
	return bytes.Equal(asBytes(a), asBytes(b))
}

// fillGaps gives nulls and exceptions the integer of a neighbour (TABLE-GAP-FILLED).
func fillGaps(integers, marks []uint64) {
	var last uint64
	if first := slices.IndexFunc(marks, correctable); first >= 0 {
		last = integers[first]
	}
	for row, mark := range marks {
		if integer := integers[row]; correctable(mark) {
			last = integer
		}
		integers[row] = last
	}
}
