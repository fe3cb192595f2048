package gorilla

import (
	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/frame"
)

// decoder reads the rows of a stream whose header has been read. The functions for slices
// ask it for all rows and the iterators for a batch at a time, so both find the same faults.
type decoder struct {
	r bitio.Reader
	series
	count int // the rows in the stream; for gorilla-tsz, which does not say, the most that may come
}

// more reports whether a row is left to read.
func (d *decoder) more() bool {
	return d.rows < d.count && d.r.OK() && (!d.marksEnd || d.inHead() || !atEndMarker(&d.r))
}

// readPoints fills points and returns how many. It stops before an end marker, and after a point that breaks a rule.
func (d *decoder) readPoints(points []Point) (n int) {
	for ; n < len(points) && d.inHead() && d.r.OK(); n++ {
		points[n] = d.readHead(&d.r)
	}
	rest := d.readAll(&d.r, points[n:])
	d.rows += rest
	return n + rest
}

// readValues is readPoints for gorilla-xor.
func (d *decoder) readValues(values []float64) (n int) {
	n = len(values) - d.values.ReadAll(&d.r, values)
	d.rows += n
	return n
}

// end reads what follows the last row, and returns the first fault of the stream.
func (d *decoder) end() error {
	if d.marksEnd {
		d.readEndMarker(&d.r, d.count)
	}
	if d.chunk {
		skipZeroByte(&d.r)
	}
	return frame.End(&d.r, "STREAM-TRAILING")
}

// decodeCounted appends all points of a stream whose count is known.
func (d *decoder) decodeCounted(dst []Point) ([]Point, error) {
	all, points := bitio.Extend(dst, d.r.Affordable(d.count, minPointBits))
	d.readPoints(points)
	return finish(d, dst, all)
}

func finish[T any](d *decoder, dst, all []T) ([]T, error) {
	if err := d.end(); err != nil {
		return dst, err
	}
	return all, nil
}
