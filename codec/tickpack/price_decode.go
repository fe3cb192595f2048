package tickpack

import (
	"slices"

	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/frame"
	"github.com/tickproof/tickproof/codec/internal/simd"
	"github.com/tickproof/tickproof/codec/internal/xor"
)

// DecodePrices appends the prices of a tickpack-price stream.
func DecodePrices(dst []float64, stream []byte, limit int) ([]float64, error) {
	return DecodePricesFunc(dst, stream, limit, nil)
}

// DecodePricesFunc is [DecodePrices], and describes each block to onBlock as the
// stream has it. The reason for an XOR block is worked out from its values.
func DecodePricesFunc(dst []float64, stream []byte, limit int, onBlock func(Block)) ([]float64, error) {
	r := bitio.NewReader(stream)
	count, blockSize := readHeader(&r, limit)
	out := output{slices.Grow(dst, r.Affordable(count, 1)), count}
	var steps [simd.MaxSteps]int32
	// Only an XOR block needs the XOR state, so it is brought up to date only then (PRICE-GRID-WINDOW).
	var state xor.State
	stateAt := len(dst) // the first price that state has not seen
	for out.left > 0 && r.OK() {
		block := Block{Start: count - out.left, Len: min(blockSize, out.left)}
		at := r.Pos
		switch block.Path = Path(r.Read(tagBits, "tag")); block.Path {
		case Grid:
			var g grid
			if g.readHeader(&r); r.OK() {
				g.readSteps(&r, &out, block.Len-1, &steps)
			}
			block.Scale, block.Tick, block.Mode = g.scale, g.tick, g.mode
		case Gorilla:
			state.Advance(out.all[stateAt:])
			before, values := state, out.extend(r.Affordable(block.Len, 1))
			state.ReadAll(&r, values)
			stateAt = len(out.all)
			if onBlock != nil && r.OK() {
				block.Reason = fallbackReason(before, values)
			}
		default:
			r.Invalid("PRICE-TAG-RESERVED", tagBits, "tag %02b is reserved", uint8(block.Path))
		}
		if onBlock != nil && r.OK() {
			block.Bits = int64(r.Pos - at)
			onBlock(block)
		}
	}
	if err := frame.End(&r, "STREAM-TRAILING"); err != nil {
		return dst, err
	}
	return out.all, nil
}

// fallbackReason works out why an encoder wrote values as an XOR block.
func fallbackReason(state xor.State, values []float64) Reason {
	var p planner
	if reason := p.decide(&state, values); reason != NoFallback {
		return reason
	}
	return NotCanonical
}

// output grows as prices arrive, since a grid block can hold any number of them
// in a few bits.
type output struct {
	all  []float64
	left int // prices still to come, according to the stream's count
}

// extend returns room for the next n prices.
func (o *output) extend(n int) []float64 {
	at := len(o.all)
	if cap(o.all)-at < n {
		o.all = slices.Grow(o.all, min(max(n, at), o.left))
	}
	o.all, o.left = o.all[:at+n], o.left-n
	return o.all[at:]
}

// readSteps gives a grid block's first price and one for each step.
func (g *grid) readSteps(r *bitio.Reader, out *output, steps int, scratch *[simd.MaxSteps]int32) {
	m := g.first
	out.extend(1)[0] = g.price(m)
	if g.mode == ZeroRuns {
		g.readRuns(r, out, steps)
		return
	}
	for ; steps > 0 && r.OK(); steps -= simd.MaxSteps {
		prices := out.extend(min(steps, simd.MaxSteps))
		if piece := scratch[:len(prices)]; g.readNarrow(r, piece, m) {
			m += int64(g.tick) * int64(simd.Prices(prices, piece, float64(m), float64(g.tick), powersOfTen[g.scale]))
			continue
		}
		for i := range prices {
			if g.mode == Packed || r.Read(1, "move flag") == 1 {
				m += g.readMove(r)
			}
			prices[i] = g.price(m)
		}
	}
}

// readNarrow unpacks steps with package simd, if the stream holds them all and the mantissas,
// starting from m, must stay in the range of simd.Prices. Otherwise it reads nothing.
func (g *grid) readNarrow(r *bitio.Reader, steps []int32, m int64) bool {
	// A step is below 2^21, so a sum is below 2^31, and times the tick below 2^52.
	if g.width > simd.MaxWidth || magnitude(g.minStep) > 1<<20 || g.tick > 1<<21 || magnitude(m) > 1<<52 {
		return false
	}
	var end uint64
	if g.mode == Packed {
		end = simd.Unpack(steps, r.Buf, r.Pos, g.width, int32(g.minStep))
	} else {
		end = simd.UnpackFlagged(steps, r.Buf, r.Pos, g.width, int32(g.minStep))
	}
	if end-r.Pos > r.Left() {
		return false
	}
	r.Pos = end
	return true
}

// readRuns reads a payload of alternating zero runs and steps (PRICE-MODE-ZERO-RUNS).
func (g *grid) readRuns(r *bitio.Reader, out *output, steps int) {
	m, price := g.first, g.price(g.first)
	for steps > 0 && r.OK() {
		run := r.Read(g.runWidth, "run")
		if run > uint64(steps) {
			r.Invalid("PRICE-RUN-PAST-END", g.runWidth, "a run of %d zero steps where %d are left", run, steps)
			return
		}
		prices := out.extend(min(int(run)+1, steps))
		for i := range prices {
			prices[i] = price
		}
		if int(run) < steps {
			m += g.readMove(r)
			price = g.price(m)
			prices[run] = price
		}
		steps -= len(prices)
	}
}

// readMove returns what a step that is written in full adds to the mantissa.
func (g *grid) readMove(r *bitio.Reader) int64 {
	return (int64(r.Read(g.width, "step")) + g.minStep) * int64(g.tick)
}

func (g *grid) price(m int64) float64 { return float64(m) / powersOfTen[g.scale] } // PRICE-DIVIDE
