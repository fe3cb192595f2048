// Command simple8b serves InfluxDB's simple8b, with its words stored big-endian as the database stores them.
package main

import (
	"encoding/binary"
	"slices"

	"github.com/influxdata/influxdb/pkg/encoding/simple8b"

	"github.com/tickproof/tickproof/conformance/internal/peer"
)

var scratch []uint64 // EncodeAll overwrites its input, and says to give it a copy

func main() {
	peer.Serve("influxdb-simple8b", "github.com/influxdata/influxdb", peer.Formats{
		"any-ints": peer.Codec(encode, decode),
	})
}

func encode(stream []byte, values []uint64, _ int64) ([]byte, error) {
	scratch = append(scratch[:0], values...)
	packed, err := simple8b.EncodeAll(scratch)
	for _, word := range packed {
		stream = binary.BigEndian.AppendUint64(stream, word)
	}
	return stream, err
}

func decode(buf []uint64, stream []byte, _ int) ([]uint64, error) {
	count, err := simple8b.CountBytes(stream)
	if err != nil {
		return nil, err
	}
	values := slices.Grow(buf, count)[:count]
	count, err = simple8b.DecodeBytesBigEndian(values, stream)
	return values[:count], err
}
