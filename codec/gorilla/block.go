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
	if err := writeBlock(&w, &paperLayout, start, points); err != nil {
		return dst, err
	}
	return w.Finish(), nil
}

// DecodeBlock appends the count points of a gorilla stream. A negative count is
// above every limit.
func DecodeBlock(dst []Point, stream []byte, count, limit int) ([]Point, error) {
	d := openBlock(stream, count, limit)
	return d.decodeCounted(dst)
}

func openBlock(stream []byte, count, limit int) decoder {
	r := bitio.NewReader(stream)
	s := series{layout: &paperLayout, time: int64(r.Read(64, "start"))}
	count = frame.Limit(&r, uint64(count), limit, 0)
	return decoder{r: r, series: s, count: count}
}

// AppendTSZ appends points in the format gorilla-tsz, go-tsz's block. It refuses
// a start or a time outside 0 to 2^32-1, and a first time that is not 0 to 16383
// after start.
func AppendTSZ(dst []byte, start int64, points []Point) ([]byte, error) {
	if !fitsTSZ(start) {
		return dst, refuseTSZ("start", -1, start)
	}
	inRange := 0
	for inRange < len(points) && fitsTSZ(points[inRange].Time) {
		inRange++
	}
	w := bitio.NewWriter(dst)
	w.Write(uint64(start), 32)
	if err := writeBlock(&w, &tszLayout, start, points[:inRange]); err != nil {
		return dst, err
	}
	if inRange < len(points) {
		return dst, refuseTSZ("time", inRange, points[inRange].Time)
	}
	writeEndMarker(&w)
	return w.Finish(), nil
}

func fitsTSZ(time int64) bool { return uint64(time) <= math.MaxUint32 }

func refuseTSZ(what string, row int, time int64) error {
	return codecerr.Refused("TSZ-TIME-RANGE", row, "%s %d is outside 0 to 2^32-1", what, time)
}

// writeEndMarker ends a gorilla-tsz block (TSZ-END-MARKER, TSZ-END-ZERO).
func writeEndMarker(w *bitio.Writer) { w.Write(endMarker<<1, endMarkerBits+1) }

// DecodeTSZ appends the points of a gorilla-tsz stream.
func DecodeTSZ(dst []Point, stream []byte, limit int) ([]Point, error) {
	d, all := openTSZ(stream, limit), dst
	for d.more() {
		room := cap(all) - len(all)
		if room == 0 {
			room = d.r.Affordable(pointsToCome(&d.r, d.rows), minPointBits)
		}
		grown, points := bitio.Extend(all, min(room, d.count-d.rows))
		all = grown[:len(all)+d.readPoints(points)]
	}
	return finish(&d, dst, all)
}

func openTSZ(stream []byte, limit int) decoder {
	if limit <= 0 {
		limit = codecerr.DefaultLimit
	}
	r := bitio.NewReader(stream)
	s := series{layout: &tszLayout, time: int64(r.Read(32, "start"))}
	count := 0
	// The end marker of an empty block begins like a first point, but is too short for one.
	if r.Left() >= firstDeltaBits+64 || !atEndMarker(&r) {
		count = limit
	}
	return decoder{r: r, series: s, count: count}
}

// readEndMarker reads what follows the last point of a gorilla-tsz block, or the last that the limit allows.
func (s *series) readEndMarker(r *bitio.Reader, limit int) {
	if !atEndMarker(r) {
		at := r.Pos
		s.readDod(r) // what follows may be a cut end marker, not a point
		frame.Limit(r, uint64(limit)+1, limit, at)
	}
	r.Read(endMarkerBits, "end marker")
	if r.OK() && r.Left() == 0 {
		r.Fail(bitio.Cut, "TSZ-END-LAST-BIT", r.Pos, "the end marker's last bit is missing")
	}
	if r.Read(1, "last end bit") != 0 {
		r.Invalid("TSZ-END-LAST-BIT", 1, "the end marker's last bit is 1")
	}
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

func writeBlock(w *bitio.Writer, l *layout, start int64, points []Point) error {
	if len(points) == 0 {
		return nil
	}
	if err := checkFirstTime(start, points[0].Time); err != nil {
		return err
	}
	s := series{layout: l, time: start}
	if row := s.writePoints(w, points); row < len(points) {
		return refuseDod(row, points[row].Time-s.time-s.delta)
	}
	return nil
}

func checkFirstTime(start, time int64) error {
	if uint64(time-start) > maxFirstDelta {
		return codecerr.Refused("GORILLA-FIRST-DELTA-RANGE", 0,
			"time %d is not 0 to %d after start %d", time, maxFirstDelta, start)
	}
	return nil
}

func refuseDod(row int, dod int64) error {
	return codecerr.Refused("GORILLA-DOD-RANGE", row, "delta of delta %d does not fit in 32 bits", dod)
}
