package port

import (
	"time"

	"github.com/tickproof/tickproof/codec"
)

const (
	// leastTimedSize is the size, in bytes, from which a call's time shows the codec's speed and not its overhead.
	leastTimedSize = 256 << 10
	// paceMargin leaves room for a codec whose time grows with the square of its input,
	// between the corpus's series of 2^16 rows and those of 2^20.
	paceMargin = 20
)

// pace remembers how slow a port has been on large calls. The time that is allowed
// for a large call suits the slowest ports, and a quick one that hangs need not be waited for so long.
type pace map[work]float64 // nanoseconds a byte

type work struct {
	format *codec.Format
	op     codec.Op
}

func (p pace) note(request Request, took time.Duration) {
	if request.Size() >= leastTimedSize && request.Repeat == 0 {
		key := work{request.Format, request.Op}
		p[key] = max(p[key], float64(took)/float64(request.Size()))
	}
}

// allowance returns the most time that a request's size can need, or 0 if that is not known.
func (p pace) allowance(request Request) time.Duration {
	if request.Repeat > 0 {
		return 0
	}
	return time.Duration(paceMargin * p[work{request.Format, request.Op}] * float64(request.Size()))
}
