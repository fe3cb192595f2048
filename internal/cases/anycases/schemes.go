package anycases

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/internal/cases/edges"
)

// schemes are the edges of techniques that other codecs use and ours do not.
func (h builder) schemes() {
	h.runs()
	h.recurrences()
	h.packing()
	h.damageEachMode()
	if h.HasFloats() {
		for _, e := range edges.NarrowFloats() {
			h.Case(e.Family, e.Name, e.Note, e.AnyRule).RoundTrip(h.Floats(e.Values))
		}
	}
	if h.HasInts() {
		h.stepsBack()
	}
	if h.isOneColumn() {
		h.Case("lengths", "noise/66000-rows", "A dictionary's index overflows.", "ANY-LONG").RoundTrip(h.Family("lengths").Series(h.noise, 66000, 66000))
	}
}

// runLengths lie around the ends of a run counter, whether it counts rows or repeats.
var runLengths = []int{15, 16, 17, 63, 64, 65, 127, 128, 129, 130, 255, 256, 257, 258, 513}

func (h builder) runs() {
	const note = "A run is as long as its counter holds, or just longer."
	first := h.Origin + 1
	for _, rows := range runLengths {
		if h.HasInts() {
			times := append(slices.Repeat([]int64{first}, rows), first+1)
			h.Case("runs", fmt.Sprintf("same-time/%d-rows", rows), note, "ANY-ORDER").RoundTrip(h.Rows(times))
		}
		if h.HasFloats() {
			prices := append(edges.Repeat(base, rows), edges.Decimal(10131, 2))
			h.afterSteady("runs", fmt.Sprintf("same-price/%d-rows", rows), note, "ANY-LONG", h.Rows(nil, prices))
		}
	}
	series := "flat-ints"
	if h.HasFloats() {
		series = h.steady
	}
	for rows := 1<<16 - 1; h.isOneColumn() && rows <= 1<<16+1; rows++ {
		h.Case("runs", fmt.Sprintf("same-value/%d-rows", rows), note, "ANY-LONG").RoundTrip(h.Family("runs").Series(series, 0, rows))
	}
}

// recurrences repeat a value after a given number of different ones, for codecs that remember recent values.
func (h builder) recurrences() {
	const note = "A value is found again at the far end of a ring, a window or a dictionary."
	if !h.isOneColumn() {
		return
	}
	for _, back := range []int{15, 16, 17, 63, 64, 65, 127, 128, 129, 255, 256, 257} {
		ints, floats := make([]int64, back+3), make([]uint64, back+3)
		for row := range ints {
			ints[row] = 10130 + int64(row%back*(row%back+7))
			floats[row] = edges.Decimal(ints[row], 2)
		}
		h.Case("recurrences", fmt.Sprintf("%d-rows-back", back), note, "ANY-ROUND-TRIP").RoundTrip(h.Rows(ints, floats))
	}
}

func (h builder) stepsBack() {
	first := h.Origin + 1<<33
	for _, step := range edges.Around(6, 7, 8, 13, 14, 15, 16, 21, 24, 28, 31, 32) {
		if step < 0 {
			h.Case("steps", "back/"+edges.Signed(step), "A step back is at the end of a signed field.", "ANY-ORDER").Start(first).
				RoundTrip(h.Rows([]int64{first, first + step, first + step + 1}))
		}
	}
}
