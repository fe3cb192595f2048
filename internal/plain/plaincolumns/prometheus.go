package plaincolumns

import (
	"math"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
)

// ReadPrometheus is the plain reader of gorilla-prometheus.
func ReadPrometheus(stream []byte, options plain.Options) *plain.Reading {
	r := newReader(stream, options)
	count := r.Bits("count", 16, "PROM-COUNT")
	r.refineIf(count > math.MaxInt16, "PROM-COUNT-UNSIGNED")
	r.claim(count, 0)
	var now clock
	state := xorState{impliedWindow: true}
	for r.Row = 0; r.Row < r.count && r.OK(); {
		now = r.prometheusTime(now)
		r.emit(uint64(now.time), r.xorValue(&state))
	}
	endsInWholeBytes := count == 1 || count > 1 && !state.repeated && state.window.length%8 == 0
	if endsInWholeBytes && r.Left() == 8 && r.Peek(8) == 0 {
		r.Row = plain.NoRow
		r.Bits("zero byte", 8, "PROM-ZERO-BYTE")
		r.Means("as Prometheus before 3.0 wrote")
		r.Choice("STREAM-END")
	}
	r.readPadding()
	r.readTrailing()
	return r.Finish()
}

func (r *reader) prometheusTime(now clock) clock {
	var next clock
	switch r.Row {
	case 0:
		next.time = r.signed(r.varint("first time", "PROM-FIRST-TIME", ""))
		r.Means("%d", next.time)
	case 1:
		var wrapped bool
		next, wrapped = prometheusTimes.after(now, int64(r.varint("first delta", "PROM-SECOND-TIME", "")))
		r.Means("%d: time %d", next.delta, next.time)
		r.wrapRule(prometheusTimes, wrapped)
		r.alsoIf(!fits32(next.delta), "TIME-WIDE-DELTA")
	default:
		return r.nextTime(prometheusTimes, now)
	}
	r.timeRules(prometheusTimes, next.time, now.time)
	return next
}

// WritePrometheus is the plain writer of gorilla-prometheus.
func WritePrometheus(values []byte, choose plain.Chooser) ([]byte, error) {
	words, err := wireWords(values, 2)
	if err != nil {
		return nil, err
	}
	count := len(words) / 2
	if count > math.MaxUint16 {
		return nil, codecerr.Refused("PROM-COUNT-RANGE", math.MaxUint16, "a chunk holds %d points, not %d", math.MaxUint16, count)
	}
	w := newWriter(choose)
	w.bits(uint64(count), 16)
	var now clock
	state := xorState{impliedWindow: true}
	for row := range count {
		w.row = row
		switch time := int64(words[2*row]); row {
		case 0:
			now.time = time
			w.varint(zigzag(time))
		case 1:
			now = clock{time, time - now.time}
			w.varint(uint64(now.delta))
		default:
			now = w.nextTime(prometheusTimes, now, time)
		}
		w.xorValue(&state, words[2*row+1])
	}
	return w.finish(), nil
}
