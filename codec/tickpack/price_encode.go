package tickpack

import (
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/internal/bitio"
	"github.com/tickproof/tickproof/internal/xor"
)

// AppendPrices appends prices in the format tickpack-price. Every float comes
// back bit for bit, on a grid or not. It refuses only a block size of 0.
func AppendPrices(dst []byte, prices []float64, blockSize uint64) ([]byte, error) {
	return AppendPricesFunc(dst, prices, blockSize, nil)
}

// AppendPricesFunc is [AppendPrices], and tells onBlock what it decided for each block.
func AppendPricesFunc(dst []byte, prices []float64, blockSize uint64, onBlock func(Block)) ([]byte, error) {
	if blockSize == 0 {
		return dst, refuseBlockSize()
	}
	w := bitio.NewWriter(dst)
	w.Varint(uint64(len(prices)))
	w.Varint(blockSize)
	var state xor.State
	for start := 0; start < len(prices); {
		values := prices[start:][:blockLen(len(prices)-start, blockSize)]
		at := w.Len()
		var g grid
		cost, reason := g.plan(values)
		after := state
		if reason == NoFallback && after.Advance(values) <= cost {
			reason = NotSmaller
		}
		block := Block{Path: Gorilla, Reason: reason}
		if reason == NoFallback {
			w.Write(uint64(Grid), tagBits)
			g.writeHeader(&w)
			g.writeSteps(&w, values)
			state, block = after, Block{Scale: g.scale, Tick: g.tick, Mode: g.mode}
		} else {
			w.Write(uint64(Gorilla), tagBits)
			state.WriteAll(&w, values)
		}
		if onBlock != nil {
			block.Start, block.Len, block.Bits = start, len(values), w.Len()-at
			onBlock(block)
		}
		start += len(values)
	}
	return w.Finish(), nil
}

// plan fills in the header for values and returns the block's bits without its
// tag, or why there is no grid block.
func (g *grid) plan(values []float64) (int64, Reason) {
	for g.scale = 0; !allExact(values, powersOfTen[g.scale]); g.scale++ {
		if g.scale == maxScale {
			return 0, NoScale
		}
	}
	power := powersOfTen[g.scale]
	g.first, _ = mantissa(values[0], power)
	counts := stepCounts{steps: len(values) - 1}
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	prev, run := g.first, 0
	g.tick = 0
	for _, v := range values[1:] {
		m, _ := mantissa(v, power)
		diff := m - prev
		if (diff < 0) != (m < prev) {
			return 0, Overflow
		}
		prev, least, most = m, min(least, diff), max(most, diff)
		if diff == 0 {
			run++
			counts.longestRun = max(counts.longestRun, run)
			continue
		}
		run = 0
		counts.moves++
		g.tick = gcd(magnitude(diff), g.tick)
	}
	counts.endsInRun = run > 0
	if counts.moves == 0 {
		g.tick, least, most = 1, 0, 0
	}
	g.minStep = inTicks(least, g.tick)
	g.width = uint(bits.Len64(uint64(inTicks(most, g.tick) - g.minStep)))
	return g.chooseMode(counts), NoFallback
}

func allExact(values []float64, power float64) bool {
	for _, v := range values {
		if _, exact := mantissa(v, power); !exact {
			return false
		}
	}
	return true
}

func (g *grid) writeSteps(w *bitio.Writer, values []float64) {
	prev, run := g.first, uint64(0)
	for _, v := range values[1:] {
		m, _ := mantissa(v, powersOfTen[g.scale])
		step := inTicks(m-prev, g.tick)
		prev = m
		switch {
		case g.mode == ZeroFlag && step == 0:
			w.Write(0, 1)
			continue
		case g.mode == ZeroFlag:
			w.Write(1, 1)
		case g.mode == ZeroRuns && step == 0:
			run++
			continue
		case g.mode == ZeroRuns:
			w.Write(run, g.runWidth)
			run = 0
		}
		w.Write(uint64(step-g.minStep), g.width)
	}
	if run > 0 {
		w.Write(run, g.runWidth)
	}
}
