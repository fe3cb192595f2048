// Command parquet-go serves parquet-go's DELTA_BINARY_PACKED for integers and BYTE_STREAM_SPLIT for floats.
package main

import (
	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	"github.com/parquet-go/parquet-go/encoding/delta"

	"github.com/tickproof/tickproof/conformance/internal/peer"
)

func main() {
	var packed delta.BinaryPackedEncoding
	var split bytestreamsplit.Encoding
	peer.Serve("parquet-go", "github.com/parquet-go/parquet-go", peer.Formats{
		"any-ints": peer.Reusing(peer.Codec(
			func(buf []byte, values []int64, _ int64) ([]byte, error) { return packed.EncodeInt64(buf, values) },
			func(buf []int64, stream []byte, _ int) ([]int64, error) { return packed.DecodeInt64(buf, stream) },
		)),
		"any-floats": peer.Reusing(peer.Codec(
			func(buf []byte, values []float64, _ int64) ([]byte, error) { return split.EncodeDouble(buf, values) },
			func(buf []float64, stream []byte, _ int) ([]float64, error) { return split.DecodeDouble(buf, stream) },
		)),
	})
}
