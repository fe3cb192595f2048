// Package cases builds the test cases of a format. To find where a case is built, take
// its id, FORMAT/KIND/FAMILY/NAME, and search for FAMILY in the format's subpackage:
//
//   - columncases: the Gorilla layouts and the three tickpack columns
//   - csvcases: tickpack-csv
//   - tkzcases: tkz
//   - ticktablecases: ticktable
//   - anycases: the any- formats, whose bytes are unknown
//   - tablecases: inputs for any list of columns, which any-table uses
//
// Subpackage edges holds the awkward numbers that several of them use. The fuzzer's
// cases come from internal/randomcase instead.
//
// Each case starts as a [Draft] and states what it expects. The format's plain reader
// and writer must agree before the case is kept; no tuned codec takes part.
// [Corpus.Cases] returns the cases in memory, and [Corpus.Files] as they are stored
// in vectors/corpus. Those are this package's golden files:
//
//	go test ./internal/cases -update
//	go test ./internal/cases -update -run TestCorpus/gorilla-tsz
package cases

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/corpusline"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/vectors"
)

// Corpus collects the families of cases of one format, which need not be in the table of
// formats. Mistakes in cases are gathered, and [Corpus.Cases] and [Corpus.Files] report them all.
type Corpus struct {
	*codec.Format
	// Exercised has every rule that the plain reader or writer met in some case.
	Exercised map[string]bool

	families map[string]*Builder // by file name
	steps    map[string][]byte   // by path
	errs     []error
	// derivation is set if the plain reader and writer decide what each draft becomes.
	derivation *Derivation
}

// New returns an empty corpus.
func New(f *codec.Format) *Corpus {
	return &Corpus{Format: f, Exercised: map[string]bool{}, families: map[string]*Builder{}, steps: map[string][]byte{}}
}

// Builder adds cases to one family of one format.
type Builder struct {
	Format *codec.Format

	corpus *Corpus
	family string
	cases  []*vectors.Case
	series []madeSeries
	names  map[string]bool // of a derived corpus
}

type madeSeries struct {
	recipe corpusline.Series
	values []byte
}

// Family returns the builder of a family, which it starts if need be.
func (c *Corpus) Family(name string) *Builder {
	file := name + ".jsonl"
	if c.families[file] == nil {
		c.families[file] = &Builder{Format: c.Format, corpus: c, family: name}
	}
	return c.families[file]
}

// Step adds a file of intermediate results for porters, with a name like "01-tables.json".
// An export copies the file as it is.
func (c *Corpus) Step(name string, text []byte) { c.steps["steps/"+name] = text }

// Series returns a series of package series. A case of this family with these
// values, even after a short stretch of them is overwritten, is stored as a recipe:
// the series' name, seed and length in place of the values.
func (b *Builder) Series(name string, seed uint64, rows int) []byte {
	values, err := series.Make(name, seed, rows)
	if err != nil {
		panic(err)
	}
	if b.corpus.derivation != nil { // derived cases are never stored
		return values
	}
	b.series = append(b.series, madeSeries{corpusline.Series{Name: name, Seed: seed, Rows: rows}, values})
	return slices.Clone(values)
}

// Cases returns the cases in the order in which [vectors.Load] would give them.
func (c *Corpus) Cases() ([]*vectors.Case, error) {
	var all []*vectors.Case
	for _, file := range slices.Sorted(maps.Keys(c.families)) {
		all = append(all, c.families[file].cases...)
	}
	errs, taken := slices.Clone(c.errs), map[string]bool{}
	for _, v := range all {
		name := strings.ToLower(v.Name) // an export makes it a file name
		if taken[name] {
			errs = append(errs, fmt.Errorf("%s: two cases are named %s", c.Name, v.Name))
		}
		taken[name] = true
	}
	return all, errors.Join(errs...)
}

// Files returns the files of the format's folder in vectors/corpus, by their paths within it.
func (c *Corpus) Files() (map[string][]byte, error) {
	if _, err := c.Cases(); err != nil {
		return nil, err
	}
	files := maps.Clone(c.steps)
	for file, b := range c.families {
		var err error
		if files[file], err = b.file(); err != nil {
			return nil, err
		}
	}
	return files, nil
}
