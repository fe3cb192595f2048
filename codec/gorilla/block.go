package gorilla

import (
	"math"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/frame"
)

const (
	firstDeltaBits = 14
	maxFirstDelta  = 1<<firstDeltaBits - 1
	twoHours       = 7200
	minPointBits   = 2 // a repeated delta and a repeated value
)

// DefaultStart returns the paper's start for a block: the first time, in seconds, rounded
// down to two hours. It is 0 if there are no points (GORILLA-START-DEFAULT).
func DefaultStart(points []Point) int64 {
	if len(points) == 0 {
		return 0
	}
	first := points[0].Time
	return first - (first%twoHours+twoHours)%twoHours
}

// AppendBlock appends points in the format gorilla, the paper's block. The
// stream does not hold their count, so the caller keeps it. It refuses a first
// time that is not 0 to 16383 after start, and a delta of delta outside int32.
func AppendBlock(dst []byte, start int64, points []Point) ([]byte, error) {
	w := bitio.NewWriter(dst)
	w.Write(uint64(start), 64)
	if err := writePoints(&w, &paperLayout, start, points); err != nil {
		return dst, err
	}
	return w.Finish(), nil
}

// DecodeBlock appends the count points of a gorilla stream. A negative count is
// above every limit.
func DecodeBlock(dst []Point, stream []byte, count, limit int) ([]Point, error) {
	r := bitio.NewReader(stream)
	s := series{layout: &paperLayout, time: int64(r.Read(64, "start"))}
	count = frame.Limit(&r, uint64(count), limit, 0)
	all, points := bitio.Extend(dst, r.Affordable(count, minPointBits))
	if len(points) > 0 {
		points[0] = s.readFirst(&r)
		s.readAll(&r, points[1:])
	}
	return finish(&r, dst, all)
}

// AppendTSZ appends points in the format gorilla-tsz, go-tsz's block. It refuses
// a start or a time outside 0 to 2^32-1, and a first time that is not 0 to 16383
// after start.
func AppendTSZ(dst []byte, start int64, points []Point) ([]byte, error) {
	if uint64(start) > math.MaxUint32 {
		return refuse(dst, "TSZ-TIME-RANGE", -1, "start %d is outside 0 to 2^32-1", start)
	}
	inRange := 0
	for inRange < len(points) && uint64(points[inRange].Time) <= math.MaxUint32 {
		inRange++
	}
	w := bitio.NewWriter(dst)
	w.Write(uint64(start), 32)
	if err := writePoints(&w, &tszLayout, start, points[:inRange]); err != nil {
		return dst, err
	}
	if inRange < len(points) {
		return refuse(dst, "TSZ-TIME-RANGE", inRange, "time %d is outside 0 to 2^32-1", points[inRange].Time)
	}
	w.Write(endMarker<<1, endMarkerBits+1)
	return w.Finish(), nil
}

// DecodeTSZ appends the points of a gorilla-tsz stream.
func DecodeTSZ(dst []Point, stream []byte, limit int) ([]Point, error) {
	if limit <= 0 {
		limit = codecerr.DefaultLimit
	}
	r := bitio.NewReader(stream)
	s := series{layout: &tszLayout, time: int64(r.Read(32, "start"))}
	all := dst
	// The end marker of an empty block begins like a first point, but is too short for one.
	if r.Left() >= firstDeltaBits+64 || !atEndMarker(&r) {
		all = append(all, s.readFirst(&r))
	}
	for r.OK() && !atEndMarker(&r) {
		count := len(all) - len(dst)
		if count == limit {
			at := r.Pos
			s.readDod(&r) // what follows may be a cut end marker, not a point
			frame.Limit(&r, uint64(count)+1, limit, at)
			break
		}
		room := cap(all) - len(all)
		if room == 0 {
			room = r.Affordable(pointsToCome(&r, count), minPointBits)
		}
		grown, points := bitio.Extend(all, min(room, limit-count))
		all = grown[:len(all)+s.readAll(&r, points)]
	}
	r.Read(endMarkerBits, "end marker")
	if r.OK() && r.Left() == 0 {
		r.Fail(bitio.Cut, "TSZ-END-LAST-BIT", r.Pos, "the end marker's last bit is missing")
	}
	if r.Read(1, "last end bit") != 0 {
		r.Invalid("TSZ-END-LAST-BIT", 1, "the end marker's last bit is 1")
	}
	return finish(&r, dst, all)
}

// pointsToCome estimates how many points are left, from the bits per point so far. Growing
// the output only by doubling would hold a long block's points twice while they are copied.
func pointsToCome(r *bitio.Reader, count int) int {
	const sample = 1 << 12
	if count < sample {
		return count + 64
	}
	return max(count, int(min(1.125*float64(count)*float64(r.Left())/float64(r.Pos), math.MaxInt32)))
}

func writePoints(w *bitio.Writer, l *layout, start int64, points []Point) error {
	if len(points) == 0 {
		return nil
	}
	s := series{layout: l, time: points[0].Time, delta: points[0].Time - start}
	if uint64(s.delta) > maxFirstDelta {
		return codecerr.Refused("GORILLA-FIRST-DELTA-RANGE", 0,
			"time %d is not 0 to %d after start %d", s.time, maxFirstDelta, start)
	}
	w.Write(uint64(s.delta), firstDeltaBits)
	s.values.Write(w, math.Float64bits(points[0].Value))
	if row := 1 + s.writeAll(w, points[1:]); row < len(points) {
		return codecerr.Refused("GORILLA-DOD-RANGE", row,
			"delta of delta %d does not fit in 32 bits", points[row].Time-s.time-s.delta)
	}
	return nil
}

func (s *series) readFirst(r *bitio.Reader) Point {
	s.delta = int64(r.Read(firstDeltaBits, "first delta"))
	return s.readPoint(r)
}
