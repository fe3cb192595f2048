package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/conformance/prometheus/internal/chunk"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
	"github.com/tickproof/tickproof/internal/words"
)

const (
	chunkPoints = 10_000
	// chunks is enough that no branch predictor can learn the data.
	chunks    = 40
	firstTime = 1_767_000_000_000
)

// The directions, as indexes.
const (
	encode = iota
	decode
)

// contender is one codec on one column, cut into chunks.
type contender struct {
	calls [2]func(buf, input []byte) ([]byte, error)
	// inputs are the chunks' values, and their streams.
	inputs [2][][]byte
	// best is each chunk's shortest time. One chunk takes microseconds, so even
	// on a busy machine some of its runs are undisturbed.
	best [2][chunks]time.Duration
	buf  []byte
}

func ourContender(format *codec.Format, values []byte) (*contender, error) {
	return newContender(values,
		func(buf, values []byte) ([]byte, error) { return format.Encode(buf[:0], values, nil) },
		func(buf, stream []byte) ([]byte, error) { return format.Decode(buf, stream, nil, 0) })
}

// byPointContender uses our appender and iterator just as [chunk.Codec] uses chunkenc's.
func byPointContender(points []byte) (*contender, error) {
	library := new(byPoint)
	return newContender(points, library.encode, library.decode)
}

type byPoint struct {
	appender gorilla.PrometheusAppender
	iterator gorilla.PrometheusIterator
}

func (c *byPoint) encode(buf, points []byte) ([]byte, error) {
	c.appender.Reset()
	for _, point := range words.Rows[gorilla.Point](points) {
		if err := c.appender.Append(point); err != nil {
			return nil, err
		}
	}
	return c.appender.Bytes(buf[:0]), nil
}

func (c *byPoint) decode(buf, stream []byte) ([]byte, error) {
	c.iterator.Reset(stream, 0)
	points := words.Scratch[gorilla.Point](buf)
	for c.iterator.Next() {
		points = append(points, c.iterator.At())
	}
	return words.Wire(points), c.iterator.Err()
}

func theirContender(points []byte) (*contender, error) {
	library := new(chunk.Codec)
	return newContender(points, library.Encode, library.Decode)
}

// newContender checks the round trip of every chunk.
func newContender(values []byte, encoder, decoder func(buf, input []byte) ([]byte, error)) (*contender, error) {
	c := &contender{buf: make([]byte, 0, 64*chunkPoints)}
	c.calls[encode], c.calls[decode] = encoder, decoder
	for values := range slices.Chunk(values, len(values)/chunks) {
		stream, err := encoder(c.buf, values)
		if err != nil {
			return nil, err
		}
		stream = bytes.Clone(stream)
		back, err := decoder(c.buf, stream)
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(back, values) {
			return nil, fmt.Errorf("chunk %d does not come back", len(c.inputs[encode]))
		}
		c.inputs[encode], c.inputs[decode] = append(c.inputs[encode], values), append(c.inputs[decode], stream)
	}
	return c, nil
}

// round times every chunk once in each direction.
func (c *contender) round() error {
	for direction, call := range c.calls {
		for i, input := range c.inputs[direction] {
			start := time.Now()
			_, err := call(c.buf, input)
			elapsed := time.Since(start)
			if err != nil {
				return err
			}
			if best := &c.best[direction][i]; *best == 0 || elapsed < *best {
				*best = elapsed
			}
		}
	}
	return nil
}

func (c *contender) nsPerPoint(direction int) float64 {
	var total time.Duration
	for _, best := range c.best[direction] {
		total += best
	}
	return float64(total) / (chunks * chunkPoints)
}

// meanTime is the geometric mean of some contenders' times.
func meanTime(contenders []*contender, direction int) float64 {
	product := 1.0
	for _, c := range contenders {
		product *= c.nsPerPoint(direction)
	}
	return math.Pow(product, 1/float64(len(contenders)))
}

// columnFor returns the column that a format is for: as the format takes it,
// and as points. Prices and sizes get regular times; times get a constant value.
func columnFor(format *codec.Format, data scenario.Columns) (values, asPoints []byte) {
	points := make([]gorilla.Point, len(data.Price))
	for i := range points {
		points[i] = gorilla.Point{Time: firstTime + 1000*int64(i), Value: data.Price[i]}
		switch format.Schema {
		case codec.TimeSchema:
			points[i] = gorilla.Point{Time: data.Time[i]}
		case codec.SizeSchema:
			points[i].Value = float64(data.Size[i])
		}
	}
	asPoints = words.Wire(points)
	switch format.Schema {
	case codec.PointSchema:
		return asPoints, asPoints
	case codec.TimeSchema:
		return words.Wire(data.Time), asPoints
	case codec.SizeSchema:
		return words.Wire(data.Size), asPoints
	}
	return words.Wire(data.Price), asPoints
}
