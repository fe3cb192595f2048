// Command m3tsz serves M3's M3TSZ, with times in nanoseconds, the one unit that rounds none of them.
package main

import (
	"flag"

	"github.com/m3db/m3/src/dbnode/encoding"
	"github.com/m3db/m3/src/dbnode/encoding/m3tsz"
	"github.com/m3db/m3/src/dbnode/ts"
	"github.com/m3db/m3/src/dbnode/x/xio"
	xtime "github.com/m3db/m3/src/x/time"

	"github.com/tickproof/tickproof/conformance/internal/peer"
)

var (
	intOptimized = flag.Bool("int-optimized", m3tsz.DefaultIntOptimizationEnabled, "store decimals as scaled integers")
	options      = encoding.NewOptions()
)

func main() {
	flag.Parse()
	name := "m3tsz-float"
	if *intOptimized {
		name = "m3tsz"
	}
	peer.Serve(name, "github.com/m3db/m3", peer.Formats{"any-points": peer.Codec(encode, decode)})
}

func encode(stream []byte, points []peer.Point, start int64) ([]byte, error) {
	encoder := m3tsz.NewEncoder(xtime.UnixNano(start), nil, *intOptimized, options)
	for _, point := range points {
		datapoint := ts.Datapoint{TimestampNanos: xtime.UnixNano(point.Time), Value: point.Value}
		if err := encoder.Encode(datapoint, xtime.Nanosecond, nil); err != nil {
			return nil, err
		}
	}
	segment := encoder.Discard()
	if segment.Len() == 0 {
		return stream, nil // no points leave a segment with neither head nor tail
	}
	return append(append(stream, segment.Head.Bytes()...), segment.Tail.Bytes()...), nil
}

func decode(points []peer.Point, stream []byte, _ int) ([]peer.Point, error) {
	iterator := m3tsz.NewReaderIterator(xio.NewBytesReader64(stream), *intOptimized, options)
	for iterator.Next() {
		datapoint, _, _ := iterator.Current()
		points = append(points, peer.Point{Time: int64(datapoint.TimestampNanos), Value: datapoint.Value})
	}
	return points, iterator.Err()
}
