package main

// These tests call the library alone, and assert what it does today. docs/peers.md explains each.

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/m3db/m3/src/dbnode/encoding"
	"github.com/m3db/m3/src/dbnode/encoding/m3tsz"
	"github.com/m3db/m3/src/dbnode/ts"
	"github.com/m3db/m3/src/dbnode/x/xio"
	xtime "github.com/m3db/m3/src/x/time"
)

// write encodes values at the times from start on.
func write(t *testing.T, optimized bool, start xtime.UnixNano, values ...float64) []byte {
	t.Helper()
	encoder := m3tsz.NewEncoder(start, nil, optimized, nil)
	for i, value := range values {
		point := ts.Datapoint{TimestampNanos: start + xtime.UnixNano(i), Value: value}
		if err := encoder.Encode(point, xtime.Nanosecond, nil); err != nil {
			t.Fatal(err)
		}
	}
	segment := encoder.Discard()
	return slices.Concat(segment.Head.Bytes(), segment.Tail.Bytes())
}

func read(optimized bool, stream []byte) (values []float64, err error) {
	iterator := m3tsz.NewReaderIterator(xio.NewBytesReader64(stream), optimized, encoding.NewOptions())
	for iterator.Next() {
		point, _, _ := iterator.Current()
		values = append(values, point.Value)
	}
	return values, iterator.Err()
}

func TestOnlyTheIntegerOptimisationChangesValues(t *testing.T) {
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	for _, c := range []struct {
		name      string
		in, gives []float64
	}{
		{"a rounded difference", []float64{1e16, 1}, []float64{1e16, 0}},
		{"the error stays in later values", []float64{1e17, 5, 6, 7}, []float64{1e17, 0, 1, 2}},
		{"a first value below -2^63", []float64{-1e19}, []float64{-1 << 63}},
		{"the least float, which is next to zero", []float64{5e-324}, []float64{0}},
		{"negative zero", []float64{math.Copysign(0, -1)}, []float64{0}},
		{"next to a decimal, as documented", []float64{0.30000000000000004}, []float64{0.3}},
	} {
		for optimized, want := range map[bool][]float64{true: c.gives, false: c.in} {
			got, err := read(optimized, write(t, optimized, 1000, c.in...))
			if err != nil || !slices.EqualFunc(got, want, sameBits) {
				t.Errorf("%s, optimized=%t: %v gives %v, %v", c.name, optimized, c.in, got, err)
			}
		}
	}
}

func TestPointAtTimeZeroCannotBeReadBack(t *testing.T) {
	for _, optimized := range []bool{true, false} {
		if got, err := read(optimized, write(t, optimized, 0, 1)); !errors.Is(err, io.EOF) {
			t.Errorf("optimized=%t: got %v, %v", optimized, got, err)
		}
	}
}

func TestFirstTimeFarBeforeTheStartReadsAsTheEnd(t *testing.T) {
	for _, optimized := range []bool{true, false} {
		encoder := m3tsz.NewEncoder(math.MaxInt64, nil, optimized, nil)
		if err := encoder.Encode(ts.Datapoint{TimestampNanos: 1, Value: 1}, xtime.Nanosecond, nil); err != nil {
			t.Fatal(err)
		}
		segment := encoder.Discard()
		if got, err := read(optimized, slices.Concat(segment.Head.Bytes(), segment.Tail.Bytes())); len(got) != 0 || err != nil {
			t.Errorf("optimized=%t: got %v, %v", optimized, got, err)
		}
	}
}

func TestImpossibleWindowsAreAccepted(t *testing.T) {
	for name, text := range map[string]string{
		"58 leading zeros and 7 bits":   "000000006952512080408000000000000001480b2a666666666690afa1808400",
		"the reuse of no window at all": "000000006952512080408000000000000001480b2a666666666690a22000",
	} {
		stream, _ := hex.DecodeString(text)
		if got, err := read(false, stream); len(got) != 4 || err != nil {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestDamagedMultiplierPanics(t *testing.T) {
	stream := write(t, true, 1000, 0.001)
	stream[19] ^= 0x04 // the count of decimal places goes from 3 to 7
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "index out of range [7]") {
			t.Errorf("panic: %s", cause)
		}
	}()
	t.Log(read(true, stream))
}
