package columncases

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/words"
)

// An optimised codec has a fast loop, and separate code with bounds checks for the first rows
// and the last bytes. A short case never reaches the loop, so these families put the
// edges in the middle of longer streams.

func (h builder) earlyFloats() {
	add := func(name, rule string, values []uint64) {
		h.Case("fast-loops", name, edges.LoopNote).Likely(rule, "XOR-WINDOW-FIT", "XOR-NEW-WINDOW").Canonical(h.Floats(edges.AmongOthers(values)))
	}
	for _, e := range edges.Fits(offGrid) {
		add("window-fit/"+e.Name, e.Rule, e.Values)
	}
	specials := []uint64{offGrid}
	for _, s := range edges.Specials() {
		specials = append(specials, s.Bits, s.Bits, offGrid)
	}
	add("special-floats", "", specials)

	for _, length := range []int{1, 9, 52, 64} {
		chain := edges.NewChain(offGrid, 1).Window(0, length)
		for run := range 67 {
			chain.Repeat(run).Window(0, length)
		}
		add(fmt.Sprintf("every-run-of-repeats/length-%d", length), "XOR-ZERO", chain.Values)
	}
}

// timesWithTail goes on from times with rows that are long in every format.
func (h builder) timesWithTail(times []int64) []byte {
	for i := range 2 * edges.TailRows {
		last := len(times) - 1
		times = append(times, 2*times[last]-times[max(last-1, 0)]+int64(1-i%2*2)<<24)
	}
	return h.Rows(h.asStored(times))
}

func (h builder) earlyTimes() {
	draft := func(name string) cases.Draft {
		return h.Case("fast-loops", name, edges.LoopNote).Likely(h.bucketRules()...)
	}
	for _, width := range h.bucketWidths() {
		dods := []int64{0, 0}
		for _, dod := range edges.Around(width - 1) {
			if h.holdsDod(dod) {
				dods = append(append(dods, edges.Rising(dod)...), 0)
			}
		}
		draft(fmt.Sprintf("ends-of-the-%d-bit-bucket", width)).Canonical(h.timesWithTail(edges.Clock(h.Origin+step, dods...)))
	}
	for _, e := range edges.OddTimes(h.Origin) {
		if h.refusal(e.Values) != "" {
			continue
		}
		draft("odd-times/" + e.Name).Start(e.Values[0]).Canonical(h.timesWithTail(slices.Concat(edges.Repeat(e.Values[0], 3), e.Values)))
	}
}

// earlyLooseBuckets have words of nothing but ones or zeros after a prefix, at every bit of a byte.
func (h builder) earlyLooseBuckets() {
	for index, width := range h.bucketWidths() {
		for _, dod := range []int64{0, -1, -2} {
			if index == 0 && dod != 0 || h.isEndMarker(index, dod) {
				continue // the canonical spelling, and the end marker
			}
			rows, dods := []rowBits{{value: cases.Uint(offGrid, 64)}, {value: "0"}}, []int64{}
			for pad := range 8 {
				for range 1 + pad {
					rows, dods = append(rows, rowBits{value: "0"}), append(dods, 0)
				}
				rows, dods = append(rows, rowBits{h.inBucket(index, dod), "0"}, rowBits{h.inBucket(0, 2), "0"}), append(dods, dod, 2)
			}
			rows, dods = append(rows, edges.Repeat(rowBits{value: "0"}, 40*edges.TailRows)...), append(dods, zeros(40*edges.TailRows)...)
			h.Case("fast-loops", fmt.Sprintf("loose-%d-bits/%s", width, edges.Signed(dod)), edges.LoopNote, "DOD-LOOSE-BUCKET").
				Accept(h.handMade(rows, nil), h.Rows(h.asStored(edges.Clock(h.Origin+step, dods...))))
		}
	}
}

// costliestRuns have nothing but the longest row that a fast loop takes, so that
// it uses up all the room that it has reserved.
func (h builder) costliestRuns() {
	const rows, note = 600, "A fast loop reckons with a bit too few for each row, and runs past its buffer."
	add := func(name string, values []byte) { ordinary(h.Case("fast-loops", name, note)).Canonical(values) }
	if h.isSizes() {
		for _, total := range []int{8, 16, 64} {
			for wide := range 4 {
				sizes := slices.Concat([]int64{0}, edges.Repeat[int64](1<<14, wide), edges.Repeat[int64](1<<14-1, total-1-wide))
				add(fmt.Sprintf("%d-rows/two-bytes-each-after-%d-of-three", total, wide), words.Wire(sizes))
			}
		}
		return
	}
	chain := edges.NewChain(offGrid, 1)
	for range rows + 1 {
		chain.Window(0, 64)
	}
	if !h.HasInts() {
		add("costliest", h.Floats(chain.Values))
		return
	}
	for _, width := range h.bucketWidths() {
		if dod := int64(1) << (width - 2); width >= 32 {
			times := edges.Clock(h.Origin+step, slices.Repeat([]int64{dod, -dod}, rows/2)...)
			add(fmt.Sprintf("costliest/%d-bit-bucket", width), h.Rows(h.asStored(times), chain.Values))
		}
	}
}
