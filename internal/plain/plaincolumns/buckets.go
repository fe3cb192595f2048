package plaincolumns

// Bucket describes one way to write a delta of delta, for code that makes streams by hand.
type Bucket struct {
	Prefix      uint64
	PrefixWidth int
	// Width is the number of bits after the prefix. They hold the low bits of the delta of delta plus Bias.
	Width int
	Bias  int64
	Rule  string
}

// TickpackBuckets returns the buckets that follow `0` in tickpack-time, narrowest first.
func TickpackBuckets() (buckets []Bucket) {
	for i, b := range timeBuckets {
		prefix, prefixWidth := bucketPrefix(i)
		buckets = append(buckets, Bucket{prefix, prefixWidth, b.width, int64(b.encode(0)), b.rule})
	}
	return buckets
}
