package main

import (
	"math"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestEveryTargetGetsARow(t *testing.T) {
	var out strings.Builder
	if err := run(&out, options{rounds: 1}); err != nil {
		t.Fatal(err)
	}
	for _, row := range []string{
		`tickpack-price +\| chunkenc`, `gorilla-xor +\| chunkenc`, `gorilla-prometheus +\| chunkenc`,
		`tickpack-time +\| chunkenc`, `tickpack-size +\| chunkenc`, `tickpack-price, no grid +\| gorilla-xor`,
		`gorilla-prometheus, by point +\| chunkenc`,
	} {
		if !regexp.MustCompile(row + ` +\| +\d+\.\d\dx`).MatchString(out.String()) {
			t.Errorf("no row %s:\n%s", row, out.String())
		}
	}
	if err := run(&out, options{rounds: 1, formats: []string{"tkz"}}); err == nil {
		t.Error("a format without a yardstick passed")
	}
}

func TestRatioIsTheGeometricMean(t *testing.T) {
	taking := func(ns time.Duration) *contender {
		var c contender
		for i := range chunks {
			c.best[encode][i], c.best[decode][i] = ns*chunkPoints, chunkPoints
		}
		return &c
	}
	m := match{target: target{"f", [2]float64{3, 2}}, ours: []*contender{taking(1), taking(1)}, theirs: []*contender{taking(2), taking(8)}}
	if got := strings.Join(m.row()[2:6], " | "); got != "4.00x | 3x | 1.00x | 2x missed" {
		t.Error(got)
	}
	if got := meanTime(m.theirs, encode); math.Abs(got-4) > 1e-9 {
		t.Errorf("mean time %v", got)
	}
}

func TestLossyCodecIsNotTimed(t *testing.T) {
	same := func(_, input []byte) ([]byte, error) { return input, nil }
	short := func(_, input []byte) ([]byte, error) { return input[1:], nil }
	if _, err := newContender(make([]byte, 8*chunks), same, short); err == nil {
		t.Error("no error")
	}
}
