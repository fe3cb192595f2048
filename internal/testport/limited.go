package testport

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/words"
)

// Point is a row of any-points.
type Point struct {
	Time  int64
	Value float64
}

// Limit is one limit of a [Limited] port.
type Limit struct {
	// Past reports whether an input is past the limit.
	Past func(start int64, points []Point) bool
	// Does is "refuse", "crash" or "change".
	Does string
}

// Limited returns a port of any-points that stores its rows as they are, but for its limits. Refusals come first.
func Limited(limits ...Limit) adapter.Adapter {
	encode := func(_, values []byte, p codec.Params) ([]byte, error) {
		start, err := p.Int(codec.ParamStart, 0)
		does := func(what string) bool {
			points := words.Rows[Point](values)
			return slices.ContainsFunc(limits, func(l Limit) bool { return l.Does == what && l.Past(start, points) })
		}
		switch {
		case err != nil || does("refuse"):
			return nil, errors.New("out of range")
		case does("crash"):
			panic("overflow")
		case does("change"):
			if values = slices.Clone(values); len(values) == 0 {
				values = make([]byte, 16)
			}
			values[len(values)-16] ^= 1
		}
		return append(binary.LittleEndian.AppendUint32(nil, uint32(len(values))), values...), nil
	}
	decode := func(_, stream []byte, _ codec.Params) ([]byte, error) {
		if len(stream) < 4 || int(binary.LittleEndian.Uint32(stream)) != len(stream)-4 || len(stream)%16 != 4 {
			return nil, errors.New("wrong length")
		}
		return stream[4:], nil
	}
	codecs := map[string]adapter.Codec{"any-points": {Encode: encode, Decode: decode}}
	return adapter.Adapter{Name: "limited", StrictPanics: true, Codecs: codecs}
}

// LimitsAt returns limits that lie where some KEY=VALUE claims say. It shares no code with package claims.
func LimitsAt(does string, claims ...string) (limits []Limit) {
	for _, claim := range claims {
		key, value, _ := strings.Cut(claim, "=")
		past := rowTest(key, value)
		count, _ := strconv.Atoi(value)
		limits = append(limits, Limit{Does: does, Past: func(start int64, points []Point) bool {
			for row := 0; past != nil && row < len(points); row++ {
				if past(start, points[:row+1]) {
					return true
				}
			}
			return key == "max-count" && len(points) > count || key == "min-count" && len(points) < count
		}})
	}
	return limits
}

// rowTest returns the test of whether the last of some points breaks a claim, or nil for a claim on their count.
func rowTest(key, value string) func(start int64, points []Point) bool {
	bound, _ := strconv.ParseInt(value, 10, 64)
	last := func(points []Point, back int) Point { return points[len(points)-1-back] }
	exceeds := func(a, b int64) bool { return a > b && uint64(a)-uint64(b) > uint64(bound) }
	return map[string]func(int64, []Point) bool{
		"time-min": func(start int64, p []Point) bool { return min(start, last(p, 0).Time) < bound },
		"time-max": func(start int64, p []Point) bool { return max(start, last(p, 0).Time) > bound },
		"max-span": func(start int64, p []Point) bool { return exceeds(last(p, 0).Time, start) },
		"max-first-gap": func(start int64, p []Point) bool {
			return p[0].Time < start || exceeds(p[0].Time, start)
		},
		"max-gap": func(_ int64, p []Point) bool {
			return len(p) > 1 && (exceeds(last(p, 0).Time, last(p, 1).Time) || exceeds(last(p, 1).Time, last(p, 0).Time))
		},
		"max-step-change": func(_ int64, p []Point) bool {
			if len(p) < 3 {
				return false
			}
			var change, term big.Int
			change.SetInt64(last(p, 1).Time).Lsh(&change, 1)
			change.Sub(&change, term.SetInt64(last(p, 0).Time)).Sub(&change, term.SetInt64(last(p, 2).Time))
			return change.CmpAbs(term.SetInt64(bound)) > 0
		},
		"order": func(_ int64, p []Point) bool {
			return len(p) > 1 && (last(p, 0).Time < last(p, 1).Time || value == "increasing" && last(p, 0).Time == last(p, 1).Time)
		},
		"floats": func(_ int64, p []Point) bool {
			return math.IsNaN(last(p, 0).Value) || value == "finite" && math.IsInf(last(p, 0).Value, 0)
		},
		"digits": func(_ int64, p []Point) bool {
			v := last(p, 0).Value
			if len(p) > 1 && v == last(p, 1).Value {
				return false
			}
			near, _ := strconv.ParseFloat(fmt.Sprintf("%.*g", int(bound), v), 64)
			return near != v && !math.IsNaN(v)
		},
	}[key]
}
