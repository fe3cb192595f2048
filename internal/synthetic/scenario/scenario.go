// Package scenario generates the six synthetic markets on which tickpack's
// sizes were published: random walks with a time, a price and a size column.
package scenario

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tickproof/tickproof/internal/synthetic/splitmix"
)

// Scenario is one market. Change Seed for another walk of the same kind.
type Scenario struct {
	Name string
	Seed uint64

	start      int64   // the first price, in units of the last decimal of the finest grid
	grid       grid    // the grid at first
	finer      grid    // the grid from just past the middle, if it changes
	move, step float64 // the chances of moving, and of moving one tick further

	halts     bool // trading stops now and then, for minutes
	noise     bool // every price lies off its grid
	artefacts bool // some prices are off in the last bit, and some runs of prices are NaN
}

// grid is the prices that are multiples of tick / 10^scale.
type grid struct {
	scale int
	tick  int64
}

// Columns are a scenario's rows.
type Columns struct {
	Time  []int64 // nanoseconds since 1970
	Price []float64
	Size  []int64
}

var scenarios = []Scenario{
	{Name: "equities-0.01", Seed: 1, start: 10130, grid: grid{2, 1}, move: 0.4, step: 0.3, halts: true},
	{Name: "futures-0.25", Seed: 2, start: 450025, grid: grid{2, 25}, move: 0.3, step: 0.2},
	{Name: "fx-0.00001", Seed: 3, start: 108450, grid: grid{5, 1}, move: 0.8, step: 0.6},
	{Name: "precision-change", Seed: 4, start: 250000, grid: grid{2, 5}, finer: grid{3, 1}, move: 0.4, step: 0.3},
	{Name: "adversarial-noise", Seed: 5, start: 10130, grid: grid{2, 1}, move: 0.4, step: 0.3, noise: true},
	{Name: "artefacts+nan-gaps", Seed: 6, start: 10130, grid: grid{2, 1}, move: 0.4, step: 0.3, artefacts: true},
}

// All returns the six scenarios in their published order.
func All() []Scenario { return slices.Clone(scenarios) }

// Lookup finds a scenario by name, in any letter case.
func Lookup(name string) (Scenario, error) {
	var names []string
	for _, s := range scenarios {
		if strings.EqualFold(s.Name, name) {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return Scenario{}, fmt.Errorf("unknown scenario %q; the scenarios are %s", name, strings.Join(names, ", "))
}

// Clean reports whether every price lies on a decimal grid.
func (s Scenario) Clean() bool { return !s.noise && !s.artefacts }

const (
	firstTime = 1767000000000000000
	haltRows  = 400
	gapRows   = 20
	gapPrice  = 0x7ff8000000000000
)

// Generate returns n rows of a scenario from [All] or [Lookup]. The order of the
// random draws is part of its definition. Conversions to float64 keep the
// compiler from fusing operations, which would change the last bit.
func (s Scenario) Generate(n int) Columns {
	n = max(n, 0)
	c := Columns{make([]int64, n), make([]float64, n), make([]int64, n)}
	random := splitmix.New(s.Seed)
	level, clock, g := s.start, int64(firstTime), s.grid
	haltLeft, gapLeft := 0, 0
	for row := range n {
		if s.finer.tick != 0 && row == n/2+377 {
			g = s.finer
		}
		perMantissa := int64(math.Pow10(max(s.finer.scale-g.scale, 0)))

		if s.halts && haltLeft == 0 && random.Chance(0.0002) {
			haltLeft = haltRows
			clock += int64(1+random.Below(30)) * int64(time.Minute)
		}
		if haltLeft > 0 {
			haltLeft--
		} else if random.Chance(s.move) {
			level = s.walk(random, level, g.tick*perMantissa)
		}

		clock += int64(-math.Log(1-random.Float64())*2000) * int64(time.Microsecond)
		c.Time[row], c.Size[row] = clock, size(random)

		if s.artefacts && gapLeft == 0 && random.Chance(0.0001) {
			gapLeft = gapRows
		}
		if gapLeft > 0 {
			gapLeft--
			c.Price[row] = math.Float64frombits(gapPrice)
		} else {
			c.Price[row] = s.price(random, float64(level/perMantissa), g.scale)
		}
	}
	return c
}

func (s Scenario) walk(random *splitmix.Rand, level, unit int64) int64 {
	distance := geometric(random, s.step) * unit
	if random.Chance(0.5) || level-distance <= unit {
		return level + distance
	}
	return level - distance
}

func size(random *splitmix.Rand) int64 {
	if random.Chance(0.8) {
		return 100 * geometric(random, 0.5)
	}
	return int64(1 + random.Below(99))
}

func (s Scenario) price(random *splitmix.Rand, mantissa float64, scale int) float64 {
	price := mantissa / math.Pow10(scale)
	if s.artefacts && random.Chance(0.0005) {
		price = float64(mantissa * 0.01)
	}
	if s.noise {
		price += float64((random.Float64() - 0.5) * 0.01)
	}
	return price
}

// geometric starts at 1 and goes up by one with probability p, to at most 1000.
func geometric(random *splitmix.Rand, p float64) int64 {
	n := int64(1)
	for n < 1000 && random.Chance(p) {
		n++
	}
	return n
}
