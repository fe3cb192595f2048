package plaincolumns

import (
	"math"

	"github.com/tickproof/tickproof/internal/plain"
)

// spelling is how a bucket's bits stand for a delta of delta.
type spelling int

const (
	biased     spelling = iota // plus 2^(width-1) - 1
	complement                 // two's complement
)

type bucket struct {
	width    int
	spelling spelling
	rule     string
}

func (b bucket) half() int64 { return 1 << (b.width - 1) }

func (b bucket) holds(dod int64) bool {
	return b.decode(b.encode(dod)) == dod
}

func (b bucket) encode(dod int64) uint64 {
	if b.spelling == biased {
		dod += b.half() - 1
	}
	return uint64(dod) & plain.Ones(b.width)
}

func (b bucket) decode(field uint64) int64 {
	if b.spelling == biased {
		return int64(field) - (b.half() - 1)
	}
	return int64(field<<(64-b.width)) >> (64 - b.width)
}

// timeBuckets follow the prefixes 10, 110 and so on; the last prefix has no 0.
var timeBuckets = []bucket{
	{7, biased, "TIME-BUCKET-7"}, {9, biased, "TIME-BUCKET-9"}, {12, biased, "TIME-BUCKET-12"},
	{32, complement, "TIME-BUCKET-32"}, {64, complement, "TIME-BUCKET-64"},
}

// bucketPrefix returns the bits that stand before a bucket.
func bucketPrefix(index int) (value uint64, width int) {
	if index == len(timeBuckets)-1 {
		return plain.Ones(index + 1), index + 1
	}
	return plain.Ones(index+1) << 1, index + 2
}

// clock is a time and the delta that led to it.
type clock struct{ time, delta int64 }

// after returns the clock one delta of delta later, and whether a sum wrapped.
func (now clock) after(dod int64) (next clock, wrapped bool) {
	next.delta = now.delta + dod
	next.time = now.time + next.delta
	return next, plain.SumOverflows(now.delta, dod) || plain.SumOverflows(now.time, next.delta)
}

// timeRules gives the newest field the rules of a time that ports tend to lose.
// A rule about a range of times goes to the row that enters the range.
func (r *reader) timeRules(time, previous int64) {
	first := r.Row <= 0
	// A port that takes time 0 for "no point yet" goes wrong one row later.
	r.AlsoIf(time == 0 || !first && previous == 0, "TIME-ZERO")
	r.AlsoIf(!first && time < previous, "TIME-BACKWARDS")
	r.AlsoIf(!first && time == previous, "TIME-REPEATED")
	r.AlsoIf(time < 0 && (first || previous >= 0), "TIME-NEGATIVE")
	r.AlsoIf(!plain.Fits32(time) && (first || plain.Fits32(previous)), "TIME-BEYOND-32")
}

// nextTime reads a delta of delta.
func (r *reader) nextTime(now clock) clock {
	index := -1
	for index < len(timeBuckets)-1 && r.PeekAt(int64(index+1), 1) == 1 {
		index++
	}
	b, prefixWidth, dod := bucket{rule: "DOD-ZERO"}, 1, int64(0)
	if index >= 0 {
		b = timeBuckets[index]
		_, prefixWidth = bucketPrefix(index)
		dod = b.decode(r.PeekAt(int64(prefixWidth), b.width))
	}
	next, wrapped := now.after(dod)
	annotate := func() {
		r.timeRules(next.time, now.time)
		r.AlsoIf(wrapped, "TIME-WRAP")
		r.AlsoIf(!plain.Fits32(next.delta), "TIME-WIDE-DELTA")
		if index >= 0 {
			r.bucketRules(index, dod)
		}
	}

	r.Skip("time prefix", int64(prefixWidth), b.rule)
	r.Choice("DOD-SMALLEST-BUCKET")
	annotate()
	if index >= 0 {
		r.Means("%d bits follow", b.width)
		r.floating("delta of delta", b.width, b.rule)
		annotate()
	}
	if r.Describing() {
		r.Means("%+d: delta %d, time %d", dod, next.delta, next.time)
	}
	return next
}

func (r *reader) bucketRules(index int, dod int64) {
	b := timeBuckets[index]
	if dod < 0 {
		r.AlsoIf(b.spelling == biased, "TIME-BIAS-NEGATIVE")
		r.AlsoIf(b.spelling == complement, "DOD-WIDE-NEGATIVE")
	}
	r.RefineIf(!plain.Fits32(dod), "DOD-BEYOND-32")
	r.RefineIf(b.spelling != complement && dod == b.half(), "DOD-POSITIVE-EDGE")
	loose := dod == 0
	if index > 0 {
		narrower := timeBuckets[index-1]
		loose = narrower.holds(dod)
		r.RefineIf(narrower.spelling != complement && dod == -narrower.half(), "DOD-NEGATIVE-EDGE")
	}
	r.RefineIf(loose, "DOD-LOOSE-BUCKET")
	r.RefineIf(b.width == 32 && (dod == math.MinInt32 || dod == math.MaxInt32), "DOD-32-EDGE")
}

// nextTime writes the delta of delta that leads to time. The last bucket must hold it.
func (w *writer) nextTime(now clock, time int64) clock {
	dod := time - now.time - now.delta
	const zero = -1
	indexes := make([]int, 0, 6)
	if dod == 0 {
		indexes = append(indexes, zero)
	}
	for i, b := range timeBuckets {
		if b.holds(dod) {
			indexes = append(indexes, i)
		}
	}
	if i := indexes[w.pick(ChoiceBucket, len(indexes))]; i == zero {
		w.bits(0, 1)
	} else {
		w.bits(bucketPrefix(i))
		w.bits(timeBuckets[i].encode(dod), timeBuckets[i].width)
	}
	next, _ := now.after(dod)
	return next
}

// ReadTime is the plain reader of tickpack-time.
func ReadTime(stream []byte, options plain.Options) *plain.Reading {
	r := newReader(stream, options)
	r.readCount()
	var now clock
	for r.Row = 0; r.Row < r.count && r.OK(); r.emit(uint64(now.time)) {
		if r.Row > 0 {
			now = r.nextTime(now)
			r.AlsoIf(r.Row == 1, "TIME-FIRST-DELTA")
			continue
		}
		now.time = int64(r.Bits("first time", 64, "TIME-FIRST"))
		r.Means("%d", now.time)
		r.timeRules(now.time, 0)
	}
	return r.finish()
}

// WriteTime is the plain writer of tickpack-time.
func WriteTime(values []byte, choose plain.Chooser) ([]byte, error) {
	times, err := wireWords(values, 1)
	if err != nil {
		return nil, err
	}
	w := newWriter(choose)
	w.varint(uint64(len(times)))
	var now clock
	for row, time := range times {
		if w.row = row; row == 0 {
			w.bits(time, 64)
			now.time = int64(time)
		} else {
			now = w.nextTime(now, int64(time))
		}
	}
	return w.finish(), nil
}
