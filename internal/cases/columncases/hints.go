package columncases

import (
	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// RandomInputs returns a source of inputs for the fuzzer that keep to the edges of a format's layout.
func RandomInputs(f *codec.Format) func(*series.Rand) ([]byte, codec.Params) {
	h := newBuilder(cases.New(f), layoutFeatures(f))
	h.Origin = origin(f)
	return func(r *series.Rand) ([]byte, codec.Params) {
		rows := 2 + r.Below(24)
		return h.Rows(h.edgeTimes(r, rows), h.edgeFloats(r, rows)), h.params()
	}
}

// edgeTimes has first times at the ends of the head's fields, and deltas of deltas at those of the buckets.
func (h builder) edgeTimes(r *series.Rand, rows int) []int64 {
	if !h.hasTimes() {
		return nil
	}
	times := []int64{h.Origin + step, h.Origin + 2*step}
	for _, f := range h.layout.Head {
		if row := f.Field.Row(); (f.Field == layout.FirstDelta || f.Field == layout.SecondDelta) && r.Below(2) == 0 {
			numbers := headNumbers(f)
			n := numbers[r.Below(len(numbers))]
			times[row], times[1] = times[row]+n-step, times[1]+n-step
		}
	}
	ends := bucketEnds(h.layout.Times)
	for delta := times[1] - times[0]; len(times) < rows; {
		// A few numbers that the format refuses are wanted, but most series should be free of them.
		if dod := ends[r.Below(len(ends))]; r.Below(3) > 0 && (h.holdsDod(dod) || r.Below(16) == 0) {
			delta += dod
		}
		times = append(times, times[len(times)-1]+delta)
	}
	return h.asStored(times)
}

// edgeFloats has XORs that are about as much narrower than the one before as the encoder lets pass.
func (h builder) edgeFloats(r *series.Rand, rows int) []uint64 {
	slack := 0
	if v := h.layout.Values; v != nil && v.Slack != nil {
		slack = *v.Slack
	}
	chain := edges.NewChain(offGrid, 0)
	for len(chain.Values) < rows {
		lead := r.Below(64)
		length := 1 + r.Below(64-lead)
		waste := min(length-1, max(0, slack-1+r.Below(3)))
		chain.XOR(window(lead, length, r.Word())).Repeat(r.Below(2)).XOR(window(lead+r.Below(waste+1), length-waste, r.Word()))
	}
	return chain.Values[:rows]
}
