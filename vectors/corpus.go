package vectors

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/corpusline"
	"github.com/tickproof/tickproof/internal/synthetic/series"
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
	var cases []*Case
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		family, err := loadFamily(f, strings.TrimSuffix(path.Base(name), ".jsonl"), text, wanted)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		cases = append(cases, family...)
	}
	return cases, nil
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
			Params: line.Params, Values: line.Values, Stream: line.Stream,
			Lenient: line.Lenient, Cut: line.Cut, Damage: line.Damage,
		}
		if line.ValuesOf != "" {
			c.Values = valuesOf[line.ValuesOf]
		}
		if err := cook(f, &line, c); err != nil {
			return nil, fmt.Errorf("case %s: %w", c.ID(), err)
		}
		// Clipped, so that a caller who appends gets a copy.
		c.Values, c.Stream = slices.Clip(c.Values), slices.Clip(c.Stream)
		valuesOf[line.Name] = c.Values
		cases = append(cases, c)
	}
	return cases, nil
}

// cook makes the parts of a case that its line holds as a recipe.
func cook(f *codec.Format, line *corpusline.Line, c *Case) (err error) {
	if s := line.Series; s != nil {
		if c.Values, err = series.Make(s.Name, s.Seed, s.Rows); err != nil {
			return err
		}
		copy(c.Values[s.At:], s.Patch)
	}
	switch {
	case line.Decode:
		c.Values, err = f.Decode(nil, c.Stream, f.ParamsFor(codec.Decode, c.Params), MaxRows)
	case line.Encode:
		c.Stream, err = f.Encode(nil, c.Values, f.ParamsFor(codec.Encode, c.Params))
	}
	if err != nil || line.Hash == "" {
		return err
	}
	if hash := corpusline.Hash(c.Values, c.Stream); hash != line.Hash {
		return fmt.Errorf("its recipe gives hash %s, not %s: this build of our own codec is at fault", hash, line.Hash)
	}
	return nil
}
