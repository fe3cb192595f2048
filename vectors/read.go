package vectors

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tickproof/tickproof/codec"
)

// ReadDir returns the vectors in one file, or in a folder and the folders below
// it. It passes over files that are something else, but never over a damaged one.
func ReadDir(path string) ([]*Case, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	names := []string{path}
	if info.IsDir() {
		if names, err = jsonFiles(path); err != nil {
			return nil, err
		}
	}
	var all []*Case
	seenIn := map[string]string{}
	for _, name := range names {
		cases, err := readFile(name)
		if errors.Is(err, errForeign) && info.IsDir() && !namedForFormat(name) {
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

func readFile(name string) ([]*Case, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	cases, err := unmarshalFile(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return cases, nil
}

func jsonFiles(dir string) (names []string, err error) {
	// The separator makes the walk follow dir if it is a link.
	root := dir + string(filepath.Separator)
	err = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == root {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if !hidden && !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".json") {
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

func namedForFormat(name string) bool {
	_, err := codec.Lookup(strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
	return err == nil
}
