package cases_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/tickproof/tickproof/internal/cases"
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
	written, built := map[string]bool{"README.md": true}, 0
	for _, name := range slices.Sorted(maps.Keys(familyPackages)) {
		t.Run(name, func(t *testing.T) {
			for _, path := range checkPackage(t, familyPackages[name]) {
				format, _, _ := strings.Cut(path, "/")
				written[path], written[format] = true, true
			}
			built++
		})
	}

	var size int64
	err := fs.WalkDir(os.DirFS(corpusDir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		// With -run, only the formats that were built can be judged.
		format, _, _ := strings.Cut(path, "/")
		if !written[path] && (written[format] || built == len(familyPackages)) {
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

func checkPackage(t *testing.T, addFamilies func(*cases.Corpus)) (paths []string) {
	var corpus cases.Corpus
	addFamilies(&corpus)
	files, err := corpus.Files()
	if err != nil {
		t.Fatalf("%.20000s", err)
	}
	paths = slices.Sorted(maps.Keys(files))
	for _, path := range paths {
		if flag.Lookup("update").Value.String() == "true" {
			if err := os.MkdirAll(corpusDir+"/"+path[:strings.LastIndex(path, "/")], 0o777); err != nil {
				t.Fatal(err)
			}
		}
		diff := func(got, want string) string { return path + ": " + firstDifference(got, want) }
		goldie.New(t, goldie.WithFixtureDir(corpusDir), goldie.WithNameSuffix(""), goldie.WithDiffFn(diff)).Assert(t, path, files[path])
	}
	if err := corpus.CheckRules(); err != nil {
		t.Error(err)
	}
	return paths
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
