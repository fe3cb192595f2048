package filecodec

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/csvimport"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// recorded says how to read a file with the standard library alone.
type recorded struct {
	separator rune
	headless  bool
	nanos     func(row []string) int64
	numbers   map[string]int // columns by the name that --columns takes
}

func counted(column int, unit time.Duration) func([]string) int64 {
	return func(row []string) int64 { return must(strconv.ParseInt(row[column], 10, 64)) * int64(unit) }
}

func dated(layout string, text func(row []string) string) func([]string) int64 {
	return func(row []string) int64 { return must(time.Parse(layout, text(row))).UnixNano() }
}

func recordedLayout(t *testing.T, name string) recorded {
	bidFirst, askFirst := map[string]int{"bid": 1, "ask": 2}, map[string]int{"ask": 1, "bid": 2}
	switch vendor, _, _ := strings.Cut(name, "_"); {
	case strings.Contains(name, ".quotes."):
		return recorded{',', false, counted(0, time.Millisecond), bidFirst}
	case strings.Contains(name, ".trades."):
		return recorded{',', false, counted(0, time.Nanosecond), map[string]int{"price": 1, "size": 2}}
	case vendor == "darwinex":
		return recorded{',', false, dated("2006-01-02 15:04:05-07:00", func(row []string) string { return row[0] }), askFirst}
	case vendor == "dukascopy":
		return recorded{',', false, dated("02.01.2006 15:04:05 -0700", func(row []string) string { return strings.Replace(row[0], "GMT", "", 1) }), askFirst}
	case vendor == "histdata":
		return recorded{',', true, dated("20060102 150405 -07", func(row []string) string { return row[0][:15] + "." + row[0][15:] + " -05" }), bidFirst}
	case vendor == "mt5":
		return recorded{'\t', false, dated("2006.01.02 15:04:05", func(row []string) string { return row[0] + " " + row[1] }), map[string]int{"bid": 2, "ask": 3}}
	case vendor == "tardis":
		return recorded{',', false, counted(2, time.Microsecond), map[string]int{"price": 6, "amount": 7}}
	}
	t.Skip("a layout that this test does not know")
	return recorded{}
}

func throughFormat(t *testing.T, path, format, columns string) []byte {
	t.Helper()
	var stream, text bytes.Buffer
	e := Encoding{Files: Files{In: path, Out: "-", Force: true, Stdout: &stream}, Format: must(codec.Lookup(format)), Ticks: csvimport.Options{Columns: columns, Allow: csvimport.LoseColumns}}
	e.Unpack = e.Format.Schema.IsText()
	if _, err := e.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	d := Decoding{Files: Files{In: "-", Out: "-", Stdin: &stream, Stdout: &text}, Format: e.Format}
	if _, err := d.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func TestRecordedFilesComeBack(t *testing.T) {
	dir := os.Getenv("TICKPROOF_TICKS")
	if dir == "" {
		t.Skip("TICKPROOF_TICKS names no folder of recorded ticks")
	}
	paths := slices.Concat(must(filepath.Glob(filepath.Join(dir, "*.csv.gz"))), must(filepath.Glob(filepath.Join(dir, "raw", "*.csv"))))
	if len(paths) == 0 {
		t.Fatal("no tick files in", dir)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			layout, text := recordedLayout(t, filepath.Base(path)), must(os.ReadFile(path))
			if testing.Short() && len(text) > 200<<10 {
				t.Skip("a long file")
			}
			if strings.HasSuffix(path, ".gz") {
				text = must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(text)))))
			}
			if !bytes.Equal(throughFormat(t, path, "tickpack-csv", ""), text) {
				t.Error("tickpack-csv gives other bytes")
			}
			reader := csv.NewReader(bytes.NewReader(text))
			reader.Comma = layout.separator
			rows := must(reader.ReadAll())
			if !layout.headless {
				rows = rows[1:]
			}
			compare := func(format, columns string, names ...string) {
				got := must(csv.NewReader(bytes.NewReader(throughFormat(t, path, format, columns))).ReadAll())[1:]
				if len(got) != len(rows) {
					t.Fatalf("%s: %d rows, want %d", format, len(got), len(rows))
				}
				for at, name := range names {
					cell := "" // an empty one repeats the last
					for i, row := range rows {
						if row[layout.numbers[name]] != "" {
							cell = row[layout.numbers[name]]
						}
						if math.Float64bits(must(strconv.ParseFloat(got[i][at+1], 64))) != math.Float64bits(must(strconv.ParseFloat(cell, 64))) ||
							must(strconv.ParseInt(got[i][0], 10, 64))*1e6 != layout.nanos(row) {
							t.Fatalf("%s: row %d is %v, from %v", format, i, got[i], row)
						}
					}
				}
			}
			if layout.numbers["bid"] > 0 {
				compare("tkz", "", "bid", "ask")
				return
			}
			for name := range layout.numbers {
				compare("gorilla-prometheus", "time,"+name, name)
			}
		})
	}
}
