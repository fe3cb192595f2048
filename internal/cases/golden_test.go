package cases_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/cases"
	"github.com/tickproof/tickproof/internal/cases/anycases"
	"github.com/tickproof/tickproof/internal/cases/columncases"
	"github.com/tickproof/tickproof/internal/cases/csvcases"
	"github.com/tickproof/tickproof/internal/cases/tablecases"
	"github.com/tickproof/tickproof/internal/cases/ticktablecases"
	"github.com/tickproof/tickproof/internal/cases/tkzcases"
	"github.com/tickproof/tickproof/spec"
)

const (
	corpusDir     = "../../vectors/corpus"
	maxCorpusSize = 15_000_000
)

func TestCorpus(t *testing.T) {
	if testing.Short() {
		t.Skip("building the corpus is slow")
	}
	if strconv.IntSize < 64 {
		t.Skip("the plain readers must follow counts of more than 32 bits")
	}
	written, built := map[string]bool{"README.md": true}, []*cases.Corpus{}
	// Package suites pins the cases of the described layouts, which are not stored.
	stored := slices.DeleteFunc(codec.All(), func(f *codec.Format) bool { return f.Untuned })
	for _, f := range stored {
		t.Run(f.Name, func(t *testing.T) {
			corpus := build(f)
			for _, path := range checkFiles(t, corpus) {
				written[f.Name+"/"+path], written[f.Name] = true, true
			}
			built = append(built, corpus)
		})
	}
	checkRules(t, built)

	var size int64
	err := fs.WalkDir(os.DirFS(corpusDir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		// With -run, only the formats that were built can be judged.
		format, _, _ := strings.Cut(path, "/")
		if !written[path] && (written[format] || len(built) == len(stored)) {
			t.Errorf("nothing writes %s any more; remove it", path)
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if size > maxCorpusSize {
		t.Errorf("the corpus has %d bytes, above the limit of %d", size, maxCorpusSize)
	}
}

// build chooses the package that writes a format's cases.
func build(f *codec.Format) *cases.Corpus {
	corpus := cases.New(f)
	switch features, isColumn := columncases.TableFeatures[f.Name]; {
	case isColumn:
		columncases.Build(corpus, features)
	case f.Name == "tickpack-csv":
		csvcases.Build(corpus)
	case f.Name == "tkz":
		tkzcases.Build(corpus)
	case f.Name == "ticktable":
		ticktablecases.Build(corpus)
	case f.IsTable(): // its cases are derived, and nothing is stored
		for _, in := range tablecases.Inputs(f.Schema) {
			corpus.Exercised[in.Rule] = true
		}
	default:
		anycases.Build(corpus)
	}
	return corpus
}

func checkFiles(t *testing.T, corpus *cases.Corpus) (paths []string) {
	dir := corpusDir + "/" + corpus.Name
	files, err := corpus.Files()
	if err != nil {
		t.Fatalf("%.20000s", err)
	}
	paths = slices.Sorted(maps.Keys(files))
	for _, path := range paths {
		if flag.Lookup("update").Value.String() == "true" {
			if err := os.MkdirAll(filepath.Dir(dir+"/"+path), 0o777); err != nil {
				t.Fatal(err)
			}
		}
		diff := func(got, want string) string { return path + ": " + firstDifference(got, want) }
		goldie.New(t, goldie.WithFixtureDir(dir), goldie.WithNameSuffix(""), goldie.WithDiffFn(diff)).Assert(t, path, files[path])
	}
	return paths
}

// judgedRules concern streams that only a port can make, so no case names them.
var judgedRules = []string{"ANY-CUT", "ANY-DAMAGE", "ANY-RECORDED-DECODE", "ANY-RECORDED-BYTES", "TKZ-MODEL-WRITTEN"}

// checkRules compares the cases with their formats' documents: every MUST is
// exercised, and every rule that a case names is there.
func checkRules(t *testing.T, built []*cases.Corpus) {
	exercisedByAny := map[string]bool{} // the any- formats share one document
	for _, corpus := range built {
		if !corpus.KnownBytes() {
			maps.Copy(exercisedByAny, corpus.Exercised)
		}
	}
	for _, corpus := range built {
		exercised := corpus.Exercised
		if !corpus.KnownBytes() {
			exercised = exercisedByAny
		}
		document, _ := spec.Find(corpus.Name)
		documented := map[string]bool{"": true}
		for _, rule := range document.Rules {
			documented[rule.ID] = true
			if rule.Mandatory() && !exercised[rule.ID] && !slices.Contains(judgedRules, rule.ID) {
				t.Errorf("%s: no case exercises %s", document.Name, rule.ID)
			}
		}
		all, _ := corpus.Cases()
		for _, c := range all {
			for _, rule := range append([]string{c.Lenient}, c.Rules...) {
				if !documented[rule] {
					t.Errorf("%s names %s, which its document lacks", c.ID(), rule)
				}
			}
		}
	}
}

// firstDifference shows the first line that differs. A case's line begins with its name.
func firstDifference(got, want string) string {
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	i := 0
	for i < min(len(gotLines), len(wantLines))-1 && gotLines[i] == wantLines[i] {
		i++
	}
	return fmt.Sprintf("line %d is the first to differ\n built: %.600s\nstored: %.600s", i+1, gotLines[i], wantLines[i])
}

func TestDifferenceNamesTheFirstCase(t *testing.T) {
	got := firstDifference("{a}\n{b 1}\n{c 1}\n", "{a}\n{b 2}\n{c 2}\n")
	if !strings.Contains(got, "line 2") || !strings.Contains(got, "{b 1}") || strings.Contains(got, "{c") {
		t.Error(got)
	}
}
