package limits_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/probe/limits"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/internal/words"
)

var drawnPorts = flag.Int("ports", 12, "ports with random limits to probe")

func find(t *testing.T, a adapter.Adapter, claimed ...string) (*limits.Result, error) {
	t.Helper()
	target := testport.Connect(t, adapter.InProcess(a, 0), claimed...)
	suite := target.Suites[0]
	options := limits.Options{Bounds: suite.LimitsUnder(target.Claims).OnlyUnchecked(), MostRows: 70_000}
	return limits.Find(t.Context(), target.Port, suite.Format, options)
}

// expect checks all that is found: each edge as "CLAIM BEHAVIOUR", and the number of holes.
func expect(t *testing.T, a adapter.Adapter, holes int, edges []string, claimed ...string) {
	t.Helper()
	result, err := find(t, a, claimed...)
	if err != nil {
		t.Fatal(edges, err)
	}
	var got []string
	for _, edge := range slices.Concat(result.Narrowest(limits.Edge.IsRefusal), result.Narrowest(limits.Edge.IsFault)) {
		got = append(got, edge.Claim+" "+string(edge.Past))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(edges))) || len(result.Holes) != holes {
		t.Errorf("got  %q, holes %q\nwant %q", got, result.Holes, slices.Sorted(slices.Values(edges)))
	}
}

// drawClaims returns six limits, none of which hides another.
func drawClaims(random *rand.Rand) []string {
	between := func(low, high int64) int64 { return low + random.Int64N(high-low) }
	gap := between(1<<14, 1<<(15+random.IntN(10)))
	all := []string{
		fmt.Sprint("time-min=", between(-1<<40, 1<<30)), fmt.Sprint("time-max=", between(1<<32, 1<<(33+random.IntN(30)))),
		fmt.Sprint("max-gap=", gap), fmt.Sprint("max-first-gap=", between(0, gap)),
		fmt.Sprint("max-step-change=", between(gap/50, gap-2)), fmt.Sprint("max-span=", between(40*gap, 90*gap)),
		fmt.Sprint("max-count=", between(200, 1<<(8+random.IntN(9)))), fmt.Sprint("min-count=", between(1, 3)),
		fmt.Sprint("digits=", between(2, 16)),
		[]string{"order=increasing", "order=nondecreasing"}[random.IntN(2)],
		[]string{"floats=finite", "floats=no-nan"}[random.IntN(2)],
	}
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:6]
}

func TestSixRandomLimitsAreFoundExactly(t *testing.T) {
	for seed := range uint64(*drawnPorts) {
		drawn := drawClaims(rand.New(rand.NewPCG(seed, 1)))
		first := []struct{ does, past string }{{"refuse", "refused"}, {"change", "changed"}, {"crash", "crashed"}}[seed%3]
		want := []string{drawn[0] + " " + first.past}
		for _, claim := range drawn[1:] {
			want = append(want, claim+" refused")
		}
		all := slices.Concat(testport.LimitsAt(first.does, drawn[0]), testport.LimitsAt("refuse", drawn[1:]...))
		expect(t, testport.Limited(all...), 0, want)
	}
}

func gapsWhere(does string, bad func(gap int64) bool) testport.Limit {
	return testport.Limit{Does: does, Past: func(_ int64, points []testport.Point) bool {
		for row := 1; row < len(points); row++ {
			if bad(points[row].Time - points[row-1].Time) {
				return true
			}
		}
		return false
	}}
}

func TestAHoleIsNoLimit(t *testing.T) {
	with := func(hole testport.Limit) adapter.Adapter {
		return testport.Limited(append(testport.LimitsAt("refuse", "max-gap=1000000", "order=increasing"), hole)...)
	}
	edges := []string{"max-gap=1000000 refused", "order=increasing refused"}
	for _, does := range []string{"refuse", "change"} {
		result, _ := find(t, with(gapsWhere(does, func(gap int64) bool { return gap >= 2048 && gap < 500_000 })))
		if got := result.Claims().String(); got != "max-gap=1000000 order=increasing outside=refused" || len(result.Holes) == 0 {
			t.Errorf("a bad bucket gives %s and holes %q", got, result.Holes)
		}
	}
	// The last gap before the refusals begin is taken for a marker, say.
	expect(t, with(gapsWhere("change", func(gap int64) bool { return gap == 1000000 })), 0, append(edges, "max-gap=999999 changed"))
	// The check is made after the gap has been cut to 32 bits.
	result, _ := find(t, testport.Limited(
		gapsWhere("refuse", func(gap int64) bool { return gap > 1000 && gap < 1<<32 }),
		gapsWhere("change", func(gap int64) bool { return gap >= 1<<32 })))
	if len(result.Holes) == 0 && len(result.Narrowest(limits.Edge.IsFault)) == 0 {
		t.Errorf("data lost past a refusal goes unseen: %v", result.Edges)
	}
}

// through returns a port that stores its rows after a function has changed them.
func through(format string, change func(values []byte) ([]byte, error)) adapter.Adapter {
	return adapter.Adapter{Codecs: map[string]adapter.Codec{format: {
		Encode: func(_, values []byte, _ codec.Params) ([]byte, error) { return change(slices.Clone(values)) },
		Decode: func(_, stream []byte, _ codec.Params) ([]byte, error) { return stream, nil },
	}}}
}

func eachWord[T int64 | float64](change func(row int, word T) T) func([]byte) ([]byte, error) {
	return func(values []byte) ([]byte, error) {
		all := words.Rows[T](values)
		for i := range all {
			all[i] = change(i, all[i])
		}
		return words.Wire(all), nil
	}
}

func TestEdgesOfOtherRows(t *testing.T) {
	viaFloat := eachWord(func(_ int, n int64) int64 { return int64(float64(n)) })
	expect(t, through("any-ints", viaFloat), 0, []string{"time-max=9007199254740992 changed", "time-min=-9007199254740992 changed"})

	int32Times := eachWord(func(i int, n int64) int64 { return []int64{int64(int32(n)), n, n}[i%3] })
	expect(t, through("any-quotes", int32Times), 0, []string{"time-max=2147483647 changed", "time-min=-2147483648 changed"})
	expect(t, through("any-quotes", int32Times), 0, []string{"time-min=-2147483648 changed"}, "time-max=2147483647"+claims.Unchecked)

	shortSizes := eachWord(func(i int, n int64) int64 { return []int64{n, int64(int16(n))}[i%2] })
	expect(t, through("any-table", shortSizes), 0, []string{"int-max:size=32767 changed", "int-min:size=-32768 changed"},
		"columns=at:time,Size:i32")

	fivePlaces := eachWord(func(_ int, v float64) float64 { return math.Round(v*1e5) / 1e5 })
	expect(t, through("any-floats", fivePlaces), 1, nil)

	strict := func(text []byte) ([]byte, error) {
		for line := range bytes.Lines(text) {
			if bytes.Count(line, []byte(",")) != 7 || !bytes.HasSuffix(line, []byte("\r\n")) || len(text) > 5000 {
				return nil, errors.New("bad line")
			}
		}
		return text, nil
	}
	expect(t, through("any-csv", strict), 0, []string{"csv=strict refused", "max-count=5000 refused"})
}

func TestOtherFaultsAreNotTakenForLimits(t *testing.T) {
	singleRow := testport.Limit{Does: "change", Past: func(_ int64, points []testport.Point) bool { return len(points) == 1 }}
	fullBuffer := testport.Limit{Does: "crash", Past: func(_ int64, points []testport.Point) bool {
		return len(points)+9*len(slices.Compact(slices.Clone(points))) > 5000
	}}
	for _, fault := range []testport.Limit{singleRow, fullBuffer} {
		if result, err := find(t, testport.Limited(fault)); err != nil || len(result.Edges) > 0 || len(result.Holes) == 0 {
			t.Errorf("%+v, %v", result, err)
		}
	}
}

func TestAPortThatKeepsNothingHasNoLimits(t *testing.T) {
	_, err := find(t, through("any-ints", func([]byte) ([]byte, error) { return nil, errors.New("never") }))
	if !errors.Is(err, limits.ErrNothingKept) || !strings.Contains(err.Error(), "are refused: never") {
		t.Error(err)
	}
}
