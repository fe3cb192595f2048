package main

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestCompareReadsAPortAsRunDoes(t *testing.T) {
	profile := benchFile(t, "p.json", `{"claims": {"max-count": "9"}}`)
	plain, err := parseEntrant(`java -jar 'my codec.jar'`, io.Discard)
	if err != nil || !slices.Equal(plain.Program, []string{"java", "-jar", "my codec.jar"}) {
		t.Errorf("got %q, %v", plain.Program, err)
	}
	full, err := parseEntrant("--name m3 --profile '"+profile+"' -- ./m3 --name x", io.Discard)
	if err != nil || full.Name != "m3" || !slices.Equal(full.Program, []string{"./m3", "--name", "x"}) ||
		!slices.Equal(full.AllClaims(), []string{"max-count=9"}) {
		t.Errorf("got %+v, %v", full, err)
	}
}

func TestCompareRefusesBeforeItStarts(t *testing.T) {
	ticks := benchFile(t, "q.csv", "time,price\n1,1.5\n")
	for want, args := range map[string][]string{
		"name a port":          {},
		"with --port":          {"--", "./a"},
		"names no adapter":     {"--port", ""},
		"put -- between":       {"--port", "--name a ./a"},
		"unknown flag: --jobs": {"--port", "--jobs 2 -- ./a"},
		"works through files":  {"--port", "--outputs dir"},
		"--print takes":        {"--port", "./a", "--print", "go"},
		"would be overwritten": {"--port", "./a", "-o", ticks, ticks},
		"tick files replace":   {"--port", "./a", "--scenario", "fx-0.00001", ticks},
		"--scenario is empty":  {"--port", "./a", "--scenario", ""},
		"--repeat takes":       {"--port", "./a", "--repeat", "-1"},
	} {
		tickproof(t, append([]string{"compare"}, args...)...).expect(t, 2, want)
	}
}

func TestCompareHasARowForAPortThatDoesNotStart(t *testing.T) {
	stored := filepath.Join(t.TempDir(), "compare.json")
	tickproof(t, "compare", "--n", "1", "--port", "./no-such-adapter", "--json", stored).
		expect(t, 1, "| ./no-such-adapter | did not start ")
	tickproof(t, "report", stored, "-o", "-").expect(t, 0, "<html")
	tickproof(t, "report", stored, stored, "-o", "-").expect(t, 2, "a page of its own")
	damaged := benchFile(t, "d.json", `{"compare_schema": 1, "ports": [{}], "groups": [{"rows": [null]}]}`)
	tickproof(t, "report", damaged, "-o", "-").expect(t, 2, "damaged")
}

func TestBenchNarrowsTheScenarios(t *testing.T) {
	got := benchWith(t, "--n 100 --repeat 0 --format gorilla-xor --scenario FX-0.00001,futures-0.25").
		expect(t, 0, "fx-0.00001 price", "futures-0.25 price")
	if strings.Contains(got.stdout, "equities") {
		t.Error(got.stdout)
	}
	benchWith(t, "--n 100 --scenario fx").expect(t, 2, `"fx"`, "fx-0.00001")
}
