package layout

import (
	"math"
	"slices"

	"github.com/tickproof/tickproof/internal/plain"
)

// Contains reports whether a number is in the range.
func (r Range) Contains(number int64) bool {
	return r.Min <= number && number <= r.Max && !slices.Contains(r.Except, number)
}

// Limits returns the least and the greatest delta of delta that the field holds.
func (b Bucket) Limits() (least, greatest int64) {
	if b.Bits == 64 {
		return math.MinInt64, math.MaxInt64
	}
	half := int64(1) << (b.Bits - 1)
	switch b.Sign {
	case LowBits:
		return 1 - half, half
	case TwosComplement, Zigzag:
		return -half, half - 1
	}
	return -half, half
}

// Holds reports whether the field can spell a delta of delta.
func (b Bucket) Holds(dod int64) bool {
	least, greatest := b.Limits()
	return least <= dod && dod <= greatest && (dod != 0 || b.Sign.spellsZero())
}

// takes reports whether the encoder would use the bucket, if no narrower one served.
func (b Bucket) takes(dod int64) bool {
	return dod != 0 && b.Holds(dod) && (b.Range == nil || b.Range.Contains(dod))
}

func (s Sign) spellsZero() bool { return s == LowBits || s == TwosComplement || s == Zigzag }

// atEdge reports whether a delta of delta is 2^(n-1) or its negative.
func (b Bucket) atEdge(dod int64) bool { return dod == 1<<(b.Bits-1) || dod == -1<<(b.Bits-1) }

// encode returns the field's bits in stream order.
func (b Bucket) encode(order BitOrder, dod int64) uint64 {
	number, negative, sizeBits := uint64(dod), uint64(dod)>>63, b.Bits-1
	switch b.Sign {
	case Zigzag:
		number = plain.Zigzag(dod)
	case ZigzagLessOne:
		number = plain.Zigzag(dod) - 1
	case Biased:
		number += 1<<sizeBits - 1 + negative
	case SignThenSize:
		return negative<<sizeBits | order.arrange(uint64(max(dod, -dod))-1, sizeBits)
	case SizeThenSign:
		return order.arrange(uint64(max(dod, -dod))-1, sizeBits)<<1 | negative
	}
	return order.arrange(number, b.Bits)
}

func (b Bucket) decode(order BitOrder, field uint64) int64 {
	number, sizeBits := order.arrange(field, b.Bits), b.Bits-1
	switch b.Sign {
	case LowBits:
		return signExtend(number-1, b.Bits) + 1
	case Zigzag:
		return plain.Unzigzag(number)
	case ZigzagLessOne:
		return plain.Unzigzag(number + 1)
	case Biased:
		return int64(number - 1<<sizeBits + number>>sizeBits)
	case SignThenSize:
		return withSign(order.arrange(field, sizeBits)+1, field>>sizeBits)
	case SizeThenSign:
		return withSign(order.arrange(field>>1, sizeBits)+1, field&1)
	}
	return signExtend(number, b.Bits)
}

func withSign(size, negative uint64) int64 {
	if negative == 1 {
		return -int64(size)
	}
	return int64(size)
}

// prefix returns the bits that stand before a bucket.
func (t *Times) prefix(index int) (value uint64, width int) {
	if index == len(t.Buckets)-1 {
		return plain.Ones(index + 1), index + 1
	}
	return plain.Ones(index+1) << 1, index + 2
}

// Prefix returns the bits that stand before a bucket.
func (t *Times) Prefix(index int) Bits {
	var w bitWriter
	w.code(t.prefix(index))
	return w.text()
}

// Spell returns a bucket's field for a delta of delta. Of one that is too wide, it has the low bits.
func (b Bucket) Spell(order BitOrder, dod int64) Bits {
	var w bitWriter
	w.code(b.encode(order, dod), b.Bits)
	return w.text()
}

// BucketFor returns the index of the bucket that the encoder uses for a delta of delta other than 0, or -1.
func (t *Times) BucketFor(dod int64) int {
	for i := range t.Buckets {
		if t.Buckets[i].takes(dod) {
			return i
		}
	}
	return -1
}

// clock is a time and the delta that led to it.
type clock struct{ time, delta int64 }

// after returns the clock one delta of delta later, and whether a sum wrapped.
func (t *Times) after(now clock, dod int64) (next clock, wrapped bool) {
	delta := now.delta + dod
	if t.WrapAt32Bits {
		next.delta = int64(int32(delta))
		next.time = int64(uint32(now.time + next.delta))
		return next, next.delta != delta || next.time != now.time+next.delta
	}
	return clock{now.time + delta, delta}, plain.SumOverflows(now.delta, dod) || plain.SumOverflows(now.time, delta)
}

// toward returns the delta of delta that leads to time.
func (t *Times) toward(now clock, time int64) int64 {
	dod := time - now.time - now.delta
	if t.WrapAt32Bits {
		return int64(int32(dod))
	}
	return dod
}
