package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec/tickcsv"
	"github.com/tickproof/tickproof/codec/tickpack"
	"github.com/tickproof/tickproof/internal/synthetic/futures"
)

// tableCells drops the rules and the padding of the tables in some output.
func tableCells(output string) string {
	var lines []string
	for line := range strings.Lines(output) {
		if !strings.HasPrefix(line, "+-") {
			lines = append(lines, strings.Join(strings.Fields(strings.ReplaceAll(line, "|", " ")), " "))
		}
	}
	return strings.Join(lines, "\n")
}

func TestInspectGivesThePublishedExamples(t *testing.T) {
	for args, want := range map[string]string{
		"precision-change --n 20000": `precision-change: seed 4, 20000 values, 20 blocks, 2.77 bits/value, round-trip bit-exact
start len path scale tick mode bits/value
0 1024 grid 2 5 ZeroFlag 2.54
10240 1024 grid 3 1 ZeroFlag 4.75
20 of 20`,
		"artefacts+nan-gaps --n 12000": `artefacts+nan-gaps: seed 6, 12000 values, 12 blocks, 5.57 bits/value, round-trip bit-exact
start len path scale tick mode bits/value
0 1024 grid 2 1 ZeroFlag 2.63
2048 1024 gorilla - - no-scale 18.66
3072 1024 grid 2 1 ZeroFlag 2.73
6144 1024 gorilla - - no-scale 20.78
7168 1024 grid 2 1 ZeroFlag 2.67
10 of 12`,
	} {
		got := tickproof(t, strings.Fields("inspect "+args)...).expect(t, 0)
		if !strings.HasPrefix(tableCells(got.stdout), want) {
			t.Errorf("%s:\n%s", args, got.stdout)
		}
	}
	tickproof(t, "inspect", "equities-0.01", "--n", "250", "--block", "100", "--all").expect(t, 0, "3 blocks", " 200 |  50 ")
}

func TestInspectFiles(t *testing.T) {
	prices, err := tickpack.AppendPrices(nil, []float64{101.30, 101.31, 101.31, 101.29, 101.30}, 1024)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "prices")
	if err := os.WriteFile(path, prices, 0o666); err != nil {
		t.Fatal(err)
	}
	tickproof(t, "inspect", path, "--format", "tickpack-price").expect(t, 0, "5 values, 1 blocks", "grid")
	tickproof(t, "inspect", path).expect(t, 2, "give --format")
	tickproof(t, "inspect", path, "--format", "any-floats").expect(t, 2, "bytes are unknown")
	tickproof(t, "inspect", path, "--format", "tickpack-price", "--limit", "4").expect(t, 2, "--limit raises it")
	tickproof(t, "inspect", path, "--n", "4").expect(t, 2, "are for a scenario")
	tickproof(t, "inspect", "equities").expect(t, 2, "neither a file nor", "equities-0.01")
	tickproof(t, "inspect", "equities-0.01", "--block", "0").expect(t, 2, "--block cannot be 0")
	tickproofWithInput(t, string(prices[:4]), "inspect", "-", "--format", "tickpack-price").expect(t, 1, "STREAM-CUT")

	packed, err := tickcsv.EncodeSize(nil, futures.All()[0].Generate(10), tickcsv.DefaultBlockSize)
	if err != nil {
		t.Fatal(err)
	}
	tickproofWithInput(t, string(packed), "inspect", "-").expect(t, 0, "standard input: tickpack-csv", "records: 10")
}

func TestInspectAFuturesPreset(t *testing.T) {
	tickproof(t, "inspect", "futures-small").expect(t, 0, "synthetic", "records: 5000;", "symbol 43,", "6.61x with headers")
	tickproof(t, "inspect", "futures-cme", "--n", "10", "--block", "300").expect(t, 0, "records: 10;", "blocks: 2")
	tickproof(t, "inspect", "futures-small", "--format", "tkz").expect(t, 2, "as tickpack-csv")
}
