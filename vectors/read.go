package vectors

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tickproof/tickproof/internal/infile"
)

// sizeLimit holds for a file, and for the JSON files of a folder together.
var sizeLimit = infile.Limit{Bytes: 1 << 30, What: "vector files"}

// pipeLimit is lower, since a pipe has to be read that far before it can be refused.
var pipeLimit = infile.Limit{Bytes: 256 << 20, What: "vectors from a pipe"}

// folderLimits stop the search of a folder that was never meant to be read as vectors.
type folderLimits struct{ entries, jsonFiles int }

// An export of the whole corpus, with a port's results, has about a tenth of these entries.
var defaultFolderLimits = folderLimits{entries: 1_000_000, jsonFiles: 20_000}

// ReadDir returns the vectors in one file, or in a folder and the folders below
// it. It passes over files that are something else, but never over a damaged one.
// It refuses more than 1 GiB of JSON (256 MiB from a pipe), 20,000 JSON files or a million files of any kind.
func ReadDir(path string, catalog Catalog) ([]*Case, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	names := []string{path}
	if info.IsDir() {
		if names, err = jsonFiles(path, defaultFolderLimits); err != nil {
			return nil, err
		}
	}
	var all []*Case
	seenIn := map[string]string{}
	for _, name := range names {
		cases, err := readFile(name, catalog)
		if errors.Is(err, errForeign) && info.IsDir() && !namedForFormat(name, catalog) {
			continue
		}
		if err != nil {
			return nil, err
		}
		for _, c := range cases {
			if other, seen := seenIn[c.key()]; seen {
				return nil, fmt.Errorf("%s: case %s: duplicate of a case in %s", name, c.ID(), other)
			}
			seenIn[c.key()] = name
		}
		all = append(all, cases...)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s holds no vector files", path)
	}
	return all, nil
}

func readFile(name string, catalog Catalog) ([]*Case, error) {
	limit := sizeLimit
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		limit = pipeLimit
	}
	text, err := limit.ReadFile(name)
	if err != nil {
		return nil, err
	}
	cases, err := unmarshalFile(text, catalog)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return cases, nil
}

func jsonFiles(dir string, most folderLimits) (names []string, err error) {
	// The separator makes the walk follow dir if it is a link.
	root := dir + string(filepath.Separator)
	entries, size := 0, int64(0)
	err = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == root {
			return err
		}
		if entries++; entries > most.entries {
			return fmt.Errorf("%s holds more than %d files, the limit for a folder of vectors", dir, most.entries)
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if hidden || entry.IsDir() || !strings.EqualFold(filepath.Ext(name), ".json") {
			return nil
		}
		if names = append(names, name); len(names) > most.jsonFiles {
			return fmt.Errorf("%s holds more than %d JSON files, the limit for a folder of vectors", dir, most.jsonFiles)
		}
		info, err := os.Stat(name)
		if err != nil {
			return err
		}
		size += info.Size()
		if err := sizeLimit.Check(size); err != nil {
			return fmt.Errorf("with %s, the JSON in %s is %w", name, dir, err)
		}
		return nil
	})
	return names, err
}

func namedForFormat(name string, catalog Catalog) bool {
	_, err := catalog.Format(strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
	return err == nil
}
