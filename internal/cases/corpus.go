// Package cases makes the corpus. Each family of cases states what it expects,
// and the plain readers and writers must agree before a case is kept.
//
// The files in vectors/corpus are this package's golden files:
//
//	go test ./internal/cases -update
//	go test ./internal/cases -update -run TestCorpus/columncases
package cases

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/corpusline"
	"github.com/tickproof/tickproof/internal/synthetic/series"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// Corpus collects families. Its zero value is empty. Mistakes are gathered
// rather than returned one by one, and [Corpus.Files] reports them.
type Corpus struct {
	families []*Builder
	steps    map[string][]byte
	seen     map[string]bool // by "document rule"
	errs     []error
}

// Builder adds cases to one family of one format.
type Builder struct {
	Format *codec.Format

	corpus *Corpus
	family string
	cases  []*vectors.Case
	series []madeSeries
}

type madeSeries struct {
	recipe corpusline.Series
	values []byte
}

// Family returns the builder of FORMAT/FAMILY.jsonl. An unknown format panics.
func (c *Corpus) Family(format, family string) *Builder {
	f, err := codec.Lookup(format)
	if err != nil {
		panic(err)
	}
	for _, b := range c.families {
		if b.Format == f && b.family == family {
			return b
		}
	}
	b := &Builder{Format: f, corpus: c, family: family}
	c.families = append(c.families, b)
	return b
}

var stepName = regexp.MustCompile(`^\d\d-[a-z0-9-]+\.json$`)

// Step adds FORMAT/steps/NAME, where name is like "01-tables.json". An export
// copies the file as it is.
func (c *Corpus) Step(format, name string, text []byte) {
	path := format + "/steps/" + name
	if !stepName.MatchString(name) || !json.Valid(text) || c.steps[path] != nil {
		c.errs = append(c.errs, fmt.Errorf("%s: a step is JSON, with a name of its own like 01-tables.json", path))
	}
	if c.steps == nil {
		c.steps = map[string][]byte{}
	}
	c.steps[path] = text
}

// Series returns a series of package series. A case of this family with these
// values, even after a short stretch of them is overwritten, is stored as a recipe.
func (b *Builder) Series(name string, seed uint64, rows int) []byte {
	values, err := series.Make(name, seed, rows)
	if err != nil {
		panic(err)
	}
	b.series = append(b.series, madeSeries{corpusline.Series{Name: name, Seed: seed, Rows: rows}, values})
	return slices.Clone(values)
}

// Files returns the corpus by path, or every mistake made in building it.
func (c *Corpus) Files() (map[string][]byte, error) {
	files := map[string][]byte{}
	for path, text := range c.steps {
		files[path] = text
	}
	errs := slices.Clone(c.errs)
	for _, b := range c.families {
		text, err := b.file()
		files[b.Format.Name+"/"+b.family+".jsonl"] = text
		errs = append(errs, err)
	}
	return files, errors.Join(errs...)
}

// judgedRules concern streams that only a port can make, so no case names them.
var judgedRules = []string{"ANY-CUT", "ANY-DAMAGE", "ANY-RECORDED-DECODE", "ANY-RECORDED-BYTES", "TKZ-MODEL-WRITTEN"}

// CheckRules compares the cases with their formats' documents: every MUST is
// exercised, and every rule that a case names is there.
func (c *Corpus) CheckRules() error {
	problems := map[string]bool{}
	for _, b := range c.families {
		document, _ := spec.Find(b.Format.Name)
		documented := map[string]bool{"": true}
		for _, rule := range document.Rules {
			documented[rule.ID] = true
			if rule.Mandatory() && !c.seen[b.seenKey(rule.ID)] && !slices.Contains(judgedRules, rule.ID) {
				problems[document.Name+": no case exercises "+rule.ID] = true
			}
		}
		for _, v := range b.cases {
			for _, rule := range append([]string{v.Lenient}, v.Rules...) {
				if !documented[rule] {
					problems[b.Format.Name+": cases name "+rule+", which its document lacks"] = true
				}
			}
		}
	}
	if len(problems) == 0 {
		return nil
	}
	return errors.New(strings.Join(slices.Sorted(maps.Keys(problems)), "\n"))
}

func (b *Builder) see(rules []string) {
	if b.corpus.seen == nil {
		b.corpus.seen = map[string]bool{}
	}
	for _, rule := range rules {
		b.corpus.seen[b.seenKey(rule)] = true
	}
}

func (b *Builder) seenKey(rule string) string {
	if !b.Format.KnownBytes() {
		return "any " + rule
	}
	return b.Format.Name + " " + rule
}
