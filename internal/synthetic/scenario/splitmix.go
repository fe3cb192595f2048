package scenario

// SplitMix64 is the random source of the scenarios. Its value is its state, so
// SplitMix64(seed) starts a sequence, which is the same on every platform.
type SplitMix64 uint64

// Uint64 returns the next word. With it, *SplitMix64 is a math/rand/v2 Source.
func (s *SplitMix64) Uint64() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Float64 returns the next word's top 53 bits over 2^53.
func (s *SplitMix64) Float64() float64 { return float64(float64(s.Uint64()>>11) / (1 << 53)) }

// Chance reports true with probability p.
func (s *SplitMix64) Chance(p float64) bool { return s.Float64() < p }

// geometric starts at 1 and goes up with probability p, to at most 1000.
func (s *SplitMix64) geometric(p float64) int64 {
	n := int64(1)
	for n < 1000 && s.Chance(p) {
		n++
	}
	return n
}
