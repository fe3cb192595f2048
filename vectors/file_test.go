package vectors

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/outfile"
	"github.com/tickproof/tickproof/spec"
)

type builtin struct{}

func (builtin) Format(name string) (*codec.Format, error) { return codec.Lookup(name) }
func (builtin) Rule(id string) (spec.Rule, bool)          { return spec.FindRule(id) }

func recorded(name, stream string) *Case {
	return &Case{
		Format: "any-ints", Kind: Canonical, Name: "mine/" + name, Rules: []string{"ANY-ROUND-TRIP"}, Note: "<a note>",
		Params: codec.Params{"count": "1"}, Values: []byte("12345678"), Stream: []byte(stream), Recorded: true,
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("error %v lacks %q", err, text)
		}
	}
}

func wantCases(t *testing.T, path string, want ...*Case) {
	t.Helper()
	got, err := ReadDir(path, builtin{})
	must(t, err)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("read %+v, want %+v", got, want)
	}
}

func TestWritingAddsButNeverChanges(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	empty := &Case{Format: "any-csv", Kind: RoundTrip, Name: "mine/empty", Params: codec.Params{"count": "0"}, Damage: true}
	a, b := recorded("a", "A"), recorded("b", "B")
	must(t, WriteDir(dir, []*Case{a}, builtin{}))
	must(t, WriteDir(dir, []*Case{b, a}, builtin{}))
	wantError(t, WriteDir(dir, []*Case{empty, recorded("a", "changed")}, builtin{}), "another version of case any-ints/encode/mine/a")
	wantCases(t, dir, a, b)
	must(t, WriteDir(dir, []*Case{empty}, builtin{}))
	wantCases(t, dir, empty, a, b)
	wantError(t, WriteFile(filepath.Join(dir, "both.json"), []*Case{a, empty}, builtin{}), "cannot hold both")
}

func TestWritingLeavesOtherFilesAlone(t *testing.T) {
	for _, name := range []string{"any-ints.json", schemaName} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(`{"mine": 1}`), 0o666))
		wantError(t, WriteDir(dir, []*Case{recorded("a", "A")}, builtin{}), name)
		if text, _ := os.ReadFile(filepath.Join(dir, name)); string(text) != `{"mine": 1}` {
			t.Errorf("%s became %s", name, text)
		}
	}
}

// A file as the first release wrote it. Every later release must open it.
const firstRelease = `{"schema": "tickproof-vectors.schema.json", "schemaVersion": 1, "corpusVersion": "e3b0c44298fc",
"format": "any-ints", "valueKind": "ints", "rules": {"ANY-ROUND-TRIP": {"level": "lossless", "sentence": "It MUST."}},
"cases": [{"id": "any-ints/encode/mine/a", "kind": "canonical", "rules": ["ANY-ROUND-TRIP"], "note": "<a note>",
"params": {"count": "1"}, "recorded": true, "values": "3132333435363738", "stream": "4a"}]}`

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		must(t, outfile.Replace(filepath.Join(dir, name), []byte(text)))
	}
	return dir
}

func TestReadingCopesWithEditorsAndOtherFiles(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"found/A.JSON":        "\ufeff" + strings.NewReplacer("\n", "\r\n\t", "4a", "4A").Replace(firstRelease),
		schemaName:            string(schema),
		"manifest.json":       `{"cases": []}`,
		"tkz/steps/01-a.json": `[1]`,
		"._any-ints.json":     "\x00",
		"any-ints/input.bin":  "\x00",
	})
	wantCases(t, dir, recorded("a", "J"))
	wantCases(t, filepath.Join(dir, "found", "A.JSON"), recorded("a", "J"))
	_, err := ReadDir(filepath.Join(dir, "tkz"), builtin{})
	wantError(t, err, "holds no vector files")
	_, err = ReadDir(filepath.Join(dir, "manifest.json"), builtin{})
	wantError(t, err, "not a vector file")
	_, err = ReadDir(folderOf(t, map[string]string{"a.json": firstRelease, "b.json": strings.Replace(firstRelease, "mine/a", "mine/A", 1)}), builtin{})
	wantError(t, err, "b.json", "duplicate", "a.json")
}

func TestReadingNamesTheFault(t *testing.T) {
	for _, test := range []struct{ old, new, want string }{
		{`"4a"}]}`, `"4`, "line 4 is not JSON"},
		{`"schemaVersion": 1`, `"schemaVersion": 2`, "this release reads version 1"},
		{`"schema": "tick`, `"schema": "tock`, `"schema" must be`},
		{`"format": "any-ints"`, `"format": "ints"`, "unknown format"},
		{`"kind": "canonical"`, `"kind": "golden"`, `mine/a": unknown kind`},
		{`"recorded"`, `"recoded"`, `mine/a": json: unknown field "recoded"`},
		{`"recorded": true,`, ``, "roundtrip or recorded"},
		{`, "stream": "4a"`, ``, `"stream" is missing`},
		{`"4a"`, `"4"`, `"stream": encoding/hex: odd length`},
		{`3738"`, `37"`, "not a whole number of 8-byte rows"},
		{`"count": "1"`, `"count": 1`, "holds a JSON number where the schema has a string"},
		{`"count": "1"`, `"count": "2"`, "count is 2, but there are 1 rows"},
		{`"count": "1"`, ``, "needs the parameter count"},
		{`"count": "1"`, `"count": "1", "blocks": "1"`, `no parameter "blocks"`},
		{`mine/a`, `mine/../../a`, "not safe as a file name"},
		{`mine/a`, `mine/nul`, "not safe as a file name"},
		{`mine/a`, `mine/a\\b`, "not safe as a file name"},
		{`/encode/`, `/decode/`, `has the id "any-ints/encode/mine/a"`},
		{`["ANY-ROUND-TRIP"]`, `["<b>"]`, "not a rule id"},
	} {
		_, err := ReadDir(folderOf(t, map[string]string{"mine.json": strings.Replace(firstRelease, test.old, test.new, 1)}), builtin{})
		wantError(t, err, "mine.json", test.want)
	}
}
