package columncases

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// ordinary gives a draft whichever rules ordinary rows exercise in its format.
func ordinary(d cases.Draft) cases.Draft {
	return d.Likely("PRICE-GRID-SHORTER", "PRICE-NO-SCALE", "SIZE-OFFSET", "DOD-SMALLEST-BUCKET", "XOR-WINDOW-REUSE", "XOR-WINDOW-TIGHT", "XOR-ZERO")
}

func (h builder) scenarios() {
	for _, s := range scenario.All() {
		rows := 2*defaultBlock + 100
		if h.hasTimes() {
			rows = 600
		}
		columns := s.Generate(rows)
		ints := columns.Time
		switch {
		case h.isSizes():
			ints = columns.Size
		case h.IsPoints():
			// Milliseconds from the start, which every block of points can hold.
			for i := len(ints) - 1; i >= 0; i-- {
				ints[i] = h.Origin + (ints[i]-ints[0])/1e6
			}
		}
		name := strings.ReplaceAll(s.Name, "+", "-and-")
		ordinary(h.Case("scenarios", name, "The first rows of a benchmark scenario.")).Canonical(h.Rows(ints, edges.Bits(columns.Price...)))
	}
}

// seriesNames returns the format's ordinary series, its cheapest, and its costliest.
func (h builder) seriesNames() (walk, flat, noise string) {
	switch {
	case h.IsPoints():
		return "walk-points", "steady-points", "finite-points"
	case !h.HasInts():
		return "walk-floats", "flat-floats", "noise-words"
	case h.isSizes():
		return "size-ints", "size-ints", "noise-words"
	}
	return "second-ints", "steady-ints", "noise-words"
}

func (h builder) counts() {
	b := h.Family("lengths")
	walk, flat, noise := h.seriesNames()
	add := func(name, note, series string, rows int) {
		values := h.series(b, series, uint64(rows), rows)
		name = fmt.Sprintf("%s/%d-rows", name, rows)
		if h.Count == CountUint16 && rows > math.MaxUint16 {
			h.Case("lengths", name, "The 16-bit count wraps.", "PROM-COUNT-RANGE").Refuse(values)
			return
		}
		d := h.Case("lengths", name, note).Likely("SERIES-EMPTY", "SERIES-SINGLE", "PROM-COUNT-UNSIGNED", "SERIES-LONG")
		if rows > 1 && rows <= 256 {
			d = ordinary(d).Likely("PROM-COUNT")
		}
		d.Canonical(values)
	}
	counts := edges.Counts()
	if h.Derived() {
		counts = slices.DeleteFunc(counts, func(rows int) bool { return rows > 4097 && rows%32768 != 0 })
	}
	for _, rows := range counts {
		const note = "A count, a block or an unrolled loop goes wrong at one length."
		if rows > 20000 && rows < 70000 {
			add("flat", note, flat, rows) // cheap for a slow port
		} else {
			add("walk", note, walk, rows)
		}
	}
	if flat != walk {
		for _, rows := range []int{2, 9, 64, 65, 66, 130, 1024, 1025, 5000} {
			add("flat", "A decoder counts on more bits a row than a flat series takes.", flat, rows)
		}
	}
	for _, rows := range []int{2, 3, 17, 100, 1000, 1025, 9000} {
		add("noise", "A buffer is sized for values that compress.", noise, rows)
	}
	if h.HasFloats() && h.First != FirstAfterStart { // its steps are too wide for a first delta of 14 bits
		h.worstCase(b)
	}
}

// worstCase opens a window of 63 bits at every row, which is more than noise costs.
func (h builder) worstCase(b *cases.Builder) {
	chain := edges.NewChain(offGrid, 1)
	times := []int64{h.Origin}
	for i := range 1100 {
		chain.Window(i%2, 63)
		times = append(times, times[i]+1<<(40*(i%2)))
	}
	b.Case("costliest/1101-rows", "A buffer is sized for at most 64 or 66 bits a value.", "XOR-WINDOW-FIT").Canonical(h.Rows(times, chain.Values))
}

// mixedFloats are stretches of prices on several grids, with other values among them.
func mixedFloats(r *series.Rand, rows int) []uint64 {
	chain := edges.NewChain(edges.Decimal(10130, 2), r.Word())
	for len(chain.Values) < rows {
		switch r.Below(8) {
		case 0:
			chain.Repeat(r.Below(20))
		case 1:
			lead := r.Below(64)
			chain.Window(lead, 1+r.Below(64-lead))
		default:
			steps := randomSteps(r, r.Below(30), r.Below(8), 1+r.Below(4))
			tick := []int64{1, 1, 5, 25}[r.Below(4)]
			for i := range steps {
				steps[i] *= tick
			}
			chain.Values = append(chain.Values, edges.Walk(r.Below(4), 10100+25*int64(r.Below(4)), steps...)...)
		}
	}
	return chain.Values[:rows]
}

// randomSteps returns steps of at most reach, of which about zeros in eight are 0.
func randomSteps(r *series.Rand, count, zeros, reach int) []int64 {
	steps := make([]int64, count)
	for i := range steps {
		if r.Below(8) >= zeros {
			steps[i] = int64(1+r.Below(reach)) * int64(2*r.Below(2)-1)
		}
	}
	return steps
}

// mixed returns rows in which every kind of field follows every other. Times increase.
func (h builder) mixed(r *series.Rand, rows int) []byte {
	ints := []int64{h.Origin + int64(r.Below(7200))}
	for delta := int64(step); len(ints) < rows; {
		if r.Below(3) > 0 {
			delta = 1 + int64(r.Word()>>(64-r.Below(23)))
		}
		if h.isSizes() {
			ints = append(ints, delta)
		} else {
			ints = append(ints, ints[len(ints)-1]+delta)
		}
	}
	return h.Rows(ints, mixedFloats(r, rows))
}

// freeChoices adds mixed rows, as the encoder writes them and with choices drawn at random.
func (h builder) freeChoices() {
	for seed := range 48 {
		r := series.NewRand(uint64(seed))
		values := h.mixed(r, 8+r.Below(90))
		draft := func(name, note string) cases.Draft {
			d := h.Case("mixed", fmt.Sprintf("%s/seed-%d", name, seed), note)
			if h.hasBlocks() && seed%4 > 0 {
				return d.With(codec.ParamBlock, int64(2+seed/2))
			}
			return d
		}
		ordinary(draft("canonical", "A fault needs one kind of field to follow another.")).Canonical(values)
		first := true
		draft("free-choices", "A decoder counts on a choice that the format leaves to the encoder.").
			Likely("PRICE-SIZED-LOOSE", "PRICE-ZERO-MOVE", "XOR-WINDOW-LOOSE", "XOR-ZERO-BITS", "DOD-LOOSE-BUCKET", "VARINT-LONG-SPELLING", "PADDING-IGNORED", "SIZE-OFFSET").
			Valid(values, func(c plain.Choice) int {
				if c.Row == plain.NoRow || !first && r.Below(4) > 0 {
					return 0
				}
				first = false
				return 1 + r.Below(c.Options-1)
			})
	}
}
