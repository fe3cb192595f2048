package tableblock

import (
	"slices"
	"testing"
)

func TestSpanFindsOneTimeOutOfOrderWhereverItIs(t *testing.T) {
	for rows := 1; rows < 40; rows++ {
		for row := range 2 * rows {
			times := make([]int64, rows)
			for i := range times {
				times[i] = int64(i) - 5
			}
			times[row/2] = []int64{-100, 100}[row%2]
			want := Span{slices.Min(times), slices.Max(times)}
			if got := noTimes.with(Words(times), nil, 0); got != want {
				t.Fatalf("%v: got %v", times, got)
			}
		}
	}
}
