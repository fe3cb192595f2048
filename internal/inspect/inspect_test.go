package inspect

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
	"github.com/tickproof/tickproof/internal/words"
)

func inspectValues(t *testing.T, format string, values []byte, everyBlock bool) *Report {
	t.Helper()
	f, _ := codec.Lookup(format)
	stream, err := f.Encode(nil, values, nil)
	if err != nil {
		t.Fatal(err)
	}
	in, err := Stream(f, io.NewSectionReader(bytes.NewReader(stream), 0, int64(len(stream))), Options{Params: f.WithCount(nil, values), EveryBlock: everyBlock})
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func summaryAndRows(in *Report) string {
	text := strings.Join(in.Summary, "\n")
	for _, row := range in.Rows {
		text += "\n" + strings.Join(row, " ")
	}
	return text
}

func TestInspectGivesThePublishedExamples(t *testing.T) {
	for _, example := range []struct {
		scenario      string
		n, gridBlocks int
		want          string
	}{
		{"precision-change", 20000, 20, `20000 values, 20 blocks, 2.77 bits/value
0 1024 grid 2 5 ZeroFlag 2.54
10240 1024 grid 3 1 ZeroFlag 4.75`},
		{"artefacts+nan-gaps", 12000, 10, `12000 values, 12 blocks, 5.57 bits/value
0 1024 grid 2 1 ZeroFlag 2.63
2048 1024 gorilla - - no-scale 18.66
3072 1024 grid 2 1 ZeroFlag 2.73
6144 1024 gorilla - - no-scale 20.78
7168 1024 grid 2 1 ZeroFlag 2.67`},
	} {
		s, err := scenario.Lookup(example.scenario)
		if err != nil {
			t.Fatal(err)
		}
		prices := words.Wire(s.Generate(example.n).Price)
		if got := summaryAndRows(inspectValues(t, "tickpack-price", prices, false)); got != example.want {
			t.Errorf("got\n%s\nwant\n%s", got, example.want)
		}
		all := inspectValues(t, "tickpack-price", prices, true)
		blocks := (example.n + 1023) / 1024
		if note := fmt.Sprintf("%d of %d blocks are on a grid.", example.gridBlocks, blocks); len(all.Rows) != blocks || all.Notes[0] != note {
			t.Errorf("%s: %d rows, %q", s.Name, len(all.Rows), all.Notes)
		}
	}
}

func TestANewFormatsBlocksAreListedByTheirFields(t *testing.T) {
	f := &codec.Format{Inspect: func(_ *io.SectionReader, _ int, each func(any)) (any, error) {
		each(struct{ Offset, Rows int }{16, 3})
		return struct{ Blocks int }{1}, nil
	}}
	r, err := Stream(f, nil, Options{})
	if err != nil || summaryAndRows(r) != "Blocks: 1\n16 3" || strings.Join(r.Header, " ") != "Offset Rows" {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestInspectAccountsForEveryBit(t *testing.T) {
	figure2 := words.Wire([]gorilla.Point{{Time: 1427162462, Value: 12}, {Time: 1427162522, Value: 12}, {Time: 1427162582, Value: 24}})
	for _, c := range []struct {
		format string
		values []byte
		want   string
	}{
		{"gorilla", figure2, `3 values, 21 bytes, 56.00 bits/value
first delta 1 14 14.00 4.67
first value 1 64 64.00 21.33
padding 1 1 1.00 0.33
start 1 64 64.00 21.33
time: same delta 1 1 1.00 0.33
time: 7-bit bucket 1 9 9.00 3.00
value: new window 1 14 14.00 4.67
value: repeat 1 1 1.00 0.33`},
		{"gorilla-xor", words.Wire([]float64{12, 24, 12, 24}), `4 values, 12 bytes, 24.00 bits/value
count 1 8 8.00 2.00
first value 1 64 64.00 16.00
padding 1 4 4.00 1.00
value: new window 1 14 14.00 3.50
value: old window 2 6 3.00 1.50`},
		{"tickpack-size", words.Wire([]int64{100, 300, 100, 37}), `4 values, 9 bytes, 18.00 bits/value
block size 1 16 16.00 4.00
count 1 8 8.00 2.00
minimum 1 8 8.00 2.00
size: 1-byte offset 3 24 8.00 6.00
size: 2-byte offset 1 16 16.00 4.00`},
		{"tickpack-time", nil, "0 values, 1 bytes, - bits/value\ncount 1 8 8.00 -"},
	} {
		if got := summaryAndRows(inspectValues(t, c.format, c.values, false)); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.format, got, c.want)
		}
	}
}
