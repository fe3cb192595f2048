package tickpack

import "github.com/tickproof/tickproof/internal/bitio"

// timeBuckets are indexed by the number of ones in the prefix. The first four
// hold a delta of delta plus bias; the last two are two's complement.
var timeBuckets = [6]struct {
	width uint
	bias  int64
}{{0, 0}, {7, 63}, {9, 255}, {12, 2047}, {32, 0}, {64, 0}}

// AppendTimes appends times in the format tickpack-time. They may be in any
// unit and any order.
func AppendTimes(dst []byte, times []int64) []byte {
	w := bitio.NewWriter(dst)
	w.Varint(uint64(len(times)))
	if len(times) == 0 {
		return w.Finish()
	}
	w.Write(uint64(times[0]), 64)
	prev, delta := times[0], int64(0)
	for _, t := range times[1:] {
		writeDod(&w, t-prev-delta)
		prev, delta = t, t-prev
	}
	return w.Finish()
}

func writeDod(w *bitio.Writer, dod int64) {
	for ones, bucket := range timeBuckets[:4] {
		if biased := uint64(dod + bucket.bias); biased>>bucket.width == 0 {
			w.Write((1<<ones-1)<<(bucket.width+1)|biased, uint(ones)+1+bucket.width)
			return
		}
	}
	if dod == int64(int32(dod)) {
		w.Write(0b11110<<32|uint64(uint32(dod)), 5+32)
		return
	}
	w.Write(0b11111, 5)
	w.Write(uint64(dod), 64)
}

// DecodeTimes appends the times of a tickpack-time stream.
func DecodeTimes(dst []int64, stream []byte, limit int) ([]int64, error) {
	r := bitio.NewReader(stream)
	count := r.Count(limit)
	all, times := bitio.Extend(dst, r.Affordable(count, 1))
	if len(times) > 0 {
		times[0] = int64(r.Read(64, "first time"))
	}
	delta := int64(0)
	for i := 1; i < len(times) && r.OK(); i++ {
		delta += readDod(&r)
		times[i] = times[i-1] + delta
	}
	if err := r.End("STREAM-TRAILING"); err != nil {
		return dst, err
	}
	return all, nil
}

func readDod(r *bitio.Reader) int64 {
	bucket := timeBuckets[r.Prefix(5, "time control")]
	dod := int64(r.Read(bucket.width, "delta of delta")) - bucket.bias
	if bucket.width == 32 {
		return int64(int32(dod))
	}
	return dod
}
