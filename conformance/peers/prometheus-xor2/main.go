// Command prometheus-xor2 serves Prometheus's XOR2 chunk, without start timestamps.
package main

import (
	"github.com/prometheus/prometheus/tsdb/chunkenc"

	"github.com/tickproof/tickproof/conformance/internal/peer"
)

func main() {
	peer.Serve("prometheus-xor2", "github.com/prometheus/prometheus", peer.Formats{
		"any-points": peer.Appending(peer.Codec(encode, decode), add),
	})
}

func encode(_ []byte, points []peer.Point, _ int64) ([]byte, error) {
	return appendTo(chunkenc.NewXOR2Chunk(), points)
}

func add(stream []byte, points []peer.Point) ([]byte, error) {
	chunk, err := chunkenc.FromData(chunkenc.EncXOR2, stream)
	if err != nil {
		return nil, err
	}
	return appendTo(chunk, points)
}

func appendTo(chunk chunkenc.Chunk, points []peer.Point) ([]byte, error) {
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
