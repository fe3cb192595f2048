package gorilla

import (
	"math"

	"github.com/tickproof/tickproof/codec/internal/bitio"
)

// layout says how one format writes its times.
type layout struct {
	short    [3]bucket // the buckets after the prefixes 10, 110 and 1110
	widest   uint64    // the width of the last bucket, which follows 1111 and is in two's complement
	timeMask int64     // times wrap to these bits (TSZ-TIME-WRAP)
	marksEnd bool      // an end marker follows the last point (TSZ-END-MARKER)
	// chunk selects Prometheus's framing: two points, not one, come before the first
	// delta of delta, their times are varints, and a zero byte may follow the stream.
	chunk bool
}

// bucket holds the low bits of a delta of delta from 1-half to half (DOD-POSITIVE-EDGE).
type bucket struct {
	half   int64
	mask   uint64 // selects those low bits
	prefix uint64 // already shifted to stand above them
	size   uint64 // in bits, the prefix included
}

func shortBuckets(widths ...uint64) (short [3]bucket) {
	for i, width := range widths {
		prefix, prefixBits := uint64(4<<i-2), uint64(i)+2 // 10, 110, 1110
		short[i] = bucket{half: 1 << (width - 1), mask: 1<<width - 1, prefix: prefix << width, size: prefixBits + width}
	}
	return short
}

var (
	paperLayout      = layout{short: shortBuckets(7, 9, 12), widest: 32, timeMask: -1}
	tszLayout        = layout{short: shortBuckets(7, 9, 12), widest: 32, timeMask: math.MaxUint32, marksEnd: true}
	prometheusLayout = layout{short: shortBuckets(14, 17, 20), widest: 64, timeMask: -1, chunk: true}
	xorLayout        = layout{} // gorilla-xor has no times
)

const (
	widestPrefix     = 0b1111
	widestPrefixBits = 4
	endMarker        = 1<<endMarkerBits - 1
	endMarkerBits    = widestPrefixBits + 32
)

// misses is 1 if dod is outside the bucket, and otherwise 0: the sign bit of its distance from either edge.
func (b *bucket) misses(dod int64) uint64 { return uint64((dod+b.half-1)|(b.half-dod)) >> 63 }

// value returns the delta of delta in the low bits of code (DOD-NEGATIVE).
func (b *bucket) value(code uint64) int64 { return int64((code+uint64(b.half)-1)&b.mask) - b.half + 1 }

// shortFor returns the first short bucket that holds dod, which must fit the last one (DOD-SMALLEST-BUCKET).
// Real timestamps change bucket unpredictably, so it counts misses instead of branching.
func (l *layout) shortFor(dod int64) *bucket {
	return &l.short[l.short[0].misses(dod)+l.short[1].misses(dod)]
}

// shortAt returns the bucket whose prefix, 10, 110 or 1110, is at the top of word.
func (l *layout) shortAt(word uint64) *bucket {
	secondBit, thirdBit := word>>62&1, word>>61&1
	return &l.short[secondBit+secondBit&thirdBit]
}

// writeDod reports false if dod is too wide for the layout (GORILLA-DOD-RANGE).
func (l *layout) writeDod(w *bitio.Writer, dod int64) bool {
	if l.timeMask == math.MaxUint32 {
		dod = int64(int32(dod))
	}
	switch {
	case dod == 0:
		w.Write(0, 1)
	case l.short[2].misses(dod) == 0:
		b := l.shortFor(dod)
		w.Write(b.prefix|uint64(dod)&b.mask, uint(b.size))
	case l.widest == 32 && dod != int64(int32(dod)):
		return false
	default:
		w.Write(widestPrefix, widestPrefixBits)
		w.Write(uint64(dod)&(1<<l.widest-1), uint(l.widest))
	}
	return true
}

func (l *layout) readDod(r *bitio.Reader) int64 {
	const name = "delta of delta"
	switch ones := r.Prefix(widestPrefixBits, "time prefix"); ones {
	case 0:
		return 0
	case widestPrefixBits:
		return int64(r.Read(uint(l.widest), name)) << (64 - l.widest) >> (64 - l.widest) // DOD-WIDE-NEGATIVE
	default:
		b := &l.short[ones-1]
		return b.value(r.Read(uint(b.size)-ones-1, name))
	}
}

func atEndMarker(r *bitio.Reader) bool { return r.Peek()>>(64-endMarkerBits) == endMarker }
