package csvimport

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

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
