//go:build !purego

package tableblock

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

// portably runs job without this package's assembly.
func portably(job func()) {
	defer func(was bool) { assembly = was }(assembly)
	assembly = false
	job()
}

func TestAssemblyAndItsTwinsGiveTheSameBlocksAndRows(t *testing.T) {
	for seed := range 150 * *effort {
		in, _ := seededTable(seed + 2e6)
		wire, block := in.wire(), encode(t, in)
		check := func() {
			again, err := NewEncoder(in.columns).AppendRows(nil, wire)
			must(t, err)
			back, err := NewDecoder(in.columns).AppendRows(nil, block, in.rows())
			if err != nil || !bytes.Equal(again, block) || !bytes.Equal(back, wire) {
				t.Fatalf("seed %d, assembly %v: the block or the rows differ, or %v", seed, assembly, err)
			}
		}
		check()
		portably(check)
	}
}

// The assembly finds a split mantissa's whole part without dividing, which is hardest next to a multiple of the power.
func TestAssemblyAndItsTwinRebuildTheSameFloats(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 21))
	mantissas, got, want := make([]uint64, 2048), make([]uint64, 2048), make([]uint64, 2048)
	for scale := range uint8(maxScale + 1) {
		power := int64(min(grid{scale: scale}.power(), 1<<50))
		for i := range mantissas {
			mantissa := oneOf(r, r.Int64N(1<<50), 1<<50-r.Int64N(100)*power, r.Int64N(1<<50)>>r.IntN(50))
			mantissas[i] = uint64((mantissa/power*power + r.Int64N(3) - 1) * oneOf[int64](r, 1, -1))
		}
		for form := formDivided; form <= formSplit; form++ {
			g := grid{form: form, scale: scale}
			g.rebuild(got, mantissas)
			if portably(func() { g.rebuild(want, mantissas) }); !slices.Equal(got, want) {
				t.Errorf("%+v", g)
			}
		}
	}
}
