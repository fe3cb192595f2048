package ticktable_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime"
	"testing"

	"github.com/tickproof/tickproof/codec/ticktable"
)

var streamedRows = flag.Int("rows", 10_000_000, "how many rows the test of memory streams")

func TestRowsStreamThroughInBoundedMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("millions of rows are slow under emulation")
	}
	batch, read := market(100_000), 0
	src, dst := io.Pipe()
	go func() {
		w, err := ticktable.NewWriter(dst, batch, ticktable.Options{})
		for rows := 0; rows < *streamedRows && err == nil; rows += batch.Rows() {
			err = w.Write(batch)
		}
		if err == nil {
			err = w.Close()
		}
		dst.CloseWithError(err)
	}()
	r, err := ticktable.NewReader(src)
	var peak uint64
	for blocks := 0; err == nil; blocks++ {
		var rows *ticktable.Table
		if rows, err = r.Next(); err == nil {
			read += rows.Rows()
		}
		if blocks%32 == 0 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			peak = max(peak, stats.HeapAlloc)
		}
	}
	t.Logf("%d rows, at most %d MiB in use", read, peak>>20)
	if !errors.Is(err, io.EOF) || read < *streamedRows || peak > 128<<20 {
		t.Errorf("too few rows or too much memory; the reader ended with %v", err)
	}
}

// BenchmarkCores compares one core with two.
func BenchmarkCores(b *testing.B) {
	table := market(1 << 22)
	data := encode(b, table, 0)
	var out []byte
	var decoded ticktable.Table
	for _, way := range []struct {
		name string
		run  func() error
	}{
		{"encode", func() (err error) {
			out, err = ticktable.Encode(out[:0], table, ticktable.Options{})
			return err
		}},
		{"decode", func() error { return ticktable.Decode(&decoded, data, 0) }},
		{"write", func() error {
			w, err := ticktable.NewWriter(io.Discard, table, ticktable.Options{})
			must(b, err)
			return errors.Join(w.Write(table), w.Close())
		}},
		{"read", func() error {
			r, err := index(b, data).Select()
			for err == nil {
				_, err = r.Next()
			}
			if err == io.EOF {
				return nil
			}
			return err
		}},
	} {
		for _, cores := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/cores=%d", way.name, cores), func(b *testing.B) {
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
				b.SetBytes(int64(8 * len(table.Columns) * table.Rows()))
				for b.Loop() {
					must(b, way.run())
				}
			})
		}
	}
}
