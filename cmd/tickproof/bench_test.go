package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/synthetic/futures"
)

func benchWith(t *testing.T, flags string, more ...string) outcome {
	t.Helper()
	return tickproof(t, append(strings.Fields("bench "+flags), more...)...)
}

func benchFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBenchGivesThePublishedSizes(t *testing.T) {
	if testing.Short() {
		t.Skip("six million prices")
	}
	const want = `tickpack-price beside gorilla-xor, in bits a value
data seed gorilla-xor tickpack-price ratio extra bits/block grid blocks
equities-0.01 1 19.76 2.54 7.79x -17629.18 977/977
futures-0.25 2 4.40 2.15 2.05x -2303.63 977/977
fx-0.00001 3 40.30 5.11 7.89x -36017.17 977/977
precision-change 4 22.03 2.66 8.28x -19829.20 977/977
adversarial-noise 5 52.70 52.70 1.00x +2.01 0/977
artefacts+nan-gaps 6 25.81 6.43 4.01x -19834.01 817/977
`
	got := benchWith(t, "--repeat 0 --format gorilla-xor,tickpack-price,tickpack-time,tickpack-size").expect(t, 0, " 36.98 ", " 11.21 ")
	if !strings.HasPrefix(tableCells(got.stdout), want) {
		t.Errorf("%.2000s", got.stdout)
	}
}

func TestBenchShowsEveryFormatThatFitsAFile(t *testing.T) {
	quotes, trades := "time_msc,bid,ask\n", "time_ns,price,size\n"
	for i := range int64(50) {
		quotes += fmt.Sprintf("%d,1.%05d,1.%05d\n", 1767000000000+7*i, 8450+i%3, 8460+i%4)
		trades += fmt.Sprintf("%d,101.%02d,%d\n", 1767000000000000000+7*i, i%5, 100+i)
	}
	for _, c := range []struct {
		name, content string
		want          []string
	}{
		{"q.csv", quotes, []string{"q.csv bid: 50 rows", "q.csv ask: 50 rows", "q.csv time:", "q.csv quotes:", "| tkz ", "| gorilla-prometheus ", "q.csv: not measured in tickpack-size: tickpack-size needs"}},
		{"t.csv", trades, []string{"t.csv price:", "t.csv size:", "| tickpack-size ", "tkz needs a bid column"}},
		{"n.csv", "time,price\n1,1.5\n2,2.5\n", []string{"n.csv price: 2 rows", "not measured in gorilla-prometheus: "}},
		{"f.csv", string(futures.All()[0].Generate(50)), []string{"f.csv text: 50 rows", "a role for each column in order"}},
	} {
		benchWith(t, "--repeat 0", benchFile(t, c.name, c.content)).expect(t, 0, append(c.want, "bytes/row", "| tickpack-csv ", "| zstd ")...)
	}
	tickproofWithInput(t, quotes, "bench", "--repeat", "0", "-").expect(t, 0, "standard input bid")
	benchWith(t, "--format tickpack-size", benchFile(t, "q.csv", quotes)).expect(t, 2, "nothing that tickpack-size takes")
	benchWith(t, "", benchFile(t, "bad.csv", quotes+"1767000009000,1.x,1.2\n")).expect(t, 2, "line 52")
	benchWith(t, "", benchFile(t, "empty.csv", "")).expect(t, 2, "is empty")
}

func TestBenchGatesOnAStoredReport(t *testing.T) {
	const sizes = "--repeat 0 --format tickpack-time "
	baseline := filepath.Join(t.TempDir(), "baseline.json")
	benchWith(t, sizes+"--n 100 --json", baseline).expect(t, 0)
	benchWith(t, sizes+"--n 100 --baseline", baseline).expect(t, 0, "held; compared 1 sizes")
	benchWith(t, sizes+"--n 101 --baseline", baseline).expect(t, 1, "100 rows before, 101 now")
	benchWith(t, sizes+"--n 100 --baseline", baseline, "--json", baseline).expect(t, 2, "would be overwritten")

	stored, err := os.ReadFile(baseline)
	if err != nil {
		t.Fatal(err)
	}
	smaller := regexp.MustCompile(`"size": \d+`).ReplaceAllString(string(stored), `"size": 9`)
	benchWith(t, sizes+"--n 100 --baseline", benchFile(t, "b.json", smaller)).expect(t, 1, "grew from 9 to")
}

func TestBenchForms(t *testing.T) {
	const quick = "--n 100 --repeat 1 --format tickpack-time "
	plot := filepath.Join(t.TempDir(), "plot.SVG")
	benchWith(t, quick+"--print markdown --plot", plot).expect(t, 0, "### equities-0.01 time", "|--")
	if picture, err := os.ReadFile(plot); err != nil || !strings.Contains(string(picture), "<svg") {
		t.Errorf("no picture: %v", err)
	}
	benchWith(t, quick+"--print go").expect(t, 0, "BenchmarkEncode/data=equities-0.01/column=time/format=tickpack-time/by=builtin 1 ")
	benchWith(t, quick+"--repeat 0 --json -").expect(t, 0, `"bench_version": 2`)
}

func TestBenchRefusesBeforeItMeasures(t *testing.T) {
	for flags, message := range map[string]string{
		"--n 0":                       "--n takes",
		"--n 99999999":                "--n takes",
		"--n 5 ticks.csv":             "measured whole",
		"--block 0":                   "--block takes",
		"--repeat -1":                 "--repeat takes",
		"--threshold NaN":             "--threshold takes",
		"--threshold 5":               "needs --baseline",
		"--json a.svg --plot ./a.svg": "the same file",
		"--print html":                "--print takes",
		"--plot plot.pdf":             ".svg or .png",
		"--plot plot.svg --repeat 0":  "needs speeds",
		"--json nowhere/report.json":  "nowhere",
		"--baseline=":                 "--baseline is empty",
		"--baseline bench.go":         "not a report",
		"--against=":                  "--against is empty",
		"--against a|b":               "--against:",
		"--against old --outputs dir": "two adapters",
		"--outputs dir ticks.csv":     "exported cases only",
	} {
		if got := benchWith(t, flags).expect(t, 2, message); got.stdout != "" {
			t.Errorf("%s printed %s", flags, got.stdout)
		}
	}
}
