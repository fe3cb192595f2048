package shrink

import (
	"math"
	"slices"
	"strconv"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/vectors"
)

const (
	// An input of no more rows is not worth a random search.
	fewRows = 3
	// The port is called this often for each further row, up to a bound.
	jumpsPerRow, mostJumps = 60, 1200
	// Up to this many candidates are drawn, without calling the port, to find one that uses a wanted rule.
	drawsPerJump = 40
)

// jump looks for a smaller input when no single step gives one. A fault that needs an alignment or a tie goes away when
// any one row does, so jump deletes some rows and changes others, at random,
// until the fault shows again.
func (in *input) jump() bool {
	r := series.NewRand(uint64(len(in.rows)))
	wanted := in.rulesOf(in.best)
	seen := map[string]int{}
	for range min(mostJumps, jumpsPerRow*(len(in.rows)-fewRows)) {
		if in.spent() {
			break
		}
		// The rule that candidates lose most readily is the likeliest to matter, but not sure to.
		slices.SortStableFunc(wanted, func(a, b string) int { return seen[a] - seen[b] })
		rule := r.Below(1 + r.Below(len(wanted)+1))
		rows, p := in.mutant(r)
		for draw := 0; draw < drawsPerJump && rule < len(wanted) && len(rows) <= 4*readableRows; draw++ {
			rules := in.rulesOf(in.build(rows, p))
			for _, id := range rules {
				seen[id]++
			}
			if slices.Contains(rules, wanted[rule]) {
				break
			}
			rows, p = in.mutant(r)
		}
		if in.try(rows, p) {
			return true
		}
	}
	return false
}

// rulesOf returns the rules that a case's stream exercises. It returns none for a
// format that is too slow to search.
func (in *input) rulesOf(c *vectors.Case) []string {
	if !in.alike(c) || c.Stream == nil || in.format.SlowToWrite {
		return nil
	}
	return in.format.Read(c.Stream, c.Params, plain.Options{}).Rules
}

// mutant returns an input with fewer rows.
func (in *input) mutant(r *series.Rand) ([][]byte, codec.Params) {
	schema, rows, p := in.format.Schema, in.rows, in.params
	keep := len(rows) - 1 - r.Below(1+r.Below(len(rows)-1))
	if r.Below(2) == 0 {
		keep = min(keep, fewRows+r.Below(2*fewRows))
	}
	// The fault mostly lies in the last rows, unless they only make the count longer.
	spared := min(r.Below(3), keep)
	if r.Below(4) == 0 {
		rows = rows[:keep]
	}
	for len(rows) > keep {
		from := r.Below(len(rows) - spared)
		to := min(len(rows)-spared, from+1+r.Below(len(rows)-keep))
		if r.Below(3) == 0 {
			rows = closeGap(schema, rows, from, to)
		} else {
			rows = slices.Concat(rows[:from], rows[to:])
		}
	}
	for range r.Below(3) {
		rows = changeOne(r, schema, rows)
	}
	if room := len(in.rows) - 1 - len(rows); room > 0 && r.Below(3) == 0 {
		at := r.Below(len(rows)) // each repeat adds a bit or two
		rows = slices.Concat(rows[:at], slices.Repeat(rows[at:at+1], 1+r.Below(min(room, 8))), rows[at:])
	}
	if _, given := p[codec.ParamBlock]; given && !schema.IsText() && r.Below(2) == 0 {
		p = p.With(codec.ParamBlock, int64(1+r.Below(len(rows))))
	}
	return rows, in.startMoved(rows, p)
}

// changeOne makes one row cost more or fewer bits.
func changeOne(r *series.Rand, schema *codec.Schema, rows [][]byte) [][]byte {
	row := r.Below(len(rows))
	if schema.IsText() {
		return slices.Concat(rows[:row], [][]byte{rows[r.Below(len(rows))]}, rows[row+1:])
	}
	i := r.Below(len(schema.Columns()))
	column, old := schema.Columns()[i], schema.Word(rows[row], 0, i)
	anyRow := func() uint64 { return schema.Word(rows[r.Below(len(rows))], 0, i) }
	w := anyRow()
	switch way := r.Below(3); {
	case way == 0:
	case column.Type != codec.Float64:
		w = old + r.Word()>>r.Below(64)>>r.Below(48)
	case way == 1:
		w = schema.Word(rows[max(0, row-1)], 0, i) ^ (r.Word()|1)>>r.Below(64)<<r.Below(64)
	default:
		w = onGrid(math.Float64frombits(w), math.Float64frombits(anyRow()), math.Float64frombits(anyRow()))
	}
	if r.Below(2) == 0 {
		return mapped(schema, rows, row, len(rows), i, moving(column, old, w))
	}
	return mapped(schema, rows, row, row+1, i, func(uint64) uint64 { return w })
}

// onGrid returns a + b - c, rounded so that it lies on any decimal grid that they share.
func onGrid(a, b, c float64) uint64 {
	sum := a + b - c
	if math.IsNaN(sum) { // whose bits differ between processors
		return math.Float64bits(a)
	}
	sum, _ = strconv.ParseFloat(strconv.FormatFloat(sum, 'g', 14, 64), 64)
	return math.Float64bits(sum)
}
