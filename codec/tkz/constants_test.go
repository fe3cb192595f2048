package tkz_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"go/scanner"
	"go/token"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickproof/tickproof/internal/testtools"
	"github.com/tickproof/tickproof/internal/tkzmodel"
)

var changeConstants = flag.Bool("change-constants", false, "build the self-test once for each number in the model, with that number raised by 1; takes minutes")

// modelFiles decide the bytes of a payload.
var modelFiles = []string{"coder.go", "contexts.go", "escape.go", "grid.go", "history.go", "model.go", "primitives.go", "table.go", "ticks.go", "vector_amd64.s"}

// change is a source file with one number raised.
type change struct {
	name, path, source string
	line               string // with the number in «»
}

// asmConstant finds the constants of the assembly, as against its offsets and lane masks.
var asmConstant = regexp.MustCompile(`(?m)(?:^SPLAT\(\w+, |^\t(?:VPS[RL][LA]D|S[HA][RL][LQ]|ADDL|ANDL|ORL|VPSLLD) \$)(0x\w+|\d+)`)

func numbersIn(name, source string) (spans [][]int) {
	if strings.HasSuffix(name, ".s") {
		for _, match := range asmConstant.FindAllStringSubmatchIndex(source, -1) {
			spans = append(spans, match[2:])
		}
		return spans
	}
	var s scanner.Scanner
	file := token.NewFileSet().AddFile(name, -1, len(source))
	s.Init(file, []byte(source), nil, 0)
	for at, kind, text := s.Scan(); kind != token.EOF; at, kind, text = s.Scan() {
		if kind == token.INT || kind == token.FLOAT {
			spans = append(spans, []int{file.Offset(at), file.Offset(at) + len(text)})
		}
	}
	return spans
}

func changesIn(t *testing.T, name string) (changes []change) {
	path, err := filepath.Abs("../../internal/tkzmodel/" + name)
	must(t, err)
	text, err := os.ReadFile(path)
	must(t, err)
	source := string(text)
	for _, span := range numbersIn(name, source) {
		before, number, after := source[:span[0]], source[span[0]:span[1]], source[span[1]:]
		value, _, err := big.ParseFloat(number, 0, 128, big.ToNearestEven)
		must(t, err)
		lineStart := before[strings.LastIndex(before, "\n")+1:]
		lineEnd, _, _ := strings.Cut(after, "\n")
		changes = append(changes, change{
			name: fmt.Sprintf("%s:%d:%d", name, strings.Count(before, "\n")+1, len(lineStart)+1), path: path,
			source: before + value.Add(value, big.NewFloat(1)).Text('f', -1) + after,
			line:   strings.Join(strings.Fields(lineStart+"«"+number+"»"+lineEnd), " "),
		})
	}
	return changes
}

// try builds and runs the self-test with the change.
func (c change) try(t *testing.T, goTool string) (builds, passes bool) {
	dir := t.TempDir()
	changed, overlay, program := filepath.Join(dir, filepath.Base(c.path)), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "selftest.exe")
	text, err := json.Marshal(map[string]any{"Replace": map[string]string{c.path: changed}})
	must(t, err)
	must(t, os.WriteFile(overlay, text, 0o666))
	must(t, os.WriteFile(changed, []byte(c.source), 0o666))
	build := exec.Command(goTool, "build", "-buildvcs=false", "-overlay", overlay, "-ldflags=-s -w",
		"-gcflags=github.com/tickproof/...=-N -l -dwarf=false", "-o", program, "./testdata/selftest")
	if build.Run() != nil {
		return false, false
	}
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	return true, exec.CommandContext(ctx, program).Run() == nil
}

func TestEveryChangedConstantFailsTheSelfTest(t *testing.T) {
	if !*changeConstants || !tkzmodel.HasVector {
		t.Skip("needs -change-constants, and AVX2")
	}
	goTool := testtools.Need(t, "go")
	same := changesIn(t, modelFiles[0])[0]
	text, err := os.ReadFile(same.path)
	must(t, err)
	same.source = string(text)
	if _, passes := same.try(t, goTool); !passes {
		t.Fatal("the self-test fails without a change")
	}

	var failed, unbuilt, excused atomic.Int32
	t.Cleanup(func() {
		t.Logf("%d changes fail the self-test, %d do not compile, %d are listed as harmless", failed.Load(), unbuilt.Load(), excused.Load())
	})
	for _, name := range modelFiles {
		for _, c := range changesIn(t, name) {
			t.Run(c.name, func(t *testing.T) {
				t.Parallel()
				switch builds, passes := c.try(t, goTool); {
				case !builds:
					unbuilt.Add(1)
				case !passes:
					failed.Add(1)
				case changesNoArchive(c.line):
					excused.Add(1)
				default:
					t.Errorf("the self-test passes with a change in: %s", c.line)
				}
			})
		}
	}
}

func changesNoArchive(line string) bool {
	for _, part := range harmless {
		if strings.Contains(line, part) {
			return true
		}
	}
	return false
}

// harmless are the numbers that the self-test cannot notice when they are 1 more.
var harmless = []string{
	// Room to spare.
	"[«2»]bool", "[«2»]uint64", "[«2»]int64", "[«2»]block", "[«16»]uint32", "[«16»]unit", "unused = «0»", "[«4096»]int16",
	"[«1» << rowBits]", "+ «1»]", "classes = «336»", "buckets := «1» <<", "«4»*decisions", "maxTickDecisions = «256»", "t.count = «0»",
	// The choice between the dense and the sparse table, which behave alike.
	"MaxDenseBits = «22»", "denseCountersPerTick = «256»", "«1»<<tableBits/denseCountersPerTick", "len(m.dense) > «0»", "slabBuckets = «512»",
	// Notes for the plain reader, and a detour of the plain writer.
	"c.used", "m.replaced =", "forceApart && bidMove != «0»",
	// The same results by arithmetic: 0 has no sign, a logarithm's offset cancels,
	// the reciprocal is still exact, and any length from 30 on is raw.
	"if v < «0»", "flag(value < «0»)", "whole) - «128»", "uint64(2*n+3)) + «1»", "want = «64»",
	// What goes with an irregular price or an invalid payload.
	"return «0», false", "maxMagnitude = «4»", "return «0» // the chunk is invalid",
	// The assembly's copy of H, in the bits that only tables above 2^20 use; a test of the twins holds it.
	"VPSRLD $«16», Y0, Y2",
}
