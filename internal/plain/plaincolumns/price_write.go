package plaincolumns

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tickproof/tickproof/internal/plain"
)

const (
	tagGrid = 0b00
	tagXOR  = 0b01
)

// WritePrice is the plain writer of tickpack-price.
func WritePrice(values []byte, block uint64, choose plain.Chooser) ([]byte, error) {
	words, err := wireWords(values, 1)
	if err != nil {
		return nil, err
	}
	w := newWriter(choose)
	rows, err := w.blockHeader(len(words), block)
	if err != nil {
		return nil, err
	}
	var state xorState
	first := 0
	for prices := range slices.Chunk(words, rows) {
		w.row = first
		w.priceBlock(prices, &state)
		first += len(prices)
	}
	return w.finish(), nil
}

func (w *writer) priceBlock(values []uint64, state *xorState) {
	if scale := exactScale(values, 0, math.Round); scale >= 0 {
		g := newGrid(values, scale)
		shorter := !g.overflow && g.excess(values, *state) < 0
		if swap := w.pick(ChoiceBlockPath, 2) == 1; shorter != swap {
			w.gridBlock(w.pickTick(w.pickScale(g, values)))
			for _, value := range values {
				state.advance(value)
			}
			return
		}
	}
	w.bits(tagXOR, 2)
	for _, value := range values {
		w.xorValue(state, value)
		w.row++
	}
}

func (w *writer) pickScale(g grid, values []uint64) grid {
	if w.choose == nil {
		return g
	}
	var scales []int
	for scale := g.scale; scale >= 0; scale = exactScale(values, scale+1, math.Round) {
		scales = append(scales, scale)
	}
	return newGrid(values, scales[w.pick(ChoiceScale, len(scales))])
}

func (w *writer) pickTick(g grid) grid {
	if g.flat {
		ticks := [...]uint64{1, 0, 25, 1 << 63, 1<<64 - 1}
		g.tick = ticks[w.pick(ChoiceTick, len(ticks))]
		return g
	}
	// The tick shrinks by a factor, and the steps grow by it.
	factors := []uint64{1}
	for _, factor := range []uint64{g.tick, 2, 3, 5} {
		if g.tick%factor == 0 && !slices.Contains(factors, factor) {
			factors = append(factors, factor)
		}
	}
	factor := int64(-1)
	if option := w.pick(ChoiceTick, len(factors)+1); option < len(factors) {
		factor, g.tick = int64(factors[option]), g.tick/factors[option]
	} else {
		g.tick = -g.tick
	}
	for i := range g.steps {
		g.steps[i] *= factor
	}
	return g
}

func (w *writer) pickMode(steps []int64) mode {
	best, _, _ := cheapestMode(steps)
	modes := slices.Insert(slices.Delete([]mode{modePacked, modeZeroFlag, modeZeroRuns}, int(best), int(best)+1), 0, best)
	return modes[w.pick(ChoiceMode, len(modes))]
}

// pickFrame returns a minimum and a width that hold every step that the mode writes in full.
func (w *writer) pickFrame(steps []int64, m mode) (minimum int64, width int) {
	options := len(lowerings)
	if m != modePacked {
		options++
	}
	if option := w.pick(ChoiceMinimum, options); option == len(lowerings) {
		minimum, width = frame(slices.DeleteFunc(slices.Clone(steps), func(step int64) bool { return step == 0 }))
	} else {
		minimum, _ = frame(steps)
		minimum -= int64(lowerings[option])
		for _, step := range steps {
			width = max(width, bits.Len64(uint64(step-minimum)))
		}
	}
	return minimum, width + w.pick(ChoiceStepWidth, 64-width+1)
}

func (w *writer) sized(number uint64) {
	width := bits.Len64(number)
	width += w.pick(ChoiceSizedWidth, 64-width+1)
	w.bits(uint64(width), 7)
	w.bits(number, width)
}

func (w *writer) gridBlock(g grid) {
	m := w.pickMode(g.steps)
	minimum, width := w.pickFrame(g.steps, m)
	w.bits(tagGrid, 2)
	w.bits(uint64(g.scale), 4)
	w.sized(plain.Zigzag(g.first))
	w.sized(g.tick)
	w.sized(plain.Zigzag(minimum))
	w.bits(uint64(width), 7)
	w.bits(uint64(m), 2)

	spelled, longestRun := w.pickSpelled(g.steps, m, bits.Len64(uint64(-minimum)) <= width)
	runWidth := bits.Len64(longestRun)
	if m == modeZeroRuns {
		runWidth += w.pick(ChoiceRunWidth, 63-runWidth+1)
		w.bits(uint64(runWidth), 6)
	}
	run := uint64(0)
	for i, step := range g.steps {
		switch {
		case m == modeZeroFlag && spelled[i]:
			w.bits(1, 1)
		case m == modeZeroFlag:
			w.bits(0, 1)
		case m == modeZeroRuns && spelled[i]:
			w.bits(run, runWidth)
			run = 0
		case m == modeZeroRuns:
			run++
		}
		if spelled[i] {
			w.bits(uint64(step-minimum), width)
		}
	}
	if run > 0 {
		w.bits(run, runWidth)
	}
}

// pickSpelled says which steps are written in full, and how long the others' longest run is.
func (w *writer) pickSpelled(steps []int64, m mode, frameHoldsZero bool) (spelled []bool, longestRun uint64) {
	spelled = make([]bool, len(steps))
	run := uint64(0)
	for i, step := range steps {
		spelled[i] = step != 0 || m == modePacked || frameHoldsZero && w.choose.Pick(ChoiceZeroStep, w.row+1+i, 2) == 1
		if run++; spelled[i] {
			run = 0
		}
		longestRun = max(longestRun, run)
	}
	return spelled, longestRun
}
