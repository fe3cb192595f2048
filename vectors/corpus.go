package vectors

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/corpusline"
)

//go:embed corpus
var corpus embed.FS

// Corpus returns the embedded corpus. It holds corpus/FORMAT/FAMILY.jsonl.
func Corpus() fs.FS { return corpus }

// Load returns a format's cases from a corpus, family by family.
func Load(corpus fs.FS, f *codec.Format) ([]*Case, error) {
	return loadFormat(corpus, f, func(*corpusline.Line) bool { return true })
}

// Version returns a short hash of a corpus.
func Version(corpus fs.FS) string {
	hash := sha256.New()
	for _, pattern := range []string{"corpus/*/*.jsonl", "corpus/*/steps/*"} {
		names, _ := fs.Glob(corpus, pattern) // the patterns are well formed
		for _, name := range names {
			text, _ := fs.ReadFile(corpus, name) // Load reports a file that cannot be read
			fmt.Fprintln(hash, name, len(text))
			hash.Write(text)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
}

func loadFormat(files fs.FS, f *codec.Format, wanted func(*corpusline.Line) bool) ([]*Case, error) {
	names, err := fs.Glob(files, "corpus/"+f.Name+"/*.jsonl")
	if err != nil {
		return nil, err
	}
	// The plain readers and writers are slow, so the families load side by side.
	families, errs := make([][]*Case, len(names)), make([]error, len(names))
	var loading sync.WaitGroup
	for i, name := range names {
		loading.Go(func() {
			text, err := fs.ReadFile(files, name)
			if err == nil {
				families[i], err = loadFamily(f, strings.TrimSuffix(path.Base(name), ".jsonl"), text, wanted)
			}
			if err != nil {
				errs[i] = fmt.Errorf("%s: %w", name, err)
			}
		})
	}
	loading.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return slices.Concat(families...), nil
}

func loadFamily(f *codec.Format, family string, text []byte, wanted func(*corpusline.Line) bool) ([]*Case, error) {
	var cases []*Case
	note := ""
	valuesOf := map[string][]byte{}
	for row := range bytes.Lines(text) {
		var line corpusline.Line
		if err := json.Unmarshal(row, &line); err != nil {
			return nil, err
		}
		if line.Note != "" {
			note = line.Note
		}
		if _, found := valuesOf[line.ValuesOf]; !wanted(&line) || line.ValuesOf != "" && !found {
			continue
		}
		c := &Case{
			Format: f.Name, Kind: Kind(line.Kind), Name: family + "/" + line.Name, Rules: line.Rules, Note: note,
			Params: line.Params, Lenient: line.Lenient, Cut: line.Cut, Damage: line.Damage,
		}
		if line.ValuesOf != "" {
			line.Values = valuesOf[line.ValuesOf]
		}
		if err := line.Expand(f); err != nil {
			return nil, fmt.Errorf("case %s: %w", c.ID(), err)
		}
		// Clipped, so that a caller who appends gets a copy.
		c.Values, c.Stream = slices.Clip(line.Values), slices.Clip(line.Stream)
		valuesOf[line.Name] = c.Values
		cases = append(cases, c)
	}
	return cases, nil
}
