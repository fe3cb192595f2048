package csvimport_test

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

	"github.com/tickproof/tickproof/internal/csvimport"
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
	variants := []csvimport.Options{{}, {Empty: "previous"}, {TimeUnit: "s", Decimal: "comma"}, {TimeFormat: "mdy", Empty: "nan"}, {TimeFormat: "excel"}}
	f.Fuzz(func(t *testing.T, text []byte, columns string, choice, variant uint8) {
		if csvimport.Packing(text) != "" {
			t.Skip()
		}
		format, o := formats[int(choice)%len(formats)], variants[int(variant)%len(variants)]
		o.Columns, o.Allow = columns, csvimport.LoseColumns|csvimport.LoseTime|csvimport.LoseDigits
		values, err := csvimport.ReadAs(bytes.NewReader(text), format, o)
		if err == nil {
			checkReadsBack(t, format, values)
		} else if !errors.As(err, new(*csvimport.Error)) {
			t.Errorf("%T: %v", err, err)
		}
	})
}

// FuzzNumber checks that the reader gives every plain number the value that strconv does.
func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"1.17403", "999999999999999", "0.1e-320", "-12.5", "9007199254740993"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		want, err := strconv.ParseFloat(cell, 64)
		if _, plain := csvimport.PlainNumber(cell, '.'); err != nil || !plain || len(cell) > 1000 {
			t.Skip()
		}
		got, err := csvimport.ReadAs(strings.NewReader("value\n"+cell), csvimport.FormatNamed(t, "any-floats"), csvimport.Options{Allow: csvimport.LoseDigits})
		if err != nil || binary.LittleEndian.Uint64(got) != math.Float64bits(want) {
			t.Errorf("%q: got %x, %v; want %v", cell, got, err, want)
		}
	})
}
