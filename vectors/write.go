package vectors

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/outfile"
)

//go:embed tickproof-vectors.schema.json
var schema []byte

// WriteDir writes FORMAT.json for each format among the cases, and the schema.
// Vectors that those files hold already are kept. If one of them would change,
// or a file of that name holds something else, it returns an error and writes nothing.
func WriteDir(dir string, cases []*Case, catalog Catalog) error {
	if err := validateAll(cases, catalog); err != nil {
		return err
	}
	byFormat := map[string][]*Case{}
	for _, c := range cases {
		byFormat[c.Format] = append(byFormat[c.Format], c)
	}
	schemaPath := filepath.Join(dir, schemaName)
	if old, err := os.ReadFile(schemaPath); err == nil && !bytes.Contains(old, []byte(`"tickproof vectors"`)) {
		return outfile.Occupied(schemaPath)
	}
	texts := map[string][]byte{schemaPath: schema}
	for _, format := range slices.Sorted(maps.Keys(byFormat)) {
		path := filepath.Join(dir, format+".json")
		text, err := mergedFile(path, byFormat[format], catalog)
		if err != nil {
			return err
		}
		texts[path] = text
	}
	return replaceAll(texts)
}

// WriteFile is [WriteDir] for one file, and cases of one format.
func WriteFile(path string, cases []*Case, catalog Catalog) error {
	if err := validateAll(cases, catalog); err != nil {
		return err
	}
	text, err := mergedFile(path, cases, catalog)
	if err != nil {
		return err
	}
	return outfile.Replace(path, text)
}

// WriteSteps copies a format's worked steps, if it has any, to FORMAT/steps in
// dir. They show a codec's inner state, for ports that are built stage by stage.
func WriteSteps(dir string, corpus fs.FS, format string) error {
	names, err := fs.Glob(corpus, "corpus/"+format+"/steps/*")
	if err != nil {
		return err
	}
	texts := map[string][]byte{}
	for _, name := range names {
		path := filepath.Join(dir, strings.TrimPrefix(name, "corpus/"))
		if texts[path], err = fs.ReadFile(corpus, name); err != nil {
			return err
		}
		if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, texts[path]) {
			return outfile.Occupied(path)
		}
	}
	return replaceAll(texts)
}

func validateAll(cases []*Case, catalog Catalog) error {
	if len(cases) == 0 {
		return errors.New("there are no vectors to write")
	}
	seen := map[string]bool{}
	for _, c := range cases {
		format, err := catalog.Format(c.Format)
		if err == nil {
			err = c.Validate(format)
		}
		if err != nil {
			return fmt.Errorf("case %s of %s: %w", c.Name, c.Format, err)
		}
		if seen[c.key()] {
			return fmt.Errorf("case %s: duplicate name", c.ID())
		}
		seen[c.key()] = true
	}
	return nil
}

// mergedFile returns what path should hold: its present cases, then the new ones.
func mergedFile(path string, cases []*Case, catalog Catalog) ([]byte, error) {
	merged, err := readFile(path, catalog)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("will not overwrite %w", err)
	}
	index := map[string]int{}
	for i, c := range merged {
		index[c.key()] = i
	}
	for _, c := range cases {
		i, exists := index[c.key()]
		switch {
		case len(merged) > 0 && c.Format != merged[0].Format:
			return nil, fmt.Errorf("%s: one file cannot hold both %s and %s", path, merged[0].Format, c.Format)
		case !exists:
			merged = append(merged, c)
		case !sameTest(merged[i], c):
			return nil, fmt.Errorf("%s holds another version of case %s; remove the file or choose another folder", path, c.ID())
		}
	}
	text, err := marshalFile(merged, catalog)
	if tooLarge := sizeLimit.Check(int64(len(text))); tooLarge != nil {
		return nil, fmt.Errorf("%s would be %w; choose another folder", path, tooLarge)
	}
	return text, err
}

// sameTest reports whether two cases test a port in the same way.
func sameTest(a, b *Case) bool {
	return a.Kind == b.Kind && a.Lenient == b.Lenient && a.Cut == b.Cut && a.Damage == b.Damage && a.Recorded == b.Recorded &&
		maps.Equal(a.Params, b.Params) &&
		(!a.hasValues() || bytes.Equal(a.Values, b.Values)) && (!a.hasStream() || bytes.Equal(a.Stream, b.Stream))
}

func replaceAll(texts map[string][]byte) error {
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		if err := outfile.Replace(path, texts[path]); err != nil {
			return err
		}
	}
	return nil
}
