package csvimport_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/filecodec"
)

func rowFormats() (formats []*codec.Format) {
	for _, f := range codec.All() {
		if !f.Schema.IsText() && !f.IsTable() { // not every word is a cell of a table
			formats = append(formats, f)
		}
	}
	return formats
}

func write(t testing.TB, f *codec.Format, values []byte) []byte {
	t.Helper()
	var text bytes.Buffer
	w, err := filecodec.NewCSVWriter(&text, f, "")
	if err == nil {
		_, err = w.Write(values)
	}
	if err != nil || w.Flush() != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func checkReadsBack(t *testing.T, f *codec.Format, values []byte) {
	t.Helper()
	text := write(t, f, values)
	if back, err := csvimport.ReadAs(bytes.NewReader(text), f, csvimport.Options{}); err != nil || !bytes.Equal(back, values) {
		t.Fatalf("%s: %v, or other bits, from\n%.400s", f.Name, err, text)
	}
}

func TestWrittenValuesReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const infinity = 0x7ff << 52
	edges := []uint64{0, 1, 1 << 63, 1<<63 - 1, math.MaxUint64, infinity, infinity | 1<<63, infinity + 1, infinity - 1, csvimport.QuietNaN, csvimport.QuietNaN + 1,
		csvimport.QuietNaN | 1<<63, 1 << 52, 20230914, 20230914170509, math.Float64bits(1.234), math.Float64bits(1 << 62), math.Float64bits(1e22), math.Float64bits(0x1p-44)}
	for _, f := range rowFormats() {
		checkReadsBack(t, f, nil)
		for _, edge := range edges {
			checkReadsBack(t, f, bytes.Repeat(binary.LittleEndian.AppendUint64(nil, edge), len(f.Schema.Columns())))
		}
		var values []byte
		for range 1000 {
			price := float64(random.Int64N(1<<random.IntN(60))) / math.Pow10(random.IntN(16))
			for _, word := range []uint64{random.Uint64(), math.Float64bits(price), random.Uint64() << 52, edges[random.IntN(len(edges))], random.Uint64() >> random.IntN(64), math.Float64bits(-price)} {
				values = binary.LittleEndian.AppendUint64(values, word)
			}
		}
		checkReadsBack(t, f, values)
	}
}
