package tickpack

import (
	"math/bits"

	"github.com/tickproof/tickproof/codec/internal/bitio"
)

// The widths of a block's fixed fields.
const (
	tagBits      = 2
	scaleBits    = 4
	widthBits    = 7
	modeBits     = 2
	runWidthBits = 6
)

const maxScale = 12

var powersOfTen = [maxScale + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12}

// grid is the header of a grid block.
type grid struct {
	scale    int    // a price is its mantissa over 10^scale
	first    int64  // the first price's mantissa
	tick     uint64 // a step of 1 adds this to the mantissa
	minStep  int64  // steps are stored as their distance above this
	width    uint   // of a stored step, in bits
	mode     Mode
	runWidth uint // of a count of zero steps, in bits
}

// chooseMode sets the cheapest mode, the lowest on a tie (PRICE-MODE-CHEAPEST, PRICE-MODE-TIE).
// It returns the block's size in bits, without its tag.
func (g *grid) chooseMode(c *survey) int64 {
	steps, moves, width := int64(c.steps), int64(c.moves), int64(g.width)
	g.runWidth = uint(bits.Len(uint(max(c.longestRun, c.run))))
	runs := moves
	if c.run > 0 {
		runs++ // PRICE-FINAL-RUN
	}
	g.mode = Packed
	cost := steps * width
	if flagged := steps + moves*width; flagged < cost {
		g.mode, cost = ZeroFlag, flagged
	}
	if counted := runWidthBits + runs*int64(g.runWidth) + moves*width; counted < cost {
		g.mode, cost = ZeroRuns, counted
	}
	sized := bits.Len64(bitio.Zigzag(g.first)) + bits.Len64(g.tick) + bits.Len64(bitio.Zigzag(g.minStep))
	return scaleBits + 4*widthBits + modeBits + int64(sized) + cost
}

func (g *grid) writeHeader(w *bitio.Writer) {
	w.Write(uint64(g.scale), scaleBits)
	writeSized(w, bitio.Zigzag(g.first))
	writeSized(w, g.tick)
	writeSized(w, bitio.Zigzag(g.minStep))
	w.Write(uint64(g.width)<<modeBits|uint64(g.mode), widthBits+modeBits)
	if g.mode == ZeroRuns {
		w.Write(uint64(g.runWidth), runWidthBits)
	}
}

// writeSized writes a number's width and then the number (PRICE-SIZED-FIELD).
func writeSized(w *bitio.Writer, value uint64) {
	width := uint(bits.Len64(value))
	w.Write(uint64(width), widthBits)
	w.Write(value, width)
}

// readHeader fills in g, which is safe to use only if the reader is still OK.
func (g *grid) readHeader(r *bitio.Reader) {
	if g.scale = int(r.Read(scaleBits, "scale")); g.scale > maxScale {
		r.Invalid("PRICE-SCALE-RANGE", scaleBits, "scale %d is above %d", g.scale, maxScale)
	}
	g.first = bitio.Unzigzag(readSized(r, "first mantissa"))
	g.tick = readSized(r, "tick")
	g.minStep = bitio.Unzigzag(readSized(r, "minimum step"))
	if g.width = uint(r.Read(widthBits, "step width")); g.width > 64 {
		r.Invalid("PRICE-STEP-WIDTH-RANGE", widthBits, "step width %d is above 64", g.width)
	}
	switch g.mode = Mode(r.Read(modeBits, "mode")); {
	case g.mode == ZeroRuns:
		g.runWidth = uint(r.Read(runWidthBits, "run width"))
	case g.mode > ZeroRuns:
		r.Invalid("PRICE-MODE-RESERVED", modeBits, "mode 3 is reserved")
	}
}

func readSized(r *bitio.Reader, name string) uint64 {
	width := uint(r.Read(widthBits, name))
	if width > 64 {
		r.Invalid("PRICE-SIZED-WIDTH-RANGE", widthBits, "the width of the %s is %d, above 64", name, width)
		return 0
	}
	if uint64(width) > r.Left() { // a cut is reported at the start of the whole field
		r.Pos, width = r.Pos-widthBits, width+widthBits
	}
	return r.Read(width, name)
}
