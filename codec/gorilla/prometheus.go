package gorilla

import (
	"math"

	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/frame"
)

// MaxPrometheusPoints is the most points that a Prometheus chunk holds.
const MaxPrometheusPoints = math.MaxUint16

// AppendPrometheus appends points in the format gorilla-prometheus, the bytes of
// Prometheus's XOR chunk. It refuses more than [MaxPrometheusPoints].
func AppendPrometheus(dst []byte, points []Point) ([]byte, error) {
	if len(points) > MaxPrometheusPoints {
		return refuse(dst, "PROM-COUNT-RANGE", MaxPrometheusPoints,
			"%d points are more than the %d that a chunk holds", len(points), MaxPrometheusPoints)
	}
	w := bitio.NewWriter(dst)
	w.Write(uint64(len(points)), 16)
	s := series{layout: &prometheusLayout}
	if len(points) > 0 {
		w.Varint(bitio.Zigzag(points[0].Time)) // PROM-FIRST-TIME
		s.values.Write(&w, math.Float64bits(points[0].Value))
	}
	if len(points) > 1 {
		s.time, s.delta = points[1].Time, points[1].Time-points[0].Time
		w.Varint(uint64(s.delta)) // PROM-SECOND-TIME
		s.values.Write(&w, math.Float64bits(points[1].Value))
		s.writeAll(&w, points[2:])
	}
	return w.Finish(), nil
}

// DecodePrometheus appends the points of a gorilla-prometheus stream.
func DecodePrometheus(dst []Point, stream []byte, limit int) ([]Point, error) {
	r := bitio.NewReader(stream)
	count := frame.Limit(&r, r.Read(16, "count"), limit, 0)
	all, points := bitio.Extend(dst, r.Affordable(count, minPointBits))
	s := series{layout: &prometheusLayout}
	s.values.Window = math.MaxUint64 // PROM-IMPLIED-WINDOW
	if len(points) > 0 {
		s.time = bitio.Unzigzag(r.Varint("first time"))
		points[0] = s.readPoint(&r)
	}
	if len(points) > 1 {
		s.delta = int64(r.Varint("first delta"))
		points[1] = s.readPoint(&r)
		s.readAll(&r, points[2:])
	}
	// Old releases of Prometheus left a zero byte after the chunk (PROM-ZERO-BYTE).
	if r.Left()/8 == 1 && stream[len(stream)-1] == 0 {
		r.Pos += 8
	}
	return finish(&r, dst, all)
}
