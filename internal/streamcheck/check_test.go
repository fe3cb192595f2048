package streamcheck_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/filecodec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/internal/streamcheck"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, f *codec.Format, stream []byte, p codec.Params) *streamcheck.File {
	t.Helper()
	file := must(streamcheck.Open(t.Context(), "-", bytes.NewReader(stream), streamcheck.Options{Format: f, Params: f.ParamsFor(codec.Decode, p)}))
	t.Cleanup(file.Close)
	return file
}

func inputOf(f *codec.Format, values []byte) *streamcheck.Input {
	if f.Schema.IsText() {
		return &streamcheck.Input{Path: "-", Stdin: bytes.NewReader(values)}
	}
	var text bytes.Buffer
	w := must(filecodec.NewCSVWriter(&text, f, ""))
	must(w.Write(values))
	must(0, w.Flush())
	return &streamcheck.Input{Path: "-", Stdin: &text}
}

func TestVerdictsOnGeneratedStreams(t *testing.T) {
	cases := uint64(250)
	if testing.Short() {
		cases = 30
	}
	for _, f := range codec.Implemented() {
		t.Run(f.Name, func(t *testing.T) {
			for index := range cases {
				if c := randomcase.Case(f, 3, index); c.Kind != vectors.Refuse {
					t.Run(fmt.Sprint(index), func(t *testing.T) { checkCase(t, f, c) })
				}
			}
		})
	}
}

func checkCase(t *testing.T, f *codec.Format, c *vectors.Case) {
	file := open(t, f, c.Stream, c.Params)
	v := must(file.Check(nil))
	if explained := must(file.Explain(new(bytes.Buffer), 0)); explained.Status != v.Valid.Status {
		t.Errorf("explain says %v, and check %v", explained, v.Valid)
	}
	if c.Kind == vectors.Reject {
		if broken := f.Read(c.Stream, c.Params, plain.Options{}).Err; v.Valid.Status != streamcheck.No || v.Canonical.Status != streamcheck.NotChecked ||
			!f.Schema.IsText() && (v.Valid.Rule != broken.Rule || !strings.HasPrefix(v.Valid.Detail, fmt.Sprintf("at bit %d,", broken.Bit))) {
			t.Errorf("%v gives %+v", broken, v)
		}
		return
	}
	if v.Valid.Status != streamcheck.Yes || v.Valid.Rule != c.Lenient {
		t.Errorf("valid: %v, with the leniency %q", v.Valid, c.Lenient)
	}
	var shown codec.Params
	if f.StreamParams != nil {
		shown = f.StreamParams(c.Stream)
	}
	written, err := f.Write(c.Values, shown, nil)
	if v.Canonical.Rule == "PROM-ZERO-BYTE" {
		written = append(written, 0)
	}
	switch canonical := c.Kind == vectors.Canonical || bytes.Equal(written, c.Stream); {
	case canonical && v.Canonical.Status != streamcheck.Yes:
		t.Errorf("a canonical stream: %v", v.Canonical)
	case !canonical && f.Archive == nil && v.Canonical.Status != streamcheck.No: // an archive is judged chunk by chunk
		t.Errorf("%x is not %x, yet: %v", c.Stream, written, v.Canonical)
	case v.Canonical.Status == streamcheck.No && err == nil:
		if rule, _ := spec.FindRule(v.Canonical.Rule); rule.Level != spec.Canonical {
			t.Errorf("no canonical rule is named: %v", v.Canonical)
		}
	}
}

func TestEveryDifferenceFromTheInputIsSeen(t *testing.T) {
	for _, f := range codec.Implemented() {
		if f.IsTable() {
			f = new(*f)
			f.Schema = codec.QuoteSchema
		}
		name := map[*codec.Schema]string{codec.FloatSchema: "walk-floats", codec.TimeSchema: "second-ints", codec.SizeSchema: "second-ints", codec.PointSchema: "walk-points", codec.QuoteSchema: "walk-quotes", codec.TextSchema: "futures-text"}[f.Schema]
		values, row := must(series.Make(name, 1, 40)), f.Schema.RowBytes()
		stream := must(f.Encode(nil, values, f.ParamsFor(codec.Encode, f.WithColumns(codec.Params{"chunk": "16", "block": "64"}))))
		changed := func(at int) []byte { return slices.Concat(values[:at], []byte{values[at] ^ 1}, values[at+1:]) }
		for want, input := range map[string][]byte{
			"yes": values, "no: standard input ends": values[:len(values)-row], "no: the stream ends": slices.Concat(values, values[len(values)-row:]),
			" 0": changed(0), fmt.Sprint(" ", f.Schema.Rows(values)-1): changed(len(values) - min(row, 8)),
		} {
			got := must(open(t, f, stream, f.WithCount(nil, values)).Check(inputOf(f, input))).Input.String()
			if !strings.HasPrefix(got, want) && !strings.HasPrefix(got, "no: row"+want) && !strings.HasPrefix(got, "no: byte"+want) {
				t.Errorf("%s: got %q, want %q", f.Name, got, want)
			}
		}
	}
}

func choosing(name string, option int) plain.Chooser {
	return func(c plain.Choice) int {
		if c.Name == name && c.Row != 0 {
			return option
		}
		return 0
	}
}

// asOriginal marks every chunk as one of model version 1, whose checksum is not ours.
func asOriginal(archive []byte) []byte {
	chunks := bytes.Split(slices.Clone(archive), []byte("TKZ1\x01\x81"))
	for _, afterModel := range chunks[1:] {
		afterModel[20-6]++
	}
	return bytes.Join(chunks, []byte("TKZ1\x01\x01"))
}

func TestOurChunkLabelledAsTheOriginalsIsInvalid(t *testing.T) {
	tkz := must(codec.Lookup("tkz"))
	archive := must(tkz.Encode(nil, must(series.Make("walk-quotes", 1, 40)), codec.Params{"chunk": "16"}))
	archive[bytes.LastIndex(archive, []byte("TKZ1"))+5] ^= 0x80
	file := open(t, tkz, archive, nil)
	for _, valid := range []streamcheck.Answer{must(file.Check(nil)).Valid, must(file.Explain(new(bytes.Buffer), 0))} {
		if valid.Status != streamcheck.No || valid.Rule != "TKZ-MODEL-WRITTEN" {
			t.Error(valid)
		}
	}
}

func TestReports(t *testing.T) {
	xor, price, csv, tkz := must(codec.Lookup("gorilla-xor")), must(codec.Lookup("tickpack-price")), must(codec.Lookup("tickpack-csv")), must(codec.Lookup("tkz"))
	prices, text, quotes := must(series.Make("walk-floats", 1, 12)), must(series.Make("futures-text", 1, 2)), must(series.Make("walk-quotes", 1, 40))
	chunked := codec.Params{"chunk": "16", "symbol": "EUR%1B"}
	archive := must(tkz.Encode(nil, quotes, chunked))
	flipped := slices.Clone(archive)
	flipped[bytes.LastIndex(flipped, []byte("TKZ1"))+20] ^= 1

	var out bytes.Buffer
	for _, c := range []struct {
		name          string
		f             *codec.Format
		stream, input []byte
		explainFrom   int64 // negative for no listing
	}{
		{"canonical prices", price, must(price.Encode(nil, prices, nil)), prices, 0},
		{"another mode", price, must(price.Write(prices, codec.Params{"block": "6"}, choosing("mode", 1))), prices[:88], -1},
		{"cut", xor, must(hex.DecodeString("0340280000000000006b")), nil, 0},
		{"trailing bytes", xor, must(hex.DecodeString("0340280000000000006b0600")), nil, 72},
		{"an archive under another name", price, archive, nil, -1},
		{"text with a line kept", csv, must(csv.Write(text, nil, choosing("keep line", 1))), bytes.ToLower(text), -1},
		{"an archive", tkz, archive, quotes, -1},
		{"an archive after an append", tkz, slices.Concat(archive, archive[64:]), slices.Concat(quotes, quotes), -1},
		{"needless flags", tkz, must(tkz.Write(quotes, chunked, choosing("flags", 1))), nil, -1},
		{"another flush", tkz, must(tkz.Write(quotes, chunked, choosing("flush", 1))), nil, -1},
		{"an empty chunk", tkz, must(tkz.Write(quotes, chunked, choosing("empty-chunk", 1))), nil, -1},
		{"a wrong checksum", tkz, flipped, quotes, 8 * int64(bytes.LastIndex(flipped, []byte("TKZ1")))},
		{"torn", tkz, archive[:len(archive)-1], nil, -1},
		{"the original's", tkz, asOriginal(archive), nil, -1},
		{"the original's with its ticks", tkz, asOriginal(archive), quotes, -1},
		{"the original's with other ticks", tkz, asOriginal(archive), slices.Concat(quotes[24:], quotes[:24]), -1},
		{"the original's with too few ticks", tkz, asOriginal(archive), quotes[:24*39], -1},
		{"the original's with needless flags", tkz, asOriginal(must(tkz.Write(quotes, chunked, choosing("flags", 1)))), quotes, -1},
	} {
		fmt.Fprintf(&out, "# %s\n", c.name)
		file := open(t, c.f, c.stream, nil)
		var input *streamcheck.Input
		if c.input != nil {
			input = inputOf(c.f, c.input)
		}
		if v, err := file.Check(input); err != nil {
			fmt.Fprintln(&out, "error:", err)
		} else {
			v.Print(&out)
		}
		if c.explainFrom >= 0 {
			must(file.Explain(&out, c.explainFrom))
		}
		fmt.Fprintln(&out)
	}
	goldie.New(t).Assert(t, "reports", out.Bytes())
}

func TestOldPrometheusChunkIsNotBlamed(t *testing.T) {
	const chunk = "\x00\x01\xc0\xb2\x83\xa7\xe6\x65\x3f\xf0\x00\x00\x00\x00\x00\x00\x00"
	f := must(codec.Lookup("gorilla-prometheus"))
	v := must(open(t, f, []byte(chunk), nil).Check(nil))
	if v.Valid.String() != "yes" || v.Canonical.Status != streamcheck.Yes || !strings.Contains(v.Canonical.Detail, "Prometheus before 3.0") {
		t.Errorf("%+v", v)
	}
	if v := must(open(t, f, []byte(chunk+"\x00"), nil).Check(nil)); v.Canonical.Status != streamcheck.No {
		t.Errorf("with a second zero byte: %+v", v)
	}
}
