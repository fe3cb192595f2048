package codec_test

import (
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
	"github.com/tickproof/tickproof/internal/words"
)

// BenchmarkColumns goes through many chunks, because a processor learns the
// branches of a single one.
func BenchmarkColumns(b *testing.B) {
	const chunks, chunkRows = 50, 10_000
	for _, s := range scenario.All() {
		c := s.Generate(chunks * chunkRows)
		points := make([]gorilla.Point, len(c.Price))
		for i, price := range c.Price {
			points[i] = gorilla.Point{Time: int64(i), Value: price}
		}
		for _, name := range columnFormats {
			f, values := formatNamed(b, name), words.Wire(c.Price)
			switch {
			case f.Schema == codec.PointSchema:
				values = words.Wire(points)
			case name == "tickpack-time":
				values = words.Wire(c.Time)
			case name == "tickpack-size":
				values = words.Wire(c.Size)
			}
			inputs := slices.Collect(slices.Chunk(values, len(values)/chunks))
			var streams [][]byte
			for _, input := range inputs {
				stream, err := f.Encode(nil, input, nil)
				if err != nil {
					b.Fatal(err)
				}
				streams = append(streams, stream)
			}
			buf, p := make([]byte, 2*len(inputs[0])), f.WithCount(nil, inputs[0])
			for op, call := range []func(int) ([]byte, error){
				func(i int) ([]byte, error) { return f.Encode(buf[:0], inputs[i], nil) },
				func(i int) ([]byte, error) { return f.Decode(buf, streams[i], p, 0) },
			} {
				b.Run(name+[]string{"/encode/", "/decode/"}[op]+s.Name, func(b *testing.B) {
					b.SetBytes(int64(len(inputs[0])))
					for i := 0; b.Loop(); i++ {
						if _, err := call(i % chunks); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}
