package columncases

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

const cutNote = "A cut stream gives wrong or too few values and no error, as when missing bits read as zeros."

func (h builder) cut(name string, values []byte, p codec.Params, lengths func(whole int) []int) {
	stream := h.encode(values, p)
	if len(stream) == 0 {
		return
	}
	d := h.Family("cuts").Case(name, cutNote).Params(h.WithCount(p, values)).Likely("SERIES-EMPTY", "TSZ-END-MARKER")
	if lengths == nil {
		d.Cuts(stream)
	} else {
		d.Cuts(stream, lengths(len(stream))...)
	}
}

func lastByte(whole int) []int { return []int{whole - 1} }

func (h builder) cuts() {
	p := h.params()
	h.cut("empty", nil, p, nil)
	h.cut("one-row", h.Rows([]int64{h.Origin + 1000}, edges.Bits(0.1)), p, nil)
	h.cut("ordinary", h.sample(8), p, nil)
	h.cut("flat", h.Rows(edges.Clock(h.Origin+step, make([]int64, 28)...), edges.Repeat[uint64](offGrid, 30)), p, nil)

	widths := []int{7, 9, 12, 32} // without times, only a source of numbers of several lengths
	if h.hasTimes() {
		widths = h.bucketWidths()
	}
	var dods []int64
	for _, width := range widths {
		dods = append(dods, 1<<max(0, width-3)+1)
	}
	floats := edges.NewChain(offGrid, 1).Window(20, 9).Window(21, 3).Window(40, 3).Repeat(max(0, len(dods)-3)).Window(0, 64).Values
	times := edges.Clock(h.Origin+step, slices.Concat(dods, zeros(max(0, len(floats)-2-len(dods))))...)
	h.cut("every-field", h.Rows(h.asStored(times), floats), p, nil)

	walk, _, noise := h.seriesNames()
	for _, name := range []string{walk, noise} {
		values := h.series(h.Family("cuts"), name, 1, map[string]int{walk: defaultBlock + 3, noise: 40}[name])
		h.cut("long-"+name, values, p, func(whole int) []int { return []int{whole / 2, max(0, whole-9), max(0, whole-8), whole - 1} })
	}
	if h.hasBlocks() {
		h.cut("several-blocks", h.mixed(series.NewRand(3), 14), p.With(codec.ParamBlock, 4), nil)
	}
	if !h.isSizes() {
		h.cutLastFields(dods)
	}
}

// cutLastFields takes the last byte from streams that end in each kind of field,
// so that from one to eight of its bits are missing.
func (h builder) cutLastFields(dods []int64) {
	pads := 8
	if !h.IsPoints() {
		pads = 16 // two pads move the end by one bit
	}
	for pad := range pads {
		if !h.IsPoints() && pad%2 == 1 {
			continue
		}
		cut := func(field string, values []byte) {
			h.cut(fmt.Sprintf("ends-in-%s/pad-%d", field, pad), values, h.params(), lastByte)
		}
		if !h.HasFloats() {
			for i, width := range h.bucketWidths() {
				values, _ := h.afterLeadIn(pad, dods[i:i+1])
				cut(fmt.Sprintf("%d-bits", width), values)
			}
			values, _ := h.afterLeadIn(pad, []int64{0})
			cut("zero", values)
			continue
		}
		cut("a-repeat", h.Floats(leadIn(pad).Repeat(1).Values))
		cut("a-new-window", h.Floats(leadIn(pad).Window(12, 20).Values))
		cut("an-old-window", h.Floats(leadIn(pad).Window(12, 20).Window(12, 9).Values))
		cut("a-whole-word", h.Floats(leadIn(pad).Window(0, 64).Values))
	}
}
