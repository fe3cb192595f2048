package shrink_test

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/internal/shrink"
	"github.com/tickproof/tickproof/vectors"
)

func TestPlantedFaultsAreFoundAndShrunk(t *testing.T) {
	seeds := uint64(3)
	if testing.Short() {
		seeds = 1
	}
	for _, fault := range faults {
		t.Run(fault.name, func(t *testing.T) {
			f := lookup(t, fault.format)
			for seed := range seeds {
				found, index := fault.find(f, seed)
				if found == nil {
					t.Fatalf("seed %d: not found in %d cases", seed, fault.within)
				}
				calls := 0
				small := shrink.Case(f, found, func(c *vectors.Case) bool {
					calls++
					mustBeRight(t, f, c, found)
					return fault.triggered(f, c)
				})
				t.Logf("seed %d: case %d, %d to %d rows, %d to %d bytes, %v, %d calls",
					seed, index, rows(f, found), rows(f, small), len(found.Stream), len(small.Stream), small.Params, calls)
				if !fault.triggered(f, small) || rows(f, small) > fault.rows {
					t.Errorf("seed %d: shrunk to %d rows, want at most %d that still fail: %+v", seed, rows(f, small), fault.rows, small)
				}
			}
		})
	}
}

func (fault fault) find(f *codec.Format, seed uint64) (*vectors.Case, uint64) {
	for index := range fault.within {
		if c := randomcase.Case(f, seed, index); c.Kind == fault.kind && fault.triggered(f, c) {
			return c, index
		}
	}
	return nil, 0
}

func lookup(t *testing.T, name string) *codec.Format {
	t.Helper()
	f, err := codec.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func rows(f *codec.Format, c *vectors.Case) int {
	values := c.Values
	if c.Kind == vectors.Reject && !c.Cut {
		values = f.Read(c.Stream, c.Params, plain.Options{}).Values
	}
	if f.Schema.IsText() {
		return len(slices.Collect(bytes.Lines(values)))
	}
	return f.Schema.Rows(values)
}

// mustBeRight has the tuned decoder confirm a candidate.
func mustBeRight(t *testing.T, f *codec.Format, c, original *vectors.Case) {
	t.Helper()
	if err := c.Validate(f); err != nil || c.Kind != original.Kind || c.Name != original.Name {
		t.Fatalf("%s gives the candidate %+v: %v", original.ID(), c, err)
	}
	if !f.KnownBytes() || c.Kind == vectors.Refuse || c.Lenient != "" {
		return
	}
	got, err := f.Decode(nil, c.Stream, c.Params, 0)
	if (err != nil) != (c.Kind == vectors.Reject) || err == nil && !bytes.Equal(got, c.Values) {
		t.Fatalf("the candidate %+v decodes to %x, %v", c, got, err)
	}
}

func TestStateAcrossDefaultBlocksShrinksTheBlock(t *testing.T) {
	f := lookup(t, "tickpack-price")
	values := slices.Concat(bytes.Repeat([]byte("\x00\x00\x00\x00\x00\x00\x28\x40"), 1024), []byte("no price"))
	carried := exercising("PRICE-GRID-LAST-VALUE")
	small := shrink.Case(f, randomcase.FromInput(f, values, nil), func(c *vectors.Case) bool { return carried(f, c) })
	if rows(f, small) != 2 || small.Params.String() != "block=1" {
		t.Errorf("got %d rows with %v, want 2 with block=1", rows(f, small), small.Params)
	}
}

// An answer that has nothing to do with the case leads the search everywhere.
func TestAnyCaseShrinksRepeatablyAndStaysUntouched(t *testing.T) {
	for _, f := range codec.All() {
		for index := range uint64(6) {
			if f.SlowToWrite && index > 1 || testing.Short() && index > 0 {
				break
			}
			c := randomcase.Case(f, 5, index)
			run := func() *vectors.Case {
				calls := 0
				return shrink.Case(f, c, func(candidate *vectors.Case) bool {
					mustBeRight(t, f, candidate, c)
					if calls++; calls > shrink.MaxCalls {
						t.Fatalf("%s: %d calls", c.ID(), calls)
					}
					return calls%7 == 0
				})
			}
			if first, second := run(), run(); !reflect.DeepEqual(first, second) {
				t.Errorf("%s shrinks to %+v, then to %+v", c.ID(), first, second)
			}
			if !reflect.DeepEqual(c, randomcase.Case(f, 5, index)) {
				t.Errorf("%s was changed", c.ID())
			}
		}
	}
}

func TestACaseThatAloneFailsIsKept(t *testing.T) {
	f := lookup(t, "gorilla")
	for index := range uint64(8) {
		c := randomcase.Case(f, 6, index)
		if got := shrink.Case(f, c, func(*vectors.Case) bool { return false }); got != c {
			t.Errorf("%s became %+v", c.ID(), got)
		}
	}
}

// Nearly every edit of this stream makes it invalid, which costs work but no question.
func TestAFewBytesOfManyRowsDoNotTakeForEver(t *testing.T) {
	if testing.Short() {
		t.Skip("uses up all the work that is allowed")
	}
	f := lookup(t, "tickpack-price")
	stream, err := f.Encode(nil, make([]byte, 8*randomcase.MaxRows), codec.Params{codec.ParamBlock: "65536"})
	if err != nil {
		t.Fatal(err)
	}
	c := randomcase.FromStream(f, stream, nil)
	if got := shrink.Case(f, c, func(*vectors.Case) bool { return false }); got != c {
		t.Errorf("got %v", got.Params)
	}
}
