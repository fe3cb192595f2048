package bench

import (
	"runtime"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
)

func TestOurOwnCodecsAreTimedOnOneCore(t *testing.T) {
	before := runtime.GOMAXPROCS(0)
	cores := &codec.Format{Encode: func(dst, _ []byte, _ codec.Params) ([]byte, error) {
		return append(dst, byte(runtime.GOMAXPROCS(0))), nil
	}}
	outcome, err := new(local).Call(t.Context(), port.Request{Op: codec.Encode, Format: cores})
	if after := runtime.GOMAXPROCS(0); err != nil || outcome.Payload[0] != 1 || after != before {
		t.Errorf("the codec had %v cores (%v), and %d of %d are left", outcome.Payload, err, after, before)
	}
}
