// Port serves our codecs and nothing else, so that it is quick to link. Its
// argument is the number of the mutant to act as.
package main

import (
	"log"
	"os"
	"runtime"

	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/tools/mutants/chosen"
)

type requests struct{}

func (requests) Read(p []byte) (int, error) {
	defer chosen.Progress.Add(1)
	return os.Stdin.Read(p)
}

func main() {
	runtime.GOMAXPROCS(2) // a codec takes the same paths on every machine
	if err := adapter.Serve(requests{}, os.Stdout, adapter.BuiltinWithUses()); err != nil {
		log.Fatal(err)
	}
}
