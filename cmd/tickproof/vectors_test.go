package main

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
)

type manifestCall struct {
	op     codec.Op
	format string
	input  []byte
	params codec.Params
}

// workThrough is a port that works through files. A nil result without an error leaves no file.
func workThrough(t *testing.T, dir string, call func(manifestCall) ([]byte, error)) {
	t.Helper()
	manifest, err := os.ReadFile(filepath.Join(dir, "manifest.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(manifest))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		c, output := manifestCall{op: codec.Op(row[0]), format: row[1], params: codec.Params{}}, filepath.Join(dir, row[3])
		if c.input, err = os.ReadFile(filepath.Join(dir, row[2])); err != nil {
			continue
		}
		for param := range strings.FieldsSeq(row[4]) {
			key, value, _ := strings.Cut(param, "=")
			c.params[key] = value
		}
		result, err := call(c)
		if err != nil {
			result, output = []byte(err.Error()), strings.TrimSuffix(output, ".out")+".reject"
		}
		if result == nil {
			continue
		}
		if err := os.WriteFile(output, result, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func (c manifestCall) byOurCodec() (result []byte, err error) {
	format, _ := codec.Lookup(c.format)
	if c.op == codec.Encode {
		result, err = format.Encode(nil, c.input, c.params)
	} else {
		result, err = format.Decode(nil, c.input, c.params, 0)
	}
	return append([]byte{}, result...), err
}

func TestVectorsList(t *testing.T) {
	out := tickproof(t, "vectors", "list", "--format", "gorilla-xor", "--case", "*/reject", "--notes").expect(t, 0)
	for line := range strings.Lines(out.stdout) {
		if cells := strings.Split(line, "\t"); len(cells) != 5 || !strings.HasPrefix(cells[0], "gorilla-xor/reject/") || cells[1] != "reject" {
			t.Fatalf("unexpected line %q", line)
		}
	}
	if out.stdout == "" {
		t.Error("nothing is listed")
	}
	tickproof(t, "vectors", "list", "--format", "gorilla-xor", "--case", "nothing").expect(t, 2, `no case matches "nothing"`)
	tickproof(t, "vectors", "list", "--format", "gorila").expect(t, 2, "unknown format")
	tickproof(t, "vectors", "lst").expect(t, 2, "unknown command")
}

func TestExportedCasesAreJudgedThroughFiles(t *testing.T) {
	dir := t.TempDir()
	selection := []string{"--format", "gorilla", "--case", "*/scenarios", "--case", "*/refuse"}
	tickproof(t, append([]string{"vectors", "export", dir}, selection...)...).expect(t, 0, "Wrote")
	listed := tickproof(t, append([]string{"vectors", "list"}, selection...)...).expect(t, 0).stdout
	// The export has the easiest cases first.
	sorted := func(text string) []string { return slices.Sorted(strings.Lines(text)) }
	if got := tickproof(t, "vectors", "list", "--vectors", dir).expect(t, 0).stdout; !slices.Equal(sorted(got), sorted(listed)) {
		t.Errorf("the export holds\n%swant\n%s", got, listed)
	}
	tickproof(t, "vectors", "list", "--vectors", dir, "--format", "tkz").expect(t, 2, "has no vectors for tkz")

	run := []string{"run", "--outputs", dir, "--vectors", dir}
	tickproof(t, run...).expect(t, 2, "no results yet")
	workThrough(t, dir, func(c manifestCall) ([]byte, error) {
		if c.op == codec.Decode {
			return nil, nil
		}
		return c.byOurCodec()
	})
	tickproof(t, run...).expect(t, 1, "not judged")
	workThrough(t, dir, manifestCall.byOurCodec)
	tickproof(t, run...).expect(t, 0)
	workThrough(t, dir, func(c manifestCall) ([]byte, error) {
		result, err := c.byOurCodec()
		if c.op == codec.Decode {
			result[len(result)-8] ^= 1
		}
		return result, err
	})
	tickproof(t, run...).expect(t, 1, "gorilla/decode/scenarios/")
}

func TestExportKeepsAStrangersFile(t *testing.T) {
	for _, name := range []string{"gorilla.json", "manifest.csv"} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte("{}"), 0o666); err != nil {
			t.Fatal(err)
		}
		tickproof(t, "vectors", "export", filepath.Dir(path), "--format", "gorilla", "--case", "*/scenarios").expect(t, 2, name)
		if text, _ := os.ReadFile(path); string(text) != "{}" {
			t.Errorf("%s was replaced", name)
		}
	}
}
