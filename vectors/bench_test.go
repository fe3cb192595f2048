package vectors

import (
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/vectors/internal/stored"
)

func BenchmarkLoadEverything(b *testing.B) {
	for b.Loop() {
		for _, f := range codec.All() {
			if _, err := loadFormat(corpus, f, func(*stored.Line) bool { return true }); err != nil {
				b.Fatal(err)
			}
		}
	}
}
