// Command prometheus-xor2 serves Prometheus's XOR2 chunk, without start timestamps.
package main

import (
	"github.com/prometheus/prometheus/tsdb/chunkenc"

	"github.com/tickproof/tickproof/conformance/internal/peer"
)

func main() {
	peer.Serve("prometheus-xor2", "github.com/prometheus/prometheus", peer.Formats{
		"any-points": peer.Codec(encode, decode),
	})
}

func encode(_ []byte, points []peer.Point, _ int64) ([]byte, error) {
	chunk := chunkenc.NewXOR2Chunk()
	appender, err := chunk.Appender()
	if err != nil {
		return nil, err
	}
	for _, point := range points {
		appender.Append(0, point.Time, point.Value)
	}
	return chunk.Bytes(), nil
}

func decode(points []peer.Point, stream []byte, _ int) ([]peer.Point, error) {
	chunk, err := chunkenc.FromData(chunkenc.EncXOR2, stream)
	if err != nil {
		return nil, err
	}
	iterator := chunk.Iterator(nil)
	for iterator.Next() != chunkenc.ValNone {
		time, value := iterator.At()
		points = append(points, peer.Point{Time: time, Value: value})
	}
	return points, iterator.Err()
}
