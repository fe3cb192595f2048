package tableblock

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/xor"
	"github.com/tickproof/tickproof/internal/plain/plaintable"
)

func encode(t *testing.T, in table) []byte {
	t.Helper()
	block, err := NewEncoder(in.columns).Append(nil, in.cells, in.nulls)
	must(t, err)
	return block
}

func TestEachColumnDecodesAlone(t *testing.T) {
	for seed := range 60 * *effort {
		in, _ := seededTable(seed)
		block, d := encode(t, in), NewDecoder(in.columns)
		for i, want := range in.cells {
			cells, nulls := make([][]uint64, len(in.cells)), make([]uint64, in.rows())
			cells[i] = make([]uint64, in.rows())
			must(t, d.Decode(cells, nulls, block, in.rows()))
			if !slices.Equal(cells[i], want) {
				t.Fatalf("seed %d: column %d differs", seed, i)
			}
			for row, word := range in.nulls {
				if nulls[row] != word&(1<<i) {
					t.Fatalf("seed %d: column %d has the nulls %b in row %d", seed, i, nulls[row], row)
				}
			}
		}
	}
}

func TestAColumnThatIsNotWantedIsNotRead(t *testing.T) {
	in := table{columns: []Column{{Type: Time}, {Type: F64}}, cells: [][]uint64{{5, 9, 700}, Words([]float64{1.5, 2, 3})}}
	block := encode(t, in)
	copy(block[1:], bytes.Repeat([]byte{0xff}, int(block[0])))
	d, prices := NewDecoder(in.columns), make([]float64, 3)
	must(t, d.Decode([][]uint64{nil, Words(prices)}, nil, block, 3))
	if !slices.Equal(prices, []float64{1.5, 2, 3}) {
		t.Errorf("got %v", prices)
	}
	if _, err := d.AppendRows(nil, block, 3); !errors.Is(err, codecerr.ErrCorrupt) {
		t.Errorf("the damaged column gives %v", err)
	}
}

func TestReusedCodersAllocateNothingAndRememberNothing(t *testing.T) {
	for seed := range 30 * *effort {
		in, r := seededTable(seed)
		wire, want := in.wire(), encode(t, in)
		other := wire[r.IntN(in.rows())*RowBytes(in.columns):]
		e, d := NewEncoder(in.columns), NewDecoder(in.columns)
		var block, back []byte
		var err error
		both := func() {
			for _, rows := range [...][]byte{other, wire} {
				block, err = e.AppendRows(block[:0], rows)
				must(t, err)
				back, err = d.AppendRows(back[:0], block, len(rows)/RowBytes(in.columns))
				must(t, err)
			}
		}
		for range 6 { // the buffers of trial forms change places, and each has to grow
			both()
		}
		if allocations := testing.AllocsPerRun(3, both); allocations > 0 {
			t.Errorf("seed %d: %v allocations", seed, allocations)
		}
		if !bytes.Equal(block, want) || !bytes.Equal(back, wire) {
			t.Fatalf("seed %d: an earlier block changes a later one", seed)
		}
	}
}

func TestEncodingLeavesItsInputAndItsPrefix(t *testing.T) {
	for seed := range uint64(30) {
		in, _ := seededTable(seed)
		before := in.wire()
		got, err := NewEncoder(in.columns).Append([]byte("head"), in.cells, in.nulls)
		must(t, err)
		if !bytes.Equal(in.wire(), before) || !bytes.Equal(got, append([]byte("head"), encode(t, in)...)) {
			t.Fatalf("seed %d", seed)
		}
	}
}

func TestRefusals(t *testing.T) {
	columns := []Column{{I8, true}, {U16, false}, {F32, false}}
	for _, test := range []struct {
		name string
		row  []uint64
	}{
		{"signed cell without its sign", []uint64{0, 0x80, 0, 0}},
		{"unsigned cell with a sign", []uint64{0, 0, 1<<64 - 1, 0}},
		{"float of 64 bits", []uint64{0, 0, 0, math.Float64bits(1)}},
		{"null that is not 0", []uint64{1, 1, 0, 0}},
		{"null where none is allowed", []uint64{2, 0, 0, 0}},
		{"null past the last column", []uint64{8, 0, 0, 0}},
	} {
		wire := append(make([]byte, 32), table{cells: [][]uint64{test.row}}.wire()...)
		_, tunedErr := NewEncoder(columns).AppendRows(nil, wire)
		_, plainErr := plaintable.WriteBlock(plainColumns(columns), 0, wire, nil)
		for _, err := range []error{tunedErr, plainErr} {
			var fault *codecerr.Error
			if !errors.As(err, &fault) || fault.Kind != codecerr.ErrRefused || fault.Row != 1 {
				t.Errorf("%s: %v", test.name, err)
			}
		}
	}
	for _, size := range []int{0, 33, 32 * (MaxRows + 1)} {
		if _, err := NewEncoder(columns).AppendRows(nil, make([]byte, size)); !errors.Is(err, codecerr.ErrRefused) {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}

func TestTransposingAnyShape(t *testing.T) {
	for width := 1; width <= 9; width++ {
		for _, rows := range []int{0, 1, 4, 6, 7, 8, 515, 1030} {
			var in table
			var back [][]uint64
			for range width {
				column := make([]uint64, rows)
				for row := range column {
					column[row] = uint64(len(in.cells))<<32 + uint64(row)
				}
				in.cells, back = append(in.cells, column), append(back, make([]uint64, rows))
			}
			const guard = "these bytes lie after the rows..."
			wire := append(make([]byte, 8*width*rows), guard...)
			Interleave(wire[:8*width*rows], in.cells)
			Deinterleave(back, wire[:8*width*rows])
			if !bytes.Equal(wire, append(in.wire(), guard...)) || !slices.EqualFunc(back, in.cells, slices.Equal) {
				t.Errorf("%d rows of %d words", rows, width)
			}
		}
	}
}

func TestSizesOfMadeUpColumns(t *testing.T) {
	const rows = 8000
	r := rand.New(rand.NewPCG(1, 19))
	var walk float64
	step := func() float64 { walk += float64(r.IntN(2)*2 - 1); return 117393 + walk }
	lots := []float64{0.001, 0.01, 0.5, 25}
	for _, test := range []struct {
		name string
		most float64 // bits a row
		cell func(row int) uint64
	}{
		{"prices of 18 decimals", 1.1, func(int) uint64 { return math.Float64bits(step() / 1e18) }},
		{"multiplied prices", 1.1, func(int) uint64 { return math.Float64bits(step() * (1 / 1e5)) }},
		{"split prices", 1.1, func(int) uint64 { return math.Float64bits(1 + (step()-1e5)/1e5) }},
		{"one in four a place too high", 2, func(int) uint64 {
			return math.Float64bits(step()/1e5) + oneOf[uint64](r, 0, 0, 0, 1)
		}},
		{"one NaN in 100", 1.4, func(row int) uint64 {
			if row%100 == 0 {
				return math.Float64bits(math.NaN())
			}
			return math.Float64bits(step() / 1e5)
		}},
		{"half round lots, half 27 random bits", 16, func(int) uint64 {
			return math.Float64bits(oneOf(r, oneOf(r, lots...), float64(r.IntN(1<<27))/1e8))
		}},
		{"counting up", 0.02, func(row int) uint64 { return math.Float64bits(float64(42377944 + row)) }},
	} {
		cells := make([]uint64, rows)
		for row := range cells {
			cells[row] = test.cell(row)
		}
		in := table{columns: []Column{{Type: F64}}, cells: [][]uint64{cells}}
		checkCanonical(t, 0, in)
		if size := float64(8*len(encode(t, in))) / rows; size > test.most {
			t.Errorf("%s: %.2f bits a row, want at most %v", test.name, size, test.most)
		}
	}
}

func TestAColumnWithoutAGridIsNoLongerThanItsXORValues(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 20))
		values := make([]float64, oneOf(r, 1, 2, 50, 3000))
		changes, level := oneOf(r, 0.001, 0.1, 1), r.Float64()
		for row := range values {
			if r.Float64() < changes {
				level *= 1 + r.NormFloat64()*oneOf(r, 1e-12, 1e-3)
			}
			values[row] = level
		}
		var state xor.State
		most := int(state.Advance(values)+5+7)/8 + 3 // with the column's head, padding and length
		block := encode(t, table{columns: []Column{{Type: F64}}, cells: [][]uint64{Words(values)}})
		if len(block) > most {
			t.Errorf("seed %d: %d bytes, want at most %d", seed, len(block), most)
		}
	}
}

func TestLogarithmsAreExactWithRoomToSpare(t *testing.T) {
	for n := int64(1); n < 1<<logTop; n++ {
		want := new(big.Int).Exp(big.NewInt(n), big.NewInt(costScale), nil).BitLen() - 1
		scaled := costScale * math.Log2(float64(n))
		nearWhole := n&(n-1) != 0 && math.Abs(scaled-math.Round(scaled)) < 1e-6
		if got := logTable()[n]; int(got) != want || nearWhole {
			t.Errorf("lg(%d) is %d from %v, want %d", n, got, scaled, want)
		}
	}
}
