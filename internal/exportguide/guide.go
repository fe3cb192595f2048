// Package exportguide explains a folder of exported vectors, with a README and the formats' documents.
package exportguide

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/layoutdoc"
	"github.com/tickproof/tickproof/internal/outfile"
)

//go:embed README.export.md
var readme []byte

// Write adds the guide for some suites to dir. It replaces no file, and returns
// the paths of those that hold something else.
func Write(ctx context.Context, dir string, suites judge.Catalog) (kept []string, err error) {
	texts := map[string][]byte{filepath.Join(dir, "README.md"): readme}
	for _, suite := range suites {
		for _, document := range suite.Documents {
			// The text of a layout's document is made only when it is wanted.
			if document.Text == "" && suite.Format.Layout != nil {
				if document, err = layoutdoc.Document(ctx, suite.Format); err != nil {
					return nil, err
				}
			}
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
