package plaincolumns

import (
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/internal/plain"
)

// ReadPrice is the plain reader of tickpack-price.
func ReadPrice(stream []byte, options plain.Options) *plain.Reading {
	r := newReader(stream, options)
	r.readCount()
	block := r.readBlockSize()
	var state xorState
	for r.Row = 0; r.Row < r.count && r.OK(); {
		rows := min(block, r.count-r.Row)
		var s survey
		if r.KeepsValues() || rows <= longestSurveyed {
			s = r.surveyAhead(rows, state)
		}
		r.priceBlock(rows, &state, &s)
	}
	return r.finish()
}

// longestSurveyed is the longest block whose values are held even if the caller wants none.
const longestSurveyed = 1 << 18

// surveyAhead reads the next block a first time, since the rules of its header depend on all its values.
func (r *reader) surveyAhead(rows int, state xorState) survey {
	scout, scoutState := r.scout(), state
	scout.priceBlock(rows, &scoutState, &survey{})
	ahead := scout.Finish()
	if ahead.Err != nil {
		return survey{}
	}
	values, _ := wireWords(ahead.Values, 1)
	return newSurvey(values, state)
}

func (r *reader) priceBlock(rows int, state *xorState, s *survey) {
	unaligned := r.Offset()%8 != 0
	tag := r.Peek(2)
	switch tag {
	case tagGrid:
		r.Skip("tag", 2, "PRICE-TAG-GRID")
		r.Means("grid block of %d", rows)
	case tagXOR:
		r.Skip("tag", 2, "PRICE-TAG-XOR")
		r.Means("XOR block of %d", rows)
	default:
		r.Bits("tag", 2, "PRICE-TAG-RESERVED")
		r.Invalid("PRICE-TAG-RESERVED", "tag %02b is reserved", tag)
		return
	}
	r.AlsoIf(r.Row > 0, "BLOCK-SPLIT")
	r.AlsoIf(unaligned, "PRICE-BLOCK-UNALIGNED")
	r.tagRules(s, tag)
	if tag == tagGrid {
		g := gridReader{reader: r, state: state, survey: s, end: r.Row + rows}
		g.read()
		state.valueFrom, state.windowFrom, state.repeated = "PRICE-GRID-LAST-VALUE", "PRICE-GRID-WINDOW", false
		return
	}
	for end := r.Row + rows; r.Row < end && r.OK(); {
		r.emit(r.xorValue(state))
	}
	state.valueFrom = "PRICE-XOR-CONTINUES"
	if state.windowFrom == "" {
		state.windowFrom = "PRICE-XOR-CONTINUES"
	}
}

// gridReader reads one grid block, from after its tag.
type gridReader struct {
	*reader
	state  *xorState
	survey *survey
	end    int // the row after the block

	scale    int
	mantissa int64
	tick     uint64
	minimum  int64
	width    int
}

var modeNames = [...]string{"packed", "zero-flag", "zero-runs"}

var modeRules = [...]string{"PRICE-MODE-PACKED", "PRICE-MODE-ZERO-FLAG", "PRICE-MODE-ZERO-RUNS", "PRICE-MODE-RESERVED"}

func (g *gridReader) read() {
	m := g.header()
	if !g.OK() {
		return
	}
	runWidth := 0
	if m == modeZeroRuns {
		runWidth = int(g.Bits("run width", 6, "PRICE-MODE-ZERO-RUNS"))
		g.Choice("PRICE-RUN-WIDTH-TIGHT")
	}
	g.AlsoIf(g.Row+1 == g.end, "PRICE-ONE-VALUE-BLOCK")
	g.state.advance(gridValue(g.mantissa, g.scale))
	g.endRow()
	switch m {
	case modePacked:
		g.packed()
	case modeZeroFlag:
		g.zeroFlag()
	case modeZeroRuns:
		g.zeroRuns(runWidth)
	}
}

func (g *gridReader) header() mode {
	if g.scale = int(g.Bits("scale", 4, "PRICE-SCALE")); g.scale > maxScale {
		g.Invalid("PRICE-SCALE-RANGE", "scale %d is above %d", g.scale, maxScale)
		return 0
	}
	g.RefineIf(g.scale == maxScale, "PRICE-SCALE-12")
	g.AlsoIf(g.survey.scaleOfEachFails, "PRICE-SCALE-EVERY-VALUE")
	g.Choice(g.survey.unlessRounded("PRICE-SCALE-SMALLEST"))

	choice := g.survey.unlessRounded("PRICE-SIZED-SHORTEST")
	g.mantissa = g.signed(g.sized("first mantissa", "PRICE-FIRST-MANTISSA", choice))
	g.describeValue("%d", g.mantissa)
	g.mantissaRules()
	g.Emit(gridValue(g.mantissa, g.scale)) // a stream that is cut later in the header still holds this row

	g.tick = g.sized("tick", "PRICE-TICK", g.survey.tickChoice())
	g.RefineIf(g.tick == 0 || g.tick > math.MaxInt64, "PRICE-TICK-EXTREME")

	g.minimum = g.signed(g.sized("minimum step", "PRICE-STEP-OFFSET", g.survey.unlessRounded("PRICE-MINIMUM-LEAST")))
	g.Means("%d", g.minimum)

	if g.width = int(g.Bits("step width", 7, "PRICE-STEP-OFFSET")); g.width > 64 {
		g.Invalid("PRICE-STEP-WIDTH-RANGE", "step width %d is above 64", g.width)
	}
	g.widthRules()
	g.Choice("PRICE-STEP-WIDTH-TIGHT")

	m := mode(g.Peek(2))
	if g.Bits("mode", 2, modeRules[m]); m > modeZeroRuns {
		g.Invalid("PRICE-MODE-RESERVED", "mode 3 is reserved")
		return 0
	}
	g.Means("%s", modeNames[m])
	g.Choice(g.survey.modeChoice())
	return m
}

// sized reads a width and a number as one field.
func (g *gridReader) sized(name, rule, choice string) uint64 {
	width := int(g.Peek(7))
	if width > 64 {
		g.Bits(name, 7, "PRICE-SIZED-WIDTH-RANGE")
		g.Means("width %d", width)
		g.Invalid("PRICE-SIZED-WIDTH-RANGE", "the %s has a width of %d, above 64", name, width)
		return 0
	}
	number := g.PeekAt(7, width)
	g.Skip(name, int64(7+width), rule)
	g.Means("%d", number)
	g.Also("PRICE-SIZED-FIELD")
	g.AlsoIf(width > 56, "BITS-ALIGNMENT")
	g.AlsoIf(width == 0, "PRICE-SIZED-EMPTY")
	g.RefineIf(width == 64, "PRICE-SIZED-64")
	if width > bits.Len64(number) {
		g.Refine("PRICE-SIZED-LOOSE")
		choice = "PRICE-SIZED-SHORTEST"
	}
	g.Choice(choice)
	return number
}

func (g *gridReader) widthRules() {
	g.RefineIf(g.width == 0, "PRICE-STEP-WIDTH-ZERO")
	g.RefineIf(g.width == 64, "PRICE-STEP-WIDTH-64")
}

func (g *gridReader) describeValue(format string, number int64) {
	if g.Describing() {
		g.Means(format+": value %s", number, plain.FloatText(gridValue(g.mantissa, g.scale)))
	}
}

func (g *gridReader) mantissaRules() {
	size := plain.Magnitude(g.mantissa)
	g.AlsoIf(size > math.MaxInt32, "PRICE-MANTISSA-BEYOND-32")
	g.AlsoIf(bits.Len64(size)-bits.TrailingZeros64(size) > 53, "PRICE-MANTISSA-INEXACT")
	byReciprocal := float64(float64(g.mantissa) * (1 / powersOfTen[g.scale]))
	g.AlsoIf(math.Float64bits(byReciprocal) != gridValue(g.mantissa, g.scale), "PRICE-DIVIDE")
}

func (g *gridReader) emitMantissa() {
	value := gridValue(g.mantissa, g.scale)
	g.state.advance(value)
	g.emit(value)
}

// step reads a step that is written in full, and emits its value.
func (g *gridReader) step(m mode) {
	step := g.minimum + int64(g.floating("step", g.width, modeRules[m]))
	g.move(step)
	g.describeValue("%+d", step)
	g.RefineIf(step == 0 && m != modePacked, "PRICE-ZERO-MOVE")
	g.RefineIf(m == modeZeroRuns && g.Row+1 == g.end, "PRICE-ENDS-ON-MOVE")
	g.Choice(g.survey.unlessRounded(""))
	g.emitMantissa()
}

// move adds a step to the mantissa, and gives its rules to the newest field.
func (g *gridReader) move(step int64) {
	high, low := bits.Mul64(plain.Magnitude(step), g.tick)
	room := uint64(math.MaxInt64 - g.mantissa)
	if step < 0 {
		room = uint64(g.mantissa - math.MinInt64)
	}
	g.mantissa += step * int64(g.tick)

	g.AlsoIf(g.minimum != 0, "PRICE-STEP-OFFSET")
	g.AlsoIf(step != 0 && g.tick != 1, "PRICE-TICK")
	g.AlsoIf(step != 0 && (g.tick == 0 || g.tick > math.MaxInt64), "PRICE-TICK-EXTREME")
	g.mantissaRules()
	g.widthRules()
	g.RefineIf(high > 0 || low > room || step < g.minimum, "PRICE-MANTISSA-WRAP")
}

func (g *gridReader) packed() {
	if g.width > 0 {
		for g.Row < g.end && g.OK() {
			g.step(modePacked)
		}
		return
	}
	// Steps of no bits are reported as one field, so that a few bytes cannot make a million fields.
	if g.Row < g.end {
		g.Skip("steps", 0, "PRICE-STEP-WIDTH-ZERO")
		g.Means("%d steps of %+d", g.end-g.Row, g.minimum)
		g.Also("PRICE-MODE-PACKED")
	}
	for g.Row < g.end {
		g.move(g.minimum)
		g.emitMantissa()
	}
}

func (g *gridReader) zeroFlag() {
	for g.Row < g.end && g.OK() {
		moved := g.Bits("move flag", 1, "PRICE-MODE-ZERO-FLAG") == 1
		if !moved || g.minimum+int64(g.Peek(g.width)) == 0 {
			g.Choice("PRICE-ZERO-STEP-SHORT")
		}
		if moved {
			g.Means("a step follows")
			g.step(modeZeroFlag)
		} else {
			g.describeValue("%+d", 0)
			g.emitMantissa()
		}
	}
}

func (g *gridReader) zeroRuns(runWidth int) {
	for g.Row < g.end && g.OK() {
		left := uint64(g.end - g.Row)
		run := g.floating("run", runWidth, "PRICE-MODE-ZERO-RUNS")
		if g.Describing() {
			g.Means("%d unchanged", run)
		}
		if run > left {
			g.Invalid("PRICE-RUN-PAST-END", "a run of %d passes the end of the block, which is %d away", run, left)
			return
		}
		g.RefineIf(runWidth == 0, "PRICE-RUN-WIDTH-ZERO")
		g.RefineIf(run == left, "PRICE-FINAL-RUN")
		g.Choice("PRICE-ZERO-STEP-SHORT")
		for range run {
			g.emitMantissa()
		}
		if run < left {
			g.step(modeZeroRuns)
		}
	}
}
