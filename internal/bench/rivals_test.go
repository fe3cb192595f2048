package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/csvimport"
	"github.com/tickproof/tickproof/internal/port"
)

// copyingRival stores its rows as they are. The columns are for any-table.
func copyingRival(t *testing.T, name, columns string) Rival {
	t.Helper()
	same := func(buf, input []byte, _ codec.Params) ([]byte, error) { return append(buf, input...), nil }
	copying := adapter.Adapter{Name: name, Codecs: map[string]adapter.Codec{name: {Encode: same, Decode: same}}}
	p, err := adapter.InProcess(copying, port.DefaultTimeout)(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	format, err := codec.Lookup(name)
	if err == nil && columns != "" {
		format, err = claims.Set{"columns": columns}.Table(format)
	}
	if err != nil {
		t.Fatal(err)
	}
	return Rival{Port: p, Format: format}
}

func TestEachRivalGetsItsOwnRowsOfAPipe(t *testing.T) {
	rivals := []Rival{
		copyingRival(t, "any-ints", ""), copyingRival(t, "any-csv", ""), copyingRival(t, "any-floats", ""),
		copyingRival(t, "any-table", "time:time,price:f64"), copyingRival(t, "any-table", "price:f64"),
	}
	pipe := strings.NewReader("time,price\n1767000000,1.5\n1767000001,1.25\n")
	load := func(path string) (*csvimport.File, error) {
		return csvimport.Load(t.Context(), path, pipe, csvimport.Options{})
	}
	inputs, notes, err := RivalInputs(rivals, []string{"-"}, load, 1)
	if err != nil || slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, notMeasuredIn) }) {
		t.Fatal(notes, err)
	}
	standings, err := MeasureRivals(t.Context(), rivals, inputs, 0)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range standings {
		line := ""
		for i, result := range s.Rivals {
			if result != nil {
				line += fmt.Sprintf("rival %d in %d bytes;", i, result.Size)
			}
		}
		for _, result := range s.Others {
			if result.measured() {
				line += " " + result.Format
			}
		}
		got = append(got, line)
	}
	want := []string{
		"rival 0 in 16 bytes; tickpack-time ticktable zstd",
		"rival 1 in 42 bytes; tickpack-csv zstd",
		"rival 2 in 16 bytes; gorilla-xor tickpack-price ticktable zstd",
		"rival 3 in 32 bytes; ticktable zstd",
		"rival 4 in 16 bytes; ticktable zstd",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}
