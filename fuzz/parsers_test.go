package fuzz

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/internal/report"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/vectors"
)

// FuzzClaims checks that claims read back as they print, and that an input that
// is moved inside them is a sound one.
func FuzzClaims(f *testing.F) {
	for i, text := range []string{
		"time-min=0 time-max=4294967295 max-gap=2147483647 max-first-gap=16383", "min-count=3 any-points.max-count=5 order=increasing",
		"floats=finite order=nondecreasing cuts=prefix ops=encode", "csv=strict any-csv.max-count=100", "time-min=-9223372036854775808 time-max=-5 floats=no-nan",
	} {
		for which := range codec.All() {
			f.Add(text, uint8(which), uint64(i))
		}
	}
	f.Fuzz(func(t *testing.T, text string, which uint8, index uint64) {
		set, err := claims.New(nil, strings.Fields(text), codec.Names(codec.All()))
		if err != nil {
			return
		}
		format := codec.All()[int(which)%len(codec.All())]
		limits := set.For(format)
		if again, err := claims.New(nil, strings.Fields(set.String()), codec.Names(codec.All())); err != nil || !reflect.DeepEqual(again.For(format), limits) {
			t.Fatalf("%q prints as %q, which reads as %q and %v", text, set, again, err)
		}
		if limits.MinCount > 2000 {
			return // only slow
		}
		values, p := randomcase.New(format, 0, index).Input()
		format, _ = format.For(p)
		given := slices.Clone(values)
		fitted, fittedParams, ok := limits.Fit(given, p)
		if !bytes.Equal(given, values) {
			t.Error("Fit changes its input")
		}
		if ok && (limits.Outside(fitted, fittedParams) != "" || len(fitted)%format.Schema.RowBytes() != 0) {
			t.Errorf("%q: %x with %v does not fit", text, fitted, fittedParams)
		}
	})
}

const markup = "<blink>"

// FuzzReport checks that any JSON report that is accepted can be written in every
// form, and that none of its text acts on a terminal or breaks the XML.
func FuzzReport(f *testing.F) {
	sound := failingReport(f)
	f.Add(sound, []byte(nil))
	for seed := range 60 {
		f.Add(sound, recipe(seed, 2+seed%3*2))
	}
	f.Fuzz(func(t *testing.T, text, swaps []byte) {
		r, err := report.ParseJSON(swapValues(text, swaps))
		if err != nil {
			return
		}
		write := func(form func(io.Writer, *judge.Report, report.Style) error, r *judge.Report) []byte {
			var out bytes.Buffer
			if err := form(&out, r, report.Style{Examples: 3, Rerun: func(*judge.Result) string { return "tickproof run" }}); err != nil {
				t.Fatal(err)
			}
			return out.Bytes()
		}
		written := write(report.JSON, r)
		if again, err := report.ParseJSON(written); err != nil || !bytes.Equal(write(report.JSON, again), written) {
			t.Errorf("%s does not read back: %v", written, err)
		}
		for _, page := range [][]byte{write(report.Text, r), write(report.Markdown, r)} {
			if !utf8.Valid(page) || bytes.ContainsFunc(page, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
				t.Errorf("a control character is printed raw: %q", page)
			}
		}
		var page bytes.Buffer
		if err := report.HTML(&page, []report.Named{{Report: r}}); err != nil || bytes.Contains(page.Bytes(), []byte(markup)) {
			t.Errorf("the page fails with %v, or holds a port's markup", err)
		}
		decoder := xml.NewDecoder(bytes.NewReader(write(report.JUnit, r)))
		for err == nil {
			_, err = decoder.Token()
		}
		if err != io.EOF {
			t.Errorf("the XML is broken: %v", err)
		}
	})
}

var jsonValue = regexp.MustCompile(`(":\s*|\[\s*)("(\\.|[^"\\])*"|-?\d+)`)

// swapValues puts hostile values in the place of some, which blind changes to
// JSON seldom do. Each pair of bytes picks a place and a value.
func swapValues(text, swaps []byte) []byte {
	for ; len(swaps) >= 2; swaps = swaps[2:] {
		places := jsonValue.FindAllSubmatchIndex(text, -1)
		if len(places) == 0 {
			break
		}
		at := places[int(swaps[0])%len(places)]
		values := []string{"-1", "0", "9223372036854775807", "-9223372036854775808", "1000000"}
		if text[at[4]] == '"' {
			values = []string{`""`, `"` + markup + `\u001b[2J\r\u0000\u009b]]>"`, `"skip"`, `"known-failure"`, `"tkz"`}
		}
		text = slices.Concat(text[:at[4]], []byte(values[int(swaps[1])%len(values)]), text[at[5]:])
	}
	return text
}

// failingReport is the report on a port that spoils whatever it returns.
func failingReport(tb testing.TB) []byte {
	f := codec.Implemented()[0]
	port := adapter.Adapter{Name: markup + "\x1b[2J", Codecs: map[string]adapter.Codec{f.Name: {
		Encode: func(dst, values []byte, p codec.Params) ([]byte, error) {
			stream, err := f.Encode(dst, values, p)
			return append(stream, 1), err
		},
		Decode: func([]byte, []byte, codec.Params) ([]byte, error) { return nil, errors.New(markup + "\x00|`") },
	}}}
	cases := seeds(tb, f, func(c *vectors.Case) bool {
		return c.Kind == vectors.Canonical && len(c.Values) == 2*f.Schema.RowBytes()
	})
	r, err := judge.Run(tb.Context(), testport.Connect(tb, adapter.InProcess(port, time.Minute)), judge.Options{Vectors: cases[:1]})
	var out bytes.Buffer
	if err == nil {
		err = report.JSON(&out, r, report.Style{})
	}
	if err != nil {
		tb.Fatal(err)
	}
	return out.Bytes()
}
