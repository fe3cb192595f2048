package tableblock

import "math"

const (
	maxScale = 22 // 10^22 is the last power of ten that a float64 holds exactly
	// mantissaBits is how many low bits of an integer count on a grid (TABLE-MANTISSA).
	mantissaBits = 51
	// maxCorrection is how far off its grid, in units of the last place, the encoder lets a cell be.
	maxCorrection = 7
	// missCost is what a cell off the grid costs, in digits of scale (TABLE-SCALE-CHEAPEST).
	missCost = 24
	// rounder, added to a float below 2^51, leaves the nearest integer in the sum's low bits.
	rounder = 0x1.8p52
)

// grid is how the integers of a column become floats. All products here are
// converted explicitly, which keeps the compiler from fusing them with a sum.
type grid struct {
	form   form
	scale  uint8
	single bool // the cells are float32
}

func (g grid) power() float64 { return math.Pow10(int(g.scale)) }

// round stores the mantissa nearest to each cell (TABLE-ROUND). Where there is
// none, it stores a number that does not rebuild to anything near the cell.
func (g grid) round(mantissas, cells []uint64) {
	power := g.power()
	mantissas = mantissas[:len(cells)]
	if g.single {
		for i, cell := range cells {
			mantissas[i] = nearest(float64(math.Float32frombits(uint32(cell))), power)
		}
		return
	}
	for i := roundFast(mantissas, cells, power); i < len(cells); i++ {
		mantissas[i] = nearest(math.Float64frombits(cells[i]), power)
	}
}

func nearest(value, power float64) uint64 {
	if math.IsNaN(value) {
		return 1 // processors differ in the NaN that a product gives, and 0 is "near" those just below 2^64
	}
	return math.Float64bits(float64(value*power)+rounder) - math.Float64bits(rounder)
}

// rebuild stores the float that each mantissa stands for.
func (g grid) rebuild(cells, mantissas []uint64) {
	g.rebuildDoubles(cells, mantissas)
	g.roundToType(cells[:len(mantissas)])
}

func (g grid) rebuildDoubles(cells, mantissas []uint64) {
	power := g.power()
	reciprocal := 1 / power
	cells = cells[:len(mantissas)]
	for i := rebuildFast(cells, mantissas, g.form, power); i < len(cells); i++ {
		value := float64(int64(mantissas[i]) << (64 - mantissaBits) >> (64 - mantissaBits))
		switch g.form {
		case formDivided:
			value /= power
		case formMultiplied:
			value *= reciprocal
		default:
			// The quotient is never rounded up to a whole number, as mantissas are far below 2^53.
			whole := math.Trunc(value / power)
			value = whole + (value-float64(whole*power))/power
		}
		cells[i] = math.Float64bits(value)
	}
}

func (g grid) roundToType(cells []uint64) {
	if g.single {
		for i, cell := range cells {
			cells[i] = uint64(math.Float32bits(float32(math.Float64frombits(cell))))
		}
	}
}

// correctable reports whether a mark can make up the difference between a cell and its rebuilt value.
func correctable(difference uint64) bool { return difference+maxCorrection <= 2*maxCorrection }

// gridFinder tries grids on a sample of a column.
type gridFinder struct {
	sample, mantissas, rebuilt [maxSample]uint64
	size                       int
}

// find returns the grid for a column's cells other than nulls, if they have one.
func (f *gridFinder) find(cells []uint64, single bool) (best grid, found bool) {
	f.size = 0
	for row, stride := len(cells)-1, sampleStride(len(cells), maxSample); row >= 0; row -= stride {
		f.sample[f.size] = cells[row]
		f.size++
	}
	leastCost := math.MaxInt
	for scale := 0; scale <= maxScale && scale*f.size < leastCost; scale++ {
		g := grid{formDivided, uint8(scale), single}
		_, misses := f.try(g)
		if cost := scale*f.size + missCost*misses; cost < leastCost {
			best, leastCost, found = g, cost, 2*misses <= f.size // TABLE-GRID-NONE
		}
	}
	mostExact := -1
	for g := best; g.form <= formSplit && mostExact < f.size; g.form++ { // TABLE-FORM-MOST-EXACT
		if exact, _ := f.try(g); exact > mostExact {
			best, mostExact = g, exact
		}
	}
	return best, found
}

// try counts the sampled cells that g gives exactly, and those that it misses even with a correction.
func (f *gridFinder) try(g grid) (exact, misses int) {
	g.round(f.mantissas[:], f.sample[:f.size])
	g.rebuild(f.rebuilt[:], f.mantissas[:f.size])
	for i, cell := range f.sample[:f.size] {
		if cell == f.rebuilt[i] {
			exact++
		}
		if !correctable(cell - f.rebuilt[i]) {
			misses++
		}
	}
	return exact, misses
}
