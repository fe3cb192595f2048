// Package chosen is imported by every mutated package. It says which mutant of
// a build is switched on, and ends a mutant that spins.
package chosen

import (
	"os"
	"strconv"
	"sync/atomic"
	"time"
)

// Mutant is the program's argument; 0 leaves the code as it is.
var Mutant, _ = strconv.Atoi(os.Args[len(os.Args)-1])

// Progress counts the reads of requests.
var Progress atomic.Int64

// spinLimit is processor time, because on a busy machine a short limit by the
// clock would kill sound mutants and flatter the score.
const spinLimit = 2 * time.Second

// The watch starts here, since a mutant can spin while it fills its tables.
func init() {
	go func() {
		var seen int64
		var since time.Duration
		for range time.Tick(100 * time.Millisecond) {
			if now := Progress.Load(); now != seen {
				seen, since = now, processorTime()
			} else if processorTime()-since > spinLimit {
				println("mutant spins")
				os.Exit(1)
			}
		}
	}()
}
