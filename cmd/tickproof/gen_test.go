package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/testtools"
)

const genQuotes = "time_msc,bid,ask\n1758499200161,1.17403,1.17603\n1758499247468,1.17405,1.17605\n1758499500116,1.17346,1.17546\n"

func TestGenAddsEachSourceToAFolder(t *testing.T) {
	dir := t.TempDir()
	tickproof(t, "gen", "-o", dir, "--format", "tickpack-price", "--scenario", "fx-0.00001", "--n", "50", "--block", "8").expect(t, 0, "Wrote 1 vector")
	tickproof(t, "gen", "-o", dir, "--format", "gorilla-xor", "--seed", "0", "--count", "5").expect(t, 0, "Wrote 5 vectors")
	tickproofWithInput(t, genQuotes, "gen", "-o", dir, "-").expect(t, 0, "no gorilla:", "--truncate-time", "tkz")
	tickproof(t, "vectors", "list", "--vectors", dir).expect(t, 0,
		"tickpack-price/encode/scenario/fx-0.00001/seed-3-n-50/price/rows-0-49\tcanonical\t50",
		"/fuzz/seed-0-4\t", "tkz/encode/file/standard-input/time-bid-ask/rows-0-2\tcanonical\t3")
	tickproof(t, "run", "--vectors", dir).expect(t, 0)
	workThrough(t, dir, manifestCall.byOurCodec)
	tickproof(t, "run", "--vectors", dir, "--outputs", dir, "--require", "lossless,canonical").expect(t, 0)

	tickproof(t, "gen", "-o", dir, "--format", "tickpack-price", "--scenario", "fx-0.00001", "--n", "50").expect(t, 2, "another version")
}

func TestGenRefusesFlagsWithoutEffect(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"--seed 1":                               "give one of",
		"--seed 1 -o a --record b":               "give one of",
		"-o a":                                   "name what to make vectors from",
		"--record a":                             "needs a codec",
		"--seed 1 -o a -- port":                  "go with --record",
		"--record a --seed 1 --vectors b -- p":   "takes no scenario",
		"--record a --seed 1 --outputs b":        "needs its inputs first",
		"-o a --seed 1 --n 5":                    "--n goes with --scenario",
		"-o a --scenario fx-0.00001 --count 5":   "--count goes with --seed",
		"-o a --seed 1 --block 5":                "go with a scenario or a tick file",
		"-o a --seed 1 --count 1000000":          "--count must be",
		"-o a --scenario fx-0.00001 --rows 0":    "--rows must be",
		"-o a --scenario fx-0.00001 --block ten": "not a 64-bit integer",
		"-o a missing.csv":                       "missing.csv",
	} {
		tickproof(t, append([]string{"gen"}, strings.Fields(line)...)...).expect(t, 2, want)
	}
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("refused commands left %v", left)
	}
}

func TestRecordThroughFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	copying := func(c manifestCall) ([]byte, error) { return c.input, nil }
	reversing := func(c manifestCall) ([]byte, error) {
		slices.Reverse(c.input)
		return c.input, nil
	}
	tickproofWithInput(t, genQuotes, "gen", "-", "--format", "any-quotes", "-o", "cases").expect(t, 0)
	record := []string{"gen", "--record", "original", "--vectors", "cases", "--outputs", "cases"}
	workThrough(t, "cases", func(manifestCall) ([]byte, error) { return []byte{}, nil })
	tickproof(t, record...).expect(t, 1, "left out 1", "nothing was written")
	workThrough(t, "cases", reversing)
	tickproof(t, record...).expect(t, 0, "Wrote 1 vector to original")

	tickproof(t, "vectors", "export", "port", "--vectors", "original").expect(t, 0)
	run := []string{"run", "--vectors", "original", "--outputs", "port"}
	workThrough(t, "port", reversing)
	tickproof(t, run...).expect(t, 0)
	workThrough(t, "port", copying)
	tickproof(t, run...).expect(t, 1, "ANY-RECORDED-DECODE", "ANY-RECORDED-BYTES")
}

func TestRecordACommand(t *testing.T) {
	testtools.Need(t, "gzip")
	dir := filepath.Join(t.TempDir(), "original")
	gzip := func(level string) []string {
		return []string{"--format", "any-csv", "--encode-cmd", "gzip -nc " + level, "--decode-cmd", "gzip -dc"}
	}
	tickproofWithInput(t, genQuotes, append([]string{"gen", "-", "--record", dir}, gzip("-9")...)...).expect(t, 0)
	tickproof(t, append([]string{"run", "--vectors", dir}, gzip("-9")...)...).expect(t, 0)
	tickproof(t, append([]string{"run", "--vectors", dir}, gzip("-1")...)...).expect(t, 1, "ANY-RECORDED-BYTES")
	tickproof(t, append([]string{"run", "--vectors", dir, "--require", "lossless"}, gzip("-1")...)...).expect(t, 0)
}
