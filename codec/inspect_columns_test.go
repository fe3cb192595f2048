package codec_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/vectors/scenario"
)

func inspectValues(t *testing.T, format string, values []byte, p codec.Params) *codec.Inspection {
	t.Helper()
	f := formatNamed(t, format)
	stream, err := f.Encode(nil, values, p)
	if err != nil {
		t.Fatal(err)
	}
	in, err := f.Inspect(io.NewSectionReader(bytes.NewReader(stream), 0, int64(len(stream))), f.WithCount(p, values))
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func summaryAndRows(in *codec.Inspection) string {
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
		if got := summaryAndRows(inspectValues(t, "tickpack-price", prices, nil)); got != example.want {
			t.Errorf("got\n%s\nwant\n%s", got, example.want)
		}
		all := inspectValues(t, "tickpack-price", prices, codec.Params{codec.ParamBlocks: "all"})
		if blocks := (example.n + 1023) / 1024; len(all.Rows) != blocks || all.Blocks != blocks || all.GridBlocks != example.gridBlocks {
			t.Errorf("%s: %d rows, %d blocks, %d on a grid", s.Name, len(all.Rows), all.Blocks, all.GridBlocks)
		}
	}
}
