package tableblock

import (
	"math"
	"math/rand/v2"
)

// table is a block's columns and cells.
type table struct {
	columns []Column
	cells   [][]uint64
	nulls   []uint64 // nil if no column is nullable
}

func (t table) rows() int { return len(t.cells[0]) }

// wire does not use Interleave, so that it can check it.
func (t table) wire() (wire []byte) {
	columns := t.cells
	if t.nulls != nil {
		columns = append([][]uint64{t.nulls}, columns...)
	}
	for row := range t.rows() {
		for _, column := range columns {
			for shift := 0; shift < 64; shift += 8 {
				wire = append(wire, byte(column[row]>>shift))
			}
		}
	}
	return wire
}

func oneOf[T any](r *rand.Rand, options ...T) T { return options[r.IntN(len(options))] }

var edgeWords = []uint64{0, 1, 1<<63 - 1, 1 << 63, 1<<64 - 1, 1<<64 - 3, 1 << 62, 1 << 52, 1<<22 - 1, 1<<64 - 1<<22}

var edgeFloats = []float64{
	0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, 5e-324, -5e-324, 0.5, 1.5, 2.5,
	0x1p50, 0x1p50 - 1, -0x1p50, -0x1p50 - 1, 0x1p51, 1e22, math.Float64frombits(1<<64 - 3),
}

// randomIntegers returns one of several kinds of series, which may follow an earlier one.
func randomIntegers(r *rand.Rand, rows int, earlier []int64) []int64 {
	spread := int64(1) << oneOf(r, 0, 1, 2, 3, 6, 9, 12, 16, 21, 23, 40, 62)
	lots := make([]int64, oneOf(r, 2, 5, 20, 200))
	for i := range lots {
		lots[i] = r.Int64N(spread) - spread/4
	}
	var last int64
	draw := oneOf(r,
		func() int64 { return 0 },
		func() int64 { return r.Int64N(spread) },
		func() int64 { return int64(r.NormFloat64() * float64(spread/8+1)) },
		func() int64 { return r.Int64N(spread) >> r.IntN(24) },
		func() int64 { return oneOf(r, lots...) },
		func() int64 { return oneOf(r, oneOf(r, lots...), r.Int64N(spread)) },
		func() int64 { return int64(oneOf(r, edgeWords...)) },
		func() int64 { // each value tells much about the next
			if r.IntN(8) == 0 {
				last = r.Int64N(min(spread+1, 40))
			}
			return last
		},
	)
	unit := oneOf[int64](r, 1, 1, 1, 25, 1e6, 6e10, math.MinInt64)
	drift, base := oneOf[int64](r, 0, 0, 1, unit), oneOf[int64](r, 0, 0, -70000, 117393, 1758505743267)
	walks, follows, outliers := r.IntN(2) == 0, earlier != nil && r.IntN(2) == 0, oneOf(r, 0, 0, 0.002, 0.02)
	values := make([]int64, rows)
	for row := range values {
		step := draw()
		if r.Float64() < outliers {
			step = (r.Int64() - 1<<62) >> oneOf(r, 0, 38, 52, 55)
		}
		if values[row] = base + drift + step*unit; walks {
			base = values[row]
		}
		if follows {
			values[row] += earlier[row]
		}
	}
	return values
}

// randomFloats puts mantissas on a grid in one of the ways that programs do, with some cells off it.
func randomFloats(r *rand.Rand, mantissas []int64, scale int, single bool) []uint64 {
	power := math.Pow10(scale)
	value := oneOf(r,
		func(m float64) float64 { return m / power },
		func(m float64) float64 { return m / power },
		func(m float64) float64 { return m * (1 / power) },
		func(m float64) float64 { return math.Trunc(m/power) + math.Mod(m, power)/power },
		func(m float64) float64 { return math.Sqrt(math.Abs(m)) * math.Pi },
	)
	noise, edges := oneOf(r, 0, 0, 0.3), oneOf(r, 0, 0, 0.01, 0.2, 1)
	cells := make([]uint64, len(mantissas))
	for row, mantissa := range mantissas {
		v := value(float64(mantissa))
		if r.Float64() < edges {
			v = oneOf(r, edgeFloats...)
		}
		if cells[row] = math.Float64bits(v); single {
			cells[row] = uint64(math.Float32bits(float32(v)))
		}
		if r.Float64() < noise {
			cells[row] += uint64(oneOf[int64](r, 1, -1, 1, -1, 1, -1, 7, -7, 8, -8, 9))
		}
	}
	return cells
}

func randomTable(r *rand.Rand, rows, columns int) table {
	var t table
	var integers []int64
	nulls := make([]uint64, rows)
	scale := oneOf(r, 0, 2, 5, 8, 13, 16, 22)
	for i := range columns {
		anyType := Type(r.IntN(len(TypeNames)))
		column := Column{oneOf(r, F64, F64, I64, anyType, anyType), r.IntN(4) == 0}
		integers = randomIntegers(r, rows, integers)
		cells := append([]uint64(nil), Words(integers)...)
		if column.Type.float() {
			cells = randomFloats(r, integers, scale, column.Type == F32)
		}
		mask, sign := column.Type.narrowing()
		share := oneOf(r, 0, 0.01, 0.5, 0.99, 1)
		for row, cell := range cells {
			if cells[row] = cell&mask ^ sign - sign; column.Nullable && r.Float64() < share {
				cells[row], nulls[row] = 0, nulls[row]|1<<i
			}
		}
		if t.columns, t.cells = append(t.columns, column), append(t.cells, cells); column.Nullable {
			t.nulls = nulls
		}
	}
	return t
}

// seededTable returns a table of a few columns, whose rows are mostly near the sizes at which the code changes its ways.
func seededTable(seed uint64) (table, *rand.Rand) {
	r := rand.New(rand.NewPCG(seed, 16))
	rows := oneOf(r, 1, 2, 3, 8, 9, 33, 100, 255, 257, 511, 512, 513, 1100, 2048+r.IntN(300))
	return randomTable(r, rows, oneOf(r, 1, 2, 3, 3, 4, 6)), r
}
