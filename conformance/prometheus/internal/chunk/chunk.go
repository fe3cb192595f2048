// Package chunk calls Prometheus's XOR chunk as its users do, on points in wire
// form. It mends nothing: the library's errors and panics pass through.
package chunk

import (
	"github.com/prometheus/prometheus/tsdb/chunkenc"

	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/internal/words"
)

// Codec reuses all that the library lets its users reuse: the chunk, its bytes
// and the iterator. The zero value is ready.
type Codec struct {
	chunk    chunkenc.XORChunk
	iterator chunkenc.Iterator
}

// Encode returns the chunk of some points, overwriting buf if it fits there.
func (c *Codec) Encode(buf, points []byte) ([]byte, error) {
	c.chunk.Reset(append(buf[:0], 0, 0)) // an empty chunk is a count of 0
	return appendTo(&c.chunk, points)
}

// Append reopens a stored chunk and adds points.
func Append(stream, points []byte) ([]byte, error) {
	stored, err := chunkenc.FromData(chunkenc.EncXOR, stream)
	if err != nil {
		return nil, err
	}
	return appendTo(stored, points)
}

func appendTo(chunk chunkenc.Chunk, points []byte) ([]byte, error) {
	appender, err := chunk.Appender()
	if err != nil {
		return nil, err
	}
	for _, point := range words.Rows[gorilla.Point](points) {
		appender.Append(0, point.Time, point.Value)
	}
	return chunk.Bytes(), nil
}

// Decode returns a chunk's points, overwriting buf if they fit there.
func (c *Codec) Decode(buf, stream []byte) ([]byte, error) {
	c.chunk.Reset(stream)
	iterator := c.chunk.Iterator(c.iterator)
	c.iterator = iterator
	points := words.Scratch[gorilla.Point](buf)
	for iterator.Next() != chunkenc.ValNone {
		time, value := iterator.At()
		points = append(points, gorilla.Point{Time: time, Value: value})
	}
	return words.Wire(points), iterator.Err()
}
