package scenario

import "time"

// Point is a row of a format of points.
type Point struct {
	Time  int64
	Price float64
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
