package csvimport

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// The files in testdata have vendors' layouts and made-up numbers.
func TestVendorsLayouts(t *testing.T) {
	for _, c := range []struct{ file, format, first, second, third string }{
		{"darwinex", "any-quotes", "31202 31204.5", "31202 31205", "31203.5 31205"},
		{"dukascopy", "any-quotes", "3810.7000000000003 3811.207", "3810.804 3811.31", "3810.79 3811.288"},
		{"histdata", "any-quotes", "1.2041 1.20416", "1.20411 1.20416", "1.20409 1.20415"},
		{"metatrader", "any-quotes", "107.251 107.263", "107.251 107.265", "107.249 107.265"},
		{"spreadsheet", "any-quotes", "1712.5 1713", "1712 1712.75", "1711.25 1712"},
		{"tardis", "gorilla-prometheus", "512", "511.87", "512.04"},
		{"trades", "gorilla-prometheus", "74.1", "74.12", "74.09"},
	} {
		file, err := Load(t.Context(), filepath.Join("testdata", c.file+".csv"), nil, Options{Allow: LoseColumns})
		if err != nil {
			t.Fatal(err)
		}
		f := format(t, c.format)
		series, err := file.Values(f)
		want := fmt.Sprintf("1614851998250 %s|1614851999000 %s|1614852000007 %s", c.first, c.second, c.third)
		if got := spell(f.Schema, series.Values); got != want {
			t.Errorf("%s: got %s, %v; want %s", c.file, got, err, want)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for name, spell := range map[string]func(ms int64) string{
		"numbers": func(ms int64) string { return strconv.FormatInt(ms, 10) },
		"dates":   func(ms int64) string { return time.UnixMilli(ms).UTC().Format("2006-01-02 15:04:05.000") },
	} {
		text := []byte("time,bid,ask\n")
		for i := range int64(200000) {
			text = fmt.Appendf(text, "%s,1.%05d,1.%05d\n", spell(1700000000000+i*317), 17000+i%500, 17002+i%500)
		}
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			var batch []byte
			for b.Loop() {
				r, err := NewReader(bytes.NewReader(text), format(b, "any-quotes"), Options{})
				for err == nil {
					batch, err = r.Read(batch[:0], 4096)
				}
				if err != io.EOF {
					b.Fatal(err)
				}
			}
		})
	}
}
