package columncases

import (
	"fmt"
	"math"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases/edges"
)

// These formats have no special coding for long runs or for values of very different sizes, but a
// port's fast paths may. So each format gets a few of the any- formats' cases on those subjects.

func (h builder) magnitudes() {
	for _, e := range edges.Magnitudes(math.MaxFloat64) {
		if !strings.HasSuffix(e.Name, "/before-prices") {
			ordinary(h.Case(e.Family, e.Name, e.Note).Likely(e.Rule)).Canonical(h.Floats(e.Values))
		}
	}
}

func (h builder) restlessFloats() {
	for _, rows := range edges.RestlessLengths {
		values := h.Family("long-floats").Series("restless-"+h.Schema.String(), 0, rows)
		d := h.Case("long-floats", fmt.Sprintf("restless/%d-rows", rows), edges.RestlessNote, "XOR-NEW-WINDOW")
		d.Canonical(values)
	}
}

func (h builder) equalSteps() {
	for _, e := range edges.Runs(codec.Time, h.Origin) {
		times := edges.AsInts(e.Values)
		isRun := len(times) > 56 && len(times) < 260 && strings.HasSuffix(e.Name, "/then-a-longer-step")
		if (isRun || e.Family == "falling") && h.refusal(times) == "" {
			h.addTimes(ordinary(h.Case(e.Family, e.Name, e.Note)), times, "")
		}
	}
}
