// Package splitmix is the SplitMix64 random generator. Synthetic data uses it
// in place of math/rand, so that a seed gives the same data in every release of Go.
package splitmix

// Rand is a sequence of random numbers.
type Rand struct{ state uint64 }

// New starts a sequence from a seed.
func New(seed uint64) *Rand { return &Rand{seed} }

// Word returns the next 64 bits.
func (r *Rand) Word() uint64 {
	r.state += 0x9e3779b97f4a7c15
	z := (r.state ^ r.state>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Below returns a number from 0 to n-1.
func (r *Rand) Below(n int) int { return int(r.Word() % uint64(n)) }

// Float64 returns a number from 0 up to, but not including, 1.
func (r *Rand) Float64() float64 { return float64(float64(r.Word()>>11) / (1 << 53)) }

// Chance reports true with probability p.
func (r *Rand) Chance(p float64) bool { return r.Float64() < p }
