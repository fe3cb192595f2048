package gorilla

import (
	"math"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/frame"
)

// MaxPrometheusPoints is the most points that a Prometheus chunk holds.
const MaxPrometheusPoints = math.MaxUint16

// AppendPrometheus appends points in the format gorilla-prometheus, the bytes of
// Prometheus's XOR chunk. It refuses more than [MaxPrometheusPoints].
func AppendPrometheus(dst []byte, points []Point) ([]byte, error) {
	if len(points) > MaxPrometheusPoints {
		return dst, refuseCount(len(points))
	}
	w := bitio.NewWriter(dst)
	w.Write(uint64(len(points)), 16) // PROM-COUNT
	s := series{layout: &prometheusLayout}
	s.writePoints(&w, points)
	return w.Finish(), nil
}

func refuseCount(count int) error {
	return codecerr.Refused("PROM-COUNT-RANGE", MaxPrometheusPoints,
		"%d points are more than the %d that a chunk holds", count, MaxPrometheusPoints)
}

// DecodePrometheus appends the points of a gorilla-prometheus stream.
func DecodePrometheus(dst []Point, stream []byte, limit int) ([]Point, error) {
	d := openPrometheus(stream, limit)
	return d.decodeCounted(dst)
}

func openPrometheus(stream []byte, limit int) decoder {
	r := bitio.NewReader(stream)
	count := frame.Limit(&r, r.Read(16, "count"), limit, 0)
	s := series{layout: &prometheusLayout}
	s.values.Window = math.MaxUint64 // PROM-IMPLIED-WINDOW
	return decoder{r: r, series: s, count: count}
}

// skipZeroByte passes the byte that old releases of Prometheus left after a chunk (PROM-ZERO-BYTE).
func skipZeroByte(r *bitio.Reader) {
	stream := r.Buf
	if r.Left()/8 == 1 && stream[len(stream)-1] == 0 {
		r.Pos += 8
	}
}
