package conformance

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"

	"github.com/tickproof/tickproof/internal/port"
)

// memoryWatch fails a call that takes too much memory. The codec shares its
// process with the judge, so the call cannot be stopped, only judged afterwards.
type memoryWatch struct {
	port.Port
	limit, residentAtStart int64
}

func watchMemory(open port.Opener, limit int64) port.Opener {
	return func(ctx context.Context) (port.Port, error) {
		p, err := open(ctx)
		return memoryWatch{p, limit, residentBytes()}, err
	}
}

func (w memoryWatch) Call(ctx context.Context, request port.Request) (port.Outcome, error) {
	before := allocatedBytes()
	outcome, err := w.Port.Call(ctx, request)
	if allocatedBytes()-before <= w.limit {
		return outcome, err
	}
	// As for an adapter, memory counts only once it has been touched.
	if grown := residentBytes() - w.residentAtStart; grown > w.limit {
		message := fmt.Sprintf("%d MiB resident, and the limit is %d MiB", grown>>20, w.limit>>20)
		outcome = port.Outcome{Status: port.OutOfMemory, Message: message}
	}
	debug.FreeOSMemory() // or the next call would be charged for it
	return outcome, err
}

func allocatedBytes() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// residentBytes is 0 on systems other than Linux.
func residentBytes() int64 {
	text, _ := os.ReadFile("/proc/self/statm")
	var mappedPages, residentPages int64
	_, _ = fmt.Sscan(string(text), &mappedPages, &residentPages)
	return residentPages * int64(os.Getpagesize())
}
