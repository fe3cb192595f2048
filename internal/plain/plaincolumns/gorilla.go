package plaincolumns

import (
	"encoding/binary"
	"math"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
)

const (
	twoHours       = 7200
	firstDeltaBits = 14
	maxFirstDelta  = 1<<firstDeltaBits - 1
	firstPointBits = firstDeltaBits + 64
	endMarkerOnes  = 4 + 32
)

// DefaultStart returns the start of a block of points whose encoder is given none.
func DefaultStart(values []byte) int64 {
	if len(values) < 8 {
		return 0
	}
	return roundToTwoHours(int64(binary.LittleEndian.Uint64(values)))
}

func roundToTwoHours(time int64) int64 { return time - (time%twoHours+twoHours)%twoHours }

// readStart reads the header of gorilla and gorilla-tsz.
func (r *reader) readStart(width int, rule string, empty bool) int64 {
	start := int64(r.Bits("start", width, rule))
	r.Means("%d", start)
	byDefault := int64(0)
	if !empty {
		byDefault = roundToTwoHours(start + int64(r.Peek(firstDeltaBits)))
	}
	if start == byDefault {
		r.Choice("GORILLA-START-DEFAULT")
	} else {
		r.Choice("GORILLA-START-GIVEN")
	}
	return start
}

// pointTime reads a time of gorilla or gorilla-tsz. Before the first, now is the start.
func (r *reader) pointTime(code timeCode, now clock) clock {
	if r.Row > 0 {
		next := r.nextTime(code, now)
		r.alsoIf(r.Row == 1 && now.delta != 0, "GORILLA-SECOND-TIME")
		return next
	}
	next, wrapped := code.after(now, int64(r.Bits("first delta", firstDeltaBits, "GORILLA-FIRST-DELTA")))
	r.Means("%d: time %d", next.delta, next.time)
	r.refineIf(next.delta > maxFirstDelta/2, "GORILLA-FIRST-DELTA-UNSIGNED")
	r.refineIf(next.delta == maxFirstDelta, "GORILLA-FIRST-DELTA-MAX")
	r.timeRules(code, next.time, now.time)
	r.wrapRule(code, wrapped)
	return next
}

// ReadGorilla is the plain reader of gorilla, whose caller keeps the count.
func ReadGorilla(stream []byte, count uint64, options plain.Options) *plain.Reading {
	r := newReader(stream, options)
	now := clock{time: r.readStart(64, "GORILLA-HEADER", count == 0)}
	r.claim(count, 0)
	var state xorState
	for r.Row = 0; r.Row < r.count && r.OK(); {
		now = r.pointTime(gorillaTimes, now)
		r.emit(uint64(now.time), r.xorValue(&state))
	}
	r.alsoIf(r.Left() >= 2, "GORILLA-COUNT")
	return r.finish()
}

// ReadTSZ is the plain reader of gorilla-tsz.
func ReadTSZ(stream []byte, options plain.Options) *plain.Reading {
	r := newReader(stream, options)
	endAt := func(skip int64) bool { return r.PeekAt(skip, endMarkerOnes) == ones(endMarkerOnes) }
	empty := r.Left() < 32+firstPointBits && endAt(32)
	if endAt(32 + firstPointBits) {
		r.count = 1
	}
	now := clock{time: r.readStart(32, "TSZ-HEADER", empty)}
	var state xorState
	for r.Row = 0; !empty && r.OK() && (r.Row == 0 || !endAt(0)); {
		bit := r.Offset()
		now = r.pointTime(tszTimes, now)
		if r.Row == options.MaxRows() {
			r.Fail(codecerr.Limit("STREAM-LIMIT", bit, "the block has more points than the limit of %d", r.Row))
		}
		r.emit(uint64(now.time), r.xorValue(&state))
	}
	r.readEndMarker()
	return r.finish()
}

func (r *reader) readEndMarker() {
	rows := r.Row
	r.Row = plain.NoRow
	r.Skip("end marker", endMarkerOnes, "TSZ-END-MARKER")
	r.Means("no more points")
	r.refineIf(rows == 0, "SERIES-EMPTY")
	r.alsoIf(rows == 1, "SERIES-SINGLE")
	missing := r.Left() == 0
	last := r.Bits("last end bit", int(min(1, r.Left())), "TSZ-END-MARKER")
	r.Choice("TSZ-END-ZERO")
	if missing {
		r.Means("missing")
	}
	if missing || last == 1 {
		r.Refine("TSZ-END-LAST-BIT")
		r.Lenient("TSZ-END-LAST-BIT")
	}
}

// WriteGorilla is the plain writer of gorilla.
func WriteGorilla(values []byte, start int64, choose plain.Chooser) ([]byte, error) {
	w := newWriter(choose)
	w.bits(uint64(start), 64)
	if err := w.points(gorillaTimes, values, start); err != nil {
		return nil, err
	}
	return w.finish(), nil
}

// WriteTSZ is the plain writer of gorilla-tsz.
func WriteTSZ(values []byte, start int64, choose plain.Chooser) ([]byte, error) {
	if uint64(start) > math.MaxUint32 {
		return nil, codecerr.Refused("TSZ-TIME-RANGE", -1, "start %d is outside 0 to 2^32-1", start)
	}
	w := newWriter(choose)
	w.bits(uint64(start), 32)
	if err := w.points(tszTimes, values, start); err != nil {
		return nil, err
	}
	w.bits(ones(endMarkerOnes), endMarkerOnes)
	w.bits(0, 1)
	return w.finish(), nil
}

func (w *writer) points(code timeCode, values []byte, start int64) error {
	words, err := wireWords(values, 2)
	if err != nil {
		return err
	}
	var now clock
	var state xorState
	for row := range len(words) / 2 {
		w.row = row
		switch time := int64(words[2*row]); {
		case code.tsz && uint64(time) > math.MaxUint32:
			return codecerr.Refused("TSZ-TIME-RANGE", row, "time %d is outside 0 to 2^32-1", time)
		case row == 0 && uint64(time-start) > maxFirstDelta:
			return codecerr.Refused("GORILLA-FIRST-DELTA-RANGE", row, "the first delta, %d, is outside 0 to %d", time-start, maxFirstDelta)
		case row == 0:
			now = clock{time, time - start}
			w.bits(uint64(now.delta), firstDeltaBits)
		case !fits32(code.toward(now, time)):
			return codecerr.Refused("GORILLA-DOD-RANGE", row, "the delta of delta, %d, needs more than 32 bits", code.toward(now, time))
		default:
			now = w.nextTime(code, now, time)
		}
		w.xorValue(&state, words[2*row+1])
	}
	return nil
}
