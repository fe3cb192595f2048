package scenario

import (
	"math"
	"time"
)

// Point is a row of a format of points.
type Point struct {
	Time  int64
	Price float64
}

// Quote is a row of a format of quotes.
type Quote struct {
	Time     int64 // milliseconds since 1970
	Bid, Ask float64
}

// Head returns the first n rows, or all if there are fewer.
func (c Columns) Head(n int) Columns {
	n = min(n, len(c.Time))
	c.Time, c.Price, c.Size = c.Time[:n], c.Price[:n], c.Size[:n]
	return c
}

// Points pairs each price with its time. The times begin at the first one in
// seconds, which every format of points can hold, and go on by the scenario's
// steps in milliseconds: in seconds nearly every step would be 0.
func (c Columns) Points() []Point {
	points := make([]Point, len(c.Time))
	for i, now := range c.Time {
		start, elapsed := c.Time[0]/int64(time.Second), (now-c.Time[0])/int64(time.Millisecond)
		points[i] = Point{start + elapsed, c.Price[i]}
	}
	return points
}

// Decimals returns how many decimals the finest grid has.
func (s Scenario) Decimals() int { return max(s.grid.scale, s.finer.scale) }

// Quotes takes the prices of a scenario's rows as bids. The ask is one tick
// higher, or two where the size is under 100.
func (s Scenario) Quotes(c Columns) []Quote {
	scale := s.Decimals()
	unitsPerOne, tick := math.Pow10(scale), s.grid.tick*int64(math.Pow10(scale-s.grid.scale))
	quotes := make([]Quote, len(c.Time))
	for i, bid := range c.Price {
		spread, ask := tick, bid
		if c.Size[i] < 100 {
			spread *= 2
		}
		if !math.IsNaN(bid) { // arithmetic on a NaN gives other bits on some processors
			ask = (math.Round(bid*unitsPerOne) + float64(spread)) / unitsPerOne
		}
		quotes[i] = Quote{c.Time[i] / int64(time.Millisecond), bid, ask}
	}
	return quotes
}
