package randomcase

import "github.com/tickproof/tickproof/internal/synthetic/series"

type random struct{ *series.Rand }

func (r random) oneIn(n int) bool { return r.Below(n) == 0 }

func (r random) between(low, high int) int { return low + r.Below(high-low+1) }

// bits returns a number of at most width bits.
func (r random) bits(width int) uint64 { return r.Word() >> (64 - width) }

func (r random) signed(size int64) int64 {
	if r.oneIn(2) {
		return -size
	}
	return size
}

// nearPower returns 2^exponent or a neighbour of it, with either sign.
func (r random) nearPower(exponent int) int64 {
	return r.signed(1<<exponent + int64(r.between(-1, 1)))
}

func pick[T any](r random, options ...T) T { return options[r.Below(len(options))] }
