package vectors

import (
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/corpusline"
)

func BenchmarkLoadEverything(b *testing.B) {
	for b.Loop() {
		for _, f := range codec.All() {
			if _, err := loadFormat(corpus, f, func(*corpusline.Line) bool { return true }); err != nil {
				b.Fatal(err)
			}
		}
	}
}
