package tickfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/codec"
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
		if got := spell(f.Kind, series.Values); got != want {
			t.Errorf("%s: got %s, %v; want %s", c.file, got, err, want)
		}
	}
}

func rowFormats() (formats []*codec.Format) {
	for _, f := range codec.All() {
		if f.Kind != codec.Text {
			formats = append(formats, f)
		}
	}
	return formats
}

func write(t testing.TB, f *codec.Format, values []byte) []byte {
	t.Helper()
	var text bytes.Buffer
	w, err := NewWriter(&text, f, "")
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
	if back, err := read(bytes.NewReader(text), f, Options{}); err != nil || !bytes.Equal(back, values) {
		t.Fatalf("%s: %v, or other bits, from\n%.400s", f.Name, err, text)
	}
}

func TestWrittenValuesReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []uint64{0, 1, 1 << 63, 1<<63 - 1, math.MaxUint64, infinity, infinity | 1<<63, infinity + 1, infinity - 1, quietNaN, quietNaN + 1,
		quietNaN | 1<<63, 1 << 52, 20230914, 20230914170509, math.Float64bits(1.234), math.Float64bits(1 << 62), math.Float64bits(1e22), math.Float64bits(0x1p-44)}
	for _, f := range rowFormats() {
		checkReadsBack(t, f, nil)
		for _, edge := range edges {
			checkReadsBack(t, f, bytes.Repeat(binary.LittleEndian.AppendUint64(nil, edge), len(f.Kind.Columns())))
		}
		var values []byte
		for range 1000 {
			price := float64(random.Int64N(1<<random.IntN(60))) / powersOfTen[random.IntN(len(powersOfTen))]
			for _, word := range []uint64{random.Uint64(), math.Float64bits(price), random.Uint64() << 52, edges[random.IntN(len(edges))], random.Uint64() >> random.IntN(64), math.Float64bits(-price)} {
				values = binary.LittleEndian.AppendUint64(values, word)
			}
		}
		checkReadsBack(t, f, values)
	}
}

func TestParseTime(t *testing.T) {
	for _, c := range []struct{ text, unit, want string }{
		{"1500", "", "1500 1500"},
		{"-7", "", "-7 -7"},
		{"1700000000", "s", "1700000000000 1700000000000"},
		{"1500", "us", "2 1"},
		{"1970-01-02", "", "86400000 172799999"},
		{"1970-01-02T01:00+01:00", "", "86400000 86400000"},
		{"1700000000", "", "looks like seconds"},
		{"20240131", "", "date or a number"},
		{"01/02/2024", "", "ambiguous"},
		{"yesterday", "", "not a time"},
		{"99999999999999999999", "", "64 bits"},
	} {
		first, last, err := ParseTime(c.text, format(t, "any-quotes"), c.unit)
		if got := fmt.Sprint(first, last); got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %s, %v; want %s", c.text, got, err, c.want)
		}
	}
}

// FuzzReader checks that no file upsets the reader, and that whatever it reads
// survives being written and read again.
func FuzzReader(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.csv")
	for i, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for choice := range len(rowFormats()) {
			f.Add(text, "", uint8(choice), uint8(i))
		}
	}
	f.Add([]byte("when;p\n4/9/23 5:05 PM;1,234\n\"Sep 14, 2023\";NaN(0xfff0000000000001)\n"), "time=1,price=p", uint8(2), uint8(0))
	f.Add([]byte("1.7E+12,1e-3,-,\n"), "time,price,-", uint8(2), uint8(0))
	formats := rowFormats()
	variants := []Options{{}, {Empty: "previous"}, {TimeUnit: "s", Decimal: "comma"}, {TimeFormat: "mdy", Empty: "nan"}, {TimeFormat: "excel"}}
	f.Fuzz(func(t *testing.T, text []byte, columns string, choice, variant uint8) {
		if Packing(text) != "" {
			t.Skip()
		}
		format, o := formats[int(choice)%len(formats)], variants[int(variant)%len(variants)]
		o.Columns, o.Allow = columns, LoseColumns|LoseTime|LoseDigits
		values, err := read(bytes.NewReader(text), format, o)
		if err == nil {
			checkReadsBack(t, format, values)
		} else if !errors.As(err, new(*Error)) {
			t.Errorf("%T: %v", err, err)
		}
	})
}

// FuzzNumber holds the reader's own arithmetic against the standard library's.
func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"1.17403", "999999999999999", "0.1e-320", "-12.5", "9007199254740993"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		want, err := strconv.ParseFloat(cell, 64)
		if _, plain := plainNumber(nil, []byte(cell), '.'); err != nil || !plain || len(cell) > 1000 {
			t.Skip()
		}
		got, err := read(strings.NewReader("value\n"+cell), format(t, "any-floats"), Options{Allow: LoseDigits})
		if err != nil || binary.LittleEndian.Uint64(got) != math.Float64bits(want) {
			t.Errorf("%q: got %x, %v; want %v", cell, got, err, want)
		}
	})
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
