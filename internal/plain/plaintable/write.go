package plaintable

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
)

// input is a column that is to be written.
type input struct {
	Column
	cells   []uint64
	null    []bool
	present []uint64 // the cells that are not null
}

// written is a column in one shape.
type written struct {
	shape
	integers, marks, exceptions []uint64
}

// WriteBlock is the plain writer of a block. FirstRow is the number that its
// choices and refusals give to the block's first row.
func WriteBlock(columns []Column, firstRow int, wire []byte, choose plain.Chooser) ([]byte, error) {
	inputs, err := split(columns, firstRow, wire)
	if err != nil {
		return nil, err
	}
	return writeBlock(inputs, firstRow, choose), nil
}

func writeBlock(inputs []input, firstRow int, choose plain.Chooser) (block []byte) {
	var earlier []written
	for _, in := range inputs {
		w := &writer{row: firstRow, choose: choose}
		s := canonicalShape(in, earlier)
		if in.float() {
			if s.form = w.rotate(ChoiceForm, s.form, formCount); s.grid() {
				s.scale = w.rotate(ChoiceScale, s.scale, maxScale+1)
			} else {
				s.scale = 0
			}
		}
		earlier = append(earlier, w.column(in, s, earlier))
		block = w.appendColumn(block)
	}
	return block
}

// split turns wire rows into columns, or refuses them.
func split(columns []Column, firstRow int, wire []byte) ([]input, error) {
	rows := len(wire) / rowBytes(columns)
	if len(wire)%rowBytes(columns) != 0 || rows < 1 || rows > MaxRows {
		return nil, codecerr.Refused("TABLE-REFUSE", -1, "%d bytes are not the rows of a block", len(wire))
	}
	next := func() uint64 {
		word := binary.LittleEndian.Uint64(wire)
		wire = wire[8:]
		return word
	}
	inputs := make([]input, len(columns))
	for row := firstRow; row < firstRow+rows; row++ {
		var nulls uint64
		if anyNullable(columns) {
			nulls = next()
		}
		for i, column := range columns {
			in, cell, null := &inputs[i], next(), nulls&1 == 1
			if column.narrow(cell) != cell || null && (cell != 0 || !column.Nullable) {
				return nil, codecerr.Refused("TABLE-REFUSE", row, "column %d cannot hold its cell", i)
			}
			in.Column, in.cells, in.null = column, append(in.cells, cell), append(in.null, null)
			if nulls >>= 1; !null {
				in.present = append(in.present, cell)
			}
		}
		if nulls != 0 {
			return nil, codecerr.Refused("TABLE-REFUSE", row, "a column that does not exist is null")
		}
	}
	return inputs, nil
}

// canonicalShape follows "The encoder's choices for a column".
func canonicalShape(in input, earlier []written) shape {
	if !in.float() {
		return shape{Column: in.Column}
	}
	shapes := []shape{{Column: in.Column, form: formWords}, {Column: in.Column, form: formXOR}}
	if grid, found := findGrid(in); found {
		shapes = slices.Insert(shapes, 0, grid)
	}
	var best shape
	shortest := math.MaxInt
	goodGrid := false
	for _, s := range shapes {
		if s.form == formWords && goodGrid {
			continue
		}
		var trial writer
		exceptions := len(trial.column(in, s, earlier).exceptions)
		size := len(trial.stream)
		goodGrid = s.grid() && 64*size <= 3*in.bits()*len(in.present) && 32*exceptions <= len(in.present)
		if size < shortest {
			best, shortest = s, size
		}
	}
	return best
}

// fit returns a cell's mantissa and mark on a grid. Near is false if the cell is an exception.
func (s shape) fit(cell uint64) (mantissa, mark uint64, near bool) {
	rounded := math.RoundToEven(s.value(cell) * math.Pow10(s.scale))
	if math.IsNaN(rounded) || rounded < -0x1p50 || rounded >= 0x1p50 {
		return 0, cell, false // the mantissa 0 stands for the word 0
	}
	mantissa = uint64(int64(rounded))
	mark = cell - s.word(mantissa)
	return mantissa, mark, -7 <= int64(mark) && int64(mark) <= 7
}

func findGrid(in input) (best shape, found bool) {
	cells := sample(in.present, 256)
	count := func(s shape) (exact, misses int) {
		for _, cell := range cells {
			if _, mark, near := s.fit(cell); !near {
				misses++
			} else if mark == 0 {
				exact++
			}
		}
		return exact, misses
	}
	least := math.MaxInt
	for scale := range maxScale + 1 {
		s := shape{in.Column, formDivided, scale}
		if _, misses := count(s); scale*len(cells)+24*misses < least {
			best, least, found = s, scale*len(cells)+24*misses, 2*misses <= len(cells)
		}
	}
	most := -1
	for form := formDivided; form <= formSplit; form++ {
		if exact, _ := count(shape{in.Column, form, best.scale}); exact > most {
			best.form, most = form, exact
		}
	}
	return best, found
}

// separate gives each cell an integer and a mark.
func (w *writer) separate(in input, s shape) written {
	c := written{shape: s, integers: slices.Clone(in.cells), marks: make([]uint64, len(in.cells))}
	far := s.grid() && w.flip(ChoiceFarCorrection, false)
	for row, cell := range in.cells {
		if in.null[row] {
			c.marks[row] = markNull
		} else if s.grid() {
			var near bool
			if c.integers[row], c.marks[row], near = s.fit(cell); !near && (!far || isGap(c.marks[row])) {
				c.marks[row], c.exceptions = markException, append(c.exceptions, cell)
			}
		}
	}
	var neighbour uint64
	if first := slices.IndexFunc(c.marks, func(mark uint64) bool { return !isGap(mark) }); first >= 0 {
		neighbour = c.integers[first]
	}
	highBits := (s.grid() || s.bits() < 64) && w.flip(ChoiceHighBits, false)
	for row, mark := range c.marks {
		if !isGap(mark) {
			neighbour = c.integers[row]
		}
		if c.integers[row] = neighbour; highBits {
			c.integers[row] ^= 1 << 63
		}
	}
	return c
}

// isGap reports whether a mark leaves its row's integer unused.
func isGap(mark uint64) bool { return mark == markNull || mark == markException }

// column writes the fields of a column, but for its padding.
func (w *writer) column(in input, s shape, earlier []written) written {
	c := w.separate(in, s)
	numbers := func(back int) []uint64 {
		numbers := slices.Clone(c.integers)
		for row := range numbers {
			if back > 0 {
				numbers[row] -= earlier[len(earlier)-back].integers[row]
			}
		}
		return numbers
	}
	back, least := 0, int64(math.MaxInt64)
	for _, candidate := range candidates(s, earlier) {
		if _, cost := cheaperStepping(numbers(candidate), candidate > 0); cost < least {
			back, least = candidate, cost
		}
	}
	back = w.rotate(ChoiceReference, back, len(earlier)+1)

	w.bits(uint64(s.form), 3)
	if s.grid() {
		w.bits(uint64(s.scale), 5)
	}
	w.small(uint64(back))
	if w.flag(slices.Max(c.marks) > 0 || w.flip(ChoiceMarked, false)) {
		w.sequence(c.marks, false)
		if w.small(uint64(len(c.exceptions))); len(c.exceptions) > 0 {
			stepped, _ := cheaperStepping(c.exceptions, false)
			w.sequence(c.exceptions, stepped)
		}
	}
	if s.form == formXOR {
		w.xorValues(numbers(back))
	} else {
		stepped, _ := cheaperStepping(numbers(back), back > 0)
		w.sequence(numbers(back), stepped)
	}
	return c
}

// candidates returns the values of the field `reference` that the canonical encoder tries, in order.
func candidates(s shape, earlier []written) []int {
	list := []int{0}
	for back := 1; back <= len(earlier) && len(list) < 4 && s.form != formXOR; back++ {
		other := earlier[len(earlier)-back]
		integers := !s.float() && !other.float()
		words := s.Type == other.Type && s.form == formWords && other.form == formWords
		grids := s.Type == other.Type && s.grid() && other.grid() && s.scale == other.scale
		if integers || words || grids {
			list = append(list, back)
		}
	}
	return list
}
