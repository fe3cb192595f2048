package bench

import (
	"math/bits"
	"time"
)

// workloadName stands in every report, whose costs are in units of this
// workload. Any change to this file's arithmetic makes all stored baselines wrong, and
// needs a new name. For that reason it shares no code with the codecs or with a
// library, which get faster.
const workloadName = "xor-pack-1"

// workloadInput is a fixed walk in which half of the values repeat.
var workloadInput = func() (values [512]uint64) {
	state, value := uint64(1), uint64(0x4059_0000_0000_0000)
	for i := range values {
		state = state*6364136223846793005 + 1442695040888963407
		if state>>63 == 0 {
			value ^= state >> 24 &^ (1<<(state>>58) - 1)
		}
		values[i] = value
	}
	return values
}()

// workloadUnit packs XORs into bits. It resembles a codec so that a busy
// core or a slower processor costs it about what they cost a codec.
//
//go:noinline
func workloadUnit(out *[512]uint64) (checksum uint64) {
	var previous, pending uint64
	filled, written := 0, 0
	for _, value := range &workloadInput {
		field, width := value^previous, 1
		previous = value
		if field != 0 {
			field >>= bits.TrailingZeros64(field)
			width = bits.Len64(field)
		}
		pending |= field << filled
		if filled += width; filled >= 64 {
			out[written%len(out)] = pending
			written++
			checksum = bits.RotateLeft64(checksum, 7) ^ pending
			filled -= 64
			pending = field >> (width - filled)
		}
	}
	return checksum
}

// timeWorkload returns the time of some units of the workload.
func timeWorkload(units int) time.Duration {
	var out [512]uint64
	start := time.Now()
	for range units {
		workloadUnit(&out)
	}
	return time.Since(start)
}

// chainUnit is one long dependency, so its time follows the clock and little else.
//
//go:noinline
func chainUnit(x uint32) uint32 {
	for range 512 {
		x = x*x + 1
	}
	return x
}

// timeChain returns the time of some units of the chain.
func timeChain(units int) time.Duration {
	start, x := time.Now(), uint32(3)
	for range units {
		x = chainUnit(x)
	}
	return time.Since(start)
}
