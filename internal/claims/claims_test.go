package claims

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/words"
)

type point struct {
	time int64
	_    float64
}

func limits(t *testing.T, format, claims string) Limits {
	t.Helper()
	set, err := New(nil, strings.Fields(claims), codec.Names(codec.All()))
	if err != nil {
		t.Fatal(err)
	}
	f, _ := codec.Lookup(format)
	return set.For(f)
}

func atTimes(times ...int64) []byte {
	points := make([]point, len(times))
	for i, time := range times {
		points[i].time = time
	}
	return words.Wire(points)
}

func TestNew(t *testing.T) {
	hello := map[string]string{"colour": "red", "tomorrow.max-count": "x", "gorilla.max-count": "5", "min-count": "1", "gorilla.min-count": "2"}
	set, err := New(hello, []string{"Max-Count=9"}, codec.Names(codec.All()))
	if want := "gorilla.min-count=2 max-count=9 min-count=1"; err != nil || set.String() != want {
		t.Errorf("got %s, %v", set, err)
	}
	if gorilla, _ := codec.Lookup("gorilla"); set.For(gorilla).MinCount != 2 {
		t.Error("the general claim beats the format's")
	}
	for _, claims := range []string{"colour=red", "max-count=-1", "order=up", "nope.ops=encode", "min-count=3 max-count=2", "max-gap"} {
		if _, err := New(nil, strings.Fields(claims), codec.Names(codec.All())); err == nil {
			t.Errorf("%s is accepted", claims)
		}
	}
}

func TestOutside(t *testing.T) {
	start := codec.Params{"start": "100"}
	for _, test := range []struct {
		format, claim   string
		inside, outside []byte
	}{
		{"gorilla", "max-count=2", atTimes(100, 101), atTimes(100, 101, 102)},
		{"gorilla", "min-count=1", atTimes(100), nil},
		{"gorilla", "time-min=100", atTimes(100), atTimes(100, 99)},
		{"gorilla", "time-max=200", atTimes(200), atTimes(201)},
		{"gorilla", "max-first-gap=10", atTimes(110, 500), atTimes(111)},
		{"gorilla", "max-first-gap=10", atTimes(100), atTimes(99)},
		{"gorilla", "max-gap=10", atTimes(500, 510, 500), atTimes(500, 489)},
		{"gorilla", "max-gap=10", atTimes(math.MaxInt64), atTimes(math.MaxInt64, math.MinInt64)},
		{"gorilla", "max-step-change=10", atTimes(100, 110, 130, 140), atTimes(100, 110, 131)},
		{"gorilla", "max-step-change=10", atTimes(100, 105, 100), atTimes(100, 105, 99)},
		{"gorilla", "max-step-change=10", atTimes(120, 130), atTimes(121, 131)},
		{"gorilla", "max-step-change=10", atTimes(500), atTimes(111, 122)},
		{"gorilla", "max-step-change=18446744073709551614", atTimes(0, math.MaxInt64), atTimes(-1, math.MaxInt64, -1)},
		{"gorilla", "max-span=50", atTimes(110, 150, -900), atTimes(110, 151, 120)},
		{"any-ints", "max-span=50", words.Wire([]int64{7, 57}), words.Wire([]int64{7, 58})},
		{"any-floats", "digits=3", words.Wire([]float64{-1.23e-300, 999e9, 0, math.NaN()}), words.Wire([]float64{1.234})},
		{"any-floats", "digits=1", words.Wire([]float64{0.3, 5e-324}), words.Wire([]float64{12})},
		{"any-floats", "digits=16", words.Wire([]float64{0.3}), words.Wire([]float64{0.30000000000000004})},
		{"any-ints", "int-min:value=-3", words.Wire([]int64{-3, 9}), words.Wire([]int64{-4})},
		{"gorilla", "order=increasing", atTimes(1, 2), atTimes(1, 1)},
		{"gorilla", "order=nondecreasing", atTimes(1, 1), atTimes(1, 0)},
		{"tickpack-time", "order=increasing", words.Wire([]int64{1, 2}), words.Wire([]int64{2, 1})},
		{"any-floats", "floats=no-nan", words.Wire([]float64{math.Inf(1)}), words.Wire([]float64{math.NaN()})},
		{"any-floats", "floats=finite", words.Wire([]float64{math.MaxFloat64}), words.Wire([]float64{math.Inf(-1)})},
		{"any-csv", "csv=strict", []byte("a,b,c,d,1,2,3,4\r\n"), []byte("a,b,c,d,1,2,3,4\n")},
	} {
		l := limits(t, test.format, test.claim)
		if inside, outside := l.Outside(test.inside, start), l.Outside(test.outside, start); inside != "" || outside != test.claim {
			t.Errorf("%s: inside %q, outside %q", test.claim, inside, outside)
		}
	}
	if claim := limits(t, "gorilla", "time-min=101").Outside(atTimes(150), start); claim == "" {
		t.Error("the time limits do not bind start")
	}
	if claim := limits(t, "tickpack-size", "order=increasing").Outside(words.Wire([]int64{2, 1}), nil); claim != "" {
		t.Errorf("%s binds sizes", claim)
	}
}

func TestFitKeepsTheEdge(t *testing.T) {
	for _, test := range []struct {
		claims      string
		times, want []int64 // start first
	}{
		{"time-max=5000", []int64{9000, 9010, 9267}, []int64{4733, 4743, 5000}},
		{"time-min=0", []int64{-16383, 0, 1}, []int64{0, 16383, 16384}},
		{"order=increasing", []int64{0, 0, 10, 0}, []int64{0, 0, 21, 22}},
		{"max-first-gap=100", []int64{0, 500, 757}, []int64{400, 500, 757}},
		{"max-gap=60", []int64{0, 0, 257, 267}, []int64{0, 0, 60, 70}},
		{"min-count=3 order=increasing", []int64{0, 5}, []int64{0, 5, 6, 7}},
	} {
		values, p, ok := limits(t, "any-points", test.claims).Fit(atTimes(test.times[1:]...), codec.Params{}.With("start", test.times[0]))
		start, _ := p.Int("start", -1)
		got := []int64{start}
		for _, point := range words.Rows[point](values) {
			got = append(got, point.time)
		}
		if count, _ := p.Int("count", -1); !ok || !slices.Equal(got, test.want) || int(count) != len(got)-1 {
			t.Errorf("%s: got %v, %v, %v", test.claims, got, p, ok)
		}
	}
}

func TestFitPlacesAnyInputInsideSaneClaims(t *testing.T) {
	for _, claims := range []string{
		"time-min=1 time-max=4294967295 max-gap=2147483647 max-first-gap=16382 order=increasing floats=finite min-count=2 max-count=30",
		"max-step-change=100 max-span=7200 max-first-gap=16382 order=increasing digits=5",
		"max-step-change=2147483647 time-min=0 digits=15",
		"max-span=1000 digits=1 floats=no-nan",
	} {
		checkFit(t, limits(t, "any-points", claims))
	}
}

func TestOnlyUncheckedClaimsKeepInputsFromBeingSent(t *testing.T) {
	l := limits(t, "any-points", "outside=refused max-count=1 time-max=200,unchecked").Narrowed("time-max=300")
	for want, values := range map[string][]byte{"": atTimes(100, 200), "time-max=200": atTimes(201)} {
		if got := l.OnlyUnchecked().Outside(values, nil); got != want || l.Outside(values, nil) == "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func checkFit(t *testing.T, l Limits) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		raw := make([]int64, 2*random.IntN(40))
		for i := range raw {
			raw[i] = int64(random.Uint64()) >> random.IntN(64)
		}
		original := slices.Clone(raw)
		if _, _, ok := l.Fit(words.Wire(raw), codec.Params{}.With("start", random.Int64())); !ok || !slices.Equal(raw, original) {
			t.Fatalf("%v: fits %v, input now %v", original, ok, raw)
		}
	}
}
