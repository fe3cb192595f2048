package tickpack

import (
	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/simd"
	"github.com/tickproof/tickproof/codec/internal/xor"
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
	var p planner
	for start := 0; start < len(prices); {
		values, at := prices[start:][:blockLen(len(prices)-start, blockSize)], w.Tail.Pos
		block := Block{Start: start, Len: len(values)}
		if block.Reason = p.decide(&state, values); block.Reason == NoFallback {
			w.Write(uint64(Grid), tagBits)
			p.writeHeader(&w)
			p.writeSteps(&w, values)
			block.Scale, block.Tick, block.Mode = p.scale, p.tick, p.mode
		} else {
			w.Write(uint64(Gorilla), tagBits)
			state.WriteAll(&w, values)
			block.Path = Gorilla
		}
		if onBlock != nil {
			block.Bits = int64(w.Tail.Pos - at)
			onBlock(block)
		}
		start += len(values)
	}
	return w.Finish(), nil
}

// writeSteps writes the payload of the block that p has just planned.
func (p *planner) writeSteps(w *bitio.Writer, values []float64) {
	if p.mode == Packed && p.width == 0 {
		return
	}
	if !p.narrow || p.mode == ZeroRuns || p.width >= 32 {
		p.writeEachStep(w, values)
		return
	}
	code := simd.Code{Tick: simd.NewDivisor(uint32(p.tick)), Bias: uint32(-p.minStep), Width: uint32(p.width)}
	if p.mode == Packed {
		code.Zero, code.ZeroWidth = code.Bias, code.Width
	} else { // PRICE-MODE-ZERO-FLAG: the flag 1 becomes the top bit of each step's code
		code.Bias, code.Width, code.ZeroWidth = code.Bias+1<<p.width, code.Width+1, 1
	}
	for at, steps := 0, len(values)-1; at < steps; at += simd.MaxSteps {
		diffs := p.diffs[:min(steps-at, simd.MaxSteps)]
		if steps > simd.MaxSteps { // otherwise they are still there from the survey
			simd.Differences(diffs, values[at:], powersOfTen[p.scale])
		}
		simd.Pack(w, diffs, &code)
	}
}

// writeEachStep is the slow way to write a payload, which works for every grid and mode.
func (g *grid) writeEachStep(w *bitio.Writer, values []float64) {
	prev, power := g.first, powersOfTen[g.scale]
	for i := 0; i < len(values)-1; i++ {
		if g.mode == ZeroRuns {
			run, _ := simd.Fitting(values[i:], 0) // only repeats fit an empty window
			w.Write(uint64(run), g.runWidth)
			if i += run; i == len(values)-1 {
				return
			}
		}
		m := round(float64(values[i+1] * power))
		step := inTicks(m-prev, g.tick)
		prev = m
		if g.mode == ZeroFlag {
			if step == 0 {
				w.Write(0, 1)
				continue
			}
			w.Write(1, 1)
		}
		w.Write(uint64(step-g.minStep), g.width)
	}
}
