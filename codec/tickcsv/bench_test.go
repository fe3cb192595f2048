package tickcsv_test

import (
	"testing"

	"github.com/tickproof/tickproof/codec/tickcsv"
	"github.com/tickproof/tickproof/internal/synthetic/futures"
)

func forPresets(b *testing.B, run func(b *testing.B, text []byte)) {
	for _, p := range futures.All() {
		b.Run(p.Name, func(b *testing.B) {
			text := p.Generate(p.Rows)
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			run(b, text)
		})
	}
}

func BenchmarkEncode(b *testing.B) {
	forPresets(b, func(b *testing.B, text []byte) {
		var stream []byte
		for b.Loop() {
			stream = tickcsv.Encode(stream[:0], text)
		}
		b.ReportMetric(float64(len(text))/float64(len(stream)), "ratio")
	})
}

func BenchmarkDecode(b *testing.B) {
	forPresets(b, func(b *testing.B, text []byte) {
		stream := tickcsv.Encode(nil, text)
		for b.Loop() {
			if _, err := tickcsv.Decode(text[:0], stream, len(text)); err != nil {
				b.Fatal(err)
			}
		}
	})
}
