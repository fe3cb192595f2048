package tickpack

import (
	"github.com/tickproof/tickproof/internal/bitio"
	"github.com/tickproof/tickproof/internal/xor"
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
	all := dst
	var state xor.State
	for start := 0; start < count && r.OK(); start += min(blockSize, count-start) {
		block := Block{Start: start, Len: min(blockSize, count-start)}
		at, before, from := r.Pos, state, len(all)
		switch block.Path = Path(r.Read(tagBits, "block tag")); block.Path {
		case Grid:
			var g grid
			if g.readHeader(&r); r.OK() {
				all = g.readSteps(&r, all, block.Len-1)
				state.Advance(all[from:])
			}
			block.Scale, block.Tick, block.Mode = g.scale, g.tick, g.mode
		case Gorilla:
			all, _ = bitio.Extend(all, r.Affordable(block.Len, 1))
			state.ReadAll(&r, all[from:])
		default:
			r.Invalid("PRICE-TAG-RESERVED", tagBits, "block tag %02b is reserved", uint8(block.Path))
		}
		if onBlock != nil && r.OK() {
			if block.Path == Gorilla {
				block.Reason = fallbackReason(before, all[from:])
			}
			block.Bits = int64(r.Pos - at)
			onBlock(block)
		}
	}
	if err := r.End("STREAM-TRAILING"); err != nil {
		return dst, err
	}
	return all, nil
}

func fallbackReason(state xor.State, values []float64) Reason {
	var g grid
	cost, reason := g.plan(values)
	switch {
	case reason != NoFallback:
		return reason
	case state.Advance(values) <= cost:
		return NotSmaller
	}
	return NotCanonical
}

func (g *grid) readSteps(r *bitio.Reader, all []float64, steps int) []float64 {
	m, power := g.first, powersOfTen[g.scale]
	all = append(all, float64(m)/power)
	for steps > 0 && r.OK() {
		if g.mode == ZeroRuns {
			run := r.Read(g.runWidth, "run of zero steps")
			if run > uint64(steps) {
				r.Invalid("PRICE-RUN-PAST-END", g.runWidth, "a run of %d zero steps where %d are left", run, steps)
				break
			}
			for range run {
				all = append(all, float64(m)/power)
			}
			if steps -= int(run); steps == 0 {
				break
			}
		}
		if g.mode != ZeroFlag || r.Read(1, "step flag") == 1 {
			m += (int64(r.Read(g.width, "step")) + g.minStep) * int64(g.tick)
		}
		all = append(all, float64(m)/power)
		steps--
	}
	return all
}
