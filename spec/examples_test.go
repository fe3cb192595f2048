package spec_test

import (
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/layoutdoc"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/spec"
)

var update = flag.Bool("update", false, "rewrite the documents that have an outline")

type example struct {
	params codec.Params
	values []byte
}

type point struct {
	time  int64
	value float64
}

const figure2Start = 1427162400

var (
	figure2    = []point{{figure2Start + 62, 12}, {figure2Start + 122, 12}, {figure2Start + 182, 24}}
	fivePrices = []float64{101.30, 101.31, 101.31, 101.29, 101.30}
)

// columnExamples are the inputs of each document's traces, in their order.
var columnExamples = map[string][]example{
	"gorilla":            {{codec.Params{"start": "1427162400"}, words.Wire(figure2)}},
	"gorilla-tsz":        {{nil, words.Wire(slices.Concat(figure2, []point{{figure2Start + 306, 12}}))}},
	"gorilla-prometheus": {{nil, words.Wire([]point{{1000, 12}, {16000, 12}, {31000, 24}, {45998, 12}})}},
	"gorilla-xor":        {{nil, words.Wire([]float64{12, 12, 24, 12, 12 + 0x1p-20})}},
	"ticktable":          nil, // its traces are in the outline, and package plaintable tests them
	"tickpack-time":      {{nil, words.Wire([]int64{1000, 1060, 1120, 1178, 1478, 101478})}},
	"tickpack-size":      {{codec.Params{"block": "3"}, words.Wire([]int64{100, 300, 100, 37, -5})}},
	"tickpack-price": {
		{nil, words.Wire(fivePrices)},
		{codec.Params{"block": "5"}, words.Wire(slices.Concat(fivePrices, []float64{101.31}))},
	},
}

func (e example) trace(t *testing.T, f *codec.Format) string {
	text, err := layoutdoc.Trace(t.Context(), f, e.values, e.params)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestDocumentsAreAssembledFromTheirOutlines(t *testing.T) {
	for name, examples := range columnExamples {
		f, err := codec.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		var traces []string
		for _, e := range examples {
			traces = append(traces, e.trace(t, f))
		}
		outline, err := os.ReadFile("outlines/" + name + ".tmpl")
		if err != nil {
			t.Fatal(err)
		}
		want, err := spec.Assemble(name, string(outline), traces)
		if err != nil {
			t.Fatal(err)
		}
		if *update {
			if err := os.WriteFile(name+".md", []byte(want.Text), 0o644); err != nil {
				t.Fatal(err)
			}
		} else if got, _ := spec.Find(name); got.Text != want.Text {
			t.Errorf("%s.md is out of date: make your edits in spec/outlines or spec/parts, and run `make spec`", name)
		}
	}
}
