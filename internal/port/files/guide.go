package files

import (
	"bytes"
	_ "embed"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tickproof/tickproof/internal/outfile"
	"github.com/tickproof/tickproof/spec"
)

//go:embed README.export.md
var readme []byte

// WriteGuide explains an export with a README and the formats' documents. It replaces
// no file, and returns the paths of those that hold something else.
func WriteGuide(dir string, documents []spec.Document) (kept []string, err error) {
	texts := map[string][]byte{filepath.Join(dir, "README.md"): readme}
	for _, document := range documents {
		if document.Text != "" {
			texts[filepath.Join(dir, "spec", document.Name+".md")] = []byte(document.Text)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		old, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			err = outfile.Replace(path, texts[path])
		} else if err == nil && !bytes.Equal(old, texts[path]) {
			kept = append(kept, path)
		}
		if err != nil {
			return nil, err
		}
	}
	return kept, nil
}
