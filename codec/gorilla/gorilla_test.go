package gorilla

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec/codecerr"
)

func TestDefaultStartRoundsDown(t *testing.T) {
	for time, want := range map[int64]int64{0: 0, 7199: 0, 7200: 7200, -1: -7200, -7200: -7200} {
		if got := DefaultStart([]Point{{Time: time}}); got != want {
			t.Errorf("time %d: got %d, want %d", time, got, want)
		}
	}
	earliest := []Point{{Time: math.MinInt64}}
	if _, err := AppendBlock(nil, DefaultStart(earliest), earliest); err != nil {
		t.Errorf("the earliest time does not fit its own start: %v", err)
	}
}

func TestPrometheusChunkLimit(t *testing.T) {
	points := make([]Point, MaxPrometheusPoints+1)
	if _, err := AppendPrometheus(nil, points); !errors.Is(err, codecerr.ErrRefused) {
		t.Errorf("got %v, want a refusal", err)
	}
	chunk, _ := AppendPrometheus(nil, points[1:])
	if got, err := DecodePrometheus(nil, chunk, 0); err != nil || !slices.Equal(got, points[1:]) {
		t.Errorf("a full chunk gave %d points, %v", len(got), err)
	}
}

func TestDecodersAppendAndCountOnlyTheirOwnPoints(t *testing.T) {
	old, points := []Point{{7, 7}, {8, 8}}, []Point{{1, 1}, {2, 2}, {4, 2}}
	block, _ := AppendBlock(nil, 0, points)
	tsz, _ := AppendTSZ(nil, 0, points)
	chunk, _ := AppendPrometheus(nil, points)
	for name, decode := range map[string]func(limit int) ([]Point, error){
		"gorilla":    func(limit int) ([]Point, error) { return DecodeBlock(old, block, 3, limit) },
		"tsz":        func(limit int) ([]Point, error) { return DecodeTSZ(old, tsz, limit) },
		"prometheus": func(limit int) ([]Point, error) { return DecodePrometheus(old, chunk, limit) },
	} {
		if got, err := decode(3); err != nil || !slices.Equal(got, slices.Concat(old, points)) {
			t.Errorf("%s at the limit: got %v, %v", name, got, err)
		}
		if got, err := decode(2); !errors.Is(err, codecerr.ErrLimit) || !slices.Equal(got, old) {
			t.Errorf("%s past the limit: got %v, %v", name, got, err)
		}
	}
}
