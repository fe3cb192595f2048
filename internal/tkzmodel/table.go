package tkzmodel

// block holds a check word, which identifies its context, and the counters of a segment's nodes 1 to 15.
type block [16]uint32

// bucket holds the two blocks that a hash may use.
type bucket [2]block

const (
	bucketBits = 5 // log2 of the counters in a bucket
	// MaxDenseBits is the largest table that is ever allocated whole.
	MaxDenseBits = 22
	// denseCountersPerTick keeps a short chunk from paying to clear a large table: above
	// this many counters for each tick, the sparse table is used.
	denseCountersPerTick = 256
	slabBuckets          = 512
)

// find returns the bucket's block for a hash. If it has none, the less used block is reset for it (TKZ-REPLACE).
func (m *model) find(b *bucket, hash, first uint32) *block {
	check := hash | 1
	chosen, other := &b[first&1], &b[^first&1]
	switch {
	case chosen[0] == check:
		return chosen
	case other[0] == check:
		return other
	case other[1]&maxCount < chosen[1]&maxCount:
		chosen = other
	}
	m.replaced = m.replaced || chosen[0] != 0
	*chosen = newBlock
	chosen[0] = check
	return chosen
}

var newBlock = func() (b block) {
	for node := 1; node < len(b); node++ {
		b[node] = NewCounter
	}
	return b
}()

// sparseTable behaves as a whole table but holds only the buckets in use, so
// that a header that asks for a large table costs little time or memory.
type sparseTable struct {
	places []uint32 // by bucket number: 1 + its position in used, or 0
	used   []*slab
	count  uint32
}

type slab struct {
	buckets [slabBuckets]bucket
	numbers [slabBuckets]uint32
}

func (t *sparseTable) reset(buckets int) {
	for i := range t.count {
		t.places[t.used[i/slabBuckets].numbers[i%slabBuckets]] = 0
	}
	t.count = 0
	if len(t.places) < buckets {
		t.places = make([]uint32, buckets)
	}
}

func (t *sparseTable) bucket(number uint32) *bucket {
	if place := t.places[number]; place != 0 {
		return &t.used[(place-1)/slabBuckets].buckets[(place-1)%slabBuckets]
	}
	if int(t.count/slabBuckets) == len(t.used) {
		t.used = append(t.used, new(slab))
	}
	s, i := t.used[t.count/slabBuckets], t.count%slabBuckets
	t.count++
	t.places[number] = t.count
	s.buckets[i], s.numbers[i] = bucket{}, number
	return &s.buckets[i]
}
