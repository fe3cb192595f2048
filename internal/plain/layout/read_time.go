package layout

import (
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/internal/plain"
)

// headTime reads the first or the second time.
func (r *reader) headTime(f HeadField) {
	before := r.now
	if f.Coding == LikeLaterRows {
		r.nextTime()
		r.AlsoIf(r.Row == 0 || before.delta != 0 || r.FieldRule(f) == generalFieldRules[f.Field], r.FieldRule(f))
		return
	}
	number := r.field(f)
	if f.Field == FirstTime || f.Field == SecondTime {
		r.now.time = number
		if f.Field == SecondTime {
			r.now.delta = number - before.time
		}
		r.timeRules(number, before.time)
		return
	}
	var wrapped bool
	r.now, wrapped = r.times.after(clock{time: before.time}, number)
	r.Means("%d: time %d", r.now.delta, r.now.time)
	if f.Field == SecondDelta {
		r.deltaRules(r.now.delta, wrapped)
		r.timeRules(r.now.time, before.time)
		return
	}
	if _, greatest := f.Limits(); f.isGorillaFirstDelta() {
		r.RefineIf(number > greatest/2, "GORILLA-FIRST-DELTA-UNSIGNED")
		r.RefineIf(number == greatest, "GORILLA-FIRST-DELTA-MAX")
	}
	r.timeRules(r.now.time, before.time)
	r.deltaRules(r.now.delta, wrapped)
	if f.KeepsInitialDelta {
		r.now.delta = before.delta
	}
}

// nextTime reads a delta of delta.
func (r *reader) nextTime() {
	t, before := r.times, r.now
	index := min(bits.LeadingZeros64(^r.Peek(64)), len(t.Buckets)) - 1
	rule, prefixWidth, width, dod := "DOD-ZERO", 1, 0, int64(0)
	if index != zeroBucket {
		b := &t.Buckets[index]
		_, prefixWidth = t.prefix(index)
		rule, width = r.buckets[index].rule, b.Bits
		dod = b.decode(r.order, r.PeekAt(int64(prefixWidth), width))
		r.dependsOn(r.unknownIn(index, dod))
	}
	var wrapped bool
	r.now, wrapped = t.after(before, dod)
	annotate := func() {
		if !r.Annotating() {
			return
		}
		r.timeRules(r.now.time, before.time)
		r.deltaRules(r.now.delta, wrapped)
		if index != zeroBucket {
			r.bucketRules(index, dod)
		}
	}

	r.Skip("time prefix", int64(prefixWidth), rule)
	r.Choice("DOD-SMALLEST-BUCKET")
	annotate()
	if index != zeroBucket {
		if r.Describing() {
			r.Means("%d bits follow", width)
		}
		r.floating("delta of delta", width, rule)
		annotate()
	}
	if r.Describing() {
		r.Means("%+d: delta %d, time %d", dod, r.now.delta, r.now.time)
	}
}

// timeRules gives the newest field the rules of a time that ports tend to lose.
// A rule about a range of times goes to the row that enters the range.
func (r *reader) timeRules(time, previous int64) {
	first := r.Row == 0
	// A port that takes time 0 for "no point yet" goes wrong one row later.
	r.AlsoIf(time == 0 || !first && previous == 0, "TIME-ZERO")
	r.AlsoIf(!first && time < previous, "TIME-BACKWARDS")
	r.AlsoIf(!first && time == previous, "TIME-REPEATED")
	r.AlsoIf(time < 0 && (first || previous >= 0), "TIME-NEGATIVE")
	if !plain.Fits32(time) && (first || plain.Fits32(previous)) {
		r.AlsoIf(r.times.WrapAt32Bits, "TSZ-TIME-UNSIGNED")
		r.AlsoIf(!r.times.WrapAt32Bits, "TIME-BEYOND-32")
	}
}

func (r *reader) deltaRules(delta int64, wrapped bool) {
	r.AlsoIf(wrapped && r.times.WrapAt32Bits, "TSZ-TIME-WRAP")
	r.AlsoIf(wrapped && !r.times.WrapAt32Bits, "TIME-WRAP")
	r.AlsoIf(!plain.Fits32(delta), "TIME-WIDE-DELTA")
}

func (r *reader) bucketRules(index int, dod int64) {
	b := r.times.Buckets[index]
	r.AlsoIf(dod < 0, b.Sign.negativeRule())
	r.RefineIf(!plain.Fits32(dod), "DOD-BEYOND-32")
	r.RefineIf(b.Sign == LowBits && b.atEdge(dod), "DOD-POSITIVE-EDGE")
	if index > 0 {
		narrower := r.times.Buckets[index-1]
		r.RefineIf(narrower.Sign == LowBits && dod < 0 && narrower.atEdge(dod), "DOD-NEGATIVE-EDGE")
	}
	canonical := r.times.BucketFor(dod)
	r.RefineIf(canonical < index && (dod == 0 || canonical >= 0), "DOD-LOOSE-BUCKET")
	r.RefineIf(b.Range != nil && dod != 0 && !b.Range.Contains(dod), "DOD-OUTSIDE-RANGE")
	r.RefineIf(b.isTwos32() && (dod == math.MinInt32 || dod == math.MaxInt32), "DOD-32-EDGE")
}
