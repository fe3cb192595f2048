package tickpack

import (
	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/frame"
)

// timeBuckets are the short buckets, by the number of ones in the prefix.
var timeBuckets = [4]struct {
	size uint64 // in bits, with the prefix
	zero int64  // the prefix and bias, to which the delta of delta is added (TIME-BIAS-NEGATIVE)
}{{1, 0}, {2 + 7, 0b10<<7 + 63}, {3 + 9, 0b110<<9 + 255}, {4 + 12, 0b1110<<12 + 2047}}

// commonTimeBits is the size of the 32-bit bucket, with its prefix.
const commonTimeBits = 5 + 32

// AppendTimes appends times in the format tickpack-time. They may be in any
// unit and any order.
func AppendTimes(dst []byte, times []int64) []byte {
	w := bitio.NewWriter(dst)
	w.Varint(uint64(len(times)))
	if len(times) == 0 {
		return w.Finish()
	}
	w.Write(uint64(times[0]), 64) // TIME-FIRST
	for i, delta := 1, int64(0); i < len(times); i++ {
		writeDod(&w, times[i]-times[i-1]-delta)
		i += writeCommonTimes(&w, times[i-1:][:2+w.Room(len(times)-i-1, commonTimeBits)])
		delta = times[i] - times[i-1]
	}
	return w.Finish()
}

// writeCommonTimes writes the times after the first two, up to one that needs
// the 64-bit bucket, and returns how many.
func writeCommonTimes(w *bitio.Writer, times []int64) (n int) {
	buf, tail, prev, delta := w.Buf, w.Tail, times[1], times[1]-times[0]
	for times = times[2:]; n < len(times); n++ {
		dod := times[n] - prev - delta
		if dod == 0 {
			tail = tail.Put(buf, 0, 1)
		} else if uint64(dod+2047) < 1<<12 {
			code, width := shortTimeCode(dod)
			tail = tail.Put(buf, code, width)
		} else if dod == int64(int32(dod)) {
			tail = tail.Put(buf, 0b11110<<32|uint64(uint32(dod)), commonTimeBits)
		} else {
			break
		}
		prev, delta = times[n], delta+dod
	}
	w.Tail = tail
	return n
}

// shortTimeCode returns the prefix and bits for a delta of delta from -2047 to
// 2048. Real timestamps change bucket unpredictably, so it uses sign bits instead of branches.
func shortTimeCode(dod int64) (code, width uint64) {
	nonzero := uint64(dod|-dod) >> 63
	beyond7Bits, beyond9Bits := uint64((dod+63)|(64-dod))>>63, uint64((dod+255)|(256-dod))>>63
	bucket := &timeBuckets[(nonzero+beyond7Bits+beyond9Bits)&3]
	return uint64(dod + bucket.zero), bucket.size
}

func writeDod(w *bitio.Writer, dod int64) {
	switch {
	case uint64(dod+2047) < 1<<12:
		code, width := shortTimeCode(dod)
		w.Write(code, uint(width))
	case dod == int64(int32(dod)):
		w.Write(0b11110<<32|uint64(uint32(dod)), commonTimeBits) // TIME-BUCKET-32
	default:
		w.Write(0b11111, 5) // TIME-BUCKET-64
		w.Write(uint64(dod), 64)
	}
}

// DecodeTimes appends the times of a tickpack-time stream.
func DecodeTimes(dst []int64, stream []byte, limit int) ([]int64, error) {
	r := bitio.NewReader(stream)
	count := frame.Count(&r, limit)
	all, times := bitio.Extend(dst, r.Affordable(count, 1))
	if len(times) > 0 {
		times[0] = int64(r.Read(64, "first time"))
	}
	for i, delta := 1, int64(0); i < len(times) && r.OK(); i++ {
		times[i] = times[i-1] + delta + readDod(&r)
		i += readCommonTimes(&r, times[i-1:])
		delta = times[i] - times[i-1]
	}
	if err := frame.End(&r, "STREAM-TRAILING"); err != nil {
		return dst, err
	}
	return all, nil
}

// readCommonTimes is the inverse of writeCommonTimes.
func readCommonTimes(r *bitio.Reader, times []int64) (n int) {
	buf, pos, end := r.Buf, r.Pos, bitio.SafeEnd(r.Buf)
	prev, delta := times[1], times[1]-times[0]
	for times = times[2:]; n < len(times) && pos < end; n++ {
		word := bitio.Load(buf, pos)
		if int64(word) >= 0 {
			pos++
		} else if word>>60 != 0b1111 {
			// The constant is a table, lowest pair first: the top bits 100, 101, 110 and 111 mean bucket 1, 1, 2 and 3.
			bucket := &timeBuckets[0b11_10_01_01>>(word>>60&6)&3]
			delta += int64(word>>(-bucket.size&63)) - bucket.zero
			pos += bucket.size
		} else if word>>59 == 0b11110 {
			delta += int64(word<<5) >> 32
			pos += commonTimeBits
		} else {
			break
		}
		prev += delta
		times[n] = prev
	}
	r.Pos = pos
	return n
}

func readDod(r *bitio.Reader) int64 {
	const name = "delta of delta"
	switch ones := r.Prefix(5, "time prefix"); ones {
	case 4:
		return int64(int32(r.Read(32, name)))
	case 5:
		return int64(r.Read(64, name))
	default:
		width := uint(timeBuckets[ones].size) - ones - 1
		return int64(r.Read(width, name)) - timeBuckets[ones].zero&(1<<width-1)
	}
}
